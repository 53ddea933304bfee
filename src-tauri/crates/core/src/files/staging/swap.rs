//! Putting a draft's files in place of those beside it, so that a kill leaves all the old ones or all the new.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use super::{StagedPath, flush_names};
use crate::base::error::{AtPath, Result};
use crate::files::folders::create_parent_folder;

const NEW: &str = "new";
/// The entries that are being replaced, while they are moved out, and once they all are.
const LEAVING: &str = "leaving";
const REPLACED: &str = "replaced";

impl StagedPath {
    /// Where a draft that is a folder keeps its output.
    pub fn new_files(&self) -> PathBuf {
        self.path.join(NEW)
    }

    /// Puts the new files in place of these paths from the folder that it is in. If that fails, the old ones are back.
    pub fn swap(self, entries: &[&str]) -> Result<()> {
        let mut done = Vec::new();
        for (from, to) in self.moves(entries)? {
            // Where letter case does not count, two of the paths may be one file.
            if from.symlink_metadata().is_err() {
                continue;
            }
            if let Err(error) = create_parent_folder(&to).and_then(|()| std::fs::rename(&from, &to).at_path(&from)) {
                let _ = done.iter().rev().try_for_each(|(from, to)| std::fs::rename(to, from));
                return Err(error);
            }
            done.push((from, to));
        }
        // The old files go with the draft, so the new names have to be on the disk first.
        let folders = BTreeSet::from_iter(done.iter().filter_map(|(_, to)| to.parent()));
        folders.into_iter().filter(|folder| !folder.starts_with(&self.path)).for_each(flush_names);
        Ok(())
    }

    fn moves(&self, entries: &[&str]) -> Result<Vec<(PathBuf, PathBuf)>> {
        let [new, leaving, replaced] = [NEW, LEAVING, REPLACED].map(|name| self.path.join(name));
        std::fs::create_dir(&leaving).at_path(&self.path)?;
        let out = entries.iter().rev().map(|name| (self.path.with_file_name(name), leaving.join(name)));
        let back = entries.iter().map(|name| (new.join(name), self.path.with_file_name(name)));
        let moves = out.chain([(leaving.clone(), replaced)]).chain(back);
        Ok(moves.filter(|(from, _)| from.symlink_metadata().is_ok()).collect())
    }
}

/// A swap that was cut short is taken back or finished, whichever leaves one whole output.
pub(super) fn conclude(draft: &Path) -> io::Result<()> {
    let [new, leaving, replaced] = [NEW, LEAVING, REPLACED].map(|name| draft.join(name));
    let misplaced = if is_folder(&leaving) { Some(&leaving) } else { is_folder(&replaced).then_some(&new) };
    let misplaced = misplaced.filter(|folder| is_folder(draft) && is_folder(folder));
    misplaced.map_or(Ok(()), |folder| move_contents(folder, &draft.with_file_name("")))
}

/// It replaces nothing.
fn move_contents(from: &Path, to: &Path) -> io::Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        let (entry, place) = (entry.path(), to.join(entry.file_name()));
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

/// Itself, and not by a link.
fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_dir())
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
            ["both", "gone", "theirs"].iter().for_each(|name| std::fs::write(parent.path().join(name), "old").unwrap());
            let (before, draft) = (texts(parent.path()), StagedPath::folder_in(parent.path()).unwrap());
            std::fs::create_dir(draft.new_files()).unwrap();
            ["both", "added"].iter().for_each(|name| std::fs::write(draft.new_files().join(name), "new").unwrap());
            let moves = draft.moves(&["added", "both", "gone"]).unwrap();
            moves[..done].iter().for_each(|(from, to)| std::fs::rename(from, to).unwrap());

            let while_running = texts(parent.path());
            sweep(parent.path());
            assert_eq!(texts(parent.path()), while_running);

            draft.claim.unlock().unwrap();
            std::mem::forget(draft);
            sweep(parent.path());
            let after = [("added", "new"), ("both", "new"), ("theirs", "old")].map(|(a, b)| (a.into(), b.into()));
            assert_eq!(texts(parent.path()), if done < 3 { before } else { after.into() }, "{done}");
        }
    }

    #[test]
    fn a_kill_leaves_the_other_files_of_a_subfolder() {
        for done in 0..=3 {
            let parent = tempfile::tempdir().unwrap();
            let draft = StagedPath::folder_in(parent.path()).unwrap();
            let (old, new) = (parent.path().join("sub"), draft.new_files().join("sub"));
            for (file, text) in [(old.join("both"), "old"), (old.join("theirs"), "old"), (new.join("both"), "new")] {
                create_parent_folder(&file).unwrap();
                std::fs::write(file, text).unwrap();
            }
            for (from, to) in &draft.moves(&["sub/both"]).unwrap()[..done] {
                create_parent_folder(to).unwrap();
                std::fs::rename(from, to).unwrap();
            }
            drop(draft);
            let after = [("both", if done < 2 { "old" } else { "new" }), ("theirs", "old")];
            assert_eq!(texts(&old), after.map(|(a, b)| (a.into(), b.into())).into(), "{done}");
        }
    }
}
