//! What the privacy rules of `model::privacy` need to know of a workspace.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::files::user_folders::UserFolders;
use crate::model::privacy::Scrubber;
use crate::store::{Roots, Workspace};

impl Workspace {
    pub async fn is_private(&self) -> Result<bool> {
        Ok(self.snapshot().await?.1.is_private())
    }

    /// A scrubber that removes the folders of this workspace and of its images, and the home folder.
    pub(crate) fn scrubber(&self, roots: &Roots) -> Scrubber {
        let folders = roots.folders().map(PathBuf::as_path).chain(self.path().parent());
        Scrubber::new(UserFolders::new(folders))
    }
}
