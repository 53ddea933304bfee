//! The append-only log of edits, in which each field is a multi-value register. Everything else in a workspace is
//! derived from it.
//!
//! An edit gives one field a value, and names the earlier edits of that field which it replaces. The edits that nothing
//! replaces are the field's heads. A field usually has one head. If two copies of a workspace edited it concurrently,
//! merging them leaves several, and all are kept. Heads that disagree are a conflict, which a person settles with an
//! edit that replaces them all. Until then every copy uses the same head, and no clock decides which.

mod conflict;
mod edit;
mod field_history;
mod graph;
mod schemes;
mod undone;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use conflict::FieldConflict;
pub(crate) use edit::{Batch, Edit, NULL, NewEdit, POSITIONS_IN_BATCH};
pub(crate) use field_history::FieldHistory;
pub(crate) use graph::{Ancestry, in_order};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use super::stored::BatchKind;
pub(crate) use super::stored::{Field, Header, Slot};
use crate::base::error::Result;
use crate::base::json::{from_json, to_json};

/// The edits of one sample. With an empty sample id, the edits of the workspace itself and of its runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub sample: String,
    /// Each slot's edits, oldest first.
    pub slots: BTreeMap<Slot, Vec<Edit>>,
}

impl Log {
    pub fn empty(sample: &str) -> Self {
        Self { sample: sample.to_owned(), slots: BTreeMap::new() }
    }

    pub fn history(&self, slot: &Slot) -> FieldHistory<'_> {
        FieldHistory(self.slots.get(slot).map_or(&[], Vec::as_slice))
    }

    pub fn histories(&self) -> impl Iterator<Item = (&Slot, FieldHistory<'_>)> {
        self.slots.iter().map(|(slot, edits)| (slot, FieldHistory(edits)))
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.slots.values().flatten()
    }

    pub fn first_edit(&self) -> Option<&Edit> {
        self.edits().min_by_key(|edit| edit.position())
    }

    /// A slot's current value, or None if it has none.
    pub fn read<T: DeserializeOwned>(&self, slot: &Slot) -> Result<Option<T>> {
        from_json(self.read_value(slot))
    }

    /// A slot's current value as JSON. Unlike `FieldHistory::value`, this reads a lapsed approval as no status.
    pub fn read_value(&self, slot: &Slot) -> &str {
        if self.has_lapsed(slot) { NULL } else { self.history(slot).value() }
    }

    fn has_lapsed(&self, slot: &Slot) -> bool {
        slot.field == Field::Status && self.has_lapsed_approval()
    }

    /// Each slot with the edit that gives it its current value.
    pub fn current(&self) -> Vec<(&Slot, &Edit)> {
        let histories = self.histories().filter(|(slot, _)| !self.has_lapsed(slot));
        histories.filter_map(|(slot, history)| Some((slot, self.winning_edit(slot, history)?))).collect()
    }

    /// Each slot with the edit in which a file or a model first filled it.
    pub fn original(&self) -> Vec<(&Slot, &Edit)> {
        self.histories().filter_map(|(slot, history)| Some((slot, history.sourced().next()?))).collect()
    }

    /// Whether the sample is in the set, which it is while it has an image.
    ///
    /// Clearing the image removes it, and so does undoing the import that brought it. A copy can also hold edits of a
    /// sample that it has not been given yet.
    pub fn is_sample(&self) -> bool {
        self.history(&Field::Image.own()).value() != NULL
    }

    /// Whether the sample was in the set, and is no longer. Giving it an image brings it back, with all its edits.
    pub fn is_removed(&self) -> bool {
        self.slots.contains_key(&Field::Image.own()) && !self.is_sample()
    }

    /// The log as it will be once a batch of this kind and gesture has made these edits.
    pub fn with(&self, edits: &[NewEdit], kind: BatchKind, gesture: &str) -> Self {
        let batch = Arc::new(Batch {
            seq: 0,
            id: String::new(),
            kind,
            author: String::new(),
            time: String::new(),
            gesture: gesture.to_owned(),
            reason: String::new(),
            is_first: false,
            // After every stored batch.
            published: i64::from(i32::MAX),
            step: None,
        });
        let mut log = self.clone();
        for (new, number) in edits.iter().zip(0..) {
            log.slots.entry(new.slot.clone()).or_default().push(Edit {
                // Negative, so that it differs from every stored edit's.
                seq: -1 - number,
                batch: batch.clone(),
                number,
                replaces: new.replaces.clone(),
                value: new.value.clone(),
                is_void: false,
            });
        }
        log.mark_undone(None);
        log
    }

    /// The log with only the edits that pass a test.
    pub fn keeping(&self, is_kept: impl Fn(&Edit) -> bool) -> Self {
        self.narrowed(|edits| edits.iter().filter(|edit| is_kept(edit)).cloned().collect())
    }

    /// The log with only those of each slot's edits that `keep` returns.
    pub fn narrowed(&self, keep: impl Fn(&[Edit]) -> Vec<Edit>) -> Self {
        let slots = self.slots.iter().map(|(slot, edits)| (slot.clone(), keep(edits)));
        let slots = slots.filter(|(_, edits)| !edits.is_empty()).collect();
        let mut log = Self { sample: self.sample.clone(), slots };
        log.mark_void();
        log
    }

    /// The edit with which a person sets a slot. It replaces every head, so it settles any conflict. None if it would
    /// change nothing.
    pub fn set(&self, slot: Slot, value: &(impl Serialize + ?Sized)) -> Option<NewEdit> {
        self.set_json(slot, to_json(value))
    }

    /// The same as `set`, for a value that is JSON already.
    pub fn set_json(&self, slot: Slot, value: String) -> Option<NewEdit> {
        let history = self.history(&slot);
        let is_change = history.value() != value || history.distinct_heads().len() > 1;
        is_change.then(|| NewEdit::new(slot, value, history.heads()))
    }
}
