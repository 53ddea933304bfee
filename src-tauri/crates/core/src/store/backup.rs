//! Backups. A backup is a verified copy of the workspace at one moment, made even while others write to it.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sqlx::sqlite::SqliteJournalMode;
use ts_rs::TS;

use super::Workspace;
use super::health::require_vacant;
use crate::base::error::{AtPath, ErrorCode, Result};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::files::staging::StagedPath;
use crate::model::free_name;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Backup {
    pub path: String,
    pub bytes: usize,
}

/// Like [`Workspace::back_up`], for a file that this program has not opened. Neither file is migrated.
pub async fn back_up(path: &Path, destination: Option<&Path>, job: &Job) -> Result<Backup> {
    let workspace = Workspace::open_unmigrated(path).await?;
    let backup = workspace.back_up(destination, job).await;
    workspace.close().await;
    backup
}

/// A free name in `folder` for a copy of a workspace, with `suffix` before its extension.
pub(super) fn vacant_name(workspace: &Path, folder: &Path, suffix: &str) -> PathBuf {
    let name = workspace.file_stem().unwrap_or_default().display();
    let file = |stem: &str| folder.join(format!("{stem}.errata"));
    file(&free_name(&format!("{name}.{suffix}"), |stem| require_vacant(&file(stem)).is_err()))
}

impl Workspace {
    /// `destination` is a new file, or a folder in which the backup is named by the time. None means the workspace's
    /// folder.
    pub async fn back_up(&self, destination: Option<&Path>, job: &Job) -> Result<Backup> {
        let destination = destination.unwrap_or(self.folder());
        let is_folder = destination.is_dir() || destination.to_string_lossy().ends_with(std::path::is_separator);
        let file = match is_folder {
            true => vacant_name(&self.path, destination, &jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S").to_string()),
            false => destination.to_owned(),
        };
        self.copy_to(&file, job).await?;
        Ok(Backup { bytes: file.metadata().at_path(&file)?.len() as usize, path: file.display().to_string() })
    }

    pub(super) async fn copy_to(&self, file: &Path, job: &Job) -> Result<()> {
        require_vacant(file)?;
        let staged = StagedPath::file_beside(file)?;
        match self.write_copy(staged.path(), job).await {
            Ok(()) => staged.publish(file),
            Err(error) if error.code == ErrorCode::Damaged => Err(self.diagnose(error).await),
            Err(error) => Err(error.at(file.display())),
        }
    }

    pub(super) async fn write_copy(&self, staged: &Path, job: &Job) -> Result<()> {
        job.begin(localised!("Copying", "正在复制"), 2);
        sqlx::query("VACUUM INTO ?").bind(staged.to_string_lossy().as_ref()).execute(&self.readers).await?;
        job.advance(1)?;
        let copy = Self::connect(staged, |options| options.journal_mode(SqliteJournalMode::Wal))?;
        let finished = self.finish_copy(&copy).await;
        finished.and(copy.checkpoint_and_close().await)?;
        job.advance(1)
    }

    /// Verifies the copy, and records where its images are from its own folder.
    async fn finish_copy(&self, copy: &Self) -> Result<()> {
        copy.verify().await?;
        // A write gives the copy an id of its own, so that no write-ahead log of the original is taken for its log.
        copy.begin_write().await?.commit().await?;
        if copy.folder() != self.folder() {
            let roots = self.roots(&mut self.begin_read().await?).await?;
            copy.take_roots(&roots, copy.folder()).await?;
        }
        Ok(())
    }
}
