//! The routes: the app's files, and the lanes to the engine.

use std::{convert::Infallible, io, net::TcpListener, sync::Arc};

use axum::{
    Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, Request},
    http::{HeaderName, StatusCode, Uri, header},
    middleware::{self, Next},
    response::IntoResponse,
    routing::{get, post},
};
use include_dir::{Dir, include_dir};
use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};

use super::{
    guard::is_welcome,
    lanes::{Lane, Lanes},
};
use crate::control::Control;

static APP: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/app");

/// A little more than the largest file that the board opens.
const MAX_REQUEST_BYTES: usize = 33 << 20;

const SAFEGUARDS: [(HeaderName, &str); 3] = [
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
        post(move |request| async move { answer(lanes, lane, request) })
    };
    let guard = move |request: Request, next: Next| async move {
        if is_welcome(&request, port) {
            (SAFEGUARDS, next.run(request).await).into_response()
        } else {
            let advice = format!("Only its own page may ask Bonduc. Open http://127.0.0.1:{port}/");
            (StatusCode::FORBIDDEN, SAFEGUARDS, advice).into_response()
        }
    };
    let router = Router::new()
        .route("/api/quick", lane(Lane::Quick))
        .route("/api/deep", lane(Lane::Deep))
        .route("/api/long", lane(Lane::Long))
        .route("/api/pulse", get(StatusCode::NO_CONTENT))
        .route("/api/given", get(given.ok_or(StatusCode::NOT_FOUND)))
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

/// Streams a line for each share of the work that is done, then the answer. The work stops if the
/// page hangs up.
fn answer(lanes: Arc<Lanes>, lane: Lane, request: Bytes) -> Body {
    let (sender, lines) = mpsc::unbounded_channel();
    let (stopper, reports) = (StopOnDrop(Control::new()), sender.clone());
    let control =
        stopper.0.clone().on_progress(move |share| _ = reports.send(format!("{share}\n")));
    tokio::task::spawn_blocking(move || _ = sender.send(lanes.answer(lane, &request, &control)));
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
    let kind = match file.path().extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/json",
    };
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()))
}
