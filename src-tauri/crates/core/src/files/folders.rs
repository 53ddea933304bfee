//! Listing and creating folders. A listing leaves out hidden files, and is in natural order (`2` before `10`).

use std::path::{Path, PathBuf};

use super::paths::relative;
use crate::base::error::{AtPath, Result};
use crate::base::job::Job;

/// The size of the files in bytes. One that cannot be read counts as empty.
pub(crate) fn total_size<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> usize {
    files.into_iter().filter_map(|file| file.metadata().ok()).map(|found| found.len() as usize).sum()
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// What a folder holds, in natural order. Empty if it is no folder.
pub(crate) fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let found = folder.read_dir().at_path(folder)?.map(|entry| Ok(entry.at_path(folder)?.path()));
    let mut found: Vec<PathBuf> = found.collect::<Result<_>>()?;
    found.retain(|path| !is_hidden(&file_name(path)));
    found.sort_by(|a, b| natord::compare(&file_name(a), &file_name(b)));
    Ok(found)
}

/// The first of `names` that a folder holds, in any letter case.
pub(crate) fn entry_named(folder: &Path, names: &[&str]) -> Result<Option<PathBuf>> {
    let found = entries(folder)?;
    Ok(names.iter().find_map(|name| found.iter().find(|path| file_name(path).eq_ignore_ascii_case(name))).cloned())
}

/// Every file under a folder, as a path from it with `/` between the parts, in natural order.
pub(crate) fn files_under(folder: &Path, job: &Job) -> Result<Vec<String>> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())) {
        job.fail_if_cancelled()?;
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(relative(entry.path(), folder)),
            Err(error) if !error.path().is_some_and(Path::is_symlink) => {
                let path = error.path().unwrap_or(folder).to_owned();
                return Err(error).at_path(&path);
            }
            _ => {}
        }
    }
    files.sort_by(|a, b| natord::compare(a, b));
    Ok(files)
}

/// Creates the folder that a file is to be written in, and those above it.
pub(crate) fn create_parent_folder(file: &Path) -> Result<()> {
    file.parent().map_or(Ok(()), |folder| std::fs::create_dir_all(folder).at_path(folder))
}
