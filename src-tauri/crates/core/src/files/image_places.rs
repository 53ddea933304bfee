//! The ways that a file may name an image: by a path, by a URL, or with its bytes in a `data:` URL.

use std::path::Path;

use base64::Engine;

use crate::files::images::IMAGE_EXTENSIONS;
use crate::files::text::has_extension;

pub(crate) fn is_image_name(path: &str) -> bool {
    has_extension(Path::new(path), IMAGE_EXTENSIONS)
}

/// Splits a line that starts with an image's path, at the first `separator` after the extension.
pub(crate) fn split_after_image(line: &str, separator: char) -> Option<(&str, &str)> {
    let at = line.match_indices(separator).map(|(at, _)| at).find(|&at| is_image_name(&line[..at]))?;
    Some((&line[..at], &line[at + separator.len_utf8()..]))
}

pub(crate) fn is_url(written: &str) -> bool {
    let is_scheme = |name: &str| name.len() > 1 && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    written.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// The bytes of a `data:` URL.
pub(crate) fn inline_bytes(written: &str) -> Option<Vec<u8>> {
    base64::prelude::BASE64_STANDARD.decode(written.strip_prefix("data:")?.split_once(";base64,")?.1).ok()
}
