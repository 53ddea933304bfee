//! Where the runs read other ink: every difference is proposed, and weighed against all of them.

use std::cmp::Reverse;
use std::ops::Range;

use super::attesting::reading_of;
use super::panel::Panel;
use super::scales::{MARGIN, Scales, Weighed};
use super::splice::apply;
use super::witness::{is_passage, size};
use super::{FAINTEST, STRONG, spacing};
use crate::align::{self, Change};

pub struct Edit {
    /// The witness whose reading is proposed.
    pub source: usize,
    pub change: Change,
    pub weight: f64,
    merit: f64,
}

/// The edits worth a look among the spans that are `open`, in order and apart from each other.
pub fn find(panel: &Panel, scales: &mut Scales, open: impl Fn(&Range<usize>) -> bool) -> Vec<Edit> {
    let edit = |(source, change): (usize, Change)| {
        let Weighed { weight, merit } = scales.weigh(panel.witnesses[source].text, &change)?;
        (weight > FAINTEST).then_some(Edit { source, change, weight, merit })
    };
    best_apart(proposals(panel, open).into_iter().filter_map(edit).collect())
}

/// The judged text with these edits made.
pub fn made(panel: &Panel, edits: &[Edit]) -> String {
    let mut replacements =
        Vec::from_iter(edits.iter().map(|edit| reading_of(panel, &panel.witnesses[edit.source], &edit.change)));
    // Two edits may each take the same whole word.
    replacements.dedup_by(|(later, _), (earlier, _)| later.start <= earlier.end);
    apply(panel.judged.source, replacements)
}

/// Each distinct difference once, from the witness whose spacing is most often right.
fn proposals(panel: &Panel, open: impl Fn(&Range<usize>) -> bool) -> Vec<(usize, Change)> {
    let mut all: Vec<(usize, Change)> = Vec::new();
    for (source, witness) in panel.witnesses.iter().enumerate() {
        all.extend(
            variants(&witness.changes).into_iter().filter(|change| open(&change.left)).map(|change| (source, change)),
        );
    }
    let key = |(source, change): &(usize, Change)| {
        (change.left.start, change.left.end, &panel.witnesses[*source].text.ink[change.right.clone()])
    };
    let tidiness: Vec<f64> =
        panel.witnesses.iter().map(|witness| spacing::accuracy(&panel.trust.habits(witness.run).gaps)).collect();
    all.sort_by(|one, other| key(one).cmp(&key(other)).then(tidiness[other.0].total_cmp(&tidiness[one.0])));
    all.dedup_by(|one, other| key(one) == key(other) && one.0 == other.0);

    let mut backed = Vec::new();
    for same in all.chunk_by(|one, other| key(one) == key(other)) {
        let span = &same[0].1.left;
        let (mut backing, mut opposition) = (0.0, 0.0);
        for (index, (witness, voice)) in panel.witnesses.iter().zip(&panel.voices).enumerate() {
            let next = witness.changes.partition_point(|change| change.left.end < span.start);
            if same.iter().any(|(source, _)| *source == index) {
                backing += voice;
            } else if witness.changes.get(next).is_none_or(|change| change.left.start > span.end) {
                opposition += voice;
            }
        }
        if opposition <= 2.0 * backing + 0.5 {
            backed.push((Reverse(((backing - opposition) * 100.0) as i64), same[0].clone()));
        }
    }
    // Runs that read nonsense would otherwise set how long this takes.
    backed.sort_by_key(|(lead, _)| *lead);
    backed.into_iter().take(200 + panel.judged.len() / 4).map(|(_, proposal)| proposal).collect()
}

/// A witness's changes, and the same joined and taken apart: it may have a slip of its own beside the label's.
fn variants(changes: &[Change]) -> Vec<Change> {
    let mut found = changes.to_vec();
    found.extend(align::absorb_accidents(changes.to_vec(), size).into_iter().filter(is_passage));
    for pair in changes.windows(2).filter(|pair| pair[1].left.start - pair[0].left.end <= 2) {
        found
            .push(Change { left: pair[0].left.start..pair[1].left.end, right: pair[0].right.start..pair[1].right.end });
    }
    for Change { left, right } in changes.iter().filter(|change| (2..=3).contains(&size(change))) {
        let (ours, theirs) = (left.len().min(1), right.len().min(1));
        let mut lengths = vec![(ours, theirs)];
        lengths.extend((left.len() != right.len()).then(|| if left.len() > right.len() { (1, 0) } else { (0, 1) }));
        for (ours, theirs) in lengths {
            found.push(Change { left: left.start..left.start + ours, right: right.start..right.start + theirs });
            found.push(Change { left: left.end - ours..left.end, right: right.end - theirs..right.end });
        }
    }
    found
}

/// Edits that touch are rival accounts of one place, so only the best stays, as sure as the surest of them.
fn best_apart(mut edits: Vec<Edit>) -> Vec<Edit> {
    let rank = |edit: &Edit| if edit.weight > STRONG { edit.merit.max(STRONG) } else { edit.weight };
    edits.sort_by(|one, other| rank(other).total_cmp(&rank(one)));
    let mut kept: Vec<Edit> = Vec::new();
    for edit in edits {
        let next = kept.partition_point(|other| other.change.left.end + MARGIN < edit.change.left.start);
        if kept.get(next).is_none_or(|other| other.change.left.start > edit.change.left.end + MARGIN) {
            kept.insert(next, edit);
        } else {
            kept[next].weight = kept[next].weight.max(edit.weight);
        }
    }
    kept
}
