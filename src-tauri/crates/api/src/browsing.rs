//! Listing the host's folders, for an owner who works in a browser.

use std::path::Path;

use errata_core::{AtPath, Result};
use serde::Serialize;
use ts_rs::TS;

/// The most entries that are listed. Folders come first, so it is files that are cut.
const LISTED: usize = 1000;

#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct FolderListing {
    folder: String,
    parent: Option<String>,
    entries: Vec<FolderEntry>,
    /// How many more entries it has.
    unlisted: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
struct FolderEntry {
    name: String,
    path: String,
    is_folder: bool,
}

/// Lists the nearest folder that exists at or above a path, or else the workspace's. Hidden entries are left out.
pub(crate) fn browse(path: &str, workspace: &Path) -> Result<FolderListing> {
    let folder = Path::new(path).ancestors().chain(workspace.ancestors()).find(|folder| folder.is_dir());
    let folder = dunce::canonicalize(folder.unwrap_or(workspace)).at_path(Path::new(path))?;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let entry = |found: std::fs::DirEntry| FolderEntry {
        name: found.file_name().to_string_lossy().into(),
        path: text(&found.path()),
        is_folder: found.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && found.path().is_dir())),
    };
    let mut entries = Vec::from_iter(folder.read_dir().at_path(&folder)?.flatten().map(entry));
    entries.retain(|entry| !entry.name.starts_with('.'));
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    let unlisted = entries.drain(LISTED.min(entries.len())..).count();
    Ok(FolderListing { folder: text(&folder), parent: folder.parent().map(text), entries, unlisted })
}
