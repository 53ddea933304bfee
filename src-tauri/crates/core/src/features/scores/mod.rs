//! The leaderboard, computed from the stored totals. docs/scoring.md is the manual.

mod board;
mod captured;
mod common_samples;
mod contributions;
mod coverage;
mod head_to_head;
mod other_labels;
mod page_sampling;
mod pages;
mod reference;
mod run_scorer;
mod sampling;
mod source;
mod summary;
mod types;

use std::sync::Arc;

pub use captured::{CaptureComparison, CaptureDrop};
pub use common_samples::CommonScores;
pub(crate) use contributions::Weights;
pub use coverage::Coverage;
use errata_metrics::tally::Sum;
pub use head_to_head::{CompareRequest, HeadToHead, PartGap, SampleGap};
pub(crate) use other_labels::OtherLabels;
pub use other_labels::RanksInDoubt;
pub(crate) use pages::breakdown_in;
pub use pages::{BreakdownRow, PageBreakdown, PageScores};
pub use reference::Figure;
pub(crate) use sampling::intervals_in;
pub(crate) use source::Tallies;
use source::TallySource;
pub use summary::{BoardSummary, JudgedSummary, PageSummary, RunSummary, ScoreSummary};
pub use types::*;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::Catalog;
use crate::model::stored::{State, Totals};
use crate::store::{Snapshot, Workspace, queries};

impl Workspace {
    /// Every board. This costs the same at any size of set, except by attribute or over common samples, which read
    /// every sample's tally.
    pub async fn scores(&self, request: &ScoreRequest, job: &Job) -> Result<Scores> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let scores = scores_in(&mut db, &catalog, request, job).await?;
        if let Some(name) = &request.attribute
            && !has_attribute_values(&scores)
        {
            require_attribute(&mut db, name).await?;
        }
        Ok(scores)
    }

    /// The same boards, recomputed from the log alone. The live scores must always equal these.
    pub async fn recomputed_scores(&self, original: bool, job: &Job) -> Result<Scores> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let source =
            TallySource::new(&mut db, &catalog, &ScoreRequest { original, ..ScoreRequest::default() }, job).await?;
        boards(&mut db, &TallySource { from_the_log: true, ..source }, job).await
    }
}

pub(crate) async fn scores_in(
    db: &mut Snapshot,
    catalog: &Arc<Catalog>,
    request: &ScoreRequest,
    job: &Job,
) -> Result<Scores> {
    let source = TallySource::new(db, catalog, request, job).await?;
    boards(db, &source, job).await
}

/// Whether any sample on the boards has a value of the attribute that was asked for.
fn has_attribute_values(scores: &Scores) -> bool {
    let runs = scores.boards.iter().flat_map(|board| &board.runs);
    runs.flat_map(|run| run.attribute_scores.keys()).any(|value| !value.is_empty())
}

/// Refuses an attribute that no sample has now. It reads every sample.
async fn require_attribute(db: &mut Snapshot, name: &str) -> Result<()> {
    let values = queries::samples::attribute_values(db).await?;
    let mut known: Vec<&str> = values.iter().map(|value| value.name.as_str()).collect();
    known.dedup();
    if known.contains(&name) {
        return Ok(());
    }
    let known = known.join(", ");
    Err(input_error!(
        "no sample has the attribute `{name}`. The attributes are [{known}].",
        "没有样本具有属性 `{name}`。现有属性：[{known}]。"
    ))
}

async fn boards(db: &mut Snapshot, source: &TallySource, job: &Job) -> Result<Scores> {
    let catalog = &source.version.catalog;
    let request = &source.request;
    let everything = source.board_tallies(db, &[], job).await?;
    let mut boards = Vec::new();
    for board_runs in board::group_into_boards(catalog, request) {
        let common_to = source.common_to(&board_runs);
        let common = if common_to.is_empty() { None } else { Some(source.board_tallies(db, &common_to, job).await?) };
        boards.push(board::score(catalog, &board_runs, common.as_ref().unwrap_or(&everything), request));
    }
    let scores = board::with_warnings(catalog, boards, &everything.shown);
    Ok(if request.original { scores } else { with_conflicts(scores, catalog, &everything.shown) })
}

fn with_conflicts(scores: Scores, catalog: &Catalog, tallies: &Tallies) -> Scores {
    let samples: i64 = tallies.cells.values().filter_map(|totals| totals.states.get(&State::Conflicted)).sum();
    let conflicts = samples as usize + catalog.log.conflicts(catalog).count();
    let warning = localised!(
        "Conflicts are open ({conflicts}), so these scores may change. Until each is settled, a person's value counts before a file's, and otherwise the edit with the lower id, the same in every copy.",
        "还有 {conflicts} 个冲突未解决，得分可能变化。解决之前，人工修改的值优先于文件中的值，其余情况取编辑 id 较小者，各副本的选择一致。"
    );
    Scores { conflicts, conflict_warning: (conflicts > 0).then_some(warning), ..scores }
}

/// The totals of the whole set.
pub(crate) async fn whole_totals(db: &mut Snapshot, catalog: &Catalog) -> Result<Totals> {
    let mut whole = Totals::default();
    for totals in Tallies::stored(db, catalog, false).await?.all_totals() {
        whole.add(totals, 1);
    }
    Ok(whole)
}
