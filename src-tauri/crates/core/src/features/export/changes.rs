//! `changes.jsonl`, which lists each field that a person has changed from what the source's files gave it.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::recorder::Recorder;
use super::selection::{SelectedSample, Selection};
use crate::base::error::Result;
use crate::files::paths::last_part;
use crate::model::log::{Field, FieldHistory, NULL, Slot};
use crate::model::privacy::{public_id, without_folders};
use crate::model::{Sample, Status, effective_value, shown_value};

#[derive(Serialize)]
struct ChangeLine<'a> {
    sample: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<String>,
    field: String,
    before: Value,
    /// Whether `before` is null because it is left out, and not because there was no value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    before_withheld: bool,
    after: Value,
    author: &'a str,
    time: &'a str,
    #[serde(skip_serializing_if = "String::is_empty")]
    reason: String,
}

/// How much of a change is listed when the history is not asked for.
#[derive(PartialEq)]
enum Shown {
    Nothing,
    NewValue,
    BothValues,
}

fn shown(slot: &Slot, sample: &Sample) -> Shown {
    use Field::*;
    let is_deleted = sample.regions.get(&slot.region).is_some_and(|region| !region.exists());
    match slot.field {
        Deleted => Shown::BothValues,
        _ if is_deleted => Shown::Nothing,
        Kind | Category | Difficulty | Status | Class | Outline | Rotation | Order | Ignore => Shown::BothValues,
        Mark(_) | Tags | Confirm | Verdict(_) => Shown::BothValues,
        Label | Content | Attribute(_) | Image | Prediction => Shown::NewValue,
        _ => Shown::Nothing,
    }
}

/// Appends a sample's changes. For a sample that is left out of the export, only a change of status is listed.
pub(super) fn append_changes(selection: &Selection, selected: &SelectedSample, recorder: &mut Recorder) -> Result<()> {
    let is_left_out =
        selected.sample.status == Status::Rejected || (recorder.without_model_made && selected.sample.is_model_made());
    let is_listed = |slot: &Slot| if is_left_out { slot.field == Field::Status } else { !slot.field.is_bookkeeping() };
    for (slot, history) in selected.log.histories().filter(|(slot, _)| is_listed(slot)) {
        if let Some(line) = change(selection, selected, slot, history) {
            recorder.report.changes += 1;
            recorder.package.append_line("changes.jsonl", &line)?;
        }
    }
    Ok(())
}

/// The line for one field. None if no person has changed it, or the change may not leave.
fn change<'a>(
    selection: &'a Selection,
    selected: &'a SelectedSample,
    slot: &Slot,
    history: FieldHistory<'a>,
) -> Option<ChangeLine<'a>> {
    let SelectedSample { log, sample, .. } = selected;
    let scrubber = &selection.scrubber;
    let before = history.sourced().next_back().map_or(NULL, |edit| &edit.value);
    let edit = history.current().filter(|edit| !edit.batch.kind.is_source() && edit.value != before)?;
    if log.read_value(slot) != edit.value {
        // This is an approval that has lapsed, since it was given for another label.
        return None;
    }
    let shown = if selection.with_history { Shown::BothValues } else { shown(slot, sample) };
    let run = selection.shown_runs().find(|run| run.id == slot.run);
    let is_of_a_hidden_run = run.is_none() && !slot.run.is_empty();
    if shown == Shown::Nothing || is_of_a_hidden_run {
        return None;
    }
    let public = |value| match (&slot.field, value) {
        (Field::Attribute(name), Value::String(text)) => scrubber.attribute(name, &text).map(Value::from),
        (Field::Image, Value::String(path)) => Some(last_part(&path).into()),
        (_, value) => Some(value),
    };
    let before_withheld = shown == Shown::NewValue && before != NULL;
    let before = if before_withheld { NULL } else { before };
    Some(ChangeLine {
        sample: public_id(&log.sample),
        run: run.map(|run| without_folders(&run.name)),
        region: slot.region_id(),
        field: match slot.field {
            Field::Verdict(ref judge) => Field::Verdict(without_folders(judge).into()).to_string(),
            ref field => field.to_string(),
        },
        before: public(effective_value(&selection.version_view.catalog, sample, slot, before))?,
        before_withheld,
        after: public(shown_value(&slot.field, &edit.value))?,
        author: &edit.batch.author,
        time: &edit.batch.time,
        // A reason often quotes what was changed, as the pattern of a replacement does.
        reason: if selection.with_history { scrubber.text("reason", &edit.batch.reason) } else { String::new() },
    })
}
