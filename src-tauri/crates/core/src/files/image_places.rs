//! Where the image is that a format's file names. Nothing is ever fetched.

use std::path::Path;

use base64::Engine;
use percent_encoding::percent_decode_str;

use super::paths::{is_from_elsewhere, last_part, relative, tails, tidy};
use crate::base::hash::sha256;
use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::names::SHORT_HASH;
use crate::files::text::has_extension;

pub(crate) fn is_image_name(path: &str) -> bool {
    has_extension(Path::new(path), IMAGE_EXTENSIONS)
}

pub(crate) fn is_url(written: &str) -> bool {
    let is_scheme = |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    written.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// The bytes of a `data:` URL.
pub(crate) fn inline_bytes(written: &str) -> Option<Vec<u8>> {
    base64::prelude::BASE64_STANDARD.decode(written.strip_prefix("data:")?.split_once(";base64,")?.1).ok()
}

/// The path from the root to the file that is meant, or to where it should be.
pub(crate) fn resolve(root: &Path, written: &str) -> String {
    let path = if is_url(written) { path_of_url(written) } else { tidy(written) };
    let as_written = if Path::new(&path).is_absolute() { relative(Path::new(&path), root) } else { path.clone() };
    let is_foreign = is_url(written) || is_from_elsewhere(&path);
    let ends = tails(&path).filter(|end| is_foreign && !end.starts_with("../")).map(str::to_owned);
    let nearby = is_foreign.then(|| format!("images/{}", last_part(&path)));
    let mut guesses = std::iter::once(as_written.clone()).chain(ends).chain(nearby);
    guesses
        .find(|guess| root.join(guess).is_file())
        .or_else(|| in_another_case(root, &as_written))
        .unwrap_or(as_written)
}

/// Only the extension's case is tried, which costs no listing of a large folder.
fn in_another_case(root: &Path, path: &str) -> Option<String> {
    let (stem, extension) = path.rsplit_once('.')?;
    let spellings = [extension.to_lowercase(), extension.to_uppercase()].map(|extension| format!("{stem}.{extension}"));
    spellings.into_iter().find(|guess| root.join(guess).is_file())
}

/// The host and the path, without the password or the query, which may hold a key.
fn path_of_url(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.split(['?', '#']).next().unwrap_or(rest);
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = host.rsplit('@').next().unwrap_or(host).replace(':', "_");
    let path = tidy(&format!("{host}/{}", percent_decode_str(path).decode_utf8_lossy()));
    let path = path.trim_start_matches("../");
    if is_image_name(path) { path.to_owned() } else { format!("{path}-{}.png", &sha256(url)[..SHORT_HASH]) }
}
