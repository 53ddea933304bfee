//! The three kinds of line in a patch. They are stored in users' files, so their keys must stay.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::base::json::to_json;
use crate::features::output::OutputRecord;
use crate::model::log::Header;

/// The version of the patch format.
pub(super) const FORMAT: u32 = 1;

/// The first line.
#[derive(Serialize, Deserialize)]
pub(super) struct Title {
    /// The version of the format.
    pub errata_patch: u32,
    /// The ids of the imports that made the workspace.
    pub workspace: Vec<String>,
    pub batches: usize,
    #[serde(skip_deserializing)]
    pub written_by: Option<OutputRecord>,
}

/// A batch. The lines of its edits follow it.
#[derive(Serialize, Deserialize)]
pub(super) struct BatchLine {
    pub batch: Header,
    pub check: String,
}

/// An edit. Its number in the batch is its place under the batch's line.
#[derive(Serialize, Deserialize)]
pub(super) struct PatchEdit {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sample: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub region: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub run: String,
    pub field: String,
    pub value: Box<RawValue>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub replaces: String,
}

/// The checksum of a batch's lines. A batch has the same id in every copy, so one that was changed on the way would make
/// two workspaces differ for good.
pub(super) fn checksum(header: &Header, edits: &[PatchEdit]) -> String {
    let mut hasher = Sha256::new_with_prefix(to_json(header));
    for edit in edits {
        hasher.update(to_json(edit));
    }
    hex::encode(&hasher.finalize()[..8])
}
