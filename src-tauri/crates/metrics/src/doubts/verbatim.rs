//! Restricts alternatives to text that some run really read.
//!
//! Edits are made on the visible characters, without what the comparison rules ignore, and are voted on in parts.
//! Either can give text that no run read: `cannot` around the apostrophe of `couldn't`, or a line pieced together from
//! several runs.

use std::ops::Range;

use super::aligned_run::AlignedRun;
use super::refinement::Replacement;
use super::splice::{LONGEST_WORD, is_in_word, splice, splice_verbatim};
use super::text::{Gap, Text, distance, has_signs};
use super::voters::Voters;
use crate::align::Change;

/// Punctuation that can stand inside a word.
const WORD_SIGNS: [&str; 5] = ["", "'", "’", "-", "_"];

/// Each run's prediction without white space. That is left out because an alternative takes its white space from the
/// label.
pub struct Transcripts(Vec<String>);

impl Transcripts {
    pub fn of<'a>(texts: impl Iterator<Item = &'a Text<'a>>) -> Self {
        Self(texts.map(|text| text.source.split_whitespace().collect()).collect())
    }

    pub fn contain(&self, text: &str) -> bool {
        let text: String = text.split_whitespace().collect();
        self.0.iter().any(|transcript| transcript.contains(&text))
    }
}

/// Returns the replacement if a run read it, and otherwise the nearest one that a run did read. None if every run
/// agrees with the label at that place.
pub fn restrict_to_read(voters: &Voters, transcripts: &Transcripts, replacement: Replacement) -> Option<Replacement> {
    let label = voters.base;
    let is_read = transcripts.contain(&replacement.alternative);
    if is_read && voters.trust.comparison.is_exact() {
        return Some(replacement);
    }
    let edits_away = |aligned: &AlignedRun| {
        let Change { left, right } = whole_words(label, aligned, &replacement.char_range);
        let before = &label.chars[left.start..replacement.char_range.start];
        let after = &label.chars[replacement.char_range.end..left.end];
        let read = &aligned.text.chars[right];
        (*read != label.chars[left]).then(|| distance(&[before, &replacement.proposed[..], after].concat(), read))
    };
    let differing = voters.runs.iter().filter_map(|aligned| Some((edits_away(aligned)?, aligned)));
    let Some((_, nearest)) = differing.min_by_key(|(edits, _)| *edits) else { return is_read.then_some(replacement) };
    let (change, (span, alternative)) = match folded_words(voters, nearest, &replacement.char_range) {
        Some(words) => (words.clone(), splice_verbatim(label, nearest, &words, &replacement.char_range)),
        None if is_read => return Some(replacement),
        None => {
            let change = whole_words(label, nearest, &replacement.char_range);
            (change.clone(), splice(label, nearest, &change))
        }
    };
    let proposed = nearest.text.chars[change.right].to_vec();
    Some(Replacement { char_range: change.left, proposed, span, alternative, weight: replacement.weight })
}

/// The replacement, or the whole word as most runs read it if the replacement would correct only a part of that word.
pub fn with_rest_of_word(voters: &Voters, replacement: Replacement) -> Replacement {
    let (label, range) = (voters.base, &replacement.char_range);
    let words = Vec::from_iter(voters.runs.iter().map(|aligned| (aligned, whole_words(label, aligned, range))));
    let read =
        |(aligned, word): &(&AlignedRun, Change)| (word.left.clone(), aligned.text.chars[word.right.clone()].to_vec());
    let readings = Vec::from_iter(words.iter().map(read));
    let is_of_most = |reading| 2 * readings.iter().filter(|other| *other == reading).count() > readings.len().max(2);
    let Some(index) = readings.iter().position(is_of_most) else { return replacement };
    let ((aligned, word), (_, proposed)) = (&words[index], &readings[index]);
    let written = &label.chars[word.left.clone()];
    let partly =
        [&label.chars[word.left.start..range.start], &replacement.proposed[..], &label.chars[range.end..word.left.end]]
            .concat();
    let is_one_word = written.len() <= LONGEST_WORD
        && [label.spelling(word.left.clone()), aligned.text.spelling(word.right.clone())]
            .iter()
            .all(|text| text.chars().all(is_in_word));
    if !is_one_word || *proposed == partly || distance(&partly, proposed) >= distance(written, proposed) {
        return replacement;
    }
    let (span, alternative) = as_read_by(voters, aligned, word);
    Replacement { char_range: word.left.clone(), proposed: proposed.clone(), span, alternative, ..replacement }
}

/// The bytes of the base to replace, and their replacement, that make one change as this run read it.
pub fn as_read_by(voters: &Voters, aligned: &AlignedRun, change: &Change) -> (Range<usize>, String) {
    match folded_words(voters, aligned, &change.left) {
        Some(words) => splice_verbatim(voters.base, aligned, &words, &change.left),
        None => splice(voters.base, aligned, change),
    }
}

/// The whole words around a range of the base, if the comparison rules hide part of how either side writes them.
fn folded_words(voters: &Voters, aligned: &AlignedRun, range: &Range<usize>) -> Option<Change> {
    let comparison = &voters.trust.comparison;
    if comparison.is_exact() {
        return None;
    }
    let words = whole_words(voters.base, aligned, range);
    let is_folded = |text: &Text, range: &Range<usize>| {
        let written = text.spelling(range.clone()).chars().filter(|c| comparison.rules.spacing || !c.is_whitespace());
        !written.eq(text.chars[range.clone()].iter().copied())
    };
    // A sign may stand for a word, as `&` does for `and`.
    let has_sign_instead = words.right.len() < words.left.len()
        && [words.right.start, words.right.end].into_iter().any(|at| has_signs(aligned.text.gap(at)));
    (has_sign_instead || is_folded(voters.base, &words.left) || is_folded(aligned.text, &words.right)).then_some(words)
}

/// A range of the base and what the run read there, widened until neither side ends inside a word.
fn whole_words(base: &Text, aligned: &AlignedRun, range: &Range<usize>) -> Change {
    let mut words = aligned.around(range, 0);
    for _ in 0..LONGEST_WORD {
        let cuts = |ours: usize, theirs: usize| cuts_word(base, ours) || cuts_word(aligned.text, theirs);
        let start = words.left.start - usize::from(words.left.start > 0 && cuts(words.left.start, words.right.start));
        let end = words.left.end + usize::from(words.left.end < base.len() && cuts(words.left.end, words.right.end));
        if (start..end) == words.left {
            break;
        }
        words = aligned.around(&(start..end), 0);
    }
    words
}

/// Whether the gap before the character at `at` lies inside a word.
fn cuts_word(text: &Text, at: usize) -> bool {
    (1..text.len()).contains(&at)
        && text.gaps[at] == Gap::Tight
        && WORD_SIGNS.contains(&text.gap(at))
        && text.chars[at - 1..=at].iter().copied().all(is_in_word)
}
