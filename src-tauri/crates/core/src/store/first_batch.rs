//! A new workspace's first batch. Nobody else can see the file yet, and it is thrown away unless all goes well. So it
//! needs no journal on disk, and each sample is scored as it is written instead of being read back afterwards.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use sqlx::sqlite::{SqliteJournalMode, SqliteSynchronous};
use tokio::sync::mpsc;
use tokio::task::{block_in_place, spawn_blocking};

use super::rows::{Rows, SampleRows, TallyDelta};
use super::write::{EditRow, insert_edit_rows, open_batch, publish};
use super::{Applied, CHUNK, NewBatch, Workspace, make_file, require_vacant};
use crate::base::error::{AtPath, Error, Result};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::files::staging::StagedPath;
use crate::model::Catalog;
use crate::model::log::{Batch, Edit, Log, NewEdit};

/// So many are scored ahead, and no core stands idle while one is stored.
const WAITING_CHUNKS: usize = 2;

/// One sample's edits, and the rows that they come to.
type Scored = (Vec<EditRow>, Option<SampleRows>);

pub(crate) struct NewWorkspace {
    pub workspace: Workspace,
    draft: StagedPath,
}

impl NewWorkspace {
    pub async fn beside(path: &Path) -> Result<Self> {
        require_vacant(path)?;
        let draft = StagedPath::file_beside(path)?;
        make_file(draft.path(), SqliteJournalMode::Memory).await?;
        // No commit need wait for the disk, since the draft is flushed before it gets its name.
        let mut workspace = Workspace::connect(draft.path(), |options| {
            options.journal_mode(SqliteJournalMode::Memory).synchronous(SqliteSynchronous::Off)
        })?;
        // One connection, since with such a journal a reader would keep the writer out.
        workspace.readers = workspace.writer.clone();
        Ok(Self { workspace, draft })
    }

    /// Leaves the same rows as `Workspace::write_with_catalog` would.
    pub async fn write(
        &self,
        heading: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
        plan_catalog: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        self.workspace.catch_up(job).await?;
        job.begin(localised!("Writing", "正在写入"), samples.len());
        let mut db = self.workspace.begin_write().await?;
        let mut staged = open_batch(&mut db, heading).await?;
        let as_published =
            "SELECT seq, id, kind, author, time, gesture, reason, 1 AS is_first, 1 AS published FROM batch";
        let batch: Arc<Batch> = Arc::new(sqlx::query_as(as_published).fetch_one(db.connection()).await?);
        db.commit().await?;

        let blank = Catalog::read(Log::default())?;
        let catalog_log = || Ok::<_, Error>(log_of("", plan_catalog(&blank)?, &batch));
        let catalog = Catalog::read(catalog_log()?)?;
        catalog.require_distinct_names()?;
        // From start to end on one core, while the sample's texts are in its cache.
        let scored = |sample: &String| {
            let log = log_of(sample, plan(&blank, &Log::empty(sample))?, &batch);
            let rows = log.is_sample().then(|| SampleRows::derive(&catalog, &log)).transpose()?;
            Ok((edit_rows(log), rows))
        };

        let (send, chunks) = mpsc::channel(WAITING_CHUNKS);
        let storing = tokio::spawn(store_chunks(self.workspace.clone(), chunks));
        let scoring = block_in_place(move || {
            for chunk in samples.chunks(CHUNK) {
                // It is refused only once the storing has failed.
                if send.blocking_send(in_parallel(chunk, scored)?).is_err() {
                    break;
                }
                job.advance(chunk.len())?;
            }
            Ok::<_, Error>(())
        });
        let stored = storing.await.map_err(|_| sqlx::Error::WorkerCrashed)?;
        let moves;
        (staged.applied, moves) = scoring.and(stored)?;
        let own = count_in(edit_rows(catalog_log()?), &mut staged.applied).collect();
        let mut db = self.workspace.begin_write().await?;
        insert_edit_rows(&mut db, own).await?;
        Rows::of_moves(moves).insert(&mut db).await?;
        publish(&mut db, &staged).await?;
        db.commit().await?;
        sqlx::query("PRAGMA journal_mode = WAL").execute(&self.workspace.writer).await?;
        Ok(staged.applied)
    }

    /// Puts it at `path` if its filling went well.
    pub async fn conclude<T>(self, path: &Path, filled: Result<T>) -> Result<T> {
        self.workspace.disconnect().await;
        filled.and_then(|outcome| self.draft.publish(path).map(|()| outcome))
    }
}

/// Also gives what the tallies gain, which is stored once and not with every chunk.
async fn store_chunks(workspace: Workspace, mut chunks: mpsc::Receiver<Vec<Scored>>) -> Result<(Applied, TallyDelta)> {
    // The disk takes the file as it grows, so that little is left to wait for at the end.
    let file = File::options().write(true).open(workspace.path()).at_path(workspace.path())?;
    let (grown, growths) = std::sync::mpsc::sync_channel(1);
    let flushing = spawn_blocking(move || growths.iter().try_for_each(|()| file.sync_data()));

    let (mut applied, mut moves) = (Applied::default(), TallyDelta::default());
    while let Some(chunk) = chunks.recv().await {
        let (mut edits, mut rows) = (Vec::new(), Rows::of_moves(moves));
        for (own, derived) in chunk {
            derived.into_iter().for_each(|derived| rows.push(derived.after(applied.edits as i64)));
            applied.samples.extend(own.first().map(|edit| edit.sample.clone()));
            edits.extend(count_in(own, &mut applied));
        }
        moves = std::mem::take(&mut rows.moves);
        let mut db = workspace.begin_write().await?;
        insert_edit_rows(&mut db, edits).await?;
        rows.insert(&mut db).await?;
        db.commit().await?;
        let _ = grown.try_send(());
    }
    drop(grown);
    flushing.await.map_err(|_| sqlx::Error::WorkerCrashed)?.at_path(workspace.path())?;
    Ok((applied, moves))
}

/// As it would be read if its edits were the first in the table, whose rows SQLite counts from one.
fn log_of(sample: &str, edits: Vec<NewEdit>, batch: &Arc<Batch>) -> Log {
    let mut log = Log::empty(sample);
    for (NewEdit { slot, value, replaces }, number) in edits.into_iter().zip(0..) {
        let edit = Edit { seq: number + 1, batch: batch.clone(), number, replaces, value, is_void: false };
        log.slots.entry(slot).or_insert_with(|| Vec::with_capacity(1)).push(edit);
    }
    log
}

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

/// Numbers edits on from those that the batch has already.
fn count_in(edits: Vec<EditRow>, applied: &mut Applied) -> impl Iterator<Item = EditRow> + use<> {
    let before = applied.edits as i64;
    applied.edits += edits.len();
    edits.into_iter().map(move |row| EditRow { number: before + row.number, ..row })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::features::import::{ImportRequest, SourceFormat, import};

    async fn contents(workspace: Workspace) -> Vec<Vec<String>> {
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

    #[tokio::test(flavor = "multi_thread")]
    async fn it_leaves_the_rows_that_any_other_batch_would() {
        let folder = tempfile::tempdir().unwrap();
        let (large, data) = (folder.path().join("large"), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../data"));
        std::fs::create_dir_all(large.join("runs/a")).unwrap();
        for (file, field, times) in [("manifest.jsonl", "label", 1), ("runs/a/predictions.jsonl", "prediction", 7)] {
            let row =
                |n| json!({"image": format!("{n}.png"), "category": format!("P0{}", 1 + n % 3), field: n * times});
            std::fs::write(large.join(file), json!(Vec::from_iter((0..2 * CHUNK + 1).map(row))).to_string()).unwrap();
        }
        let sets =
            [(large, None), (data.join("demo"), None), (data.join("demo-pages"), Some(SourceFormat::Omnidocbench))];
        for (turn, (set, format)) in sets.into_iter().enumerate() {
            let request = ImportRequest { path: set.display().to_string(), format, ..ImportRequest::default() };
            let [first, other] = ["first", "other"].map(|name| folder.path().join(format!("{name}{turn}.errata")));
            import(&first, "a", &request, &Job::default()).await.unwrap();
            let other = Workspace::create(&other).await.unwrap();
            other.import("a", &request, &Job::default()).await.unwrap();

            let (first, other) = (contents(Workspace::open(&first).await.unwrap()).await, contents(other).await);
            assert!(first.iter().all(|rows| !rows.is_empty()));
            assert_eq!(first, other, "{}", set.display());
        }
    }
}
