//! Void edits: reading a log as if the imports and jobs that were undone had never happened.
//!
//! Undoing a person's gesture gives each field its earlier value in a new edit. That does not work for an import or a
//! job. The earlier value would then count as a person's, and the source's value as one that had been offered already.
//!
//! So the undo of an import or a job names in `replaces` the edits that it makes void, and a redo names the undo that
//! it cancels. The values of such an undo and redo are only for showing in the history.

use std::collections::HashSet;

use super::{BatchKind, Edit, Field, FieldHistory, Log, NULL, NewEdit, Slot};

impl Log {
    /// Sets `is_void` on every edit. Call it after any change to which edits the log holds.
    pub fn mark_void(&mut self) {
        if self.edits().any(|edit| edit.is_void || edit.batch.kind == BatchKind::Undo) {
            self.mark_undone(None);
            if let Some(gesture) = self.undo_that_hides_later_work() {
                self.mark_undone(Some(&gesture));
            }
        }
        self.void_contested_removals();
    }

    /// The gesture of an undo that removed this sample or one of its regions, while another copy worked on it. Such an
    /// undo does not apply to this sample.
    fn undo_that_hides_later_work(&self) -> Option<String> {
        let undo_that_emptied = |slot: Slot| {
            let history = self.history(&slot);
            if history.current().is_some() {
                return None;
            }
            history.0.iter().rfind(|edit| edit.is_void && edit.batch.kind == BatchKind::Undo)
        };
        let undo = self.later_work().find_map(|(slot, _)| {
            undo_that_emptied(Field::Image.own()).or_else(|| undo_that_emptied(Field::Class.in_region(&slot.region)))
        })?;
        Some(undo.batch.gesture.clone())
    }

    /// Keeps a sample that was removed in one copy and changed in another. An import removes only samples that no
    /// person has changed, and a merge has to end the same way.
    fn void_contested_removals(&mut self) {
        let slot = Field::Image.own();
        let heads = self.history(&slot).heads();
        let removals: Vec<String> = heads.iter().filter(|head| head.value == NULL).map(|head| head.id()).collect();
        if removals.is_empty() {
            return;
        }
        let has_other_image = removals.len() < heads.len();
        if has_other_image || self.histories().any(|(_, history)| history.is_edited()) {
            for edit in self.slots.entry(slot).or_default() {
                edit.is_void |= removals.contains(&edit.id());
            }
        }
    }

    /// Whether a region of this id was never drawn, or its drawing has been undone. False for the empty id.
    pub fn lacks_region(&self, id: &str) -> bool {
        !id.is_empty() && self.history(&Field::Class.in_region(id)).value() == NULL
    }

    /// The current values that did not come from an undone import or job. Assignments are left out.
    pub fn later_work(&self) -> impl Iterator<Item = (&Slot, &Edit)> {
        let histories = self.histories().filter(|(slot, _)| !matches!(slot.field, Field::Assigned(_)));
        histories.filter_map(|(slot, history)| {
            let edit = history.current().filter(|edit| edit.value != NULL)?;
            let was_undone = |old: &Edit| old.is_void && old.batch.kind.is_source() && old.value == edit.value;
            (!history.0.iter().any(was_undone)).then_some((slot, edit))
        })
    }

    /// Marks the edits that undos have made void, ignoring the undos of the gesture `except`.
    ///
    /// The scheme's edits are never void, because each later edit of it holds its whole text.
    pub(super) fn mark_undone(&mut self, except: Option<&str>) {
        for (_, edits) in self.slots.iter_mut().filter(|(slot, _)| slot.field != Field::Scheme) {
            let void_ids = FieldHistory(edits).void_ids(except);
            for edit in edits {
                edit.is_void = !void_ids.is_empty() && void_ids.contains(&edit.id());
            }
        }
    }
}

impl FieldHistory<'_> {
    /// The edit that cancels this undo of an import or a job.
    pub fn redo(self, slot: &Slot, undo: &Edit) -> Option<NewEdit> {
        let undone = self.replaced_by(undo).next()?;
        Some(NewEdit::new(slot.clone(), undone.value.clone(), [undo]))
    }

    /// The ids of the undone edits of imports and jobs, and of the undos and redos of those.
    fn void_ids(self, except: Option<&str>) -> HashSet<String> {
        let of_kind = |kind| self.0.iter().filter(move |edit| edit.batch.kind == kind);
        let mut void = HashSet::new();
        if of_kind(BatchKind::Undo).next().is_none() {
            return void;
        }
        let gestures: HashSet<&str> = of_kind(BatchKind::Edit).map(|edit| &*edit.batch.gesture).collect();
        let is_undo_of_a_source = |undo: &&Edit| {
            !gestures.contains(&*undo.batch.gesture) && self.replaced_by(undo).any(|old| old.batch.kind.is_source())
        };
        for undo in of_kind(BatchKind::Undo).filter(is_undo_of_a_source) {
            let redos: Vec<_> = of_kind(BatchKind::Redo).filter(|redo| redo.names(undo)).map(Edit::id).collect();
            if redos.is_empty() && except != Some(&undo.batch.gesture) {
                void.extend(undo.replaces.split_whitespace().map(str::to_owned));
            }
            void.extend(redos);
            void.insert(undo.id());
        }
        void
    }
}
