//! Reading samples' logs. Only published batches are read.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use serde::Deserialize;
use sqlx::Row;
use tokio::task::block_in_place;

use super::Snapshot;
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::log::{Batch, Edit, Field, Log, Slot};

/// How many samples are read or written at a time. It bounds both memory and how long a job holds the write lock.
pub(crate) const CHUNK: usize = 200;

/// The id and the `published` number of the log's last batch. An empty log gives "" and 0.
pub(super) async fn last_batch(db: &mut Snapshot) -> Result<(String, i64)> {
    let sql = "SELECT id, published FROM batch WHERE published NOT NULL ORDER BY published DESC LIMIT 1";
    Ok(sqlx::query_as(sql).fetch_optional(db.connection()).await?.unwrap_or_default())
}

/// The `published` number of the log's last batch, or 0.
pub(crate) async fn last_published(db: &mut Snapshot) -> Result<i64> {
    let (_, published) = last_batch(db).await?;
    Ok(published)
}

/// The longest value that is packed with its sample's other edits. A longer one is read by itself, so that no sample's
/// history outgrows the largest text that SQLite can make.
const PACKED_BYTES: i64 = 16 << 10;

/// An edit as `read_logs` packs it: a JSON array of these fields in this order, followed directly by the value.
#[derive(Deserialize)]
struct PackedEdit {
    seq: i64,
    batch: i64,
    number: i64,
    region: String,
    run: String,
    field: String,
    replaces: String,
    /// The value's length in bytes. None if the value was too long to pack.
    length: Option<usize>,
    #[serde(skip)]
    value: String,
}

/// Splits one sample's packed edits.
fn unpack(mut packed: &str) -> Result<Vec<PackedEdit>> {
    let mut edits = Vec::new();
    loop {
        let mut arrays = serde_json::Deserializer::from_str(packed).into_iter::<PackedEdit>();
        let Some(mut edit) = arrays.next().transpose().map_err(Error::damaged)? else { return Ok(edits) };
        let parts = packed[arrays.byte_offset()..].split_at_checked(edit.length.unwrap_or(0));
        let (value, rest) = parts.ok_or_else(|| Error::damaged(format!("edit {} is garbled", edit.seq)))?;
        edit.value = value.to_owned();
        edits.push(edit);
        packed = rest;
    }
}

/// Each sample's edits, published or not, in no particular order.
async fn read_edits(db: &mut Snapshot, samples: &[String]) -> Result<Vec<Vec<PackedEdit>>> {
    // Each sample's edits come as one row, since passing a row between threads costs more than reading it.
    let sql = "SELECT (SELECT group_concat(
                           json_array(seq, batch, number, region, run, field, replaces,
                                      iif(octet_length(edit.value) <= ?2, octet_length(edit.value), NULL))
                           || iif(octet_length(edit.value) <= ?2, edit.value, ''), '')
                       FROM edit WHERE sample = wanted.value)
               FROM json_each(?1) AS wanted";
    let rows = sqlx::query(sql).bind(to_json(samples)).bind(PACKED_BYTES).fetch_all(db.connection()).await?;
    let mut edits = Vec::with_capacity(rows.len());
    for row in rows {
        edits.push(unpack(row.try_get::<Option<&str>, _>(0)?.unwrap_or_default())?);
    }
    for edit in edits.iter_mut().flatten().filter(|edit| edit.length.is_none()) {
        let query = sqlx::query_scalar("SELECT value FROM edit WHERE seq = ?").bind(edit.seq);
        edit.value = query.fetch_one(db.connection()).await?;
    }
    Ok(edits)
}

/// Those of these batches that are published, by `seq`.
async fn read_published_batches(db: &mut Snapshot, seqs: &BTreeSet<i64>) -> Result<HashMap<i64, Arc<Batch>>> {
    // `*` and not a list of columns, since another copy may be of a format that has no `step`.
    let sql = "SELECT follows = '[]' AS is_first, * FROM batch
               WHERE seq IN (SELECT value FROM json_each(?)) AND published IS NOT NULL";
    let batches: Vec<Batch> = sqlx::query_as(sql).bind(to_json(seqs)).fetch_all(db.connection()).await?;
    Ok(batches.into_iter().map(|batch| (batch.seq, Arc::new(batch))).collect())
}

/// One log for each id, in order. An id that is not in the workspace gets an empty one.
pub(crate) async fn read_logs(db: &mut Snapshot, samples: &[String]) -> Result<Vec<Log>> {
    let edits = read_edits(db, samples).await?;
    let seqs = BTreeSet::from_iter(edits.iter().flatten().map(|edit| edit.batch));
    let batches = read_published_batches(db, &seqs).await?;

    let mut logs: Vec<Log> = samples.iter().map(|sample| Log::empty(sample)).collect();
    for (log, edits) in logs.iter_mut().zip(edits) {
        for PackedEdit { seq, batch, number, region, run, field, replaces, value, .. } in edits {
            let Some(batch) = batches.get(&batch).cloned() else { continue };
            let history = log.slots.entry(Slot { region, run, field: Field::named(&field) }).or_default();
            history.push(Edit { seq, batch, number, replaces, value, is_void: false });
        }
        for history in log.slots.values_mut() {
            history.sort_by_key(Edit::position);
        }
        log.mark_void();
    }
    Ok(logs)
}

/// One sample's log. Fails if the set has no such sample.
pub(crate) async fn read_log(db: &mut Snapshot, sample: &str) -> Result<Log> {
    let log = read_logs(db, &[sample.to_owned()]).await?.remove(0);
    log.require_sample()?;
    Ok(log)
}

impl Log {
    pub fn require_sample(&self) -> Result<()> {
        let sample = &self.sample;
        if !self.is_sample() {
            let error = input_error!("there is no sample `{sample}`.", "没有样本 `{sample}`。").on_command_line(
                localised!("there is no sample `{sample}`. `errata list` gives the ids.", "没有样本 `{sample}`。"),
            );
            return Err(error.coded(ErrorCode::NotFound));
        }
        Ok(())
    }
}

/// Calls `read` on each sample's log, a chunk at a time and in parallel, and collects the results in order.
/// Each sample is one step of the job's current stage, which the caller begins.
pub(crate) async fn scan<T: Send>(
    db: &mut Snapshot,
    samples: &[String],
    job: &Job,
    read: impl Fn(&Log) -> Result<Option<T>> + Send + Sync,
) -> Result<Vec<T>> {
    let mut found = Vec::new();
    for ids in samples.chunks(CHUNK) {
        job.fail_if_cancelled()?;
        let logs = read_logs(db, ids).await?;
        let results = block_in_place(|| in_parallel(&logs, &read))?;
        found.extend(results.into_iter().flatten());
        job.count(ids.len());
    }
    Ok(found)
}
