//! Fusing consecutive predictions that together make one block.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::norm::Norm;

const LONGEST_RUN: usize = 160;
const WINDOW_LIMIT: f64 = 0.6;

#[derive(Clone)]
struct Run {
    places: Range<usize>,
    cost: f64,
}

impl Run {
    fn overlaps(&self, other: &Run) -> bool {
        self.places.start < other.places.end && other.places.start < self.places.end
    }
}

/// All the predictions, in order, as runs. Only unsettled blocks and predictions take part in fusing.
pub fn fuse(unsettled: &[&Norm], predictions: &[&Norm], settled: &[bool]) -> Vec<Range<usize>> {
    let mut ends: Vec<usize> = (1..=predictions.len()).collect();
    if !unsettled.is_empty() {
        let stretches = distinct_stretches(predictions, settled);
        let mut proposals: Vec<Run> = unsettled.iter().filter_map(|gt| propose(gt, predictions, &stretches)).collect();
        proposals.sort_by_key(|run| run.places.start);
        for run in clusters(&proposals).flat_map(best_path) {
            ends[run.places.start] = run.places.end;
        }
    }
    let run_at = |start: usize| ends.get(start).map(|&end| start..end);
    std::iter::successors(run_at(0), |run| run_at(run.end)).collect()
}

/// How far a run may reach from each start. A stretch that repeats an earlier one cannot win, and is left out.
fn distinct_stretches(predictions: &[&Norm], settled: &[bool]) -> Vec<Range<usize>> {
    let mut firsts = FxHashMap::default();
    let names: Vec<usize> =
        predictions.iter().zip(0..).map(|(norm, at)| *firsts.entry(&norm.text).or_insert(at)).collect();
    let reach = |start: usize| settled[start..].iter().take(LONGEST_RUN).take_while(|settled| !**settled).count();
    let mut seen = FxHashSet::default();
    let stretches = (0..predictions.len()).map(|start| start..start + reach(start));
    stretches.filter(|stretch| !stretch.is_empty() && seen.insert(&names[stretch.clone()])).collect()
}

fn propose(gt: &Norm, predictions: &[&Norm], stretches: &[Range<usize>]) -> Option<Run> {
    let characters: Vec<char> = gt.text.chars().collect();
    let mut known = vec![None; predictions.len()];
    let mut may_join =
        |at: usize| *known[at].get_or_insert_with(|| predictions[at].occurs_in(&characters, |win| win < WINDOW_LIMIT));
    let grow = |stretch: &Range<usize>| {
        let first = predictions[stretch.start];
        let (mut scan, mut end) = (gt.scan().then(&first.text), stretch.start + 1);
        let may_lead = || first.occurs_in(&characters, |win| win <= WINDOW_LIMIT);
        while end < stretch.end && scan.text_length <= gt.length && may_join(end) {
            let longer = scan.joined(&predictions[end].text);
            if longer.ned() > scan.ned() || (end == stretch.start + 1 && !may_join(stretch.start) && !may_lead()) {
                break;
            }
            (scan, end) = (longer, end + 1);
        }
        Run { places: stretch.start..end, cost: scan.ned() }
    };
    stretches.iter().map(grow).min_by(|a, b| a.cost.total_cmp(&b.cost))
}

/// Of runs that are sorted by their start.
fn clusters(runs: &[Run]) -> impl Iterator<Item = &[Run]> {
    let mut reach = 0;
    runs.chunk_by(move |last, next| {
        reach = reach.max(last.places.end);
        next.places.start < reach
    })
}

fn best_path(cluster: &[Run]) -> Vec<Run> {
    let mut paths: Vec<Vec<Run>> = Vec::new();
    for run in cluster {
        let mut is_placed = false;
        for path in &mut paths {
            if let Some(same) = path.iter().position(|held| held.places == run.places) {
                is_placed = true;
                if run.cost < path[same].cost {
                    path.remove(same);
                    path.push(run.clone());
                }
            } else if !path.iter().any(|held| held.overlaps(run)) {
                is_placed = true;
                path.push(run.clone());
            }
        }
        if !is_placed {
            paths.push(vec![run.clone()]);
        }
    }
    let mean = |path: &[Run]| path.iter().map(|run| run.cost).sum::<f64>() / path.len() as f64;
    paths.into_iter().min_by(|a, b| mean(a).total_cmp(&mean(b))).unwrap_or_default()
}
