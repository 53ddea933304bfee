//! A merge's additions: edits that Errata itself writes after a merge, where work done apart would otherwise combine
//! wrongly. Every copy that makes the same merge adds the same values.
//!
//! They can be too large for the merge's own transaction, so that transaction only stores them as pending. If the
//! program then dies, the next one to open the workspace writes them. Writing them twice adds nothing.

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::model::Catalog;
use crate::model::log::{Ancestry, Batch, BatchKind, Edit, Field, FieldHistory, Log, NULL, NewEdit, Slot};
use crate::model::stored::ADDITIONS_KEY_PREFIX;
pub(crate) use crate::model::stored::Additions;
use crate::store::local::{delete_local, locals_starting_with};
use crate::store::{MergeWriter, NewBatch, Workspace, queries};

/// The author of these additions, which are no person's work.
const AUTHOR: &str = "Errata";

/// The gesture that undid the import or job which brought the run. None if the run could not simply come back.
fn undo_of_run(catalog: &Catalog, run: &str) -> Option<String> {
    if !catalog.has_removed(run) || catalog.is_run_id_taken(run) {
        return None;
    }
    let names = catalog.log.history(&Field::Name.of(run));
    let undo = names.0.iter().rfind(|edit| edit.batch.kind == BatchKind::Undo)?;
    let name: String = names.replaced_by(undo).next()?.read().ok()?;
    catalog.run_named(&name).is_err().then(|| undo.batch.gesture.clone())
}

impl Workspace {
    /// Writes the additions that any merge has left pending.
    pub(crate) async fn finish_merges(&self) -> Result<()> {
        let pending = locals_starting_with(&mut self.begin_read().await?, ADDITIONS_KEY_PREFIX).await?;
        for (key, additions) in pending {
            from_json::<Additions>(&additions)?.write(self).await?;
            let mut db = self.begin_write().await?;
            delete_local(&mut db, &key).await?;
            db.commit().await?;
        }
        Ok(())
    }
}

impl Additions {
    /// Notes what one sample needs. `log` and `catalog` are as the merge leaves them.
    pub fn note(&mut self, log: &Log, catalog: &Catalog, ancestry: &Ancestry) -> Result<()> {
        self.approvals.extend(log.approval_to_record(ancestry)?.map(|record| (log.sample.clone(), record)));
        if log.slots.keys().any(|slot| catalog.has_removed(&slot.run)) {
            let undone = |run: &String| Some((run.clone(), undo_of_run(catalog, run)?));
            self.runs.extend(log.later_work().filter_map(|(slot, _)| undone(&slot.run)));
        }
        Ok(())
    }

    pub fn brings_back(&self, run: &str) -> bool {
        self.runs.iter().any(|(id, _)| id == run)
    }

    /// Makes the merge store them as pending, in the transaction that publishes it.
    pub fn store_with(&self, merge: &mut MergeWriter) {
        if !self.approvals.is_empty() || !self.runs.is_empty() {
            merge.store_local(format!("{ADDITIONS_KEY_PREFIX}{}", Batch::new_id()), to_json(self));
        }
    }

    /// Writes the additions. This cannot be cancelled, since the merge has been made.
    async fn write(&self, workspace: &Workspace) -> Result<()> {
        let job = Job::default();
        if !self.approvals.is_empty() {
            let record = |log: &Log| {
                // Someone may have approved it again since the merge.
                if log.history(&Field::Approval.own()).value() != NULL {
                    return None;
                }
                log.set_json(Field::Approval.own(), self.approvals.get(&log.sample)?.clone())
            };
            let batch = NewBatch::new(BatchKind::Job, AUTHOR);
            let ids = Vec::from_iter(self.approvals.keys().cloned());
            workspace.write(batch, &ids, &job, |_, log| Ok(Vec::from_iter(record(log)))).await?;
        }
        for (run, gesture) in &self.runs {
            let ids = queries::edits::samples_undone(&mut workspace.begin_read().await?, gesture, run).await?;
            let is_reversal = |edit: &&Edit| edit.batch.kind.is_reversal() && edit.batch.gesture == *gesture;
            let redo = |(slot, history): (&Slot, FieldHistory)| {
                let undo = history.0.iter().rfind(is_reversal).filter(|last| last.batch.kind == BatchKind::Undo)?;
                history.redo(slot, undo)
            };
            let plan = |log: &Log| -> Result<Vec<NewEdit>> {
                Ok(log.histories().filter(|(slot, _)| slot.run == *run).filter_map(redo).collect())
            };
            let batch = NewBatch { gesture: Some(gesture), ..NewBatch::new(BatchKind::Redo, AUTHOR) };
            workspace.write_with_catalog(batch, &ids, &job, |_, log| plan(log), |catalog| plan(&catalog.log)).await?;
        }
        Ok(())
    }
}
