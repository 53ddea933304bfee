//! Reversing a gesture: each field gets the value that it had before the gesture's latest batches.

use super::changed_since;
use super::steps::Step;
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::log::{BatchKind, Edit, FieldHistory, NULL, NewEdit, Slot};

/// The edits that reverse the step in one field. There are several if that brings a conflict back.
pub(super) fn reverse(step: &Step, slot: &Slot, history: FieldHistory) -> Result<Vec<NewEdit>> {
    let ours: Vec<&Edit> = history.0.iter().filter(|edit| step.made_last(edit)).collect();
    let Some(last) = ours.last() else { return Ok(Vec::new()) };
    // The values that the step left, and below, those that the field had before it.
    let left: Vec<&str> =
        ours.iter().filter(|edit| edit.batch.seq == last.batch.seq).map(|edit| &*edit.value).collect();

    let replaced_by = |edit: &&Edit| {
        let replaced = history.replaced_by(edit).filter(|old| !step.made_last(old));
        Some(replaced.map(|old| &*old.value).collect::<Vec<_>>()).filter(|old| !old.is_empty())
    };
    let mut earlier = ours.iter().rev().find_map(replaced_by).unwrap_or_else(|| vec![NULL]);
    earlier.dedup();
    if earlier == left {
        return Ok(Vec::new());
    }

    // Values are compared, not edits, because undoing a later gesture puts this one's value back in a new edit.
    let is_still_ours = |head: &&Edit| {
        left.contains(&&*head.value) && (head.batch.kind == BatchKind::Undo || head.batch.is_by(step.author))
    };
    let (still_ours, others): (Vec<&Edit>, Vec<&Edit>) = history.heads().into_iter().partition(is_still_ours);
    if still_ours.is_empty() {
        // Another copy has taken the same gesture back.
        if others.iter().any(|other| other.batch.kind == step.direction && other.batch.gesture == step.id) {
            return Ok(Vec::new());
        }
        return Err(changed_since(slot, others.first().copied().or(history.0.last()).unwrap_or(last)));
    }
    if let Some(other_side) = others.first() {
        // Withdrawing from a conflict leaves the other side's value.
        earlier = vec![&other_side.value];
    }
    // The first new edit replaces ours. Any others replace nothing, and so stand beside it as a conflict.
    let mut replaces = Some(still_ours);
    Ok(earlier
        .into_iter()
        .map(|value| NewEdit::new(slot.clone(), value.into(), replaces.take().unwrap_or_default()))
        .collect())
}

/// Like `reverse`, for the scheme. Only the parts that the step changed go back, so whatever else has been added to the
/// scheme stays.
pub(super) fn reverse_scheme(step: &Step, slot: &Slot, history: FieldHistory) -> Result<Vec<NewEdit>> {
    let ours: Vec<&Edit> = history.0.iter().filter(|edit| step.made_last(edit)).collect();
    let heads = history.heads();
    let &[edit] = &*ours else { return reverse(step, slot, history) };
    let (Some(before), Some(now)) = (history.scheme_before(edit)?, history.merged_scheme(&heads)?) else {
        return reverse(step, slot, history);
    };
    // Undoing a decision brings the conflict back.
    if before.has_conflict && matches!(&*heads, [only] if only.value == edit.value) {
        return reverse(step, slot, history);
    }
    let after = edit.scheme()?;
    if now.has_conflict && heads.iter().any(|head| step.made_last(head)) {
        // Withdrawing from a conflict leaves the other side's changes.
        return Ok(vec![NewEdit::new(slot.clone(), to_json(&before.file.to_stored()), [edit])]);
    }
    let reversed = now.file.merged_with(&before.file, Some(&after));
    // A category that an import added, and that a person has since filled in, is theirs and stays.
    if reversed.has_conflict && step.kind == BatchKind::Edit {
        return Err(changed_since(slot, heads[0]));
    }
    // Only the edits in use are replaced, so a conflict stays for a person to settle.
    let (file, replaced) = match now.has_conflict {
        true => (heads[0].scheme()?.merged_with(&before.file, Some(&after)).file, &heads[..1]),
        false => (reversed.file, &heads[..]),
    };
    if file.is_same_as(&now.file) {
        return Ok(Vec::new());
    }
    Ok(vec![NewEdit::new(slot.clone(), to_json(&file.to_stored()), replaced.iter().copied())])
}
