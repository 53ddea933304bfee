//! Queries on the log's batches.

use std::collections::HashMap;

use sqlx::FromRow;

use crate::base::error::Result;
use crate::base::json::to_json;
use crate::store::Snapshot;

#[derive(FromRow)]
pub(crate) struct ImportBatch {
    pub seq: i64,
    pub gesture: String,
}

/// Every import, in the log's order.
pub(crate) async fn imports(db: &mut Snapshot) -> Result<Vec<ImportBatch>> {
    let sql = "SELECT seq, gesture FROM batch WHERE kind = 'import' AND published IS NOT NULL ORDER BY published";
    Ok(sqlx::query_as(sql).fetch_all(db.connection()).await?)
}

/// Whether this copy's log has every one of these batches.
pub(crate) async fn has_all(db: &mut Snapshot, ids: &[String]) -> Result<bool> {
    let sql = "SELECT NOT EXISTS (SELECT 1 FROM json_each(?) AS head WHERE NOT EXISTS (
                   SELECT 1 FROM batch WHERE batch.id = head.value AND published NOT NULL))";
    Ok(sqlx::query_scalar(sql).bind(to_json(ids)).fetch_one(db.connection()).await?)
}

/// Whether files or models have brought or lost texts after the batch with this `published` number. That is so after
/// an import, a job that wrote labels or predictions, and the undo or redo of any import or job.
pub(crate) async fn has_source_changes_after(db: &mut Snapshot, published: i64) -> Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM batch WHERE published > ? AND (kind = 'import' OR kind = 'job' AND
                   EXISTS (SELECT 1 FROM edit WHERE edit.batch = batch.seq AND field IN ('label', 'prediction')) OR
                   kind IN ('undo', 'redo') AND
                   EXISTS (SELECT 1 FROM batch AS done WHERE done.step = batch.gesture AND done.kind IN ('import', 'job'))))";
    Ok(sqlx::query_scalar(sql).bind(published).fetch_one(db.connection()).await?)
}

/// By the id of each batch that has a reason, how many edits it has on these samples. An edit on a run counts only if
/// that is one of `runs`.
pub(crate) async fn edit_counts_with_reason(
    db: &mut Snapshot,
    samples: &[String],
    runs: &[&String],
) -> Result<HashMap<String, i64>> {
    let sql = "SELECT batch.id, count(*) FROM json_each(?) AS wanted CROSS JOIN edit ON edit.sample = wanted.value
               CROSS JOIN batch ON batch.seq = edit.batch
               WHERE reason <> '' AND (run = '' OR run IN (SELECT value FROM json_each(?))) GROUP BY batch.id";
    let query = sqlx::query_as(sql).bind(to_json(samples)).bind(to_json(runs));
    let rows: Vec<(String, i64)> = query.fetch_all(db.connection()).await?;
    Ok(rows.into_iter().collect())
}
