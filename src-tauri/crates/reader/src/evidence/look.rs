//! One reading of one line, compared with the part of the label that lies on it.

use std::ops::Range;

use errata_metrics::align::{Change, Op, align, changes, merge_nearby_changes, slide_gaps};
use errata_metrics::comparison::Comparison;
use errata_metrics::doubts::text::{Gap, Text};

use super::ctc;
use crate::layout::ReadBox;
use crate::reading::BLANK;

/// How many agreed characters on each side of a change are scored with it.
const CONTEXT: usize = 2;
/// Beyond this, a log likelihood ratio only says that one text does not fit in the frames.
const LARGEST_RATIO: f64 = 40.0;

pub(super) struct Look<'a> {
    pub read_box: &'a ReadBox<'a>,
    comparison: &'a Comparison,
    /// The label's visible characters that lie on the line.
    pub label: Range<usize>,
    /// What was read, folded by the comparison rules, and the index of each character's glyph.
    pub read: Vec<char>,
    pub glyphs: Vec<usize>,
    /// The hunks: where the label, on the left, differs from `read`.
    pub hunks: Vec<Change>,
    /// For each character in `label`, the glyph that agrees with it.
    partners: Vec<Option<usize>>,
    frames: Range<usize>,
}

impl<'a> Look<'a> {
    pub fn new(
        read_box: &'a ReadBox<'a>,
        glyphs: Range<usize>,
        text: &Text,
        label: Range<usize>,
        comparison: &'a Comparison,
    ) -> Self {
        let first_frame = if glyphs.start == 0 { 0 } else { read_box.glyphs[glyphs.start].frame };
        let frames = first_frame..frame_at(read_box, glyphs.end);
        let folded = glyphs.map(|glyph| (glyph, class_of(read_box.glyphs[glyph].character, comparison)));
        let (glyphs, read): (Vec<usize>, Vec<char>) = folded.filter(|(_, class)| *class != BLANK).unzip();
        let written = &text.chars[label.clone()];
        let steps = align(written, &read);
        let mut hunks = merge_nearby_changes(changes(&steps), |hunk| hunk.left.len().max(hunk.right.len()));
        let is_boundary = |at: usize| {
            read_box.glyphs.get(glyphs.get(at).copied().unwrap_or(usize::MAX)).is_none_or(|it| it.follows_space)
        };
        slide_gaps(&mut hunks, written, &read, |Change { left, right }| match left.is_empty() {
            true => u8::from(is_boundary(right.start)) + u8::from(is_boundary(right.end)),
            false => [left.start, left.end].iter().map(|at| u8::from(text.gaps[label.start + at] != Gap::Tight)).sum(),
        });
        let mut partners = vec![None; label.len()];
        for step in steps.iter().filter(|step| step.op == Op::Equal) {
            step.left.clone().zip(step.right.clone()).for_each(|(at, read)| partners[at] = Some(glyphs[read]));
        }
        for hunk in &mut hunks {
            partners[hunk.left.clone()].fill(None);
            hunk.left = label.start + hunk.left.start..label.start + hunk.left.end;
        }
        Self { read_box, comparison, label, read, glyphs, hunks, partners, frames }
    }

    /// The glyph that agrees with a character of the label.
    pub fn partner(&self, at: usize) -> Option<usize> {
        *self.partners.get(at.checked_sub(self.label.start)?)?
    }

    /// The fraction of the label's characters that were read as they are written.
    pub fn agreement(&self) -> f64 {
        self.partners.iter().flatten().count() as f64 / self.partners.len().max(1) as f64
    }

    /// The log of how much likelier the frames are with `proposed` in place of a range of the label.
    pub fn log_ratio(&self, text: &Text, range: &Range<usize>, proposed: &[char]) -> f64 {
        let anchored = |at: usize| Some((at, self.partner(at)?));
        let before = (self.label.start..range.start).rev().filter_map(anchored).nth(CONTEXT - 1);
        let after = (range.end..self.label.end).filter_map(anchored).nth(CONTEXT - 1);
        let (start, first_frame) =
            before.map_or((self.label.start, self.frames.start), |(at, glyph)| (at, frame_at(self.read_box, glyph)));
        let (end, end_frame) =
            after.map_or((self.label.end, self.frames.end), |(at, glyph)| (at + 1, frame_at(self.read_box, glyph + 1)));
        let frames = &self.read_box.source.frames[first_frame..end_frame];
        let score = |chars: &[char]| ctc::log_probability(frames, chars, &|class| class_of(class, self.comparison));
        let edited = [&text.chars[start..range.start], proposed, &text.chars[range.end..end]].concat();
        (score(&edited) - score(&text.chars[start..end])).clamp(-LARGEST_RATIO, LARGEST_RATIO)
    }
}

/// The first frame of a glyph, or the end of the box.
fn frame_at(read_box: &ReadBox, glyph: usize) -> usize {
    read_box.glyphs.get(glyph).map_or(read_box.source.frames.len(), |glyph| glyph.frame)
}

/// A character as it is compared. White space, and whatever the rules ignore, count as a blank.
fn class_of(character: char, comparison: &Comparison) -> char {
    match character {
        _ if character.is_whitespace() => BLANK,
        _ if character == BLANK || comparison.is_exact() => character,
        _ => Text::new(character.encode_utf8(&mut [0; 4]), comparison).chars.first().copied().unwrap_or(BLANK),
    }
}
