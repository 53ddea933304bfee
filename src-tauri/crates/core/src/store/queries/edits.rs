//! Queries on the log's edits. Most find the few samples whose whole logs are then worth reading.

use std::collections::HashSet;

use sqlx::FromRow;

use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::log::{Field, NULL};
use crate::store::Snapshot;

/// An edit's columns, as they are stored.
#[derive(FromRow)]
pub(crate) struct StoredEdit {
    pub sample: String,
    pub region: String,
    pub run: String,
    pub field: String,
    /// JSON.
    pub value: String,
    pub replaces: String,
}

/// A batch's edits, in order.
pub(crate) async fn of_batch(db: &mut Snapshot, batch: &str) -> Result<Vec<StoredEdit>> {
    let sql = "SELECT sample, region, run, field, value, replaces FROM edit
               WHERE batch = (SELECT seq FROM batch WHERE id = ?) ORDER BY number";
    Ok(sqlx::query_as(sql).bind(batch).fetch_all(db.connection()).await?)
}

/// The sample of the edit with this id. It is empty for an edit of the catalog, and None if there is no such edit.
pub(crate) async fn sample_of(db: &mut Snapshot, edit: &str) -> Result<Option<String>> {
    let Some((batch, number)) = edit.split_once(':') else { return Ok(None) };
    let sql = "SELECT sample FROM edit WHERE batch = (SELECT seq FROM batch WHERE id = ?) AND number = ?";
    Ok(sqlx::query_scalar(sql).bind(batch).bind(number).fetch_optional(db.connection()).await?)
}

/// The samples with an edit in any of these batches, sorted by id. The empty id stands for the catalog.
pub(crate) async fn samples_in(db: &mut Snapshot, batches: &HashSet<&str>) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT +sample FROM json_each(?) wanted CROSS JOIN batch ON batch.id = wanted.value
               CROSS JOIN edit ON edit.batch = batch.seq ORDER BY 1";
    Ok(sqlx::query_scalar(sql).bind(to_json(batches)).fetch_all(db.connection()).await?)
}

/// The samples with an edit in one batch.
pub(crate) async fn samples_changed_by(db: &mut Snapshot, batch: i64) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT +sample FROM edit WHERE batch = ? AND +sample <> ''";
    Ok(sqlx::query_scalar(sql).bind(batch).fetch_all(db.connection()).await?)
}

/// The samples whose image or sources an import set. One for which it set both comes twice.
pub(crate) async fn samples_listed_by(db: &mut Snapshot, batch: i64) -> Result<Vec<String>> {
    let sql = "SELECT sample FROM edit WHERE batch = ? AND field IN (?, ?)";
    let query = sqlx::query_scalar(sql).bind(batch).bind(Field::Image.to_string()).bind(Field::Sources.to_string());
    Ok(query.fetch_all(db.connection()).await?)
}

/// The samples whose image was ever cleared, which is how a sample is removed.
pub(crate) async fn samples_with_image_cleared(db: &mut Snapshot) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT sample FROM edit
               WHERE batch IN (SELECT seq FROM batch WHERE follows <> '[]' AND kind <> 'job') AND field = ? AND value = ?";
    Ok(sqlx::query_scalar(sql).bind(Field::Image.to_string()).bind(NULL).fetch_all(db.connection()).await?)
}

/// The samples whose image was ever replaced or renamed.
pub(crate) async fn samples_with_image_replaced(db: &mut Snapshot) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT sample FROM edit
               WHERE batch IN (SELECT seq FROM batch WHERE follows <> '[]' AND kind <> 'job') AND field = ? AND replaces <> ''";
    Ok(sqlx::query_scalar(sql).bind(Field::Image.to_string()).fetch_all(db.connection()).await?)
}

/// The samples that have ever had a `declared` value or a self-check.
pub(crate) async fn samples_declared_or_self_checked(db: &mut Snapshot) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT +sample FROM edit WHERE field = ? OR field GLOB ?";
    let query =
        sqlx::query_scalar(sql).bind(Field::Declared.to_string()).bind(Field::SelfCheck("*".into()).to_string());
    Ok(query.fetch_all(db.connection()).await?)
}

/// The samples on which the undo of a gesture changed one run's records.
pub(crate) async fn samples_undone(db: &mut Snapshot, gesture: &str, run: &str) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT +sample FROM batch CROSS JOIN edit ON edit.batch = batch.seq
               WHERE gesture = ? AND kind = 'undo' AND run = ? AND +sample <> ''";
    Ok(sqlx::query_scalar(sql).bind(gesture).bind(run).fetch_all(db.connection()).await?)
}

#[derive(FromRow)]
pub(crate) struct FieldValue {
    pub sample: String,
    pub field: String,
    /// JSON.
    pub value: String,
}

/// Every edit of the fields `declared` and `sources`, in the log's order.
pub(crate) async fn of_declared_and_sources(db: &mut Snapshot) -> Result<Vec<FieldValue>> {
    let sql = "SELECT sample, field, value FROM edit CROSS JOIN batch ON batch.seq = edit.batch
               WHERE field IN (?, ?) AND published IS NOT NULL ORDER BY published, number";
    let query = sqlx::query_as(sql).bind(Field::Declared.to_string()).bind(Field::Sources.to_string());
    Ok(query.fetch_all(db.connection()).await?)
}

/// Whether a run has an edit in any batch but these.
pub(crate) async fn run_has_edits_outside(db: &mut Snapshot, run: &str, batches: &[i64]) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM edit WHERE run = ? AND batch IN (
                   SELECT seq FROM batch WHERE published IS NOT NULL AND seq NOT IN (SELECT value FROM json_each(?))))";
    Ok(sqlx::query_scalar(sql).bind(run).bind(to_json(batches)).fetch_one(db.connection()).await?)
}

/// One of the samples that a batch changed, if it changed any.
pub(crate) async fn a_sample_changed_by(db: &mut Snapshot, batch: i64) -> Result<Option<String>> {
    let sql = "SELECT sample FROM edit WHERE batch = ? AND +sample <> '' LIMIT 1";
    Ok(sqlx::query_scalar(sql).bind(batch).fetch_optional(db.connection()).await?)
}
