//! Files that list images, one to a row: which they are, their split, and where their images lie.

use std::path::Path;

use super::table::Sheet;
use super::{Entry, Input, Intake};
use crate::base::error::{Error, Result};
use crate::base::message::{Notices, localised};
use crate::files::folders::total_size;
use crate::files::image_places::{is_url, resolve};
use crate::files::paths::{file_at, is_from_elsewhere, tidy, without_extension};
use crate::files::text::{has_extension, read_start};
use crate::files::values::Row;

pub(super) const SPLIT: &str = "split";

/// The words by which `datasets` tells a split.
pub(super) fn split_named(word: &str) -> Option<&'static str> {
    match word.to_ascii_lowercase().as_str() {
        "train" | "training" => Some("train"),
        "validation" | "valid" | "dev" | "val" => Some("validation"),
        "test" | "testing" | "eval" | "evaluation" => Some("test"),
        _ => None,
    }
}

/// The last such word in a path counts.
pub(super) fn split_in(path: &str) -> Option<&'static str> {
    path.rsplit(|c: char| "/-._ ".contains(c) || c.is_ascii_digit()).find_map(split_named)
}

/// In lower case.
pub(super) fn start_of(input: &Input, file: &str) -> String {
    read_start(&input.root.join(file)).unwrap_or_default().to_lowercase()
}

/// The files whose start passes the test. A run's files and an export's report may quote anything, and are left out.
pub(super) fn starting<'a>(
    input: &'a Input,
    extensions: &'a [&str],
    test: fn(&str) -> bool,
) -> impl Iterator<Item = &'a str> {
    input.files.iter().map(String::as_str).filter(move |file| {
        has_extension(Path::new(file), extensions)
            && !file.starts_with("runs/")
            && !file.ends_with("_predictions.jsonl")
            && *file != "export.json"
            && test(&start_of(input, file))
    })
}

/// The files to read: the one that was named, whatever it is called, or those found in the folder.
pub(super) fn begin<'a>(
    input: &'a Input,
    intake: &mut Intake,
    found: impl Iterator<Item = &'a str>,
    none: Error,
) -> Result<Vec<Listing<'a>>> {
    let files: Vec<&str> =
        if input.is_folder { found.collect() } else { input.files.iter().map(String::as_str).collect() };
    if files.is_empty() {
        return Err(none.at(&input.request.path));
    }
    let paths: Vec<_> = files.iter().map(|file| input.root.join(file)).collect();
    paths.iter().for_each(|path| intake.reader.uses(path));
    intake.reader.job.begin(localised!("Reading labels", "正在读取标注"), total_size(&paths));
    Ok(files.into_iter().map(|file| Listing { input, file }).collect())
}

pub(super) struct Listing<'a> {
    pub input: &'a Input<'a>,
    /// From the root.
    pub file: &'a str,
}

impl Listing<'_> {
    pub fn path(&self) -> std::path::PathBuf {
        self.input.root.join(self.file)
    }

    /// Takes an entry from each record of JSON or JSONL.
    pub fn read_rows(
        &self,
        intake: &mut Intake,
        mut entry_of: impl FnMut(Row, &str, &mut Notices) -> Result<Entry>,
    ) -> Result<()> {
        let Intake { reader, take } = intake;
        reader.rows(&self.path(), |row, place, notices| take(self.in_split(entry_of(row, place, notices)?), place))
    }

    /// The same from each row of a CSV file.
    pub fn read_cells(
        &self,
        intake: &mut Intake,
        mut entry_of: impl FnMut(Row, &str, &mut Notices) -> Result<Entry>,
    ) -> Result<()> {
        let Sheet { columns, rows, .. } = Sheet::read(&self.path(), None, &[], &mut intake.reader.notices)?;
        // An empty cell must not make another column the label's.
        let whole = |mut row: Row| columns.iter().map(|name| (name.clone(), row.remove(name).into())).collect();
        for (place, row) in rows {
            intake.reader.job.advance(0)?;
            let entry = row.and_then(|row| entry_of(whole(row), &place, &mut intake.reader.notices));
            self.take(entry, &place, intake)?;
        }
        Ok(())
    }

    /// Takes a row's entry, or reports the row.
    pub fn take(&self, entry: Result<Entry>, place: &str, intake: &mut Intake) -> Result<()> {
        match entry {
            Ok(entry) => (intake.take)(self.in_split(entry), place),
            Err(error) => intake.reader.broken(error.at(place)),
        }
    }

    /// A row that names no split is in its file's.
    fn in_split(&self, mut entry: Entry) -> Entry {
        if let Some(split) = split_in(without_extension(self.file)) {
            entry.attributes.entry(SPLIT.into()).or_insert_with(|| split.into());
        }
        entry
    }

    /// The path from the root to the image that is meant, or to where it should be. It may lie in one of `folders`.
    pub fn locate(&self, written: &str, folders: &[&str]) -> String {
        let found = |guess: String| file_at(&self.input.root, &guess);
        let beside = |path: &str| tidy(&format!("{}/../{path}", self.file));
        let path = tidy(written);
        if is_url(written) || written.starts_with("data:") || (is_from_elsewhere(&path) && !path.starts_with("../")) {
            let near = beside(&resolve(&self.path().with_file_name(""), written));
            return found(near).unwrap_or_else(|| written.to_owned());
        }
        let within = folders.iter().chain(&["images", ".."]).map(|folder| beside(&format!("{folder}/{path}")));
        [beside(&path), path.clone()].into_iter().chain(within).find_map(found).unwrap_or_else(|| beside(&path))
    }
}
