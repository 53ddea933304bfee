//! The statements that put a batch into the log: opening it, inserting its edits, and publishing or discarding it.
//!
//! A batch is invisible to readers until it is published, which gives it its place in the log.

use sqlx::Sqlite;
use sqlx::query_builder::Separated;

use super::background_writer::yield_lock;
use super::inserts::Inserts;
use super::{NewBatch, Snapshot, Workspace, WriteTransaction, read_local};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::json::to_json;
use crate::model::log::{Batch, BatchKind, NewEdit};
use crate::model::stored::HEADS_KEY;

/// A batch that is still unpublished after this long was left by a program that died.
const ABANDONED_AFTER: jiff::SignedDuration = jiff::SignedDuration::from_hours(6);

/// The log's heads: the ids of the batches that no other batch follows.
pub(crate) async fn heads(db: &mut Snapshot) -> Result<Vec<String>> {
    Ok(read_local(db, HEADS_KEY).await?.unwrap_or_default())
}

/// A batch that has a row, and is not yet published.
pub(super) struct OpenBatch {
    pub seq: i64,
    pub id: String,
}

pub(super) async fn open_batch(db: &mut WriteTransaction, batch: NewBatch<'_>) -> Result<OpenBatch> {
    batch.check()?;
    let id = Batch::new_id();
    let gesture = batch.gesture.unwrap_or(&id);
    if batch.kind == BatchKind::Job {
        require_not_undone(db, gesture).await?;
    }
    // All imports of one source have the same gesture, but each is undone by itself.
    let step = if batch.kind == BatchKind::Import { &id } else { gesture };
    let insert = "INSERT INTO batch (id, kind, author, time, gesture, reason, step) VALUES (?, ?, ?, ?, ?, ?, ?)";
    let inserted = sqlx::query(insert)
        .bind(&id)
        .bind(batch.kind)
        .bind(batch.author)
        .bind(format!("{:.3}", jiff::Timestamp::now()))
        .bind(gesture)
        .bind(batch.reason.trim())
        .bind(step)
        .execute(db.connection())
        .await?;
    Ok(OpenBatch { seq: inserted.last_insert_rowid(), id })
}

/// Fails if the job has been undone while it was running, so that it writes no more.
async fn require_not_undone(db: &mut Snapshot, job: &str) -> Result<()> {
    let last = sqlx::query_scalar("SELECT kind FROM batch WHERE step = ? ORDER BY seq DESC LIMIT 1");
    match last.bind(job).fetch_optional(db.connection()).await? {
        Some(BatchKind::Undo) => {
            Err(input_error!("the job was undone, so it has stopped.", "任务已被撤销，因此已停止。")
                .coded(ErrorCode::Cancelled))
        }
        _ => Ok(()),
    }
}

pub(super) struct EditRow {
    pub batch: i64,
    pub number: i64,
    pub sample: String,
    pub edit: NewEdit,
}

pub(super) async fn insert_edit_rows(db: &mut WriteTransaction, rows: Vec<EditRow>) -> Result<()> {
    let head = "INSERT INTO edit (batch, number, sample, region, run, field, replaces, value) ";
    let bind = |mut row: Separated<'_, Sqlite, &str>, EditRow { batch, number, sample, edit }| {
        row.push_bind(batch).push_bind(number).push_bind(sample);
        row.push_bind(edit.slot.region).push_bind(edit.slot.run).push_bind(edit.slot.field.to_string());
        row.push_bind(edit.replaces).push_bind(edit.value);
    };
    let mut inserts = Inserts::new();
    inserts.add(db, head, rows, bind).await?;
    inserts.finish(db).await
}

/// Makes the batch visible. It follows the log's heads, and becomes the only head. Fails unless it still has all its
/// `edits`, which it may not if another program took it for abandoned.
pub(super) async fn publish(db: &mut WriteTransaction, batch: &OpenBatch, edits: usize) -> Result<()> {
    let published = sqlx::query(
        "UPDATE batch SET follows = coalesce((SELECT value FROM local WHERE key = ?1 AND json_valid(value)), '[]'),
                          published = 1 + coalesce((SELECT max(published) FROM batch), 0)
         WHERE seq = ?2 AND (SELECT count(*) FROM edit WHERE batch = ?2) = ?3;
         INSERT OR REPLACE INTO local SELECT ?1, json_array(id) FROM batch WHERE seq = ?2 AND published IS NOT NULL",
    )
    .bind(HEADS_KEY)
    .bind(batch.seq)
    .bind(edits as i64)
    .execute(db.connection())
    .await?;
    if published.rows_affected() == 0 {
        let error = input_error!(
            "the job was paused for so long that it was given up. Run it again.",
            "任务暂停过久，已被放弃，请重新运行。"
        );
        return Err(error.coded(ErrorCode::Cancelled));
    }
    Ok(())
}

/// Deletes a batch that turned out to have no edits.
pub(super) async fn delete_empty(db: &mut WriteTransaction, batch: &OpenBatch) -> Result<()> {
    sqlx::query("DELETE FROM batch WHERE seq = ?").bind(batch.seq).execute(db.connection()).await?;
    Ok(())
}

impl Workspace {
    /// Deletes those of these batches that were never published. It takes many transactions, so that no writer waits
    /// long.
    pub(super) async fn discard(&self, ids: &[String]) -> Result<()> {
        loop {
            let mut db = self.begin_write().await?;
            let unpublished = "SELECT json_group_array(seq) FROM batch
                               WHERE published IS NULL AND id IN (SELECT value FROM json_each(?))";
            let batches: String = sqlx::query_scalar(unpublished).bind(to_json(ids)).fetch_one(db.connection()).await?;
            let some_edits = "DELETE FROM edit WHERE seq IN (
                                  SELECT seq FROM edit WHERE batch IN (SELECT value FROM json_each(?)) LIMIT 10000)";
            if sqlx::query(some_edits).bind(&batches).execute(db.connection()).await?.rows_affected() == 0 {
                for rest in [
                    "DELETE FROM unsettled WHERE batch IN (SELECT value FROM json_each(?))",
                    "DELETE FROM batch WHERE seq IN (SELECT value FROM json_each(?))",
                ] {
                    sqlx::query(rest).bind(&batches).execute(db.connection()).await?;
                }
                return db.commit().await;
            }
            db.commit().await?;
            yield_lock().await;
        }
    }

    /// Deletes the unpublished batches that programs left when they died.
    pub(crate) async fn sweep_abandoned(&self) -> Result<()> {
        let abandoned = "SELECT id FROM batch WHERE published IS NULL AND coalesce(staged, time) < ?";
        let abandoned: Vec<String> = sqlx::query_scalar(abandoned)
            .bind(format!("{:.3}", jiff::Timestamp::now() - ABANDONED_AFTER))
            .fetch_all(&self.readers)
            .await?;
        self.discard(&abandoned).await
    }
}
