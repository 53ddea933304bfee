//! The append-only log. Everything else in a workspace is a reading of it.

mod conflict;
mod field_history;
mod graph;
mod schemes;
mod undone;

use std::sync::Arc;

pub(crate) use conflict::Dispute;
pub(crate) use field_history::{FieldHistory, Log};
pub(crate) use graph::{Ancestry, in_order};
use serde::de::DeserializeOwned;

pub use super::stored::BatchKind;
pub(crate) use super::stored::{Field, Header, Slot};
use crate::base::error::Result;
use crate::base::json::from_json;

impl BatchKind {
    /// What files and models brought in, as against what a person decided.
    pub(crate) fn is_source(self) -> bool {
        matches!(self, Self::Import | Self::Job)
    }

    pub(crate) fn is_reversal(self) -> bool {
        matches!(self, Self::Undo | Self::Redo)
    }
}

#[derive(Debug)]
pub(crate) struct Batch {
    pub seq: i64,
    pub id: String,
    pub kind: BatchKind,
    pub author: String,
    pub time: String,
    /// An undo or redo carries the gesture that it takes back or brings back.
    pub gesture: String,
    /// Why, if the author or the tool said.
    pub reason: String,
    /// It follows no other batch, so it is the import that made the workspace.
    pub is_first: bool,
    pub published: i64,
    /// What `undo` takes it back with. None if it was made in another copy.
    pub step: Option<String>,
}

impl Batch {
    /// A UUID of version 8. Before format 4 they were of version 4, which tells the two apart in every copy and patch.
    pub fn new_id() -> String {
        uuid::Builder::from_custom_bytes(uuid::Uuid::new_v4().into_bytes()).into_uuid().simple().to_string()
    }

    pub fn is_before_format_4(&self) -> bool {
        const VERSION_DIGIT: usize = 12;
        self.id.as_bytes().get(VERSION_DIGIT) == Some(&b'4')
    }

    /// Someone in another copy may go by the same name, so this holds only for a batch that was made in this one.
    pub fn is_by(&self, author: &str) -> bool {
        self.step.is_some() && self.author == author
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub seq: i64,
    pub batch: Arc<Batch>,
    pub number: i64,
    pub replaces: String,
    /// JSON. `null` clears the field.
    pub value: String,
    /// It gives the field no value, as when its import was undone. `Log::mark_void` works this out.
    pub is_void: bool,
}

pub(crate) const NULL: &str = "null";
pub(crate) const PLACES_IN_BATCH: i64 = 1 << 32;

impl Edit {
    /// Orders edits alike in all copies that hold the same batches. A merge can change it.
    pub fn place(&self) -> i64 {
        self.batch.published * PLACES_IN_BATCH + self.number
    }

    /// The same in every copy of the workspace.
    pub fn id(&self) -> String {
        format!("{}:{}", self.batch.id, self.number)
    }

    /// Whether `other` is among those that it replaces.
    pub fn names(&self, other: &Self) -> bool {
        self.replaces.contains(&other.batch.id) && self.replaces.split_whitespace().any(|id| id == other.id())
    }

    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(&self.value)
    }
}

/// An edit on its way into the log.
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
