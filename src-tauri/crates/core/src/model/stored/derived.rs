//! The values of the derived rows, which serve lists, filters and scores. They are stored, but can be rebuilt from the
//! log: after any change here, raise `DERIVATION`.

use std::collections::BTreeMap;

use errata_metrics::prediction_fault::PredictionFault;
use errata_metrics::tally::Tally;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Status;

/// The version of the way in which rows are derived. A workspace that was derived in another way rebuilds its rows.
///
/// Raise it whenever the same log would give other rows: after a change to this file, to `store/derive.rs`, to the
/// order of `Count`, or to the built-in judge.
pub(crate) const DERIVATION: u32 = 6;

/// A yes-or-no property of a sample, or of one run's result on it. Each is one stored bit, and its number here is the
/// bit's position. The index `result_touched` depends on those of `stale` and `overridden`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    Severe = 0,
    Stale = 1,
    Overridden = 2,
    /// There is no verdict.
    Missing = 3,
    /// There is no prediction.
    Unpredicted = 4,
    /// The prediction is not directly usable.
    Unusable = 5,
    /// The prediction differs from the label.
    Inexact = 6,
    /// The judge asked for a person.
    Flagged = 7,
    Unlabelled = 8,
    /// It counts against the completion rate.
    Incomplete = 9,
    Labelled = 10,
    ModelMade = 11,
    Proposed = 12,
    /// This and the next three are the kinds of `PredictionFault`.
    Empty = 13,
    Refusal = 14,
    Loop = 15,
    CutShort = 16,
}

impl From<PredictionFault> for Flag {
    fn from(fault: PredictionFault) -> Self {
        match fault {
            PredictionFault::Empty => Self::Empty,
            PredictionFault::Refusal => Self::Refusal,
            PredictionFault::Loop => Self::Loop,
            PredictionFault::CutShort => Self::CutShort,
        }
    }
}

/// The value of a `flags` column that has these flags set.
pub(crate) fn flag_bits(flags: impl IntoIterator<Item = Flag>) -> i64 {
    flags.into_iter().fold(0, |bits, flag| bits | 1 << flag as u8)
}

/// A sample's attributes: each name with its values.
pub(crate) type Attributes = BTreeMap<String, Vec<String>>;

/// Whole-number sums over some samples, from which every score follows. Each row of the table `tally` holds one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    /// The counts that depend on no run, such as the number of samples.
    pub set: Tally,
    pub states: BTreeMap<State, i64>,
    /// By run id, then by judge key. The empty judge key holds the counts that need no judge.
    pub runs: BTreeMap<String, BTreeMap<String, Tally>>,
    /// Only under a scheme for documents. The empty key holds what an empty prediction scores, and a run's id holds how
    /// that run differs from it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub pages: BTreeMap<String, Groups>,
}

/// In place of a judge key in `Totals::runs`: the part of the built-in judge's tally that is for missing predictions.
pub(crate) const UNANSWERED: &str = " unanswered";

/// What `Totals::states` counts samples by. One sample can be in several states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
    Unlabelled,
    Conflicted,
    #[serde(untagged)]
    Is(Status),
}

/// Page measures by group. The empty key holds those of whole pages, and a key `name: value` those of the matches whose
/// block has that attribute.
pub(crate) type Groups = BTreeMap<String, Measures>;

/// The key in a run's `Groups` that sums only the pages which the run has predicted.
pub(crate) const PREDICTED: &str = "predicted";

/// A sum in fixed point and a count for each page figure, in this order: text edit distance, formula CDM, formula edit
/// distance, table TEDS, table TEDS-S, table edit distance, reading order edit distance, layout IoU, and the content
/// scores of formulas and of tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measures(pub [[i64; 2]; 10]);

/// The totals of samples that have one category and one difficulty. An empty name means that they have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub category: String,
    pub difficulty: String,
    pub sheet: Totals,
}

/// What one sample adds to the totals, as it is now and as first imported. Each row of the table `share` holds one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SampleTally {
    pub current: Cell,
    /// None while it scores the same as `current`.
    pub original: Option<Cell>,
}
