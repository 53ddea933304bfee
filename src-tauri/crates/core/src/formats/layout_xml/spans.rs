//! The boxes of a region's words or lines. They are kept in its record, and only serve to place its text on the image.

use errata_metrics::geometry::{Point, corners};
use errata_synth::render::bounds;
use serde_json::json;

use crate::files::values::Row;
use crate::model::SPANS;

/// A word or a line, with its outline in the file's own unit.
pub(super) struct Span {
    pub text: String,
    pub outline: Vec<Point>,
}

impl Span {
    /// None if it has no text or no outline. An outline of more than four points gives way to its bounding box.
    pub fn new(text: String, outline: Vec<Point>) -> Option<Self> {
        if text.trim().is_empty() || outline.is_empty() {
            return None;
        }
        let outline = if outline.len() == 4 { outline } else { corners(bounds(&outline)) };
        Some(Self { text, outline })
    }
}

/// A line's words if each has a box, and otherwise the line itself.
pub(super) fn words_or_line(words: impl Iterator<Item = Option<Span>>, line: Option<Span>) -> Vec<Span> {
    let words: Option<Vec<Span>> = words.collect();
    words.filter(|words| !words.is_empty()).unwrap_or_else(|| Vec::from_iter(line))
}

/// Adds spans, which must be in pixels by now, to their region's record.
pub(super) fn add_to_record(record: &mut Row, spans: &[Span]) {
    let as_json = |span: &Span| {
        let poly = Vec::from_iter(span.outline.as_flattened().iter().map(|at| at.round() as i64));
        json!({"text": span.text, "poly": poly})
    };
    if !spans.is_empty() {
        record.insert(SPANS.into(), spans.iter().map(as_json).collect());
    }
}
