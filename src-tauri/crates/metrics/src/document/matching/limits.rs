//! Limits on the work done for a prediction that loops. No ordinary page comes near them.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::document::Flaw;
use crate::document::markdown::Element;

/// The most elements on a page, and separately the most rows in all its formulas.
pub const MOST_PIECES: usize = 4000;
/// The most copies of one element that are kept, on a page with too many elements. It is more than can be fused into
/// one prediction.
const MOST_COPIES: usize = 200;
/// The most characters of one paragraph that are searched for a block.
pub const LONGEST_SEARCH: usize = 50_000;
/// The most steps of the edit distance, of 64 characters each, in one alignment of formulas.
pub const MOST_ALIGNMENT_STEPS: usize = 100_000_000;
/// The most ground-truth rows plus predicted formulas that are paired on the evaluator's padded matrix.
pub const LARGEST_PADDED: usize = 400;

#[derive(Clone, Copy)]
pub enum Limit {
    Elements,
    Rows,
    Search,
    Formulas,
}

/// The first limit that a page passed.
#[derive(Default)]
pub struct Limits(Cell<Option<Limit>>);

impl Limits {
    /// Notes the limit if it is passed, and says whether it is.
    pub fn passed(&self, limit: Limit, is_passed: bool) -> bool {
        self.0.set(self.0.get().or(is_passed.then_some(limit)));
        is_passed
    }

    /// Cuts the elements down to the limit. Repeats are removed first, so that what follows a loop is still matched.
    pub fn trim_elements(&self, mut elements: Vec<Element>) -> Vec<Element> {
        if self.passed(Limit::Elements, elements.len() > MOST_PIECES) {
            let mut copies = FxHashMap::default();
            elements.retain(|element| {
                let count = copies.entry((element.category, element.content.clone())).or_insert(0);
                *count += 1;
                *count <= MOST_COPIES
            });
            elements.truncate(MOST_PIECES);
        }
        elements
    }

    pub fn flaw(&self) -> Option<Flaw> {
        let (en, zh) = match self.0.get()? {
            Limit::Elements => (
                format!("The prediction has over {MOST_PIECES} elements, so repeats and the excess were not matched."),
                format!("预测的元素超过 {MOST_PIECES} 个，重复和超出的部分未参与匹配。"),
            ),
            Limit::Rows => (
                format!("The predicted formulas have over {MOST_PIECES} rows, so some were matched whole."),
                format!("预测公式超过 {MOST_PIECES} 行，部分公式未拆分而按整体匹配。"),
            ),
            Limit::Search => (
                format!(
                    "Only the first {LONGEST_SEARCH} characters of a predicted paragraph were searched for blocks."
                ),
                format!("只在预测段落的前 {LONGEST_SEARCH} 个字符中查找了文本块。"),
            ),
            Limit::Formulas => (
                "The predicted formulas are too many or too long, so they were paired by a simpler rule.".into(),
                "预测公式过多或过长，已改用较简单的规则配对。".into(),
            ),
        };
        Some(Flaw { en, zh })
    }
}
