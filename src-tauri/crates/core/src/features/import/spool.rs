//! Where what has been read waits until all of it is checked, so that an import's memory does not grow with its texts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

use crate::base::error::{AtPath, Error, Result};
use crate::files::spill::FileSlice;

/// A small import never reaches the disk.
const HELD_BYTES: usize = 1 << 20;

/// Records end to end. The file has no name, so it goes with the program however that ends.
#[derive(Clone)]
pub(super) struct Spool(Arc<RwLock<SpillFile>>);

struct SpillFile {
    folder: PathBuf,
    file: Option<File>,
    filed: u64,
    /// What comes after the file.
    held: Vec<u8>,
    failure: Option<Error>,
}

/// Of a record on the tape.
#[derive(Clone, Copy)]
pub(super) struct Place {
    start: u64,
    length: NonZeroUsize,
}

impl SpillFile {
    fn append(&mut self, record: &str) -> Option<Place> {
        let start = self.filed + self.held.len() as u64;
        self.held.extend_from_slice(record.as_bytes());
        if self.held.len() > HELD_BYTES {
            if self.failure.is_none() {
                self.failure = self.file_held().at_path(&self.folder).err();
            }
            self.filed += self.held.len() as u64;
            self.held.clear();
        }
        Some(Place { start, length: NonZeroUsize::new(record.len())? })
    }

    fn file_held(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.folder)?),
        };
        file.seek(SeekFrom::End(0))?;
        file.write_all(&self.held)
    }

    fn read(&self, Place { start, length }: Place) -> Result<Vec<u8>> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let mut record = vec![0; length.get()];
        let read = match self.file.as_ref().filter(|_| start < self.filed) {
            Some(file) => FileSlice { file, left: start..self.filed }.read_exact(&mut record),
            None => (&self.held[(start - self.filed) as usize..]).read_exact(&mut record),
        };
        read.map(|()| record).at_path(&self.folder)
    }
}

impl Spool {
    /// On the disk that has to hold the workspace anyway, since the system's temporary folder may be memory.
    pub fn near(workspace: Option<&Path>) -> Self {
        let workspace = workspace.and_then(|file| std::path::absolute(file).ok());
        let above = workspace.iter().flat_map(|file| file.ancestors()).find(|folder| folder.is_dir());
        let folder = above.map_or_else(std::env::temp_dir, Path::to_owned);
        Self(Arc::new(RwLock::new(SpillFile { folder, file: None, filed: 0, held: Vec::new(), failure: None })))
    }

    /// A full disk ends the reading with its own error, and is never taken for a broken line that may be skipped.
    pub fn filled_by<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = tokio::task::block_in_place(read);
        self.tape().failure.clone().map_or(outcome, Err)
    }

    /// An empty record has no place.
    pub fn append(&self, record: &str) -> Option<Place> {
        self.tape_mut().append(record)
    }

    pub fn read(&self, place: Place) -> Result<Vec<u8>> {
        self.tape().read(place)
    }

    #[cfg(test)]
    pub fn filed(&self) -> u64 {
        self.tape().filed
    }

    fn tape(&self) -> RwLockReadGuard<'_, SpillFile> {
        self.0.read().expect("bytes are only copied under the lock")
    }

    fn tape_mut(&self) -> RwLockWriteGuard<'_, SpillFile> {
        self.0.write().expect("bytes are only copied under the lock")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spool_that_cannot_be_written_fails_the_reading_that_seemed_to_go_well() {
        let (spool, folder) = (Spool::near(None), tempfile::tempdir().unwrap());
        spool.tape_mut().folder = folder.path().join("gone");
        let reading = spool.filled_by(|| {
            spool.append(&"x".repeat(HELD_BYTES + 1));
            Ok(())
        });
        assert!(reading.unwrap_err().message.en.contains("gone"));
    }
}
