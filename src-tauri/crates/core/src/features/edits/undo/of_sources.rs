//! Reversing an import or a job, whose edits become void. `model/log/undone.rs` says how void edits are read.

use super::changed_since;
use super::steps::Step;
use crate::base::error::Result;
use crate::model::log::{BatchKind, Edit, FieldHistory, NewEdit, Slot};

/// The edit that voids the step's edits of one field. A value that someone has put in their place stays.
pub(super) fn undo(step: &Step, slot: &Slot, history: FieldHistory) -> Option<NewEdit> {
    let is_ours = |edit: &&Edit| step.own_batches.contains(&edit.batch.seq) && !edit.is_void;
    let first = history.0.iter().find(is_ours)?;
    let last = history.0.iter().rfind(is_ours)?;
    // A change that was taken back leaves the step's value in an edit of its own, which has to go with the step.
    let mut repeats = history.heads();
    repeats.retain(|head| {
        let is_taken_back = head.batch.kind == BatchKind::Undo || head.batch.is_by(step.author);
        head.value == last.value && head.position() > last.position() && !head.batch.kind.is_source() && is_taken_back
    });
    let between = history.lineage(repeats.iter().copied());
    let is_between = |edit: &Edit| between.contains(&*edit.id()) && history.lineage([edit]).contains(&*first.id());
    let becomes_void =
        |edit: &&Edit| is_ours(edit) || repeats.iter().any(|head| head.seq == edit.seq) || is_between(edit);
    let void: Vec<&Edit> = history.0.iter().rev().filter(becomes_void).collect();
    let is_void = |edit: &Edit| edit.is_void || void.iter().any(|gone| gone.seq == edit.seq);
    let after_undo = Vec::from_iter(history.0.iter().map(|edit| Edit { is_void: is_void(edit), ..edit.clone() }));
    Some(NewEdit::new(slot.clone(), FieldHistory(&after_undo).value().to_owned(), void))
}

/// The edit that brings the step's value of one field back. Fails if someone has given the field another since the
/// undo.
pub(super) fn redo(step: &Step, slot: &Slot, history: FieldHistory) -> Result<Option<NewEdit>> {
    let Some(undo) = history.0.iter().find(|edit| step.made_last(edit)) else { return Ok(None) };
    let Some(redo) = history.redo(slot, undo) else { return Ok(None) };
    let is_in_the_way =
        |head: &&Edit| head.position() > undo.position() && ![&redo.value, &undo.value].contains(&&head.value);
    match history.heads().into_iter().find(is_in_the_way) {
        Some(head) => Err(changed_since(slot, head)),
        None => Ok(Some(redo)),
    }
}
