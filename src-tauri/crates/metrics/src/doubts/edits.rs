//! Finds edits to the base's visible characters. Each difference in any run is proposed, and scored against all runs.

use std::cmp::Reverse;
use std::ops::Range;

use super::aligned_run::{AlignedRun, is_passage, size};
use super::scorer::{EditScore, EditScorer, MARGIN};
use super::splice::apply;
use super::verbatim::as_read_by;
use super::voters::Voters;
use super::{MIN_WEIGHT, STRONG_WEIGHT, spacing};
use crate::align::{self, Change};

pub struct Edit {
    /// The index, among the voters, of the run that proposes it.
    pub source: usize,
    pub change: Change,
    pub weight: f64,
    gain: f64,
}

/// The edits above the minimum weight, in order and not touching each other. Only ranges that pass `is_open` are looked
/// at.
pub fn find(voters: &Voters, scorer: &mut EditScorer, is_open: impl Fn(&Range<usize>) -> bool) -> Vec<Edit> {
    let edit = |(source, change): (usize, Change)| {
        let EditScore { weight, gain } = scorer.score(voters.runs[source].text, &change)?;
        (weight > MIN_WEIGHT).then_some(Edit { source, change, weight, gain })
    };
    best_non_overlapping(proposals(voters, is_open).into_iter().filter_map(edit).collect())
}

/// The base with these edits applied.
pub fn apply_all(voters: &Voters, edits: &[Edit]) -> String {
    let mut replacements =
        Vec::from_iter(edits.iter().map(|edit| as_read_by(voters, &voters.runs[edit.source], &edit.change)));
    // Two edits may each take the same whole word.
    replacements.dedup_by(|(later, _), (earlier, _)| later.start <= earlier.end);
    apply(voters.base.source, replacements)
}

/// Each distinct difference that has enough support, with the run that proposes it. Where several do, it is the one
/// whose spacing is most often right.
fn proposals(voters: &Voters, is_open: impl Fn(&Range<usize>) -> bool) -> Vec<(usize, Change)> {
    let mut all: Vec<(usize, Change)> = Vec::new();
    for (source, aligned) in voters.runs.iter().enumerate() {
        all.extend(
            variants(&aligned.changes)
                .into_iter()
                .filter(|change| is_open(&change.left))
                .map(|change| (source, change)),
        );
    }
    let key = |(source, change): &(usize, Change)| {
        (change.left.start, change.left.end, &voters.runs[*source].text.chars[change.right.clone()])
    };
    let spacing_accuracy: Vec<f64> =
        voters.runs.iter().map(|aligned| spacing::accuracy(&voters.trust.profile(aligned.run).gaps)).collect();
    all.sort_by(|one, other| {
        key(one).cmp(&key(other)).then(spacing_accuracy[other.0].total_cmp(&spacing_accuracy[one.0]))
    });
    all.dedup_by(|one, other| key(one) == key(other) && one.0 == other.0);

    let least_opposition = least_opposition(voters);
    let mut supported = Vec::new();
    for same in all.chunk_by(|one, other| key(one) == key(other)) {
        let span = &same[0].1.left;
        let backing: f64 = same.iter().map(|(source, _)| voters.vote_weights[*source]).sum();
        let most_opposition = 2.0 * backing + 0.5;
        // Most proposals are one run's slip. They are dropped here, without asking every run.
        if least_opposition(span) > most_opposition + 1e-9 {
            continue;
        }
        let reads_the_base = |(index, aligned): &(usize, &AlignedRun)| {
            let next = aligned.changes.partition_point(|change| change.left.end < span.start);
            aligned.changes.get(next).is_none_or(|change| change.left.start > span.end)
                && same.iter().all(|(source, _)| source != index)
        };
        let opposing = voters.runs.iter().enumerate().filter(reads_the_base);
        let opposition: f64 = opposing.map(|(index, _)| voters.vote_weights[index]).sum();
        if opposition <= most_opposition {
            supported.push((Reverse(((backing - opposition) * 100.0) as i64), same[0].clone()));
        }
    }
    // Only the best-supported proposals are scored, or runs that read nonsense would make this slow.
    supported.sort_by_key(|(lead, _)| *lead);
    supported.into_iter().take(200 + voters.base.len() / 4).map(|(_, proposal)| proposal).collect()
}

/// A function that gives, at once, a lower bound for the votes of the runs that have no change at a span of the base.
fn least_opposition(voters: &Voters) -> impl Fn(&Range<usize>) -> f64 {
    // For each position, the votes of the changes that start before it, and of those that end before it.
    let [mut started, mut ended] = [(); 2].map(|()| vec![0.0; voters.base.len() + 2]);
    for (aligned, vote_weight) in voters.runs.iter().zip(&voters.vote_weights) {
        for change in &aligned.changes {
            started[change.left.start + 1] += vote_weight;
            ended[change.left.end + 1] += vote_weight;
        }
    }
    for at in 1..started.len() {
        started[at] += started[at - 1];
        ended[at] += ended[at - 1];
    }
    let all: f64 = voters.vote_weights.iter().sum();
    move |span| all - (started[span.end + 1] - ended[span.start])
}

/// A run's changes, and also their joined and split forms, since the run may have a slip of its own beside the label's.
fn variants(changes: &[Change]) -> Vec<Change> {
    let mut found = changes.to_vec();
    found.extend(align::merge_nearby_changes(changes.to_vec(), size).into_iter().filter(is_passage));
    for pair in changes.windows(2).filter(|pair| pair[1].left.start - pair[0].left.end <= 2) {
        found
            .push(Change { left: pair[0].left.start..pair[1].left.end, right: pair[0].right.start..pair[1].right.end });
    }
    for Change { left, right } in changes.iter().filter(|change| (2..=3).contains(&size(change))) {
        let (ours, theirs) = (left.len().min(1), right.len().min(1));
        let mut lengths = vec![(ours, theirs)];
        if left.len() > right.len() {
            lengths.push((1, 0));
        } else if left.len() < right.len() {
            lengths.push((0, 1));
        }
        for (ours, theirs) in lengths {
            found.push(Change { left: left.start..left.start + ours, right: right.start..right.start + theirs });
            found.push(Change { left: left.end - ours..left.end, right: right.end - theirs..right.end });
        }
    }
    found
}

/// Keeps the best of any edits that touch, since they explain the same place. It gets the highest weight among them.
fn best_non_overlapping(mut edits: Vec<Edit>) -> Vec<Edit> {
    let rank = |edit: &Edit| if edit.weight > STRONG_WEIGHT { edit.gain.max(STRONG_WEIGHT) } else { edit.weight };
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
