//! The changes to the scheme between two versions. Each is listed and reverted by itself, though all are of one field.

use super::FieldChange;
use super::scheme_wording::in_words;
use crate::base::error::Result;
use crate::model::log::{Edit, Field, Log, NewEdit};
use crate::model::scheme::{SchemeFile, neutral_scheme};
use crate::model::{Catalog, title};

/// A copy of `scheme` in which the parts that the edit changed have the values that they have in `source`.
fn without_edit(now: &Log, scheme: &SchemeFile, edit: &Edit, source: &SchemeFile) -> Result<SchemeFile> {
    let before = now.history(&Field::Scheme.own()).scheme_before(edit)?;
    scheme.with_parts_of(source, [&before.map_or_else(neutral_scheme, |merged| merged.file), &edit.scheme()?])
}

/// One change for each edit that was the last to change some part of the scheme. People's changes come before imports'.
pub(super) fn scheme_changes([from, to]: [&Log; 2], now: &Catalog) -> Result<Vec<FieldChange>> {
    let slot = Field::Scheme.own();
    let earlier = from.scheme()?;
    // The edits are taken out of this one by one, newest first.
    let mut later = to.scheme()?;
    let holds = |log: &Log, edit: &Edit| log.history(&slot).0.iter().any(|own| own.seq == edit.seq);
    let mut changes = Vec::new();
    for edit in now.log.history(&slot).0.iter().rev().filter(|edit| holds(from, edit) != holds(to, edit)) {
        // Some parts make a valid scheme only together, and are then listed with an earlier edit.
        let before = without_edit(&now.log, &later, edit, &earlier).ok();
        let Some(before) = before.filter(|before| !before.is_same_as(&later)) else { continue };
        let reverted = without_edit(&now.log, &now.file, edit, &earlier).ok();
        // The categories and difficulties that an import added are those of its samples.
        let in_use = |file: SchemeFile| match edit.batch.kind.is_source() {
            true => file.covering_all_of(&now.file).ok(),
            false => Some(file),
        };
        let change = FieldChange {
            edit: edit.id(),
            run: None,
            region: None,
            field: slot.field.to_string(),
            title: title(now, &slot.field),
            before: before.with_defaults().to_string().into(),
            after: later.with_defaults().to_string().into(),
            in_words: in_words(&before, &later),
            authors: vec![edit.batch.author.clone()],
            time: edit.batch.time.clone(),
            why: Vec::from_iter(Some(edit.batch.reason.clone()).filter(|reason| !reason.is_empty())),
            revertible: reverted.and_then(in_use).is_some_and(|reverted| !reverted.is_same_as(&now.file)),
        };
        changes.push((edit.batch.kind.is_source(), change));
        later = before;
    }
    changes.sort_by_key(|(is_of_a_source, _)| *is_of_a_source);
    Ok(changes.into_iter().map(|(_, change)| change).collect())
}

/// Gives the parts that the edit changed the values that they have in `then`. The categories and the difficulties
/// that samples have stay listed.
pub(super) fn revert_scheme(
    now: &Catalog,
    edit: &Edit,
    then: &Log,
    (categories, difficulties): &(Vec<String>, Vec<String>),
) -> Result<Option<NewEdit>> {
    let reverted = without_edit(&now.log, &now.file, edit, &then.scheme()?)?;
    now.scheme_edit(&now.file, &reverted.covering(categories, difficulties)?)
}
