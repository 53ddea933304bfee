//! What an import reports.

use serde::Serialize;
use ts_rs::TS;

use crate::base::message::Notice;
use crate::formats::survey::PlanRow;
use crate::model::stored::SourceFormat;

/// What the survey of a source found.
#[derive(Clone, Debug, Serialize, TS)]
pub struct SurveyReport {
    pub format: SourceFormat,
    pub plan: Vec<PlanRow>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ImportReport {
    pub format: SourceFormat,
    pub scheme: String,
    pub samples: usize,
    pub new_samples: usize,
    pub labelled: usize,
    /// The values that are new to the workspace.
    pub changes: usize,
    /// The samples that left the set, because the source has dropped them.
    pub removed_samples: usize,
    /// The samples in which a value was cleared, because the source has withdrawn it.
    pub withdrawn: usize,
    /// The labels that became proposals, because another source gave the sample's.
    pub proposed: usize,
    /// Each part of the source, with its role. Empty if only runs were added.
    pub plan: Vec<PlanRow>,
    pub runs: Vec<RunReport>,
    pub notices: Vec<Notice>,
    /// A free name beside the source.
    pub suggested_workspace: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunReport {
    pub name: String,
    pub is_new: bool,
    pub predictions: usize,
    pub verdicts: usize,
    pub unmatched: usize,
}
