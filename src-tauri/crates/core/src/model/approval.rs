//! Approvals, and when they lapse. An approval holds only while the sample has the image, label and regions that were
//! approved.
//!
//! A person's approval sets the status and records a hash of those parts in `Field::Approval`. An approval that came in
//! a file, or that was made before format 4, is unrecorded: what it was given for is worked out from the log.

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
    /// The JSON for `Field::Approval` that approves the sample as it will be after `edits`.
    fn approval_record(&self, edits: &[NewEdit]) -> Result<String> {
        let mut sample = Sample::default();
        for (slot, history) in self.histories().filter(|(slot, _)| is_approved_part(slot)) {
            sample.apply(slot, history.value())?;
        }
        for edit in edits.iter().filter(|edit| is_approved_part(&edit.slot)) {
            sample.apply(&edit.slot, &edit.value)?;
        }
        Ok(to_json(&approval_hash(&sample)))
    }

    /// Whether the status is stored as approved, but for another label or image. The sample then reads as unreviewed.
    pub fn has_lapsed_approval(&self) -> bool {
        if !self.is_stored_as_approved() {
            return false;
        }
        let is_current = |record: &str| self.approval_record(&[]).is_ok_and(|current| current == record);
        let Some(approval) = self.unrecorded_approvals().pop() else {
            return !self.recorded_approvals().iter().any(|record| is_current(&record.value));
        };
        // An approval from before format 4 is for the sample as the earlier formats left it, so that their versions
        // read as they always did. A file's approval is for the sample as that import left it.
        let was_seen = |edit: &Edit| {
            if approval.batch.is_before_format_4() {
                edit.batch.is_before_format_4()
            } else {
                edit.batch.published <= approval.batch.published
            }
        };
        if self.edits_of_approved_parts().all(was_seen) {
            return false;
        }
        !self.keeping(was_seen).approval_record(&[]).is_ok_and(|seen| is_current(&seen))
    }

    /// The record that a merge has to add, if an approval is unrecorded and another copy changed the sample
    /// concurrently. After the merge, the sample's log alone would not show that the two were concurrent.
    pub fn approval_to_record(&self, ancestry: &Ancestry) -> Result<Option<String>> {
        if !self.is_stored_as_approved() {
            return Ok(None);
        }
        let saw = |later: &Edit, earlier: &Edit| ancestry.has_seen(&later.batch.id, &earlier.batch.id);
        let mut records = Vec::new();
        for approval in self.unrecorded_approvals() {
            if self.edits_of_approved_parts().all(|edit| saw(approval, edit) || saw(edit, approval)) {
                return Ok(None);
            }
            let was_seen =
                |edit: &Edit| saw(approval, edit) || (edit.batch.is_before_format_4() && saw(edit, approval));
            let seen = self.keeping(was_seen).approval_record(&[])?;
            if seen == self.approval_record(&[])? {
                return Ok(None);
            }
            records.push(seen);
        }
        // Taking the least makes every copy record the same one.
        Ok(records.into_iter().min())
    }

    fn is_stored_as_approved(&self) -> bool {
        self.history(&Field::Status.own()).current().is_some_and(is_approving)
    }

    fn edits_of_approved_parts(&self) -> impl Iterator<Item = &Edit> {
        self.slots.iter().filter(|(slot, _)| is_approved_part(slot)).flat_map(|(_, edits)| edits)
    }

    /// The approvals that came in a file or from before format 4, oldest first. Empty once any approval is recorded.
    fn unrecorded_approvals(&self) -> Vec<&Edit> {
        if !self.recorded_approvals().is_empty() {
            return Vec::new();
        }
        let status = self.history(&Field::Status.own());
        let is_unrecorded =
            |edit: &&Edit| (edit.batch.kind.is_source() || edit.batch.is_before_format_4()) && is_approving(edit);
        let mut approvals: Vec<&Edit> = status.heads().into_iter().filter(is_unrecorded).collect();
        // If none is a head, then an undo or a restored value has brought back the last one.
        if approvals.is_empty() {
            approvals.extend(status.in_force().rfind(is_unrecorded));
        }
        approvals.sort_by_key(|edit| edit.position());
        approvals
    }

    fn recorded_approvals(&self) -> Vec<&Edit> {
        let mut heads = self.history(&Field::Approval.own()).heads();
        heads.retain(|head| head.value != NULL);
        heads
    }

    /// Adds to `edits` the record that the sample is approved as they leave it.
    pub fn approving(&self, mut edits: Vec<NewEdit>) -> Result<Vec<NewEdit>> {
        let is_approved_already = self.read_value(&Field::Status.own()) == to_json(&Status::Approved);
        if !is_approved_already || !edits.is_empty() {
            edits.extend(self.set_json(Field::Approval.own(), self.approval_record(&edits)?));
        }
        Ok(edits)
    }

    /// Renews the approval after `edits`, if their author is the one who approved the sample. Use it only for edits
    /// that the author makes while looking at the sample.
    pub fn keeping_own_approval(&self, author: &str, edits: Vec<NewEdit>) -> Result<Vec<NewEdit>> {
        if !self.is_stored_as_approved()
            || edits.iter().any(|edit| edit.slot.field == Field::Status)
            || self.has_lapsed_approval()
        {
            return Ok(edits);
        }
        let approval = self.edit_that_gave(Field::Approval).or_else(|| self.edit_that_gave(Field::Status));
        let is_own = approval.is_some_and(|edit| !edit.batch.kind.is_source() && edit.batch.is_by(author));
        if is_own { self.approving(edits) } else { Ok(edits) }
    }

    /// The edit that gave a field its current value. Undos and redos are skipped, because they only bring back a value
    /// that someone else may have given.
    fn edit_that_gave(&self, field: Field) -> Option<&Edit> {
        let history = self.history(&field.own());
        let value = history.value();
        if value == NULL {
            return None;
        }
        history.in_force().rfind(|edit| !edit.batch.kind.is_reversal() && edit.value == value)
    }
}
