//! Heads that disagree in a way that a person has to settle, and what they grew from.

use std::collections::{HashMap, HashSet};

use errata_metrics::three_way::three_way;
use serde_json::{Value, json};

use super::{BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::model::{Catalog, Status};

/// One field in conflict.
pub(crate) struct Dispute<'a> {
    pub slot: &'a Slot,
    pub trail: FieldHistory<'a>,
    /// One head for each meaning, the one in use first.
    pub sides: Vec<&'a Edit>,
}

fn stored(edit: &Edit) -> Value {
    edit.read().unwrap_or_default()
}

/// What a value says, without what it was given for or where it came from.
fn meaning(field: &Field, edit: &Edit) -> Value {
    let value = stored(edit);
    let unordered = |list: &Value| {
        let mut items: Vec<_> = list.as_array().into_iter().flatten().map(Value::to_string).collect();
        items.sort();
        json!(items)
    };
    match field {
        _ if value.is_null() => value,
        Field::Mark(_) => value["value"].clone(),
        Field::Tags => unordered(&value["value"]),
        Field::Confirm => true.into(),
        Field::Prediction => json!([value["text"], value["regions"]]),
        Field::Verdict(_) => json!([value["marks"], unordered(&value["tags"])]),
        Field::Image if !value["sha256"].is_null() => value["sha256"].clone(),
        _ => value,
    }
}

impl<'a> Dispute<'a> {
    pub fn of(slot: &'a Slot, trail: FieldHistory<'a>) -> Option<Self> {
        if trail.0.len() < 2 || slot.field.is_bookkeeping() {
            return None;
        }
        let (mut sides, mut meanings) = (Some(trail.distinct_heads()).filter(|rivals| rivals.len() > 1)?, Vec::new());
        sides.retain(|side| {
            let meaning = meaning(&slot.field, side);
            let is_new = !meanings.contains(&meaning);
            meanings.push(meaning);
            is_new
        });
        let merges = || trail.merged_scheme(&trail.heads()).ok().flatten().is_some_and(|merged| !merged.has_conflict);
        (sides.len() > 1 && !(slot.field == Field::Scheme && merges())).then_some(Self { slot, trail, sides })
    }

    /// The value that choosing a side gives the field. A scheme keeps the other sides' changes to its other parts.
    pub fn value_for(&self, side: &'a Edit) -> Result<String> {
        if self.slot.field != Field::Scheme {
            return Ok(side.value.clone());
        }
        let mut heads = self.trail.heads();
        heads.sort_by_key(|head| head.value != side.value);
        Ok(to_json(&self.trail.merged_scheme(&heads)?.map(|merged| merged.file.to_stored())))
    }

    /// The nearest edit that every head descends from. None if the field had no value then.
    pub fn ancestor(&self) -> Option<&'a Edit> {
        let by_id: HashMap<String, &Edit> = self.trail.0.iter().map(|edit| (edit.id(), edit)).collect();
        let replaced = |edit: &'a Edit| edit.replaces.split_whitespace().filter_map(|id| by_id.get(id).copied());
        // An undo goes on from the edit whose value it brings back, so undoing a decision gives the same conflict again.
        let parents = |edit: &'a Edit| -> Vec<&'a Edit> {
            let is_undone = |other: &&Edit| {
                edit.batch.kind == BatchKind::Undo
                    && other.batch.kind == BatchKind::Edit
                    && other.batch.gesture == edit.batch.gesture
            };
            let brought_back =
                self.trail.0.iter().filter(is_undone).flat_map(replaced).find(|old| old.value == edit.value);
            brought_back.map_or_else(|| replaced(edit).collect(), |old| vec![old])
        };
        let lineage = |head: &'a Edit| {
            let (mut found, mut next) = (HashSet::new(), parents(head));
            while let Some(edit) = next.pop() {
                if found.insert(edit.seq) {
                    next.extend(parents(edit));
                }
            }
            found
        };
        let shared = self.trail.heads().into_iter().map(lineage).reduce(|all, one| &all & &one)?;
        let shared: Vec<&Edit> = self.trail.0.iter().filter(|edit| shared.contains(&edit.seq)).collect();
        let older: HashSet<i64> = shared.iter().flat_map(|edit| parents(edit)).map(|edit| edit.seq).collect();
        let nearest = shared.into_iter().filter(|edit| !older.contains(&edit.seq));
        nearest.min_by_key(|edit| (&edit.batch.id, edit.number)).filter(|edit| edit.value != NULL)
    }

    /// For a text whose sides changed different places: the ancestor with all of their changes.
    pub fn merged(&self) -> Option<String> {
        if !matches!(self.slot.field, Field::Label | Field::Content | Field::Note) {
            return None;
        }
        let ancestor: String = self.ancestor()?.read().ok()?;
        let with_side = |merged: String, side: &&Edit| three_way(&ancestor, &merged, &side.read::<String>().ok()?);
        self.sides[1..].iter().try_fold(self.sides[0].read().ok()?, with_side)
    }
}

impl Log {
    /// Without those in a run that has been removed.
    pub fn disputes<'a>(&'a self, catalog: &'a Catalog) -> impl Iterator<Item = Dispute<'a>> {
        let disputes = self.trails().filter_map(|(slot, trail)| Dispute::of(slot, trail));
        disputes.filter(|dispute| dispute.slot.field == Field::Name || !catalog.has_removed(&dispute.slot.run))
    }

    /// A sample that everyone has rejected is out of the set, so nothing in it waits for a decision.
    pub fn has_conflicts(&self, catalog: &Catalog) -> bool {
        let status = Field::Status.own();
        let is_rejected = || self.read(&status).ok().flatten() == Some(Status::Rejected);
        self.disputes(catalog).any(|dispute| *dispute.slot == status || !is_rejected())
    }

    /// Of heads that say the same, one that was given for today's label counts, so that agreeing makes nothing stale.
    pub(super) fn winning_edit<'a>(&self, slot: &Slot, trail: FieldHistory<'a>) -> Option<&'a Edit> {
        let heads = trail.heads();
        let first = *heads.first()?;
        if heads.len() == 1 || !matches!(slot.field, Field::Mark(_) | Field::Tags | Field::Confirm | Field::Verdict(_))
        {
            return Some(first);
        }
        let label = sha256(self.read::<String>(&Field::Label.own()).ok().flatten().unwrap_or_default());
        let in_use = meaning(&slot.field, first);
        let is_fresh = |head: &&Edit| stored(head)["basis"]["label"] == *label && meaning(&slot.field, head) == in_use;
        heads.into_iter().find(is_fresh).or(Some(first))
    }
}
