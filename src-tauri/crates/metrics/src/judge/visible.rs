//! A text as its visible characters, so that content can be compared apart from layout.

use std::ops::Range;

const TAB_STOP: usize = 4;

/// Where a visible character stood.
#[derive(Clone, Copy)]
pub struct Place {
    /// An index into [`VisibleChars::lines`].
    pub line: usize,
    /// Columns of white space before it. For the first on a line, its indentation.
    pub gap: usize,
    pub starts_line: bool,
    pub in_comment: bool,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub indent: usize,
    pub after_blank: bool,
}

#[derive(Default)]
pub struct VisibleChars {
    pub chars: Vec<char>,
    pub places: Vec<Place>,
    /// The lines that are not blank.
    pub lines: Vec<Line>,
}

impl VisibleChars {
    pub fn of(text: &str) -> Self {
        let mut visible = Self::default();
        let mut after_blank = false;
        for line in text.split('\n') {
            let first = visible.len();
            let mut gap = 0;
            let mut comment_from = usize::MAX;
            for (at, c) in line.char_indices() {
                if c.is_whitespace() {
                    // Counted from the gap's start, so a tab between cells is always a wide gap.
                    gap += if c == '\t' { TAB_STOP - gap % TAB_STOP } else { 1 };
                    continue;
                }
                let starts_line = visible.len() == first;
                if (starts_line || gap > 0) && comment_from == usize::MAX {
                    comment_from =
                        comment_marker(&line[at..], starts_line).map_or(usize::MAX, |marker| at + marker.len());
                }
                visible.chars.push(c);
                visible.places.push(Place {
                    line: visible.lines.len(),
                    gap,
                    starts_line,
                    in_comment: at >= comment_from,
                });
                gap = 0;
            }
            if let Some(place) = visible.places.get(first) {
                visible.lines.push(Line { indent: place.gap, after_blank });
            }
            after_blank = visible.len() == first && first > 0;
        }
        visible
    }

    pub fn len(&self) -> usize {
        self.chars.len()
    }

    /// Whether a line starts here, or the text ends.
    pub fn at_line_edge(&self, at: usize) -> bool {
        self.places.get(at).is_none_or(|place| place.starts_line)
    }

    pub fn at_word_edge(&self, at: usize) -> bool {
        self.places.get(at).is_none_or(|place| place.starts_line || place.gap > 0)
    }

    /// How good a place this is for a change to start or end: best at a line's edge, and worst inside a word.
    pub fn boundary_score(&self, at: usize) -> u8 {
        2 * u8::from(self.at_line_edge(at)) + u8::from(self.at_word_edge(at))
    }

    /// Splits a range at the start of each line.
    pub fn by_line(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut end = range.start;
        self.places[range].chunk_by(|_, next| !next.starts_line).map(move |line| {
            end += line.len();
            end - line.len()..end
        })
    }

    pub fn is_whole_lines(&self, range: &Range<usize>) -> bool {
        !range.is_empty() && self.at_line_edge(range.start) && self.at_line_edge(range.end)
    }

    /// Whether a stretch of one line is a comment, marker and all.
    pub fn is_comment(&self, range: &Range<usize>) -> bool {
        let marker = self.places[range.clone()].iter().take_while(|place| !place.in_comment).count();
        (1..=4).contains(&marker) && marker < range.len() && !self.chars[range.start].is_alphanumeric()
    }

    /// How many characters of a range are in pronounceable words. An OCR engine's garbage has few.
    pub fn in_words(&self, range: Range<usize>) -> usize {
        let mut total = 0;
        let mut start = range.start;
        for end in range.start + 1..=range.end {
            let goes_on = end < range.end && !self.at_word_edge(end) && self.chars[end - 1].is_alphabetic();
            if !(goes_on && self.chars[end].is_alphabetic()) {
                let word = &self.chars[start..end];
                let is_pronounceable = word.iter().any(|&c| !c.is_ascii() || "aeiouyAEIOUY".contains(c));
                total += if word.len() >= 3 && is_pronounceable { word.len() } else { 0 };
                start = end;
            }
        }
        total
    }
}

fn comment_marker(rest: &str, starts_line: bool) -> Option<&'static str> {
    let anywhere = ["//", "# ", "/*", "<!--"].into_iter();
    anywhere.chain(starts_line.then_some("-- ")).find(|marker| rest.starts_with(marker))
}
