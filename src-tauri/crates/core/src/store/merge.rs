//! Writing the batches that a merge brings from another copy. They are staged, invisible to readers, and one last
//! transaction publishes them all.
//!
//! A merge can also bring more edits of a batch that is published already, as when the full workspace is merged into a
//! share. These *completing* edits would be visible at once, so they cannot be staged. They wait in a temporary file
//! and go in last, some whole samples at a time. Between two such steps, the copy is simply a larger share.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::background_writer::yield_lock;
use super::batch_order::BatchOrder;
use super::batch_rows::{EditRow, insert_edit_rows};
use super::local::write_local_json;
use super::rederive::{NO_BATCH, mark_outdated, rederive_if_few};
use super::{CHUNK, Revision, Snapshot, Workspace, WriteTransaction, read_local, write_local};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::base::message::localised;
use crate::files::spill::SpilledChunks;
use crate::model::Catalog;
use crate::model::log::{BatchKind, Edit, Field, Header, Log, NewEdit, Slot};
pub(crate) use crate::model::stored::MissingBatches;
use crate::model::stored::{MERGES_KEY, MISSING_BATCHES_KEY};

/// How many chunks of completing edits go into the publishing transaction. It makes a merge into a small set atomic.
const CHUNKS_AT_ONCE: usize = 5;

impl MissingBatches {
    pub async fn read(db: &mut Snapshot) -> Result<Self> {
        Ok(read_local(db, MISSING_BATCHES_KEY).await?.unwrap_or_default())
    }

    pub fn any(&self) -> bool {
        !self.partial.is_empty() || !self.absent.is_empty()
    }

    pub fn includes(&self, batch: &str) -> bool {
        self.partial.contains_key(batch) || self.absent.contains(batch)
    }

    /// The error for freezing or reading a version that has a missing batch. It would change when the rest arrived.
    pub fn refusal() -> Error {
        input_error!(
            "this copy holds only part of the set or of its history. Use the full workspace, or merge that in.",
            "此副本只含数据集或其历史的一部分。请使用完整的工作区，或先将它合并进来。"
        )
    }
}

/// The header of every published batch, in the log's order.
pub(crate) async fn headers(db: &mut Snapshot) -> Result<Vec<Header>> {
    #[derive(FromRow)]
    struct HeaderRow {
        id: String,
        kind: BatchKind,
        author: String,
        time: String,
        gesture: String,
        reason: String,
        follows: String,
        held_edits: i64,
    }
    let sql = "SELECT id, kind, author, time, gesture, reason, follows,
                      coalesce((SELECT max(number) + 1 FROM edit WHERE edit.batch = batch.seq), 0) AS held_edits
               FROM batch WHERE published IS NOT NULL ORDER BY published";
    let rows: Vec<HeaderRow> = sqlx::query_as(sql).fetch_all(db.connection()).await?;
    let partial = MissingBatches::read(db).await?.partial;
    let header = |HeaderRow { id, kind, author, time, gesture, reason, follows, held_edits }| {
        let edits = partial.get(&id).copied().unwrap_or(held_edits);
        Ok(Header { id, kind, author, time, gesture, reason, follows: from_json(&follows)?, edits })
    };
    rows.into_iter().map(header).collect()
}

/// How many times a merge has changed the log.
pub(super) async fn merge_count(db: &mut Snapshot) -> Result<u64> {
    Ok(read_local(db, MERGES_KEY).await?.unwrap_or_default())
}

/// An edit of a batch that is published already, as it waits in the temporary file.
#[derive(Serialize, Deserialize)]
struct CompletingEdit {
    /// The batch's id.
    batch: String,
    number: i64,
    sample: String,
    region: String,
    run: String,
    field: String,
    replaces: String,
    value: String,
}

/// What this copy holds of one batch.
#[derive(Clone, Copy, PartialEq)]
struct HeldBatch {
    seq: i64,
    edits: i64,
    is_published: bool,
}

/// Writes one merge: call `begin`, then `stage` for each chunk of samples, then `end`.
pub(crate) struct MergeWriter<'a> {
    workspace: &'a Workspace,
    new: Vec<Header>,
    /// What has been staged of each new batch, by id.
    staged: HashMap<String, HeldBatch>,
    /// The batch under which samples are marked as outdated. It is a new one, so they count as lagging only once the
    /// merge is published.
    awaited: i64,
    completing: SpilledChunks<CompletingEdit>,
    /// Whether an edit of the catalog has come that makes every score outdated.
    rescores: bool,
    /// Keys and JSON values for the `local` table.
    locals: Vec<(String, String)>,
}

impl<'a> MergeWriter<'a> {
    /// Stages the new batches' rows, after deleting any that an interrupted merge left.
    pub async fn begin(workspace: &'a Workspace, new: Vec<Header>) -> Result<Self> {
        let unpublished = "SELECT id FROM batch WHERE published IS NULL AND id IN (SELECT value FROM json_each(?))";
        let left_over = sqlx::query_scalar(unpublished).bind(to_json(&new.iter().map(|it| &it.id).collect::<Vec<_>>()));
        let left_over: Vec<String> = left_over.fetch_all(workspace.begin_read().await?.connection()).await?;
        workspace.discard(&left_over).await?;

        let mut staged = HashMap::new();
        for some in new.chunks(CHUNK * 10) {
            let mut db = workspace.begin_write().await?;
            let rows: Vec<(String, i64)> = sqlx::query_as(
                "INSERT OR IGNORE INTO batch (id, kind, author, time, gesture, reason, follows, staged)
                 SELECT value ->> 'id', value ->> 'kind', value ->> 'author', value ->> 'time', value ->> 'gesture',
                        value ->> 'reason', value -> 'follows', strftime('%Y-%m-%dT%H:%M:%fZ')
                 FROM json_each(?) RETURNING id, seq",
            )
            .bind(to_json(some))
            .fetch_all(db.connection())
            .await?;
            db.commit().await?;
            if rows.len() < some.len() {
                return Err(concurrent_merge());
            }
            staged.extend(rows.into_iter().map(|(id, seq)| (id, HeldBatch { seq, edits: 0, is_published: false })));
        }
        let awaited = new.first().map_or(NO_BATCH, |first| staged[&first.id].seq);
        Ok(Self {
            workspace,
            new,
            staged,
            awaited,
            completing: SpilledChunks::default(),
            rescores: false,
            locals: Vec::new(),
        })
    }

    /// Stores a value in the `local` table, in the transaction that publishes the new batches.
    pub fn store_local(&mut self, key: String, json: String) {
        self.locals.push((key, json));
    }

    /// Stages the edits of some samples. Each log must hold only edits that this copy lacks.
    pub async fn stage(&mut self, logs: Vec<Log>) -> Result<()> {
        let mut rows = Vec::new();
        let mut completing = Vec::new();
        for Log { sample, slots } in logs {
            for (slot, edits) in slots {
                self.rescores |= sample.is_empty() && Catalog::is_rescored_by(&slot);
                for Edit { batch, number, replaces, value, .. } in edits {
                    let sample = sample.clone();
                    if let Some(staged) = self.staged.get_mut(&batch.id) {
                        staged.edits += 1;
                        let edit = NewEdit { slot: slot.clone(), value, replaces };
                        rows.push(EditRow { batch: staged.seq, number, sample, edit });
                    } else {
                        let Slot { region, run, field } = slot.clone();
                        completing.push(CompletingEdit {
                            batch: batch.id.clone(),
                            number,
                            sample,
                            region,
                            run,
                            field: field.to_string(),
                            replaces,
                            value,
                        });
                    }
                }
            }
        }
        self.completing.put(&self.workspace.path().with_file_name(""), completing)?;
        if !rows.is_empty() {
            yield_lock().await;
            let mut db = self.workspace.begin_write().await?;
            self.insert(&mut db, rows).await?;
            db.commit().await?;
        }
        Ok(())
    }

    /// Publishes everything if the staging went well, and otherwise leaves the workspace as it was.
    pub async fn end(self, staging: Result<()>, job: &Job) -> Result<()> {
        let outcome = match staging {
            Ok(()) => self.publish().await,
            failed => failed,
        };
        if outcome.is_err() {
            // If this fails too, the rows stay invisible until `sweep_abandoned` deletes them.
            let _ = self.workspace.discard(&self.staged.into_keys().collect::<Vec<_>>()).await;
            return outcome;
        }
        job.begin(localised!("Writing", "正在写入"), self.completing.len().saturating_sub(CHUNKS_AT_ONCE));
        for chunk in CHUNKS_AT_ONCE..self.completing.len() {
            let edits = self.completing.chunk(chunk).collect::<Result<_>>()?;
            yield_lock().await;
            let mut db = self.workspace.begin_write().await?;
            self.complete(&mut db, chunk, edits).await?;
            count_merge(&mut db).await?;
            db.commit().await?;
            job.count(1);
        }
        self.workspace.rederive_batch(self.awaited, job).await
    }

    async fn insert(&self, db: &mut WriteTransaction, rows: Vec<EditRow>) -> Result<()> {
        let samples: BTreeSet<&String> = rows.iter().map(|row| &row.sample).filter(|id| !id.is_empty()).collect();
        mark_outdated(db, self.awaited, &Vec::from_iter(samples)).await?;
        insert_edit_rows(db, rows).await
    }

    /// Inserts the chunk of completing edits that has this number.
    async fn complete(&self, db: &mut WriteTransaction, chunk: usize, edits: Vec<CompletingEdit>) -> Result<()> {
        let ids: BTreeSet<&String> = edits.iter().map(|edit| &edit.batch).collect();
        let sql = "SELECT batch.id, seq FROM json_each(?) AS wanted CROSS JOIN batch ON batch.id = wanted.value";
        let seqs: Vec<(String, i64)> = sqlx::query_as(sql).bind(to_json(&ids)).fetch_all(db.connection()).await?;
        let seqs: HashMap<String, i64> = seqs.into_iter().collect();
        let row = |CompletingEdit { batch, number, sample, region, run, field, replaces, value }| {
            let edit = NewEdit { slot: Slot { region, run, field: Field::named(&field) }, value, replaces };
            Ok(EditRow { batch: *seqs.get(&batch).ok_or_else(concurrent_merge)?, number, sample, edit })
        };
        self.insert(db, edits.into_iter().map(row).collect::<Result<_>>()?).await?;
        let is_last = chunk + 1 == self.completing.len();
        if is_last {
            forget_completed_batches(db).await?;
        }
        Ok(())
    }

    async fn publish(&self) -> Result<()> {
        if self.new.is_empty() && self.completing.len() == 0 {
            return Ok(());
        }
        // Ordering reads every batch, so it is done before the lock is taken, and again only if someone wrote
        // meanwhile.
        let mut order = BatchOrder::of(&mut self.workspace.begin_read().await?, &self.new).await?;
        let mut db = self.workspace.begin_write().await?;
        if order.revision != Revision::read(&mut db).await? {
            order = BatchOrder::of(&mut db, &self.new).await?;
        }
        let mut missing = MissingBatches::read(&mut db).await?;
        missing.absent = std::mem::take(&mut order.absent);
        let held = held_batches(&mut db, self.new.iter().map(|header| &header.id).collect()).await?;
        for header in &self.new {
            let staged = self.staged[&header.id];
            if held.get(&header.id) != Some(&staged) {
                return Err(concurrent_merge());
            }
            if staged.edits < header.edits {
                missing.partial.insert(header.id.clone(), header.edits);
            }
        }
        write_local(&mut db, MISSING_BATCHES_KEY, &missing).await?;
        for (key, json) in &self.locals {
            write_local_json(&mut db, key, json).await?;
        }
        order.apply(&mut db, self.awaited, self.rescores).await?;
        for chunk in 0..self.completing.len().min(CHUNKS_AT_ONCE) {
            let edits = self.completing.chunk(chunk).collect::<Result<_>>()?;
            self.complete(&mut db, chunk, edits).await?;
        }
        count_merge(&mut db).await?;
        let catalog = self.workspace.catalog(&mut db).await?;
        rederive_if_few(&mut db, &catalog, self.awaited).await?;
        db.commit().await
    }
}

/// What this copy holds of each of these batches, by id.
async fn held_batches(db: &mut Snapshot, ids: Vec<&String>) -> Result<HashMap<String, HeldBatch>> {
    let rows: Vec<(String, i64, i64, bool)> = sqlx::query_as(
        "SELECT batch.id, seq, (SELECT count(*) FROM edit WHERE edit.batch = batch.seq), published IS NOT NULL
         FROM json_each(?) AS wanted CROSS JOIN batch ON batch.id = wanted.value",
    )
    .bind(to_json(&ids))
    .fetch_all(db.connection())
    .await?;
    Ok(rows.into_iter().map(|(id, seq, edits, is_published)| (id, HeldBatch { seq, edits, is_published })).collect())
}

/// Takes the batches that this copy now holds in full off the list of missing ones.
async fn forget_completed_batches(db: &mut WriteTransaction) -> Result<()> {
    let mut missing = MissingBatches::read(db).await?;
    let held = held_batches(db, missing.partial.keys().collect()).await?;
    missing.partial.retain(|id, full_count| held.get(id).is_none_or(|batch| batch.edits < *full_count));
    write_local(db, MISSING_BATCHES_KEY, &missing).await
}

async fn count_merge(db: &mut WriteTransaction) -> Result<()> {
    let merges = merge_count(db).await?;
    write_local(db, MERGES_KEY, &(merges + 1)).await
}

fn concurrent_merge() -> Error {
    input_error!(
        "another program was merging the same work. Merge again.",
        "另一个程序正在合并相同的内容，请重新合并。"
    )
    .coded(ErrorCode::Busy)
}
