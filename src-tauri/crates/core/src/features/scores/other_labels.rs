//! How the ranks would move if some samples had other labels.

use std::sync::Arc;

use errata_metrics::run_scores::TextMetric;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::board::{BoardRun, group_into_boards, rank_changes};
use super::common_samples::score_within;
use super::source::TallySource;
use super::{Coverage, RankChange, ScoreRequest, Tallies};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::stored::Cell;
use crate::model::{Catalog, RULES_MODEL};
use crate::store::Snapshot;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct RanksInDoubt {
    /// The open doubts that are more likely right than wrong, and the samples that have them.
    pub doubts: usize,
    pub samples: usize,
    /// For each board of `scores`, the runs whose ranks would change.
    pub boards: Vec<IndexMap<String, RankChange>>,
}

/// The totals of some samples as they are, and as they would be with other labels.
#[derive(Default)]
pub(crate) struct OtherLabels {
    now: Tallies,
    then: Tallies,
}

impl OtherLabels {
    pub fn add(&mut self, now: &Cell, then: &Cell) {
        self.now.add(now, 1);
        self.then.add(then, 1);
    }

    /// For each board, the runs whose ranks would change. What a model would say of the other labels is not known, so
    /// on its board those samples are left out instead.
    pub async fn rank_changes(
        &self,
        db: &mut Snapshot,
        catalog: &Arc<Catalog>,
        request: &ScoreRequest,
        job: &Job,
    ) -> Result<Vec<IndexMap<String, RankChange>>> {
        let request = ScoreRequest { metric: request.metric, text_only: request.text_only, ..ScoreRequest::default() };
        let source = TallySource::new(db, catalog, &request, job).await?;
        let set = source.board_tallies(db, &[], job).await?.shown;
        let without = set.plus(&self.now, -1);
        let relabelled = without.plus(&self.then, 1);
        let mut boards = Vec::new();
        for board in group_into_boards(catalog, &request) {
            let scores = |entry: &BoardRun| {
                let other = if ["", RULES_MODEL].contains(&entry.judge) { &relabelled } else { &without };
                let is_ranked = !entry.run.diagnostic && !Coverage::of(&set, entry.run, entry.judge).is_partial();
                is_ranked.then(|| [&set, other].map(|some| score_within(&source, &board, *entry, some, &set)))
            };
            let lower_is_better = board.metric(catalog.scheme(), &request).is_some_and(TextMetric::lower_is_better);
            let changes = rank_changes(&Vec::from_iter(board.entries.iter().map(scores)), lower_is_better);
            let named =
                board.entries.iter().zip(changes).filter_map(|(it, change)| Some((it.run.name.clone(), change?)));
            let mut changes = IndexMap::from_iter(named);
            changes.sort_by(|_, a, _, b| a.from.cmp(&b.from));
            boards.push(changes);
        }
        Ok(boards)
    }
}
