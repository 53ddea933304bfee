//! Merging another copy into this workspace. A merge is the union of two logs, so it can be repeated, and the order of
//! merges does not matter.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Serialize;
use tokio::task::block_in_place;
use ts_rs::TS;

use super::archive::is_archive;
use super::merge_summary::{MergeSummary, SampleMerge};
use super::other_copy::OtherCopy;
use super::same_image;
use super::same_set::require_same_set;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Notice, localised};
use crate::base::parallel::in_parallel;
use crate::model::log::{Ancestry, Header, in_order};
use crate::store::{CHUNK, MergeWriter, MissingBatches, Workspace, headers, queries, read_logs};

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct MergeReport {
    /// This and the next three count what was new here.
    pub batches: usize,
    pub edits: usize,
    pub authors: Vec<Contribution>,
    pub samples: usize,
    pub new_samples: usize,
    pub new_runs: Vec<String>,
    /// The samples in conflict afterwards.
    pub conflicts: usize,
    pub notices: Vec<Notice>,
}

/// How many of the new edits are one person's.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Contribution {
    pub name: String,
    pub edits: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Preview,
    Write,
}

impl Workspace {
    /// What `merge` would bring. It changes nothing.
    pub async fn preview_merge(&self, path: &Path, job: &Job) -> Result<MergeReport> {
        self.merge_or_preview(path, Mode::Preview, job).await
    }

    /// Takes in another copy, a share's archive or a patch, all or none.
    pub async fn merge(&self, path: &Path, job: &Job) -> Result<MergeReport> {
        self.merge_or_preview(path, Mode::Write, job).await
    }

    async fn merge_or_preview(&self, path: &Path, mode: Mode, job: &Job) -> Result<MergeReport> {
        let mut other = OtherCopy::open(path).await?;
        let report = self.merge_open_copy(&mut other, mode, job).await;
        other.close().await;
        let mut report = report.map_err(|error| error.at(path.display()))?;
        if report.edits == 0 && is_archive(path) {
            let message = localised!(
                "Work is not saved into a share's .zip. Ask for a patch, or for the .errata file in the folder that it was unpacked to",
                "工作不会保存到分工包（.zip）中。请索取补丁，或解压后文件夹中的 .errata 文件"
            );
            report.notices.push(Notice {
                message,
                count: 1,
                examples: vec![path.display().to_string()],
                lists_all: false,
            });
        }
        Ok(report)
    }

    async fn merge_open_copy(&self, other: &mut OtherCopy, mode: Mode, job: &Job) -> Result<MergeReport> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let own = headers(&mut db).await?;
        let missing = MissingBatches::read(&mut db).await?;
        let held: HashSet<&str> = own.iter().map(|header| &*header.id).collect();
        require_same_set(&mut db, other, &held).await?;
        let theirs = std::mem::take(&mut other.headers);
        let new: Vec<Header> = theirs.iter().filter(|header| !held.contains(&*header.id)).cloned().collect();
        let offered: HashSet<&str> = theirs.iter().map(|header| &*header.id).collect();
        let wanted = offered.iter().copied().filter(|id| !held.contains(id) || missing.includes(id)).collect();
        let samples = other.samples(&wanted).await?;

        let together: Vec<Header> = own.iter().chain(&new).cloned().collect();
        let mut summary = MergeSummary::new(Ancestry::of(in_order(&together)), catalog);
        summary.report.batches = new.len();
        summary.report.conflicts = queries::samples::count_in_conflict(&mut db).await?;
        let is_unknown = |id: &String| !held.contains(&**id) && !offered.contains(&**id);
        for header in new.iter().filter(|header| header.follows.iter().any(is_unknown)) {
            let message = localised!(
                "Work that follows edits which this copy lacks. Until those are merged too, some conflicts may be false",
                "这些工作基于此副本尚未拥有的编辑。在合并那些编辑之前，部分冲突可能并不真实"
            );
            summary.notices.add(message, format!("{} {}", header.author, header.time));
        }

        // The snapshot ends here. While one is open, SQLite must keep all that is staged in its write-ahead log.
        drop(db);
        let mut writer = if mode == Mode::Write { Some(MergeWriter::begin(self, new).await?) } else { None };
        job.begin(localised!("Merging", "正在合并"), samples.len());
        let staging = async {
            for ids in samples.chunks(CHUNK) {
                let ours = async { read_logs(&mut self.begin_read().await?, ids).await };
                let (ours, theirs) = tokio::join!(ours, other.take_logs(ids));
                let pairs: Vec<_> = ours?.into_iter().zip(theirs?).collect();
                let merges =
                    block_in_place(|| in_parallel(&pairs, |(before, theirs)| SampleMerge::of(before, theirs)))?;
                for merge in &merges {
                    summary.count(merge)?;
                }
                if let Some(writer) = &mut writer
                    && summary.with_two_images.is_empty()
                {
                    writer.stage(merges.into_iter().map(|merge| merge.arriving).collect()).await?;
                }
                job.advance(ids.len())?;
            }
            if !summary.with_two_images.is_empty() {
                return Err(same_image::refusal(&summary.with_two_images));
            }
            self.find_images(other, &mut summary, mode).await
        };
        let staging = staging.await;
        match writer {
            Some(mut writer) => {
                summary.additions.store_with(&mut writer);
                writer.end(staging, job).await?;
                self.finish_merges().await?;
            }
            None => staging?,
        }
        summary.note_removed_runs();
        let MergeSummary { report, authors, notices, .. } = summary;
        let edits = authors.values().sum();
        let authors = authors.into_iter().map(|(name, edits)| Contribution { name, edits }).collect();
        Ok(MergeReport { edits, authors, notices: notices.0, ..report })
    }

    /// Remembers where the other copy finds the images that this one cannot, and gives a notice of those that neither finds.
    async fn find_images(&self, other: &OtherCopy, summary: &mut MergeSummary, mode: Mode) -> Result<()> {
        let mut db = self.begin_read().await?;
        let roots = self.roots(&mut db).await?;
        let from_patches = queries::images::under_unknown_roots(&mut db).await?;
        drop(db);
        let wanted = from_patches.iter().filter(|image| other.roots.locate(image).is_some()).chain(&summary.images);
        let mut found: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
        for image in wanted.filter(|image| roots.find_unchanged(image).is_err()) {
            match (other.roots.place_of(image), &image.sha256) {
                (Some((folder, path)), Some(sha256)) => _ = found.entry(folder).or_default().insert(sha256, path),
                _ => summary.notices.add(
                    localised!(
                        "Images that are not on this computer. Copy them here, and relink their folder",
                        "这些图片不在本机上。请复制过来，再重新链接其文件夹"
                    ),
                    &image.path,
                ),
            }
        }
        if mode == Mode::Preview {
            return Ok(());
        }
        for (folder, paths) in found {
            for some in Vec::from_iter(paths).chunks(10 * CHUNK) {
                self.remember_images(folder, &BTreeMap::from_iter(some.iter().copied())).await?;
            }
        }
        Ok(())
    }
}
