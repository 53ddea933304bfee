//! Redacting the source records in a log before it is sent to someone.
//!
//! A redacted value is marked as abridged. A merge recognises an edit by its id, so it never replaces the whole value in a
//! copy that has that.

use serde_json::{Map, Value};

use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::base::message::Notices;
use crate::files::credentials::{drop_credentials, drop_credentials_except};
use crate::files::values::note_dropped_credentials;
use crate::formats::runs::lines::{public_prediction_fields, public_verdict_fields};
use crate::model::Fields;
use crate::model::log::{Edit, Field, Log, Slot};
use crate::model::privacy::{EarlierTexts, Scrubber, has_folders, without_folders};
use crate::model::stored::ABRIDGED_KEY;
use crate::store::queries::edits::StoredEdit;

/// The fields of a region's record that hold its content. They stay whole, since any key in them was in the image.
const REGION_CONTENT: [&str; 5] = ["text", "latex", "html", "line_with_spans", "merge_list"];

/// A log for a share, with its records cut down to what an export would hold of them.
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
        Field::Prompt(name) | Field::Proposal(name) => has_folders(name),
        Field::Record if !slot.region.is_empty() => {
            edit.read().is_ok_and(|fields| own_fields(&fields, scrubber) != fields)
        }
        _ => false,
    }
}

fn redact(slot: &Slot, edit: &mut Edit, scrubber: &Scrubber) -> Result<()> {
    let names = keys_of_names(&slot.field);
    if !names.is_empty() {
        return cut_folders(edit, names);
    }
    if !has_record(&slot.field) || !slot.region.is_empty() {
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
        edit.value = marked_as_abridged(public);
    }
    Ok(())
}

/// The keys in a field's value that hold a name which may be a path on the sender's computer.
fn keys_of_names(field: &Field) -> &'static [&'static str] {
    match field {
        Field::Judge(_) => &["model", "prompt_version"],
        Field::SelfCheck(_) => &["model"],
        Field::Declared => &["id"],
        Field::Image => &["path"],
        _ => &[],
    }
}

/// Cuts each of those names that is a path down to its last part.
fn cut_folders(edit: &mut Edit, keys: &[&str]) -> Result<()> {
    let Some(whole) = edit.read::<Option<Map<String, Value>>>()? else { return Ok(()) };
    // Of the images, only a missing one has its path as the source wrote it. A found one's is under its root.
    if whole.get("sha256").is_some_and(Value::is_string) {
        return Ok(());
    }
    let mut public = whole.clone();
    for key in keys {
        if let Some(Value::String(name)) = public.get_mut(*key) {
            *name = without_folders(name).to_owned();
        }
    }
    if public != whole {
        edit.value = marked_as_abridged(public);
    }
    Ok(())
}

/// An edit's value for a patch, without the credentials in its source record or its attribute. None if it has none.
///
/// The first release stored the credentials that an import found, and a region's record still has them.
pub(super) fn without_credentials(edit: &StoredEdit, notices: &mut Notices) -> Result<Option<String>> {
    let field = Field::named(&edit.field);
    if let Field::Attribute(name) = &field {
        let mut attribute = Map::from_iter([(name.clone(), from_json::<Value>(&edit.value)?)]);
        let changed = drop_credentials(&mut attribute);
        let marker = (!changed.is_empty()).then(|| marked_as_abridged(Map::new()));
        note_dropped_credentials(changed, notices);
        return Ok(marker);
    }
    if !has_record(&field) {
        return Ok(None);
    }
    let Some(mut value) = from_json::<Option<Map<String, Value>>>(&edit.value)? else { return Ok(None) };
    let changed = match (field, value.get_mut("fields")) {
        (Field::Record, _) if edit.region.is_empty() => drop_credentials(&mut value),
        (Field::Record, _) => drop_credentials_except(&mut value, &REGION_CONTENT),
        (_, Some(Value::Object(fields))) => drop_credentials(fields),
        _ => Vec::new(),
    };
    if changed.is_empty() {
        return Ok(None);
    }
    note_dropped_credentials(changed, notices);
    Ok(Some(marked_as_abridged(value)))
}

/// Whether the field's value is, or holds, a record from a source's files.
fn has_record(field: &Field) -> bool {
    matches!(field, Field::Prediction | Field::Verdict(_) | Field::Record | Field::Page)
}

/// The value as JSON that `is_abridged` recognises. A value that came through a share may have the marker already.
fn marked_as_abridged(value: Map<String, Value>) -> String {
    let mut marked = Map::from_iter([(ABRIDGED_KEY.to_owned(), Value::Bool(true))]);
    marked.extend(value.into_iter().filter(|(key, _)| key != ABRIDGED_KEY));
    to_json(&marked)
}

fn as_fields(value: &Value) -> Fields {
    value.as_object().map(Fields::new).unwrap_or_default()
}

fn own_fields(fields: &Map<String, Value>, scrubber: &Scrubber) -> Map<String, Value> {
    let mut public = fields.clone();
    scrubber.own_fields(&mut public, &EarlierTexts::default());
    public
}
