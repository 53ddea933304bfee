//! How far scores, and the gaps between them, owe to which samples the set happens to have.

use std::sync::Arc;

use errata_metrics::bootstrap::{Term, percentile_interval, resampled_sums};
use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::{Part, TextMetric, round4};
use errata_metrics::tally::Count;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tokio::task::block_in_place;
use ts_rs::TS;

use super::board::{LineUp, line_ups};
use super::source::{Source, is_predicted_by};
use super::{ScoreRequest, Weights};
use crate::base::error::{Result, input_error};
use crate::base::parallel::in_parallel;
use crate::model::stored::Cell;
use crate::model::{Catalog, Judge, Run};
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
    /// Over the whole set, also for a partial run, whose board shows its score on its own samples.
    pub scores: [Estimate; 2],
    pub partial: [bool; 2],
    pub gap: Estimate,
    /// The better run, if the interval leaves out zero, the gap is no tie and neither run is partial.
    pub winner: Option<String>,
    /// Under the scheme's tie gap.
    pub tied: bool,
    /// How many samples speak for each run.
    pub ahead: [usize; 2],
    pub level: usize,
    /// For each run, the samples that do most for it.
    pub samples: [Vec<SampleGap>; 2],
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SampleGap {
    pub id: String,
    /// Each run's own figure on this sample.
    pub scores: [Option<f64>; 2],
    /// Its part of the gap, before the cap and the clamp.
    pub gap: f64,
}

/// An entrant's score over the whole set, with what it comes to in each round.
struct Resampled {
    score: f64,
    rounds: Vec<f64>,
    partial: bool,
}

/// `visit` sees every sample that counts.
async fn resample(
    db: &mut Snapshot,
    source: &Source,
    line_up: &LineUp<'_>,
    entrants: &[(&Run, &str)],
    mut visit: impl FnMut(&str, &Cell, &[Weights]) + Send,
) -> Result<Vec<Resampled>> {
    if entrants.is_empty() {
        return Ok(Vec::new());
    }
    let (scheme, common_to) = (source.moment.catalog.scheme(), source.common_to(line_up));
    let (tallies, metric) = (source.views(db, &common_to).await?.shown, line_up.metric(scheme, &source.request));
    let weights: Vec<Weights> =
        entrants.iter().map(|(run, judge)| Weights::new(scheme, &tallies, run, judge, metric)).collect();
    let counted = if metric.is_some() { Count::Labelled } else { Count::Samples };
    let mut pulls: Vec<(&Weights, Vec<Term>)> = weights.iter().map(|weights| (weights, Vec::new())).collect();
    let each = source.each_share(db, |id, _, share| {
        let cell = share.cell(source.request.original);
        if cell.sheet.set[counted] > 0 && is_predicted_by(&common_to, share) {
            pulls.iter_mut().for_each(|(weights, pulls)| pulls.push(weights.pull(cell, &weights.part(cell))));
            visit(id, cell, &weights);
        }
    });
    each.await?;
    block_in_place(|| {
        in_parallel(&pulls, |(weights, pulls)| {
            let rounds = resampled_sums(pulls).into_iter().map(|pull| weights.score(weights.total + pull));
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
) -> Result<Vec<IndexMap<String, Estimate>>> {
    let source = Source::new(db, catalog, &ScoreRequest { attribute: None, ..request.clone() }).await?;
    let mut boards = Vec::new();
    for line_up in line_ups(&source.moment.catalog, &source.request) {
        let entrants = if line_up.pages { &[][..] } else { &line_up.entrants };
        let resampled = resample(db, &source, &line_up, entrants, |_, _, _| ()).await?;
        let named = line_up.entrants.iter().zip(resampled).filter(|(_, it)| !it.partial);
        boards.push(named.map(|((run, _), it)| (run.name.clone(), interval(it.score, it.rounds))).collect());
    }
    Ok(boards)
}

impl Workspace {
    /// For each board of `scores`, in the same order, the 95% sampling interval of each run that is not partial.
    /// It reads every sample's share.
    pub async fn intervals(&self, request: &ScoreRequest) -> Result<Vec<IndexMap<String, Estimate>>> {
        let (mut db, catalog) = self.snapshot().await?;
        intervals_in(&mut db, &catalog, request).await
    }

    pub async fn compare(&self, request: &CompareRequest) -> Result<HeadToHead> {
        let (mut db, catalog) = self.snapshot().await?;
        let source =
            Source::new(&mut db, &catalog, &ScoreRequest { attribute: None, ..request.scores.clone() }).await?;
        let (catalog, line_ups) = (&source.moment.catalog, line_ups(&source.moment.catalog, &source.request));
        let (line_up, entrants) = shared_board(catalog, &line_ups, request)?;
        let metric = line_up.metric(catalog.scheme(), &source.request);
        let lead = |gap: f64| if metric.is_some_and(TextMetric::lower_is_better) { -gap } else { gap };

        let (mut samples, mut level) = ([Vec::new(), Vec::new()], 0);
        let resampled = resample(&mut db, &source, line_up, &entrants, |id, cell, weights| {
            let parts = [0, 1].map(|side| weights[side].part(cell));
            let gap = (weights[0].share(cell, &parts[0]) - weights[1].share(cell, &parts[1])).net();
            let figure = |part: Part| metric.map(|metric| round4(part.text_metric(metric))).or(part.mean_score());
            match gap.abs() < 1e-12 {
                true => level += 1,
                false => samples[usize::from(lead(gap) < 0.0)].push(SampleGap {
                    id: id.into(),
                    scores: parts.map(figure),
                    gap,
                }),
            }
        });
        let resampled = resampled.await?;
        let [(first, ours), (second, theirs)] = [0, 1].map(|side| (&resampled[side].score, &resampled[side].rounds));
        let gap =
            interval(round4(*first) - round4(*second), ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs));
        let tied = gap.estimate == 0.0 || (metric.is_none() && gap.estimate.abs() < catalog.scheme().tie_gap);
        let partial = [0, 1].map(|side| resampled[side].partial);
        let is_settled = gap.excludes_zero() && !tied && partial == [false; 2];
        let ahead = samples.each_ref().map(Vec::len);
        for side in &mut samples {
            side.sort_by(|a, b| b.gap.abs().total_cmp(&a.gap.abs()));
            side.truncate(SAMPLES_LISTED);
        }
        Ok(HeadToHead {
            runs: request.runs.clone(),
            judge: line_up.judge.cloned(),
            metric,
            scores: [interval(*first, ours.clone()), interval(*second, theirs.clone())],
            partial,
            winner: is_settled.then(|| request.runs[usize::from(lead(gap.estimate) < 0.0)].clone()),
            gap,
            tied,
            ahead,
            level,
            samples,
        })
    }
}

fn shared_board<'a, 'b>(
    catalog: &Catalog,
    line_ups: &'b [LineUp<'a>],
    CompareRequest { runs: [first, second], judge, .. }: &CompareRequest,
) -> Result<(&'b LineUp<'a>, [(&'a Run, &'a str); 2])> {
    let (first, second) = (&catalog.run_named(first)?.name, &catalog.run_named(second)?.name);
    if first == second {
        return Err(input_error!(
            "both runs are `{first}`. Name two.",
            "两个运行都是 `{first}`，请指定两个不同的运行。"
        ));
    }
    let shared = line_ups.iter().filter(|line_up| !line_up.pages).find_map(|line_up| {
        let entrant = |name: &str| line_up.entrants.iter().find(|(run, _)| run.name == name).copied();
        let entrants = [entrant(first)?, entrant(second)?];
        judge.as_ref().is_none_or(|key| key == entrants[0].1).then_some((line_up, entrants))
    });
    shared.ok_or_else(|| {
        if line_ups.iter().all(|line_up| line_up.pages) {
            return input_error!(
                "Overall has no sampling interval. Compare these runs by attribute in the breakdown, or by text alone.",
                "总分没有抽样区间。请在属性明细中比较这些运行，或改为仅按文本比较。"
            );
        }
        input_error!(
            "`{first}` and `{second}` share no such board. Both must be shown, with one prompt group and one judge, or be compared by text alone.",
            "`{first}` 和 `{second}` 不在同一个榜单上。两者须均未隐藏，且提示词分组和评审相同，或改为仅按文本比较。"
        )
    })
}
