//! The entries of the log: batches, and the edits in them.

use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{BatchKind, Slot};
use crate::base::error::Result;
use crate::base::json::from_json;

/// The JSON of an edit that clears its field.
pub(crate) const NULL: &str = "null";
/// How many positions in the log each batch has for its edits. See `Edit::position`.
pub(crate) const POSITIONS_IN_BATCH: i64 = 1 << 32;

impl BatchKind {
    /// Whether its values came from a file or a model, and not from a person.
    pub(crate) fn is_source(self) -> bool {
        matches!(self, Self::Import | Self::Job)
    }

    pub(crate) fn is_reversal(self) -> bool {
        matches!(self, Self::Undo | Self::Redo)
    }
}

/// Edits that entered the log together.
#[derive(Debug)]
pub(crate) struct Batch {
    /// Its row number in this copy of the workspace.
    pub seq: i64,
    /// The same in every copy.
    pub id: String,
    pub kind: BatchKind,
    pub author: String,
    pub time: String,
    /// The action that it belongs to. An undo or a redo has the gesture that it takes back or brings back.
    pub gesture: String,
    /// Why it was made, if the author or the tool said.
    pub reason: String,
    /// Whether it follows no other batch, which makes it the import that created the workspace.
    pub is_first: bool,
    /// Its position in the order of all batches. A merge can change it.
    pub published: i64,
    /// The undo step that it belongs to. None if it was made in another copy.
    pub step: Option<String>,
}

impl Batch {
    /// A UUID of version 8. Batch ids were of version 4 before format 4, so the id shows a batch's age in every copy
    /// and patch.
    pub fn new_id() -> String {
        uuid::Builder::from_custom_bytes(uuid::Uuid::new_v4().into_bytes()).into_uuid().simple().to_string()
    }

    pub fn is_before_format_4(&self) -> bool {
        const VERSION_DIGIT: usize = 12;
        self.id.as_bytes().get(VERSION_DIGIT) == Some(&b'4')
    }

    /// Whether this author made it in this copy. Someone in another copy may use the same name.
    pub fn is_by(&self, author: &str) -> bool {
        self.step.is_some() && self.author == author
    }
}

/// One value that was given to one field.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    /// Its row number in this copy of the workspace.
    pub seq: i64,
    pub batch: Arc<Batch>,
    /// Its index within the batch.
    pub number: i64,
    /// The ids of the edits that it replaces, separated by spaces.
    pub replaces: String,
    /// JSON. `null` clears the field.
    pub value: String,
    /// Whether the log is read without it, as when its import was undone. `Log::mark_void` sets this.
    pub is_void: bool,
}

impl Edit {
    /// Its position in the log. It is the same in all copies that hold the same batches, but a merge can change it.
    pub fn position(&self) -> i64 {
        self.batch.published * POSITIONS_IN_BATCH + self.number
    }

    /// The same in every copy of the workspace.
    pub fn id(&self) -> String {
        format!("{}:{}", self.batch.id, self.number)
    }

    /// Whether it names `other` among the edits that it replaces.
    pub fn names(&self, other: &Self) -> bool {
        // The first test is only a shortcut, which saves formatting the id.
        self.replaces.contains(&other.batch.id) && self.replaces.split_whitespace().any(|id| id == other.id())
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(&self.value)
    }
}

/// An edit that is planned, and not yet in the log.
#[derive(Debug)]
pub(crate) struct NewEdit {
    pub slot: Slot,
    pub value: String,
    pub replaces: String,
}

impl NewEdit {
    pub fn new<'a>(slot: Slot, value: String, replaces: impl IntoIterator<Item = &'a Edit>) -> Self {
        Self { slot, value, replaces: replaces.into_iter().map(Edit::id).collect::<Vec<_>>().join(" ") }
    }
}
