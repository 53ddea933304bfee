//! Predicted text and formulas as the matcher reads them.

use super::limits::{Limit, Limits, MOST_PIECES};
use super::norm::Norm;
use super::rows::formula_rows;
use crate::document::markdown::{Category, Element, Subtype};
use crate::document::normalise;

/// An element, or some rows of one.
#[derive(Clone)]
pub struct Piece {
    /// The index of its element.
    pub source: usize,
    pub start: i64,
    pub inline: bool,
    /// Whether the evaluator types it as a display or inline formula. A formula rescued from text is neither.
    pub typed_formula: bool,
    pub raw: String,
    pub norm: Norm,
}

#[derive(Clone)]
pub struct Prediction {
    pub whole: Piece,
    /// Its rows, if it is a formula that splits into several.
    pub rows: Vec<Piece>,
}

impl Piece {
    /// Another formula from the same element.
    pub fn with_formula(&self, raw: String, start: i64) -> Self {
        Self { start, norm: Norm::new(normalise::formula(&raw)), raw, ..*self }
    }
}

impl Prediction {
    /// Its rows, or the whole if it does not split.
    pub fn pieces(&self) -> &[Piece] {
        if self.rows.is_empty() { std::slice::from_ref(&self.whole) } else { &self.rows }
    }

    /// The same element with another formula.
    pub fn rewritten(&self, raw: String) -> Self {
        let whole = self.whole.with_formula(raw, self.whole.start);
        let rows = if self.rows.is_empty() { Vec::new() } else { formula_rows(&whole.raw) };
        Self::new(whole, rows)
    }

    fn new(whole: Piece, rows: Vec<(usize, String)>) -> Self {
        let rows = rows.into_iter().map(|(offset, row)| whole.with_formula(row, whole.start + offset as i64)).collect();
        Self { whole, rows }
    }
}

/// The predictions made of the elements in these categories, in their order.
pub fn predictions(elements: &[Element], categories: &[Category], limits: &Limits) -> Vec<Prediction> {
    let mut rows_left = MOST_PIECES;
    let wanted = elements.iter().enumerate().filter(|(_, element)| categories.contains(&element.category));
    let read = |(source, element): (usize, &Element)| {
        let is_text = element.category == Category::Text;
        let raw = element.content.clone();
        let inline = element.subtype == Some(Subtype::EquationInline);
        let typed_formula = !is_text && (inline || element.subtype.is_none());
        let norm = Norm::new(if is_text { normalise::text(&raw) } else { normalise::formula(&raw) });
        let mut rows = if is_text { Vec::new() } else { formula_rows(&raw) };
        if limits.passed(Limit::Rows, rows.len() > rows_left) {
            rows.clear();
        }
        rows_left -= rows.len();
        Prediction::new(Piece { source, start: element.start, inline, typed_formula, raw, norm }, rows)
    };
    wanted.map(read).collect()
}

/// The texts and formulas that can be matched, with the inline formulas last.
pub fn candidates(elements: &[Element], limits: &Limits) -> Vec<Prediction> {
    let mut candidates = predictions(elements, &[Category::Text, Category::Formula], limits);
    let category = |prediction: &Prediction| elements[prediction.whole.source].category;
    let first = candidates.first().map(category);
    candidates.sort_by_key(|prediction| {
        (prediction.whole.inline, prediction.whole.start, Some(category(prediction)) != first)
    });
    candidates
}
