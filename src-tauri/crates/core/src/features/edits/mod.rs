//! What people change: samples, overrides, runs and the scheme. Each call is one gesture, all or none.

mod conflicts;
mod lines;
mod plan;
mod regions;
mod replace;
mod settings;
mod taking;
mod undo;

pub use conflicts::{Choice, Settlement};
use indexmap::IndexMap;
pub use lines::{EditLine, read_edit_lines};
pub use regions::Reshaping;
pub use replace::{ReplaceMatch, ReplacePreview, Replacement};
pub use settings::{NewCategory, NewTag, RunChange};
pub use undo::{Reversal, Undoing};

use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::model::log::{BatchKind, Field, Log, NULL, NewEdit};
use crate::model::{Catalog, Sample};
use crate::store::{Applied, NewBatch, Workspace};

#[derive(Clone, Copy, Debug, Default)]
pub struct Gesture<'a> {
    /// Calls that share one are undone together.
    pub id: Option<&'a str>,
    /// Shown beside each change.
    pub reason: &'a str,
}

impl<'a> Gesture<'a> {
    fn heading(self, author: &'a str) -> NewBatch<'a> {
        NewBatch { kind: BatchKind::Edit, author, gesture: self.id, reason: self.reason }
    }
}

impl Workspace {
    pub async fn edit(&self, author: &str, lines: &[EditLine], gesture: Gesture<'_>, job: &Job) -> Result<Applied> {
        let respelt = self.respelt_ids(lines.iter().map(|line| line.sample.as_str())).await?;
        let mut by_sample: IndexMap<&str, Vec<&EditLine>> = IndexMap::new();
        for line in lines {
            if line.sample.is_empty() {
                return Err(line
                    .blame(input_error!("`sample` is empty. Give a sample's id.", "`sample` 为空，请填写样本 id。")));
            }
            by_sample.entry(respelt.get(&line.sample).unwrap_or(&line.sample)).or_default().push(line);
        }
        let samples: Vec<String> = by_sample.keys().map(|&id| id.to_owned()).collect();
        let heading = gesture.heading(author);
        self.write(heading, &samples, job, |catalog, log| {
            plan::edits_for(catalog, log, author, &by_sample[log.sample.as_str()])
        })
        .await
    }

    /// The editor's autosave. `seen` is the label as the editor last loaded or saved it: a text that someone has
    /// put there since is not replaced, so both stand, as a conflict.
    pub async fn save_label(
        &self,
        author: &str,
        sample: &str,
        label: &str,
        seen: Option<&str>,
        gesture: Gesture<'_>,
    ) -> Result<Applied> {
        self.save_content(author, (sample, None), label, seen, gesture).await
    }

    /// The same for a sample's label or, with a region, for that region's content.
    pub async fn save_content(
        &self,
        author: &str,
        (sample, region): (&str, Option<&str>),
        label: &str,
        seen: Option<&str>,
        gesture: Gesture<'_>,
    ) -> Result<Applied> {
        crate::base::limits::check_text(label)?;
        let slot = region.map_or(Field::Label.own(), |region| Field::Content.in_region(region));
        let (value, seen) = (to_json(label), to_json(&seen));
        self.edit_sample(gesture.heading(author), sample, |log| {
            // What is typed into a region that someone has just deleted is kept, and comes back with it.
            if region.is_none_or(|region| log.trail(&Field::Class.in_region(region)).0.is_empty()) {
                let sample = Sample::current(log)?;
                region.map_or_else(|| sample.require_own_label(), |region| sample.region(region).map(drop))?;
            }
            let heads = log.trail(&slot).heads();
            let (known, unseen): (Vec<_>, Vec<_>) =
                heads.into_iter().partition(|head| [&seen, &value].contains(&&head.value));
            let is_saved = !known.is_empty() && known.iter().all(|head| head.value == value);
            // The editor's own earlier saves count as seen, even if the answer to one was lost.
            let own = unseen
                .into_iter()
                .filter(|head| head.batch.kind == BatchKind::Edit && Some(&*head.batch.gesture) == gesture.id);
            let mut replaced: Vec<_> = known.into_iter().chain(own).collect();
            if replaced.is_empty() {
                // What the editor showed is what both sides changed, so it is named as their ancestor.
                replaced.extend(log.trail(&slot).0.iter().rfind(|edit| edit.value == seen));
            }
            let edit = (!is_saved).then(|| NewEdit::new(slot.clone(), value.clone(), replaced));
            log.keeping_own_approval(author, Vec::from_iter(edit))
        })
        .await
    }

    /// Gives a field the value that an edit in the sample's history gave it. That also settles a conflict.
    pub async fn restore(&self, author: &str, sample: &str, edit: &str) -> Result<Applied> {
        self.edit_sample(NewBatch::new(BatchKind::Edit, author), sample, |log| {
            let found =
                log.trails().find_map(|(slot, trail)| Some((slot, trail.0.iter().find(|old| old.id() == edit)?)));
            let (slot, old) = found.ok_or_else(|| {
                input_error!(
                    "`{sample}` has no edit `{edit}` in its history.",
                    "`{sample}` 的历史中没有编辑 `{edit}`。"
                )
                .coded(ErrorCode::NotFound)
            })?;
            if slot.field == Field::Image && old.value == NULL {
                return Err(input_error!(
                    "a sample cannot be without an image. Reject it instead.",
                    "样本不能没有图片，请改为剔除该样本。"
                ));
            }
            log.keeping_own_approval(author, Vec::from_iter(log.set_json(slot.clone(), old.value.clone())))
        })
        .await
    }

    async fn edit_sample(
        &self,
        heading: NewBatch<'_>,
        sample: &str,
        plan: impl Fn(&Log) -> Result<Vec<NewEdit>> + Send + Sync,
    ) -> Result<Applied> {
        let for_the_sample = |_: &Catalog, log: &Log| {
            log.require_sample()?;
            plan(log)
        };
        self.write(heading, &[sample.to_owned()], &Job::default(), for_the_sample).await
    }
}
