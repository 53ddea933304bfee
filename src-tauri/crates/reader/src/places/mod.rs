//! Puts the words of a label on the image.

use std::ops::Range;

use crate::geometry::Quad;
use crate::reading::Reading;

/// Where one word or Chinese character of a label is. A word that a hyphen breaks has two places.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Bytes of the label.
    pub span: Range<usize>,
    pub outline: Quad,
    /// False if the word was not read, so that its place is estimated.
    pub is_exact: bool,
    /// An index into `Placement::lines`.
    pub line: usize,
}

/// Text on the image that the label lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct UnlabelledText {
    pub text: String,
    pub outline: Quad,
}

/// A character of the label that is not white space, and the frame that shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AlignedChar {
    /// Its first byte in the label.
    pub at: usize,
    pub character: char,
    /// An index into `Reading::boxes`, and a frame of that box. A misread character has the frame of what was read in
    /// its stead. None if nothing was read for it.
    pub frame: Option<(usize, usize)>,
}

/// A label, laid on an image.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// In the label's order. Every word has at least one.
    pub places: Vec<Place>,
    /// The image's lines of text that the places lie on.
    pub lines: Vec<Quad>,
    pub unlabelled: Vec<UnlabelledText>,
    /// In the label's order. Empty without a reading.
    pub chars: Vec<AlignedChar>,
}

impl Placement {
    pub fn on_reading(_reading: &Reading, _label: &str) -> Self {
        Self::default()
    }

    /// Estimates each word's place from how far into the label it is, for an area that has not been read.
    pub fn by_fraction(_area: Quad, _label: &str) -> Self {
        Self::default()
    }

    /// One outline for a span of the label: the words that it touches, or the gap where an empty span would add text.
    /// A span of several lines gets a box around them all. None for an empty label.
    pub fn outline_of(&self, _span: Range<usize>) -> Option<Quad> {
        None
    }
}
