//! The crate's front door: one function for each metric that compares a prediction with its ground truth.
//!
//! `errata metric` and core call these. In each, `gt` is the ground truth and `pred` is the prediction.

use crate::canonical::composed;
use crate::distance::Distance;
use crate::document::page::{MatchKind, PageScore, Truth, score_page};
use crate::document::single::similarity;
use crate::document::{self, Flaw, table};

/// The normalised edit distance: the edits in code points, over the length of the longer text.
///
/// It is 0 for equal texts and 1 for texts with nothing in common. White space at either end, the style of line ends
/// and the Unicode normal form make no difference.
pub fn ned(gt: &str, pred: &str) -> f64 {
    Distance::in_chars(&composed(gt), &composed(pred)).ned()
}

/// The tree-edit-distance similarity of two tables. Each score is 1 for equal tables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TedsScores {
    /// Compares the structure and the cells' text.
    pub teds: f64,
    /// Compares the structure alone.
    pub teds_s: f64,
}

/// TEDS of two HTML tables, after both are normalised as OmniDocBench normalises them.
///
/// Fails if either side has no readable table, or is past a limit.
pub fn teds(gt: &str, pred: &str) -> Result<TedsScores, Flaw> {
    let table::Teds { teds, teds_s, flaw } = table::teds(&table::normalise(gt), &table::normalise(pred));
    match flaw {
        Some(flaw) => Err(flaw),
        None => Ok(TedsScores { teds, teds_s }),
    }
}

/// The CDM of two formulas.
#[derive(Clone, Debug, PartialEq)]
pub struct CdmScore {
    /// The F1 score of the matched symbols, from 0 to 1, rounded to three decimals.
    pub cdm: f64,
    /// What was wrong with a formula that could still be scored, such as an unknown command that was left out.
    pub warning: Option<Flaw>,
}

/// CDM (character detection matching) of two LaTeX formulas, with or without their math delimiters.
///
/// Fails if the score is 0 and a formula has a flaw: for example, it is past a limit or has no visible symbol.
pub fn cdm(gt: &str, pred: &str) -> Result<CdmScore, Flaw> {
    match document::cdm::plain_cdm(gt, pred) {
        (0.0, Some(flaw)) => Err(flaw),
        (cdm, warning) => Ok(CdmScore { cdm, warning }),
    }
}

/// Converts an OTSL table to HTML, as NaviDC-OCR does. Fails only for a table that is past a limit.
pub fn otsl(markup: &str) -> Result<String, Flaw> {
    table::otsl_to_html(markup)
}

/// A training reward from 0 to 1: 1 − NED for a text, and TEDS for a table in HTML, OTSL or Markdown.
///
/// A formula earns 1 only if it is the same as the ground truth, in any notation. Otherwise it earns the lower of its
/// CDM and the similarity of its symbols and structure, because CDM alone gives 1 to `x_2` for `x^2`.
pub fn reward(kind: MatchKind, gt: &str, pred: &str) -> f64 {
    if kind != MatchKind::Formula {
        return similarity(kind, gt, pred);
    }
    let structural = document::cdm::structural_similarity(&composed(gt), &composed(pred));
    if structural < 1.0 { structural.min(similarity(kind, gt, pred)) } else { structural }
}

/// Scores a page's predicted Markdown against its regions, as the OmniDocBench v1.6 evaluator does end to end.
///
/// For a page that has no prediction, pass an empty string.
pub fn page(gt: &Truth, pred: &str) -> PageScore {
    score_page(gt, pred)
}
