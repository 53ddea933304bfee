//! What becomes of the values that a source states for one sample, and of those that it no longer states.
//! None of them replaces what a person decided.

use std::collections::BTreeSet;

use serde::Serialize;

use super::outcomes::Outcome;
use super::provenance::Provenance;
use crate::base::json::to_json;
use crate::model::log::{BatchKind, Edit, Field, Log, NULL, NewEdit, Slot};

/// Whether a person has left any of these fields with another value than the files gave it.
pub(super) fn has_edits(log: &Log, among: impl Fn(&Slot) -> bool) -> bool {
    log.trails().any(|(slot, trail)| among(slot) && trail.is_edited())
}

/// How far a value that the field has had before is taken for old news.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repeats {
    /// The user asked for these very values.
    Apply,
    /// A file that has not changed is no news, whatever another source has brought since.
    SkipUnchanged,
    /// An export that comes back holds what the field was at some time, and only another value is news.
    SkipEarlier,
}

pub(super) struct Offers<'a> {
    pub log: &'a Log,
    pub provenance: &'a Provenance,
    pub repeats: Repeats,
    pub edits: Vec<NewEdit>,
    pub outcomes: BTreeSet<Outcome>,
    stated: BTreeSet<Slot>,
}

impl<'a> Offers<'a> {
    pub fn new(log: &'a Log, provenance: &'a Provenance, repeats: Repeats) -> Self {
        Self { log, provenance, repeats, edits: Vec::new(), outcomes: BTreeSet::new(), stated: BTreeSet::new() }
    }

    /// Keeps the field from being withdrawn.
    pub fn state(&mut self, slot: &Slot) {
        if self.log.slots.contains_key(slot) {
            self.stated.insert(slot.clone());
        }
    }

    pub fn offer(&mut self, slot: Slot, value: &(impl Serialize + ?Sized)) {
        self.offer_json(slot, to_json(value));
    }

    pub fn offer_json(&mut self, slot: Slot, value: String) {
        let is_news = self.is_news(&slot, |known| known == value);
        self.take_if(is_news, slot, value);
    }

    /// `is_same` says whether a value in the log is, for this purpose, the one on offer.
    pub fn offer_unless(&mut self, slot: Slot, value: String, is_same: impl Fn(&str) -> bool) {
        let is_news = self.is_news(&slot, is_same);
        self.take_if(is_news, slot, value);
    }

    pub fn is_news(&self, slot: &Slot, is_same: impl Fn(&str) -> bool) -> bool {
        let trail = self.log.trail(slot);
        if is_same(trail.value()) || is_same(trail.last_sourced()) {
            return false;
        }
        let has_it = |edit: &Edit| is_same(&edit.value);
        let last_own = trail.sourced().rfind(|edit| self.provenance.of_batch(&edit.batch).replaces);
        let is_undone = |edit: &Edit| trail.0.iter().any(|it| it.batch.kind == BatchKind::Undo && it.names(edit));
        // A person's earlier text may have been copied into the source, and they have gone on since.
        let was_typed = |edit: &Edit| edit.batch.kind == BatchKind::Edit && has_it(edit) && !is_undone(edit);
        match self.repeats {
            Repeats::Apply => true,
            Repeats::SkipUnchanged => {
                !(last_own.is_some_and(has_it) || trail.is_edited() && trail.0.iter().any(was_typed))
            }
            Repeats::SkipEarlier => !trail.in_force().any(has_it),
        }
    }

    /// Where a person has changed the value too, both stand, as a conflict.
    fn take_if(&mut self, is_news: bool, slot: Slot, value: String) {
        self.state(&slot);
        if !is_news {
            return;
        }
        let trail = self.log.trail(&slot);
        let (mut replaced, standing) = (trail.heads(), trail.heads().len());
        // Whoever corrected a text in an export had the exported one in front of them.
        let is_revised = self.repeats == Repeats::SkipEarlier && matches!(slot.field, Field::Label | Field::Content);
        let was_exported = |edit: &Edit| is_revised && self.provenance.exported_batches.contains(&edit.batch.seq);
        replaced.retain(|edit| edit.batch.kind.is_source() || edit.value == trail.last_sourced() || was_exported(edit));
        if standing > 0 && !slot.field.is_bookkeeping() {
            let outcome = if replaced.len() == standing { Outcome::Replaced } else { Outcome::Conflict };
            self.outcomes.extend((outcome == Outcome::Conflict || trail.value() != NULL).then_some(outcome));
        }
        if replaced.is_empty() {
            // The file's earlier value is what both sides changed, so it is named as their ancestor.
            replaced.extend(trail.sourced().next_back());
        }
        self.edits.push(NewEdit::new(slot, value, replaced));
    }

    /// A label for a person to accept or reject. One that they have decided on is not proposed again.
    pub fn propose(&mut self, source: &str, label: &str) {
        let (slot, value) = (Field::Proposal(source.to_owned()).own(), to_json(label));
        self.state(&slot);
        if self.log.trail(&slot).last_sourced() != value {
            self.edits.extend(self.log.set_json(slot, value));
            self.outcomes.insert(Outcome::Proposed);
        }
    }

    /// Whether the same files gave a value `among` these before, and have not stated it now.
    pub fn has_left_out(&self, among: impl Fn(&Slot) -> bool) -> bool {
        let is_ours = |edit: &Edit| edit.value != NULL && self.provenance.of_batch(&edit.batch).withdraws;
        let mut unstated = self.log.trails().filter(|(slot, _)| !self.stated.contains(slot) && among(slot));
        unstated.any(|(_, trail)| trail.sourced().next_back().is_some_and(is_ours))
    }

    /// Takes back each value `among` these that this source gave and has not stated now, which leaves another source's
    /// or none. `is_relied_on` says where a person's work rests on a value that they did not change.
    pub fn withdraw(&mut self, among: impl Fn(&Slot) -> bool, is_relied_on: impl Fn(&Slot) -> bool) {
        // An export holds only what was chosen for it.
        if self.repeats == Repeats::SkipEarlier {
            return;
        }
        for (slot, trail) in self.log.trails().filter(|(slot, _)| !self.stated.contains(slot) && among(slot)) {
            let earlier = trail.sourced().rfind(|edit| !self.provenance.of_batch(&edit.batch).replaces);
            let earlier = earlier.map_or(NULL, |edit| &edit.value);
            let is_left = |value: &str| value == NULL || value == earlier;
            let given = trail.sourced().next_back().filter(|edit| !is_left(&edit.value) && !is_left(trail.value()));
            if !given.is_some_and(|edit| self.provenance.of_batch(&edit.batch).withdraws) {
                continue;
            }
            if trail.distinct_heads().len() > 1 || trail.is_edited() || is_relied_on(slot) {
                self.outcomes.insert(Outcome::WithdrawnButKept);
            } else {
                self.edits.push(NewEdit::new(slot.clone(), earlier.into(), trail.heads()));
                self.outcomes.insert(Outcome::Withdrawn);
            }
        }
    }
}
