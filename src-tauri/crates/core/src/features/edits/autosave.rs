//! The editor's autosave. It replaces only what the editor has shown, so a text that someone else saved meanwhile
//! stays, and the two become a conflict.

use super::unseen::{is_by_someone_else, keeping_unseen};
use super::{EditLine, Gesture, plan};
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::limits::check_text;
use crate::features::doubts::text_slot;
use crate::model::log::{BatchKind, Edit, Field, FieldConflict, Log, NewEdit, Slot};
use crate::model::{Catalog, Sample};
use crate::store::{Applied, Workspace};

/// Fails unless the sample has this region or, with no region, a label that can be edited.
pub(super) fn require_editable(sample: &Sample, region: Option<&str>) -> Result<()> {
    match region {
        Some(region) => sample.region(region).map(drop),
        None => sample.require_own_label(),
    }
}

/// The edit that saves `value` over `seen`, both JSON. None if it has been saved already.
pub(super) fn autosave_edit(log: &Log, slot: &Slot, value: &str, seen: &str, gesture: Gesture) -> Option<NewEdit> {
    let history = log.history(slot);
    let (known, unseen): (Vec<_>, Vec<_>) =
        history.heads().into_iter().partition(|head| head.value == seen || head.value == value);
    let is_saved = !known.is_empty() && known.iter().all(|head| head.value == value);
    if is_saved {
        return None;
    }
    // The editor's own earlier saves count as seen, even if the answer to one was lost.
    let is_own = |head: &&Edit| head.batch.kind == BatchKind::Edit && Some(&*head.batch.gesture) == gesture.id;
    let mut replaced: Vec<_> = known.into_iter().chain(unseen.into_iter().filter(is_own)).collect();
    if replaced.is_empty() {
        // What the editor showed is what both sides changed, so it is named as their ancestor.
        replaced.extend(history.0.iter().rfind(|edit| edit.value == seen));
    }
    Some(NewEdit::new(slot.clone(), value.to_owned(), replaced))
}

impl Workspace {
    /// Saves a sample's label or, with a region, that region's content. `seen` is the text as the editor last loaded or
    /// saved it.
    pub async fn save_content(
        &self,
        author: &str,
        (sample, region): (&str, Option<&str>),
        text: &str,
        seen: Option<&str>,
        gesture: Gesture<'_>,
    ) -> Result<Applied> {
        check_text(text)?;
        let slot = text_slot(region.unwrap_or_default());
        let value = to_json(text);
        let seen = to_json(&seen);
        self.edit_sample(gesture.batch(author), sample, |log| {
            // What is typed into a region that someone has just deleted is kept, and comes back with the region.
            let has_existed = region.is_some_and(|region| !log.history(&Field::Class.in_region(region)).0.is_empty());
            if !has_existed {
                require_editable(&Sample::current(log)?, region)?;
            }
            log.keeping_own_approval(author, Vec::from_iter(autosave_edit(log, &slot, &value, &seen, gesture)))
        })
        .await
    }

    /// Saves a note or an attribute. It replaces only `seen`, the text that was typed over, and the author's own.
    pub async fn save_field(&self, author: &str, line: &EditLine, seen: &str, gesture: Gesture<'_>) -> Result<Applied> {
        let was_typed_over = |head: &&Edit| {
            Some(&*head.batch.gesture) == gesture.id
                || head.read::<Option<String>>().is_ok_and(|text| text.unwrap_or_default() == seen)
        };
        let plan = |catalog: &Catalog, log: &Log| {
            let keep_other_sides = |edit: NewEdit| match FieldConflict::of(&edit.slot, log.history(&edit.slot)) {
                Some(FieldConflict { slot, history, .. }) => {
                    NewEdit::new(slot.clone(), edit.value, history.heads().into_iter().filter(was_typed_over))
                }
                None => keeping_unseen(log, edit, |head| is_by_someone_else(head, author) && !was_typed_over(&head)),
            };
            Ok(plan::edits_for(catalog, log, author, &[line])?.into_iter().map(keep_other_sides).collect())
        };
        self.write(gesture.batch(author), std::slice::from_ref(&line.sample), &Job::default(), plan).await
    }
}
