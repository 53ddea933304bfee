//! The demo benchmark, which travels in the binary.

use std::path::PathBuf;

use include_dir::{Dir, include_dir};

use crate::UserSettings;
use errata_core::Job;
use errata_core::import::{ImportRequest, SourceFormat, import};
use errata_core::{AtPath, Result};

static SCREENSHOTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../data/demo");
static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../data/demo-pages");

/// They are scored in different ways, so each has its own workspace.
#[derive(Clone, Copy, Debug)]
pub enum Demo {
    Screenshots,
    Pages,
}

impl Demo {
    fn parts(self) -> (&'static str, &'static Dir<'static>, SourceFormat) {
        match self {
            Self::Screenshots => ("demo", &SCREENSHOTS, SourceFormat::V5),
            Self::Pages => ("demo-pages", &PAGES, SourceFormat::Omnidocbench),
        }
    }
}

impl UserSettings {
    pub(crate) fn demo_path(&self, demo: Demo) -> PathBuf {
        self.data.join(demo.parts().0).with_extension("errata")
    }

    /// Gives the demo's workspace, made on first use. `fresh` discards the edits in an earlier one.
    pub(crate) async fn demo(&self, demo: Demo, fresh: bool) -> Result<PathBuf> {
        let (name, files, format) = demo.parts();
        let (workspace, folder) = (self.demo_path(demo), self.data.join(name));
        if fresh {
            for file in ["errata", "errata-wal", "errata-shm"].map(|ending| workspace.with_extension(ending)) {
                if file.exists() {
                    std::fs::remove_file(&file).at_path(&file)?;
                }
            }
        }
        if !workspace.exists() || !folder.exists() {
            std::fs::create_dir_all(&folder).and_then(|()| files.extract(&folder)).at_path(&folder)?;
            let request =
                ImportRequest { path: folder.display().to_string(), format: Some(format), ..ImportRequest::default() };
            import(&workspace, "Errata", &request, &Job::default()).await?;
        }
        Ok(workspace)
    }
}
