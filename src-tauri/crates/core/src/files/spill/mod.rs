//! Spilling to disk: data that waits in a temporary file, so that memory does not grow with the size of a set.
//!
//! `SpillFile` holds the bytes. `DiskVec` keeps records in one by index, and `SpilledChunks` keeps them in order.

mod chunks;
mod disk_vec;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock, RwLockReadGuard, RwLockWriteGuard};

pub(crate) use chunks::SpilledChunks;
pub(crate) use disk_vec::{DiskVec, Spillable};

use crate::base::error::{AtPath, Error, Result};

/// This much is buffered in memory, so a small job never reaches the disk.
const BUFFER_BYTES: usize = 1 << 20;

/// An append-only temporary file. Clones share it, and several threads can read it at once.
///
/// The file has no name, so nothing is left of it however the program ends.
#[derive(Clone)]
pub(crate) struct SpillFile(Arc<RwLock<SpillState>>);

struct SpillState {
    folder: PathBuf,
    /// Created when the buffer first overflows.
    file: Option<File>,
    bytes_on_disk: u64,
    /// The bytes that follow those on disk.
    buffer: Vec<u8>,
    /// The first write error. Every later read returns it.
    failure: Option<Error>,
}

/// Where one record is in a `SpillFile`.
#[derive(Clone, Copy)]
struct Span {
    start: u64,
    length: NonZeroUsize,
}

impl SpillFile {
    fn in_folder(folder: PathBuf) -> Self {
        let contents = SpillState { folder, file: None, bytes_on_disk: 0, buffer: Vec::new(), failure: None };
        Self(Arc::new(RwLock::new(contents)))
    }

    /// A file on the disk that has to hold the workspace anyway, since the system's temporary folder may be in memory.
    pub fn near(workspace: Option<&Path>) -> Self {
        let workspace = workspace.and_then(|file| std::path::absolute(file).ok());
        let existing = workspace.iter().flat_map(|file| file.ancestors()).find(|folder| folder.is_dir());
        Self::in_folder(existing.map_or_else(std::env::temp_dir, Path::to_owned))
    }

    /// Runs blocking work that appends to this file, and fails if an append did.
    ///
    /// The write error replaces the work's own result, so a full disk is never taken for a broken line to skip.
    pub fn filled_by<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = tokio::task::block_in_place(work);
        self.check_writes()?;
        result
    }

    fn check_writes(&self) -> Result<()> {
        self.contents().failure.clone().map_or(Ok(()), Err)
    }

    /// None for an empty record.
    fn append(&self, record: &[u8]) -> Option<Span> {
        let mut contents = self.contents_mut();
        let start = contents.bytes_on_disk + contents.buffer.len() as u64;
        contents.buffer.extend_from_slice(record);
        if contents.buffer.len() > BUFFER_BYTES {
            contents.flush();
        }
        Some(Span { start, length: NonZeroUsize::new(record.len())? })
    }

    fn read(&self, span: Span) -> Result<Vec<u8>> {
        self.check_writes()?;
        let mut record = vec![0; span.length.get()];
        let read = self.reader(span).read_exact(&mut record);
        read.at_path(&self.contents().folder)?;
        Ok(record)
    }

    fn reader(&self, Span { start, length }: Span) -> SpanReader<'_> {
        SpanReader { file: self, unread: start..start + length.get() as u64 }
    }

    fn contents(&self) -> RwLockReadGuard<'_, SpillState> {
        self.0.read().expect("bytes are only copied under the lock")
    }

    fn contents_mut(&self) -> RwLockWriteGuard<'_, SpillState> {
        self.0.write().expect("bytes are only copied under the lock")
    }
}

impl SpillState {
    /// Empties the buffer even if it cannot be written, so that memory stays bounded until the failure is noticed.
    fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure = self.write_buffer().at_path(&self.folder).err();
        }
        self.bytes_on_disk += self.buffer.len() as u64;
        self.buffer.clear();
    }

    fn write_buffer(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(&self.folder)?),
        };
        file.seek(SeekFrom::End(0))?;
        file.write_all(&self.buffer)
    }

    fn read_at(&self, offset: u64, bytes: &mut [u8]) -> io::Result<usize> {
        if let Some(in_buffer) = offset.checked_sub(self.bytes_on_disk) {
            return (&self.buffer[in_buffer as usize..]).read(bytes);
        }
        let file = self.file.as_ref().ok_or(io::ErrorKind::NotFound)?;
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(file, bytes, offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(file, bytes, offset)?;
        Ok(count)
    }
}

/// Streams the bytes of one `Span`.
struct SpanReader<'a> {
    file: &'a SpillFile,
    unread: Range<u64>,
}

impl Read for SpanReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let wanted = (self.unread.end - self.unread.start).min(bytes.len() as u64) as usize;
        let count = self.file.contents().read_at(self.unread.start, &mut bytes[..wanted])?;
        self.unread.start += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_fails_the_work_that_seemed_to_go_well() {
        let folder = tempfile::tempdir().unwrap();
        let file = SpillFile::in_folder(folder.path().join("gone"));
        let result = file.filled_by(|| {
            file.append(&vec![b'x'; BUFFER_BYTES + 1]);
            Ok(())
        });
        assert!(result.unwrap_err().message.en.contains("gone"));
    }
}
