//! A paired comparison of two runs: both get the same draws of the bootstrap.

use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::{Part, TextMetric, round4};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::board::{BoardRun, BoardRuns, group_into_boards};
use super::page_sampling::{PARTS, PageMeasures};
use super::sampling::{Resampled, Scope, resample};
use super::source::TallySource;
use super::{Coverage, ScoreRequest};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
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
    /// Over the whole set. If either run is partial, over the samples that both have answered.
    pub scores: [Estimate; 2],
    pub partial: [bool; 2],
    pub gap: Estimate,
    /// For pages, the same for each part of Overall, and for the reading order and the content score.
    pub parts: Vec<PartGap>,
    /// The better run, if the interval excludes zero and the gap is no tie.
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

#[derive(Clone, Debug, Serialize, TS)]
pub struct PartGap {
    /// Its key in `PageFigures`.
    pub part: String,
    pub scores: [Estimate; 2],
    pub gap: Estimate,
}

/// Both runs' resampled scores, each part's, and each sample's share of the gap.
#[derive(Default)]
struct Measured {
    runs: Vec<Resampled>,
    parts: Vec<PartGap>,
    samples: Vec<SampleGap>,
}

async fn measure_pages(db: &mut Snapshot, scope: &Scope<'_>, job: &Job) -> Result<Measured> {
    let pages = PageMeasures::read(db, scope, job).await?;
    let mut by_part = pages.resample(job)?;
    let part = |((part, _), runs): (&(&str, _), Vec<Resampled>)| {
        let [first, second] = &runs[..] else { return None };
        Some(PartGap { part: (*part).into(), scores: [first.interval(), second.interval()], gap: first.gap_to(second) })
    };
    let page = |(index, id): (usize, &String)| {
        let scores = [0, 1].map(|side| pages.by_run[side][index].figures().score.map(round4));
        let gap = scores[0].zip(scores[1]).map_or(0.0, |(first, second)| first - second) / pages.ids.len() as f64;
        SampleGap { id: id.clone(), scores, gap }
    };
    Ok(Measured {
        runs: by_part.remove(0),
        parts: PARTS[1..].iter().zip(by_part).filter_map(part).collect(),
        samples: pages.ids.iter().enumerate().map(page).collect(),
    })
}

async fn measure(db: &mut Snapshot, scope: &Scope<'_>, metric: Option<TextMetric>, job: &Job) -> Result<Measured> {
    let mut samples = Vec::new();
    let runs = resample(
        db,
        scope,
        |id, cell, weights| {
            let parts = [0, 1].map(|side| weights[side].part(cell));
            let gap = (weights[0].contribution(cell, &parts[0]) - weights[1].contribution(cell, &parts[1])).net();
            let figure = |part: Part| metric.map(|metric| round4(part.text_metric(metric))).or(part.mean_score());
            samples.push(SampleGap { id: id.into(), scores: parts.map(figure), gap });
        },
        job,
    );
    Ok(Measured { runs: runs.await?, parts: Vec::new(), samples })
}

impl Workspace {
    pub async fn compare(&self, request: &CompareRequest, job: &Job) -> Result<HeadToHead> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let source =
            TallySource::new(&mut db, &catalog, &ScoreRequest { attribute: None, ..request.scores.clone() }, job)
                .await?;
        let catalog = &source.version.catalog;
        let boards = group_into_boards(catalog, &source.request);
        let (board, entries) = board_with_both(catalog, &boards, request)?;
        let metric = board.metric(catalog.scheme(), &source.request);
        let set = source.board_tallies(&mut db, &source.common_to(board), job).await?.shown;
        let partial = entries.map(|entry| Coverage::of(&set, entry.run, entry.judge).is_partial());
        let scope = Scope { source: &source, board, entries: &entries, only_common: partial.contains(&true) };
        let measured = match board.pages {
            true => measure_pages(&mut db, &scope, job).await?,
            false => measure(&mut db, &scope, metric, job).await?,
        };
        let ([first, second], false) = (&measured.runs[..], measured.samples.is_empty()) else {
            return Err(input_error!(
                "the two runs have no scored sample in common.",
                "这两个模型没有共同的已计分样本。"
            ));
        };

        let lower_is_better = metric.is_some_and(TextMetric::lower_is_better);
        // The index of the run that a gap favours.
        let leader = |gap: f64| usize::from(if lower_is_better { gap > 0.0 } else { gap < 0.0 });
        let (level, unequal): (Vec<_>, Vec<_>) = measured.samples.into_iter().partition(|it| it.gap.abs() < 1e-12);
        let mut samples: [Vec<SampleGap>; 2] = <(_, _)>::into(unequal.into_iter().partition(|it| leader(it.gap) == 0));
        let ahead = samples.each_ref().map(Vec::len);
        for side in &mut samples {
            side.sort_by(|a, b| b.gap.abs().total_cmp(&a.gap.abs()));
            side.truncate(SAMPLES_LISTED);
        }
        let gap = first.gap_to(second);
        let tied = gap.estimate == 0.0 || (board.judge.is_some() && gap.estimate.abs() < catalog.scheme().tie_gap);
        Ok(HeadToHead {
            runs: request.runs.clone(),
            judge: board.judge.cloned(),
            metric,
            scores: [first, second].map(Resampled::interval),
            partial,
            winner: (gap.excludes_zero() && !tied).then(|| request.runs[leader(gap.estimate)].clone()),
            gap,
            parts: measured.parts,
            tied,
            ahead,
            level: level.len(),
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
    let found = boards.iter().find_map(|board_runs| {
        let entry_of = |name: &str| board_runs.entries.iter().find(|entry| entry.run.name == name).copied();
        let entries = [entry_of(first)?, entry_of(second)?];
        judge.as_ref().is_none_or(|key| key == entries[0].judge).then_some((board_runs, entries))
    });
    found.ok_or_else(|| {
        input_error!(
            "`{first}` and `{second}` share no such board. Both must be shown, with one prompt group and one judge, or be compared by text alone.",
            "`{first}` 和 `{second}` 不在同一个榜单上。两者须均未隐藏，且提示词分组和评审相同，或改为仅按文本比较。"
        )
    })
}
