//! Taking in batches that another copy wrote. They are staged unseen, and one last transaction publishes them all.
//!
//! Edits that complete a batch which is published already, as when a share takes in the full workspace, cannot be staged
//! unseen. They wait in a file, and go in last, whole samples at a time. Between two such steps the copy is a larger share.

use std::collections::{BTreeSet, HashMap};

use super::order::Order;
use super::rederive::{NO_BATCH, settle_chunk, unsettle, yield_lock};
use super::write::{EditRow, heads, insert_edit_rows};
use super::{CHUNK, Snapshot, Workspace, WriteTransaction, read_local, write_local};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::base::message::localised;
use crate::files::spill::SpilledChunks;
use crate::model::Catalog;
use crate::model::log::{BatchKind, Edit, Field, Header, Log, NewEdit, Slot};
pub(crate) use crate::model::stored::MissingBatches;
use crate::model::stored::{MERGES_KEY, MISSING_BATCHES_KEY};

/// So many chunks of completing edits go in with the new batches, which makes a merge into a small set all or nothing.
const CHUNKS_AT_ONCE: usize = 5;

impl MissingBatches {
    pub async fn read(db: &mut Snapshot) -> Result<Self> {
        Ok(read_local(db, MISSING_BATCHES_KEY).await?.unwrap_or_default())
    }

    pub fn is_anything(&self) -> bool {
        !self.partial.is_empty() || !self.absent.is_empty()
    }

    pub fn includes(&self, batch: &str) -> bool {
        self.partial.contains_key(batch) || self.absent.contains(batch)
    }

    /// A version is the whole of its batches, so it would change when the rest arrived.
    pub fn refusal() -> crate::Error {
        input_error!(
            "this copy holds only part of the set or of its history. Use the full workspace, or merge that in.",
            "此副本只含数据集或其历史的一部分。请使用完整的工作区，或先将它合并进来。"
        )
    }
}

/// In the log's order.
pub(crate) async fn headers(db: &mut Snapshot) -> Result<Vec<Header>> {
    type Row = (String, BatchKind, String, String, String, String, String, i64);
    let rows: Vec<Row> = sqlx::query_as(
        "SELECT id, kind, author, time, gesture, reason, follows,
                coalesce((SELECT max(number) + 1 FROM edit WHERE edit.batch = batch.seq), 0)
         FROM batch WHERE published IS NOT NULL ORDER BY published",
    )
    .fetch_all(db.connection())
    .await?;
    let partial = MissingBatches::read(db).await?.partial;
    let header = |(id, kind, author, time, gesture, reason, follows, held): Row| {
        let edits = partial.get(&id).copied().unwrap_or(held);
        Ok(Header { id, kind, author, time, gesture, reason, follows: from_json(&follows)?, edits })
    };
    rows.into_iter().map(header).collect()
}

/// How many times a merge has changed the log.
pub(super) async fn merges(db: &mut Snapshot) -> Result<u64> {
    Ok(read_local(db, MERGES_KEY).await?.unwrap_or_default())
}

/// An edit of a batch that is published already: that batch's id, the edit's number, its sample, region, run and field,
/// what it replaces, and its value.
type Completing = (String, i64, String, String, String, String, String, String);

pub(crate) struct MergeWriter<'a> {
    workspace: &'a Workspace,
    new: Vec<Header>,
    /// By batch id: its row here, and how many of its edits have been staged.
    staged: HashMap<String, (i64, i64)>,
    /// The batch that the samples' scores wait for. It is one of the new ones, so they are not due until it is published.
    awaited: i64,
    completing: SpilledChunks<Completing>,
    rescores: bool,
    /// Keys and JSON values for the `local` table.
    locals: Vec<(String, String)>,
}

impl<'a> MergeWriter<'a> {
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
                return Err(overtaken());
            }
            staged.extend(rows.into_iter().map(|(id, seq)| (id, (seq, 0))));
        }
        let awaited = new.first().map_or(NO_BATCH, |first| staged[&first.id].0);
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

    /// Stores a value of this copy's own, in the transaction that publishes the new batches.
    pub fn store_local(&mut self, key: String, json: String) {
        self.locals.push((key, json));
    }

    /// Each log holds only edits that this copy lacks.
    pub async fn stage(&mut self, logs: Vec<Log>) -> Result<()> {
        let (mut rows, mut completing) = (Vec::new(), Vec::new());
        for Log { sample, slots } in logs {
            for (slot, edits) in slots {
                self.rescores |= sample.is_empty() && Catalog::is_rescored_by(&slot);
                for Edit { batch, number, replaces, value, .. } in edits {
                    let (sample, slot) = (sample.clone(), slot.clone());
                    if let Some((seq, count)) = self.staged.get_mut(&batch.id) {
                        *count += 1;
                        rows.push(EditRow { batch: *seq, number, sample, edit: NewEdit { slot, value, replaces } });
                    } else {
                        let (id, Slot { region, run, field }) = (batch.id.clone(), slot);
                        completing.push((id, number, sample, region, run, field.to_string(), replaces, value));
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
            // If this fails too, the rows stay unseen until they are swept.
            let _ = self.workspace.discard(&self.staged.into_keys().collect::<Vec<_>>()).await;
            return outcome;
        }
        job.begin(localised!("Writing", "正在写入"), self.completing.len().saturating_sub(CHUNKS_AT_ONCE));
        for turn in CHUNKS_AT_ONCE..self.completing.len() {
            let edits = self.completing.chunk(turn).collect::<Result<_>>()?;
            yield_lock().await;
            let mut db = self.workspace.begin_write().await?;
            self.complete(&mut db, turn, edits).await?;
            count_merge(&mut db).await?;
            db.commit().await?;
            job.count(1);
        }
        self.workspace.settle_batch(self.awaited, job).await
    }

    async fn insert(&self, db: &mut WriteTransaction, rows: Vec<EditRow>) -> Result<()> {
        let samples: BTreeSet<&String> = rows.iter().map(|row| &row.sample).filter(|id| !id.is_empty()).collect();
        unsettle(db, self.awaited, &Vec::from_iter(samples)).await?;
        insert_edit_rows(db, rows).await
    }

    async fn complete(&self, db: &mut WriteTransaction, turn: usize, edits: Vec<Completing>) -> Result<()> {
        let ids: BTreeSet<&String> = edits.iter().map(|edit| &edit.0).collect();
        let seqs = "SELECT batch.id, seq FROM json_each(?) AS wanted CROSS JOIN batch ON batch.id = wanted.value";
        let seqs: Vec<(String, i64)> = sqlx::query_as(seqs).bind(to_json(&ids)).fetch_all(db.connection()).await?;
        let seqs: HashMap<String, i64> = seqs.into_iter().collect();
        let row = |(batch, number, sample, region, run, field, replaces, value): Completing| {
            let edit = NewEdit { slot: Slot { region, run, field: Field::named(&field) }, value, replaces };
            Ok(EditRow { batch: *seqs.get(&batch).ok_or_else(overtaken)?, number, sample, edit })
        };
        self.insert(db, edits.into_iter().map(row).collect::<Result<_>>()?).await?;
        if turn + 1 == self.completing.len() { note_whole_batches(db).await } else { Ok(()) }
    }

    async fn publish(&self) -> Result<()> {
        if self.new.is_empty() && self.completing.len() == 0 {
            return Ok(());
        }
        // Ordering reads every batch, so it is done before the lock is taken, and again only if someone wrote meanwhile.
        let mut order = Order::of(&mut self.workspace.begin_read().await?, &self.new).await?;
        let mut db = self.workspace.begin_write().await?;
        if order.state != (heads(&mut db).await?, merges(&mut db).await?) {
            order = Order::of(&mut db, &self.new).await?;
        }
        let mut lacking =
            MissingBatches { absent: std::mem::take(&mut order.absent), ..MissingBatches::read(&mut db).await? };
        let counts = edit_counts(&mut db, self.new.iter().map(|header| &header.id).collect()).await?;
        for header in &self.new {
            let (seq, held) = self.staged[&header.id];
            if counts.get(&header.id) != Some(&(seq, held, false)) {
                return Err(overtaken());
            }
            lacking.partial.extend((held < header.edits).then(|| (header.id.clone(), header.edits)));
        }
        write_local(&mut db, MISSING_BATCHES_KEY, &lacking).await?;
        for (key, json) in &self.locals {
            sqlx::query("INSERT OR REPLACE INTO local VALUES (?, ?)")
                .bind(key)
                .bind(json)
                .execute(db.connection())
                .await?;
        }
        order.apply(&mut db, self.awaited, self.rescores).await?;
        for turn in 0..self.completing.len().min(CHUNKS_AT_ONCE) {
            let edits = self.completing.chunk(turn).collect::<Result<_>>()?;
            self.complete(&mut db, turn, edits).await?;
        }
        count_merge(&mut db).await?;
        let catalog = self.workspace.catalog(&mut db).await?;
        settle_chunk(&mut db, &catalog, self.awaited).await?;
        db.commit().await
    }
}

/// By batch id: its row, how many of its edits are here, and whether it is published.
async fn edit_counts(db: &mut Snapshot, ids: Vec<&String>) -> Result<HashMap<String, (i64, i64, bool)>> {
    let rows: Vec<(String, i64, i64, bool)> = sqlx::query_as(
        "SELECT batch.id, seq, (SELECT count(*) FROM edit WHERE edit.batch = batch.seq), published IS NOT NULL
         FROM json_each(?) AS wanted CROSS JOIN batch ON batch.id = wanted.value",
    )
    .bind(to_json(&ids))
    .fetch_all(db.connection())
    .await?;
    Ok(rows.into_iter().map(|(id, seq, count, is_published)| (id, (seq, count, is_published))).collect())
}

async fn note_whole_batches(db: &mut WriteTransaction) -> Result<()> {
    let mut lacking = MissingBatches::read(db).await?;
    let counts = edit_counts(db, lacking.partial.keys().collect()).await?;
    lacking.partial.retain(|id, whole| counts.get(id).is_none_or(|(_, held, _)| held < whole));
    write_local(db, MISSING_BATCHES_KEY, &lacking).await
}

async fn count_merge(db: &mut WriteTransaction) -> Result<()> {
    let merges = merges(db).await?;
    write_local(db, MERGES_KEY, &(merges + 1)).await
}

fn overtaken() -> crate::Error {
    input_error!(
        "another program was merging the same work. Merge again.",
        "另一个程序正在合并相同的内容，请重新合并。"
    )
    .coded(ErrorCode::Busy)
}
