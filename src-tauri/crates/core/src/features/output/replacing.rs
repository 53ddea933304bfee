//! Which entries of a folder new output replaces, so that everything else in it is never touched.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::base::error::{AtPath, Result, input_error};
use crate::files::paths::relative;

/// The folders that hold something which is not the earlier output's, or that are empty. Paths are in lower case.
#[derive(Default)]
pub(super) struct KeptFolders(HashSet<String>);

impl KeptFolders {
    /// Keeps the folders that this path lies in. One that ends in `/` is kept itself.
    pub fn add_above(&mut self, path: &str) {
        let path = path.to_lowercase();
        self.0.extend(path.match_indices('/').map(|(slash, _)| path[..slash].to_owned()));
    }

    fn contains(&self, path: &str) -> bool {
        self.0.contains(&path.to_lowercase())
    }
}

pub(super) struct Replacing<'a> {
    pub folder: &'a Path,
    /// Where the new output is staged.
    pub new: &'a Path,
    pub kept: &'a KeptFolders,
    /// Whether a file in the folder is the earlier output's.
    pub is_own: &'a dyn Fn(&str) -> bool,
}

impl Replacing<'_> {
    /// As paths from the folder. A subfolder is one entry unless it is kept, so most exports take a few renames.
    pub fn entries(&self) -> Result<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        self.add_entries("", &mut found).map(|()| found)
    }

    fn add_entries(&self, within: &str, found: &mut BTreeSet<String>) -> Result<()> {
        let mut names = names_in(self.folder, within)?;
        names.extend(names_in(self.new, within)?);
        for name in names.into_iter().filter(|name| !name.starts_with(crate::files::staging::STAGING_PREFIX)) {
            // Whether each is a folder. A link is none, wherever it leads.
            let [old, new] =
                [self.folder, self.new].map(|top| top.join(&name).symlink_metadata().ok().map(|about| about.is_dir()));
            let is_in_the_way = match (old, new) {
                (Some(true), Some(true) | None) if self.kept.contains(&name) => {
                    self.add_entries(&name, found)?;
                    continue;
                }
                (Some(false), None) if !(self.is_own)(&name) => continue,
                (Some(true), Some(false)) => self.kept.contains(&name),
                (Some(false), Some(true)) => !(self.is_own)(&name),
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

/// As paths from `top`.
fn names_in(top: &Path, within: &str) -> Result<BTreeSet<String>> {
    let folder = top.join(within);
    if !folder.is_dir() {
        return Ok(BTreeSet::new());
    }
    folder.read_dir().at_path(&folder)?.map(|entry| Ok(relative(&entry.at_path(&folder)?.path(), top))).collect()
}
