//! Puts the words of a label on the image.

mod estimate;
mod spread;
mod words;

use std::ops::Range;

use self::words::{Word, Words};
use crate::alignment::Alignment;
use crate::geometry::Quad;
use crate::layout::{Axes, Layout, cells};
use crate::reading::Reading;

/// Text that is read with less confidence is more often a smudge or an icon.
const LEAST_CONFIDENCE: f32 = 0.5;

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

/// A label, laid on an image.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// In the label's order. Every word has at least one.
    pub places: Vec<Place>,
    /// The image's lines of text that the places lie on.
    pub lines: Vec<Quad>,
    pub unlabelled: Vec<UnlabelledText>,
}

/// The part of a word that was found in one box.
#[derive(Clone, Copy)]
struct Found {
    /// Indices into `Words::words` and `Alignment::segments`.
    word: usize,
    segment: usize,
    /// Distances from the start of the box.
    from: f32,
    to: f32,
    is_exact: bool,
}

impl Placement {
    pub fn on_reading(reading: &Reading, label: &str) -> Self {
        let layout = Layout::of(reading);
        let words = Words::of(label);
        let alignment = Alignment::new(&layout, &words.chars);
        let found = find_words(&layout, &alignment, &words);
        let mut placement = if found.is_empty() {
            let all_text = layout.axes.around(layout.boxes.iter().map(|read_box| read_box.source.outline));
            let whole_image = Quad::upright(0.0, 0.0, reading.width as f32, reading.height as f32);
            Self::by_fraction(all_text.unwrap_or(whole_image), label)
        } else {
            estimate::complete(&layout, &alignment, &words.words, &found)
        };
        for (index, glyphs) in alignment.unused() {
            let read_box = &layout.boxes[index];
            if read_box.confidence_in(glyphs.clone()) >= LEAST_CONFIDENCE {
                let (text, outline) = (read_box.text_of(glyphs.clone()), read_box.outline_of(glyphs));
                placement.unlabelled.push(UnlabelledText { text, outline });
            }
        }
        placement
    }

    /// Estimates each word's place from how far into the label it is, for an area that has not been read.
    pub fn by_fraction(area: Quad, label: &str) -> Self {
        spread::over(area, &Words::of(label).words)
    }

    /// One outline for a span of the label: the words that it touches, or else the words on either side of it that lie
    /// on one line. A span of several lines gets a box around them all. None for an empty label.
    pub fn outline_of(&self, span: Range<usize>) -> Option<Quad> {
        let first = self.places.partition_point(|place| place.span.end <= span.start);
        let end = self.places.partition_point(|place| place.span.start < span.end);
        let mut touched = &self.places[first..end.max(first)];
        if touched.is_empty() {
            touched = &self.places[first.saturating_sub(1)..self.places.len().min(first + 1)];
            if let [before, after] = touched
                && before.line != after.line
            {
                let is_nearer_the_next = after.span.start - span.end < span.start - before.span.end;
                touched = std::slice::from_ref(if is_nearer_the_next { after } else { before });
            }
        }
        Axes::along(self.lines[touched.first()?.line]).around(touched.iter().map(|place| place.outline))
    }
}

/// The parts of words that have glyphs, in the label's order.
fn find_words(layout: &Layout, alignment: &Alignment, Words { chars, words }: &Words) -> Vec<Found> {
    let word_of = |at: usize| words.partition_point(|word: &Word| word.chars.end <= at);
    let mut found: Vec<Found> = Vec::new();
    for (index, segment) in alignment.segments.iter().enumerate() {
        let read_box = &layout.boxes[segment.read_box];
        let width_of = |range: Range<usize>| read_box.pitch * chars[range].iter().map(|&it| cells(it)).sum::<f32>();
        // A word's characters in the segments on either side are not missing from this one.
        let floor = index.checked_sub(1).map_or(0, |before| alignment.segments[before].label().end);
        let ceiling = alignment.segments.get(index + 1).map_or(chars.len(), |next| next.label().start);
        for pairs in segment.pairs.chunk_by(|one, next| word_of(one.0) == word_of(next.0)) {
            let [(first, first_glyph), (last, last_glyph)] = [pairs[0], pairs[pairs.len() - 1]];
            let word = word_of(first);
            let own = words[word].chars.start.max(floor)..words[word].chars.end.min(ceiling);
            // Characters that were not read widen the word, but not far over its neighbours.
            let room = |gap_at: usize| match read_box.glyphs.get(gap_at) {
                Some(_) if gap_at > 0 => read_box.pitch * read_box.gap_before(gap_at).max(0.0),
                _ => f32::INFINITY,
            };
            found.push(Found {
                word,
                segment: index,
                from: read_box.extent(first_glyph)[0] - width_of(own.start..first).min(room(first_glyph)),
                to: read_box.extent(last_glyph)[1] + width_of(last + 1..own.end).min(room(last_glyph + 1)),
                is_exact: 2 * pairs.len() >= own.len(),
            });
        }
    }
    found
}
