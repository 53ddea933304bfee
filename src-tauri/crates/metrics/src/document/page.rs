//! Scores one page's prediction against its ground truth.

use serde::Serialize;
use ts_rs::TS;

use super::matching::{Class, Matching, Record, order_edit};
use super::quirks::Quirk;
use super::{Flaw, cdm, table};

/// One region of the ground truth.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub id: String,
    /// OmniDocBench's `category_type`.
    pub category: String,
    pub order: Option<f64>,
    pub ignore: bool,
    /// Its text, LaTeX or HTML.
    pub content: String,
}

/// A page's ground truth.
#[derive(Clone, Debug, Default)]
pub struct Truth {
    /// The regions, in the order of the file.
    pub blocks: Vec<Block>,
    /// Pairs of ids of blocks that are parts of one paragraph.
    pub truncated: Vec<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MatchKind {
    Text,
    Formula,
    Table,
}

/// What a block of this category is scored as. None for one that only absorbs predictions, or is not used.
pub fn scored_as(category: &str) -> Option<MatchKind> {
    Class::of(category)?.kind()
}

/// Some ground truth, with the part of the prediction that was paired with it. A formula has one match for each of its
/// rows.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Match {
    pub kind: MatchKind,
    /// The blocks that it really holds.
    pub blocks: Vec<String>,
    /// The blocks under whose attributes the breakdown counts this match. An attribute that several of them have counts
    /// once.
    #[serde(skip)]
    #[ts(skip)]
    pub counted_under: Vec<String>,
    pub gt: String,
    /// The prediction that was paired with it. Empty if there is none.
    pub pred: String,
    pub norm_gt: String,
    pub norm_pred: String,
    pub edits: u32,
    pub length: u32,
    pub teds: Option<f64>,
    pub teds_s: Option<f64>,
    pub cdm: Option<f64>,
    pub flaw: Option<Flaw>,
}

/// Part of the prediction that was paired with nothing, and so costs nothing.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Leftover {
    pub kind: MatchKind,
    pub content: String,
    /// The header, caption or the like that absorbed it.
    pub absorbed_by: Option<String>,
}

/// A quirk that cost this page points.
#[derive(Clone, Debug, PartialEq)]
pub struct QuirkCost {
    pub quirk: Quirk,
    /// The blocks that lost points. Empty if it concerns the whole page.
    pub blocks: Vec<String>,
}

/// A page's figures, as fractions. Each is None where the page does not count towards it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PageFigures {
    pub text_edit: Option<f64>,
    pub formula_edit: Option<f64>,
    pub formula_cdm: Option<f64>,
    pub table_edit: Option<f64>,
    pub table_teds: Option<f64>,
    pub table_teds_s: Option<f64>,
    pub read_order_edit: Option<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct PageScore {
    pub figures: PageFigures,
    pub matches: Vec<Match>,
    pub leftovers: Vec<Leftover>,
    /// The two sequences that the reading order compares: the ground truth's, and the prediction's.
    pub orders: [Vec<f64>; 2],
}

impl PageScore {
    /// How many points out of 100 each match took from the page's score, which is the mean of its text, TEDS and CDM.
    pub fn points_lost(&self) -> Vec<f64> {
        let PageFigures { text_edit, table_teds, formula_cdm, .. } = self.figures;
        let parts = [text_edit, table_teds, formula_cdm].iter().flatten().count().max(1);
        let of_kind = |kind| self.matches.iter().filter(move |found| found.kind == kind);
        let text_length: f64 = of_kind(MatchKind::Text).map(|found| f64::from(found.length)).sum();
        let [tables, formulas] = [MatchKind::Table, MatchKind::Formula].map(|kind| of_kind(kind).count() as f64);
        let of_its_part = |found: &Match| match found.kind {
            MatchKind::Text => f64::from(found.edits) / text_length.max(1.0),
            MatchKind::Table => (1.0 - found.teds.unwrap_or(1.0)) / tables,
            MatchKind::Formula => (1.0 - found.cdm.unwrap_or(1.0)) / formulas,
        };
        self.matches.iter().map(|found| 100.0 * of_its_part(found) / parts as f64).collect()
    }
}

/// Matches a prediction with the ground truth, and scores each match.
pub(crate) fn score_page(truth: &Truth, markdown: &str) -> PageScore {
    let matching = Matching::new(truth, markdown);
    let orders = matching.orders();
    let matches: Vec<Match> = matching.records.into_iter().filter_map(|record| score(record, &matching.flaw)).collect();
    let edit = |kind| {
        let of_kind = || matches.iter().filter(move |found| found.kind == kind);
        let length: f64 = of_kind().map(|found| f64::from(found.length)).sum();
        (length > 0.0).then(|| of_kind().map(|found| f64::from(found.edits)).sum::<f64>() / length)
    };
    let mean = |figure: fn(&Match) -> Option<f64>| {
        let values: Vec<f64> = matches.iter().filter_map(figure).collect();
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    };
    let figures = PageFigures {
        text_edit: edit(MatchKind::Text),
        formula_edit: edit(MatchKind::Formula),
        formula_cdm: mean(|found| found.cdm).or(matching.has_formula.then_some(0.0)),
        table_edit: edit(MatchKind::Table),
        table_teds: mean(|found| found.teds),
        table_teds_s: mean(|found| found.teds_s),
        read_order_edit: order_edit(&orders),
    };
    PageScore { figures, matches, leftovers: matching.leftovers, orders }
}

/// Scores one record. If the page passed a limit, `limit` becomes the flaw of each imperfect match that has no other.
fn score(record: Record, limit: &Option<Flaw>) -> Option<Match> {
    let kind = record.class.kind()?;
    let (edits, length) = record.distance();
    let is_paired = record.pred.is_some();
    let (pred, norm_pred) = record.pred.map(|pred| (pred.raw, pred.norm)).unwrap_or_default();
    let (teds, cdm, flaw) = match kind {
        MatchKind::Text => (None, None, None),
        MatchKind::Formula => {
            let (cdm, flaw) = if is_paired { cdm::page_cdm(&record.gt, &pred) } else { (0.0, None) };
            (None, Some(cdm), flaw)
        }
        MatchKind::Table => {
            let teds = if is_paired { table::teds(&record.norm_gt, &norm_pred) } else { table::Teds::default() };
            (Some((teds.teds, teds.teds_s)), None, teds.flaw)
        }
    };
    Some(Match {
        kind,
        blocks: record.blocks,
        counted_under: record.counted_under,
        gt: record.gt,
        pred,
        norm_gt: record.norm_gt,
        norm_pred,
        edits: edits as u32,
        length: length as u32,
        teds: teds.map(|both| both.0),
        teds_s: teds.map(|both| both.1),
        cdm,
        flaw: if edits > 0 { flaw.or_else(|| limit.clone()) } else { flaw },
    })
}

/// The quirks that cost this page points. It is apart from scoring because it is slow, and only the window needs it.
pub fn quirk_costs(truth: &Truth, markdown: &str, score: &PageScore) -> Vec<QuirkCost> {
    super::matching::quirk_costs(truth, markdown, score)
}
