//! Fuses consecutive predictions that together make one block of the ground truth.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::norm::Norm;

const LONGEST_SEQUENCE: usize = 160;
const WINDOW_LIMIT: f64 = 0.6;

#[derive(Clone)]
struct Sequence {
    places: Range<usize>,
    cost: f64,
}

impl Sequence {
    fn overlaps(&self, other: &Sequence) -> bool {
        self.places.start < other.places.end && other.places.start < self.places.end
    }
}

/// Divides all the predictions, in order, into sequences. Only blocks and predictions that have no close match take
/// part in fusing.
pub fn fuse(unmatched: &[&Norm], predictions: &[&Norm], has_match: &[bool]) -> Vec<Range<usize>> {
    let mut ends: Vec<usize> = (1..=predictions.len()).collect();
    if !unmatched.is_empty() {
        let stretches = distinct_stretches(predictions, has_match);
        let mut proposals: Vec<Sequence> =
            unmatched.iter().filter_map(|gt| propose(gt, predictions, &stretches)).collect();
        proposals.sort_by_key(|sequence| sequence.places.start);
        for sequence in clusters(&proposals).flat_map(best_path) {
            ends[sequence.places.start] = sequence.places.end;
        }
    }
    let run_at = |start: usize| ends.get(start).map(|&end| start..end);
    std::iter::successors(run_at(0), |sequence| run_at(sequence.end)).collect()
}

/// How far a sequence may reach from each start. A stretch that repeats an earlier one cannot win, and is left out.
fn distinct_stretches(predictions: &[&Norm], has_match: &[bool]) -> Vec<Range<usize>> {
    let mut firsts = FxHashMap::default();
    let names: Vec<usize> =
        predictions.iter().zip(0..).map(|(norm, at)| *firsts.entry(&norm.text).or_insert(at)).collect();
    let reach =
        |start: usize| has_match[start..].iter().take(LONGEST_SEQUENCE).take_while(|has_match| !**has_match).count();
    let mut seen = FxHashSet::default();
    let stretches = (0..predictions.len()).map(|start| start..start + reach(start));
    stretches.filter(|stretch| !stretch.is_empty() && seen.insert(&names[stretch.clone()])).collect()
}

fn propose(gt: &Norm, predictions: &[&Norm], stretches: &[Range<usize>]) -> Option<Sequence> {
    let characters: Vec<char> = gt.text.chars().collect();
    let mut known = vec![None; predictions.len()];
    let mut may_join =
        |at: usize| *known[at].get_or_insert_with(|| predictions[at].occurs_in(&characters, |win| win < WINDOW_LIMIT));
    let grow = |stretch: &Range<usize>| {
        let first = predictions[stretch.start];
        let mut scan = gt.scan().then(&first.text);
        let mut end = stretch.start + 1;
        let may_lead = || first.occurs_in(&characters, |win| win <= WINDOW_LIMIT);
        while end < stretch.end && scan.text_length <= gt.length && may_join(end) {
            let longer = scan.joined(&predictions[end].text);
            if longer.ned() > scan.ned() || (end == stretch.start + 1 && !may_join(stretch.start) && !may_lead()) {
                break;
            }
            (scan, end) = (longer, end + 1);
        }
        Sequence { places: stretch.start..end, cost: scan.ned() }
    };
    stretches.iter().map(grow).min_by(|a, b| a.cost.total_cmp(&b.cost))
}

/// Groups sequences that overlap. They must be sorted by their start.
fn clusters(sequences: &[Sequence]) -> impl Iterator<Item = &[Sequence]> {
    let mut reach = 0;
    sequences.chunk_by(move |last, next| {
        reach = reach.max(last.places.end);
        next.places.start < reach
    })
}

fn best_path(cluster: &[Sequence]) -> Vec<Sequence> {
    let mut paths: Vec<Vec<Sequence>> = Vec::new();
    for sequence in cluster {
        let mut is_placed = false;
        for path in &mut paths {
            if let Some(same) = path.iter().position(|held| held.places == sequence.places) {
                is_placed = true;
                if sequence.cost < path[same].cost {
                    path.remove(same);
                    path.push(sequence.clone());
                }
            } else if !path.iter().any(|held| held.overlaps(sequence)) {
                is_placed = true;
                path.push(sequence.clone());
            }
        }
        if !is_placed {
            paths.push(vec![sequence.clone()]);
        }
    }
    let mean = |path: &[Sequence]| path.iter().map(|sequence| sequence.cost).sum::<f64>() / path.len() as f64;
    paths.into_iter().min_by(|a, b| mean(a).total_cmp(&mean(b))).unwrap_or_default()
}
