//! Sampling intervals for scores: a stratified bootstrap over each sample's contribution to the score.

use std::sync::Arc;

use errata_metrics::bootstrap::{Term, percentile_interval, resampled_sums};
use errata_metrics::interval::Estimate;
use errata_metrics::run_scores::round4;
use errata_metrics::tally::Count;
use indexmap::IndexMap;
use tokio::task::block_in_place;

use super::board::{BoardRun, BoardRuns, group_into_boards};
use super::common_samples::{is_answered_by, of_these_runs};
use super::page_sampling::PageMeasures;
use super::source::{TallySource, is_predicted_by};
use super::{Coverage, ScoreRequest, Tallies, Weights};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::Catalog;
use crate::model::stored::Cell;
use crate::store::{Snapshot, Workspace};

/// Some runs of a board, and the samples that they are resampled on.
pub(super) struct Scope<'a> {
    pub source: &'a TallySource,
    pub board: &'a BoardRuns<'a>,
    pub entries: &'a [BoardRun<'a>],
    /// Whether a sample counts only if each of the runs has answered it.
    pub only_common: bool,
}

impl Scope<'_> {
    /// Visits each of its samples that is `counted`.
    pub async fn each_cell(
        &self,
        db: &mut Snapshot,
        counted: Count,
        mut visit: impl FnMut(&str, &Cell) + Send,
        job: &Job,
    ) -> Result<()> {
        let common_to = self.source.common_to(self.board);
        let reading = self.source.each_sample(
            db,
            |id, _, tally| {
                let cell = tally.cell(self.source.request.original);
                let is_common = !self.only_common || is_answered_by(self.entries, cell);
                if cell.sheet.set[counted] > 0 && is_common && is_predicted_by(&common_to, tally) {
                    visit(id, cell);
                }
            },
            job,
        );
        reading.await
    }
}

/// A run's score, and its score in each bootstrap round.
pub(super) struct Resampled {
    pub score: f64,
    pub rounds: Vec<f64>,
}

impl Resampled {
    pub fn interval(&self) -> Estimate {
        percentile_interval(self.score, self.rounds.iter().copied()).map(round4)
    }

    /// This score less the other's, round by round.
    pub fn gap_to(&self, other: &Self) -> Estimate {
        let gaps = self.rounds.iter().zip(&other.rounds).map(|(first, second)| first - second);
        percentile_interval(round4(self.score) - round4(other.score), gaps).map(round4)
    }
}

/// Bootstraps each run's score, on a board that is not of pages. `visit` is called with every sample that counts.
pub(super) async fn resample(
    db: &mut Snapshot,
    scope: &Scope<'_>,
    mut visit: impl FnMut(&str, &Cell, &[Weights]) + Send,
    job: &Job,
) -> Result<Vec<Resampled>> {
    let Scope { source, board, entries, only_common } = *scope;
    let scheme = source.version.catalog.scheme();
    let metric = board.metric(scheme, &source.request);
    let counted = if metric.is_some() { Count::Labelled } else { Count::Samples };
    let set = source.board_tallies(db, &source.common_to(board), job).await?.shown;
    let mut common = Tallies::default();
    if only_common {
        scope.each_cell(db, counted, |_, cell| common.add(&of_these_runs(entries, cell), 1), job).await?;
    }
    let weights = Vec::from_iter(entries.iter().map(|entry| match only_common {
        true => Weights::new(scheme, &common, entry.run, entry.judge, metric).within(&common, &set),
        false => Weights::new(scheme, &set, entry.run, entry.judge, metric),
    }));
    let mut deviations: Vec<(&Weights, Vec<Term>)> = weights.iter().map(|weights| (weights, Vec::new())).collect();
    let add = |id: &str, cell: &Cell| {
        for (weights, deviations) in &mut deviations {
            deviations.push(weights.deviation(cell, &weights.part(cell)));
        }
        visit(id, cell, &weights);
    };
    scope.each_cell(db, counted, add, job).await?;
    job.begin(localised!("Resampling", "正在重抽样"), deviations.len());
    block_in_place(|| {
        in_parallel(&deviations, |(weights, deviations)| {
            let rounds =
                resampled_sums(deviations).into_iter().map(|deviation| weights.score(weights.total + deviation));
            job.advance(1)?;
            Ok(Resampled { score: weights.score(weights.total), rounds: rounds.collect() })
        })
    })
}

pub(crate) async fn intervals_in(
    db: &mut Snapshot,
    catalog: &Arc<Catalog>,
    request: &ScoreRequest,
    job: &Job,
) -> Result<Vec<IndexMap<String, Estimate>>> {
    let source = TallySource::new(db, catalog, &ScoreRequest { attribute: None, ..request.clone() }, job).await?;
    let mut boards = Vec::new();
    for board in group_into_boards(&source.version.catalog, &source.request) {
        let set = source.board_tallies(db, &source.common_to(&board), job).await?.shown;
        let is_whole = |entry: &BoardRun| !Coverage::of(&set, entry.run, entry.judge).is_partial();
        let entries = Vec::from_iter(board.entries.iter().copied().filter(is_whole));
        let scope = Scope { source: &source, board: &board, entries: &entries, only_common: false };
        let resampled = match board.pages {
            _ if entries.is_empty() => Vec::new(),
            true => PageMeasures::read(db, &scope, job).await?.resample(job)?.remove(0),
            false => resample(db, &scope, |_, _, _| (), job).await?,
        };
        boards
            .push(entries.iter().zip(resampled).map(|(entry, run)| (entry.run.name.clone(), run.interval())).collect());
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
}
