//! The results of the self-check, in which a model compares an image with a rendering of its label. They are stored in
//! the log.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The value of `Field::SelfCheck`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SelfCheckResult {
    #[serde(flatten)]
    pub opinion: Opinion,
    pub model: String,
    /// The hash of what was checked, from `self_check_hash`.
    pub basis: String,
}

/// What the checking model answered.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Opinion {
    pub decision: Decision,
    pub error: Option<CheckError>,
    pub reason: String,
    /// The whole label or content, as the checker would have it.
    pub correction: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Pass,
    Fail,
    Doubt,
}

/// The kind of error that the checking model found. The names are those of the document scheme's tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CheckError {
    RegionDropped,
    RegionShifted,
    RegionsOverlap,
    RegionsMerged,
    RegionSplit,
    WrongReadingOrder,
    WrongClass,
    CharactersMisread,
    TextOmitted,
    WrongRowOrColumn,
    WrongSpan,
    WrongCellText,
    WrongFormulaSymbol,
    FormulaStructureLost,
    BrokenMarkup,
    Other,
}
