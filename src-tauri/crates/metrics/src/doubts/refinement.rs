//! Refines the alternatives of strong doubts to what all the runs together support.
//!
//! An edit comes from one run, with that run's own slips and spacing, and may correct only part of a wrong word. So the
//! edits are applied to a copy of the label, and the places they touched are voted on again until nothing changes.

use std::ops::Range;

use super::aligned_run::{AlignedRun, size};
use super::edits::{self, Edit};
use super::scorer::EditScorer;
use super::splice::{apply, narrowed, splice};
use super::text::{Gap, Text};
use super::voters::{BaseKind, UsablePrediction, Voters};
use super::{Doubt, MIN_WEIGHT, indentation, spacing};
use crate::align::{Change, merge_nearby_changes};

const ROUNDS: usize = 4;
/// How many characters on each side of a changed place are voted on too.
const REACH: usize = 1;

/// A proposed change to the label, both in visible characters and in bytes.
pub struct Replacement {
    /// The label's visible characters that `proposed` replaces.
    pub char_range: Range<usize>,
    pub proposed: Vec<char>,
    /// The label's bytes that `alternative` replaces.
    pub span: Range<usize>,
    pub alternative: String,
    pub weight: f64,
}

impl Replacement {
    /// An edit exactly as the run that proposed it read it.
    pub fn as_read(voters: &Voters, edit: &Edit) -> Self {
        let aligned = &voters.runs[edit.source];
        let (span, alternative) = splice(voters.base, aligned, &edit.change);
        let proposed = aligned.text.chars[edit.change.right.clone()].to_vec();
        Self { char_range: edit.change.left.clone(), proposed, span, alternative, weight: edit.weight }
    }
}

/// The replacements that result from applying these edits and voting again around them.
pub fn refine(
    voters: &Voters,
    scorer: &mut EditScorer,
    predictions: &[Option<&str>],
    usable: &[&UsablePrediction],
    edits: &[Edit],
) -> Vec<Replacement> {
    if edits.is_empty() {
        return Vec::new();
    }
    let label = voters.base;
    let revised = revote(voters, predictions, usable, edits::apply_all(voters, edits));
    let revised = Text::new(&revised, &voters.trust.comparison);
    let replacement = |change: Change| {
        let weight = scorer.score(&revised, &change).map_or(MIN_WEIGHT, |scored| scored.weight);
        let Change { left, right } = change;
        let with_gaps =
            |text: &Text, range: &Range<usize>| text.gap_bytes(range.start).start..text.gap_bytes(range.end).end;
        let (span, alternative) =
            narrowed(label.source, with_gaps(label, &left), &revised.source[with_gaps(&revised, &right)]);
        Replacement { char_range: left, proposed: revised.chars[right].to_vec(), span, alternative, weight }
    };
    let mut replacements: Vec<Replacement> = differences(label, &revised).into_iter().map(replacement).collect();
    // Only the likeliest replacement at an edit's place takes over its weight. The others there are side effects.
    for edit in edits {
        let span = &edit.change.left;
        let from = replacements.partition_point(|replacement| replacement.char_range.end + REACH < span.start);
        let near =
            replacements[from..].iter_mut().take_while(|replacement| replacement.char_range.start <= span.end + REACH);
        if let Some(best) = near.max_by(|one, other| one.weight.total_cmp(&other.weight)) {
            best.weight = best.weight.max(edit.weight);
        }
    }
    replacements.retain(|replacement| replacement.weight > MIN_WEIGHT);
    replacements
}

/// Votes again wherever `text` differs from the label, until nothing changes or the rounds are used up.
fn revote(
    label_voters: &Voters,
    predictions: &[Option<&str>],
    usable: &[&UsablePrediction],
    mut text: String,
) -> String {
    let trust = label_voters.trust;
    for _ in 0..=ROUNDS {
        let consensus = Text::new(&text, &trust.comparison);
        let voters = Voters::new(trust, &consensus, usable);
        let open: Vec<Range<usize>> =
            differences(label_voters.base, &consensus).into_iter().map(|change| change.right).collect();
        let is_open = |range: &Range<usize>, reach: usize| {
            open.get(open.partition_point(|place| place.end + reach < range.start))
                .is_some_and(|place| place.start <= range.end + reach)
        };
        let mut won = edits::find(&voters, &mut EditScorer::new(&voters, predictions, BaseKind::Consensus), |range| {
            is_open(range, REACH)
        });
        won.retain(|edit| edit.weight > 0.0);
        let corrected = |doubts: Vec<Doubt>| {
            let won = doubts
                .into_iter()
                .filter(|doubt| doubt.weight > 0.0 && is_open(&consensus.chars_within(&doubt.span), 0));
            Some(apply(&text, won.map(|doubt| (doubt.span, doubt.alternative)))).filter(|corrected| *corrected != text)
        };
        let layout = || {
            corrected(spacing::find(&voters, BaseKind::Consensus, |at| is_open(&(at..at), 0)))
                .or_else(|| corrected(indentation::find(&voters, BaseKind::Consensus)))
        };
        let next = if won.is_empty() { layout() } else { Some(edits::apply_all(&voters, &won)) };
        let Some(next) = next else { break };
        text = next;
    }
    text
}

/// The differences between two texts as a person would point them out: one for a word, even if some of its letters
/// stay.
fn differences(label: &Text, consensus: &Text) -> Vec<Change> {
    let mut joined: Vec<Change> = Vec::new();
    let is_inside_word = |start: usize, end: usize| {
        label.spelling(start..end).bytes().all(|byte| byte.is_ascii_alphanumeric())
            && label.gaps[start..=end].iter().all(|&gap| gap == Gap::Tight)
    };
    for change in merge_nearby_changes(AlignedRun::new(0, label, consensus).changes, size) {
        match joined.last_mut() {
            Some(last) if is_inside_word(last.left.end, change.left.start) => {
                (last.left.end, last.right.end) = (change.left.end, change.right.end);
            }
            _ => joined.push(change),
        }
    }
    joined
}
