//! Writes a reading out as text, for runs and drafted labels.

use crate::geometry::Quad;
use crate::reading::Reading;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    pub text: String,
    /// From 0 to 1. It orders drafts, and is not a probability.
    pub confidence: f64,
}

/// A paragraph, heading or other block of a page.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub outline: Quad,
    pub transcript: Transcript,
}

/// All the text in reading order, with indentation from geometry and without an editor's line numbers.
pub fn transcribe(_reading: &Reading) -> Transcript {
    Transcript::default()
}

/// The blocks of a page, in reading order.
pub fn blocks(_reading: &Reading) -> Vec<Block> {
    Vec::new()
}
