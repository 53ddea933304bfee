//! The log of another copy, whether it comes as a workspace, a share's archive or a patch. It is only read.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use tempfile::TempDir;
use tokio::task::block_in_place;

use super::{archive, patch};
use crate::base::error::{AtPath, Result, input_error};
use crate::model::log::{Header, Log};
use crate::store::queries::edits::samples_in;
use crate::store::{Roots, Snapshot, Workspace, has_our_header, headers, queries, read_logs};

pub(super) struct OtherCopy {
    pub headers: Vec<Header>,
    /// The ids of the imports that made the workspace. A patch names them without holding them.
    pub origins: Vec<String>,
    pub roots: Roots,
    edits: Edits,
}

/// Where its edits are read from.
enum Edits {
    Workspace {
        workspace: Workspace,
        db: Snapshot,
        _unpacked: Option<TempDir>,
    },
    /// The logs of a patch, by sample.
    Patch(BTreeMap<String, Log>),
}

/// The ids of the batches that follow no other: the imports that made the workspace.
pub(super) fn origins(headers: &[Header]) -> Vec<String> {
    headers.iter().filter(|header| header.follows.is_empty()).map(|header| header.id.clone()).collect()
}

impl OtherCopy {
    pub async fn open(path: &Path) -> Result<Self> {
        if path.metadata().at_path(path)?.is_dir() {
            let error = input_error!(
                "this is a folder. Choose a workspace, a patch or a share's .zip.",
                "这是一个文件夹。请选择工作区、补丁或分工包（.zip）。"
            );
            return Err(error.at(path.display()));
        }
        if archive::is_archive(path) {
            let folder = tempfile::tempdir().at_path(path)?;
            let file = block_in_place(|| archive::unpack_workspace(path, folder.path()))?;
            return Self::of_workspace(&file, Some(folder)).await;
        }
        if has_our_header(path)? {
            return Self::of_workspace(path, None).await;
        }
        let patch::Patch { origins, headers, logs } = block_in_place(|| patch::read(path))?;
        Ok(Self { headers, origins, roots: Roots::default(), edits: Edits::Patch(logs) })
    }

    async fn of_workspace(path: &Path, unpacked: Option<TempDir>) -> Result<Self> {
        let workspace = Workspace::open_untouched(path).await?;
        workspace.require_sound().await?;
        let mut db = workspace.begin_read().await?;
        let headers = headers(&mut db).await.map_err(|error| error.at(path.display()))?;
        let roots = if unpacked.is_none() { workspace.roots(&mut db).await? } else { Roots::default() };
        let edits = Edits::Workspace { workspace, db, _unpacked: unpacked };
        Ok(Self { origins: origins(&headers), headers, roots, edits })
    }

    pub async fn close(self) {
        if let Edits::Workspace { workspace, db, .. } = self.edits {
            drop(db);
            workspace.disconnect().await;
        }
    }

    /// Each image's SHA-256, by sample id. None for a patch.
    pub async fn images(&mut self) -> Result<Option<HashMap<String, String>>> {
        let Edits::Workspace { db, .. } = &mut self.edits else { return Ok(None) };
        Ok(Some(queries::images::hashes_by_sample(db).await?))
    }

    /// The ids of the samples with an edit in any of the batches. For a patch, those of all its samples.
    pub async fn samples(&mut self, batches: &HashSet<&str>) -> Result<Vec<String>> {
        match &mut self.edits {
            Edits::Workspace { db, .. } => samples_in(db, batches).await,
            Edits::Patch(logs) => Ok(logs.keys().cloned().collect()),
        }
    }

    /// The logs of these samples. Each can be taken only once.
    pub async fn take_logs(&mut self, samples: &[String]) -> Result<Vec<Log>> {
        match &mut self.edits {
            Edits::Workspace { db, .. } => read_logs(db, samples).await,
            Edits::Patch(logs) => {
                Ok(samples.iter().map(|id| logs.remove(id).unwrap_or_else(|| Log::empty(id))).collect())
            }
        }
    }
}
