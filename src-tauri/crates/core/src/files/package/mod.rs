//! A package: the files of an export, a report or a generated set while they are being written.
//!
//! Every file is written through it, so it can hash and list them all, and keep them inside the folder.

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
use crate::files::names::CaselessHash;
use crate::files::text::numbers::restored;
pub(crate) use checksums::Checksums;
use flags::FLAGS_FILE;
pub(crate) use flags::Flags;
pub use listing::FileGroup;
use listing::Listing;

const BUFFER_BYTES: usize = 64 << 10;

/// A folder of output that is being written. In a preview it has no folder, and only lists what would be written.
#[derive(Default)]
pub(crate) struct Package {
    folder: Option<PathBuf>,
    /// The files that are still being appended to, by path. In a preview they have no writer.
    open_files: BTreeMap<String, Option<BufWriter<HashingFile>>>,
    /// Whether the folder gets no list of its contents, because it has to equal another folder.
    pub is_unlisted: bool,
    /// Written to their own file by `close_files`, unless none is set.
    pub flags: Flags,
    pub(crate) listing: Listing,
    /// The SHA-256 of each finished file, by path.
    pub(crate) checksums: Checksums,
    /// By sample: the SHA-256 of each source image that is written in another form than a plain copy.
    pub(crate) converted_images: Checksums,
    /// By path: the SHA-256 of each image of the earlier output that another workspace may be reading. An entry is
    /// removed when the same image is written again at the same path.
    images_in_use: HashMap<CaselessHash, CaselessHash>,
}

/// A file that is hashed as it is written.
struct HashingFile {
    file: File,
    path: PathBuf,
    hasher: Sha256,
}

impl Write for HashingFile {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.hasher.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.file.flush()
    }
}

impl Package {
    pub(crate) fn new(folder: Option<PathBuf>, images_in_use: HashMap<CaselessHash, CaselessHash>) -> Self {
        Self { folder, images_in_use, ..Self::default() }
    }

    /// The warning that another workspace would lose images, if it would. Ask only after everything is written.
    pub(crate) fn images_in_use_warning(&self) -> Option<Localised> {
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

    /// A folder for temporary files.
    pub fn scratch(&self) -> PathBuf {
        self.folder.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, Path::to_owned)
    }

    /// Writes a whole file. `path` is relative to the folder, with `/` between its parts.
    pub fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.write_bytes(path, &with_exact_numbers(path, content.as_ref()))
    }

    /// As `write`, for content that has to stay exactly as it is.
    pub fn write_bytes(&mut self, path: &str, content: &[u8]) -> Result<()> {
        self.listing.add_file(path, content);
        let Some(mut file) = self.create(path)? else { return Ok(()) };
        file.write_all(content).at_path(&file.path)?;
        self.finish(path, file).map(drop)
    }

    /// Copies a file in, and returns its SHA-256. None in a preview.
    pub fn copy(&mut self, path: &str, source: &Path) -> Result<Option<String>> {
        self.listing.add_file(path, &[]);
        let Some(mut file) = self.create(path)? else { return Ok(None) };
        let mut source = BufReader::with_capacity(BUFFER_BYTES, open_file(source).at_path(source)?);
        std::io::copy(&mut source, &mut file).at_path(&file.path)?;
        self.finish(path, file).map(Some)
    }

    /// Appends to a file, which is created on the first call and stays open until `close_files`.
    pub fn append(&mut self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let content = with_exact_numbers(path, content.as_ref());
        if self.open_files.contains_key(path) {
            self.listing.append(path, &content);
        } else {
            self.listing.add_file(path, &content);
            let writer = self.create(path)?.map(|file| BufWriter::with_capacity(BUFFER_BYTES, file));
            self.open_files.insert(path.to_owned(), writer);
        }
        let Some(Some(writer)) = self.open_files.get_mut(path) else { return Ok(()) };
        writer.write_all(&content).at_path(Path::new(path))
    }

    /// Appends one line of JSONL.
    pub fn append_line(&mut self, path: &str, row: &impl Serialize) -> Result<()> {
        self.append(path, to_json(row) + "\n")
    }

    /// Writes the flags and finishes the open files. Nothing may be appended to those afterwards.
    pub fn close_files(&mut self) -> Result<()> {
        let flags = std::mem::take(&mut self.flags);
        if flags != Flags::default() {
            self.write(FLAGS_FILE, pretty(&flags))?;
        }
        for (path, writer) in std::mem::take(&mut self.open_files) {
            if let Some(writer) = writer {
                let file = writer.into_inner().at_path(Path::new(&path))?;
                self.finish(&path, file)?;
            }
        }
        Ok(())
    }

    /// Appends a line for each finished file, made from its path and SHA-256.
    pub(crate) fn append_checksums(&mut self, path: &str, line: impl Fn(&str, &str) -> String) -> Result<()> {
        let checksums = std::mem::take(&mut self.checksums);
        let appended = checksums.each(|file, sha256| self.append(path, line(file, sha256)));
        self.checksums = checksums;
        appended
    }

    /// Creates a file. None in a preview. Every file is created here, so no format can write outside the folder.
    fn create(&mut self, path: &str) -> Result<Option<HashingFile>> {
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
                create_parent_folder(&path)?;
                File::create(&path)
            }
            created => created,
        };
        Ok(Some(HashingFile { file: file.at_path(&path)?, path, hasher: Sha256::new() }))
    }

    /// Records the SHA-256 of a file that is complete, and returns it.
    fn finish(&mut self, path: &str, file: HashingFile) -> Result<String> {
        let sha256 = hex::encode(file.hasher.finalize());
        if self.images_in_use.get(&path.into()) == Some(&(&sha256).into()) {
            self.images_in_use.remove(&path.into());
        }
        self.checksums.add(path, sha256.clone(), &self.scratch())?;
        Ok(sha256)
    }
}

/// The content with each of a source's numbers written as the source had it. See `text::numbers`.
///
/// This applies to every file that holds JSON, which PaddleOCR's Label.txt does too.
fn with_exact_numbers<'a>(path: &str, content: &'a [u8]) -> Cow<'a, [u8]> {
    let holds_json = [".json", ".jsonl", "/Label.txt"].iter().any(|ending| path.ends_with(ending));
    if holds_json
        && let Ok(text) = simdutf8::basic::from_utf8(content)
        && let Cow::Owned(json) = restored(text)
    {
        return json.into_bytes().into();
    }
    content.into()
}
