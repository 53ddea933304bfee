//! Edits that are made while someone else changes the same field. Neither replaces the other, so the two are a conflict.

use crate::base::error::{Result, input_error};
use crate::model::log::{Edit, Field, Log, NewEdit};

/// Whether another person gave this value. A person's edit may replace a file's or a model's without having seen it.
pub(super) fn is_by_someone_else(edit: &Edit, author: &str) -> bool {
    !edit.batch.kind.is_source() && edit.batch.author != author
}

/// The edit as its author meant it: it replaces only values that they have seen.
pub(super) fn keeping_unseen(log: &Log, edit: NewEdit, is_unseen: impl Fn(&Edit) -> bool) -> NewEdit {
    let history = log.history(&edit.slot);
    let (unseen, mut replaced): (Vec<_>, Vec<_>) = history.heads().into_iter().partition(|head| is_unseen(head));
    if unseen.is_empty() || edit.slot.field.is_bookkeeping() {
        return edit;
    }
    if replaced.is_empty() {
        // The last value that they saw is what both sides changed, so it is named as their ancestor.
        replaced.extend(history.in_force().rfind(|earlier| !is_unseen(earlier)));
    }
    NewEdit::new(edit.slot, edit.value, replaced)
}

/// Fails if the sample has a text that the author has not seen, and so cannot approve.
pub(super) fn require_texts_seen(log: &Log, is_unseen: impl Fn(&Edit) -> bool) -> Result<()> {
    let mut texts = log.current().into_iter().filter(|(slot, _)| matches!(slot.field, Field::Label | Field::Content));
    match texts.find(|(_, edit)| is_unseen(edit)) {
        Some((_, edit)) => {
            let [author, sample] = [&edit.batch.author, &log.sample];
            Err(input_error!(
                "{author} has just changed the label of `{sample}`. Read it, and approve it again.",
                "{author} 刚刚修改了 `{sample}` 的标注。请查看后重新通过。"
            ))
        }
        None => Ok(()),
    }
}
