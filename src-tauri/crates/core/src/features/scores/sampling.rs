//! Sampling intervals for scores, and a paired comparison of two runs. Both are a stratified bootstrap over each
//! sample's contribution to the score.

use std::sync::Arc;

use errata_metrics::bootstrap::{Term, percentile_interval, resampled_sums};
use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::{Part, TextMetric, round4};
use errata_metrics::tally::Count;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::board::{BoardRun, BoardRuns, group_into_boards};
use super::source::{TallySource, is_predicted_by};
use super::{ScoreRequest, Weights};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::stored::Cell;
use crate::model::{Catalog, Judge};
use crate::store::{Snapshot, Workspace};

const SAMPLES_LISTED: usize = 50;

#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct CompareRequest {
    pub runs: [String; 2],
    /// The first run's key for the judge whose board is meant. The default is the first board that has both runs.
    #[ts(optional)]
    pub judge: Option<String>,
    #[serde(default)]
    #[ts(as = "Option<ScoreRequest>", optional)]
    pub scores: ScoreRequest,
}

/// Figures are in the unit of the board, and differences are the first run's less the second's.
#[derive(Clone, Debug, Serialize, TS)]
pub struct HeadToHead {
    pub runs: [String; 2],
    pub judge: Option<Judge>,
    pub metric: Option<TextMetric>,
    /// Over the whole set, even for a partial run, which its board scores on its own samples.
    pub scores: [Estimate; 2],
    pub partial: [bool; 2],
    pub gap: Estimate,
    /// The better run, if the interval excludes zero, the gap is no tie and neither run is partial.
    pub winner: Option<String>,
    /// Whether the gap is under the scheme's tie gap.
    pub tied: bool,
    /// On how many samples each run is ahead.
    pub ahead: [usize; 2],
    /// On how many samples they are equal.
    pub level: usize,
    /// For each run, the samples on which it is furthest ahead.
    pub samples: [Vec<SampleGap>; 2],
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SampleGap {
    pub id: String,
    /// Each run's own figure on this sample.
    pub scores: [Option<f64>; 2],
    /// Its contribution to the gap, before penalties are capped and scores are clamped.
    pub gap: f64,
}

/// A run's score over the whole set, and in each bootstrap round.
struct Resampled {
    score: f64,
    rounds: Vec<f64>,
    partial: bool,
}

/// Bootstraps each entry's score. `visit` is called with every sample that counts.
async fn resample(
    db: &mut Snapshot,
    source: &TallySource,
    board_runs: &BoardRuns<'_>,
    entries: &[BoardRun<'_>],
    mut visit: impl FnMut(&str, &Cell, &[Weights]) + Send,
    job: &Job,
) -> Result<Vec<Resampled>> {
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let scheme = source.version.catalog.scheme();
    let common_to = source.common_to(board_runs);
    let tallies = source.board_tallies(db, &common_to, job).await?.shown;
    let metric = board_runs.metric(scheme, &source.request);
    let weights: Vec<Weights> =
        entries.iter().map(|entry| Weights::new(scheme, &tallies, entry.run, entry.judge, metric)).collect();
    let counted = if metric.is_some() { Count::Labelled } else { Count::Samples };
    let mut deviations: Vec<(&Weights, Vec<Term>)> = weights.iter().map(|weights| (weights, Vec::new())).collect();
    let reading_all = source.each_sample(
        db,
        |id, _, tally| {
            let cell = tally.cell(source.request.original);
            if cell.sheet.set[counted] > 0 && is_predicted_by(&common_to, tally) {
                for (weights, deviations) in &mut deviations {
                    deviations.push(weights.deviation(cell, &weights.part(cell)));
                }
                visit(id, cell, &weights);
            }
        },
        job,
    );
    reading_all.await?;
    job.begin(localised!("Resampling", "正在重抽样"), deviations.len());
    block_in_place(|| {
        in_parallel(&deviations, |(weights, deviations)| {
            let rounds =
                resampled_sums(deviations).into_iter().map(|deviation| weights.score(weights.total + deviation));
            job.advance(1)?;
            Ok(Resampled { score: weights.score(weights.total), rounds: rounds.collect(), partial: weights.partial })
        })
    })
}

fn interval(score: f64, rounds: impl IntoIterator<Item = f64>) -> Estimate {
    percentile_interval(score, rounds).map(round4)
}

pub(crate) async fn intervals_in(
    db: &mut Snapshot,
    catalog: &Arc<Catalog>,
    request: &ScoreRequest,
    job: &Job,
) -> Result<Vec<IndexMap<String, Estimate>>> {
    let source = TallySource::new(db, catalog, &ScoreRequest { attribute: None, ..request.clone() }, job).await?;
    let mut boards = Vec::new();
    for board_runs in group_into_boards(&source.version.catalog, &source.request) {
        let mut intervals = IndexMap::new();
        // A board of pages has no intervals.
        if !board_runs.pages {
            let resampled = resample(db, &source, &board_runs, &board_runs.entries, |_, _, _| (), job).await?;
            for (entry, Resampled { score, rounds, partial }) in board_runs.entries.iter().zip(resampled) {
                if !partial {
                    intervals.insert(entry.run.name.clone(), interval(score, rounds));
                }
            }
        }
        boards.push(intervals);
    }
    Ok(boards)
}

impl Workspace {
    /// For each board of `scores`, in the same order, the 95% sampling interval of each run that is not partial.
    /// It reads every sample's tally.
    pub async fn intervals(&self, request: &ScoreRequest, job: &Job) -> Result<Vec<IndexMap<String, Estimate>>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        intervals_in(&mut db, &catalog, request, job).await
    }

    pub async fn compare(&self, request: &CompareRequest, job: &Job) -> Result<HeadToHead> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let source =
            TallySource::new(&mut db, &catalog, &ScoreRequest { attribute: None, ..request.scores.clone() }, job)
                .await?;
        let catalog = &source.version.catalog;
        let boards = group_into_boards(catalog, &source.request);
        let (board_runs, entries) = board_with_both(catalog, &boards, request)?;
        let metric = board_runs.metric(catalog.scheme(), &source.request);
        let lower_is_better = metric.is_some_and(TextMetric::lower_is_better);
        // The index of the run that a gap favours.
        let leader = |gap: f64| usize::from(if lower_is_better { gap > 0.0 } else { gap < 0.0 });

        let mut samples = [Vec::new(), Vec::new()];
        let mut level = 0;
        let resampled = resample(
            &mut db,
            &source,
            board_runs,
            &entries,
            |id, cell, weights| {
                let parts = [0, 1].map(|side| weights[side].part(cell));
                let gap = (weights[0].contribution(cell, &parts[0]) - weights[1].contribution(cell, &parts[1])).net();
                let figure = |part: Part| metric.map(|metric| round4(part.text_metric(metric))).or(part.mean_score());
                if gap.abs() < 1e-12 {
                    level += 1;
                } else {
                    samples[leader(gap)].push(SampleGap { id: id.into(), scores: parts.map(figure), gap });
                }
            },
            job,
        );
        let resampled = resampled.await?;
        let first = &resampled[0];
        let second = &resampled[1];
        let gaps = first.rounds.iter().zip(&second.rounds).map(|(first, second)| first - second);
        let gap = interval(round4(first.score) - round4(second.score), gaps);
        let tied = gap.estimate == 0.0 || (metric.is_none() && gap.estimate.abs() < catalog.scheme().tie_gap);
        let partial = [0, 1].map(|side| resampled[side].partial);
        let is_decided = gap.excludes_zero() && !tied && partial == [false; 2];
        let ahead = samples.each_ref().map(Vec::len);
        for side in &mut samples {
            side.sort_by(|a, b| b.gap.abs().total_cmp(&a.gap.abs()));
            side.truncate(SAMPLES_LISTED);
        }
        Ok(HeadToHead {
            runs: request.runs.clone(),
            judge: board_runs.judge.cloned(),
            metric,
            scores: [first, second].map(|run| interval(run.score, run.rounds.iter().copied())),
            partial,
            winner: is_decided.then(|| request.runs[leader(gap.estimate)].clone()),
            gap,
            tied,
            ahead,
            level,
            samples,
        })
    }
}

/// The first board that has both runs, with their entries on it.
fn board_with_both<'a, 'b>(
    catalog: &Catalog,
    boards: &'b [BoardRuns<'a>],
    CompareRequest { runs: [first, second], judge, .. }: &CompareRequest,
) -> Result<(&'b BoardRuns<'a>, [BoardRun<'a>; 2])> {
    let first = &catalog.run_named(first)?.name;
    let second = &catalog.run_named(second)?.name;
    if first == second {
        return Err(input_error!(
            "both runs are `{first}`. Name two.",
            "两个模型都是 `{first}`，请指定两个不同的模型。"
        ));
    }
    let found = boards.iter().filter(|board_runs| !board_runs.pages).find_map(|board_runs| {
        let entry_of = |name: &str| board_runs.entries.iter().find(|entry| entry.run.name == name).copied();
        let entries = [entry_of(first)?, entry_of(second)?];
        judge.as_ref().is_none_or(|key| key == entries[0].judge).then_some((board_runs, entries))
    });
    found.ok_or_else(|| {
        if boards.iter().all(|board_runs| board_runs.pages) {
            return input_error!(
                "Overall has no sampling interval. Compare these runs by attribute in the breakdown, or by text alone.",
                "总分没有抽样区间。请在属性明细中比较这些模型，或改为仅按文本比较。"
            );
        }
        input_error!(
            "`{first}` and `{second}` share no such board. Both must be shown, with one prompt group and one judge, or be compared by text alone.",
            "`{first}` 和 `{second}` 不在同一个榜单上。两者须均未隐藏，且提示词分组和评审相同，或改为仅按文本比较。"
        )
    })
}
