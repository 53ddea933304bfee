//! Partial draws: the part of each random draw that a share holds.
//!
//! An edit must have the same value in every copy, so a share stores its part in `local` and not in the log.

use std::sync::Arc;

use serde_json::Value;

use super::{Snapshot, WriteTransaction};
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::log::{Edit, Field, Log, Slot};
use crate::model::stored::PARTIAL_DRAWS_KEY;
pub(crate) use crate::model::stored::PartialDraw;
use crate::store::{read_local, write_local};

impl PartialDraw {
    pub fn new(slot: &Slot, edit: &Edit, value: &Value) -> Self {
        Self {
            run: slot.run.clone(),
            field: slot.field.to_string(),
            batch: edit.batch.id.clone(),
            number: edit.number,
            value: to_json(value),
        }
    }

    pub async fn write_all(db: &mut WriteTransaction, draws: &[Self]) -> Result<()> {
        write_local(db, PARTIAL_DRAWS_KEY, &draws).await
    }
}

/// Adds each partial draw to the catalog's log, unless a merge has brought the whole draw.
pub(crate) async fn add_partial_draws(db: &mut Snapshot, log: &mut Log) -> Result<()> {
    for PartialDraw { run, field, batch, number, value } in
        read_local::<Vec<_>>(db, PARTIAL_DRAWS_KEY).await?.unwrap_or_default()
    {
        let stored = "SELECT *, follows = '[]' AS is_first FROM batch WHERE id = ?";
        let stored = sqlx::query_as(stored).bind(&batch).fetch_one(db.connection()).await?;
        let history = log.slots.entry(Field::named(&field).of(&run)).or_default();
        if history.iter().all(|edit| edit.batch.id != batch) {
            history.push(Edit {
                seq: 0,
                batch: Arc::new(stored),
                number,
                replaces: String::new(),
                value,
                is_void: false,
            });
            history.sort_by_key(Edit::position);
        }
    }
    Ok(())
}
