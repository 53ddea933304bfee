//! One field's edits, read as a multi-value register: which edits are its heads, and which head gives its value.

use std::collections::{HashMap, HashSet};

use super::{BatchKind, Edit, NULL};

/// The edits of one slot, oldest first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldHistory<'a>(pub &'a [Edit]);

impl<'a> FieldHistory<'a> {
    /// The edits that no other replaces. The first gives the field its value.
    ///
    /// A person's edit comes before a file's, and the rest are ordered by id. So every copy chooses the same one, and
    /// no clock is involved.
    pub fn heads(self) -> Vec<&'a Edit> {
        if self.0.len() < 2 {
            return self.in_force().collect();
        }
        let replaced_ids = self.replaced_ids();
        let is_replaced = |edit: &&Edit| !replaced_ids.is_empty() && replaced_ids.contains(edit.id().as_str());
        let (replaced, mut heads): (Vec<_>, Vec<_>) = self.0.iter().partition(is_replaced);

        // If two copies each imported one file, the log holds its values twice. Replacing either replaces both.
        let is_first_import = |edit: &Edit| edit.batch.kind.is_source() && edit.replaces.is_empty();
        let has_replaced_duplicate = |head: &Edit| {
            is_first_import(head) && replaced.iter().any(|old| is_first_import(old) && old.value == head.value)
        };
        heads.retain(|head| !head.is_void && !has_replaced_duplicate(head));

        if heads.len() > 1 {
            let is_withdrawn = |head: &Edit| heads.iter().any(|other| self.is_withdrawn(head, other));
            let remaining: Vec<&Edit> = heads.iter().copied().filter(|head| !is_withdrawn(head)).collect();
            if !remaining.is_empty() {
                heads = remaining;
            }
        }
        heads.sort_by_key(|edit| (edit.batch.kind.is_source(), &edit.batch.id, edit.number));
        heads
    }

    fn replaced_ids(self) -> HashSet<&'a str> {
        if self.0.iter().any(|edit| edit.is_void) {
            // A void edit replaces nothing itself. But an edit that replaces a void one also replaces what that one
            // did.
            self.lineage(self.in_force())
        } else {
            self.0.iter().flat_map(|edit| edit.replaces.split_whitespace()).collect()
        }
    }

    /// Whether `head` is an undo that only goes back to the value which it had in common with `other`. Its author has
    /// then changed nothing, so it does not conflict with `other`.
    fn is_withdrawn(self, head: &Edit, other: &Edit) -> bool {
        if head.batch.kind != BatchKind::Undo || head.batch.id == other.batch.id || head.value == other.value {
            return false;
        }
        let common = &self.lineage([head]) & &self.lineage([other]);
        let last_common = self.0.iter().rfind(|edit| common.contains(&*edit.id()));
        head.value == last_common.map_or(NULL, |edit| &edit.value)
    }

    /// The ids of the ancestors of these edits: those that they replace, directly or through others.
    pub fn lineage(self, edits: impl IntoIterator<Item = &'a Edit>) -> HashSet<&'a str> {
        let mut to_visit = Vec::from_iter(edits);
        let mut found = HashSet::new();
        if to_visit.iter().all(|edit| edit.replaces.is_empty()) {
            return found;
        }
        let by_id: HashMap<String, &Edit> = self.0.iter().map(|edit| (edit.id(), edit)).collect();
        while let Some(edit) = to_visit.pop() {
            let new = edit.replaces.split_whitespace().filter(|id| found.insert(*id));
            to_visit.extend(new.filter_map(|id| by_id.get(id).copied()));
        }
        found
    }

    /// The edits that `edit` replaces directly, in the order in which it names them.
    pub fn replaced_by(self, edit: &Edit) -> impl Iterator<Item = &'a Edit> + use<'a> {
        let named = edit.replaces.split_whitespace().filter_map(|id| self.0.iter().find(|old| old.id() == id));
        Vec::from_iter(named).into_iter()
    }

    /// The edits that are not void, whether or not they have been replaced.
    pub fn in_force(self) -> impl DoubleEndedIterator<Item = &'a Edit> {
        self.0.iter().filter(|edit| !edit.is_void)
    }

    /// One head for each different stored value. `FieldConflict` decides whether they are a conflict.
    pub fn distinct_heads(self) -> Vec<&'a Edit> {
        let mut heads = self.heads();
        if heads.len() > 1 {
            let mut seen = HashSet::new();
            heads.retain(|edit| seen.insert(&edit.value));
        }
        heads
    }

    /// The head that gives the field its value.
    pub fn current(self) -> Option<&'a Edit> {
        self.heads().first().copied()
    }

    /// The field's value, as JSON.
    pub fn value(self) -> &'a str {
        self.current().map_or(NULL, |edit| &edit.value)
    }

    /// Whether a person has left the field with another value than the files gave it.
    pub fn is_edited(self) -> bool {
        self.current().is_some_and(|edit| !edit.batch.kind.is_source() && edit.value != self.last_sourced())
    }

    /// The value that an import or a job last gave the field, as JSON.
    pub fn last_sourced(self) -> &'a str {
        self.sourced().next_back().map_or(NULL, |edit| &edit.value)
    }

    /// The edits of imports and jobs, except those that were undone.
    pub fn sourced(self) -> impl DoubleEndedIterator<Item = &'a Edit> {
        self.in_force().filter(|edit| edit.batch.kind.is_source())
    }
}
