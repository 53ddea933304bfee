//! Appending a batch to the log. Every edit made in this copy goes through here.
//!
//! A small batch is one transaction, which also rederives its samples. A large one is staged a chunk at a time,
//! invisible to readers, and is published by its last transaction. Its samples are then rederived in chunks. Either way
//! the batch is all or nothing, and no other writer waits longer than one chunk takes.

use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::background_writer::BackgroundWriter;
use super::batch_rows::{EditRow, OpenBatch, delete_empty, insert_edit_rows, open_batch, publish};
use super::races::{RaceDetector, kept_changing};
use super::rederive::{mark_all_outdated, mark_outdated, rederive, rederive_if_few};
use super::{CHUNK, Workspace, WriteTransaction, read_logs};
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::limits::check_text;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::Catalog;
use crate::model::log::{BatchKind, Field, Log, NewEdit};

/// How many times a large batch is planned before it fails because other writers keep changing its fields.
const ATTEMPTS: usize = 8;

/// What a new batch records about itself.
#[derive(Clone, Copy)]
pub(crate) struct NewBatch<'a> {
    pub kind: BatchKind,
    pub author: &'a str,
    /// The id of the gesture that it is part of. With None, it is a gesture by itself.
    pub gesture: Option<&'a str>,
    pub reason: &'a str,
}

impl<'a> NewBatch<'a> {
    pub fn new(kind: BatchKind, author: &'a str) -> Self {
        Self { kind, author, gesture: None, reason: "" }
    }

    pub fn because(self, reason: &'a str) -> Self {
        Self { reason, ..self }
    }

    pub fn check(&self) -> Result<()> {
        if self.author.trim().is_empty() {
            return Err(input_error!("the author's name is empty. Give a name.", "作者名为空，请填写名字。"));
        }
        check_text(self.reason)
    }
}

/// What a batch did: how many edits it made, and which samples it changed.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Applied {
    pub edits: usize,
    pub samples: Vec<String>,
}

/// A batch that is being written, with what it holds so far.
struct StagedBatch {
    open: OpenBatch,
    applied: Applied,
    /// How many of its edits only record what an approval was given for. They are not reported, since they merely
    /// accompany the change that a person made.
    approval_records: usize,
}

impl StagedBatch {
    /// Plans some samples in parallel, and adds their edits to the batch.
    fn plan(
        &mut self,
        catalog: &Catalog,
        logs: &[Log],
        plan: &(impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Sync),
    ) -> Result<Vec<EditRow>> {
        let planned = in_parallel(logs, |log| plan(catalog, log))?;
        let mut rows = Vec::new();
        for (log, edits) in logs.iter().zip(planned) {
            if !edits.is_empty() {
                self.applied.samples.push(log.sample.clone());
            }
            if edits.len() > 1 {
                self.approval_records += edits.iter().filter(|edit| edit.slot.field == Field::Approval).count();
            }
            rows.extend(edits.into_iter().map(|edit| self.next_row(log.sample.clone(), edit)));
        }
        Ok(rows)
    }

    /// Gives an edit the batch's next number.
    fn next_row(&mut self, sample: String, edit: NewEdit) -> EditRow {
        let number = self.applied.edits as i64;
        self.applied.edits += 1;
        EditRow { batch: self.open.seq, number, sample, edit }
    }
}

/// How one attempt at writing a batch ended.
enum WriteOutcome {
    /// The plans gave no edit, so nothing was written.
    Empty,
    Published {
        is_rederived: bool,
    },
    /// Another writer changed this sample meanwhile, so the batch was not published.
    Raced {
        sample: String,
    },
}

/// Whether a batch on these samples is staged in chunks, and not written in one transaction.
fn is_large(samples: &[String]) -> bool {
    samples.len() > CHUNK
}

impl Workspace {
    /// Appends one batch, with the edits that `plan` gives for each of `samples`.
    pub(crate) async fn write(
        &self,
        batch: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        self.write_with_catalog(batch, samples, job, plan, |_| Ok(Vec::new())).await
    }

    /// Appends one batch that edits only the catalog: the scheme, the runs, versions and so on.
    pub(crate) async fn write_catalog(
        &self,
        batch: NewBatch<'_>,
        job: &Job,
        plan: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        self.write_with_catalog(batch, &[], job, |_, _| Ok(Vec::new()), plan).await
    }

    /// Appends one batch that edits both samples and the catalog. `plan_catalog` is called after all the samples have
    /// been planned. If another writer changes one of a large batch's fields meanwhile, all of it is planned again.
    pub(crate) async fn write_with_catalog(
        &self,
        batch: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
        plan_catalog: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        let mut output = 1;
        loop {
            job.begin(localised!("Writing", "正在写入"), samples.len());
            let mut db = self.begin_write().await?;
            let open = open_batch(&mut db, batch).await?;
            let mut staged = StagedBatch { open, applied: Applied::default(), approval_records: 0 };
            let outcome = self.stage_and_publish(db, &mut staged, samples, job, &plan, &plan_catalog).await;
            if is_large(samples) && matches!(outcome, Err(_) | Ok(WriteOutcome::Raced { .. })) {
                // If this fails too, the rows stay invisible until `sweep_abandoned` deletes them.
                let _ = self.discard(std::slice::from_ref(&staged.open.id)).await;
            }
            match outcome? {
                WriteOutcome::Empty => return Ok(Applied::default()),
                WriteOutcome::Published { is_rederived } => {
                    if !is_rederived {
                        self.rederive_batch(staged.open.seq, job).await?;
                    }
                    return Ok(Applied { edits: staged.applied.edits - staged.approval_records, ..staged.applied });
                }
                WriteOutcome::Raced { sample } if output == ATTEMPTS => return Err(kept_changing(&sample)),
                WriteOutcome::Raced { .. } => output += 1,
            }
        }
    }

    /// One attempt. `db` is the transaction that opened the batch.
    async fn stage_and_publish(
        &self,
        mut db: WriteTransaction,
        staged: &mut StagedBatch,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
        plan_catalog: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<WriteOutcome> {
        let seq = staged.open.seq;
        if is_large(samples) {
            let mut races = RaceDetector::from_now(&mut db).await?;
            db.commit().await?;
            let mut writer = BackgroundWriter::default();
            let staging = self.stage_in_chunks(staged, samples, job, &plan, &mut writer).await;
            staging.and(writer.finish().await)?;
            // Most of the search for a race is done before the write lock is taken, and only the rest under it.
            if let Some(sample) = races.find(&mut self.begin_read().await?, seq).await? {
                return Ok(WriteOutcome::Raced { sample });
            }
            db = self.begin_write().await?;
            if let Some(sample) = races.find(&mut db, seq).await? {
                return Ok(WriteOutcome::Raced { sample });
            }
        }
        let catalog = self.catalog(&mut db).await?;
        if !is_large(samples) {
            let logs = read_logs(&mut db, samples).await?;
            insert_edit_rows(&mut db, staged.plan(&catalog, &logs, &plan)?).await?;
            job.advance(samples.len())?;
        }

        let catalog_edits = plan_catalog(&catalog)?;
        let rescores_all = catalog_edits.iter().any(|edit| catalog.is_rescored_by_edit(edit));
        let renames_run = catalog_edits.iter().any(|edit| edit.slot.field == Field::Name);
        let changes_catalog = !catalog_edits.is_empty();
        let rows = catalog_edits.into_iter().map(|edit| staged.next_row(String::new(), edit)).collect();
        insert_edit_rows(&mut db, rows).await?;
        if staged.applied.edits == 0 {
            if is_large(samples) {
                delete_empty(&mut db, &staged.open).await?;
                db.commit().await?;
            } else {
                db.rollback().await?;
            }
            return Ok(WriteOutcome::Empty);
        }

        publish(&mut db, &staged.open, staged.applied.edits).await?;
        let catalog = if changes_catalog { self.catalog(&mut db).await? } else { catalog };
        if renames_run {
            catalog.require_distinct_names()?;
        }
        if rescores_all {
            mark_all_outdated(&mut db, seq).await?;
            // That leaves out the samples that this batch adds. A large batch has marked its own while staging.
            if !is_large(samples) {
                mark_outdated(&mut db, seq, &staged.applied.samples).await?;
            }
        }
        let is_rederived = if rescores_all || is_large(samples) {
            rederive_if_few(&mut db, &catalog, seq).await?
        } else {
            rederive(&mut db, &catalog, staged.applied.samples.clone()).await?;
            true
        };
        db.commit().await?;
        Ok(WriteOutcome::Published { is_rederived })
    }

    /// Plans each chunk from a snapshot, while `writer` inserts the chunk before it.
    async fn stage_in_chunks(
        &self,
        staged: &mut StagedBatch,
        samples: &[String],
        job: &Job,
        plan: &(impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Sync),
        writer: &mut BackgroundWriter,
    ) -> Result<()> {
        for chunk in samples.chunks(CHUNK) {
            let (mut db, catalog) = self.snapshot().await?;
            let logs = read_logs(&mut db, chunk).await?;
            drop(db);
            let changed_before = staged.applied.samples.len();
            let edits = block_in_place(|| staged.plan(&catalog, &logs, plan))?;
            let changed = staged.applied.samples[changed_before..].to_vec();
            let batch = staged.open.seq;
            let workspace = self.clone();
            let write = async move {
                let mut db = workspace.begin_write().await?;
                insert_edit_rows(&mut db, edits).await?;
                mark_outdated(&mut db, batch, &changed).await?;
                db.commit().await
            };
            writer.start(write).await?;
            job.advance(chunk.len())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::base::error::ErrorCode;

    use crate::model::ImageRef;
    use crate::model::log::Header;
    use crate::store::{MergeWriter, heads, read_log};

    /// A workspace with more samples than one transaction takes.
    async fn large_set(folder: &tempfile::TempDir) -> (Workspace, Vec<String>) {
        let workspace = Workspace::create(&folder.path().join("new.errata")).await.unwrap();
        let ids = Vec::from_iter((0..=CHUNK).map(|number| number.to_string()));
        let plan = |_: &Catalog, log: &Log| Ok(Vec::from_iter(log.set(Field::Image.own(), &ImageRef::default())));
        workspace.write(NewBatch::new(BatchKind::Import, "a"), &ids, &Job::default(), plan).await.unwrap();
        (workspace, ids)
    }

    fn append(log: &Log, letter: &str) -> Result<Vec<NewEdit>> {
        let label = log.read::<String>(&Field::Label.own())?.unwrap_or_default() + letter;
        Ok(Vec::from_iter(log.set(Field::Label.own(), &label)))
    }

    /// Appends `L` to every label. In its first `races` attempts, another writer appends `s` to the first label.
    async fn race(races: usize) -> (Result<Applied>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let (workspace, ids) = large_set(&folder).await;
        let job = Job::default();
        let runtime = tokio::runtime::Handle::current();
        let outputs = AtomicUsize::new(0);
        let batch = NewBatch::new(BatchKind::Edit, "a");
        let plan = |_: &Catalog, log: &Log| {
            if log.sample == ids[CHUNK] && outputs.fetch_add(1, Ordering::Relaxed) < races {
                runtime.block_on(workspace.write(batch, &ids[..1], &job, |_, log| append(log, "s")))?;
            }
            append(log, "L")
        };
        let outcome = workspace.write(batch, &ids, &job, plan).await;
        let log = read_log(&mut workspace.begin_read().await.unwrap(), "0").await.unwrap();
        (outcome, log.history(&Field::Label.own()).heads().iter().map(|head| head.read().unwrap()).collect())
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_large_batch_and_an_edit_that_overtakes_it_both_take_effect() {
        let (outcome, labels) = race(1).await;
        assert_eq!(outcome.unwrap().edits, CHUNK + 1);
        assert_eq!(labels, ["sL"]);
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_large_batch_that_is_always_overtaken_says_so_and_changes_nothing() {
        let (outcome, labels) = race(ATTEMPTS).await;
        assert_eq!(outcome.unwrap_err().code, ErrorCode::Busy);
        assert_eq!(labels, ["s".repeat(ATTEMPTS)]);
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_running_merge_of_old_batches_is_not_swept_away() {
        let folder = tempfile::tempdir().unwrap();
        let (workspace, _) = large_set(&folder).await;
        let follows = heads(&mut workspace.begin_read().await.unwrap()).await.unwrap();
        let [id, author, time, gesture, reason] = ["old", "b", "2020-01-01T00:00:00.000Z", "old", ""].map(String::from);
        let old = Header { id, kind: BatchKind::Edit, author, time, gesture, reason, follows, edits: 0 };
        let merging = MergeWriter::begin(&workspace, vec![old]).await.unwrap();
        workspace.sweep_abandoned().await.unwrap();
        merging.end(Ok(()), &Job::default()).await.unwrap();
        assert_eq!(heads(&mut workspace.begin_read().await.unwrap()).await.unwrap(), ["old"]);
    }
}
