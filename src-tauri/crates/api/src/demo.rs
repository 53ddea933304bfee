//! The demo sets, which are embedded in the binary and imported into the person's data folder on first use.

use std::path::{Path, PathBuf};

use errata_core::import::{ImportRequest, SourceFormat, import};
use errata_core::{AtPath, Job, Result, Workspace};
use include_dir::{Dir, include_dir};

static SCREENSHOTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../data/demo");
static PAGES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../../data/demo-pages");
static SCREENSHOT_READINGS: &[u8] = include_bytes!("../../../../data/readings/demo.zip");
static PAGE_READINGS: &[u8] = include_bytes!("../../../../data/readings/demo-pages.zip");

/// The two sets are scored in different ways, so each has its own workspace.
#[derive(Clone, Copy, Debug)]
pub enum Demo {
    Screenshots,
    Pages,
}

impl Demo {
    pub(crate) fn workspace_path(self, data_folder: &Path) -> PathBuf {
        data_folder.join(self.name()).with_extension("errata")
    }

    /// Removes the workspace, with the edits in it.
    pub(crate) fn discard(self, data_folder: &Path) -> Result<()> {
        for extension in ["errata", "errata-wal", "errata-shm"] {
            let file = self.workspace_path(data_folder).with_extension(extension);
            if file.exists() {
                std::fs::remove_file(&file).at_path(&file)?;
            }
        }
        Ok(())
    }

    /// Unpacks and imports the set, unless both its files and its workspace are there.
    pub(crate) async fn install(self, data_folder: &Path, job: &Job) -> Result<()> {
        let workspace = self.workspace_path(data_folder);
        let folder = data_folder.join(self.name());
        if workspace.exists() && folder.exists() {
            return Ok(());
        }
        let (files, format) = match self {
            Self::Screenshots => (&SCREENSHOTS, SourceFormat::V5),
            Self::Pages => (&PAGES, SourceFormat::Omnidocbench),
        };
        std::fs::create_dir_all(&folder).at_path(&folder)?;
        files.extract(&folder).at_path(&folder)?;
        let path = folder.display().to_string();
        let request = ImportRequest { path, format: Some(format), ..ImportRequest::default() };
        import(&workspace, "Errata", &request, job).await?;
        Ok(())
    }

    /// Gives the demo's workspace the readings of its images, unless it has some.
    pub(crate) async fn add_readings(self, workspace: &Workspace) -> Result<()> {
        if workspace.readings_revision().await? > 0 || workspace.read_only_notice().is_some() {
            return Ok(());
        }
        let packed = match self {
            Self::Screenshots => SCREENSHOT_READINGS,
            Self::Pages => PAGE_READINGS,
        };
        workspace.add_packed_readings(packed).await
    }

    fn name(self) -> &'static str {
        match self {
            Self::Screenshots => "demo",
            Self::Pages => "demo-pages",
        }
    }
}
