//! Queries for what people have done to the samples, and when.

use sqlx::FromRow;

use crate::base::error::Result;
use crate::store::Snapshot;

/// The first time that a person did one kind of work on a sample.
#[derive(FromRow)]
pub(crate) struct FirstWork {
    pub sample: String,
    /// True for giving it a status, and false for changing its label or regions.
    pub is_review: bool,
    /// As `YYYY-MM-DD`.
    pub day: String,
}

/// Work that was undone does not count, nor a status that was taken away again. Only people's batches are read, so it
/// costs nothing for what imports and jobs wrote.
pub(crate) async fn first_work(db: &mut Snapshot, minutes_ahead_of_utc: i32) -> Result<Vec<FirstWork>> {
    let sql = "SELECT edit.sample, field = 'status' AS is_review, date(min(time), ? || ' minutes') AS day
               FROM batch CROSS JOIN edit ON edit.batch = batch.seq CROSS JOIN sample ON sample.id = edit.sample
               WHERE batch.kind = 'edit' AND +published NOT NULL AND run = ''
                   AND (field = 'label' OR region <> '' OR field = 'status' AND status <> 'unreviewed')
                   AND (SELECT kind FROM batch AS later WHERE later.gesture = batch.gesture
                        ORDER BY +published DESC LIMIT 1) <> 'undo'
               GROUP BY edit.sample, is_review ORDER BY day, position";
    Ok(sqlx::query_as(sql).bind(minutes_ahead_of_utc).fetch_all(db.connection()).await?)
}
