//! CDM (character detection matching): the F1 score of the symbols that two typeset formulas have in the same places.
//!
//! The evaluator typesets with TeX. This module uses RaTeX, so its score is an approximation. `reader` parses the
//! LaTeX, `typesetting` lays it out, `picture` finds each token's box, `pairing` matches the boxes, and `placement`
//! checks their positions.

mod cleaning;
mod equivalence;
mod faults;
mod identity;
mod ink;
mod marking;
mod pairing;
mod picture;
mod placement;
mod reader;
mod scanner;
mod snippets;
mod tree;
mod typesetting;
mod vocabulary;

use serde::Serialize;
use ts_rs::TS;

pub use self::cleaning::cleaned_prediction;
pub(super) use self::equivalence::plain as plain_token;
use self::faults::Fault;
pub(crate) use self::identity::{structural_similarity, structure_parts};
pub use self::pairing::match_symbols;
use self::picture::Picture;
pub(crate) use self::scanner::Scanner;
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

/// A typeset formula: its size in pixels, and its symbols.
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

/// The CDM of two formulas as they are written, apart from their math delimiters. The flaw says why one was not typeset
/// as written, or that it has no symbol to pair.
pub(crate) fn plain_cdm(gt: &str, pred: &str) -> (f64, Option<Flaw>) {
    let mut comparison = Comparison::of(undelimit(gt), undelimit(pred));
    for typeset in [&mut comparison.gt.typeset, &mut comparison.pred.typeset] {
        if typeset.symbols.is_empty() {
            typeset.flaw.get_or_insert_with(|| Fault::NoSymbols.flaw());
        }
    }
    comparison.with_flaw()
}

/// The CDM of a pair on a page: without equation tags, and by the better of the prediction and its cleaned form. The
/// flaw is the prediction's, or else the label's, and says which.
pub fn page_cdm(gt: &str, pred: &str) -> (f64, Option<Flaw>) {
    Comparison::as_on_page(gt, pred).with_flaw()
}

/// Like [`page_cdm`], but also returns both formulas' symbols, for the editor to show.
pub fn explain(gt: &str, pred: &str) -> FormulaMatch {
    let Comparison { cdm, gt, pred } = Comparison::as_on_page(gt, pred);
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

    /// The score and the flaw to report. A side with no symbols is what causes a 0, so its flaw comes first.
    fn with_flaw(self) -> (f64, Option<Flaw>) {
        let mut sides = [(self.pred.typeset, "Prediction", "预测"), (self.gt.typeset, "Label", "标注")];
        sides.sort_by_key(|(typeset, ..)| !typeset.symbols.is_empty());
        let flaw = sides.into_iter().find_map(|(typeset, en, zh)| {
            typeset.flaw.map(|flaw| Flaw { en: format!("{en}: {}", flaw.en), zh: format!("{zh}：{}", flaw.zh) })
        });
        (self.cdm, flaw)
    }

    fn as_on_page(gt: &str, pred: &str) -> Self {
        let [gt, pred] = [gt, pred].map(|latex| untag(undelimit(latex)));
        let (gt, pred) = (gt.trim(), pred.trim());
        let plain = Self::of(gt, pred);
        let cleaned = if plain.cdm < 1.0 { cleaned_prediction(gt, pred) } else { None };
        cleaned.map(|cleaned| Self::of(gt, &cleaned)).filter(|cleaned| cleaned.cdm > plain.cdm).unwrap_or(plain)
    }
}
