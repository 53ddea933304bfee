//! Flushing new files to the disk (fsync), so that they survive a power cut.

use std::fs::File;
use std::path::Path;

use crate::base::error::{AtPath, Result};
use crate::files::live_files::open_file;

/// Flushes everything under a folder. With many files, one call for the whole file system is far quicker than one each.
#[cfg(target_os = "linux")]
pub(crate) fn flush_folder(folder: &Path) -> Result<()> {
    const FEW: usize = 200;
    if walkdir::WalkDir::new(folder).into_iter().nth(FEW).is_none() {
        return flush_each(folder);
    }
    rustix::fs::syncfs(open_file(folder).at_path(folder)?).at_path(folder)
}

/// Flushes everything under a folder.
#[cfg(not(target_os = "linux"))]
pub(crate) fn flush_folder(folder: &Path) -> Result<()> {
    flush_each(folder)
}

fn flush_each(folder: &Path) -> Result<()> {
    use rayon::prelude::*;
    walkdir::WalkDir::new(folder).into_iter().par_bridge().try_for_each(|entry| {
        let entry = entry.at_path(folder)?;
        if entry.file_type().is_file() {
            return flush_file(entry.path()).at_path(entry.path());
        }
        flush_names(entry.path());
        Ok(())
    })
}

pub(super) fn flush_file(file: &Path) -> std::io::Result<()> {
    File::options().write(true).open(file)?.sync_all()
}

/// Flushes a folder's list of names. Not every system can open a folder, so a failure is ignored.
pub(crate) fn flush_names(folder: &Path) {
    let _ = open_file(folder).and_then(|folder| folder.sync_all());
}
