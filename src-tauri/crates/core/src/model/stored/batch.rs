//! What describes a batch of edits. It is stored in the log, and in patch files.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What made a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BatchKind {
    Import,
    Edit,
    Undo,
    Redo,
    Job,
}

/// A batch without its edits, as it travels between copies of a workspace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub id: String,
    pub kind: BatchKind,
    pub author: String,
    pub time: String,
    pub gesture: String,
    pub reason: String,
    /// The ids of the log's heads when the batch was made.
    pub follows: Vec<String>,
    /// How many edits it was made with. A share holds only those on its own samples.
    pub edits: i64,
}

/// The key that marks an edit's value from which a share or a patch has cut private fields. It comes first and is true.
/// The marker is in the value itself, so that it goes into any later patch or copy too.
pub(crate) const ABRIDGED_KEY: &str = "abridged";
const ABRIDGED_PREFIX: &str = r#"{"abridged":true"#;

pub(crate) fn is_abridged(value: &[u8]) -> bool {
    value.starts_with(ABRIDGED_PREFIX.as_bytes())
}
