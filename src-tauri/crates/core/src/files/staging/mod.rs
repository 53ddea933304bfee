//! Output that is being written. It has a hidden name until it is whole, and what a killed program left is swept away.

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

pub(crate) const STAGING_PREFIX: &str = ".errata-draft-";
const CLAIM_ENDING: &str = ".lock";

/// A file or folder that goes when this is dropped.
#[derive(Debug)]
pub(crate) struct StagedPath {
    path: PathBuf,
    /// Locked for as long as this program lives. It is empty until it is locked, and nobody sweeps it then.
    claim: File,
    _parents: NewFolders,
}

/// Folders that were made for some output. Those that are still empty go when this is dropped.
#[derive(Debug, Default)]
pub(crate) struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn down_to(folder: &Path) -> std::io::Result<Self> {
        let made = Self(folder.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect());
        fs::create_dir_all(folder).map(|()| made)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        let _ = self.0.iter().try_for_each(fs::remove_dir);
    }
}

impl StagedPath {
    /// An empty file in the folder of `destination`.
    pub fn file_beside(destination: &Path) -> Result<Self> {
        let folder = std::path::absolute(destination).at_path(destination)?.with_file_name("");
        let draft = Self::claim_in(&folder).at_path(destination)?;
        File::create_new(&draft.path).at_path(destination)?;
        Ok(draft)
    }

    pub fn folder_in(folder: &Path) -> Result<Self> {
        let draft = Self::claim_in(folder).at_path(folder)?;
        fs::create_dir(&draft.path).at_path(folder)?;
        Ok(draft)
    }

    fn claim_in(folder: &Path) -> std::io::Result<Self> {
        let parents = NewFolders::down_to(folder)?;
        sweep(folder);
        let mut name = tempfile::Builder::new();
        let claim =
            name.prefix(STAGING_PREFIX).suffix(CLAIM_ENDING).make_in(folder, |claim| File::create_new(claim))?;
        let (claim, path) = claim.keep()?;
        let draft = Self { path: path.with_extension(""), claim, _parents: parents };
        // Where the file system has no locks, nothing counts as abandoned either.
        let _ = draft.claim.lock();
        draft.claim.set_len(1)?;
        Ok(draft)
    }

    /// Waits until no other program holds the lock for this file. None where no lock can be made, as in a read-only folder.
    pub async fn lock_for(file: &Path, job: &Job) -> Result<Option<Self>> {
        let file = dunce::canonicalize(file).or_else(|_| std::path::absolute(file)).at_path(file)?;
        let name = sha256(file.file_name().unwrap_or_default().as_encoded_bytes());
        let path = file.with_file_name(format!("{STAGING_PREFIX}{}", &name[..16]));
        let lock = with_ending(&path, CLAIM_ENDING);
        let Ok(parents) = NewFolders::down_to(&file.with_file_name("")) else { return Ok(None) };
        loop {
            let Ok(claim) = File::options().append(true).read(true).create(true).open(&lock) else { return Ok(None) };
            // The last holder removes the file, so the one that was opened may no longer be the lock.
            let is_current = || {
                let opened = claim.try_clone().and_then(same_file::Handle::from_file);
                opened.is_ok_and(|opened| same_file::Handle::from_path(&lock).is_ok_and(|named| named == opened))
            };
            if !matches!(claim.try_lock(), Err(fs::TryLockError::WouldBlock)) && is_current() {
                let _ = claim.set_len(1);
                return Ok(Some(Self { path, claim, _parents: parents }));
            }
            job.begin(localised!("Waiting for another program", "正在等待另一个程序"), 0);
            job.advance(0)?;
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Puts the file in place of any that is there.
    pub fn replace(self, destination: &Path) -> Result<()> {
        self.commit(destination, |draft| draft.persist(destination))
    }

    /// Fails if a file is there.
    pub fn publish(self, destination: &Path) -> Result<()> {
        self.commit(destination, |draft| draft.persist_noclobber(destination))
    }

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
        // What cannot be put back may be the only copy, and stays.
        if swap::conclude(&self.path).is_ok() {
            let _ = fs::remove_dir_all(&self.path);
            for ending in ["", "-wal", "-shm", "-journal", CLAIM_ENDING] {
                let _ = fs::remove_file(with_ending(&self.path, ending));
            }
        }
    }
}

pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// Removes the drafts whose claim no living program holds.
pub(crate) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_str().is_some_and(|name| name.starts_with(STAGING_PREFIX) && name.ends_with(CLAIM_ENDING))
            && let Ok(claim) = File::options().write(true).open(entry.path())
            && claim.try_lock().is_ok()
            && claim.metadata().is_ok_and(|claim| claim.len() > 0)
        {
            drop(StagedPath { path: entry.path().with_extension(""), claim, _parents: NewFolders::default() });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_drafts_of_dead_programs_are_swept() {
        let folder = tempfile::tempdir().unwrap();
        let [living, dead] = [(); 2].map(|()| StagedPath::folder_in(folder.path()).unwrap());
        dead.claim.unlock().unwrap();
        drop(StagedPath::file_beside(&folder.path().join("next")).unwrap());
        assert_eq!([&living, &dead].map(|draft| draft.path().exists()), [true, false]);

        drop((living, dead));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
