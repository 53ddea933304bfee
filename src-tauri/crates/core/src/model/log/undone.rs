//! Reading a log as if the imports and jobs that were undone had never been.
//!
//! Undoing a gesture gives each field its earlier value in a new edit. That will not do for an import or a job: the
//! earlier value would then count as a person's, and the source's value as one that had been offered already. So such
//! an undo names in `replaces` the edits that it makes void, and a redo names the undo that it ends. The values of
//! both are only for the history.

use std::collections::HashSet;

use super::{BatchKind, Edit, Field, FieldHistory, Log, NULL, NewEdit, Slot};

impl Log {
    /// Sets `is_void` on every edit. It has to follow any change to which edits the log holds.
    pub fn mark_void(&mut self) {
        if self.edits().any(|edit| edit.is_void || edit.batch.kind == BatchKind::Undo) {
            self.mark_undone(None);
            // Another copy can have worked on a sample or a region while its import was undone here. The undo then does
            // not hold for this sample.
            let undo_of = |slot: Slot| {
                let trail = Some(self.trail(&slot)).filter(|trail| trail.current().is_none())?;
                trail.0.iter().rfind(|edit| edit.is_void && edit.batch.kind == BatchKind::Undo)
            };
            let hiding = |(slot, _): (&Slot, &Edit)| {
                undo_of(Field::Image.own()).or_else(|| undo_of(Field::Class.in_region(&slot.region)))
            };
            let gesture = self.later_work().find_map(hiding).map(|undo| undo.batch.gesture.clone());
            if let Some(gesture) = gesture {
                self.mark_undone(Some(&gesture));
            }
        }
        // An import removes only a sample that no person has changed. So it stays too if another copy has changed it.
        let (slot, is_removal) = (Field::Image.own(), |head: &&Edit| head.value == NULL);
        let images = self.trail(&slot).heads();
        let removals: Vec<String> = images.iter().copied().filter(is_removal).map(Edit::id).collect();
        let is_changed = || self.trails().any(|(_, trail)| trail.is_edited());
        if !removals.is_empty() && (removals.len() < images.len() || is_changed()) {
            let images = self.slots.entry(slot).or_default();
            images.iter_mut().for_each(|edit| edit.is_void |= removals.contains(&edit.id()));
        }
    }

    /// Whether a region of this id was never drawn, or its drawing has been undone. False for the empty id.
    pub fn lacks_region(&self, id: &str) -> bool {
        !id.is_empty() && self.trail(&Field::Class.in_region(id)).value() == NULL
    }

    /// The values that stand and that no undone import or job had given.
    pub fn later_work(&self) -> impl Iterator<Item = (&Slot, &Edit)> {
        let trails = self.trails().filter(|(slot, _)| !matches!(slot.field, Field::Assigned(_)));
        trails.filter_map(|(slot, trail)| {
            let edit = trail.current().filter(|edit| edit.value != NULL)?;
            let was_undone = |old: &Edit| old.is_void && old.batch.kind.is_source() && old.value == edit.value;
            (!trail.0.iter().any(was_undone)).then_some((slot, edit))
        })
    }

    /// The undos of the gesture `except` are passed over. The scheme is left out, since later edits hold its whole text.
    pub(super) fn mark_undone(&mut self, except: Option<&str>) {
        for (_, edits) in self.slots.iter_mut().filter(|(slot, _)| slot.field != Field::Scheme) {
            let void = FieldHistory(edits).void_ids(except);
            edits.iter_mut().for_each(|edit| edit.is_void = !void.is_empty() && void.contains(&edit.id()));
        }
    }
}

impl FieldHistory<'_> {
    /// The edit that ends this undo of an import or a job.
    pub fn redo(self, slot: &Slot, undo: &Edit) -> Option<NewEdit> {
        Some(NewEdit::new(slot.clone(), self.replaced_by(undo).next()?.value.clone(), [undo]))
    }

    fn void_ids(self, except: Option<&str>) -> HashSet<String> {
        let of_kind = |kind| self.0.iter().filter(move |edit| edit.batch.kind == kind);
        if of_kind(BatchKind::Undo).next().is_none() {
            return HashSet::new();
        }
        let gestures: HashSet<&str> = of_kind(BatchKind::Edit).map(|edit| &*edit.batch.gesture).collect();
        let is_undo_of_a_source = |undo: &&Edit| {
            !gestures.contains(&*undo.batch.gesture) && self.replaced_by(undo).any(|old| old.batch.kind.is_source())
        };
        let mut void = HashSet::new();
        for undo in of_kind(BatchKind::Undo).filter(is_undo_of_a_source) {
            let redos: Vec<_> = of_kind(BatchKind::Redo).filter(|redo| redo.names(undo)).map(Edit::id).collect();
            if redos.is_empty() && except != Some(&undo.batch.gesture) {
                void.extend(undo.replaces.split_whitespace().map(str::to_owned));
            }
            void.extend(redos.into_iter().chain([undo.id()]));
        }
        void
    }
}
