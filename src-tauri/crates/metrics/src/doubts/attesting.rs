//! Keeps alternatives to text that a run really read.
//!
//! Edits are made on the ink, which lacks whatever the comparison rules let pass, and are voted on in parts. Either can
//! give text that nobody read: `cannot` around the apostrophe of `couldn't`, or a line pieced together from several runs.

use std::ops::Range;

use super::panel::Panel;
use super::rewording::Wording;
use super::splice::{LONGEST_WORD, is_in_word, splice, splice_verbatim};
use super::text::{Gap, Text, distance, has_signs};
use super::witness::Witness;
use crate::align::Change;

/// Signs that stand inside a word.
const WORD_SIGNS: [&str; 5] = ["", "'", "’", "-", "_"];

/// What the runs wrote, without white space, which each alternative takes from the label.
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

/// The wording if a run read it, else the nearest that one did. None if no run reads that place otherwise than the label.
pub fn attested(panel: &Panel, transcripts: &Transcripts, wording: Wording) -> Option<Wording> {
    let (label, is_read) = (panel.judged, transcripts.contain(&wording.alternative));
    if is_read && panel.trust.comparison.is_exact() {
        return Some(wording);
    }
    let edits_away = |witness: &Witness| {
        let Change { left, right } = whole_words(label, witness, &wording.ink);
        let (before, after) = (&label.ink[left.start..wording.ink.start], &label.ink[wording.ink.end..left.end]);
        let read = &witness.text.ink[right];
        (*read != label.ink[left]).then(|| distance(&[before, &wording.proposed[..], after].concat(), read))
    };
    let differing = panel.witnesses.iter().filter_map(|witness| Some((edits_away(witness)?, witness)));
    let Some((_, nearest)) = differing.min_by_key(|(edits, _)| *edits) else { return is_read.then_some(wording) };
    let (change, (span, alternative)) = match folded_words(panel, nearest, &wording.ink) {
        Some(words) => (words.clone(), splice_verbatim(label, nearest, &words, &wording.ink)),
        None if is_read => return Some(wording),
        None => {
            let change = whole_words(label, nearest, &wording.ink);
            (change.clone(), splice(label, nearest, &change))
        }
    };
    let proposed = nearest.text.ink[change.right].to_vec();
    Some(Wording { ink: change.left, proposed, span, alternative, weight: wording.weight })
}

/// The bytes to replace, and with what, so that the judged text has the witness's reading of a change.
pub fn reading_of(panel: &Panel, witness: &Witness, change: &Change) -> (Range<usize>, String) {
    match folded_words(panel, witness, &change.left) {
        Some(words) => splice_verbatim(panel.judged, witness, &words, &change.left),
        None => splice(panel.judged, witness, change),
    }
}

/// The words around some ink, if the comparison rules hide anything of how either side writes them.
fn folded_words(panel: &Panel, witness: &Witness, ink: &Range<usize>) -> Option<Change> {
    let comparison = &panel.trust.comparison;
    let words = (!comparison.is_exact()).then(|| whole_words(panel.judged, witness, ink))?;
    let is_folded = |text: &Text, ink: &Range<usize>| {
        let written = text.spelling(ink.clone()).chars().filter(|c| comparison.rules.spacing || !c.is_whitespace());
        !written.eq(text.ink[ink.clone()].iter().copied())
    };
    // A sign may stand for a word, as `&` does for `and`.
    let has_sign_instead = words.right.len() < words.left.len()
        && [words.right.start, words.right.end].into_iter().any(|at| has_signs(witness.text.gap(at)));
    (has_sign_instead || is_folded(panel.judged, &words.left) || is_folded(witness.text, &words.right)).then_some(words)
}

/// Some ink of the judged text with what the witness read there, widened until neither side ends inside a word.
fn whole_words(judged: &Text, witness: &Witness, ink: &Range<usize>) -> Change {
    let mut words = witness.around(ink, 0);
    for _ in 0..LONGEST_WORD {
        let cuts = |ours: usize, theirs: usize| cuts_word(judged, ours) || cuts_word(witness.text, theirs);
        let start = words.left.start - usize::from(words.left.start > 0 && cuts(words.left.start, words.right.start));
        let end = words.left.end + usize::from(words.left.end < judged.len() && cuts(words.left.end, words.right.end));
        if (start..end) == words.left {
            break;
        }
        words = witness.around(&(start..end), 0);
    }
    words
}

/// Whether the gap before the ink at `at` lies inside a word.
fn cuts_word(text: &Text, at: usize) -> bool {
    (1..text.len()).contains(&at)
        && text.gaps[at] == Gap::Tight
        && WORD_SIGNS.contains(&text.gap(at))
        && text.ink[at - 1..=at].iter().copied().all(is_in_word)
}
