//! Keeps other sites' pages away from the server.
//!
//! Listening on loopback is not enough, since any page in the user's browser can send requests
//! there. Its `Origin` gives it away, or its `Host` if it has pointed its own name at loopback.

use axum::{
    extract::Request,
    http::{
        HeaderMap, HeaderName, HeaderValue, StatusCode,
        header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, X_CONTENT_TYPE_OPTIONS},
    },
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::Rejection;

/// The page runs only its own files, talks only to this server, and cannot be framed. The hash is
/// that of the import map in `index.html`.
const POLICY: &str = "default-src 'self'; \
    script-src 'self' 'sha256-tC3LTOI6tU1kQziSk74p/WN9zOAmPIQuorH9MKoRlaw='; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn watch(request: Request, next: Next) -> Response {
    let mut response = match admit(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(rejection) => rejection.into_response(),
    };
    for (name, value) in [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
        (CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit(headers: &HeaderMap) -> Result<(), Rejection> {
    let forbidden = |cause: &str| (StatusCode::FORBIDDEN, cause.to_owned());
    let [host] = Vec::from_iter(headers.get_all(HOST))[..] else {
        return Err((StatusCode::BAD_REQUEST, "a request needs exactly one Host header".into()));
    };
    let host = host.to_str().ok().filter(|host| is_loopback(host));
    let host = host.ok_or_else(|| forbidden("the Host must be 127.0.0.1 or localhost"))?;
    let own = format!("http://{host}");
    let mut origins = headers.get_all(ORIGIN).iter();
    if origins.any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own.as_bytes())) {
        return Err(forbidden("the Origin must be the board's own page"));
    }
    Ok(())
}

/// Any port will do, so that the board also works through a tunnel.
fn is_loopback(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse::<u16>().is_ok()
}
