//! The summary of a merge: the counts of what it brings, and the notices that a person should see. It is made sample by sample.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::MergeReport;
use super::same_image::has_two_images;
use crate::base::error::{Result, input_error};
use crate::base::message::{Notices, localised};
use crate::model::log::{Ancestry, BatchKind, Edit, Field, FieldHistory, Log, NULL, Slot};
use crate::model::{Catalog, ImageRef, Sample};
use crate::store::after_merge::Additions;

/// One sample's log before a merge, what arrives for it, and the two together.
pub(super) struct SampleMerge<'a> {
    before: &'a Log,
    pub arriving: Log,
    after: Log,
}

impl<'a> SampleMerge<'a> {
    pub fn of(before: &'a Log, theirs: &Log) -> Result<Self> {
        let held: HashSet<(&str, i64)> = before.edits().map(|edit| (&*edit.batch.id, edit.number)).collect();
        let arriving = theirs.keeping(|edit| !held.contains(&(&*edit.batch.id, edit.number)));
        let mut after = before.clone();
        let mut scratch = Sample::default();
        // An arriving edit has no row here yet, so each gets a negative number of its own.
        let mut unused_row = 0;
        for (slot, edits) in &arriving.slots {
            for edit in edits {
                // Nothing can be taken out of the log again, so a value that cannot be read must not get in.
                if !before.sample.is_empty() && scratch.apply(slot, &edit.value).is_err() {
                    let field = &slot.field;
                    let error = input_error!(
                        "its `{field}` cannot be read. Ask for the file again.",
                        "其 `{field}` 无法读取，请重新获取该文件。"
                    );
                    return Err(error.at(&before.sample));
                }
                unused_row -= 1;
                after.slots.entry(slot.clone()).or_default().push(Edit { seq: unused_row, ..edit.clone() });
            }
        }
        after.mark_void();
        Ok(Self { before, arriving, after })
    }
}

pub(super) struct MergeSummary {
    pub report: MergeReport,
    /// How many edits arrive from each author.
    pub authors: BTreeMap<String, usize>,
    pub notices: Notices,
    /// The images that arrive.
    pub images: Vec<ImageRef>,
    pub additions: Additions,
    /// The ids under which the merge would join two images. It must be refused if there are any.
    pub with_two_images: Vec<String>,
    /// The ancestry of both copies' batches together.
    ancestry: Ancestry,
    old_catalog: Arc<Catalog>,
    /// The catalog after the merge. It is right for every sample, since the workspace's own log is counted first.
    new_catalog: Arc<Catalog>,
}

impl MergeSummary {
    pub fn new(ancestry: Ancestry, catalog: Arc<Catalog>) -> Self {
        Self {
            report: MergeReport::default(),
            authors: BTreeMap::new(),
            notices: Notices::default(),
            images: Vec::new(),
            additions: Additions::default(),
            with_two_images: Vec::new(),
            ancestry,
            old_catalog: catalog.clone(),
            new_catalog: catalog,
        }
    }

    /// Counts what arrives for one sample, or for the workspace itself.
    pub fn count(&mut self, &SampleMerge { before, ref arriving, ref after }: &SampleMerge<'_>) -> Result<()> {
        if arriving.slots.is_empty() {
            return Ok(());
        }
        for edit in arriving.edits() {
            *self.authors.entry(edit.batch.author.clone()).or_default() += 1;
        }
        if before.sample.is_empty() {
            return self.count_settings(before, after);
        }
        // The first release made such merges, and a workspace that holds one can still take in work.
        if has_two_images(after, &self.ancestry)? && !has_two_images(before, &self.ancestry)? {
            self.with_two_images.push(after.sample.clone());
        }
        self.additions.note(after, &self.new_catalog, &self.ancestry)?;
        self.note_hidden_work(arriving, after);
        let had_conflicts = before.is_sample() && before.has_conflicts(&self.old_catalog);
        self.report.conflicts = self.report.conflicts.saturating_sub(had_conflicts.into());
        if after.is_removed() {
            if before.is_sample() {
                self.report.samples += 1;
                let message = localised!(
                    "Samples that the other copy has removed from the set",
                    "另一个副本已从数据集中移除的样本"
                );
                self.notices.add(message, &after.sample);
            }
            return Ok(());
        }
        if !after.is_sample() {
            let message = localised!(
                "Edits on samples that this copy lacks are kept, and will show when those are merged in",
                "此副本没有这些样本，对它们的编辑已保留，待样本合并进来后显示"
            );
            self.notices.add(message, &after.sample);
            return Ok(());
        }
        self.note_deleted_work(arriving, after);
        self.note_lapsed_approval(before, after);
        if before.is_removed() {
            self.notices.add(
                localised!(
                    "Samples that had been removed here are back in the set",
                    "此副本中已移除的样本已回到数据集"
                ),
                &after.sample,
            );
        }
        let report = &mut self.report;
        report.samples += 1;
        report.new_samples += usize::from(!before.is_sample() && !before.is_removed());
        report.conflicts += usize::from(after.has_conflicts(&self.new_catalog));
        let image = Field::Image.own();
        if arriving.slots.contains_key(&image) {
            self.images.extend(after.read::<ImageRef>(&image)?);
            if after.conflicts(&self.new_catalog).any(|dispute| *dispute.slot == image) {
                let message = localised!(
                    "Samples whose image is another file in each copy. Choose one in the conflicts queue",
                    "这些样本的图片在两个副本中是不同的文件。请在冲突队列中选择其一"
                );
                self.notices.add(message, &after.sample);
            }
        }
        Ok(())
    }

    /// Gives a notice of the runs that the merge removes. Call it last, since work on any sample can keep a run.
    pub fn note_removed_runs(&mut self) {
        let (old, new) = (&self.old_catalog, &self.new_catalog);
        for run in old.runs.iter().filter(|run| new.has_removed(&run.id) && !self.additions.brings_back(&run.id)) {
            self.notices.add(localised!("Runs that the other copy has removed", "另一个副本已移除的模型"), &run.name);
        }
    }

    fn note_lapsed_approval(&mut self, before: &Log, after: &Log) {
        let lapses = self.additions.approvals.contains_key(&after.sample) || after.has_lapsed_approval();
        if lapses && before.is_sample() && !before.has_lapsed_approval() {
            let message = localised!(
                "Samples whose label or image is not the one that was approved are to be reviewed again",
                "这些样本的标注或图片与通过时不同，需要重新审核"
            );
            self.notices.add(message, &after.sample);
        }
    }

    /// Gives a notice of work that arrives for a run or a region that a person has removed.
    fn note_hidden_work(&mut self, arriving: &Log, after: &Log) {
        let is_work = |edit: &Edit| edit.batch.kind == BatchKind::Edit;
        if !arriving.edits().any(is_work) {
            return;
        }
        let is_hidden = |slot: &Slot| {
            (self.new_catalog.has_removed(&slot.run) && !self.additions.brings_back(&slot.run))
                || after.lacks_region(&slot.region)
        };
        let has_arrived = |slot: &Slot| arriving.history(slot).0.iter().any(is_work);
        if after.later_work().any(|(slot, _)| is_hidden(slot) && has_arrived(slot)) {
            let message = localised!(
                "Edits on a run or a region that has been removed are kept, and will show if it is brought back",
                "这些编辑所属的模型或区域已被移除。编辑已保留，恢复该模型或区域后即会显示"
            );
            self.notices.add(message, &after.sample);
        }
    }

    /// Gives a notice of each region that one person deleted while another changed it. Those are edits of different
    /// fields, so they are no conflict.
    fn note_deleted_work(&mut self, arriving: &Log, after: &Log) {
        let deletions =
            after.current().into_iter().filter(|(slot, edit)| slot.field == Field::Deleted && edit.value != NULL);
        for (deleted, deletion) in deletions {
            let of_region = |log: &'_ Log| log.slots.keys().any(|slot| slot.region == deleted.region);
            let is_concurrent = |edit: &Edit| {
                let [one, other] = [&edit.batch.id, &deletion.batch.id];
                !edit.batch.kind.is_source()
                    && !self.ancestry.has_seen(one, other)
                    && !self.ancestry.has_seen(other, one)
            };
            let changes = after.slots.iter().filter(|(slot, _)| slot.region == deleted.region && *slot != deleted);
            if of_region(arriving) && changes.flat_map(|(_, edits)| edits).any(is_concurrent) {
                let message = localised!(
                    "Regions that one person deleted while another changed them. They stay deleted; restoring one from the history brings the change too",
                    "这些区域被一人删除，同时被另一人修改。它们仍处于删除状态；从历史中恢复后，修改也会一并出现"
                );
                self.notices.add(message, format!("{} {}", after.sample, deleted.region));
            }
        }
    }

    fn count_settings(&mut self, before: &Log, after: &Log) -> Result<()> {
        self.new_catalog = Arc::new(Catalog::read(after.clone())?);
        let (old, new) = (&self.old_catalog, &self.new_catalog);
        let added = new.runs.iter().filter(|run| old.run_by_id(&run.id).is_none());
        self.report.new_runs = added.map(|run| run.name.clone()).collect();
        if let Some(name) = &new.duplicate_name {
            self.notices.add(
                localised!(
                    "Two runs have one name, so one is shown with a number",
                    "两个模型同名，其中之一会加上编号显示"
                ),
                name,
            );
        }
        let gains_a_value = |(slot, history): &(&Slot, FieldHistory)| {
            history.distinct_heads().len() > before.history(slot).distinct_heads().len().max(1)
        };
        for (slot, _) in after.histories().filter(gains_a_value) {
            match &slot.field {
                Field::Version(name) => self.notices.add(localised!(
                    "Both copies froze a version of this name. Ours keeps it, and theirs gets a number",
                    "两个副本都冻结了同名版本。本副本的版本保留原名，对方的会加上编号"
                ), name),
                Field::Prompt(name) => self.notices.add(localised!(
                    "The copies gave different prompts one version, so its board mixes them. Judge again under a new version",
                    "两个副本把不同的提示词存为同一版本，其榜单因此混用了两者。请用新的版本名重新评审"
                ), name),
                _ => {}
            }
        }
        for dispute in after.conflicts(new) {
            let message = localised!(
                "Settings that the copies changed differently are in conflict",
                "两个副本对这些设置的修改不同，存在冲突"
            );
            self.notices.add(message, format!("{} {}", dispute.slot.run, dispute.slot.field).trim());
        }
        Ok(())
    }
}
