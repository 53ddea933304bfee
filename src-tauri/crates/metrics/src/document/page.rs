//! One page against one prediction.

use serde::Serialize;
use ts_rs::TS;

use super::Flaw;
use super::quirks::Quirk;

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

#[derive(Clone, Debug, Default)]
pub struct Truth {
    /// In the order of the file.
    pub blocks: Vec<Block>,
    /// The ids of blocks that are pieces of one paragraph.
    pub truncated: Vec<[String; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum MatchKind {
    Text,
    Formula,
    Table,
}

/// What a block of this category is scored as. None for one that only absorbs predictions, or is not used.
pub fn scored_as(_category: &str) -> Option<MatchKind> {
    todo!()
}

/// Some ground truth with what was paired with it. A formula has one for each of its rows.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Match {
    pub kind: MatchKind,
    /// The blocks that it really holds.
    pub blocks: Vec<String>,
    /// The blocks whose attributes the breakdown counts it under, once for each entry.
    #[serde(skip)]
    #[ts(skip)]
    pub counted_under: Vec<String>,
    pub gt: String,
    /// Empty where nothing was paired.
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
    /// Empty where it concerns the whole page.
    pub blocks: Vec<String>,
}

/// Fractions. Each is None where the page does not count towards that figure.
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

/// A missing prediction is an empty one.
pub fn score_page(_truth: &Truth, _markdown: &str) -> PageScore {
    todo!()
}

/// Only the window asks for these, so scoring does not pay for them.
pub fn quirk_costs(_truth: &Truth, _markdown: &str, _score: &PageScore) -> Vec<QuirkCost> {
    todo!()
}
