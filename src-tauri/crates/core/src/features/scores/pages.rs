//! Scores of pages: the board under a scheme for documents, and its breakdown by attribute.

use std::collections::{BTreeMap, BTreeSet};

use errata_metrics::run_scores::round4;
use errata_metrics::tally::{Count, Sum};
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::source::TallySource;
use super::{RunScore, ScoreRequest, Slice, Tallies};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::model::Run;
use crate::model::page_figures::PageFigures;
use crate::model::stored::{Attributes, Measures, SampleTally, Totals};
use crate::store::{Snapshot, Workspace};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PageScores {
    pub figures: PageFigures,
    pub samples: i64,
    /// How many have no prediction. Those are scored as empty.
    pub missing: i64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PageBreakdown {
    /// Means over pages, by page attribute.
    pub pages: Vec<BreakdownRow>,
    /// Means over matches, by block attribute.
    pub blocks: Vec<BreakdownRow>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct BreakdownRow {
    pub attribute: String,
    pub value: String,
    pub count: i64,
    pub runs: IndexMap<String, PageFigures>,
}

/// A run's measures in one group. The totals hold what an empty prediction scores, and how each run differs from that.
/// So adding a run scores it on every page, without rewriting the rows of the pages that it lacks.
pub(super) fn measures<'a>(all_totals: impl IntoIterator<Item = &'a Totals>, run: &str, group: &str) -> Measures {
    let mut total = Measures::default();
    let parts = all_totals.into_iter().flat_map(|totals| ["", run].map(|key| totals.pages.get(key)?.get(group)));
    for part in parts.flatten() {
        total.add(part, 1);
    }
    total
}

/// A run's page score. None if it has no prediction in these tallies.
pub(super) fn page_score(tallies: &Tallies, run: &Run) -> Option<f64> {
    let predicted = tallies.cells.values().any(|totals| totals.part(&run.id, "").run[Count::Labelled] > 0);
    if !predicted {
        return None;
    }
    measures(tallies.all_totals(), &run.id, "").figures().score.map(round4)
}

/// Replaces the text scores in a run's row by its page scores.
pub(super) fn rescore(row: &mut RunScore, tallies: &Tallies, run: &Run) {
    let figures = measures(tallies.all_totals(), &run.id, "").figures();
    let set = |slice: &mut Slice, all_totals: Vec<&Totals>| {
        slice.score = measures(all_totals, &run.id, "").figures().score.map(round4);
        slice.board_score = slice.score;
    };
    for (id, slice) in &mut row.category_scores {
        let cells = tallies.cells.iter().filter(|((category, _), _)| category == id);
        set(slice, cells.map(|(_, totals)| &**totals).collect());
    }
    for (id, slice) in &mut row.difficulty_scores {
        let cells = tallies.cells.iter().filter(|((_, difficulty), _)| difficulty == id);
        set(slice, cells.map(|(_, totals)| &**totals).collect());
    }
    for (value, slice) in &mut row.attribute_scores {
        set(slice, vec![&tallies.values[value]]);
    }
    row.score = round4(figures.score.unwrap_or_default());
    row.pages =
        Some(PageScores { figures, samples: row.text.labelled, missing: row.text.labelled - row.text.predicted });
}

impl Workspace {
    /// Each run's page figures by attribute. This reads every sample's tally.
    pub async fn page_breakdown(&self, request: &ScoreRequest, job: &Job) -> Result<PageBreakdown> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        breakdown_in(&mut db, &catalog, request, job).await
    }
}

pub(crate) async fn breakdown_in(
    db: &mut Snapshot,
    catalog: &std::sync::Arc<crate::model::Catalog>,
    request: &ScoreRequest,
    job: &Job,
) -> Result<PageBreakdown> {
    let source = TallySource::new(db, catalog, request, job).await?;
    let mut whole = Totals::default();
    let mut by_value = BTreeMap::<(String, String), Totals>::new();
    let add = |_: &str, attributes: &Attributes, tally: &SampleTally| {
        let totals = &tally.cell(source.request.original).sheet;
        whole.add(totals, 1);
        if totals.set[Count::Labelled] == 0 {
            return;
        }
        for (name, values) in attributes {
            for value in values {
                by_value.entry((name.clone(), value.clone())).or_default().add(totals, 1);
            }
        }
    };
    source.each_sample(db, add, job).await?;
    let runs = |totals: &Totals, group: &str| {
        let figures = |run: &Run| (run.name.clone(), measures([totals], &run.id, group).figures());
        source.version.catalog.shown_runs().map(figures).collect()
    };
    let of_pages = |((attribute, value), totals): ((String, String), Totals)| BreakdownRow {
        attribute,
        value,
        count: totals.set[Count::Labelled],
        runs: runs(&totals, ""),
    };
    let of_blocks = |group: &String| {
        let (attribute, value) = group.split_once(": ")?;
        let count = whole.pages.get("").and_then(|groups| groups.get(group)).map_or(0, Measures::count);
        Some(BreakdownRow { attribute: attribute.into(), value: value.into(), count, runs: runs(&whole, group) })
    };
    let groups: BTreeSet<&String> = whole.pages.values().flat_map(BTreeMap::keys).collect();
    Ok(PageBreakdown {
        pages: by_value.into_iter().map(of_pages).collect(),
        blocks: groups.into_iter().filter_map(of_blocks).collect(),
    })
}
