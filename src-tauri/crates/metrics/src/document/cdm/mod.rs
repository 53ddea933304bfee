//! An approximation of CDM, from native typesetting.

mod cleaning;
mod equivalence;
mod faults;
mod ink;
mod marking;
mod pairing;
mod picture;
mod placement;
mod reader;
mod scanner;
mod setting;
mod snippets;
mod tree;
mod vocabulary;

use serde::Serialize;
use ts_rs::TS;

pub use self::cleaning::cleaned_prediction;
pub use self::pairing::match_symbols;
use self::picture::Picture;
use super::Flaw;
use super::normalise::{undelimit, untag};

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
    /// Matched symbols inside one of those, as under a root, are in `\htmlClass{matched}{…}`. Empty if refused.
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
pub fn cdm(gt: &str, pred: &str) -> f64 {
    Comparison::of(undelimit(gt), undelimit(pred)).cdm
}

/// As a page scores a pair: without tags, and by the better of the prediction and its cleaned form.
/// The flaw is the prediction's, or else the label's, and says which.
pub fn record_cdm(gt: &str, pred: &str) -> (f64, Option<Flaw>) {
    let Comparison { cdm, gt, pred } = Comparison::of_record(gt, pred);
    let of = |picture: Picture, en: &str, zh: &str| {
        picture.typeset.flaw.map(|flaw| Flaw { en: format!("{en}: {}", flaw.en), zh: format!("{zh}：{}", flaw.zh) })
    };
    (cdm, of(pred, "Prediction", "预测").or_else(|| of(gt, "Label", "标注")))
}

/// `record_cdm`, with the symbols.
pub fn explain(gt: &str, pred: &str) -> FormulaMatch {
    let Comparison { cdm, gt, pred } = Comparison::of_record(gt, pred);
    FormulaMatch { cdm, gt: gt.marked(), pred: pred.marked() }
}

struct Comparison {
    cdm: f64,
    gt: Picture,
    pred: Picture,
}

impl Comparison {
    fn of(gt: &str, pred: &str) -> Self {
        let (mut gt, mut pred) = (Picture::of(gt), Picture::of(pred));
        Self { cdm: match_symbols(&mut gt.typeset, &mut pred.typeset), gt, pred }
    }

    fn of_record(gt: &str, pred: &str) -> Self {
        let [gt, pred] = [gt, pred].map(|latex| untag(undelimit(latex)));
        let (gt, pred) = (gt.trim(), pred.trim());
        let plain = Self::of(gt, pred);
        let cleaned = if plain.cdm < 1.0 { cleaned_prediction(gt, pred) } else { None };
        cleaned.map(|cleaned| Self::of(gt, &cleaned)).filter(|cleaned| cleaned.cdm > plain.cdm).unwrap_or(plain)
    }
}
