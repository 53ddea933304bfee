//! Redacting the source records in a log before it is sent to someone.
//!
//! A redacted value is marked as abridged. A merge recognises an edit by its id, so it never replaces the whole value in a
//! copy that has that.

use serde_json::{Map, Value};

use crate::base::error::Result;
use crate::base::json::to_json;
use crate::formats::runs::lines::{public_prediction_fields, public_verdict_fields};
use crate::model::Fields;
use crate::model::log::{Edit, Field, Log, Slot};
use crate::model::privacy::{EarlierTexts, Scrubber};
use crate::model::stored::ABRIDGED_PREFIX;

/// A sample's log for a share, with its records cut down to what an export would hold of them.
pub(super) fn redacted_for_share(log: &Log, scrubber: &Scrubber) -> Result<Log> {
    let mut kept = Log::empty(&log.sample);
    for (slot, edits) in &log.slots {
        if edits.iter().any(|edit| is_withheld(slot, edit, scrubber)) {
            continue;
        }
        let mut edits = edits.clone();
        for edit in &mut edits {
            redact(slot, edit, scrubber)?;
        }
        kept.slots.insert(slot.clone(), edits);
    }
    Ok(kept)
}

/// Whether the value holds something private and has no room for the marker. The share then lacks that whole field.
fn is_withheld(slot: &Slot, edit: &Edit, scrubber: &Scrubber) -> bool {
    match &slot.field {
        Field::Attribute(name) => {
            edit.read::<String>().is_ok_and(|value| scrubber.attribute(name, &value).as_ref() != Some(&value))
        }
        Field::Record if !slot.region.is_empty() => {
            edit.read().is_ok_and(|fields| own_fields(&fields, scrubber) != fields)
        }
        _ => false,
    }
}

fn redact(slot: &Slot, edit: &mut Edit, scrubber: &Scrubber) -> Result<()> {
    let has_record = matches!(slot.field, Field::Prediction | Field::Verdict(_) | Field::Record | Field::Page);
    if !has_record || !slot.region.is_empty() {
        return Ok(());
    }
    let Some(whole) = edit.read::<Option<Map<String, Value>>>()? else { return Ok(()) };
    let mut public = whole.clone();
    match (&slot.field, public.get_mut("fields")) {
        (Field::Prediction, Some(fields)) => *fields = public_prediction_fields(&as_fields(fields), scrubber),
        (Field::Verdict(_), Some(fields)) => *fields = public_verdict_fields(&as_fields(fields), scrubber),
        _ => public = own_fields(&whole, scrubber),
    }
    if public != whole {
        // A share that is cut from a share may have the marker already.
        public.shift_remove("abridged");
        edit.value = to_json(&public).replacen('{', ABRIDGED_PREFIX, 1);
    }
    Ok(())
}

fn as_fields(value: &Value) -> Fields {
    value.as_object().map(Fields::new).unwrap_or_default()
}

fn own_fields(fields: &Map<String, Value>, scrubber: &Scrubber) -> Map<String, Value> {
    let mut public = fields.clone();
    scrubber.own_fields(&mut public, &EarlierTexts::default());
    public
}
