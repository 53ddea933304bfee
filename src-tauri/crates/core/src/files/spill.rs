//! Records that wait on disk, so that memory does not grow with their number.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::{AtPath, Result};

/// Its file has no name, so nothing is left of it however the program ends.
pub(crate) struct Spool<T> {
    file: Option<(File, PathBuf)>,
    pieces: Vec<Range<u64>>,
    records: PhantomData<T>,
}

impl<T> Default for Spool<T> {
    fn default() -> Self {
        Self { file: None, pieces: Vec::new(), records: PhantomData }
    }
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    /// Adds one piece. The first says in which folder the file lies.
    pub fn put(&mut self, folder: &Path, records: impl IntoIterator<Item = T>) -> Result<()> {
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, &record).at_path(folder)?;
            lines.push(b'\n');
        }
        if lines.is_empty() {
            return Ok(());
        }
        let (file, _) = match &mut self.file {
            Some(made) => made,
            none => none.insert((tempfile::tempfile_in(folder).at_path(folder)?, folder.to_owned())),
        };
        let start = self.pieces.last().map_or(0, |last| last.end);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.write_all(&lines)).at_path(folder)?;
        self.pieces.push(start..start + lines.len() as u64);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    /// The records of the piece that was put at this turn. Several can be read side by side.
    pub fn piece(&self, turn: usize) -> impl Iterator<Item = Result<T>> {
        self.file.iter().flat_map(move |(file, folder)| {
            let lines = BufReader::new(FileSlice { file, left: self.pieces[turn].clone() }).lines();
            lines.map(|line| serde_json::from_str(&line.at_path(folder)?).at_path(folder))
        })
    }
}

/// A part of a file, which several threads can read at once.
pub(crate) struct FileSlice<'a> {
    pub file: &'a File,
    pub left: Range<u64>,
}

impl Read for FileSlice<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let wanted = (self.left.end - self.left.start).min(buffer.len() as u64) as usize;
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, &mut buffer[..wanted], self.left.start)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, &mut buffer[..wanted], self.left.start)?;
        self.left.start += count as u64;
        Ok(count)
    }
}
