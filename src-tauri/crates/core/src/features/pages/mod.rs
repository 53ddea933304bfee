//! Document pages: how each run did on one, and what the runs together say of its regions. docs/pages.md is the manual.

mod doubts;
mod drafting;
mod markup;

use std::collections::BTreeMap;

pub use doubts::RegionDoubt;
pub(crate) use doubts::{region_doubts, vote};
pub(crate) use drafting::{Ballot, Layout};
use errata_metrics::document::page::{Leftover, Match, MatchKind, quirk_costs};
use errata_metrics::geometry::Point;
use indexmap::IndexMap;
pub use markup::{Metric, TableComparison, answer_lines, change_table, compare_tables, reward, table_grid};
use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use crate::base::error::Result;
use crate::base::message::Localised;
use crate::base::parallel::in_parallel;
use crate::model::page_figures::PageFigures;
pub use crate::model::page_scoring::RunRegion;
use crate::model::page_scoring::Scored;
use crate::model::{Kind, Run, Sample, open_findings};
use crate::store::{Workspace, read_log};

#[derive(Clone, Debug, Serialize, TS)]
pub struct RegionView {
    pub id: String,
    pub class: String,
    /// What its content is. None for a picture.
    pub kind: Option<MatchKind>,
    pub scored: bool,
    /// In pixels of the upright image.
    pub outline: Vec<Point>,
    /// In degrees clockwise.
    pub rotation: u16,
    /// In the reading order, from 1.
    pub place: Option<usize>,
    pub ignore: bool,
    pub content: Option<String>,
    pub attributes: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PageResults {
    pub runs: IndexMap<String, RunPage>,
    /// The gravest first.
    pub doubts: Vec<RegionDoubt>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunPage {
    /// It has no prediction, which is scored as an empty one.
    pub missing: bool,
    pub figures: PageFigures,
    pub matches: Vec<Match>,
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

#[derive(Clone, Debug, Serialize, TS)]
pub struct QuirkNote {
    pub quirk: errata_metrics::document::quirks::Quirk,
    pub message: Localised,
    pub regions: Vec<String>,
}

pub(crate) fn region_views(sample: &Sample) -> Vec<RegionView> {
    let view = |(index, region): (usize, &crate::model::Region)| RegionView {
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
    let attempt = sample.attempt(&run.id);
    let scored = Scored::of(sample, attempt.prediction.as_ref());
    let explained = attempt.prediction.as_ref().filter(|_| sample.kind == Kind::Page && sample.label.is_some());
    let costs = explained
        .map(|prediction| quirk_costs(&crate::model::page_scoring::truth(sample), &prediction.text, &scored.score));
    let note = |cost: errata_metrics::document::page::QuirkCost| {
        let [en, zh] = cost.quirk.explanation().map(str::to_owned);
        QuirkNote { quirk: cost.quirk, message: Localised { en, zh }, regions: cost.blocks }
    };
    RunPage {
        missing: attempt.prediction.is_none(),
        figures: scored.measures().figures(),
        matches: scored.score.matches.clone(),
        leftovers: scored.score.leftovers.clone(),
        quirks: costs.into_iter().flatten().map(note).collect(),
        region_tags: attempt.region_tags.iter().map(|(id, given)| (id.clone(), given.value.clone())).collect(),
        regions: scored.regions,
    }
}

impl Workspace {
    /// Also for a single table, formula or text, whose one match holds the region with the empty id.
    pub async fn page_results(&self, id: &str) -> Result<PageResults> {
        let (mut db, catalog) = self.snapshot().await?;
        let log = read_log(&mut db, id).await?;
        drop(db);
        let (sample, runs) = (Sample::current(&log)?, Vec::from_iter(catalog.shown_runs()));
        block_in_place(|| {
            let runs = in_parallel(&runs, |run| Ok((run.name.clone(), run_page(&sample, run))))?;
            let mut doubts = region_doubts(&catalog, &log, &sample);
            doubts.extend(open_findings(&log, &sample).into_iter().map(RegionDoubt::from));
            doubts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            Ok(PageResults { runs: runs.into_iter().collect(), doubts })
        })
    }
}
