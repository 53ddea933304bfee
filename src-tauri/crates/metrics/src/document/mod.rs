//! Document pages, tables and formulas, scored as the OmniDocBench v1.6 evaluator scores them. docs/page-scores.md is
//! the manual.
//!
//! [`page`] runs the steps: [`markdown`] splits a prediction into elements, [`normalise`] gives their normal forms,
//! [`matching`] pairs them with the ground truth, and [`table`] and [`cdm`] score the pairs. These emulate the
//! evaluator, down to its [`quirks`], so their logic must not be improved. [`single`], [`content`], [`votes`], [`excerpt`],
//! [`layout`] and the table editor's grid are not part of the evaluator.

pub mod cdm;
mod cell_votes;
pub mod content;
pub mod excerpt;
pub mod layout;
pub mod markdown;
pub mod matching;
pub mod normalise;
pub mod page;
pub mod quirks;
pub mod single;
mod symbol_votes;
pub mod table;
pub mod votes;

use serde::Serialize;
use ts_rs::TS;

/// Why markup could not be read as it stands. It still gets a score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Flaw {
    pub en: String,
    pub zh: String,
}
