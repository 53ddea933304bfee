//! The names of attributes that Errata itself sets and reads. They are stored in the log, as keys of
//! `Field::Attribute`.

/// On a generated sample: the id of the sample that it was made from.
pub(crate) const SOURCE_ID: &str = "source_id";
/// On a generated sample: the hash of the image that it was made from.
pub(crate) const SOURCE_SHA256: &str = "source_sha256";
/// On a page of a PDF or TIFF file: that file's path in its source, and the page's number from 1.
pub(crate) const SOURCE_DOCUMENT: &str = "source_document";
pub(crate) const SOURCE_PAGE: &str = "source_page";
/// On such a page: the start of that file's SHA-256.
pub(crate) const SOURCE_DOCUMENT_HASH: &str = "source_document_hash";
/// On a synthetic camera capture: the surface that it simulates. Having it marks a sample as a capture.
pub(crate) const CAPTURE_SURFACE: &str = "capture_surface";
/// On a region: its rotation, as OmniDocBench records it.
pub(crate) const TURN: &str = "text_rotate";
