//! Which entries of a folder new output replaces, so that everything else in it is never touched.

use crate::files::staging::STAGING_PREFIX;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::base::error::{AtPath, Result, input_error};
use crate::files::paths::relative;

/// The subfolders that must not be replaced whole: those that are empty, or hold something that is not the earlier
/// output's. The paths are in lower case.
#[derive(Default)]
pub(super) struct KeptFolders(HashSet<String>);

impl KeptFolders {
    /// Adds the folders that this path lies in. A path that ends in `/` is added itself too.
    pub fn add_above(&mut self, path: &str) {
        let path = path.to_lowercase();
        self.0.extend(path.match_indices('/').map(|(slash, _)| path[..slash].to_owned()));
    }

    fn contains(&self, path: &str) -> bool {
        self.0.contains(&path.to_lowercase())
    }
}

/// Staged output beside the folder that it is to go into.
pub(super) struct Replacement<'a> {
    pub folder: &'a Path,
    /// Where the new output is staged.
    pub new: &'a Path,
    pub kept: &'a KeptFolders,
    /// Whether a file in the folder is the earlier output's.
    pub is_own: &'a dyn Fn(&str) -> bool,
}

impl Replacement<'_> {
    /// The entries to replace, as paths from the folder. A subfolder is one entry unless it is kept, so most exports take
    /// only a few renames.
    pub fn entries(&self) -> Result<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        self.add_entries("", &mut found)?;
        Ok(found)
    }

    fn add_entries(&self, within: &str, found: &mut BTreeSet<String>) -> Result<()> {
        let mut names = names_in(self.folder, within)?;
        names.extend(names_in(self.new, within)?);
        for name in names.into_iter().filter(|name| !name.starts_with(STAGING_PREFIX)) {
            let is_in_the_way = match (entry_at(&self.folder.join(&name)), entry_at(&self.new.join(&name))) {
                (PathContent::Folder, PathContent::Folder | PathContent::Absent) if self.kept.contains(&name) => {
                    self.add_entries(&name, found)?;
                    continue;
                }
                (PathContent::File, PathContent::Absent) if !(self.is_own)(&name) => continue,
                (PathContent::Folder, PathContent::File) => self.kept.contains(&name),
                (PathContent::File, PathContent::Folder) => !(self.is_own)(&name),
                _ => false,
            };
            if is_in_the_way {
                let error = input_error!(
                    "the output needs this name, for a folder where you have a file or a link, or the other way round. Move it, or choose another folder.",
                    "输出需要使用这个名字，但现有条目的类型不同（文件、链接或文件夹）。请将它移走，或选择其他文件夹。"
                );
                return Err(error.at(self.folder.join(name).display()));
            }
            found.insert(name);
        }
        Ok(())
    }
}

/// What is at a path. A link counts as a file, wherever it leads.
enum PathContent {
    Absent,
    File,
    Folder,
}

fn entry_at(path: &Path) -> PathContent {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => PathContent::Folder,
        Ok(_) => PathContent::File,
        Err(_) => PathContent::Absent,
    }
}

/// The entries of the subfolder `within`, as paths from `top`.
fn names_in(top: &Path, within: &str) -> Result<BTreeSet<String>> {
    let folder = top.join(within);
    if !folder.is_dir() {
        return Ok(BTreeSet::new());
    }
    folder.read_dir().at_path(&folder)?.map(|entry| Ok(relative(&entry.at_path(&folder)?.path(), top))).collect()
}
