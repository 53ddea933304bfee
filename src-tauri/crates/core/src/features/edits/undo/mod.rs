//! Undo and redo. Both append to the log, and both reverse one step: a gesture, an import or a job.

mod of_gestures;
mod of_sources;
mod steps;
mod summary;

use std::collections::BTreeSet;
use std::sync::Mutex;

use serde::Serialize;
use steps::{Step, Steps};
use ts_rs::TS;

use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::{from_json, to_json};
use crate::base::message::Localised;
use crate::model::Catalog;
use crate::model::log::{BatchKind, Edit, Field, Log, NewEdit, Slot};
use crate::model::scheme::SchemeFile;
use crate::store::{Applied, NewBatch, Workspace};

/// What an undo took back, or a redo brought back.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Reversal {
    pub edits: usize,
    /// The samples that changed.
    pub samples: Vec<String>,
    /// `edit`, `import` or `job`.
    pub kind: BatchKind,
    /// Such as "the import that added 3 samples".
    pub what: Localised,
    /// When that was first done.
    pub time: String,
}

/// What `undo_or_ask` did.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Undoing {
    Done(Reversal),
    /// Nothing has changed. This is what `undo` would take back.
    AskFirst(Localised),
}

impl Workspace {
    /// Takes back, whole, the last step that the author made in this copy. Refuses if that would take or hide anyone's
    /// later work.
    pub async fn undo(&self, author: &str, job: &Job) -> Result<Reversal> {
        self.reverse_unasked(Steps::new(BatchKind::Undo, author), job).await
    }

    /// Undo for the keyboard, where the key is easily pressed once too often. It asks first before it takes back a job,
    /// or an import that is not the very last thing that the author did.
    pub async fn undo_or_ask(&self, author: &str, job: &Job) -> Result<Undoing> {
        let asks_first =
            |step: &Step| step.kind == BatchKind::Job || (step.kind == BatchKind::Import && !step.is_latest);
        self.reverse_next(Steps::new(BatchKind::Undo, author), asks_first, job).await
    }

    /// Brings back what the author last undid, unless they have made another step since.
    pub async fn redo(&self, author: &str, job: &Job) -> Result<Reversal> {
        self.reverse_unasked(Steps::new(BatchKind::Redo, author), job).await
    }

    async fn reverse_unasked(&self, steps: Steps<'_>, job: &Job) -> Result<Reversal> {
        match self.reverse_next(steps, |_| false, job).await? {
            Undoing::Done(reversal) => Ok(reversal),
            Undoing::AskFirst(_) => unreachable!("no step is one to ask about"),
        }
    }

    /// Reverses the next step, skipping any whose reversal would change nothing.
    async fn reverse_next(&self, mut steps: Steps<'_>, asks_first: fn(&Step) -> bool, job: &Job) -> Result<Undoing> {
        loop {
            let step = steps.next(&mut self.begin_read().await?).await?;
            if asks_first(&step) {
                return Ok(Undoing::AskFirst(self.summary(&step).await?));
            }
            if let Some(reversal) = self.reverse(&step, job).await? {
                return Ok(Undoing::Done(reversal));
            }
        }
    }

    /// Reverses one step. None if that changes nothing, as with a visit to the editor that ended where it began.
    async fn reverse(&self, step: &Step<'_>, job: &Job) -> Result<Option<Reversal>> {
        let what = self.summary(step).await?;
        let mut db = self.begin_read().await?;
        let samples = step.samples(&mut db).await?;
        let slices = step.slices_elsewhere(&mut db).await?.map(Mutex::new);
        drop(db);
        let plan = |_: &Catalog, log: &Log| {
            let edits = step.edits_for(log).map_err(|error| error.at(&log.sample))?;
            if let Some(slices) = &slices {
                slices.lock().expect("the slices are only read or added to under the lock").note(&log.with(
                    &edits,
                    step.direction,
                    &step.id,
                ))?;
            }
            Ok(edits)
        };
        let plan_catalog = |catalog: &Catalog| {
            let edits = step.edits_for(&catalog.log)?;
            match &slices {
                Some(slices) => {
                    slices.lock().expect("the slices are only read or added to under the lock").cover(edits)
                }
                None => Ok(edits),
            }
        };
        let batch = NewBatch { gesture: Some(&step.id), ..NewBatch::new(step.direction, step.author) };
        let Applied { edits, samples } = self.write_with_catalog(batch, &samples, job, plan, plan_catalog).await?;
        Ok((edits > 0).then(|| Reversal { edits, samples, kind: step.kind, what, time: step.time.clone() }))
    }
}

impl Step<'_> {
    /// The edits that reverse this step in one log.
    fn edits_for(&self, log: &Log) -> Result<Vec<NewEdit>> {
        let mut edits = Vec::new();
        // No undo makes a private set public.
        for (slot, history) in log.histories().filter(|(slot, _)| slot.field != Field::Private) {
            match slot.field {
                Field::Scheme => edits.extend(of_gestures::reverse_scheme(self, slot, history)?),
                _ if self.kind == BatchKind::Edit => edits.extend(of_gestures::reverse(self, slot, history)?),
                _ if self.direction == BatchKind::Undo => edits.extend(of_sources::undo(self, slot, history)),
                _ => edits.extend(of_sources::redo(self, slot, history)?),
            }
        }
        if self.direction == BatchKind::Undo {
            self.require_no_work_hidden(log, &edits)?;
        }
        Ok(edits)
    }

    /// Fails if the undo would remove a sample, a region or a run that has been worked on since, which would hide that
    /// work.
    fn require_no_work_hidden(&self, before: &Log, edits: &[NewEdit]) -> Result<()> {
        let after = &before.with(edits, self.direction, &self.id);
        let loses_sample = edits.iter().any(|edit| edit.slot.field == Field::Image) && !after.is_sample();
        let is_hidden = |(slot, _): &(&Slot, &Edit)| {
            loses_sample
                || self.added_runs.contains(&slot.run)
                || (after.lacks_region(&slot.region) && !before.lacks_region(&slot.region))
        };
        match after.later_work().find(is_hidden) {
            Some((slot, edit)) => Err(changed_since(slot, edit)),
            None => Ok(()),
        }
    }
}

/// The error for a step that cannot be reversed because of this later edit.
fn changed_since(slot: &Slot, edit: &Edit) -> Error {
    let field = &slot.field;
    let who = &edit.batch.author;
    match edit.batch.step {
        Some(_) => input_error!(
            "`{who}` has since changed `{field}`, so nothing was taken back. Restore a value from the history, exclude a sample or remove a run instead.",
            "`{who}` 之后又修改了 `{field}`，因此未作任何改动。可改为从历史中恢复某个值、剔除样本或移除模型。"
        ),
        None => input_error!(
            "`{who}` has changed `{field}` in another copy, so nothing was taken back. Restore a value from the history, exclude a sample or remove a run instead.",
            "`{who}` 在另一个副本中修改了 `{field}`，因此未作任何改动。可改为从历史中恢复某个值、剔除样本或移除模型。"
        ),
    }
}

fn nothing_to_reverse(direction: BatchKind, author: &str) -> Error {
    let error = match direction {
        BatchKind::Undo => input_error!(
            "`{author}` has nothing to undo. The import that made the workspace stays, and so does merged work.",
            "`{author}` 没有可撤销的操作。创建工作区的那次导入和合并进来的工作不能撤销。"
        ),
        _ => input_error!("`{author}` has nothing to redo.", "`{author}` 没有可重做的操作。"),
    };
    error.coded(ErrorCode::NotFound)
}

/// The categories and the difficulties that samples will have once a step is reversed. The scheme must still list them.
#[derive(Default)]
struct Slices {
    categories: BTreeSet<String>,
    difficulties: BTreeSet<String>,
}

impl Slices {
    /// Adds those of one sample.
    fn note(&mut self, log: &Log) -> Result<()> {
        if log.is_sample() {
            self.categories.extend(log.read::<String>(&Field::Category.own())?);
            self.difficulties.extend(log.read::<String>(&Field::Difficulty.own())?);
        }
        Ok(())
    }

    /// Adds them to every scheme that these edits set.
    fn cover(&self, mut edits: Vec<NewEdit>) -> Result<Vec<NewEdit>> {
        let categories = Vec::from_iter(&self.categories);
        let difficulties = Vec::from_iter(&self.difficulties);
        for edit in edits.iter_mut().filter(|edit| edit.slot.field == Field::Scheme) {
            let Some(text) = from_json::<Option<String>>(&edit.value)? else { continue };
            let file = SchemeFile::from_stored(&text)?;
            edit.value = to_json(&file.covering(&categories, &difficulties)?.to_stored());
        }
        Ok(edits)
    }
}
