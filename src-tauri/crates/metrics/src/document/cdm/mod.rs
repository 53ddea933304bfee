//! An approximation of CDM, from native typesetting.

use serde::Serialize;
use ts_rs::TS;

use super::Flaw;

/// One visible token, in pixels of its formula's picture.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Symbol {
    pub token: String,
    /// The character that it shows as; empty for a rule.
    pub glyph: String,
    pub bounds: [f64; 4],
    pub matched: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct Typeset {
    pub size: [f64; 2],
    pub symbols: Vec<Symbol>,
    /// LaTeX for KaTeX that shows the formula with each symbol that found no match in `\htmlClass{unmatched}{…}`.
    pub marked: String,
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct FormulaMatch {
    pub cdm: f64,
    pub gt: Typeset,
    pub pred: Typeset,
}

/// Of two formulas as they stand, but for their delimiters.
pub fn cdm(_gt: &str, _pred: &str) -> f64 {
    todo!()
}

/// As a page scores a pair: without tags, and by the better of the prediction and its cleaned form.
pub fn record_cdm(_gt: &str, _pred: &str) -> (f64, Option<Flaw>) {
    todo!()
}

/// `record_cdm`, with the symbols.
pub fn explain(_gt: &str, _pred: &str) -> FormulaMatch {
    todo!()
}
