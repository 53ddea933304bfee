//! The folders that this user has chosen for each workspace.
//!
//! They are listed in a file of the user's and not in the workspace, where whoever sent it could have added any folder.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::base::error::{AtPath, Result};
use crate::base::json::to_json;
use crate::files::folders::create_parent_folder;
use crate::files::live_files::read_file;

/// One line of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ChosenFolder {
    /// The id of the workspace's first batch, which stays when the file is moved, renamed or copied.
    pub workspace: String,
    pub absolute: String,
    /// From the workspace's folder, so that the choice still holds after the two have moved together.
    pub relative: String,
    /// Only files with their recorded hash are read there. A merge or a backup named the folder, and not the user.
    pub needs_hash: bool,
}

#[derive(Default)]
struct ChosenFolders {
    file: Option<PathBuf>,
    /// The file's length when it was last read. The file only grows, so a change shows in its length.
    length: u64,
    by_workspace: HashMap<String, Vec<ChosenFolder>>,
}

impl ChosenFolders {
    fn add(&mut self, folder: ChosenFolder) {
        let known = self.by_workspace.entry(folder.workspace.clone()).or_default();
        if !known.contains(&folder) {
            known.push(folder);
        }
    }
}

/// Locks the list, after reading any lines that other programs have added since the last call.
fn list() -> MutexGuard<'static, ChosenFolders> {
    static LIST: LazyLock<Mutex<ChosenFolders>> = LazyLock::new(Mutex::default);
    let mut list = LIST.lock().expect("the list is only read or added to under the lock");
    let has_changed = |file: &&PathBuf| file.metadata().is_ok_and(|about| about.len() != list.length);
    if let Some(bytes) = list.file.as_ref().filter(has_changed).and_then(|file| read_file(file).ok()) {
        list.length = bytes.len() as u64;
        list.by_workspace.clear();
        let lines = bytes.split(|byte| *byte == b'\n');
        for folder in lines.filter_map(|line| serde_json::from_slice(line).ok()) {
            list.add(folder);
        }
    }
    list
}

/// Names the file that lists the folders which the user has chosen. Without one, a choice lasts as long as the program.
pub fn keep_chosen_folders_in(file: PathBuf) {
    list().file = Some(file);
}

pub(super) fn chosen_for(workspace: &str) -> Vec<ChosenFolder> {
    list().by_workspace.get(workspace).cloned().unwrap_or_default()
}

pub(super) fn is_chosen_for_another(workspace: &str, folder: &Path) -> bool {
    let is_within = |chosen: &ChosenFolder| Path::new(&chosen.absolute).starts_with(folder);
    list().by_workspace.values().flatten().any(|chosen| chosen.workspace != workspace && is_within(chosen))
}

pub(super) fn choose(folder: ChosenFolder) -> Result<()> {
    let mut list = list();
    if list.by_workspace.get(&folder.workspace).is_some_and(|known| known.contains(&folder)) {
        return Ok(());
    }
    let line = to_json(&folder);
    list.add(folder);
    list.file.as_deref().map_or(Ok(()), |file| append(file, &line))
}

/// Appends a line in a single write, so programs that run at once lose none of each other's lines.
fn append(file: &Path, line: &str) -> Result<()> {
    create_parent_folder(file)?;
    let mut opened = File::options().create(true).append(true).open(file).at_path(file)?;
    // The line break comes first, to end a line that a full disk has cut short.
    opened.write_all(format!("\n{line}").as_bytes()).and_then(|()| opened.sync_all()).at_path(file)
}
