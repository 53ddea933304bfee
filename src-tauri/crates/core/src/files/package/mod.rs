//! The files of an export while they are being written.

mod checksums;
mod flags;
mod listing;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufReader, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::base::error::{AtPath, Result, input_error};
use crate::base::json::{pretty, to_json};
use crate::base::message::{Localised, localised};
use crate::files::folders::create_parent_folder;
use crate::files::live_files::open_file;
use crate::files::names::Fingerprint;
use crate::files::text::numbers::restored;
pub(crate) use checksums::Checksums;
use flags::FLAGS_FILE;
pub(crate) use flags::Flags;
pub use listing::FileGroup;
use listing::Listing;

const BUFFER_BYTES: usize = 64 << 10;

/// With no folder it writes nothing, which is how a preview counts.
#[derive(Default)]
pub(crate) struct Package {
    folder: Option<PathBuf>,
    growing: BTreeMap<String, Option<BufWriter<Summed>>>,
    /// Written when the files are closed, if there is any to set.
    pub flags: Flags,
    pub(crate) listing: Listing,
    /// Of the files that are finished.
    pub(crate) checksums: Checksums,
    /// Of the source images that it holds in another form than a copy, by sample.
    pub(crate) converted_images: Checksums,
    /// The earlier output's images that another workspace may be reading, until each is written again as it was.
    images_in_use: HashMap<Fingerprint, Fingerprint>,
}

/// A file that is hashed as it is written.
struct Summed {
    file: File,
    path: PathBuf,
    hasher: Sha256,
}

impl Write for Summed {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.file.write(bytes).inspect(|&count| self.hasher.update(&bytes[..count]))
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.file.flush()
    }
}

impl Package {
    pub(crate) fn new(folder: Option<PathBuf>, images_in_use: HashMap<Fingerprint, Fingerprint>) -> Self {
        Self { folder, images_in_use, ..Self::default() }
    }

    /// Once everything is written: the warning that another workspace would lose images, if it would.
    pub(crate) fn takes_images_in_use(&self) -> Option<Localised> {
        let count = self.images_in_use.len();
        (count > 0).then(|| {
            localised!(
                "Another workspace has imported this folder and reads its images here. Writing here would delete or change some ({count} in all).",
                "另一个工作区导入了该文件夹，并从中读取图片。在此写入会删除或改动其中一些图片（共 {count} 张）。"
            )
        })
    }

    pub fn is_preview(&self) -> bool {
        self.folder.is_none()
    }

    /// A folder for what has to wait on disk.
    pub fn scratch(&self) -> PathBuf {
        self.folder.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, Path::to_owned)
    }

    pub fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let content = with_numbers(path, content.as_ref());
        self.listing.note(path, true, content.as_ref());
        let Some(mut file) = self.create(path)? else { return Ok(()) };
        file.write_all(content.as_ref()).at_path(&file.path)?;
        self.finish(path, file).map(drop)
    }

    /// Gives the SHA-256 of the copy.
    pub fn copy(&mut self, path: &str, source: &Path) -> Result<Option<String>> {
        self.listing.note(path, true, &[]);
        let Some(mut file) = self.create(path)? else { return Ok(None) };
        let mut source = BufReader::with_capacity(BUFFER_BYTES, open_file(source).at_path(source)?);
        std::io::copy(&mut source, &mut file).at_path(&file.path)?;
        self.finish(path, file).map(Some)
    }

    pub fn append(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let (content, is_new) = (with_numbers(path, content.as_ref()), !self.growing.contains_key(path));
        self.listing.note(path, is_new, content.as_ref());
        if is_new {
            let file = self.create(path)?.map(|file| BufWriter::with_capacity(BUFFER_BYTES, file));
            self.growing.insert(path.to_owned(), file);
        }
        let Some(Some(writer)) = self.growing.get_mut(path) else { return Ok(()) };
        writer.write_all(content.as_ref()).at_path(Path::new(path))
    }

    pub fn append_line(&mut self, path: &str, row: &impl Serialize) -> Result<()> {
        self.append(path, to_json(row) + "\n")
    }

    /// Nothing is appended to them after this.
    pub fn close_files(&mut self) -> Result<()> {
        let flags = std::mem::take(&mut self.flags);
        if flags != Flags::default() {
            self.write(FLAGS_FILE, pretty(&flags))?;
        }
        let mut open = std::mem::take(&mut self.growing).into_iter().filter_map(|(path, writer)| Some((path, writer?)));
        open.try_for_each(|(path, writer)| self.finish(&path, writer.into_inner().at_path(Path::new(&path))?).map(drop))
    }

    /// Appends a line for each finished file, made from its path and SHA-256.
    pub(crate) fn append_checksums(&mut self, path: &str, line: impl Fn(&str, &str) -> String) -> Result<()> {
        let checksums = std::mem::take(&mut self.checksums);
        let appended = checksums.each(|file, sha256| self.append(path, line(file, sha256)));
        self.checksums = checksums;
        appended
    }

    /// Every file passes here, so no format can write outside the folder.
    fn create(&mut self, path: &str) -> Result<Option<Summed>> {
        if !Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(input_error!(
                "`{path}` would lie outside the folder, so nothing was written. Rename it at its source.",
                "`{path}` 会落在目标文件夹之外，因此未写入任何内容。请在源数据中改名。"
            ));
        }
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(path)) else {
            // A preview has no content to compare, so it goes by the name.
            self.images_in_use.remove(&path.into());
            return Ok(None);
        };
        let file = match File::create(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                create_parent_folder(&path).map(|()| File::create(&path))?
            }
            created => created,
        };
        Ok(Some(Summed { file: file.at_path(&path)?, path, hasher: Sha256::new() }))
    }

    fn finish(&mut self, path: &str, file: Summed) -> Result<String> {
        let sha256 = hex::encode(file.hasher.finalize());
        if self.images_in_use.get(&path.into()) == Some(&(&sha256).into()) {
            self.images_in_use.remove(&path.into());
        }
        self.checksums.add(path, sha256.clone(), &self.scratch()).map(|()| sha256)
    }
}

/// A source's numbers get their digits back in any file that holds JSON, as PaddleOCR's Label.txt does too.
fn with_numbers<'a>(path: &str, content: &'a [u8]) -> Cow<'a, [u8]> {
    let holds_json = [".json", ".jsonl", "/Label.txt"].iter().any(|ending| path.ends_with(ending));
    match holds_json.then(|| simdutf8::basic::from_utf8(content).ok().map(restored)).flatten() {
        Some(Cow::Owned(json)) => json.into_bytes().into(),
        _ => content.into(),
    }
}
