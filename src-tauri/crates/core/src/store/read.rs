//! Loading the published part of the log.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use sqlx::Row;

use super::{Snapshot, Workspace};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::model::Catalog;
use crate::model::log::{Batch, Edit, Field, Log, Slot};

/// How many samples are read or written at a time. It bounds both memory and how long a job holds the write lock.
pub(crate) const CHUNK: usize = 200;

/// The `published` number of the log's last batch, or 0.
pub(crate) async fn last_published(db: &mut Snapshot) -> Result<i64> {
    Ok(sqlx::query_scalar("SELECT coalesce(max(published), 0) FROM batch").fetch_one(db.connection()).await?)
}

/// A longer value is read by itself, so that no sample's history outgrows the largest text that SQLite can make.
const PACKED_BYTES: i64 = 16 << 10;

/// Its seq, batch, number, region, run, field, what it replaces, and the length of the value that follows.
type EditHead = (i64, i64, i64, String, String, String, String, Option<usize>);

/// Takes apart edits that lie end to end, each a JSON head and then its value.
fn unpack(mut packed: &str) -> Result<Vec<(EditHead, String)>> {
    let mut edits = Vec::new();
    loop {
        let mut heads = serde_json::Deserializer::from_str(packed).into_iter::<EditHead>();
        let Some(head) = heads.next().transpose().map_err(Error::damaged)? else { return Ok(edits) };
        let parts = packed[heads.byte_offset()..].split_at_checked(head.7.unwrap_or(0));
        let (value, rest) = parts.ok_or_else(|| Error::damaged(format!("edit {} is garbled", head.0)))?;
        edits.push((head, value.to_owned()));
        packed = rest;
    }
}

/// One log for each id, in order. An id that is not in the workspace gets an empty one.
pub(crate) async fn read_logs(db: &mut Snapshot, samples: &[String]) -> Result<Vec<Log>> {
    // A row for each sample, since passing a row between threads costs more than reading it.
    let packed = sqlx::query(
        "SELECT (SELECT group_concat(
                     json_array(seq, batch, number, region, run, field, replaces,
                                iif(octet_length(edit.value) <= ?2, octet_length(edit.value), NULL))
                     || iif(octet_length(edit.value) <= ?2, edit.value, ''), '')
                 FROM edit WHERE sample = wanted.value)
         FROM json_each(?1) AS wanted",
    );
    let packed = packed.bind(to_json(samples)).bind(PACKED_BYTES).fetch_all(db.connection()).await?;
    let unpacked = packed.iter().map(|row| unpack(row.try_get::<Option<&str>, _>(0)?.unwrap_or_default()));
    let mut rows = unpacked.collect::<Result<Vec<_>>>()?;
    drop(packed);
    for ((seq, ..), value) in rows.iter_mut().flatten().filter(|((.., length), _)| length.is_none()) {
        *value =
            sqlx::query_scalar("SELECT value FROM edit WHERE seq = ?").bind(*seq).fetch_one(db.connection()).await?;
    }
    let batches = BTreeSet::from_iter(rows.iter().flatten().map(|((_, batch, ..), _)| *batch));
    let batches: Vec<Batch> = sqlx::query_as(
        // Every column, since another copy may be of a format that has no `step`.
        "SELECT follows = '[]' AS is_first, * FROM batch
         WHERE seq IN (SELECT value FROM json_each(?)) AND published IS NOT NULL",
    )
    .bind(to_json(&batches))
    .fetch_all(db.connection())
    .await?;
    let batches: HashMap<i64, Arc<Batch>> = batches.into_iter().map(|batch| (batch.seq, Arc::new(batch))).collect();

    let mut logs: Vec<Log> = samples.iter().map(|sample| Log::empty(sample)).collect();
    for (log, edits) in logs.iter_mut().zip(rows) {
        for ((seq, batch, number, region, run, field, replaces, _), value) in edits {
            if let Some(batch) = batches.get(&batch).cloned() {
                let trail = log.slots.entry(Slot { region, run, field: Field::named(&field) }).or_default();
                trail.push(Edit { seq, batch, number, replaces, value, is_void: false });
            }
        }
        log.slots.values_mut().for_each(|edits| edits.sort_by_key(Edit::place));
        log.mark_void();
    }
    Ok(logs)
}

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

/// Reads samples a chunk at a time, and gathers in order what `read` makes of each.
pub(crate) async fn scan<T: Send>(
    db: &mut Snapshot,
    samples: &[String],
    job: &crate::Job,
    read: impl Fn(&Log) -> Result<Option<T>> + Send + Sync,
) -> Result<Vec<T>> {
    let mut found = Vec::new();
    for ids in samples.chunks(CHUNK) {
        let logs = read_logs(db, ids).await?;
        found.extend(
            tokio::task::block_in_place(|| crate::base::parallel::in_parallel(&logs, &read))?.into_iter().flatten(),
        );
        job.advance(ids.len())?;
    }
    Ok(found)
}

impl Workspace {
    /// The catalog as `db` sees it. Parsing a scheme costs more than an edit, so the last one is kept.
    pub(crate) async fn catalog(&self, db: &mut Snapshot) -> Result<Arc<Catalog>> {
        let latest: (Option<String>, i64) = sqlx::query_as(
            "SELECT batch.id, count(*), max(published) FROM edit CROSS JOIN batch ON batch.seq = edit.batch
             WHERE sample = '' AND published IS NOT NULL",
        )
        .fetch_one(db.connection())
        .await?;
        let kept = || self.catalog.lock().expect("the catalog is only swapped under the lock");
        if let Some((_, catalog)) = kept().as_ref().filter(|(read_at, _)| *read_at == latest) {
            return Ok(catalog.clone());
        }
        let mut log = read_logs(db, &[String::new()]).await?.remove(0);
        crate::store::partial_draws::add_partial_draws(db, &mut log).await?;
        let catalog = Arc::new(Catalog::read(log)?);
        *kept() = Some((latest, catalog.clone()));
        Ok(catalog)
    }

    /// A snapshot whose list of samples has caught up with the log, for work that must leave none out.
    pub(crate) async fn rederived_snapshot(&self, job: &crate::Job) -> Result<(Snapshot, Arc<Catalog>)> {
        self.finish_merges().await?;
        loop {
            let (mut db, catalog) = self.snapshot().await?;
            if super::lagging(&mut db).await? == 0 {
                return Ok((db, catalog));
            }
            drop(db);
            self.catch_up(job).await?;
        }
    }

    /// A snapshot with its catalog.
    pub(crate) async fn snapshot(&self) -> Result<(Snapshot, Arc<Catalog>)> {
        let mut db = self.begin_read().await?;
        let catalog = self.catalog(&mut db).await?;
        Ok((db, catalog))
    }
}
