//! Bringing the derived tables up to the log.
//!
//! The `unsettled` table lists the samples whose derived rows are outdated, each with the batch that made them so.
//! Rederiving a sample twice does no harm, so any program may finish another's work.

use std::sync::Arc;

use serde::Serialize;
use tokio::task::block_in_place;

use super::background_writer::BackgroundWriter;
use super::rows::DerivedRows;
use super::{CHUNK, Revision, Snapshot, Workspace, WriteTransaction, read_local, read_logs, write_local};
use crate::base::error::{ErrorCode, Result};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::model::Catalog;
use crate::model::stored::{DERIVATION, DERIVATION_KEY};

/// Stands for the batch in `unsettled` where there is none: after a new `DERIVATION`, or a merge that brought no batch.
pub(super) const NO_BATCH: i64 = 0;

/// The order in which a batch's outdated samples are taken, by id. The program that wrote the batch goes forward, and
/// any other goes backward, so that two of them seldom do the same work.
#[derive(Clone, Copy)]
enum Direction {
    Forward,
    Backward,
}

/// What rederiving does when its job is cancelled.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnCancel {
    /// For a job that has published its batch, and so can no longer be cancelled.
    Finish,
    /// For a job that has changed nothing yet. The remaining samples stay outdated, until the next catching up.
    Stop,
}

/// The next chunk of the samples that a batch has outdated, beyond the id `reached`.
async fn next_outdated(
    db: &mut Snapshot,
    batch: i64,
    direction: Direction,
    reached: Option<&str>,
) -> Result<Vec<String>> {
    let sql = match direction {
        Direction::Forward => {
            "SELECT sample FROM unsettled WHERE batch = ? AND sample > coalesce(?, '') ORDER BY sample LIMIT ?"
        }
        // Any text sorts before a blob.
        Direction::Backward => {
            "SELECT sample FROM unsettled WHERE batch = ? AND sample < coalesce(?, x'') ORDER BY sample DESC LIMIT ?"
        }
    };
    Ok(sqlx::query_scalar(sql).bind(batch).bind(reached).bind(CHUNK as i64).fetch_all(db.connection()).await?)
}

/// The published batches that still have outdated samples.
async fn lagging_batches(db: &mut Snapshot) -> Result<Vec<i64>> {
    let sql = "SELECT batch FROM (SELECT DISTINCT batch FROM unsettled)
               WHERE batch NOT IN (SELECT seq FROM batch WHERE published IS NULL)";
    Ok(sqlx::query_scalar(sql).fetch_all(db.connection()).await?)
}

async fn count_outdated(db: &mut Snapshot, batch: i64) -> Result<usize> {
    let sql = "SELECT count(*) FROM unsettled WHERE batch = ?";
    let count: i64 = sqlx::query_scalar(sql).bind(batch).fetch_one(db.connection()).await?;
    Ok(count as usize)
}

/// How many samples' derived rows lag behind the published log.
pub(crate) async fn lagging(db: &mut Snapshot) -> Result<usize> {
    let mut count = 0;
    for batch in lagging_batches(db).await? {
        count += count_outdated(db, batch).await?;
    }
    Ok(count)
}

impl Workspace {
    /// Finishes what an interrupted or older program left undone: rederiving samples, and writing a merge's additions.
    pub async fn catch_up(&self, job: &Job) -> Result<()> {
        self.catch_up_or_stop(OnCancel::Finish, job).await
    }

    pub(super) async fn catch_up_or_stop(&self, on_cancel: OnCancel, job: &Job) -> Result<()> {
        let derived_by = read_local(&mut self.begin_read().await?, DERIVATION_KEY).await?;
        if derived_by != Some(DERIVATION) {
            self.clear_derived_tables().await?;
        }
        let batches = lagging_batches(&mut self.begin_read().await?).await?;
        for batch in batches {
            self.rederive_in_chunks(batch, Direction::Backward, on_cancel, job).await?;
        }
        self.finish_merges().await
    }

    /// Empties the derived tables, and marks every sample in the log as outdated.
    async fn clear_derived_tables(&self) -> Result<()> {
        let sql = "DELETE FROM sample; DELETE FROM share; DELETE FROM result; DELETE FROM tally; DELETE FROM removed;
                   INSERT OR IGNORE INTO unsettled SELECT DISTINCT 0, sample FROM edit
                   WHERE sample <> '' AND batch IN (SELECT seq FROM batch WHERE published IS NOT NULL)";
        let mut db = self.begin_write().await?;
        sqlx::raw_sql(sql).execute(db.connection()).await?;
        write_local(&mut db, DERIVATION_KEY, &DERIVATION).await?;
        db.commit().await
    }

    /// Rederives the samples of a batch that this program has just published. The batch is saved by now, so a full disk
    /// or a busy file is no failure: the next program to open the workspace finishes the work.
    pub(super) async fn rederive_batch(&self, batch: i64, job: &Job) -> Result<()> {
        match self.rederive_in_chunks(batch, Direction::Forward, OnCancel::Finish, job).await {
            Err(error) if matches!(error.code, ErrorCode::Storage | ErrorCode::Busy) => Ok(()),
            outcome => outcome,
        }
    }

    /// Derives each chunk from a snapshot, while the chunk before it is being stored.
    async fn rederive_in_chunks(&self, batch: i64, direction: Direction, on_cancel: OnCancel, job: &Job) -> Result<()> {
        let outdated = count_outdated(&mut self.begin_read().await?, batch).await?;
        if outdated == 0 {
            return Ok(());
        }
        job.begin(localised!("Scoring", "正在计分"), outdated);
        let mut writer = BackgroundWriter::default();
        let mut reached: Option<String> = None;
        loop {
            let (mut db, catalog) = self.snapshot().await?;
            let mut ids = next_outdated(&mut db, batch, direction, reached.as_deref()).await?;
            if ids.is_empty() {
                return writer.finish().await;
            }
            reached = ids.last().cloned();
            ids.sort();
            let logs = read_logs(&mut db, &ids).await?;
            let revision = Revision::read(&mut db).await?;
            drop(db);
            let rows = block_in_place(|| DerivedRows::derive(&catalog, &logs))?;
            let count = ids.len();
            writer.start(self.clone().store_chunk(batch, DerivedChunk { ids, rows, revision, catalog })).await?;
            job.count(count);
            if on_cancel == OnCancel::Stop
                && let Err(cancelled) = job.fail_if_cancelled()
            {
                writer.finish().await?;
                return Err(cancelled);
            }
        }
    }

    /// Stores a chunk's rows. If its samples have changed since it was derived, it is derived again under the lock.
    async fn store_chunk(self, batch: i64, mut chunk: DerivedChunk) -> Result<()> {
        let mut db = self.begin_write().await?;
        let catalog = self.catalog(&mut db).await?;
        if !chunk.is_current(&mut db, &catalog).await? {
            chunk.rows = DerivedRows::derive(&catalog, &read_logs(&mut db, &chunk.ids).await?)?;
        }
        let sql = "DELETE FROM unsettled WHERE batch = ? AND sample IN (SELECT value FROM json_each(?))";
        sqlx::query(sql).bind(batch).bind(to_json(&chunk.ids)).execute(db.connection()).await?;
        chunk.rows.replace(&mut db).await?;
        db.commit().await
    }
}

/// Some samples' rows that were derived outside the write lock, with the revision and catalog that they came from.
struct DerivedChunk {
    ids: Vec<String>,
    rows: DerivedRows,
    revision: Revision,
    catalog: Arc<Catalog>,
}

impl DerivedChunk {
    /// Whether deriving its samples now would give the same rows.
    async fn is_current(&self, db: &mut Snapshot, catalog: &Arc<Catalog>) -> Result<bool> {
        let now = Revision::read(db).await?;
        if now.merges != self.revision.merges || !Arc::ptr_eq(catalog, &self.catalog) {
            return Ok(false);
        }
        if now == self.revision {
            return Ok(true);
        }
        let sql = "SELECT NOT EXISTS (SELECT 1 FROM json_each(?) AS wanted CROSS JOIN edit ON sample = wanted.value
                                      WHERE +batch IN (SELECT seq FROM batch WHERE published > ?))";
        let query = sqlx::query_scalar(sql).bind(to_json(&self.ids)).bind(self.revision.published);
        Ok(query.fetch_one(db.connection()).await?)
    }
}

/// Rederives a batch's outdated samples in the transaction that publishes it, if they fit in one chunk. True if it did.
pub(super) async fn rederive_if_few(db: &mut WriteTransaction, catalog: &Catalog, batch: i64) -> Result<bool> {
    let sql = "DELETE FROM unsettled
               WHERE batch = ?1 AND NOT EXISTS (SELECT 1 FROM unsettled WHERE batch = ?1 LIMIT 1 OFFSET ?2) RETURNING sample";
    let ids: Vec<String> = sqlx::query_scalar(sql).bind(batch).bind(CHUNK as i64).fetch_all(db.connection()).await?;
    if ids.is_empty() {
        return Ok(false);
    }
    rederive(db, catalog, ids).await?;
    Ok(true)
}

/// Rederives samples within a transaction. Give it one chunk at most.
pub(super) async fn rederive(db: &mut WriteTransaction, catalog: &Catalog, mut ids: Vec<String>) -> Result<()> {
    ids.sort();
    ids.dedup();
    if ids.is_empty() {
        return Ok(());
    }
    let rows = DerivedRows::derive(catalog, &read_logs(db, &ids).await?)?;
    rows.replace(db).await
}

/// Records that these samples must be rederived once `batch` is published.
pub(super) async fn mark_outdated(db: &mut WriteTransaction, batch: i64, ids: &[impl Serialize + Sync]) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO unsettled SELECT ?, value FROM json_each(?)";
    sqlx::query(sql).bind(batch).bind(to_json(ids)).execute(db.connection()).await?;
    Ok(())
}

/// Like `mark_outdated`, for every sample that has derived rows.
pub(super) async fn mark_all_outdated(db: &mut WriteTransaction, batch: i64) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO unsettled SELECT ?, id FROM sample";
    sqlx::query(sql).bind(batch).execute(db.connection()).await?;
    Ok(())
}
