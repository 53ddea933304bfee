//! The content score: how right a table or a formula is for a reader, in any notation. docs/page-scores.md has the method.
//!
//! It stands beside TEDS and CDM, and is no part of OmniDocBench's evaluator.

mod cell_text;
mod formula;
mod latex_table;
mod table;

pub use formula::formula_score;
pub use table::table_score;

use super::markdown::{Category, split};
use super::page::{MatchKind, PageScore};

/// The most tables in LaTeX that are tried for one table of a page.
const LATEX_TABLES_TRIED: usize = 20;

/// The score of one table or formula. None for a text, which has no notation. A table that cannot be read scores 0.
pub fn of_element(kind: MatchKind, gt: &str, pred: &str) -> Option<f64> {
    match kind {
        MatchKind::Text => None,
        MatchKind::Formula => Some(formula_score(gt, pred)),
        MatchKind::Table => Some(table_score(gt, pred).unwrap_or(0.0)),
    }
}

/// The mean content score of a page's formulas, and that of its tables. Each is None if the page has none.
///
/// The evaluator pairs no table that is written in LaTeX, so each of those is tried for a table that it left unpaired.
pub fn of_page(score: &PageScore, prediction: &str) -> [Option<f64>; 2] {
    let mut in_latex = Vec::new();
    if prediction.contains(r"\begin{tab") {
        let tables = split(prediction).into_iter().filter(|element| element.category == Category::LatexTable);
        in_latex.extend(tables.take(LATEX_TABLES_TRIED).map(|table| table.content));
    }
    [MatchKind::Formula, MatchKind::Table].map(|kind| {
        let mut scores = Vec::new();
        for found in score.matches.iter().filter(|found| found.kind == kind) {
            let mut best = of_element(kind, &found.gt, &found.pred)?;
            let tried = in_latex.iter().map(|table| table_score(&found.gt, table).unwrap_or(0.0)).enumerate();
            if kind == MatchKind::Table
                && let Some((index, score)) =
                    tried.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, score)| *score > best)
            {
                in_latex.remove(index);
                best = score;
            }
            scores.push(best);
        }
        (!scores.is_empty()).then(|| scores.iter().sum::<f64>() / scores.len() as f64)
    })
}
