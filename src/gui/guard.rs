//! Keeps other sites out. Any page that the user visits can send requests to this machine, and can
//! even point a name of its own at it.

use axum::{extract::Request, http::Method};

/// Whether a request names this server, and comes from its own page or from no page at all. Other
/// sites may only link to the board's front page, which tells them nothing.
pub(super) fn is_welcome(request: &Request, port: u16) -> bool {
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
