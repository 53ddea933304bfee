//! Planning the edits of one sample's log, field by field.
//!
//! A source *offers* each value that it states, and the value becomes an edit only if it is new. A value that the
//! source no longer states is *withdrawn*. Neither replaces what a person decided.

use std::collections::BTreeSet;

use serde::Serialize;

use super::outcomes::SampleOutcome;
use crate::base::json::to_json;
use crate::features::import::matching::provenance::Provenance;
use crate::model::log::{BatchKind, Edit, Field, Log, NULL, NewEdit, Slot};

/// What is done with an offered value that the field has had before.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeats {
    /// It is applied, because the user asked for these very values.
    Apply,
    /// It is skipped if this source gave it last time, whatever another source has brought since.
    SkipUnchanged,
    /// It is always skipped. This is for an export that comes back, which holds what the field was at some time.
    SkipEarlier,
}

pub(super) struct EditPlanner<'a> {
    pub log: &'a Log,
    pub provenance: &'a Provenance,
    pub repeats: Repeats,
    pub edits: Vec<NewEdit>,
    pub outcomes: BTreeSet<SampleOutcome>,
    /// The fields of the log that the source has stated in this import.
    stated: BTreeSet<Slot>,
}

impl<'a> EditPlanner<'a> {
    pub fn new(log: &'a Log, provenance: &'a Provenance, repeats: Repeats) -> Self {
        Self { log, provenance, repeats, edits: Vec::new(), outcomes: BTreeSet::new(), stated: BTreeSet::new() }
    }

    /// Keeps the field from being withdrawn.
    pub fn mark_stated(&mut self, slot: &Slot) {
        if self.log.slots.contains_key(slot) {
            self.stated.insert(slot.clone());
        }
    }

    pub fn offer(&mut self, slot: Slot, value: &(impl Serialize + ?Sized)) {
        self.offer_json(slot, to_json(value));
    }

    pub fn offer_json(&mut self, slot: Slot, value: String) {
        self.mark_stated(&slot);
        if self.is_new(&slot, |known| known == value) {
            self.add_edit(slot, value);
        }
    }

    /// `is_same` says whether a value in the log counts as equal to the offered one.
    pub fn offer_unless_same(&mut self, slot: Slot, value: String, is_same: impl Fn(&str) -> bool) {
        self.mark_stated(&slot);
        if self.is_new(&slot, is_same) {
            self.add_edit(slot, value);
        }
    }

    /// Whether a value would be an edit. `is_same` compares it with one in the log.
    pub fn is_new(&self, slot: &Slot, is_same: impl Fn(&str) -> bool) -> bool {
        let history = self.log.history(slot);
        if is_same(history.value()) || is_same(history.last_sourced()) {
            return false;
        }
        let has_it = |edit: &Edit| is_same(&edit.value);
        match self.repeats {
            Repeats::Apply => true,
            Repeats::SkipUnchanged => {
                let last_own = history.sourced().rfind(|edit| self.provenance.of_batch(&edit.batch).replaces);
                let is_undone = |edit: &Edit| {
                    history.0.iter().any(|later| later.batch.kind == BatchKind::Undo && later.names(edit))
                };
                // A person's earlier text may have been copied into the source, and they have edited it since.
                let was_typed = |edit: &Edit| edit.batch.kind == BatchKind::Edit && has_it(edit) && !is_undone(edit);
                !(last_own.is_some_and(has_it) || (history.is_edited() && history.0.iter().any(was_typed)))
            }
            Repeats::SkipEarlier => !history.in_force().any(has_it),
        }
    }

    /// The edit replaces imported values. If a person has changed the field too, both values stand, as a conflict.
    fn add_edit(&mut self, slot: Slot, value: String) {
        let history = self.log.history(&slot);
        let mut replaced = history.heads();
        let head_count = replaced.len();
        // Whoever corrected a text in an export could see the exported one, so the correction replaces that too.
        let is_correction = self.repeats == Repeats::SkipEarlier && matches!(slot.field, Field::Label | Field::Content);
        let was_seen = |edit: &Edit| is_correction && self.provenance.exported_batches.contains(&edit.batch.seq);
        replaced.retain(|edit| edit.batch.kind.is_source() || edit.value == history.last_sourced() || was_seen(edit));
        if head_count > 0 && !slot.field.is_bookkeeping() {
            if replaced.len() < head_count {
                self.outcomes.insert(SampleOutcome::Conflict);
            } else if history.value() != NULL {
                self.outcomes.insert(SampleOutcome::Replaced);
            }
        }
        if replaced.is_empty() {
            // The file's earlier value is what both sides changed, so it is named as their common ancestor.
            replaced.extend(history.sourced().next_back());
        }
        self.edits.push(NewEdit::new(slot, value, replaced));
    }

    /// Adds a label for a person to accept or reject. One that they have decided on is not proposed again.
    pub fn propose(&mut self, source: &str, label: &str) {
        let slot = Field::Proposal(source.to_owned()).own();
        let value = to_json(label);
        self.mark_stated(&slot);
        if self.log.history(&slot).last_sourced() != value {
            self.edits.extend(self.log.set_json(slot, value));
            self.outcomes.insert(SampleOutcome::Proposed);
        }
    }

    /// Whether the same files gave a value to a field `among` these before, and have not stated it now.
    pub fn has_left_out(&self, among: impl Fn(&Slot) -> bool) -> bool {
        let is_ours = |edit: &Edit| edit.value != NULL && self.provenance.of_batch(&edit.batch).withdraws;
        let mut unstated = self.log.histories().filter(|(slot, _)| !self.stated.contains(slot) && among(slot));
        unstated.any(|(_, history)| history.sourced().next_back().is_some_and(is_ours))
    }

    /// Withdraws each value `among` these fields that this source gave and has not stated now. The field goes back to
    /// another source's value, or to none. A value stays if a person changed it, or if their work `is_relied_on` it.
    pub fn withdraw(&mut self, among: impl Fn(&Slot) -> bool, is_relied_on: impl Fn(&Slot) -> bool) {
        // An export holds only what was chosen for it, so its silence means nothing.
        if self.repeats == Repeats::SkipEarlier {
            return;
        }
        for (slot, history) in self.log.histories().filter(|(slot, _)| !self.stated.contains(slot) && among(slot)) {
            let Some(last_imported) = history.sourced().next_back() else { continue };
            let of_another_source = history.sourced().rfind(|edit| !self.provenance.of_batch(&edit.batch).replaces);
            let fallback = of_another_source.map_or(NULL, |edit| &edit.value);
            let needs_no_change = |value: &str| value == NULL || value == fallback;
            if needs_no_change(&last_imported.value)
                || needs_no_change(history.value())
                || !self.provenance.of_batch(&last_imported.batch).withdraws
            {
                continue;
            }
            if history.distinct_heads().len() > 1 || history.is_edited() || is_relied_on(slot) {
                self.outcomes.insert(SampleOutcome::WithdrawnButKept);
            } else {
                self.edits.push(NewEdit::new(slot.clone(), fallback.into(), history.heads()));
                self.outcomes.insert(SampleOutcome::Withdrawn);
            }
        }
    }
}
