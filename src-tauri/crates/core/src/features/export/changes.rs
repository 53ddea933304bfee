//! The list of changes: each field whose value a person has made differ from the files'.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::ledger::Ledger;
use super::selection::{Chosen, Selection};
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
    /// `before` is null because it is left out, and not because there was no value.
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

/// Of a sample that is left out, nothing leaves the workspace but its status.
pub(super) fn append_changes(selection: &Selection, chosen: &Chosen, ledger: &mut Ledger) -> Result<()> {
    let is_left_out =
        chosen.sample.status == Status::Rejected || ledger.without_model_made && chosen.sample.is_model_made();
    let is_listed = |slot: &Slot| if is_left_out { slot.field == Field::Status } else { !slot.field.is_bookkeeping() };
    for (slot, history) in chosen.log.histories().filter(|(slot, _)| is_listed(slot)) {
        if let Some(line) = change(selection, chosen, slot, history) {
            ledger.report.changes += 1;
            ledger.package.append_line("changes.jsonl", &line)?;
        }
    }
    Ok(())
}

fn change<'a>(
    selection: &'a Selection,
    chosen: &'a Chosen,
    slot: &Slot,
    history: FieldHistory<'a>,
) -> Option<ChangeLine<'a>> {
    let (Chosen { log, sample, .. }, scrubber) = (chosen, &selection.scrubber);
    let before = history.sourced().next_back().map_or(NULL, |edit| &edit.value);
    let edit = history.current().filter(|edit| !edit.batch.kind.is_source() && edit.value != before)?;
    if log.read_value(slot) != edit.value {
        // An approval that was given for another label.
        return None;
    }
    let shown = if selection.with_history { Shown::BothValues } else { shown(slot, sample) };
    let run = selection.shown_runs().find(|run| run.id == slot.run);
    if shown == Shown::Nothing || run.is_none() && !slot.run.is_empty() {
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
        before: public(effective_value(&selection.moment.catalog, sample, slot, before))?,
        before_withheld,
        after: public(shown_value(&slot.field, &edit.value))?,
        author: &edit.batch.author,
        time: &edit.batch.time,
        // A reason often quotes what was changed, as the pattern of a replacement does.
        reason: if selection.with_history { scrubber.text("reason", &edit.batch.reason) } else { String::new() },
    })
}
