//! The local server for the board. It serves the app from the binary, carries its requests to the
//! engines, and never touches a file.

mod lanes;

use std::{convert::Infallible, io, net::TcpListener, sync::Arc};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, Request},
    http::{HeaderName, Method, StatusCode, Uri, header},
    middleware::{self, Next},
    response::IntoResponse,
    routing::{get, post},
};
use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};

pub(crate) use self::lanes::Lanes;
use self::lanes::{Job, Lane};
use crate::{analysis::BUILT_IN_PUZZLES, api::APP, control::Control};

/// A little more than the largest file that the board opens.
const MAX_REQUEST_BYTES: usize = 33 << 20;

const SECURITY_HEADERS: [(HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // The next program on this port may be another version.
    (header::CACHE_CONTROL, "no-cache"),
];

/// Serves until the process ends. `given` is the text of the games to open first.
pub(crate) fn serve(listener: TcpListener, lanes: Lanes, given: Option<String>) -> io::Result<()> {
    let (port, lanes) = (listener.local_addr()?.port(), Arc::new(lanes));
    let lane = |lane| {
        let lanes = Arc::clone(&lanes);
        post(move |request| async move { answer(&lanes, lane, request) })
    };
    let guard = move |request: Request, next: Next| async move {
        if is_welcome(&request, port) {
            (SECURITY_HEADERS, next.run(request).await).into_response()
        } else {
            let advice = format!("Only its own page may ask Bonduc. Open http://127.0.0.1:{port}/");
            (StatusCode::FORBIDDEN, SECURITY_HEADERS, advice).into_response()
        }
    };
    let router = Router::new()
        .route("/api/quick", lane(Lane::Quick))
        .route("/api/deep", lane(Lane::Deep))
        .route("/api/long", lane(Lane::Long))
        .route("/api/pulse", get(StatusCode::NO_CONTENT))
        .route("/api/given", get(given.ok_or(StatusCode::NOT_FOUND)))
        .route("/engine/puzzles.jsonl", get(BUILT_IN_PUZZLES))
        .fallback(get(file))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn(guard));

    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // Or the end of a streamed answer would wait 40 ms for the browser's acknowledgement.
        let listener = axum::serve::ListenerExt::tap_io(
            tokio::net::TcpListener::from_std(listener)?,
            |stream| drop(stream.set_nodelay(true)),
        );
        axum::serve(listener, router).await
    })
}

/// Keeps other sites out. Any page that the user visits can send requests to this machine, and can
/// even point a name of its own at it.
///
/// Whether a request names this server, and comes from its own page or from no page at all. Other
/// sites may only link to the board's front page, which tells them nothing.
fn is_welcome(request: &Request, port: u16) -> bool {
    let text = |name: &str| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let Some(host) = text("host") else { return false };
    // A browser leaves out HTTP's usual port.
    let (name, named_port) = host.split_once(':').unwrap_or((host, "80"));
    let is_own = text("sec-fetch-site").is_none_or(|site| matches!(site, "same-origin" | "none"));
    let is_link = request.method() == Method::GET
        && request.uri().path() == "/"
        && text("sec-fetch-dest") == Some("document");
    matches!(name, "127.0.0.1" | "localhost")
        && named_port == port.to_string()
        && text("origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
        && (is_own || is_link)
}

/// Streams a line for each share of the work that is done, then the answer. The work stops if the
/// page hangs up.
fn answer(lanes: &Arc<Lanes>, lane: Lane, request: Bytes) -> Body {
    let (reply, lines) = mpsc::unbounded_channel();
    let (stopper, reports) = (StopOnDrop(Control::new()), reply.clone());
    let control =
        stopper.0.clone().on_progress(move |share| _ = reports.send(format!("{share}\n")));
    lanes.give(lane, Job { request, control, reply });
    Body::from_stream(UnboundedReceiverStream::new(lines).map(move |line| {
        let _held_by_the_stream = &stopper;
        Ok::<_, Infallible>(line)
    }))
}

struct StopOnDrop(Control);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

async fn file(uri: Uri) -> Result<impl IntoResponse, StatusCode> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty());
    let file = APP.get_file(path.unwrap_or("index.html")).ok_or(StatusCode::NOT_FOUND)?;
    let kind = mime_guess::from_path(file.path()).first_or_octet_stream().to_string();
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()))
}
