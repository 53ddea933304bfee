//! Document pages: each run's results on a page, and the runs' votes on its regions. docs/pages.md is the manual.

mod layout_vote;
mod metric_lines;
mod region_doubt;
mod region_votes;
mod tables;

use std::collections::BTreeMap;

use errata_metrics::document::page::{Leftover, Match, MatchKind, QuirkCost, quirk_costs};
use errata_metrics::geometry::Point;
use indexmap::IndexMap;
pub(crate) use layout_vote::{Layout, LayoutVote};
pub use metric_lines::{Metric, answer_lines, reward};
pub use region_doubt::{RegionDoubt, ShownChange};
pub(crate) use region_votes::{RegionVote, Voted, region_votes, vote};
use serde::Serialize;
pub use tables::{TableComparison, change_table, compare_tables, table_grid};
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::message::Localised;
use crate::base::parallel::in_parallel;
use crate::model::log::Log;
use crate::model::page_figures::PageFigures;
pub use crate::model::page_scoring::RunRegion;
use crate::model::page_scoring::{ScoredPage, truth};
use crate::model::{Catalog, Kind, Region, Run, Sample, open_findings};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RegionView {
    pub id: String,
    pub class: String,
    /// The kind of its content. None for a picture.
    pub kind: Option<MatchKind>,
    pub scored: bool,
    /// In pixels of the upright image.
    pub outline: Vec<Point>,
    /// In degrees clockwise.
    pub rotation: u16,
    /// Its position in the reading order, from 1.
    pub place: Option<usize>,
    pub ignore: bool,
    pub content: Option<String>,
    pub attributes: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PageResults {
    pub runs: IndexMap<String, RunPage>,
    /// The weightiest first.
    pub doubts: Vec<RegionDoubt>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunPage {
    /// Whether the run has no prediction, which is scored as an empty one.
    pub missing: bool,
    pub figures: PageFigures,
    pub matches: Vec<Match>,
    /// For each match, the points that it took from `figures.score`.
    pub points_lost: Vec<f64>,
    pub leftovers: Vec<Leftover>,
    pub quirks: Vec<QuirkNote>,
    pub regions: Vec<RunRegion>,
    pub region_tags: BTreeMap<String, Vec<String>>,
}

impl RunPage {
    /// The normalised edit distance over the matches that hold a region. `None` if they have no text.
    pub fn edit_distance_of(&self, region: &str) -> Option<f64> {
        let matches = self.matches.iter().filter(|found| found.blocks.iter().any(|block| block == region));
        let edits: f64 = matches.clone().map(|found| f64::from(found.edits)).sum();
        let length: f64 = matches.map(|found| f64::from(found.length)).sum();
        (length > 0.0).then(|| edits / length)
    }
}

/// A quirk of the reference evaluator that cost the run something on this page.
#[derive(Clone, Debug, Serialize, TS)]
pub struct QuirkNote {
    pub quirk: errata_metrics::document::quirks::Quirk,
    pub message: Localised,
    pub regions: Vec<String>,
}

pub(crate) fn region_views(sample: &Sample) -> Vec<RegionView> {
    let view = |(index, region): (usize, &Region)| RegionView {
        id: region.id.clone(),
        class: region.class.clone(),
        kind: region.holds(),
        scored: region.is_scored(),
        outline: region.outline.clone(),
        rotation: region.rotation,
        place: region.order.map(|_| index + 1),
        ignore: region.ignore,
        content: region.content.clone(),
        attributes: region.attributes.clone(),
    };
    sample.regions_as_read().into_iter().enumerate().map(view).collect()
}

fn run_page(sample: &Sample, run: &Run) -> RunPage {
    let output = sample.output(&run.id);
    let scored = ScoredPage::of(sample, output.prediction.as_ref());
    let costs = match &output.prediction {
        Some(prediction) if sample.kind == Kind::Page && sample.label.is_some() => {
            quirk_costs(&truth(sample), &prediction.text, &scored.score)
        }
        _ => Vec::new(),
    };
    let note = |cost: QuirkCost| {
        let [en, zh] = cost.quirk.explanation().map(str::to_owned);
        QuirkNote { quirk: cost.quirk, message: Localised { en, zh }, regions: cost.blocks }
    };
    RunPage {
        missing: output.prediction.is_none(),
        figures: scored.measures().figures(),
        matches: scored.score.matches.clone(),
        points_lost: scored.score.points_lost(),
        leftovers: scored.score.leftovers.clone(),
        quirks: costs.into_iter().map(note).collect(),
        region_tags: output.region_tags.iter().map(|(id, given)| (id.clone(), given.value.clone())).collect(),
        regions: scored.regions,
    }
}

impl PageResults {
    /// The runs' results, and these doubts with the self-check's added.
    pub(crate) fn new(catalog: &Catalog, log: &Log, sample: &Sample, mut doubts: Vec<RegionDoubt>) -> Result<Self> {
        let runs = Vec::from_iter(catalog.shown_runs());
        let runs = in_parallel(&runs, |run| Ok((run.name.clone(), run_page(sample, run))))?;
        doubts.extend(open_findings(log, sample).into_iter().map(RegionDoubt::from));
        doubts.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
        Ok(Self { runs: runs.into_iter().collect(), doubts })
    }
}
