//! Two runs on the samples that both have answered. A partial run can be compared in no other way.

use errata_metrics::run_scores::round4;
use errata_metrics::tally::Count;
use serde::Serialize;
use ts_rs::TS;

use super::board::{BoardRun, BoardRuns, group_into_boards};
use super::pages::page_score;
use super::source::TallySource;
use super::{Coverage, ScoreRequest, Tallies, Weights};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::stored::{Cell, Totals};
use crate::store::Workspace;

/// A partial run and another, in the unit of their board.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CommonScores {
    /// The index of their board.
    pub board: usize,
    pub runs: [String; 2],
    pub samples: i64,
    pub scores: [f64; 2],
}

/// Whether each of the runs has a prediction for the sample, or on a judged board a verdict.
pub(super) fn is_answered_by(entries: &[BoardRun], cell: &Cell) -> bool {
    let counted = |entry: &BoardRun| if entry.judge.is_empty() { Count::Labelled } else { Count::Samples };
    entries.iter().all(|entry| cell.sheet.answered(&entry.run.id, entry.judge)[counted(entry)] > 0)
}

/// The cell without the other runs, which would only make adding it slow.
pub(super) fn of_these_runs(entries: &[BoardRun], cell: &Cell) -> Cell {
    let Totals { set, runs, pages, .. } = &cell.sheet;
    let ids = || entries.iter().map(|entry| &*entry.run.id).chain([""]);
    let sheet = Totals {
        set: set.clone(),
        runs: ids().filter_map(|id| Some((id.to_owned(), runs.get(id)?.clone()))).collect(),
        pages: ids().filter_map(|id| Some((id.to_owned(), pages.get(id)?.clone()))).collect(),
        ..Totals::default()
    };
    Cell { category: cell.category.clone(), difficulty: cell.difficulty.clone(), sheet }
}

/// A run's score on some of the samples of a `set`.
pub(super) fn score_within(
    source: &TallySource,
    board: &BoardRuns,
    entry: BoardRun,
    some: &Tallies,
    set: &Tallies,
) -> f64 {
    if board.pages {
        return page_score(some, entry.run).unwrap_or_default();
    }
    let scheme = source.version.catalog.scheme();
    let weights = Weights::new(scheme, some, entry.run, entry.judge, board.metric(scheme, &source.request));
    let weights = weights.within(some, set);
    round4(weights.score(weights.total))
}

impl Workspace {
    /// Each partial run against each other run of its board. If there is one, this reads every sample's tally.
    pub async fn partial_runs(&self, request: &ScoreRequest, job: &Job) -> Result<Vec<CommonScores>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let request = ScoreRequest { attribute: None, common: false, ..request.clone() };
        let source = TallySource::new(&mut db, &catalog, &request, job).await?;
        let set = source.board_tallies(&mut db, &[], job).await?.shown;
        let boards = group_into_boards(&source.version.catalog, &source.request);
        let mut pairs = Vec::new();
        for (index, board) in boards.iter().enumerate() {
            for own in board.entries.iter().filter(|entry| Coverage::of(&set, entry.run, entry.judge).is_partial()) {
                let others = board.entries.iter().filter(|other| other.run.id != own.run.id);
                pairs.extend(others.map(|other| (index, [*own, *other], Tallies::default())));
            }
        }
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        let original = source.request.original;
        let reading = source.each_sample(
            &mut db,
            |_, _, tally| {
                let cell = tally.cell(original);
                for (_, entries, common) in pairs.iter_mut().filter(|(_, entries, _)| is_answered_by(entries, cell)) {
                    common.add(&of_these_runs(entries, cell), 1);
                }
            },
            job,
        );
        reading.await?;
        let scores = |(board, entries, common): (usize, [BoardRun; 2], Tallies)| CommonScores {
            board,
            runs: entries.map(|entry| entry.run.name.clone()),
            samples: common.all_totals().map(|totals| totals.set[Count::Samples]).sum(),
            scores: entries.map(|entry| score_within(&source, &boards[board], entry, &common, &set)),
        };
        Ok(pairs.into_iter().map(scores).filter(|found| found.samples > 0).collect())
    }
}
