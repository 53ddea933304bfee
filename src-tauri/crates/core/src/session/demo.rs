//! The demo benchmark, which travels in the binary.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use super::Home;
use crate::error::{AtPath, Result};
use crate::import::{ImportRequest, import};
use crate::job::Job;

static DEMO: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../data/demo");

impl Home {
    pub(super) fn demo_path(&self) -> PathBuf {
        self.data.join("demo.errata")
    }

    /// Gives the demo's workspace, made on first use. `fresh` discards the edits in an earlier one.
    pub(super) async fn demo(&self, fresh: bool) -> Result<PathBuf> {
        let (workspace, folder) = (self.demo_path(), self.data.join("demo"));
        if fresh {
            for file in ["errata", "errata-wal", "errata-shm"].map(|ending| workspace.with_extension(ending)) {
                if file.exists() {
                    std::fs::remove_file(&file).at_path(&file)?;
                }
            }
        }
        if !workspace.exists() || !folder.exists() {
            std::fs::create_dir_all(&folder).and_then(|()| DEMO.extract(&folder)).at_path(&folder)?;
            let request = ImportRequest { path: folder.display().to_string(), ..ImportRequest::default() };
            import(&workspace, "Errata", &request, &Job::default()).await?;
        }
        Ok(workspace)
    }
}
