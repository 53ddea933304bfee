//! Compares content: what was misread, left out or added. Amounts are in visible characters.

use std::ops::Range;

use super::ngrams::NGrams;
use super::order::AlignedPrediction;
use super::visible::VisibleChars;
use crate::align::Change;

/// A gap of at least this many characters is missing or extra text, and not a misreading within a word.
const SHORTEST_GAP: usize = 4;
/// A change of at least this many characters on both sides is replaced text, and not a misreading.
const SHORTEST_PASSAGE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Symbol,
    Word,
    Number,
}

pub struct Misreading {
    pub kind: Kind,
    pub wanted: String,
    pub read: String,
    /// Whether it would change what code does: it is in neither a comment nor Chinese prose.
    pub breaking: bool,
}

#[derive(Default)]
pub struct Content {
    pub label_size: usize,
    pub prediction_size: usize,
    pub misreadings: Vec<Misreading>,
    /// Characters that the misreadings cover.
    pub misread: usize,
    pub missing: usize,
    /// How much of `missing` is the end of the label.
    pub missing_end: usize,
    pub extra: usize,
    /// Characters of the label that were replaced by other text.
    pub replaced: usize,
    /// How much of the extra and replacing text is words that the label lacks.
    pub invented_words: usize,
    /// How much of the extra and replacing text repeats something earlier in the prediction.
    pub repeated: usize,
    /// Text that is there, but in another place.
    pub displaced: usize,
    /// Whole lines of code that were dropped, added or rewritten between lines that agree.
    pub code_lines: usize,
    pub comments: usize,
}

impl Content {
    pub fn compare(label: &VisibleChars, aligned: &AlignedPrediction) -> Self {
        let prediction = &aligned.visible;
        let mut content = Self { label_size: label.len(), prediction_size: prediction.len(), ..Self::default() };
        let large =
            || aligned.changes.iter().filter(|change| change.left.len().max(change.right.len()) >= SHORTEST_PASSAGE);
        let unmatched = [
            ngrams_of(label, large().map(|change| change.left.clone())),
            ngrams_of(prediction, large().map(|change| change.right.clone())),
        ];
        let mut added = Vec::new();
        for change in &aligned.changes {
            let mut change = change.clone();
            let elsewhere =
                |chars: &[char], other: &NGrams| chars.len() >= SHORTEST_PASSAGE && other.percent_found(chars) >= 50;
            let left_moved = elsewhere(&label.chars[change.left.clone()], &unmatched[1]);
            let right_moved = elsewhere(&prediction.chars[change.right.clone()], &unmatched[0]);
            if left_moved {
                content.displaced += change.left.len();
                change.left.end = change.left.start;
            }
            // Text that is longer than the whole label cannot have been moved from it.
            if right_moved && change.right.len() <= label.len() {
                change.right.end = change.right.start;
            }
            if !change.left.is_empty() || !change.right.is_empty() {
                added.extend(content.count_change(label, prediction, &change));
            }
        }
        content.classify_additions(label, prediction, &added);
        content.find_broken_words(label, aligned);
        content
    }

    /// Counts one change, and returns what it adds to the label, if anything.
    fn count_change(
        &mut self,
        label: &VisibleChars,
        prediction: &VisibleChars,
        change: &Change,
    ) -> Option<Range<usize>> {
        let (ours, theirs) = (change.left.len(), change.right.len());
        let (wanted, read) = (&label.chars[change.left.clone()], &prediction.chars[change.right.clone()]);
        let line_number = prediction.at_line_edge(change.right.start)
            && prediction.at_word_edge(change.right.end)
            && read.iter().all(char::is_ascii_digit);
        let stray = ours == 0 && (line_number || prediction.is_whole_lines(&change.right));
        if ours.abs_diff(theirs) < SHORTEST_GAP && ours.min(theirs) < SHORTEST_PASSAGE && !stray {
            self.misread += ours.max(theirs);
            self.misreadings.push(misreading(label, change.left.clone(), wanted, read));
            return None;
        }

        self.missing += ours.saturating_sub(theirs);
        self.extra += theirs.saturating_sub(ours);
        if change.left.end == label.len() && theirs < SHORTEST_PASSAGE {
            self.missing_end = ours.saturating_sub(theirs);
        }
        if ours.min(theirs) >= SHORTEST_PASSAGE {
            self.replaced += ours.min(theirs);
        } else if ours.min(theirs) > 0 || damages_line(label, prediction, change) {
            self.misread += ours.min(theirs);
            self.misreadings.push(misreading(label, change.left.clone(), wanted, read));
        }

        // Only lines inside the text count. At either end, a crop or a window's title bar explains them just as well.
        let inside = change.left.start > 0 && change.left.end < label.len();
        let sides = [(label, &change.left), (prediction, &change.right)];
        let clean_cut = ours.min(theirs) == 0 || ours.min(theirs) >= SHORTEST_PASSAGE;
        let lines = sides.map(|(side, range)| {
            let mut code_lines = 0;
            for line in side.by_line(range.clone()).filter(|line| clean_cut && side.at_line_edge(line.end)) {
                if side.is_comment(&line) {
                    self.comments += usize::from(ours.min(theirs) == 0);
                } else if inside && side.is_whole_lines(&line) && is_code(side, line) {
                    code_lines += 1;
                }
            }
            code_lines
        });
        self.code_lines += if ours.min(theirs) == 0 { lines[0] + lines[1] } else { lines[0].min(lines[1]) };
        (theirs > ours || ours.min(theirs) >= SHORTEST_PASSAGE).then(|| change.right.clone())
    }

    /// Counts how much of the added text is repetition, and how much is invented words.
    fn classify_additions(&mut self, label: &VisibleChars, prediction: &VisibleChars, added: &[Range<usize>]) {
        let added: Vec<_> = added.iter().filter(|range| range.len() >= SHORTEST_PASSAGE).collect();
        if added.is_empty() {
            return;
        }
        let mut is_repeat = vec![false; prediction.len()];
        NGrams::of(&prediction.chars, SHORTEST_PASSAGE).repeats().for_each(|at| is_repeat[at] = true);
        let known = NGrams::of(&label.chars, SHORTEST_GAP);
        for range in added {
            let chars = &prediction.chars[range.clone()];
            let repeats = is_repeat[range.clone()].iter().filter(|&&repeat| repeat).count();
            // A table's rule is also one character many times over, but it ends with its line.
            let is_table_rule =
                chars.len() < 400 && chars.iter().filter(|c| c.is_alphanumeric()).count() * 4 < chars.len();
            if repeats * 3 >= chars.len() * 2 && !is_table_rule {
                self.repeated += repeats;
            } else if known.percent_found(chars) < 25 {
                self.invented_words += prediction.in_words(range.clone());
            }
        }
    }

    /// Counts each space that was added inside a word or dropped between two. It changes the words although every
    /// visible character is right.
    fn find_broken_words(&mut self, label: &VisibleChars, aligned: &AlignedPrediction) {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        for (at, pair) in (1..).zip(aligned.counterparts(label).windows(2)) {
            let (Some(before), Some(here)) = (pair[0], pair[1]) else { continue };
            let (ours, theirs) = (label.places[at], aligned.visible.places[here]);
            let same_line =
                !ours.starts_line && aligned.visible.places[before].line == theirs.line && before + 1 == here;
            if same_line && (ours.gap == 0) != (theirs.gap == 0) && label.chars[at - 1..=at].iter().all(|&c| in_word(c))
            {
                let space = |gap: usize| if gap == 0 { &[][..] } else { &[' '][..] };
                self.misread += 1;
                self.misreadings.push(misreading(label, at..at, space(ours.gap), space(theirs.gap)));
            }
        }
    }
}

fn ngrams_of(visible: &VisibleChars, ranges: impl Iterator<Item = Range<usize>>) -> NGrams {
    let chars: Vec<char> = ranges.flat_map(|range| visible.chars[range].iter().copied().chain([' '])).collect();
    NGrams::of(&chars, SHORTEST_GAP)
}

/// Whether a gap takes part of a line away, or puts something into its middle. Text before or after a line is more
/// likely a gutter or the next pane.
fn damages_line(label: &VisibleChars, prediction: &VisibleChars, Change { left, right }: &Change) -> bool {
    if right.is_empty() {
        label.by_line(left.clone()).count() == 1 && !label.is_whole_lines(left) && !label.is_comment(left)
    } else {
        !(right.start..=right.end).any(|at| prediction.at_line_edge(at))
    }
}

fn is_code(visible: &VisibleChars, line: Range<usize>) -> bool {
    let has_syntax = visible.chars[line.clone()].iter().any(|c| "=(;{".contains(*c));
    line.len() >= SHORTEST_PASSAGE && has_syntax && visible.in_words(line.clone()) * 3 >= line.len()
}

fn misreading(label: &VisibleChars, place: Range<usize>, wanted: &[char], read: &[char]) -> Misreading {
    // The kind is decided by the label's characters, or for an insertion by those that were read.
    let deciding = if wanted.is_empty() { read } else { wanted };
    let at = place.start.min(label.len().saturating_sub(1));
    let before = (0..at).rev().take(40).take_while(|&earlier| !label.at_word_edge(earlier + 1));
    let after = (at..label.len()).take(40).take_while(|&later| later == at || !label.at_word_edge(later));
    let in_path = before.chain(after).any(|near| matches!(label.chars[near], '/' | '\\'));
    let in_comment = label.places.get(at).is_some_and(|place| place.in_comment);
    let kind = if deciding.iter().any(|&c| !c.is_alphanumeric() && c != ' ') {
        Kind::Symbol
    } else if deciding.iter().any(char::is_ascii_digit) || (in_path && !in_comment) {
        Kind::Number
    } else {
        Kind::Word
    };
    let prose = kind == Kind::Word && !wanted.is_empty() && wanted.iter().all(|c| !c.is_ascii());
    Misreading { kind, wanted: wanted.iter().collect(), read: read.iter().collect(), breaking: !in_comment && !prose }
}
