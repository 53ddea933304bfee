//! What a merge has to add to the two logs, where work done apart would otherwise combine wrongly. Every copy that makes
//! the same merge adds the same values.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::job::Job;
use crate::log::{Ancestry, BatchKind, Edit, Field, Log, NewEdit};
use crate::model::Catalog;
use crate::store::{Heading, Workspace};

/// The author of these additions, which are no person's work.
const AUTHOR: &str = "Errata";

#[derive(Default)]
pub(super) struct Additions {
    /// By sample: what an approval with no record was given for, where the merge shows that to have changed.
    pub approvals: BTreeMap<String, String>,
    /// The runs that one copy undid while another worked on them: each id, with the gesture of the undo.
    runs: BTreeSet<(String, String)>,
}

/// The gesture that undid the import or job which brought the run. None if the run could not simply come back.
fn undo_of_run(catalog: &Catalog, run: &str) -> Option<String> {
    if !catalog.has_removed(run) || catalog.is_run_id_taken(run) {
        return None;
    }
    let names = catalog.log.trail(&Field::Name.of(run));
    let undo = names.0.iter().rfind(|edit| edit.batch.kind == BatchKind::Undo)?;
    let name: String = names.replaced_by(undo).next()?.read().ok()?;
    catalog.run_named(&name).is_err().then(|| undo.batch.gesture.clone())
}

impl Additions {
    /// `log` and `catalog` are as the merge leaves them.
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

    /// It cannot be cancelled, since the merge has been made.
    pub async fn write(&self, workspace: &Workspace) -> Result<()> {
        let job = Job::default();
        if !self.approvals.is_empty() {
            let record = |log: &Log| log.set_json(Field::Approval.own(), self.approvals.get(&log.sample)?.clone());
            let (heading, ids) = (Heading::new(BatchKind::Job, AUTHOR), Vec::from_iter(self.approvals.keys().cloned()));
            workspace.write(heading, &ids, &job, |_, log| Ok(Vec::from_iter(record(log)))).await?;
        }
        for (run, gesture) in &self.runs {
            let ids = sqlx::query_scalar(
                "SELECT DISTINCT +sample FROM batch CROSS JOIN edit ON edit.batch = batch.seq
                 WHERE gesture = ? AND kind = 'undo' AND run = ? AND +sample <> ''",
            );
            let ids: Vec<String> = ids.bind(gesture).bind(run).fetch_all(&mut *workspace.begin_read().await?).await?;
            let is_the_undo = |edit: &&Edit| edit.batch.kind == BatchKind::Undo && edit.batch.gesture == *gesture;
            let plan = |_: &Catalog, log: &Log| -> Result<Vec<NewEdit>> {
                let trails = log.trails().filter(|(slot, _)| slot.run == *run);
                Ok(trails.filter_map(|(slot, trail)| trail.redo(slot, trail.0.iter().rfind(is_the_undo)?)).collect())
            };
            let heading = Heading { gesture: Some(gesture), ..Heading::new(BatchKind::Redo, AUTHOR) };
            workspace.write(heading, &ids, &job, plan).await?;
        }
        Ok(())
    }
}
