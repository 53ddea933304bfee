//! The files of an export while they are being written.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{AtPath, Result};
use crate::log::to_json;

/// With no folder it writes nothing, which is how a preview counts.
#[derive(Default)]
pub(crate) struct Package {
    folder: Option<PathBuf>,
    growing: BTreeMap<PathBuf, BufWriter<File>>,
}

impl Package {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder: Some(folder), growing: BTreeMap::new() }
    }

    pub fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let Some(file) = self.place(path)? else { return Ok(()) };
        std::fs::write(&file, content).at_path(&file)
    }

    /// Gives the SHA-256 of the copy.
    pub fn copy(&mut self, path: &str, source: &Path) -> Result<Option<String>> {
        let Some(file) = self.place(path)? else { return Ok(None) };
        let (mut from, mut to) = (File::open(source).at_path(source)?, File::create(&file).at_path(&file)?);
        std::io::copy(&mut from, &mut to).and_then(|_| crate::model::file_sha256(&file)).map(Some).at_path(&file)
    }

    pub fn append(&mut self, path: &str, text: &str) -> Result<()> {
        let Some(file) = self.folder.as_ref().map(|folder| folder.join(path)) else { return Ok(()) };
        let writer = match self.growing.entry(file.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(new) => {
                new.insert(BufWriter::new(make_room(&file).and_then(|()| File::create(&file).at_path(&file))?))
            }
        };
        writer.write_all(text.as_bytes()).at_path(&file)
    }

    pub fn append_line(&mut self, path: &str, row: &impl Serialize) -> Result<()> {
        self.append(path, &(to_json(row) + "\n"))
    }

    /// Nothing is appended after this.
    pub fn close_files(&mut self) -> Result<()> {
        std::mem::take(&mut self.growing).into_iter().try_for_each(|(file, mut writer)| writer.flush().at_path(&file))
    }

    pub fn checksums(&self) -> Result<BTreeMap<String, String>> {
        self.folder.as_deref().map_or(Ok(BTreeMap::new()), super::target::checksums)
    }

    fn place(&self, path: &str) -> Result<Option<PathBuf>> {
        self.folder.as_ref().map(|folder| folder.join(path)).map(|file| make_room(&file).map(|()| file)).transpose()
    }
}

pub(super) fn make_room(file: &Path) -> Result<()> {
    file.parent().map_or(Ok(()), |folder| std::fs::create_dir_all(folder).at_path(folder))
}
