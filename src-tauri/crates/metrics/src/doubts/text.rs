//! A text split into the visible characters that the comparison rules count, and the gaps between them.

use std::ops::Range;

use crate::comparison::Comparison;

pub const TAB_WIDTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gap {
    Tight,
    Space,
    LineBreak,
    BlankLine,
}

impl Gap {
    pub const ALL: [Self; 4] = [Self::Tight, Self::Space, Self::LineBreak, Self::BlankLine];

    pub fn of(between: &str) -> Self {
        match between.bytes().filter(|&byte| byte == b'\n').count() {
            0 if between.contains(char::is_whitespace) => Self::Space,
            0 => Self::Tight,
            1 => Self::LineBreak,
            _ => Self::BlankLine,
        }
    }

    pub fn breaks_line(self) -> bool {
        self >= Self::LineBreak
    }
}

/// Characters that a run tends to read equally well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Letter,
    Digit,
    Sign,
    Ideograph,
    Other,
}

impl Class {
    pub fn of(c: char) -> Self {
        match c {
            'a'..='z' | 'A'..='Z' => Self::Letter,
            '0'..='9' => Self::Digit,
            '\0'..='\x7f' => Self::Sign,
            '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}' => Self::Ideograph,
            '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}' => Self::Ideograph,
            _ => Self::Other,
        }
    }
}

/// The information in these characters, in nats. An ideograph has more, since two runs seldom read the same one by
/// chance.
pub fn information(chars: &[char]) -> f64 {
    chars.iter().map(|&c| if Class::of(c) == Class::Ideograph { 5.0 } else { 2.5 }).sum()
}

/// Whether a gap holds something that the comparison rules ignore, and not only white space.
pub fn has_signs(gap: &str) -> bool {
    !gap.trim().is_empty()
}

pub struct Text<'a> {
    pub source: &'a str,
    /// The visible characters, folded by the comparison rules.
    pub chars: Vec<char>,
    /// The gap before each visible character, and the one after the last.
    pub gaps: Vec<Gap>,
    offsets: Vec<usize>,
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str, comparison: &Comparison) -> Self {
        let (offsets, chars) =
            comparison.chars_as_written(source).into_iter().filter(|(_, c)| !c.is_whitespace()).unzip();
        let mut text = Self { source, chars, gaps: Vec::new(), offsets };
        text.gaps = (0..=text.len()).map(|at| Gap::of(text.gap(at))).collect();
        text
    }

    pub fn len(&self) -> usize {
        self.chars.len()
    }

    pub fn is_empty(&self) -> bool {
        self.chars.is_empty()
    }

    /// The bytes of the gap before the character at `at`: white space, and whatever the comparison rules ignore.
    pub fn gap_bytes(&self, at: usize) -> Range<usize> {
        let end_of = |start: usize| self.source.ceil_char_boundary(start + 1);
        let start = at.checked_sub(1).map_or(0, |before| end_of(self.offsets[before]));
        start..self.offsets.get(at).copied().unwrap_or(self.source.len())
    }

    pub fn gap(&self, at: usize) -> &'a str {
        &self.source[self.gap_bytes(at)]
    }

    /// A range of visible characters as the source writes it, with the gaps inside it.
    pub fn spelling(&self, range: Range<usize>) -> &'a str {
        if range.is_empty() {
            return "";
        }
        &self.source[self.gap_bytes(range.start).end..self.gap_bytes(range.end).start]
    }

    pub fn chars_within(&self, bytes: &Range<usize>) -> Range<usize> {
        self.offsets.partition_point(|&at| at < bytes.start)..self.offsets.partition_point(|&at| at < bytes.end)
    }

    pub fn starts_line(&self, at: usize) -> bool {
        at < self.len() && (at == 0 || self.gaps[at].breaks_line())
    }

    pub fn line_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&at| self.starts_line(at))
    }

    /// The bytes of the indentation of the line that holds the character at `at`.
    pub fn indent_bytes(&self, at: usize) -> Range<usize> {
        let start = self.source[..self.offsets[at]].rfind('\n').map_or(0, |newline| newline + 1);
        start..self.source.len() - self.source[start..].trim_start().len()
    }

    pub fn indent(&self, at: usize) -> &'a str {
        &self.source[self.indent_bytes(at)]
    }

    pub fn line_end(&self) -> &'static str {
        if self.source.contains("\r\n") { "\r\n" } else { "\n" }
    }

    pub fn with_own_line_ends(&self, text: &str) -> String {
        text.replace("\r\n", "\n").replace('\n', self.line_end())
    }
}

/// The width of some indentation, in columns.
pub fn width(indent: &str) -> usize {
    indent.chars().fold(0, |width, c| if c == '\t' { (width / TAB_WIDTH + 1) * TAB_WIDTH } else { width + 1 })
}

/// 1 − NED: from 0 for texts with nothing in common to 1 for equal ones.
pub fn similarity(ours: &[char], theirs: &[char]) -> f64 {
    1.0 - distance(ours, theirs) as f64 / ours.len().max(theirs.len()).max(1) as f64
}

pub fn distance(ours: &[char], theirs: &[char]) -> usize {
    crate::distance::edits(ours, theirs) as usize
}
