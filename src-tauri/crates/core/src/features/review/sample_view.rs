//! Everything that the review screen shows of one sample.

use std::collections::BTreeMap;

use errata_metrics::diff::Piece;
use errata_metrics::prose;
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::conflicts::conflicts;
use super::history::history;
use super::{Change, Conflict};
use crate::base::error::Result;
use crate::base::parallel::in_parallel;
use crate::features::images::ImageInfo;
use crate::features::pages::{RegionView, region_views};
use crate::model::{CheckView, Kind, PredictionComparer, RunResult, Sample, Status, check_views, run_result};
use crate::store::{Workspace, read_log};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SampleView {
    pub id: String,
    pub image: ImageInfo,
    pub kind: Kind,
    /// A page's label is made from its regions, and cannot be edited.
    pub label: Option<String>,
    /// In reading order. Those that are not in the reading order come last.
    pub regions: Vec<RegionView>,
    pub category: Option<String>,
    pub difficulty: Option<String>,
    /// The label came from models, and nobody has approved it.
    pub model_made: bool,
    /// Revised labels that wait to be accepted or rejected, by source.
    pub proposals: BTreeMap<String, String>,
    /// What the self-check made of the label, or of the layout and each region.
    pub self_check: Vec<CheckView>,
    /// Several values are joined by `|`.
    pub attributes: BTreeMap<String, String>,
    pub status: Status,
    pub note: String,
    /// Each run that is not hidden, by name.
    pub runs: IndexMap<String, RunResult>,
    /// Newest first.
    pub history: Vec<Change>,
    pub conflicts: Vec<Conflict>,
    /// Whether the runs are left out, because a blind audit waits on this sample.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub runs_withheld: bool,
}

impl SampleView {
    /// Leaves out everything about the runs.
    pub fn withhold_runs(&mut self) {
        self.runs_withheld = true;
        self.runs.clear();
        self.history.retain(|change| change.run.is_none());
        self.conflicts.retain(|conflict| conflict.run.is_none());
    }
}

impl Workspace {
    /// The diff of `left` against each of `rights`, under the scheme's comparison rules.
    pub async fn text_diffs(&self, left: &str, rights: &[String], by_word: bool) -> Result<Vec<Vec<Piece>>> {
        let (_, catalog) = self.snapshot().await?;
        let diff = |right: &String| {
            let mut pieces = catalog.comparison.diff(left, right);
            // No score counts a file's last line end, so it is no difference to look at.
            let is_line_ends = |text: &str| text.chars().all(|c| c == '\r' || c == '\n');
            if let Some(last) = pieces.last_mut().filter(|last| is_line_ends(&last.left) && is_line_ends(&last.right)) {
                last.ignored = last.left != last.right;
            }
            Ok(if by_word { prose::by_word(pieces) } else { pieces })
        };
        tokio::task::block_in_place(|| in_parallel(rights, diff))
    }

    pub async fn sample(&self, id: &str) -> Result<SampleView> {
        let (mut db, catalog) = self.snapshot().await?;
        let log = read_log(&mut db, id).await?;
        let sample = Sample::current(&log)?;
        let roots = self.roots_of(&mut db, &sample.image).await?;
        let comparer = PredictionComparer::new(&catalog, &sample);
        let result = |run| run_result(catalog.scheme(), &comparer.compare(run));
        Ok(SampleView {
            id: id.to_owned(),
            image: ImageInfo::inspect(&sample.image, &roots),
            kind: sample.kind,
            regions: region_views(&sample),
            model_made: sample.is_model_made(),
            proposals: sample.open_proposals().map(|(source, label)| (source.clone(), label.clone())).collect(),
            self_check: check_views(&log, &sample),
            runs: catalog.shown_runs().map(|run| (run.name.clone(), result(run))).collect(),
            history: history(&catalog, &log),
            conflicts: conflicts(&catalog, &log),
            label: sample.label,
            category: sample.category,
            difficulty: sample.difficulty,
            attributes: sample.attributes,
            status: sample.status,
            note: sample.note,
            runs_withheld: false,
        })
    }
}
