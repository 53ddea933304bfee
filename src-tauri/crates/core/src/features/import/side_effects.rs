//! What an import changes besides the log: its roots, the user's chosen folders, and its unpacked images.
//!
//! They come first, so that no kill leaves samples without their images, and are taken back if the batch fails.

use std::path::{Path, PathBuf};

use super::unpacking::Published;
use crate::base::error::Result;
use crate::store::Workspace;

pub(super) struct SideEffects<'a> {
    /// Each root's id and folder.
    pub roots: Vec<(&'a str, &'a Path)>,
    /// The folders that the user named for the import.
    pub named: &'a [PathBuf],
    pub images: Published,
}

impl SideEffects<'_> {
    /// `write` appends the import's batch.
    pub async fn around<T>(self, workspace: &Workspace, write: impl Future<Output = Result<T>>) -> Result<T> {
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
