//! A label's places, as the window and the command line are given them.

use errata_reader::places::{Place, Placement, UnlabelledText};
use serde::Serialize;
use ts_rs::TS;

use super::Outline;

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlacesView {
    /// Whether the reader has read the image.
    pub is_read: bool,
    /// In the label's order.
    pub places: Vec<PlaceView>,
    /// The image's lines of text that the places lie on.
    pub lines: Vec<Outline>,
    pub unlabelled: Vec<UnlabelledView>,
}

/// Where one word or Chinese character is. A word that a hyphen breaks has two places.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlaceView {
    /// In UTF-16 units of the text, as an editor counts.
    pub from: usize,
    pub to: usize,
    pub outline: Outline,
    /// False if the place is estimated.
    pub exact: bool,
    /// An index into `lines`.
    pub line: usize,
}

/// Text on the image that the label lacks.
#[derive(Clone, Debug, Serialize, TS)]
pub struct UnlabelledView {
    pub text: String,
    pub outline: Outline,
}

impl PlacesView {
    pub(super) fn new(text: &str, placement: &Placement, is_read: bool) -> Self {
        let units = utf16_offsets(text);
        let place = |place: &Place| PlaceView {
            from: units[place.span.start],
            to: units[place.span.end],
            outline: place.outline.into(),
            exact: place.is_exact,
            line: place.line,
        };
        let unlabelled =
            |found: &UnlabelledText| UnlabelledView { text: found.text.clone(), outline: found.outline.into() };
        Self {
            is_read,
            places: placement.places.iter().map(place).collect(),
            lines: placement.lines.iter().copied().map(Outline::from).collect(),
            unlabelled: placement.unlabelled.iter().map(unlabelled).collect(),
        }
    }
}

/// For each byte of a text, and for its end, how many UTF-16 units come before that character.
fn utf16_offsets(text: &str) -> Vec<usize> {
    let mut offsets = Vec::with_capacity(text.len() + 1);
    let mut units = 0;
    for character in text.chars() {
        offsets.extend(std::iter::repeat_n(units, character.len_utf8()));
        units += character.len_utf16();
    }
    offsets.push(units);
    offsets
}
