//! Finds spans from an opening delimiter to the nearest closing one. A regular expression would take quadratic time
//! over unclosed openers.

use std::ops::Range;

/// An opener and its closer, in ASCII.
pub type Delimiters = (&'static str, &'static str);

pub const DOUBLE_DOLLARS: Delimiters = ("$$", "$$");
pub const BRACKETS: Delimiters = (r"\[", r"\]");
pub const DOLLARS: Delimiters = ("$", "$");
pub const PARENTHESES: Delimiters = (r"\(", r"\)");
/// The math delimiters, in the order in which they are tried.
pub const MATH: &[Delimiters] = &[DOUBLE_DOLLARS, BRACKETS, DOLLARS, PARENTHESES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    OneLine,
    AcrossLines,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span<'a> {
    /// Its bytes, including the delimiters.
    pub range: Range<usize>,
    pub inner: &'a str,
    pub delimiters: Delimiters,
}

/// Remembers where a needle next occurs, for offsets that never go back.
struct Lookahead<'a> {
    text: &'a str,
    needle: &'a str,
    next: Option<usize>,
}

impl<'a> Lookahead<'a> {
    fn new(text: &'a str, needle: &'a str) -> Self {
        Self { text, needle, next: text.find(needle) }
    }

    fn at_or_after(&mut self, offset: usize) -> Option<usize> {
        if self.next? < offset {
            self.next = self.text[offset..].find(self.needle).map(|found| offset + found);
        }
        self.next
    }
}

/// Finds the spans from left to right, without overlaps. Where several kinds open at one offset, the first in `kinds`
/// wins.
pub fn find<'a>(text: &'a str, kinds: &[Delimiters], reach: Reach) -> Vec<Span<'a>> {
    let mut kinds: Vec<_> =
        kinds.iter().map(|&kind| (kind, Lookahead::new(text, kind.0), Lookahead::new(text, kind.1))).collect();
    let mut newline = Lookahead::new(text, "\n");
    let mut spans = Vec::new();
    let mut offset = 0;
    while let Some(start) = kinds.iter_mut().filter_map(|(_, opener, _)| opener.at_or_after(offset)).min() {
        let line_end = if reach == Reach::OneLine { newline.at_or_after(start) } else { None };
        let span = kinds.iter_mut().filter(|kind| kind.1.next == Some(start)).find_map(|(delimiters, _, closer)| {
            let from = start + delimiters.0.len();
            let to = closer.at_or_after(from).filter(|&to| line_end.is_none_or(|end| to <= end))?;
            Some(Span { range: start..to + delimiters.1.len(), inner: &text[from..to], delimiters: *delimiters })
        });
        offset = span.as_ref().map_or(start + 1, |span| span.range.end);
        spans.extend(span);
    }
    spans
}

pub fn ranges(text: &str, kinds: &[Delimiters], reach: Reach) -> Vec<Range<usize>> {
    find(text, kinds, reach).into_iter().map(|span| span.range).collect()
}

/// Replaces each span with what `with` returns for it.
pub fn replace<'a, Text: AsRef<str>>(
    text: &'a str,
    kinds: &[Delimiters],
    reach: Reach,
    mut with: impl FnMut(&Span<'a>) -> Text,
) -> String {
    splice(text, find(text, kinds, reach).into_iter().map(|span| (span.range.clone(), with(&span))))
}

/// Replaces byte ranges of a text. They must be ascending and must not overlap.
pub fn splice<Text: AsRef<str>>(text: &str, changes: impl IntoIterator<Item = (Range<usize>, Text)>) -> String {
    let mut spliced = String::with_capacity(text.len());
    let mut copied = 0;
    for (range, replacement) in changes {
        spliced.push_str(&text[copied..range.start]);
        spliced.push_str(replacement.as_ref());
        copied = range.end;
    }
    spliced + &text[copied..]
}
