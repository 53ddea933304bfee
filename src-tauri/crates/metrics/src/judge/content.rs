//! What was misread, left out or added. Amounts are in visible characters.

use std::ops::Range;

use super::grams::Grams;
use super::ink::Ink;
use super::order::Reading;
use crate::align::Change;

/// From this many characters on, a gap is missing or extra text and no slip within a word.
const GAP: usize = 4;
/// From this many characters on both sides, a change is other text and no misreading.
const STRETCH: usize = 8;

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
    /// Outside comments and Chinese prose, where it would change what code does.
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
    /// Stretches of the label that other text stands in for.
    pub replaced: usize,
    /// How much of the extra and the replacing text is words that the label lacks.
    pub foreign_words: usize,
    /// How much of it the prediction had said before.
    pub repeated: usize,
    /// Text that is there, but in another place.
    pub displaced: usize,
    /// Whole lines of code that were dropped, added or rewritten between lines that agree.
    pub code_lines: usize,
    pub comments: usize,
}

impl Content {
    pub fn compare(label: &Ink, reading: &Reading) -> Self {
        let prediction = &reading.ink;
        let mut content = Self { label_size: label.len(), prediction_size: prediction.len(), ..Self::default() };
        let large = || reading.changes.iter().filter(|change| change.left.len().max(change.right.len()) >= STRETCH);
        let unmatched = [
            grams_of(label, large().map(|change| change.left.clone())),
            grams_of(prediction, large().map(|change| change.right.clone())),
        ];
        let mut added = Vec::new();
        for change in &reading.changes {
            let mut change = change.clone();
            let elsewhere = |chars: &[char], other: &Grams| chars.len() >= STRETCH && other.share_of(chars) >= 50;
            let (left_moved, right_moved) = (
                elsewhere(&label.chars[change.left.clone()], &unmatched[1]),
                elsewhere(&prediction.chars[change.right.clone()], &unmatched[0]),
            );
            if left_moved {
                content.displaced += change.left.len();
                change.left.end = change.left.start;
            }
            // Far more than the label holds cannot all have come from it.
            if right_moved && change.right.len() <= label.len() {
                change.right.end = change.right.start;
            }
            if !change.left.is_empty() || !change.right.is_empty() {
                added.extend(content.weigh(label, prediction, &change));
            }
        }
        content.trace_additions(label, prediction, &added);
        content.find_broken_words(label, reading);
        content
    }

    /// Counts one change, and returns what it adds to the label, if anything.
    fn weigh(&mut self, label: &Ink, prediction: &Ink, change: &Change) -> Option<Range<usize>> {
        let (ours, theirs) = (change.left.len(), change.right.len());
        let (wanted, read) = (&label.chars[change.left.clone()], &prediction.chars[change.right.clone()]);
        let line_number = prediction.at_line_edge(change.right.start)
            && prediction.at_word_edge(change.right.end)
            && read.iter().all(char::is_ascii_digit);
        let stray = ours == 0 && (line_number || prediction.is_whole_lines(&change.right));
        if ours.abs_diff(theirs) < GAP && ours.min(theirs) < STRETCH && !stray {
            self.misread += ours.max(theirs);
            self.misreadings.push(misreading(label, change.left.clone(), wanted, read));
            return None;
        }

        self.missing += ours.saturating_sub(theirs);
        self.extra += theirs.saturating_sub(ours);
        if change.left.end == label.len() && theirs < STRETCH {
            self.missing_end = ours.saturating_sub(theirs);
        }
        if ours.min(theirs) >= STRETCH {
            self.replaced += ours.min(theirs);
        } else if ours.min(theirs) > 0 || damages_line(label, prediction, change) {
            self.misread += ours.min(theirs);
            self.misreadings.push(misreading(label, change.left.clone(), wanted, read));
        }

        // At either end of the text, a crop or the window's chrome explains a line just as well.
        let inside = change.left.start > 0 && change.left.end < label.len();
        let sides = [(label, &change.left), (prediction, &change.right)];
        let clean_cut = ours.min(theirs) == 0 || ours.min(theirs) >= STRETCH;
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
        (theirs > ours || ours.min(theirs) >= STRETCH).then(|| change.right.clone())
    }

    /// Sorts added text into repeats, words from nowhere, and the rest.
    fn trace_additions(&mut self, label: &Ink, prediction: &Ink, added: &[Range<usize>]) {
        let added: Vec<_> = added.iter().filter(|range| range.len() >= STRETCH).collect();
        if added.is_empty() {
            return;
        }
        let mut said_before = vec![false; prediction.len()];
        Grams::of(&prediction.chars, STRETCH).repeats().for_each(|at| said_before[at] = true);
        let known = Grams::of(&label.chars, GAP);
        for range in added {
            let chars = &prediction.chars[range.clone()];
            let repeats = said_before[range.clone()].iter().filter(|&&repeat| repeat).count();
            // A table's rule is also one character many times over, but it ends with its line.
            let rule = chars.len() < 400 && chars.iter().filter(|c| c.is_alphanumeric()).count() * 4 < chars.len();
            if repeats * 3 >= chars.len() * 2 && !rule {
                self.repeated += repeats;
            } else if known.share_of(chars) < 25 {
                self.foreign_words += prediction.in_words(range.clone());
            }
        }
    }

    /// A space that appears in a word, or vanishes between two, changes the words although the ink is right.
    fn find_broken_words(&mut self, label: &Ink, reading: &Reading) {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        for (at, pair) in (1..).zip(reading.counterparts(label).windows(2)) {
            let (Some(before), Some(here)) = (pair[0], pair[1]) else { continue };
            let (ours, theirs) = (label.places[at], reading.ink.places[here]);
            let same_line = !ours.starts_line && reading.ink.places[before].line == theirs.line && before + 1 == here;
            if same_line && (ours.gap == 0) != (theirs.gap == 0) && label.chars[at - 1..=at].iter().all(|&c| in_word(c))
            {
                let space = |gap: usize| if gap == 0 { &[][..] } else { &[' '][..] };
                self.misread += 1;
                self.misreadings.push(misreading(label, at..at, space(ours.gap), space(theirs.gap)));
            }
        }
    }
}

fn grams_of(ink: &Ink, ranges: impl Iterator<Item = Range<usize>>) -> Grams {
    let chars: Vec<char> = ranges.flat_map(|range| ink.chars[range].iter().copied().chain([' '])).collect();
    Grams::of(&chars, GAP)
}

/// Whether a gap takes part of a line away, or puts something into its middle. Text before or after a line is more
/// likely a gutter or the next pane.
fn damages_line(label: &Ink, prediction: &Ink, Change { left, right }: &Change) -> bool {
    if right.is_empty() {
        label.by_line(left.clone()).count() == 1 && !label.is_whole_lines(left) && !label.is_comment(left)
    } else {
        !(right.start..=right.end).any(|at| prediction.at_line_edge(at))
    }
}

fn is_code(ink: &Ink, line: Range<usize>) -> bool {
    let has_syntax = ink.chars[line.clone()].iter().any(|c| "=(;{".contains(*c));
    line.len() >= STRETCH && has_syntax && ink.in_words(line.clone()) * 3 >= line.len()
}

fn misreading(label: &Ink, place: Range<usize>, wanted: &[char], read: &[char]) -> Misreading {
    // The label's side says what was lost. Only an insertion is judged by what was read.
    let telling = if wanted.is_empty() { read } else { wanted };
    let at = place.start.min(label.len().saturating_sub(1));
    let before = (0..at).rev().take(40).take_while(|&earlier| !label.at_word_edge(earlier + 1));
    let after = (at..label.len()).take(40).take_while(|&later| later == at || !label.at_word_edge(later));
    let in_path = before.chain(after).any(|near| matches!(label.chars[near], '/' | '\\'));
    let in_comment = label.places.get(at).is_some_and(|place| place.in_comment);
    let kind = if telling.iter().any(|&c| !c.is_alphanumeric() && c != ' ') {
        Kind::Symbol
    } else if telling.iter().any(char::is_ascii_digit) || (in_path && !in_comment) {
        Kind::Number
    } else {
        Kind::Word
    };
    let prose = kind == Kind::Word && !wanted.is_empty() && wanted.iter().all(|c| !c.is_ascii());
    Misreading { kind, wanted: wanted.iter().collect(), read: read.iter().collect(), breaking: !in_comment && !prose }
}
