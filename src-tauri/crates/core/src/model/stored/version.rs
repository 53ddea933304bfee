//! A frozen version, with the validation findings that it was frozen with. It is stored in the log.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The value of `Field::Version`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Frozen {
    pub version: Version,
    /// The heads of the log when it was frozen. The version holds these batches and all that they follow.
    pub heads: Vec<String>,
    /// The findings that were waived, and the warnings.
    pub findings: Vec<KeptFinding>,
    pub odd_images: OddImages,
    /// Each statement file as it was then, in hexadecimal.
    pub statements: BTreeMap<String, String>,
    /// A hash of all that the version holds. Workspaces of format 3 and earlier stored none.
    pub digest: Option<String>,
}

/// What people are shown of a frozen version.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Version {
    pub name: String,
    pub dataset_id: String,
    pub note: String,
    pub author: String,
    pub time: String,
    pub samples: usize,
    /// The source's licence, README and the like, which its release carries.
    pub statements: Vec<String>,
}

/// The images that did not match the log, by sample: the SHA-256 that was found, or None for a missing file.
pub(crate) type OddImages = BTreeMap<String, Option<String>>;

/// A validation finding, as a version keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KeptFinding {
    pub kind: FindingKind,
    pub message: String,
    pub samples: Vec<String>,
    pub waiver: Option<Waiver>,
}

/// What a validation finding is about. Findings are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    MissingImage,
    UnreadableImage,
    ChangedImage,
    HashMismatch,
    NoLabel,
    EmptyLabel,
    DuplicateId,
    DuplicateImage,
    TrainOverlap,
    MissingRecords,
    SurplusRecords,
    MixedJudges,
    DifferentLabels,
    NearDuplicateImage,
    NearTrainOverlap,
    SelfCheck,
}

/// A person's decision that a finding may stay. `Field::Waiver` stores the reason, and its batch names the author.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Waiver {
    pub reason: String,
    pub author: String,
}
