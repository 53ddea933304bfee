//! The workspace files that this program has open, which only SQLite may touch.
//!
//! On Unix, closing any descriptor of a file drops every lock that the program holds on it. Another program would then
//! take the workspace for closed and delete its write-ahead log, with edits that were shown as saved. So every file that
//! a user can name is opened through [`open_file`].

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use sha2::{Digest, Sha256};

use crate::base::hash::in_hex;

/// A file's device and inode, which links to it share.
type FileId = (u64, u64);

/// The open files. A file is listed once for each workspace that has it open.
static LIVE: Mutex<Vec<FileId>> = Mutex::new(Vec::new());

/// Marks a file as open in SQLite, until this is released or dropped.
pub(crate) struct LiveFile(Mutex<Option<FileId>>);

impl LiveFile {
    pub fn new(path: &Path) -> Self {
        let id = file_id(path);
        lock(&LIVE).extend(id);
        Self(Mutex::new(id))
    }

    pub fn release(&self) {
        let id = lock(&self.0).take();
        let mut live = lock(&LIVE);
        if let Some(place) = live.iter().position(|listed| Some(*listed) == id) {
            live.swap_remove(place);
        }
    }
}

impl Drop for LiveFile {
    fn drop(&mut self) {
        self.release();
    }
}

/// Whether this program has the file open as a workspace.
pub(crate) fn is_live(path: &Path) -> bool {
    file_id(path).is_some_and(|id| lock(&LIVE).contains(&id))
}

/// Opens a file for reading, unless it is an open workspace or the `-shm` file of one, which holds locks too.
pub fn open_file(path: impl AsRef<Path>) -> io::Result<File> {
    let path = path.as_ref();
    let owner = path.to_str().and_then(|name| name.strip_suffix("-shm"));
    if is_live(owner.map_or(path, Path::new)) {
        return Err(io::ErrorKind::ResourceBusy.into());
    }
    #[allow(clippy::disallowed_methods, reason = "this is what the others call instead")]
    File::open(path)
}

/// Reads a whole file. It refuses what [`open_file`] refuses.
pub(crate) fn read_file(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_file(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(unix)]
fn file_id(path: &Path) -> Option<FileId> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// Windows keeps locks by handle, so no file needs listing.
#[cfg(not(unix))]
fn file_id(_: &Path) -> Option<FileId> {
    None
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("ids are only copied under the lock")
}

/// The SHA-256 of a file's content, in hexadecimal.
pub(crate) fn file_sha256(file: &Path) -> std::io::Result<String> {
    let mut hasher = Sha256::new();
    std::io::copy(&mut open_file(file)?, &mut hasher)?;
    Ok(in_hex(hasher))
}
