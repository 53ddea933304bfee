//! Reading edits: which still stand, which one counts, and what a new one replaces.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use serde::Serialize;

use super::{Batch, BatchKind, Edit, Field, NULL, NewEdit, Slot};
use crate::base::error::Result;
use crate::base::json::to_json;

/// The edits of one slot, oldest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldHistory<'a>(pub &'a [Edit]);

impl<'a> FieldHistory<'a> {
    /// The edits that no other replaces, the one that counts first.
    ///
    /// A person's value goes before a file's, and the rest go by id: every copy chooses alike, and no clock has a say.
    pub fn heads(self) -> Vec<&'a Edit> {
        if self.0.len() < 2 {
            return self.in_force().collect();
        }
        // An edit that replaces a void one also replaces what that did.
        let replaced: HashSet<&str> = match self.0.iter().any(|edit| edit.is_void) {
            true => self.lineage(self.in_force()),
            false => self.0.iter().flat_map(|edit| edit.replaces.split_whitespace()).collect(),
        };
        let (outdated, mut heads): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|edit| !replaced.is_empty() && replaced.contains(edit.id().as_str()));
        // Two copies that each took in one file hold its values twice, and an edit of either is an edit of both.
        let is_as_filed = |edit: &Edit| edit.batch.kind.is_source() && edit.replaces.is_empty();
        heads.retain(|head| {
            let is_twin = |old: &&Edit| is_as_filed(old) && old.value == head.value;
            !head.is_void && (!is_as_filed(head) || !outdated.iter().any(is_twin))
        });
        if heads.len() > 1 {
            let is_standing = |head: &&Edit| !heads.iter().any(|other| self.is_withdrawn(head, other));
            heads = Some(heads.iter().copied().filter(is_standing).collect::<Vec<_>>())
                .filter(|left| !left.is_empty())
                .unwrap_or(heads);
        }
        heads.sort_by_key(|edit| (edit.batch.kind.is_source(), &edit.batch.id, edit.number));
        heads
    }

    /// Whether `head` only undoes its author's work since they parted from `other`, and so has nothing against that.
    fn is_withdrawn(self, head: &Edit, other: &Edit) -> bool {
        if head.batch.kind != BatchKind::Undo || head.batch.id == other.batch.id || head.value == other.value {
            return false;
        }
        let shared = &self.lineage([head]) & &self.lineage([other]);
        head.value == self.0.iter().rfind(|edit| shared.contains(&*edit.id())).map_or(NULL, |edit| &edit.value)
    }

    /// The ids of the edits that these replace, directly or through others.
    pub fn lineage(self, edits: impl IntoIterator<Item = &'a Edit>) -> HashSet<&'a str> {
        let (mut next, mut found) = (Vec::from_iter(edits), HashSet::new());
        if next.iter().all(|edit| edit.replaces.is_empty()) {
            return found;
        }
        let by_id: HashMap<String, &Edit> = self.0.iter().map(|edit| (edit.id(), edit)).collect();
        while let Some(edit) = next.pop() {
            let new = edit.replaces.split_whitespace().filter(|id| found.insert(*id));
            next.extend(new.filter_map(|id| by_id.get(id).copied()));
        }
        found
    }

    /// In the order in which the edit names them.
    pub fn replaced_by(self, edit: &Edit) -> impl Iterator<Item = &'a Edit> + use<'a> {
        let named = edit.replaces.split_whitespace().filter_map(|id| self.0.iter().find(|old| old.id() == id));
        Vec::from_iter(named).into_iter()
    }

    /// Those that are not void, whether or not they have been replaced.
    pub fn in_force(self) -> impl DoubleEndedIterator<Item = &'a Edit> {
        self.0.iter().filter(|edit| !edit.is_void)
    }

    /// One head for each stored value. `Dispute` says whether they are a conflict.
    pub fn distinct_heads(self) -> Vec<&'a Edit> {
        let (mut heads, mut seen) = (self.heads(), HashSet::new());
        if heads.len() > 1 {
            heads.retain(|edit| seen.insert(&edit.value));
        }
        heads
    }

    pub fn current(self) -> Option<&'a Edit> {
        self.heads().first().copied()
    }

    pub fn value(self) -> &'a str {
        self.current().map_or(NULL, |edit| &edit.value)
    }

    /// Whether a person has left the field with another value than the files gave it.
    pub fn is_edited(self) -> bool {
        self.current().is_some_and(|edit| !edit.batch.kind.is_source() && edit.value != self.last_sourced())
    }

    /// The value that an import or a job last gave it.
    pub fn last_sourced(self) -> &'a str {
        self.sourced().next_back().map_or(NULL, |edit| &edit.value)
    }

    /// What imports and jobs brought, but for those that were undone.
    pub fn sourced(self) -> impl DoubleEndedIterator<Item = &'a Edit> {
        self.in_force().filter(|edit| edit.batch.kind.is_source())
    }
}

/// The edits of one sample, or of the workspace and its runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Log {
    pub sample: String,
    pub slots: BTreeMap<Slot, Vec<Edit>>,
}

impl Log {
    pub fn empty(sample: &str) -> Self {
        Self { sample: sample.to_owned(), slots: BTreeMap::new() }
    }

    pub fn trail(&self, slot: &Slot) -> FieldHistory<'_> {
        FieldHistory(self.slots.get(slot).map_or(&[], Vec::as_slice))
    }

    pub fn trails(&self) -> impl Iterator<Item = (&Slot, FieldHistory<'_>)> {
        self.slots.iter().map(|(slot, edits)| (slot, FieldHistory(edits)))
    }

    /// The JSON that counts. Unlike the trail's, it has no approval that was given for something else.
    pub fn read_value(&self, slot: &Slot) -> &str {
        if self.has_lapsed(slot) { NULL } else { self.trail(slot).value() }
    }

    fn has_lapsed(&self, slot: &Slot) -> bool {
        slot.field == Field::Status && self.has_lapsed_approval()
    }

    /// The value that counts, or None where there is none.
    pub fn read<T: serde::de::DeserializeOwned>(&self, slot: &Slot) -> Result<Option<T>> {
        crate::base::json::from_json(self.read_value(slot))
    }

    pub fn first_edit(&self) -> Option<&Edit> {
        self.edits().min_by_key(|edit| edit.place())
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.slots.values().flatten()
    }

    /// Whether it is in the set. Clearing a sample's image removes it, and so does undoing the import that brought it.
    /// A copy can also hold edits on a sample that it has yet to be given.
    pub fn is_sample(&self) -> bool {
        self.trail(&Field::Image.own()).value() != NULL
    }

    /// Whether it was in the set, and is no longer. Giving it an image brings it back, with its work.
    pub fn is_removed(&self) -> bool {
        self.slots.contains_key(&Field::Image.own()) && !self.is_sample()
    }

    /// As it will be once a batch of this kind and gesture has made these edits.
    pub fn with(&self, edits: &[NewEdit], kind: BatchKind, gesture: &str) -> Self {
        let [id, author, time, reason] = <[String; 4]>::default();
        let (published, gesture) = (i64::from(i32::MAX), gesture.to_owned());
        let batch =
            Arc::new(Batch { seq: 0, id, kind, author, time, gesture, reason, is_first: false, published, step: None });
        let mut log = self.clone();
        for (NewEdit { slot, value, replaces }, number) in edits.iter().zip(0..) {
            let (batch, replaces, value) = (batch.clone(), replaces.clone(), value.clone());
            let edit = Edit { seq: -1 - number, batch, number, replaces, value, is_void: false };
            log.slots.entry(slot.clone()).or_default().push(edit);
        }
        log.mark_undone(None);
        log
    }

    pub fn keeping(&self, is_kept: impl Fn(&Edit) -> bool) -> Self {
        self.narrowed(|edits| edits.iter().filter(|edit| is_kept(edit)).cloned().collect())
    }

    /// With what `keep` leaves of each slot's edits.
    pub fn narrowed(&self, keep: impl Fn(&[Edit]) -> Vec<Edit>) -> Self {
        let slots = self.slots.iter().map(|(slot, edits)| (slot.clone(), keep(edits)));
        let mut log =
            Self { sample: self.sample.clone(), slots: slots.filter(|(_, edits)| !edits.is_empty()).collect() };
        log.mark_void();
        log
    }

    pub fn current(&self) -> Vec<(&Slot, &Edit)> {
        let trails = self.trails().filter(|(slot, _)| !self.has_lapsed(slot));
        trails.filter_map(|(slot, trail)| Some((slot, self.winning_edit(slot, trail)?))).collect()
    }

    /// Each slot as a file or a model first filled it.
    pub fn original(&self) -> Vec<(&Slot, &Edit)> {
        self.trails().filter_map(|(slot, trail)| Some((slot, trail.sourced().next()?))).collect()
    }

    /// A person's decision. It settles any conflict, and is dropped if it changes nothing.
    pub fn set(&self, slot: Slot, value: &(impl Serialize + ?Sized)) -> Option<NewEdit> {
        self.set_json(slot, to_json(value))
    }

    pub fn set_json(&self, slot: Slot, value: String) -> Option<NewEdit> {
        let trail = self.trail(&slot);
        let changes = trail.value() != value || trail.distinct_heads().len() > 1;
        changes.then(|| NewEdit::new(slot, value, trail.heads()))
    }
}
