//! Stage 5 of an import: appending the plan's edits as one batch, with the changes that go with it.

use std::path::{Path, PathBuf};

use tokio::task::block_in_place;

use super::ImportReport;
use super::plan::{ImportPlan, PlannedSet};
use super::read::unpacking::Published;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::formats::reading::SourceSample;
use crate::model::log::BatchKind;
use crate::store::{NewBatch, NewWorkspace, Workspace};

impl ImportPlan {
    pub async fn write(self, workspace: &Workspace, author: &str, job: &Job) -> Result<ImportReport> {
        workspace.sweep_abandoned().await?;
        let write = workspace.write_with_catalog(
            self.batch(author),
            &self.matched.ids.in_order,
            job,
            |_, log| self.sample_edits(log),
            |catalog| self.catalog_edits(catalog),
        );
        let applied = self.with_side_effects(workspace, write).await?;
        Ok(self.report(applied.edits))
    }

    /// Writes it as the first batch of a workspace that is being made.
    pub async fn write_first(self, new: &NewWorkspace, author: &str, job: &Job) -> Result<ImportReport> {
        let write = new.write(
            self.batch(author),
            &self.matched.ids.in_order,
            job,
            |_, log| self.sample_edits(log),
            |catalog| self.catalog_edits(catalog),
        );
        let applied = self.with_side_effects(&new.workspace, write).await?;
        Ok(self.report(applied.edits))
    }

    fn batch<'a>(&'a self, author: &'a str) -> NewBatch<'a> {
        NewBatch { gesture: Some(&self.matched.provenance.gesture), ..NewBatch::new(BatchKind::Import, author) }
    }

    async fn with_side_effects<T>(&self, workspace: &Workspace, write: impl Future<Output = Result<T>>) -> Result<T> {
        let Some(set) = &self.set else { return write.await };
        let written = block_in_place(|| SideEffects::begin(set))?.around(workspace, write).await?;
        // The import has been written, so it must not fail now. If this is lost, the source is only asked for again.
        let _ = workspace.remember(set, &self.matched.provenance.key).await;
        Ok(written)
    }
}

/// What an import changes besides the log: the workspace's roots, the user's chosen folders, and the unpacked images.
///
/// They are made before the batch, so that a killed import never leaves samples without their images. They are taken
/// back if the batch fails.
struct SideEffects<'a> {
    /// Each root's id and folder.
    roots: Vec<(&'a str, &'a Path)>,
    /// The folders that the user named for the import.
    named: &'a [PathBuf],
    images: Published,
}

impl<'a> SideEffects<'a> {
    /// Moves the unpacked images that samples will use into their folder.
    fn begin(set: &'a PlannedSet) -> Result<Self> {
        let path_if_used = |(index, sample): (usize, SourceSample)| {
            (sample.unpacked.is_some() && set.matches[index].takes_image).then_some(sample.path)
        };
        let images = set.unpacking.publish(set.samples.iter().filter_map(|read| read.map(path_if_used).transpose()))?;
        let mut roots = vec![(&*set.root_id, &*set.root)];
        if !set.unpacking.is_empty() {
            roots.push((&set.unpacked_id, &set.unpacking.folder));
        }
        Ok(Self { roots, named: &set.named_folders, images })
    }

    /// `write` appends the import's batch.
    async fn around<T>(self, workspace: &Workspace, write: impl Future<Output = Result<T>>) -> Result<T> {
        let before = workspace.remember_roots(&self.roots).await?;
        let written = async {
            self.choose_folders(workspace).await?;
            let applied = write.await?;
            // A new workspace has only now got the id that choices are recorded under.
            self.choose_folders(workspace).await.map(|()| applied)
        };
        let written = written.await;
        let ids = Vec::from_iter(self.roots.iter().map(|(id, _)| *id));
        if written.is_ok() || workspace.has_imported_since(&before).await.unwrap_or(true) {
            self.images.keep();
        } else {
            // If this fails too, a root that no sample uses is left, which does no harm.
            let _ = workspace.restore_roots(before, &ids).await;
        }
        written
    }

    async fn choose_folders(&self, workspace: &Workspace) -> Result<()> {
        let mut folders = Vec::from_iter(self.named.iter().map(PathBuf::as_path));
        folders.extend(self.roots.iter().map(|(_, folder)| *folder));
        for folder in folders {
            let chosen = workspace.choose_folder(folder).await;
            // A folder beside the workspace is read without the record, so settings that cannot be saved do not matter.
            if !workspace.path().parent().is_some_and(|own| folder.starts_with(own)) {
                chosen?;
            }
        }
        Ok(())
    }
}
