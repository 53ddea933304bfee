//! What an approval was given for. It holds only while the sample has that label and that image.

use super::stored::approval_hash;
use super::{Sample, Status};
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::log::{Ancestry, Edit, Field, Log, NULL, NewEdit, Slot};

/// Whether the slot holds a part of what a reviewer approves.
fn is_approved_part(slot: &Slot) -> bool {
    use Field::*;
    slot.run.is_empty()
        && matches!(slot.field, Image | Label | Class | Outline | Rotation | Order | Ignore | Deleted | Content)
}

fn is_approving(edit: &Edit) -> bool {
    edit.read().ok() == Some(Status::Approved)
}

impl Log {
    /// The hash of the image, the label and the regions once `edits` are made, as `Field::Approval` stores it.
    /// How it is worked out is part of the workspace format.
    fn approval_basis(&self, edits: &[NewEdit]) -> Result<String> {
        let standing = self.trails().filter(|(slot, _)| is_approved_part(slot));
        let new = edits.iter().filter(|edit| is_approved_part(&edit.slot)).map(|edit| (&edit.slot, &*edit.value));
        let mut sample = Sample::default();
        for (slot, value) in standing.map(|(slot, trail)| (slot, trail.value())).chain(new) {
            sample.apply(slot, value)?;
        }
        Ok(to_json(&approval_hash(&sample)))
    }

    /// Whether the status is stored as approved, but for another label or image. The sample then reads as unreviewed.
    pub fn has_lapsed_approval(&self) -> bool {
        if !self.is_stored_as_approved() {
            return false;
        }
        let is_present = |basis: &str| self.approval_basis(&[]).is_ok_and(|present| present == basis);
        let Some(approval) = self.unrecorded_approvals().pop() else {
            return !self.recorded_approvals().iter().any(|basis| is_present(&basis.value));
        };
        // A file's approval is for the sample as that import left it. One from before format 4 is for the sample as
        // those formats left it, so that their versions read as they did.
        let was_seen = |edit: &Edit| match approval.batch.is_before_format_4() {
            true => edit.batch.is_before_format_4(),
            false => edit.batch.published <= approval.batch.published,
        };
        !self.approved_parts().all(was_seen)
            && !self.keeping(was_seen).approval_basis(&[]).is_ok_and(|seen| is_present(&seen))
    }

    /// For a merge. If an approval has no record and another copy changed the sample meanwhile, this gives the record.
    /// A sample's log alone does not show that the two were made apart.
    pub fn approval_to_record(&self, ancestry: &Ancestry) -> Result<Option<String>> {
        let mut record = None;
        for approval in self.unrecorded_approvals().into_iter().filter(|_| self.is_stored_as_approved()) {
            let saw = |later: &Edit, earlier: &Edit| ancestry.has_seen(&later.batch.id, &earlier.batch.id);
            if self.approved_parts().all(|edit| saw(approval, edit) || saw(edit, approval)) {
                return Ok(None);
            }
            let was_seen = |edit: &Edit| saw(approval, edit) || edit.batch.is_before_format_4() && saw(edit, approval);
            let seen = self.keeping(was_seen).approval_basis(&[])?;
            if seen == self.approval_basis(&[])? {
                return Ok(None);
            }
            // The least, so that every copy records the same.
            record = record.into_iter().chain([seen]).min();
        }
        Ok(record)
    }

    fn is_stored_as_approved(&self) -> bool {
        self.trail(&Field::Status.own()).current().is_some_and(is_approving)
    }

    fn approved_parts(&self) -> impl Iterator<Item = &Edit> {
        self.slots.iter().filter(|(slot, _)| is_approved_part(slot)).flat_map(|(_, edits)| edits)
    }

    /// Those that came in a file or from before format 4, oldest first. Once an approval is recorded, they do not count.
    fn unrecorded_approvals(&self) -> Vec<&Edit> {
        let status = self.trail(&Field::Status.own());
        let is_unrecorded =
            |edit: &&Edit| (edit.batch.kind.is_source() || edit.batch.is_before_format_4()) && is_approving(edit);
        let mut approvals: Vec<&Edit> = status.heads().into_iter().filter(is_unrecorded).collect();
        // An undo or a restored value brings back the last one.
        if approvals.is_empty() {
            approvals.extend(status.in_force().rfind(is_unrecorded));
        }
        approvals.retain(|_| self.recorded_approvals().is_empty());
        approvals.sort_by_key(|edit| edit.place());
        approvals
    }

    fn recorded_approvals(&self) -> Vec<&Edit> {
        let mut heads = self.trail(&Field::Approval.own()).heads();
        heads.retain(|head| head.value != NULL);
        heads
    }

    /// `edits`, and the record that the sample is approved as they leave it.
    pub fn approving(&self, mut edits: Vec<NewEdit>) -> Result<Vec<NewEdit>> {
        let is_approved_already = self.read_value(&Field::Status.own()) == to_json(&Status::Approved);
        if !is_approved_already || !edits.is_empty() {
            edits.extend(self.set_json(Field::Approval.own(), self.approval_basis(&edits)?));
        }
        Ok(edits)
    }

    /// For edits that a person makes with the sample before them: if they approved it, their approval goes on.
    pub fn keeping_own_approval(&self, author: &str, edits: Vec<NewEdit>) -> Result<Vec<NewEdit>> {
        if !self.is_stored_as_approved()
            || edits.iter().any(|edit| edit.slot.field == Field::Status)
            || self.has_lapsed_approval()
        {
            return Ok(edits);
        }
        // An undo brings back someone's approval, and is not itself one.
        let approver = |field: Field| {
            let (trail, is_given) = (self.trail(&field.own()), |edit: &&Edit| !edit.batch.kind.is_reversal());
            let value = Some(trail.value()).filter(|value| *value != NULL)?;
            trail.0.iter().filter(is_given).rfind(|edit| !edit.is_void && edit.value == value)
        };
        let given = approver(Field::Approval).or_else(|| approver(Field::Status));
        match given.is_some_and(|edit| !edit.batch.kind.is_source() && edit.batch.is_by(author)) {
            true => self.approving(edits),
            false => Ok(edits),
        }
    }
}
