//! Restoring a backup. The workspace that it replaces is kept under another name.

use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;

use super::Workspace;
use super::backup::vacant_name;
use super::health::has_our_header;
use super::write_ahead::{has_write_ahead, may_be_open, write_ahead_path};
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::files::staging::{StagedPath, with_ending};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Restored {
    pub path: String,
    /// Where the workspace that was replaced now is. None if there was none.
    pub kept: Option<String>,
}

/// A verified copy of a backup, ready to take a workspace's place.
pub struct Restore {
    path: PathBuf,
    copy: StagedPath,
}

/// Replaces the workspace at `path`, damaged or not, with a copy of `backup`.
pub async fn restore(path: &Path, backup: &Path, job: &Job) -> Result<Restored> {
    Restore::prepare(path, backup, job).await?.finish().await
}

impl Restore {
    /// Verifies and copies the backup. It changes nothing yet, so the workspace may still be open.
    pub async fn prepare(path: &Path, backup: &Path, job: &Job) -> Result<Self> {
        let path = dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).at_path(path)?;
        let is_named_as_one = !path.is_dir() && path.extension().is_some_and(|ending| ending == "errata");
        if path.exists() && !is_named_as_one && !has_our_header(&path)? {
            let error = input_error!(
                "this is not a workspace. Name the .errata file to replace, and then the backup.",
                "这不是工作区。请先指定要替换的 .errata 文件，再指定备份。"
            );
            return Err(error.at(path.display()));
        }
        let source = Workspace::open_untouched(backup).await?;
        let copy = copy_for(&path, &source, job).await;
        source.disconnect().await;
        Ok(Self { path, copy: copy? })
    }

    /// Moves the workspace aside, and puts the copy in its place. No program may have the workspace open.
    pub async fn finish(self) -> Result<Restored> {
        let Self { path, copy } = self;
        require_closed(&path).await?;
        let kept = vacant_name(&path, &path.with_file_name(""), "before-restore");
        let was_there = path.exists();
        let mut moves = Vec::new();
        if was_there {
            moves.push((path.clone(), kept.clone()));
        }
        if has_write_ahead(&path) {
            moves.push((write_ahead_path(&path), write_ahead_path(&kept)));
        }
        let moved = moves.iter().try_for_each(|(from, to)| std::fs::rename(from, to).at_path(from));
        // This file only indexes the write-ahead log, and SQLite makes it anew.
        let _ = std::fs::remove_file(with_ending(&path, "-shm"));
        if let Err(error) = moved.and_then(|()| copy.publish(&path)) {
            for (from, to) in &moves {
                let _ = std::fs::rename(to, from);
            }
            return Err(error);
        }
        Ok(Restored { path: path.display().to_string(), kept: was_there.then(|| kept.display().to_string()) })
    }
}

async fn copy_for(path: &Path, backup: &Workspace, job: &Job) -> Result<StagedPath> {
    let at_backup = |error: Error| error.at(backup.path().display());
    if backup.path() == path {
        return Err(at_backup(input_error!(
            "this is the workspace itself. Choose a backup.",
            "这就是工作区本身，请选择备份。"
        )));
    }
    backup.verify().await?;
    // A workspace that cannot be read is the usual reason to restore.
    if let Ok(present) = Workspace::open_untouched(path).await {
        let origins = first_batches(&present).await.unwrap_or_default();
        present.disconnect().await;
        if !origins.is_empty() && !first_batches(backup).await?.iter().any(|batch| origins.contains(batch)) {
            return Err(at_backup(input_error!(
                "this is a backup of another workspace. Choose one of this workspace, or open it where it is.",
                "这是另一个工作区的备份。请选择本工作区的备份，或直接打开它。"
            )));
        }
    }
    let copy = StagedPath::file_beside(path)?;
    backup.write_copy(copy.path(), job).await.map_err(|error| error.at(path.display()))?;
    Ok(copy)
}

/// The ids of the imports that made a workspace. All its copies have them.
async fn first_batches(workspace: &Workspace) -> Result<Vec<String>> {
    let query = "SELECT id FROM batch WHERE follows = '[]' AND published IS NOT NULL";
    Ok(sqlx::query_scalar(query).fetch_all(&workspace.readers).await?)
}

/// Fails if another program has the workspace open, since it would go on saving to the file that was replaced.
///
/// SQLite deletes the side files when the last program closes the workspace, so they outlast our close only if there is
/// another.
async fn require_closed(path: &Path) -> Result<()> {
    let Ok(workspace) = Workspace::open_unmigrated(path).await else { return Ok(()) };
    if workspace.checkpoint_and_close().await.is_ok() && may_be_open(path) {
        let error = input_error!(
            "another program has this workspace open. Close it there, and restore again.",
            "另一个程序正打开着该工作区。请先在那里关闭它，再重新恢复。"
        );
        return Err(error.coded(ErrorCode::Busy).at(path.display()));
    }
    Ok(())
}
