//! Conflicts, in the form in which they are shown.

use serde::Serialize;
use ts_rs::TS;

use super::Change;
use super::history::change;
use crate::base::message::{Localised, localised};
use crate::model::log::{Edit, Field, FieldConflict, Log};
use crate::model::{Catalog, Verdict, title};

/// Values of one field that disagree. The first is in use, and restoring any of them settles it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Conflict {
    pub run: Option<String>,
    pub region: Option<String>,
    pub field: String,
    pub title: Localised,
    /// A verdict's marks are followed by its tags.
    pub options: Vec<Change>,
    /// What they were all changed from. None if the field had no value.
    pub ancestor: Option<Change>,
    /// A text with every side's changes, if those do not overlap.
    pub merged: Option<String>,
}

pub(super) fn conflicts(catalog: &Catalog, log: &Log) -> Vec<Conflict> {
    let conflict = |dispute: FieldConflict| {
        let shown = |edit: &Edit| {
            let mut shown = change(catalog, dispute.slot, dispute.history, edit, edit);
            if let (Field::Verdict(_), Some(marks)) = (&dispute.slot.field, shown.after.as_array_mut()) {
                marks.extend(edit.read::<Verdict>().into_iter().flat_map(|verdict| verdict.tags).map(Into::into));
            }
            shown
        };
        let options: Vec<Change> = dispute.sides.iter().copied().map(shown).collect();
        let Change { run, region, field, title, .. } = options[0].clone();
        let ancestor = dispute.ancestor().map(shown);
        let merged = dispute.merged();
        Conflict { run, region, field, title, options, ancestor, merged }
    };
    log.conflicts(catalog).map(conflict).collect()
}

/// Why a sample is in the conflicts queue: its first field in conflict, and who gave the sides.
pub(super) fn reason(catalog: &Catalog, log: &Log) -> Option<Localised> {
    let dispute = log.conflicts(catalog).next()?;
    let Localised { en, zh } = title(catalog, &dispute.slot.field);
    let more = match log.conflicts(catalog).count() - 1 {
        0 => String::new(),
        others => format!(" +{others}"),
    };
    let authors: Vec<&str> = dispute.sides.iter().map(|side| &*side.batch.author).collect();
    let authors_en = authors.join(" against ");
    let authors_zh = authors.join(" 与 ");
    Some(localised!("{en}{more}: {authors_en}", "{zh}{more}：{authors_zh}"))
}
