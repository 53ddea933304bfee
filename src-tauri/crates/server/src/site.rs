//! The guard in front of every request, and the user interface's own files. Those hold no data, and need no token.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::Shared;
use crate::refusal::Refusal;

/// The window's policy, with this server in place of the window's protocols.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const EVERY_RESPONSE: [(&str, &str); 5] = [
    ("content-security-policy", POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
];

pub(crate) fn text_of(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Refuses a request under another name or from another site's page, and adds the security headers to each response.
pub(crate) async fn guard(State(served): Shared, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let authority = request.uri().authority().map(|authority| authority.as_str());
    let host = text_of(headers, header::HOST).or(authority).unwrap_or_default();
    // A link on another site may lead to the page itself. An image that it embeds has no `Origin`, but says where it is.
    let is_embedded = request.uri().path() != "/"
        && text_of(headers, "sec-fetch-site").is_some_and(|site| !["same-origin", "none"].contains(&site));
    let is_ours = served.site.has_host(host)
        && text_of(headers, header::ORIGIN).is_none_or(|origin| served.site.has_origin(origin, host))
        && !is_embedded;
    let mut response = if is_ours { next.run(request).await } else { Refusal::from_elsewhere().into_response() };
    let headers = response.headers_mut();
    for (name, value) in EVERY_RESPONSE {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}

pub(crate) async fn interface_file(State(served): Shared, uri: Uri) -> Response {
    let path = uri.path().strip_prefix('/').filter(|path| !path.is_empty()).unwrap_or("index.html");
    let Some(file) = served.interface.get_file(path) else { return StatusCode::NOT_FOUND.into_response() };
    // The names of the built assets change with their content.
    let caching = if path.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    let media_type = mime_guess::from_path(path).first_or_octet_stream();
    ([(header::CONTENT_TYPE, media_type.as_ref()), (header::CACHE_CONTROL, caching)], file.contents()).into_response()
}
