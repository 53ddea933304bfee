//! Edits: what people change in samples, verdicts, runs and the scheme, and undoing it. Each call writes one batch,
//! which is all or nothing.

mod autosave;
mod catalog;
mod conflicts;
mod doubt_answers;
mod lines;
mod model_text;
mod plan;
mod regions;
mod replace;
mod reshaping;
mod undo;
mod unseen;

pub use catalog::{NewCategory, NewTag, RunChange};
pub use conflicts::{Choice, Settlement};
pub use doubt_answers::DoubtAnswer;
use indexmap::IndexMap;
pub use lines::{EditLine, read_edit_lines};
pub use replace::{ReplaceMatch, ReplacePreview, Replacement};
pub use reshaping::Reshaping;
pub use undo::{Reversal, Undoing};

use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::model::log::{BatchKind, Edit, Field, Log, NULL, NewEdit};
use crate::model::{Catalog, Status};
use crate::store::{Applied, NewBatch, Revision, Workspace};

/// One action of a person, such as a visit to the editor. It may take several calls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gesture<'a> {
    /// Calls with the same id are undone together.
    pub id: Option<&'a str>,
    /// Why it was done. The history shows this beside each change.
    pub reason: &'a str,
}

impl<'a> Gesture<'a> {
    fn batch(self, author: &'a str) -> NewBatch<'a> {
        NewBatch { kind: BatchKind::Edit, author, gesture: self.id, reason: self.reason }
    }
}

impl Workspace {
    /// Applies edit lines, in order within each sample.
    pub async fn edit(&self, author: &str, lines: &[EditLine], gesture: Gesture<'_>, job: &Job) -> Result<Applied> {
        self.edit_keeping(author, lines, gesture, |_| false, job).await
    }

    /// Like `edit`, for a person whose screen showed the revision `seen`. If someone else has changed one of the fields
    /// since, both values are kept, as a conflict.
    pub async fn edit_as_seen(
        &self,
        author: &str,
        lines: &[EditLine],
        gesture: Gesture<'_>,
        seen: Option<&Revision>,
        job: &Job,
    ) -> Result<Applied> {
        let last_seen = match seen {
            Some(seen) => seen.place_in(&self.revision().await?),
            None => None,
        };
        let is_later = |edit: &Edit| last_seen.is_some_and(|last_seen| edit.batch.published > last_seen);
        self.edit_keeping(author, lines, gesture, is_later, job).await
    }

    /// Like `edit`, but it does not replace other people's values for which `is_unseen` holds.
    pub(crate) async fn edit_keeping(
        &self,
        author: &str,
        lines: &[EditLine],
        gesture: Gesture<'_>,
        is_unseen: impl Fn(&Edit) -> bool + Send + Sync,
        job: &Job,
    ) -> Result<Applied> {
        let is_unseen = |edit: &Edit| is_unseen(edit) && unseen::is_by_someone_else(edit, author);
        let stored_ids = self.respelt_ids(lines.iter().map(|line| line.sample.as_str())).await?;
        let mut by_sample: IndexMap<&str, Vec<&EditLine>> = IndexMap::new();
        for line in lines {
            if line.sample.is_empty() {
                let error = input_error!("`sample` is empty. Give a sample's id.", "`sample` 为空，请填写样本 id。");
                return Err(line.locate(error));
            }
            by_sample.entry(stored_ids.get(&line.sample).unwrap_or(&line.sample)).or_default().push(line);
        }
        let samples: Vec<String> = by_sample.keys().map(|&id| id.to_owned()).collect();
        let batch = gesture.batch(author);
        self.write(batch, &samples, job, |catalog, log| {
            let lines = &by_sample[log.sample.as_str()];
            if lines.iter().any(|line| line.status == Some(Status::Approved)) {
                unseen::require_texts_seen(log, is_unseen)?;
            }
            let edits = plan::edits_for(catalog, log, author, lines)?;
            Ok(edits.into_iter().map(|edit| unseen::keeping_unseen(log, edit, is_unseen)).collect())
        })
        .await
    }

    /// Gives a field the value that an edit in the sample's history gave it. That also settles a conflict.
    pub async fn restore(&self, author: &str, sample: &str, edit: &str) -> Result<Applied> {
        self.edit_sample(NewBatch::new(BatchKind::Edit, author), sample, |log| {
            let found = log
                .histories()
                .find_map(|(slot, history)| Some((slot, history.0.iter().find(|old| old.id() == edit)?)));
            let (slot, old) = found.ok_or_else(|| {
                input_error!(
                    "`{sample}` has no edit `{edit}` in its history.",
                    "`{sample}` 的历史中没有编辑 `{edit}`。"
                )
                .coded(ErrorCode::NotFound)
            })?;
            if slot.field == Field::Image && old.value == NULL {
                return Err(input_error!(
                    "a sample cannot be without an image. Exclude it instead.",
                    "样本不能没有图片，请改为剔除该样本。"
                ));
            }
            log.keeping_own_approval(author, Vec::from_iter(log.set_json(slot.clone(), old.value.clone())))
        })
        .await
    }

    /// Writes what `plan` gives for one sample, which must exist.
    async fn edit_sample(
        &self,
        batch: NewBatch<'_>,
        sample: &str,
        plan: impl Fn(&Log) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        let for_the_sample = |_: &Catalog, log: &Log| {
            log.require_sample()?;
            plan(log)
        };
        self.write(batch, &[sample.to_owned()], &Job::default(), for_the_sample).await
    }
}
