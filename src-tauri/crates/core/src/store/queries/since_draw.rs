//! Queries on what was edited after a random draw, which the draw therefore could not have seen.
//!
//! A merge can sort another copy's batch before the draw's although it arrived later, so arrival counts too.

use sqlx::{AssertSqlSafe, FromRow};

use crate::base::error::Result;
use crate::base::json::to_json;
use crate::model::Run;
use crate::model::log::{Batch, Field};
use crate::store::Snapshot;

/// `came_after` in SQL. `?1` is the earlier batch's `published`, and `?2` is its `seq`.
const BATCHES_AFTER: &str = "SELECT seq FROM batch WHERE published > ?1 OR (seq > ?2 AND published NOT NULL)";

/// Whether `batch` comes later than `earlier` in the log's order, or reached this copy later.
pub(crate) fn came_after(batch: &Batch, earlier: &Batch) -> bool {
    batch.published > earlier.published || batch.seq > earlier.seq
}

/// One field of a scored sample that was edited after a draw.
#[derive(FromRow)]
pub(crate) struct EditedField {
    pub id: String,
    pub category: String,
    pub difficulty: String,
    pub field: String,
    /// JSON: its value at the draw. A verdict that was older than its prediction was missing, and so is null.
    pub earlier: String,
}

/// The edits of `fields` on the samples that the run has a score for. It reads no sample's whole log, since a large
/// import may have followed the draw.
pub(crate) async fn edited_fields(
    db: &mut Snapshot,
    draw: &Batch,
    run: &Run,
    fields: &[Field],
) -> Result<Vec<EditedField>> {
    let query = sqlx::query_as(AssertSqlSafe(format!(
        "WITH later AS MATERIALIZED ({BATCHES_AFTER})
         SELECT s.id, s.category, s.difficulty, e.field,
                iif(e.replaces = '', 'null', coalesce((
                    SELECT iif(old.field = e.field, old.value, 'null')
                    FROM edit old CROSS JOIN batch ON batch.seq = old.batch
                    WHERE old.sample = e.sample AND old.region = '' AND old.run = e.run
                      AND old.field IN (e.field, 'prediction') AND published < ?1 AND batch.seq < ?2
                    ORDER BY published DESC, old.field = 'prediction' LIMIT 1), 'null')) AS earlier
         FROM later CROSS JOIN edit e ON e.batch = later.seq CROSS JOIN sample s ON s.id = e.sample
              CROSS JOIN result r ON r.sample = s.position AND r.run = ?3 AND r.judge = ''
         WHERE e.region = '' AND e.run IN ('', ?3) AND e.field IN (SELECT value FROM json_each(?4))
           AND NOT (e.field = 'status' AND e.replaces = '') AND r.score IS NOT NULL AND s.status <> 'rejected'"
    )));
    let query = query.bind(draw.published).bind(draw.seq).bind(&run.id).bind(field_names(fields));
    Ok(query.fetch_all(db.connection()).await?)
}

/// A sample that one batch edited after a draw.
pub(crate) struct EditedSample {
    pub id: String,
    pub batch: i64,
    /// The edit was of the sample's status, and not of one of the fields that were asked about.
    pub is_of_status: bool,
}

/// The samples, apart from those `drawn`, that had one of `fields` edited, were rejected, or had a status replaced.
/// A step that was made since the draw and then undone is left out: it has changed nothing, however large it was.
pub(crate) async fn edited_samples(
    db: &mut Snapshot,
    draw: &Batch,
    drawn: &[&String],
    fields: &[Field],
) -> Result<Vec<EditedSample>> {
    let query = sqlx::query_as(AssertSqlSafe(format!(
        r#"SELECT DISTINCT sample, batch.seq, field <> 'status' FROM batch CROSS JOIN edit ON edit.batch = batch.seq
           WHERE batch.seq IN ({BATCHES_AFTER})
             AND coalesce(step, gesture) NOT IN (
                 SELECT coalesce(step, gesture) FROM batch WHERE seq IN ({BATCHES_AFTER}) GROUP BY 1
                 HAVING sum(kind = 'undo') > sum(kind = 'redo') AND sum(kind NOT IN ('undo', 'redo')) > 0)
             AND +sample <> '' AND +sample NOT IN (SELECT value FROM json_each(?3))
             AND (field IN (SELECT value FROM json_each(?4))
                  OR (field = 'status' AND (edit.value = '"rejected"' OR replaces <> '')))"#
    )));
    let query = query.bind(draw.published).bind(draw.seq).bind(to_json(drawn)).bind(field_names(fields));
    let rows: Vec<(String, i64, bool)> = query.fetch_all(db.connection()).await?;
    Ok(rows.into_iter().map(|(id, batch, is_other)| EditedSample { id, batch, is_of_status: !is_other }).collect())
}

/// The fields' stored names, as JSON.
fn field_names(fields: &[Field]) -> String {
    to_json(&Vec::from_iter(fields.iter().map(Field::to_string)))
}
