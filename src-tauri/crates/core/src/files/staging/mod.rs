//! Atomic output. A file or folder is written under a hidden name, and renamed when it is complete.
//!
//! Each staged path has a lock file beside it. If a program is killed, the next one finds the lock free and cleans up.

mod flush;
mod swap;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flush::flush_file;
pub(crate) use flush::{flush_folder, flush_names};
use tempfile::TempPath;

use crate::base::error::{AtPath, Result};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::localised;

/// How the names of staged paths begin. Other versions of Errata clean up by it too, so it must stay.
pub(crate) const STAGING_PREFIX: &str = ".errata-draft-";
const LOCK_ENDING: &str = ".lock";

/// A temporary file or folder beside its destination. It is removed when this is dropped.
#[derive(Debug)]
pub(crate) struct StagedPath {
    path: PathBuf,
    /// The lock file, which stays locked while this program lives. It is empty until it is locked, and `sweep` leaves an
    /// empty one alone.
    lock_file: File,
    _parents: NewFolders,
}

/// The folders that were created for some output. Those that are still empty are removed when this is dropped.
#[derive(Debug, Default)]
pub(crate) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    /// Creates a folder, and those above it that are missing.
    pub fn down_to(folder: &Path) -> std::io::Result<Self> {
        let created = Self(folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect());
        fs::create_dir_all(folder)?;
        Ok(created)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

impl StagedPath {
    /// Creates an empty file in the folder of `destination`.
    pub fn file_beside(destination: &Path) -> Result<Self> {
        let folder = std::path::absolute(destination).at_path(destination)?.with_file_name("");
        let staged = Self::reserve_in(&folder).at_path(destination)?;
        File::create_new(&staged.path).at_path(destination)?;
        Ok(staged)
    }

    /// Creates an empty folder inside `folder`.
    pub fn folder_in(folder: &Path) -> Result<Self> {
        let staged = Self::reserve_in(folder).at_path(folder)?;
        fs::create_dir(&staged.path).at_path(folder)?;
        Ok(staged)
    }

    /// Picks an unused name in the folder, and takes its lock.
    fn reserve_in(folder: &Path) -> std::io::Result<Self> {
        let parents = NewFolders::down_to(folder)?;
        sweep(folder);
        let mut name = tempfile::Builder::new();
        let lock_file =
            name.prefix(STAGING_PREFIX).suffix(LOCK_ENDING).make_in(folder, |lock_file| File::create_new(lock_file))?;
        let (lock_file, path) = lock_file.keep()?;
        let staged = Self { path: path.with_extension(""), lock_file, _parents: parents };
        // This fails on a file system without locks. There `sweep` cannot take the lock either, so it removes nothing.
        let _ = staged.lock_file.lock();
        staged.lock_file.set_len(1)?;
        Ok(staged)
    }

    /// Takes the lock for a file, and waits while another program holds it. Dropping the result releases the lock.
    ///
    /// None where no lock file can be created, as in a read-only folder.
    pub async fn lock_for(file: &Path, job: &Job) -> Result<Option<Self>> {
        let file = dunce::canonicalize(file).or_else(|_| std::path::absolute(file)).at_path(file)?;
        let name = sha256(file.file_name().unwrap_or_default().as_encoded_bytes());
        let path = file.with_file_name(format!("{STAGING_PREFIX}{}", &name[..16]));
        let lock_path = with_ending(&path, LOCK_ENDING);
        let Ok(parents) = NewFolders::down_to(&file.with_file_name("")) else { return Ok(None) };
        loop {
            let Ok(lock_file) = File::options().append(true).read(true).create(true).open(&lock_path) else {
                return Ok(None);
            };
            // The last holder removes the file, so the one that was opened may no longer be the lock.
            let is_current = || {
                let opened = lock_file.try_clone().and_then(same_file::Handle::from_file);
                opened.is_ok_and(|opened| same_file::Handle::from_path(&lock_path).is_ok_and(|named| named == opened))
            };
            if !matches!(lock_file.try_lock(), Err(fs::TryLockError::WouldBlock)) && is_current() {
                let _ = lock_file.set_len(1);
                return Ok(Some(Self { path, lock_file, _parents: parents }));
            }
            job.begin(localised!("Waiting for another program", "正在等待另一个程序"), 0);
            job.fail_if_cancelled()?;
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Renames the file to `destination`, and replaces any file that is there.
    pub fn replace(self, destination: &Path) -> Result<()> {
        self.commit(destination, |staged| staged.persist(destination))
    }

    /// Renames the file to `destination`, and fails if a file is there.
    pub fn publish(self, destination: &Path) -> Result<()> {
        self.commit(destination, |staged| staged.persist_noclobber(destination))
    }

    /// Flushes the file, renames it and flushes its folder, so that a power cut leaves the old file or the new.
    fn commit(
        self,
        destination: &Path,
        rename: impl FnOnce(TempPath) -> Result<(), tempfile::PathPersistError>,
    ) -> Result<()> {
        flush_file(&self.path).at_path(destination)?;
        rename(TempPath::try_from_path(&self.path).at_path(destination)?).at_path(destination)?;
        flush_names(&self.path.with_file_name(""));
        Ok(())
    }
}

impl Drop for StagedPath {
    fn drop(&mut self) {
        // If an interrupted swap cannot be recovered, the folder may hold the only copy of some files, so it stays.
        if swap::recover(&self.path).is_ok() {
            let _ = fs::remove_dir_all(&self.path);
            for ending in ["", "-wal", "-shm", "-journal", LOCK_ENDING] {
                let _ = fs::remove_file(with_ending(&self.path, ending));
            }
        }
    }
}

/// The path with a text added to the end of its name.
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Removes the staged paths in a folder whose lock no running program holds.
pub(crate) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(STAGING_PREFIX) && name.ends_with(LOCK_ENDING))
            && let Ok(lock_file) = File::options().write(true).open(entry.path())
            && lock_file.try_lock().is_ok()
            && lock_file.metadata().is_ok_and(|metadata| metadata.len() > 0)
        {
            drop(StagedPath { path: entry.path().with_extension(""), lock_file, _parents: NewFolders::default() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_staged_paths_of_dead_programs_are_swept() {
        let folder = tempfile::tempdir().unwrap();
        let [living, dead] = [(); 2].map(|()| StagedPath::folder_in(folder.path()).unwrap());
        dead.lock_file.unlock().unwrap();
        drop(StagedPath::file_beside(&folder.path().join("next")).unwrap());
        assert_eq!([&living, &dead].map(|staged| staged.path().exists()), [true, false]);

        drop((living, dead));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
