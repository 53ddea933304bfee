//! Replacing several files at once by those of a staged folder. A kill at any point leaves all the old files or all the new.
//!
//! The old entries are moved to `leaving`, that folder is renamed to `replaced`, and the new entries are moved into place.
//! So the name of that folder tells `recover` whether to roll back or forward.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::{StagedPath, flush_names};
use crate::base::error::{AtPath, Result};
use crate::files::folders::create_parent_folder;

/// The subfolder with the new entries.
const NEW: &str = "new";
/// The subfolder with the old entries, while they are being moved out.
const LEAVING: &str = "leaving";
/// The same subfolder, once all the old entries are in it.
const REPLACED: &str = "replaced";

impl StagedPath {
    /// The subfolder of a staged folder into which the output is written.
    pub fn new_files(&self) -> PathBuf {
        self.path.join(NEW)
    }

    /// Replaces these entries by the new ones. They are paths from the folder that this one is in.
    ///
    /// If that fails, the old entries are put back.
    pub fn swap(self, entries: &[&str]) -> Result<()> {
        let mut done = Vec::new();
        for (from, to) in self.moves(entries)? {
            // On a file system that ignores letter case, two of the paths may be one file.
            if from.symlink_metadata().is_err() {
                continue;
            }
            if let Err(error) = create_parent_folder(&to).and_then(|()| std::fs::rename(&from, &to).at_path(&from)) {
                let _ = done.iter().rev().try_for_each(|(from, to)| std::fs::rename(to, from));
                return Err(error);
            }
            done.push((from, to));
        }
        // The old files are deleted with the staged folder, so the new names have to be on the disk first.
        let folders = BTreeSet::from_iter(done.iter().filter_map(|(_, to)| to.parent()));
        for folder in folders.into_iter().filter(|folder| !folder.starts_with(&self.path)) {
            flush_names(folder);
        }
        Ok(())
    }

    /// The renames of a swap, in order, each as the old path and the new.
    fn moves(&self, entries: &[&str]) -> Result<Vec<(PathBuf, PathBuf)>> {
        let [new, leaving, replaced] = [NEW, LEAVING, REPLACED].map(|name| self.path.join(name));
        std::fs::create_dir(&leaving).at_path(&self.path)?;
        let old_out = entries.iter().rev().map(|name| (self.path.with_file_name(name), leaving.join(name)));
        let new_in = entries.iter().map(|name| (new.join(name), self.path.with_file_name(name)));
        let moves = old_out.chain([(leaving.clone(), replaced)]).chain(new_in);
        Ok(moves.filter(|(from, _)| from.symlink_metadata().is_ok()).collect())
    }
}

/// Rolls an interrupted swap back or forward, whichever leaves one whole output.
pub(super) fn recover(staged: &Path) -> io::Result<()> {
    if !is_folder(staged) {
        return Ok(());
    }
    let [new, leaving, replaced] = [NEW, LEAVING, REPLACED].map(|name| staged.join(name));
    let destination = staged.with_file_name("");
    if is_folder(&leaving) {
        move_contents(&leaving, &destination)
    } else if is_folder(&replaced) && is_folder(&new) {
        move_contents(&new, &destination)
    } else {
        Ok(())
    }
}

/// Moves what one folder holds into another. It fails rather than replace a file.
fn move_contents(from: &Path, to: &Path) -> io::Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        let place = to.join(entry.file_name());
        let entry = entry.path();
        if is_folder(&entry) && is_folder(&place) {
            move_contents(&entry, &place)?;
        } else if place.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        } else {
            std::fs::rename(entry, place)?;
        }
    }
    Ok(())
}

/// Whether it is a folder. A link to a folder is not.
fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::super::sweep;
    use super::*;

    fn texts(folder: &Path) -> BTreeMap<String, String> {
        let text = |path: PathBuf| std::fs::read_to_string(path).unwrap_or("a folder".into());
        let entries = folder.read_dir().unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().into_string().unwrap(), text(entry.path()))).collect()
    }

    #[test]
    fn a_kill_after_any_move_ends_in_the_old_files_or_the_new() {
        for done in 0..=5 {
            let parent = tempfile::tempdir().unwrap();
            for name in ["both", "gone", "theirs"] {
                std::fs::write(parent.path().join(name), "old").unwrap();
            }
            let before = texts(parent.path());
            let staged = StagedPath::folder_in(parent.path()).unwrap();
            std::fs::create_dir(staged.new_files()).unwrap();
            for name in ["both", "added"] {
                std::fs::write(staged.new_files().join(name), "new").unwrap();
            }
            for (from, to) in &staged.moves(&["added", "both", "gone"]).unwrap()[..done] {
                std::fs::rename(from, to).unwrap();
            }

            let while_running = texts(parent.path());
            sweep(parent.path());
            assert_eq!(texts(parent.path()), while_running);

            staged.lock_file.unlock().unwrap();
            std::mem::forget(staged);
            sweep(parent.path());
            let after = [("added", "new"), ("both", "new"), ("theirs", "old")].map(|(a, b)| (a.into(), b.into()));
            assert_eq!(texts(parent.path()), if done < 3 { before } else { after.into() }, "{done}");
        }
    }

    #[test]
    fn a_kill_leaves_the_other_files_of_a_subfolder() {
        for done in 0..=3 {
            let parent = tempfile::tempdir().unwrap();
            let staged = StagedPath::folder_in(parent.path()).unwrap();
            let (old, new) = (parent.path().join("sub"), staged.new_files().join("sub"));
            for (file, text) in [(old.join("both"), "old"), (old.join("theirs"), "old"), (new.join("both"), "new")] {
                create_parent_folder(&file).unwrap();
                std::fs::write(file, text).unwrap();
            }
            for (from, to) in &staged.moves(&["sub/both"]).unwrap()[..done] {
                create_parent_folder(to).unwrap();
                std::fs::rename(from, to).unwrap();
            }
            drop(staged);
            let after = [("both", if done < 2 { "old" } else { "new" }), ("theirs", "old")];
            assert_eq!(texts(&old), after.map(|(a, b)| (a.into(), b.into())).into(), "{done}");
        }
    }
}
