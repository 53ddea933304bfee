//! A faster writer for a new workspace's first batch.
//!
//! Nobody else can see the file yet, and it is thrown away unless all goes well. So it needs no journal on disk, and
//! each sample's rows are derived as its edits are planned, instead of being read back afterwards.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use sqlx::sqlite::{SqliteJournalMode, SqliteSynchronous};
use tokio::sync::mpsc;
use tokio::task::{block_in_place, spawn_blocking};

use super::batch_rows::{EditRow, insert_edit_rows, open_batch, publish};
use super::rows::{DerivedRows, SampleRows, TallyDelta};
use super::{Applied, CHUNK, NewBatch, Workspace, make_file, require_vacant};
use crate::base::error::{AtPath, Error, Result};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::files::staging::StagedPath;
use crate::model::Catalog;
use crate::model::log::{Batch, Edit, Log, NewEdit};

/// How many chunks are derived ahead of the writer, so that deriving overlaps with the inserts.
const CHUNKS_AHEAD: usize = 2;

/// One sample's edits, numbered from 0, and the rows that are derived from them.
struct PlannedSample {
    edits: Vec<EditRow>,
    rows: Option<SampleRows>,
}

/// A workspace in a temporary file, which gets its name only once it has been filled.
pub(crate) struct NewWorkspace {
    pub workspace: Workspace,
    staged: StagedPath,
}

impl NewWorkspace {
    /// Makes the temporary file in the folder of `path`.
    pub async fn beside(path: &Path) -> Result<Self> {
        require_vacant(path)?;
        let staged = StagedPath::file_beside(path)?;
        make_file(staged.path(), SqliteJournalMode::Memory).await?;
        // No commit need wait for the disk, since the file is flushed before it gets its name.
        let mut workspace = Workspace::connect(staged.path(), |options| {
            options.journal_mode(SqliteJournalMode::Memory).synchronous(SqliteSynchronous::Off)
        })?;
        // One connection, since with such a journal a reader would keep the writer out.
        workspace.readers = workspace.writer.clone();
        Ok(Self { workspace, staged })
    }

    /// Writes the first batch. It leaves the same rows as `Workspace::write_with_catalog` would.
    pub async fn write(
        &self,
        batch: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
        plan_catalog: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        self.workspace.catch_up(job).await?;
        job.begin(localised!("Writing", "正在写入"), samples.len());
        let mut db = self.workspace.begin_write().await?;
        let open = open_batch(&mut db, batch).await?;
        let as_published =
            "SELECT seq, id, kind, author, time, gesture, reason, 1 AS is_first, 1 AS published FROM batch";
        let batch: Arc<Batch> = Arc::new(sqlx::query_as(as_published).fetch_one(db.connection()).await?);
        db.commit().await?;

        let empty_catalog = Catalog::read(Log::default())?;
        let catalog_log = || Ok::<_, Error>(log_of("", plan_catalog(&empty_catalog)?, &batch));
        let catalog = Catalog::read(catalog_log()?)?;
        catalog.require_distinct_names()?;
        // A sample is planned and derived in one go, while its texts are in the core's cache.
        let plan_sample = |sample: &String| {
            let log = log_of(sample, plan(&empty_catalog, &Log::empty(sample))?, &batch);
            let rows = if log.is_sample() { Some(SampleRows::derive(&catalog, &log)?) } else { None };
            Ok(PlannedSample { edits: edit_rows(log), rows })
        };

        let (send, chunks) = mpsc::channel(CHUNKS_AHEAD);
        let storing = tokio::spawn(store_chunks(self.workspace.clone(), chunks));
        let planning = block_in_place(move || {
            for chunk in samples.chunks(CHUNK) {
                // Sending fails only if the writer has stopped with an error, which is reported below.
                if send.blocking_send(in_parallel(chunk, plan_sample)?).is_err() {
                    break;
                }
                job.advance(chunk.len())?;
            }
            Ok::<_, Error>(())
        });
        let stored = storing.await.map_err(|_| sqlx::Error::WorkerCrashed)?;
        let (mut applied, delta) = planning.and(stored)?;
        let catalog_edits = number_in_batch(edit_rows(catalog_log()?), &mut applied).collect();
        let mut db = self.workspace.begin_write().await?;
        insert_edit_rows(&mut db, catalog_edits).await?;
        DerivedRows::with_delta(delta).insert(&mut db).await?;
        publish(&mut db, &open, applied.edits).await?;
        db.commit().await?;
        sqlx::query("PRAGMA journal_mode = WAL").execute(&self.workspace.writer).await?;
        Ok(applied)
    }

    /// Moves the file to `path` if filling it succeeded, and otherwise deletes it.
    pub async fn conclude<T>(self, path: &Path, filled: Result<T>) -> Result<T> {
        self.workspace.disconnect().await;
        filled.and_then(|outcome| self.staged.publish(path).map(|()| outcome))
    }
}

/// Inserts the chunks as they come. It leaves `tally` alone and returns its delta, which is then stored only once.
async fn store_chunks(
    workspace: Workspace,
    mut chunks: mpsc::Receiver<Vec<PlannedSample>>,
) -> Result<(Applied, TallyDelta)> {
    // The file is flushed in the background as it grows, so that the last flush has little to do.
    let file = File::options().write(true).open(workspace.path()).at_path(workspace.path())?;
    let (grown, growths) = std::sync::mpsc::sync_channel(1);
    let flushing = spawn_blocking(move || growths.iter().try_for_each(|()| file.sync_data()));

    let mut applied = Applied::default();
    let mut delta = TallyDelta::default();
    while let Some(chunk) = chunks.recv().await {
        let mut edits = Vec::new();
        let mut rows = DerivedRows::with_delta(delta);
        for sample in chunk {
            if let Some(sample_rows) = sample.rows {
                rows.push(sample_rows.shifted_by(applied.edits as i64));
            }
            if let Some(edit) = sample.edits.first() {
                applied.samples.push(edit.sample.clone());
            }
            edits.extend(number_in_batch(sample.edits, &mut applied));
        }
        delta = std::mem::take(&mut rows.delta);
        let mut db = workspace.begin_write().await?;
        insert_edit_rows(&mut db, edits).await?;
        rows.insert(&mut db).await?;
        db.commit().await?;
        let _ = grown.try_send(());
    }
    drop(grown);
    flushing.await.map_err(|_| sqlx::Error::WorkerCrashed)?.at_path(workspace.path())?;
    Ok((applied, delta))
}

/// The log that would be read back if these edits were the first in the table, whose rows SQLite numbers from 1.
fn log_of(sample: &str, edits: Vec<NewEdit>, batch: &Arc<Batch>) -> Log {
    let mut log = Log::empty(sample);
    for (NewEdit { slot, value, replaces }, number) in edits.into_iter().zip(0..) {
        let edit = Edit { seq: number + 1, batch: batch.clone(), number, replaces, value, is_void: false };
        log.slots.entry(slot).or_insert_with(|| Vec::with_capacity(1)).push(edit);
    }
    log
}

/// A log's edits as rows, in the order of their numbers.
fn edit_rows(Log { sample, slots }: Log) -> Vec<EditRow> {
    let mut rows = Vec::with_capacity(slots.len());
    for (slot, edits) in slots {
        let slots = std::iter::repeat_n(slot, edits.len());
        rows.extend(edits.into_iter().zip(slots).map(|(Edit { batch, number, replaces, value, .. }, slot)| EditRow {
            batch: batch.seq,
            number,
            sample: sample.clone(),
            edit: NewEdit { slot, value, replaces },
        }));
    }
    rows.sort_unstable_by_key(|row| row.number);
    rows
}

/// Renumbers edits to follow those that the batch has already, and counts them in `applied`.
fn number_in_batch(edits: Vec<EditRow>, applied: &mut Applied) -> impl Iterator<Item = EditRow> + use<> {
    let before = applied.edits as i64;
    applied.edits += edits.len();
    edits.into_iter().map(move |row| EditRow { number: before + row.number, ..row })
}

/// Every row of the log and the derived tables as text, without ids and times, to compare two workspaces. It closes the
/// workspace.
#[cfg(test)]
pub(crate) async fn dump_tables(workspace: Workspace) -> Vec<Vec<String>> {
    let mut tables = Vec::new();
    for rows in [
        "SELECT json_array(seq, kind, author, gesture, reason, follows, published) FROM batch",
        "SELECT json_array(seq, batch, number, sample, region, run, field, replaces, value) FROM edit",
        "SELECT json_array(position, id, root, path, sha256, category, difficulty, status, conflicts, flags,
                               attributes, label, kind) FROM sample ORDER BY position",
        "SELECT json_array(sample, value) FROM share",
        "SELECT json_array(sample, run, judge, prediction, ned, score, flags, tags) FROM result ORDER BY 1",
        "SELECT json_array(original, category, difficulty, value) FROM tally ORDER BY 1",
        "SELECT json_array(count(*)) FROM unsettled",
        "SELECT key FROM local ORDER BY 1",
        "PRAGMA journal_mode",
    ] {
        tables.push(sqlx::query_scalar(rows).fetch_all(&workspace.readers).await.unwrap());
    }
    workspace.close().await;
    tables
}
