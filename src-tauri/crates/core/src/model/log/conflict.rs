//! Conflicts: fields whose heads disagree, with their common ancestor and a three-way merge.

use std::collections::{HashMap, HashSet};

use errata_metrics::three_way::three_way;
use serde_json::{Value, json};

use super::{BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::files::paths::composed;
use crate::model::{Catalog, Status};

/// One field in conflict.
pub(crate) struct FieldConflict<'a> {
    pub slot: &'a Slot,
    pub history: FieldHistory<'a>,
    /// One head for each different meaning. The first is the one in use.
    pub sides: Vec<&'a Edit>,
}

fn json_of(edit: &Edit) -> Value {
    edit.read().unwrap_or_default()
}

/// The part of a value that two heads must agree on. It leaves out what the value was given for and where it came from.
fn meaning(field: &Field, edit: &Edit) -> Value {
    let value = json_of(edit);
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
        Field::Name => json!(value.as_str().map(composed)),
        Field::Prediction => json!([value["text"], value["regions"]]),
        Field::Verdict(_) => json!([value["marks"], unordered(&value["tags"])]),
        Field::Image if !value["sha256"].is_null() => value["sha256"].clone(),
        _ => value,
    }
}

impl<'a> FieldConflict<'a> {
    /// None unless the field is in conflict.
    pub fn of(slot: &'a Slot, history: FieldHistory<'a>) -> Option<Self> {
        if history.0.len() < 2 || slot.field.is_bookkeeping() {
            return None;
        }
        let mut sides = history.distinct_heads();
        if sides.len() < 2 {
            return None;
        }
        let mut meanings = Vec::new();
        sides.retain(|side| {
            let meaning = meaning(&slot.field, side);
            let is_new = !meanings.contains(&meaning);
            meanings.push(meaning);
            is_new
        });
        if sides.len() < 2 {
            return None;
        }
        // Two schemes conflict only if both changed the same part.
        if slot.field == Field::Scheme
            && let Ok(Some(merged)) = history.merged_scheme(&history.heads())
            && !merged.has_conflict
        {
            return None;
        }
        Some(Self { slot, history, sides })
    }

    /// The value that the field gets if this side is chosen. A scheme keeps the other sides' changes to its other
    /// parts.
    pub fn value_for(&self, side: &'a Edit) -> Result<String> {
        if self.slot.field != Field::Scheme {
            return Ok(side.value.clone());
        }
        let mut heads = self.history.heads();
        heads.sort_by_key(|head| head.value != side.value);
        Ok(to_json(&self.history.merged_scheme(&heads)?.map(|merged| merged.file.to_stored())))
    }

    /// The nearest common ancestor of the heads. None if the field had no value then.
    pub fn ancestor(&self) -> Option<&'a Edit> {
        let by_id: HashMap<String, &Edit> = self.history.0.iter().map(|edit| (edit.id(), edit)).collect();
        let replaced = |edit: &'a Edit| edit.replaces.split_whitespace().filter_map(|id| by_id.get(id).copied());
        // The parent of an undo is the edit whose value it brings back. So undoing a settlement gives the same conflict
        // as before, with the same ancestor.
        let parents = |edit: &'a Edit| -> Vec<&'a Edit> {
            let is_undone = |other: &&Edit| {
                edit.batch.kind == BatchKind::Undo
                    && other.batch.kind == BatchKind::Edit
                    && other.batch.gesture == edit.batch.gesture
            };
            let brought_back =
                self.history.0.iter().filter(is_undone).flat_map(replaced).find(|old| old.value == edit.value);
            brought_back.map_or_else(|| replaced(edit).collect(), |old| vec![old])
        };
        let ancestors = |head: &'a Edit| {
            let mut found = HashSet::new();
            let mut to_visit = parents(head);
            while let Some(edit) = to_visit.pop() {
                if found.insert(edit.seq) {
                    to_visit.extend(parents(edit));
                }
            }
            found
        };
        let common = self.history.heads().into_iter().map(ancestors).reduce(|all, one| &all & &one)?;
        let common: Vec<&Edit> = self.history.0.iter().filter(|edit| common.contains(&edit.seq)).collect();
        let older: HashSet<i64> = common.iter().flat_map(|edit| parents(edit)).map(|edit| edit.seq).collect();
        let nearest = common.into_iter().filter(|edit| !older.contains(&edit.seq));
        nearest.min_by_key(|edit| (&edit.batch.id, edit.number)).filter(|edit| edit.value != NULL)
    }

    /// The three-way merge of a text. None unless the sides changed different places in it.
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
    /// The fields in conflict, except those of a run that has been removed.
    pub fn conflicts<'a>(&'a self, catalog: &'a Catalog) -> impl Iterator<Item = FieldConflict<'a>> {
        let conflicts = self.histories().filter_map(|(slot, history)| FieldConflict::of(slot, history));
        conflicts.filter(|conflict| conflict.slot.field == Field::Name || !catalog.has_removed(&conflict.slot.run))
    }

    /// Whether a conflict waits for a decision. A sample that everyone has rejected is out of the set, so none in it
    /// does.
    pub fn has_conflicts(&self, catalog: &Catalog) -> bool {
        let status = Field::Status.own();
        let is_rejected = || self.read(&status).ok().flatten() == Some(Status::Rejected);
        self.conflicts(catalog).any(|conflict| *conflict.slot == status || !is_rejected())
    }

    /// The head whose value is used. This is the first head, unless another has the same meaning and was given for the
    /// current label. So two people who agree on a mark do not make it stale.
    pub(super) fn winning_edit<'a>(&self, slot: &Slot, history: FieldHistory<'a>) -> Option<&'a Edit> {
        let heads = history.heads();
        let first = *heads.first()?;
        let has_basis = matches!(slot.field, Field::Mark(_) | Field::Tags | Field::Confirm | Field::Verdict(_));
        if heads.len() == 1 || !has_basis {
            return Some(first);
        }
        let label_hash = sha256(self.read::<String>(&Field::Label.own()).ok().flatten().unwrap_or_default());
        let in_use = meaning(&slot.field, first);
        let is_fresh =
            |head: &&Edit| json_of(head)["basis"]["label"] == *label_hash && meaning(&slot.field, head) == in_use;
        heads.into_iter().find(is_fresh).or(Some(first))
    }
}
