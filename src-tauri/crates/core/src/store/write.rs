//! The one door through which the log grows.
//!
//! A small batch is one transaction, scores included. A large one is staged a chunk at a time, unseen, and
//! published by its last transaction; its scores then catch up in chunks. Either way it is all or nothing,
//! and no other writer waits longer than a chunk.

use serde::Serialize;
use sqlx::Sqlite;
use sqlx::query_builder::Separated;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::background_writer::{BackgroundWriter, yield_lock};
use super::inserts::Inserts;
use super::races::{Watch, kept_changing};
use super::rederive::{settle, settle_chunk, unsettle};
use super::{CHUNK, Snapshot, Workspace, WriteTransaction, read_local, read_logs};
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::base::parallel::in_parallel;
use crate::model::Catalog;
use crate::model::log::{Batch, BatchKind, Field, Log, NewEdit};
use crate::model::stored::{HEADS_KEY, MERGES_KEY};

/// A batch still unpublished after this long was left by a program that died.
const ABANDONED_AFTER: jiff::SignedDuration = jiff::SignedDuration::from_hours(6);
/// How often a large batch is planned before it gives way to the writers that keep changing its fields.
const ATTEMPTS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct NewBatch<'a> {
    pub kind: BatchKind,
    pub author: &'a str,
    /// None starts a gesture of its own.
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
        crate::base::limits::check_text(self.reason)
    }
}

/// `samples` are those that changed.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Applied {
    pub edits: usize,
    pub samples: Vec<String>,
}

pub(super) struct Staged {
    pub seq: i64,
    id: String,
    pub applied: Applied,
    is_settled: bool,
    /// The edits that only record what an approval was given for, beside the change that a person made.
    uncounted: usize,
}

impl Staged {
    fn number(&mut self, planned: Vec<(&str, Vec<NewEdit>)>) -> Vec<EditRow> {
        let beside_others = planned.iter().filter(|(_, edits)| edits.len() > 1).flat_map(|(_, edits)| edits);
        self.uncounted += beside_others.filter(|edit| edit.slot.field == Field::Approval).count();
        let changed = planned.iter().filter(|(sample, edits)| !sample.is_empty() && !edits.is_empty());
        self.applied.samples.extend(changed.map(|(sample, _)| (*sample).to_owned()));
        let edits = planned.into_iter().flat_map(|(sample, edits)| edits.into_iter().map(move |edit| (sample, edit)));
        let row =
            |((sample, edit), number): ((&str, _), _)| EditRow { batch: self.seq, number, sample: sample.into(), edit };
        let rows: Vec<EditRow> = edits.zip(self.applied.edits as i64..).map(row).collect();
        self.applied.edits += rows.len();
        rows
    }

    fn plan(
        &mut self,
        catalog: &Catalog,
        logs: &[Log],
        plan: &(impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Sync),
    ) -> Result<Vec<EditRow>> {
        Ok(self.number(in_parallel(logs, |log| Ok((log.sample.as_str(), plan(catalog, log)?)))?))
    }
}

impl Workspace {
    /// Appends one batch, with the edits that `plan` gives for each of `samples`.
    pub(crate) async fn write(
        &self,
        heading: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        self.write_with_catalog(heading, samples, job, plan, |_| Ok(Vec::new())).await
    }

    /// Appends one batch that edits only the catalog: the scheme, the runs, versions and so on.
    pub(crate) async fn write_catalog(
        &self,
        heading: NewBatch<'_>,
        job: &Job,
        plan: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        self.write_with_catalog(heading, &[], job, |_, _| Ok(Vec::new()), plan).await
    }

    /// Appends one batch that edits both samples and the catalog. `plan_catalog` is called after all the samples have
    /// been planned. If another writer changes one of a large batch's fields meanwhile, all of it is planned again.
    pub(crate) async fn write_with_catalog(
        &self,
        heading: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
        plan_catalog: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        let mut staged = None;
        for attempt in 1..=ATTEMPTS {
            let outcome = self.stage_and_publish(heading, samples, job, &plan, &plan_catalog, &mut staged).await;
            let Some(collision) = outcome.transpose() else { break };
            if let Some(staged) = staged.take().filter(|_| samples.len() > CHUNK) {
                // If this fails too, the rows stay unseen until they are swept.
                let _ = self.discard(&[staged.id]).await;
            }
            let sample = collision?;
            if attempt == ATTEMPTS {
                return Err(kept_changing(&sample));
            }
        }
        let Some(staged) = staged.filter(|staged| staged.applied.edits > 0) else { return Ok(Applied::default()) };
        if !staged.is_settled {
            self.settle_batch(staged.seq, job).await?;
        }
        Ok(Applied { edits: staged.applied.edits - staged.uncounted, ..staged.applied })
    }

    /// Gives the sample in which it collided with another writer, if it did. It is then not published.
    async fn stage_and_publish(
        &self,
        heading: NewBatch<'_>,
        samples: &[String],
        job: &Job,
        plan: impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Send + Sync,
        plan_catalog: impl Fn(&Catalog) -> Result<Vec<NewEdit>> + Send + Sync,
        staged: &mut Option<Staged>,
    ) -> Result<Option<String>> {
        job.begin(localised!("Writing", "正在写入"), samples.len());
        let mut db = self.begin_write().await?;
        let staged = staged.insert(open_batch(&mut db, heading).await?);
        if samples.len() > CHUNK {
            let mut watch = Watch::from_now(&mut db).await?;
            db.commit().await?;
            let mut behind = BackgroundWriter::default();
            let staging = self.stage(staged, samples, job, &plan, &mut behind).await;
            staging.and(behind.finish().await)?;
            if let Some(sample) = watch.collision(&mut self.begin_read().await?, staged.seq).await? {
                return Ok(Some(sample));
            }
            db = self.begin_write().await?;
            if let Some(sample) = watch.collision(&mut db, staged.seq).await? {
                return Ok(Some(sample));
            }
        }
        let catalog = self.catalog(&mut db).await?;
        if samples.len() <= CHUNK {
            let logs = read_logs(&mut db, samples).await?;
            insert_edit_rows(&mut db, staged.plan(&catalog, &logs, &plan)?).await?;
            job.advance(samples.len())?;
        }

        let own = plan_catalog(&catalog)?;
        let rescores_all = own.iter().any(|edit| catalog.is_rescored_by_edit(edit));
        let renames = own.iter().any(|edit| edit.slot.field == Field::Name);
        let changes_catalog = !own.is_empty();
        insert_edit_rows(&mut db, staged.number(vec![("", own)])).await?;
        if staged.applied.edits == 0 {
            sqlx::query("DELETE FROM batch WHERE seq = ?").bind(staged.seq).execute(db.connection()).await?;
            let ended = if samples.len() > CHUNK { db.commit().await } else { db.rollback().await };
            return ended.map(|()| None);
        }
        publish(&mut db, staged).await?;
        let catalog = if changes_catalog { self.catalog(&mut db).await? } else { catalog };
        if renames {
            catalog.require_distinct_names()?;
        }
        if rescores_all {
            let everything = "INSERT OR IGNORE INTO unsettled SELECT ?, id FROM sample";
            sqlx::query(everything).bind(staged.seq).execute(db.connection()).await?;
            if samples.len() <= CHUNK {
                unsettle(&mut db, staged.seq, &staged.applied.samples).await?;
            }
        }
        staged.is_settled = match rescores_all || samples.len() > CHUNK {
            true => settle_chunk(&mut db, &catalog, staged.seq).await?,
            false => settle(&mut db, &catalog, staged.applied.samples.clone()).await.map(|()| true)?,
        };
        db.commit().await?;
        Ok(None)
    }

    async fn stage(
        &self,
        staged: &mut Staged,
        samples: &[String],
        job: &Job,
        plan: &(impl Fn(&Catalog, &Log) -> Result<Vec<NewEdit>> + Sync),
        behind: &mut BackgroundWriter,
    ) -> Result<()> {
        for chunk in samples.chunks(CHUNK) {
            let (mut db, catalog) = self.snapshot().await?;
            let logs = read_logs(&mut db, chunk).await?;
            drop(db);
            let (batch, before, workspace) = (staged.seq, staged.applied.samples.len(), self.clone());
            let edits = block_in_place(|| staged.plan(&catalog, &logs, plan))?;
            let changed = staged.applied.samples[before..].to_vec();
            let write = async move {
                let mut db = workspace.begin_write().await?;
                insert_edit_rows(&mut db, edits).await?;
                unsettle(&mut db, batch, &changed).await?;
                db.commit().await
            };
            behind.start(write).await?;
            job.advance(chunk.len())?;
        }
        Ok(())
    }

    /// Removes batches that were never published, and so were never part of the log.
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

    pub(crate) async fn sweep_abandoned(&self) -> Result<()> {
        let abandoned = "SELECT id FROM batch WHERE published IS NULL AND coalesce(staged, time) < ?";
        let abandoned: Vec<String> = sqlx::query_scalar(abandoned)
            .bind(format!("{:.3}", jiff::Timestamp::now() - ABANDONED_AFTER))
            .fetch_all(&self.readers)
            .await?;
        self.discard(&abandoned).await
    }

    /// Changes with every batch, whoever wrote it, and while scores catch up with one.
    pub async fn revision(&self) -> Result<String> {
        let mut db = self.begin_read().await?;
        let heads = heads(&mut db).await?;
        // A merge that only completes earlier batches leaves the heads as they were.
        let merges = read_local::<u64>(&mut db, MERGES_KEY).await?.unwrap_or_default();
        Ok(format!("{}+{merges}/{}", heads.join("+"), super::lagging(&mut db).await?))
    }
}

/// The batches that no other follows.
pub(crate) async fn heads(db: &mut Snapshot) -> Result<Vec<String>> {
    Ok(read_local(db, HEADS_KEY).await?.unwrap_or_default())
}

pub(super) async fn open_batch(db: &mut WriteTransaction, heading: NewBatch<'_>) -> Result<Staged> {
    heading.check()?;
    let id = Batch::new_id();
    let gesture = heading.gesture.unwrap_or(&id);
    if heading.kind == BatchKind::Job {
        require_not_undone(db, gesture).await?;
    }
    let insert = "INSERT INTO batch (id, kind, author, time, gesture, reason, step) VALUES (?, ?, ?, ?, ?, ?, ?)";
    let inserted = sqlx::query(insert)
        .bind(&id)
        .bind(heading.kind)
        .bind(heading.author)
        .bind(format!("{:.3}", jiff::Timestamp::now()))
        .bind(gesture)
        .bind(heading.reason.trim())
        // All imports of one source share a gesture, but each is undone by itself.
        .bind(if heading.kind == BatchKind::Import { &id } else { gesture })
        .execute(db.connection())
        .await?;
    Ok(Staged { seq: inserted.last_insert_rowid(), id, applied: Applied::default(), is_settled: false, uncounted: 0 })
}

/// A job that is undone while it runs goes no further.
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

/// The batch follows the log's heads, and is then the only one.
pub(super) async fn publish(db: &mut WriteTransaction, staged: &Staged) -> Result<()> {
    let published = sqlx::query(
        "UPDATE batch SET follows = coalesce((SELECT value FROM local WHERE key = ?1 AND json_valid(value)), '[]'),
                          published = 1 + coalesce((SELECT max(published) FROM batch), 0)
         WHERE seq = ?2 AND (SELECT count(*) FROM edit WHERE batch = ?2) = ?3;
         INSERT OR REPLACE INTO local SELECT ?1, json_array(id) FROM batch WHERE seq = ?2 AND published IS NOT NULL",
    )
    .bind(HEADS_KEY)
    .bind(staged.seq)
    .bind(staged.applied.edits as i64)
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

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::model::ImageRef;
    use crate::model::log::Header;
    use crate::store::{MergeWriter, read_log};

    /// With more samples than one transaction takes.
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
        let ((workspace, ids), job) = (large_set(&folder).await, Job::default());
        let (runtime, attempts) = (tokio::runtime::Handle::current(), AtomicUsize::new(0));
        let heading = NewBatch::new(BatchKind::Edit, "a");
        let plan = |_: &Catalog, log: &Log| {
            if log.sample == ids[CHUNK] && attempts.fetch_add(1, Ordering::Relaxed) < races {
                runtime.block_on(workspace.write(heading, &ids[..1], &job, |_, log| append(log, "s")))?;
            }
            append(log, "L")
        };
        let outcome = workspace.write(heading, &ids, &job, plan).await;
        let log = read_log(&mut workspace.begin_read().await.unwrap(), "0").await.unwrap();
        (outcome, log.trail(&Field::Label.own()).heads().iter().map(|head| head.read().unwrap()).collect())
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_large_batch_and_an_edit_that_overtakes_it_both_take_effect() {
        let (outcome, labels) = race(1).await;
        assert_eq!((outcome.unwrap().edits, labels), (CHUNK + 1, vec!["sL".to_owned()]));
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn a_large_batch_that_is_always_overtaken_says_so_and_changes_nothing() {
        let (outcome, labels) = race(ATTEMPTS).await;
        assert_eq!((outcome.unwrap_err().code, labels), (ErrorCode::Busy, vec!["s".repeat(ATTEMPTS)]));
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
