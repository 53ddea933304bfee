//! The random draws of spot checks and audits. They are stored in the log.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// The value of `Field::SpotCheck`: the labels that were drawn for a spot check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LabelDraw {
    pub id: String,
    pub seed: u32,
    /// How many samples they were drawn from.
    pub population: usize,
    /// The samples in the order drawn, each with the SHA-256 that its label had then.
    pub labels: IndexMap<String, String>,
    /// How many labels earlier spot checks had checked and sent back for rework. None in an older draw, which did not
    /// leave checked labels out.
    #[serde(default)]
    pub sent_back_before: Option<usize>,
}

/// The value of `Field::Audit`: the verdicts that were drawn from one run. A later draw adds to an earlier one.
#[derive(Serialize, Deserialize)]
pub(crate) struct VerdictDraw {
    pub seed: u32,
    /// How many verdicts the run had.
    pub population: usize,
    /// The samples in the order drawn, each with whether a person had marked it already.
    pub samples: IndexMap<String, bool>,
}
