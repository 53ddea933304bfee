//! The board of a scheme for documents, and its breakdown.

use std::collections::{BTreeMap, BTreeSet};

use errata_metrics::run_scores::round4;
use errata_metrics::tally::{Count, Sum};
use indexmap::IndexMap;
use serde::Serialize;
use ts_rs::TS;

use super::source::Source;
use super::{RunScore, ScoreRequest, Slice, Tallies};
use crate::base::error::Result;
use crate::model::Run;
use crate::model::page_figures::PageFigures;
use crate::model::stored::{Measures, Totals};
use crate::store::{Snapshot, Workspace};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct PageScores {
    pub figures: PageFigures,
    pub samples: i64,
    /// Those with no prediction, which count as empty.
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

/// A sheet holds what an empty prediction scores, and for each run how it differs from that. So a new run is scored on
/// every page without touching those that it lacks.
fn measures<'a>(sheets: impl IntoIterator<Item = &'a Totals>, run: &str, group: &str) -> Measures {
    let mut total = Measures::default();
    let parts = sheets.into_iter().flat_map(|sheet| ["", run].map(|key| sheet.pages.get(key)?.get(group)));
    parts.flatten().for_each(|part| total.add(part, 1));
    total
}

/// None when the run has nothing in these tallies.
pub(super) fn headline(tallies: &Tallies, run: &Run) -> Option<f64> {
    let predicted = tallies.cells.values().any(|sheet| sheet.part(&run.id, "").run[Count::Labelled] > 0);
    measures(tallies.sheets(), &run.id, "").figures().score.filter(|_| predicted).map(round4)
}

/// Turns a row of a board of texts into one of pages.
pub(super) fn rescore(row: &mut RunScore, tallies: &Tallies, run: &Run) {
    let figures = measures(tallies.sheets(), &run.id, "").figures();
    let set = |slice: &mut Slice, sheets: Vec<&Totals>| {
        slice.score = measures(sheets, &run.id, "").figures().score.map(round4);
        slice.board_score = slice.score;
    };
    let cells = |keep: &dyn Fn(&(String, String)) -> bool| {
        tallies.cells.iter().filter(|(cell, _)| keep(cell)).map(|(_, sheet)| &**sheet).collect()
    };
    row.category_scores.iter_mut().for_each(|(id, slice)| set(slice, cells(&|cell| cell.0 == *id)));
    row.difficulty_scores.iter_mut().for_each(|(id, slice)| set(slice, cells(&|cell| cell.1 == *id)));
    row.attribute_scores.iter_mut().for_each(|(value, slice)| set(slice, vec![&tallies.values[value]]));
    row.score = round4(figures.score.unwrap_or_default());
    row.pages =
        Some(PageScores { figures, samples: row.text.labelled, missing: row.text.labelled - row.text.predicted });
}

impl Workspace {
    /// It reads every sample's share.
    pub async fn page_breakdown(&self, request: &ScoreRequest) -> Result<PageBreakdown> {
        let (mut db, catalog) = self.snapshot().await?;
        breakdown_in(&mut db, &catalog, request).await
    }
}

pub(crate) async fn breakdown_in(
    db: &mut Snapshot,
    catalog: &std::sync::Arc<crate::model::Catalog>,
    request: &ScoreRequest,
) -> Result<PageBreakdown> {
    let source = Source::new(db, catalog, request).await?;
    let (mut whole, mut by_value) = (Totals::default(), BTreeMap::<(String, String), Totals>::new());
    let each = source.each_share(db, |_, attributes, share| {
        let sheet = &share.cell(source.request.original).sheet;
        whole.add(sheet, 1);
        let labels =
            attributes.iter().flat_map(|(name, values)| values.iter().map(|value| (name.clone(), value.clone())));
        labels
            .filter(|_| sheet.set[Count::Labelled] > 0)
            .for_each(|label| by_value.entry(label).or_default().add(sheet, 1));
    });
    each.await?;
    let runs = |sheet: &Totals, group: &str| {
        let figures = |run: &Run| (run.name.clone(), measures([sheet], &run.id, group).figures());
        source.moment.catalog.shown_runs().map(figures).collect()
    };
    let of_pages = |((attribute, value), sheet): ((String, String), Totals)| BreakdownRow {
        attribute,
        value,
        count: sheet.set[Count::Labelled],
        runs: runs(&sheet, ""),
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
