//! A sample's history: its log as a list of changes for people to read.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::base::message::Localised;
use crate::model::log::{BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::model::{Catalog, shown_value, title};

/// One change of one field. The autosaves of one visit to the editor are one change.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Change {
    pub edit: String,
    pub time: String,
    pub author: String,
    pub kind: BatchKind,
    /// Why, if the author or the tool said.
    pub reason: String,
    pub run: Option<String>,
    pub region: Option<String>,
    /// `label`, `category`, `difficulty`, `status`, `note`, `image` or `attribute:NAME`; with a run, `mark:DIMENSION`,
    /// `tags`, `note`, `confirm`, `prediction` or `verdict:KEY`.
    pub field: String,
    pub title: Localised,
    /// A text, a number, a list of texts, a boolean or null.
    pub before: Value,
    pub after: Value,
    pub restorable: bool,
}

/// A sample's changes, newest first.
pub(super) fn history(catalog: &Catalog, log: &Log) -> Vec<Change> {
    let mut changes = Vec::new();
    let is_shown = |slot: &Slot| !slot.field.is_bookkeeping() && !catalog.has_removed(&slot.run);
    for (slot, history) in log.histories().filter(|(slot, _)| is_shown(slot)) {
        // What an import first brought is worth a line only if it is the label, or has been changed since.
        if slot.field != Field::Label && matches!(history.0, [only] if only.batch.kind.is_source()) {
            continue;
        }
        let one_visit = |a: &Edit, b: &Edit| {
            a.batch.gesture == b.batch.gesture && a.batch.kind == BatchKind::Edit && b.batch.kind == BatchKind::Edit
        };
        for visit in history.0.chunk_by(one_visit) {
            let last = &visit[visit.len() - 1];
            changes.push((last.position(), change(catalog, slot, history, &visit[0], last)));
        }
    }
    changes.sort_by_key(|(order, _)| std::cmp::Reverse(*order));
    changes.into_iter().map(|(_, change)| change).collect()
}

/// The change that the edits from `first` to `last` made together.
pub(super) fn change(catalog: &Catalog, slot: &Slot, history: FieldHistory, first: &Edit, last: &Edit) -> Change {
    let replaced =
        first.replaces.split_whitespace().next().and_then(|id| history.0.iter().find(|edit| edit.id() == id));
    Change {
        edit: last.id(),
        time: last.batch.time.clone(),
        author: last.batch.author.clone(),
        kind: last.batch.kind,
        reason: last.batch.reason.clone(),
        run: catalog.run_by_id(&slot.run).map(|run| run.name.clone()),
        region: slot.region_id(),
        field: slot.field.to_string(),
        title: title(catalog, &slot.field),
        before: shown_value(&slot.field, replaced.map_or(NULL, |edit| &edit.value)),
        after: shown_value(&slot.field, &last.value),
        restorable: (history.value() != last.value || history.distinct_heads().len() > 1)
            && (slot.field != Field::Image || last.value != NULL),
    }
}
