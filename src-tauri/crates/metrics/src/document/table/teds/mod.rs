//! TEDS (tree-edit-distance similarity) of two tables.

mod distance;
mod lexer;
mod nesting;
mod tree;

use self::distance::distance;
pub use self::tree::Names;
use self::tree::Tree;
use super::limits::flaw;
use crate::document::Flaw;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Teds {
    pub teds: f64,
    pub teds_s: f64,
    /// Why both scores are 0, if a table could not be read or is past a limit.
    pub flaw: Option<Flaw>,
}

/// The TEDS of two tables in normal form. It is not clamped, so it can be negative.
pub fn teds(gt: &str, pred: &str) -> Teds {
    compare(gt, pred).unwrap_or_else(|flaw| Teds { flaw: Some(flaw), ..Teds::default() })
}

fn compare(gt: &str, pred: &str) -> Result<Teds, Flaw> {
    let mut names = Names::default();
    let gt = Tree::read(gt, &mut names)
        .map_err(|cause| flaw(format!("Ground truth: {}", cause.en), format!("真值：{}", cause.zh)))?;
    let pred = Tree::read(pred, &mut names)
        .map_err(|cause| flaw(format!("Prediction: {}", cause.en), format!("预测：{}", cause.zh)))?;
    let elements = gt.elements.max(pred.elements);
    if elements == 0 {
        return Err(flaw("Neither table has a row or a cell.", "两个表格都没有行或单元格。"));
    }

    let similarity = |gt: &Tree, pred: &Tree| distance(gt, pred).map(|distance| 1.0 - distance / elements as f64);
    Ok(Teds {
        teds: similarity(&gt, &pred)?,
        teds_s: similarity(&gt.without_text(), &pred.without_text())?,
        flaw: None,
    })
}

/// What TEDS compares of the first cell of a normal form.
pub fn first_cell_tokens(table: &str, names: &mut Names) -> Option<Vec<u32>> {
    Some(Tree::read(table, names).ok()?.subtrees.into_iter().next()?.tokens)
}
