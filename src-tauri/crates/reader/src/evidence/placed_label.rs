//! A label, cut into the parts that lie on each of the image's lines.

use std::ops::Range;

use errata_metrics::comparison::Comparison;
use errata_metrics::doubts::text::{Gap, Text};

use super::look::Look;
use super::second_looks;
use crate::alignment::Alignment;
use crate::alphabet::Alphabet;
use crate::geometry::median;
use crate::layout::Layout;

/// The most characters at either end of a line that count as its own though they were not read.
const LONGEST_UNREAD_END: usize = 12;
/// The usual distance between two lines, in heights of their boxes.
const USUAL_STEP: f32 = 1.2;

/// The part of the label that lies in one box.
pub(super) struct Line<'a> {
    pub first_look: Look<'a>,
    pub second_look: Option<Look<'a>>,
}

impl Line<'_> {
    pub fn label(&self) -> Range<usize> {
        self.first_look.label.clone()
    }

    /// Of the looks' ratios, the one that claims least.
    pub fn log_ratio(&self, text: &Text, range: &Range<usize>, proposed: &[char]) -> f64 {
        let first = self.first_look.log_ratio(text, range, proposed);
        match &self.second_look {
            Some(look) if first > 0.0 => first.min(look.log_ratio(text, range, proposed)),
            _ => first,
        }
    }
}

pub(super) struct PlacedLabel<'a> {
    pub layout: &'a Layout<'a>,
    pub text: &'a Text<'a>,
    pub comparison: &'a Comparison,
    alphabet: &'a Alphabet,
    /// In the label's order.
    pub lines: Vec<Line<'a>>,
    /// The boxes in which no part of the label lies.
    pub unused_boxes: Vec<usize>,
}

impl<'a> PlacedLabel<'a> {
    pub fn new(layout: &'a Layout<'a>, text: &'a Text<'a>, alphabet: &'a Alphabet, comparison: &'a Comparison) -> Self {
        let Alignment { segments, mut is_used } = Alignment::new(layout, &text.chars);
        let unused_boxes = (0..is_used.len()).filter(|&index| !is_used[index].contains(&true)).collect();
        let mut lines: Vec<Line> = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            let floor = lines.last().map_or(0, |line| line.label().end);
            let ceiling = segments.get(index + 1).map_or(text.len(), |next| next.label().start);
            let label = with_unread_ends(text, segment.label(), floor..ceiling);

            let read_box = &layout.boxes[segment.read_box];
            let is_used = &mut is_used[segment.read_box];
            let mut glyphs = segment.glyphs();
            glyphs.start -= (read_box.gutter..glyphs.start).rev().take_while(|&glyph| !is_used[glyph]).count();
            glyphs.end += is_used[glyphs.end..].iter().take_while(|is_used| !**is_used).count();
            is_used[glyphs.clone()].fill(true);
            let joins_a_broken_word = label.end < text.len() && text.gaps[label.end] == Gap::Tight;
            if joins_a_broken_word
                && glyphs.end == segment.glyphs().end + 1
                && read_box.glyphs[glyphs.end - 1].character == '-'
            {
                glyphs.end -= 1;
            }
            let first_look = Look::new(read_box, glyphs, text, label, comparison);
            let second_look = second_looks::stored(layout, text, &first_look, comparison);
            lines.push(Line { first_look, second_look });
        }
        Self { layout, text, comparison, alphabet, lines, unused_boxes }
    }

    /// Whether the reader knows all these characters. It abstains on any that it does not.
    pub fn can_read(&self, chars: &[char]) -> bool {
        chars.iter().all(|&character| self.alphabet.contains(character))
    }

    /// Like `can_read`, for a range of the label and the character on either side of it.
    pub fn can_read_around(&self, range: &Range<usize>) -> bool {
        self.can_read(&self.text.chars[range.start.saturating_sub(1)..self.text.len().min(range.end + 1)])
    }

    /// The lines that hold all of a range. An empty range between two lines is on both.
    pub fn lines_holding(&self, range: &Range<usize>) -> impl Iterator<Item = &Line<'a>> {
        let first = self.lines.partition_point(|line| line.label().end < range.end);
        self.lines[first..].iter().take_while(|line| line.label().start <= range.start)
    }

    /// The stretches of the label that are on no line, each with the index of the line after it.
    pub fn unplaced(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let starts = std::iter::once(0).chain(self.lines.iter().map(|line| line.label().end));
        let ends = self.lines.iter().map(|line| line.label().start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| start..end).enumerate().filter(|(_, stretch)| !stretch.is_empty())
    }

    /// The fraction of the label's characters that were read as they are written.
    pub fn agreement(&self) -> f64 {
        let agreed = self.lines.iter().map(|line| line.first_look.agreement() * line.label().len() as f64);
        agreed.sum::<f64>() / self.text.len().max(1) as f64
    }

    /// The distance between two of the image's lines that have no blank line between them.
    pub fn line_step(&self) -> f32 {
        let height = median(self.lines.iter().map(|line| line.first_look.read_box.height)).unwrap_or(1.0);
        let is_next = |pair: &&[Line]| {
            pair[0].label().end == pair[1].label().start && self.text.gaps[pair[1].label().start] != Gap::BlankLine
        };
        let y_of = |line: &Line| line.first_look.read_box.left()[1];
        let steps = self.lines.windows(2).filter(is_next).map(|pair| y_of(&pair[1]) - y_of(&pair[0]));
        median(steps.filter(|step| (0.5 * height..2.5 * height).contains(step))).unwrap_or(USUAL_STEP * height)
    }
}

/// A segment's range, widened within `free` by the few characters beside it in its line of the label that have no glyph.
fn with_unread_ends(text: &Text, mut range: Range<usize>, free: Range<usize>) -> Range<usize> {
    let before = (free.start..range.start).rev().take_while(|at| !text.gaps[at + 1].breaks_line()).count();
    let mut after = (range.end..free.end).take_while(|&at| !text.gaps[at].breaks_line()).count();
    if range.end + after == free.end && free.end < text.len() {
        // The start of the next segment's first word is left to that segment.
        let word_start = (range.end..=free.end).rev().find(|&at| text.gaps[at] != Gap::Tight);
        after = word_start.map_or(after, |start| start - range.end);
    }
    range.start -= if before <= LONGEST_UNREAD_END { before } else { 0 };
    range.end += if after <= LONGEST_UNREAD_END { after } else { 0 };
    range
}
