//! Queries for undo and redo: an author's steps, and what their batches changed.

use std::collections::HashSet;

use sqlx::FromRow;

use super::tallies::CellKey;
use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::log::{BatchKind, Field};
use crate::store::Snapshot;

#[derive(FromRow)]
pub(crate) struct UndoableBatch {
    pub published: i64,
    pub kind: BatchKind,
    /// The id of the step that it belongs to.
    pub step: String,
}

/// The author's last batch before a `published` number, of those that were made in this copy and can be reversed.
///
/// Only a job's first batch counts, so that an edit made while the job ran is undone before it. Freezing, assigning
/// shares and making a set private are written as jobs, but are final.
pub(crate) async fn batch_before(db: &mut Snapshot, author: &str, published: i64) -> Result<Option<UndoableBatch>> {
    let sql = "SELECT published, kind, step FROM batch AS this
               WHERE author = ? AND published < ? AND step IS NOT NULL AND follows <> '[]' AND (kind <> 'job' OR (
                   NOT EXISTS (SELECT 1 FROM batch WHERE step = this.step AND seq < this.seq) AND
                   NOT EXISTS (SELECT 1 FROM edit WHERE batch = this.seq AND number = 0
                               AND (field = 'private' OR field GLOB 'version:*' OR field GLOB 'assigned:*'))
               )) ORDER BY published DESC LIMIT 1";
    Ok(sqlx::query_as(sql).bind(author).bind(published).fetch_optional(db.connection()).await?)
}

#[derive(FromRow)]
pub(crate) struct StepBatch {
    pub seq: i64,
    pub kind: BatchKind,
    pub time: String,
    pub reason: String,
}

/// The author's batches of one step, with its undos and redos, in the log's order.
pub(crate) async fn batches_of_step(db: &mut Snapshot, author: &str, step: &str) -> Result<Vec<StepBatch>> {
    let sql = "SELECT seq, kind, time, reason FROM batch
               WHERE step = ? AND +author = ? AND +published IS NOT NULL ORDER BY +published";
    Ok(sqlx::query_as(sql).bind(step).bind(author).fetch_all(db.connection()).await?)
}

/// The ids of the runs that these batches added.
pub(crate) async fn runs_added(db: &mut Snapshot, batches: &HashSet<i64>) -> Result<Vec<String>> {
    let sql = "SELECT run FROM edit
               WHERE sample = '' AND field = 'name' AND replaces = '' AND +batch IN (SELECT value FROM json_each(?))";
    Ok(sqlx::query_scalar(sql).bind(to_json(batches)).fetch_all(db.connection()).await?)
}

/// The samples that these batches changed, in the order of their first edits.
pub(crate) async fn samples_changed(db: &mut Snapshot, batches: &HashSet<i64>) -> Result<Vec<String>> {
    let sql = "SELECT sample FROM edit WHERE batch IN (SELECT value FROM json_each(?)) AND +sample <> ''
               GROUP BY +sample ORDER BY min(seq)";
    Ok(sqlx::query_scalar(sql).bind(to_json(batches)).fetch_all(db.connection()).await?)
}

/// The samples with an edit on one of these runs, in a batch that reached this copy after `batch`.
pub(crate) async fn samples_with_later_work(db: &mut Snapshot, runs: &[String], batch: i64) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT +sample FROM batch CROSS JOIN edit ON edit.batch = batch.seq
               WHERE batch.seq > ? AND +sample <> '' AND run IN (SELECT value FROM json_each(?))";
    Ok(sqlx::query_scalar(sql).bind(batch).bind(to_json(runs)).fetch_all(db.connection()).await?)
}

/// Whether any of these batches changed the scheme.
pub(crate) async fn changes_scheme(db: &mut Snapshot, batches: &HashSet<i64>) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM edit WHERE sample = '' AND field = ? AND +batch IN (SELECT value FROM json_each(?)))";
    let query = sqlx::query_scalar(sql).bind(Field::Scheme.to_string()).bind(to_json(batches));
    Ok(query.fetch_one(db.connection()).await?)
}

/// The categories and difficulties of the samples that these batches did not change.
pub(crate) async fn cells_of_other_samples(db: &mut Snapshot, batches: &HashSet<i64>) -> Result<Vec<CellKey>> {
    let sql = "SELECT DISTINCT category, difficulty FROM sample
               WHERE id NOT IN (SELECT sample FROM edit WHERE batch IN (SELECT value FROM json_each(?)))";
    Ok(sqlx::query_as(sql).bind(to_json(batches)).fetch_all(db.connection()).await?)
}

/// How many samples some batches changed.
pub(crate) struct SampleCounts {
    /// All of them, with those that were added or removed.
    pub changed: i64,
    pub added: i64,
    pub removed: i64,
    /// The id of one of them.
    pub example: Option<String>,
}

pub(crate) async fn sample_counts(db: &mut Snapshot, batches: &HashSet<i64>) -> Result<SampleCounts> {
    let sql = "SELECT count(DISTINCT sample), count(iif(field = 'image' AND replaces = '', 1, NULL)),
                      count(iif(field = 'image' AND edit.value = 'null', 1, NULL)), min(sample)
               FROM edit WHERE batch IN (SELECT value FROM json_each(?)) AND +sample <> ''";
    let (changed, added, removed, example) =
        sqlx::query_as(sql).bind(to_json(batches)).fetch_one(db.connection()).await?;
    Ok(SampleCounts { changed, added, removed, example })
}

pub(crate) struct ChangedField {
    /// The run's id. It is empty for a field that belongs to no run.
    pub run: String,
    pub field: Field,
}

/// The fields that these batches changed, in the order of their first edits.
pub(crate) async fn fields_changed(db: &mut Snapshot, batches: &HashSet<i64>) -> Result<Vec<ChangedField>> {
    let sql =
        "SELECT run, field FROM edit WHERE batch IN (SELECT value FROM json_each(?)) GROUP BY 1, 2 ORDER BY min(seq)";
    let rows: Vec<(String, String)> = sqlx::query_as(sql).bind(to_json(batches)).fetch_all(db.connection()).await?;
    Ok(rows.into_iter().map(|(run, field)| ChangedField { run, field: Field::named(&field) }).collect())
}
