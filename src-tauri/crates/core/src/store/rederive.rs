//! Bringing the derived tables up to the log. Settling a sample twice does no harm, so any program may finish another's work.

use std::sync::Arc;

use tokio::task::block_in_place;

use super::background_writer::BackgroundWriter;
pub(super) use super::background_writer::yield_lock;
use super::rows::Rows;
use super::{CHUNK, Snapshot, Workspace, WriteTransaction, last_published, read_local, read_logs, write_local};
use crate::base::error::{ErrorCode, Result};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::model::Catalog;
use crate::model::stored::{DERIVATION, DERIVATION_KEY, MERGES_KEY};

/// What samples wait for when it is a merge or a new way of deriving, and no one batch.
pub(super) const NO_BATCH: i64 = 0;

/// The next samples that wait for a batch, after or before one that is given.
const FIRST_WAITING: &str = "SELECT sample FROM unsettled WHERE batch = ? AND sample > coalesce(?, '')
                             ORDER BY sample LIMIT ?";
/// Any text sorts before a blob.
const LAST_WAITING: &str = "SELECT sample FROM unsettled WHERE batch = ? AND sample < coalesce(?, x'')
                            ORDER BY sample DESC LIMIT ?";

async fn lagging_batches(db: &mut Snapshot) -> Result<Vec<i64>> {
    let published = "SELECT batch FROM (SELECT DISTINCT batch FROM unsettled)
                     WHERE batch NOT IN (SELECT seq FROM batch WHERE published IS NULL)";
    Ok(sqlx::query_scalar(published).fetch_all(db.connection()).await?)
}

async fn left_of(db: &mut Snapshot, batch: i64) -> Result<usize> {
    let left: i64 = sqlx::query_scalar("SELECT count(*) FROM unsettled WHERE batch = ?")
        .bind(batch)
        .fetch_one(db.connection())
        .await?;
    Ok(left as usize)
}

/// How many samples' scores have yet to take in a published batch.
pub(crate) async fn lagging(db: &mut Snapshot) -> Result<usize> {
    let mut left = 0;
    for batch in lagging_batches(db).await? {
        left += left_of(db, batch).await?;
    }
    Ok(left)
}

impl Workspace {
    /// Finishes whatever an interrupted or older program left underived or unwritten.
    pub async fn catch_up(&self, job: &Job) -> Result<()> {
        let derived_by = read_local(&mut self.begin_read().await?, DERIVATION_KEY).await?;
        if derived_by != Some(DERIVATION) {
            let mut db = self.begin_write().await?;
            sqlx::raw_sql(
                "DELETE FROM sample; DELETE FROM share; DELETE FROM result; DELETE FROM tally; DELETE FROM removed;
                 INSERT OR IGNORE INTO unsettled SELECT DISTINCT 0, sample FROM edit
                 WHERE sample <> '' AND batch IN (SELECT seq FROM batch WHERE published IS NOT NULL)",
            )
            .execute(db.connection())
            .await?;
            write_local(&mut db, DERIVATION_KEY, &DERIVATION).await?;
            db.commit().await?;
        }
        let batches = lagging_batches(&mut self.begin_read().await?).await?;
        for batch in batches {
            // The program that wrote it may still be at work, from the other end.
            self.settle_in_chunks(batch, LAST_WAITING, job).await?;
        }
        self.finish_merges().await
    }

    /// The batch is saved by now, so a disk that fills does not make it fail. The next opening goes on with the scores.
    pub(super) async fn settle_batch(&self, batch: i64, job: &Job) -> Result<()> {
        match self.settle_in_chunks(batch, FIRST_WAITING, job).await {
            Err(error) if matches!(error.code, ErrorCode::Storage | ErrorCode::Busy) => Ok(()),
            outcome => outcome,
        }
    }

    async fn settle_in_chunks(&self, batch: i64, waiting: &'static str, job: &Job) -> Result<()> {
        let left = left_of(&mut self.begin_read().await?, batch).await?;
        if left == 0 {
            return Ok(());
        }
        job.begin(localised!("Scoring", "正在计分"), left);
        let (mut behind, mut reached) = (BackgroundWriter::default(), None);
        loop {
            let (mut db, catalog) = self.snapshot().await?;
            let next = sqlx::query_scalar(waiting).bind(batch).bind(&reached).bind(CHUNK as i64);
            let mut ids: Vec<String> = next.fetch_all(db.connection()).await?;
            reached = ids.last().cloned();
            if ids.is_empty() {
                return behind.finish().await;
            }
            ids.sort();
            let (logs, seen) = (read_logs(&mut db, &ids).await?, Seen::now(&mut db, catalog).await?);
            drop(db);
            let (rows, count) = (block_in_place(|| Rows::derive(&seen.catalog, &logs))?, ids.len());
            behind.start(self.clone().store_settled(batch, ids, seen, rows)).await?;
            job.count(count);
        }
    }

    async fn store_settled(self, batch: i64, ids: Vec<String>, seen: Seen, rows: Rows) -> Result<()> {
        let mut db = self.begin_write().await?;
        let catalog = self.catalog(&mut db).await?;
        let rows = match seen.still_holds(&mut db, &catalog, &ids).await? {
            true => rows,
            false => Rows::derive(&catalog, &read_logs(&mut db, &ids).await?)?,
        };
        let settled = "DELETE FROM unsettled WHERE batch = ? AND sample IN (SELECT value FROM json_each(?))";
        sqlx::query(settled).bind(batch).bind(to_json(&ids)).execute(db.connection()).await?;
        rows.store(&mut db).await?;
        db.commit().await
    }
}

/// The state of the log that rows were derived from, outside the write lock.
struct Seen {
    catalog: Arc<Catalog>,
    published: i64,
    merges: Option<u64>,
}

impl Seen {
    async fn now(db: &mut Snapshot, catalog: Arc<Catalog>) -> Result<Self> {
        let published = last_published(db).await?;
        Ok(Self { catalog, published, merges: read_local(db, MERGES_KEY).await? })
    }

    async fn still_holds(&self, db: &mut Snapshot, catalog: &Arc<Catalog>, ids: &[String]) -> Result<bool> {
        let now = Self::now(db, catalog.clone()).await?;
        if now.merges != self.merges || !Arc::ptr_eq(&now.catalog, &self.catalog) {
            return Ok(false);
        }
        let untouched =
            "SELECT NOT EXISTS (SELECT 1 FROM json_each(?) AS wanted CROSS JOIN edit ON sample = wanted.value
                                            WHERE +batch IN (SELECT seq FROM batch WHERE published > ?))";
        Ok(now.published == self.published
            || sqlx::query_scalar(untouched).bind(to_json(ids)).bind(self.published).fetch_one(db.connection()).await?)
    }
}

/// Settles a batch in the transaction that publishes it, unless it is too large for that. True if it did.
pub(super) async fn settle_chunk(db: &mut WriteTransaction, catalog: &Catalog, batch: i64) -> Result<bool> {
    let ids: Vec<String> = sqlx::query_scalar(
        "DELETE FROM unsettled
         WHERE batch = ?1 AND NOT EXISTS (SELECT 1 FROM unsettled WHERE batch = ?1 LIMIT 1 OFFSET ?2) RETURNING sample",
    )
    .bind(batch)
    .bind(CHUNK as i64)
    .fetch_all(db.connection())
    .await?;
    if ids.is_empty() {
        return Ok(false);
    }
    settle(db, catalog, ids).await.map(|()| true)
}

/// At once, for a chunk of samples at most.
pub(super) async fn settle(db: &mut WriteTransaction, catalog: &Catalog, mut ids: Vec<String>) -> Result<()> {
    ids.sort();
    ids.dedup();
    if ids.is_empty() {
        return Ok(());
    }
    Rows::derive(catalog, &read_logs(db, &ids).await?)?.store(db).await
}

/// Has these samples wait for a batch.
pub(super) async fn unsettle(
    db: &mut WriteTransaction,
    batch: i64,
    ids: &[impl serde::Serialize + Sync],
) -> Result<()> {
    let waiting = "INSERT OR IGNORE INTO unsettled SELECT ?, value FROM json_each(?)";
    sqlx::query(waiting).bind(batch).bind(to_json(ids)).execute(db.connection()).await?;
    Ok(())
}
