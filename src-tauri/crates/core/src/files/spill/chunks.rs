//! Chunks of records in a spill file, each read back as a stream.

use std::io::{BufRead, BufReader};
use std::marker::PhantomData;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Span, SpillFile};
use crate::base::error::{AtPath, Result};

pub(crate) struct SpilledChunks<T> {
    file: Option<SpillFile>,
    chunks: Vec<Span>,
    records: PhantomData<T>,
}

impl<T> Default for SpilledChunks<T> {
    fn default() -> Self {
        Self { file: None, chunks: Vec::new(), records: PhantomData }
    }
}

impl<T: Serialize + DeserializeOwned> SpilledChunks<T> {
    /// Adds one chunk, unless it is empty. The first call's `folder` is where the file goes.
    pub fn put(&mut self, folder: &Path, records: impl IntoIterator<Item = T>) -> Result<()> {
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, &record).at_path(folder)?;
            lines.push(b'\n');
        }
        let file = self.file.get_or_insert_with(|| SpillFile::in_folder(folder.to_owned()));
        self.chunks.extend(file.append(&lines));
        file.check_writes()
    }

    /// The number of chunks.
    pub fn len(&self) -> usize {
        self.chunks.len()
    }

    /// The records of one chunk. Several chunks can be read side by side.
    pub fn chunk(&self, index: usize) -> impl Iterator<Item = Result<T>> {
        self.file.iter().flat_map(move |file| {
            let folder = file.contents().folder.clone();
            let lines = BufReader::new(file.reader(self.chunks[index])).lines();
            lines.map(move |line| serde_json::from_str(&line.at_path(&folder)?).at_path(&folder))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_come_back_from_the_disk_and_from_the_buffer() {
        let folder = tempfile::tempdir().unwrap();
        let records = |chunk: usize| (0..400).map(move |row| format!("{chunk}\n{row} 行").repeat(100));
        let mut chunks = SpilledChunks::default();
        for chunk in 0..4 {
            chunks.put(folder.path(), records(chunk)).unwrap();
        }
        let contents = chunks.file.as_ref().unwrap().contents();
        assert!(contents.bytes_on_disk > 0);
        assert!(!contents.buffer.is_empty());
        drop(contents);
        for chunk in 0..4 {
            assert!(chunks.chunk(chunk).map(Result::unwrap).eq(records(chunk)));
        }
    }
}
