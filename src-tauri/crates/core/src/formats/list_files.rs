//! Reading files that list images, one to a row: finding those files, and each row's split and image.

use std::path::Path;

use super::columns::LABEL_COLUMNS;
use super::reading::{Entry, EntrySink, ImageSearch, Input, LabelPlace};
use super::table::{ParsedTable, TableMapping};
use crate::base::error::{Error, Result};
use crate::base::message::{Notices, localised};
use crate::files::folders::total_size;
use crate::files::paths::without_extension;
use crate::files::text::{has_extension, read_start};
use crate::files::values::Row;
use crate::model::splits::{SPLIT, split_named};

/// The split that a word in a path names. The last such word counts.
pub(super) fn split_in(path: &str) -> Option<&'static str> {
    path.rsplit(|c: char| "/-._ ".contains(c) || c.is_ascii_digit()).find_map(split_named)
}

/// The start of a file, in lower case.
pub(super) fn start_of(input: &Input, file: &str) -> String {
    read_start(&input.root.join(file)).unwrap_or_default().to_lowercase()
}

/// The files with one of these extensions whose start passes the test. A run's files and an export's report are left
/// out, since they may quote anything.
pub(super) fn starting<'a>(
    input: &'a Input,
    extensions: &'a [&str],
    test: fn(&str) -> bool,
) -> impl Iterator<Item = &'a str> {
    let passes = move |file: &&String| {
        has_extension(Path::new(file), extensions)
            && !file.starts_with("runs/")
            && !file.ends_with("_predictions.jsonl")
            && *file != "export.json"
            && test(&start_of(input, file))
    };
    let has_any = input.possible_lists().any(|file| passes(&file));
    let files = if has_any { &input.files[..] } else { &[] };
    files.iter().filter(passes).map(String::as_str)
}

/// Starts reading, and gives the files to read: the one that was named, whatever it is called, or else those `found` in
/// the folder. `none` is the error for a folder that has none.
pub(super) fn begin<'a>(
    input: &'a Input,
    sink: &mut EntrySink,
    found: impl Iterator<Item = &'a str>,
    none: Error,
) -> Result<Vec<ListFile<'a>>> {
    let files: Vec<&str> =
        if input.is_folder { found.collect() } else { input.files.iter().map(String::as_str).collect() };
    if files.is_empty() {
        return Err(none.at(input.options.path));
    }
    let paths: Vec<_> = files.iter().map(|file| input.root.join(file)).collect();
    for path in &paths {
        sink.reader.mark_used(path);
    }
    sink.reader.job.begin(localised!("Reading labels", "正在读取标注"), total_size(&paths));
    Ok(files.into_iter().map(|file| ListFile { input, file }).collect())
}

pub(super) struct ListFile<'a> {
    pub input: &'a Input<'a>,
    /// Its path from the root.
    pub file: &'a str,
}

impl ListFile<'_> {
    pub fn path(&self) -> std::path::PathBuf {
        self.input.root.join(self.file)
    }

    /// Makes an entry of each record of a JSON or JSONL file.
    pub fn read_rows(
        &self,
        sink: &mut EntrySink,
        mut entry_of: impl FnMut(Row, &str, &mut Notices) -> Result<Entry>,
    ) -> Result<()> {
        let EntrySink { reader, collector } = sink;
        reader.rows(&self.path(), |row, place, notices| {
            collector.add(self.in_split(entry_of(row, place, notices)?), place)
        })
    }

    /// Makes an entry of each row of a CSV file.
    pub fn read_cells(
        &self,
        sink: &mut EntrySink,
        mut entry_of: impl FnMut(Row, &str, &mut Notices) -> Result<Entry>,
    ) -> Result<()> {
        let table =
            ParsedTable::read(&self.path(), &TableMapping::default(), sink.reader.encoding, &mut sink.reader.notices)?;
        let asked = self.input.options.table.label_column();
        let label_column = asked.into_iter().chain(LABEL_COLUMNS).find_map(|name| table.column(name));
        let syntax = label_column.map(|column| table.label_syntax(column));
        let ParsedTable { columns, rows, .. } = table;
        // Every row gets every column, or an empty label would make another column the label's.
        let whole = |mut row: Row| columns.iter().map(|name| (name.clone(), row.remove(name).into())).collect();
        for (place, row) in rows {
            sink.reader.job.fail_if_cancelled()?;
            let entry = row.and_then(|row| entry_of(whole(row), &place, &mut sink.reader.notices));
            let label_place = syntax.clone().map(|syntax| LabelPlace::at(&place, syntax));
            self.take(entry.map(|entry| Entry { label_place, ..entry }), &place, sink)?;
        }
        Ok(())
    }

    /// Adds a row's entry to the sink, or reports the row as invalid.
    pub fn take(&self, entry: Result<Entry>, place: &str, sink: &mut EntrySink) -> Result<()> {
        match entry {
            Ok(entry) => sink.collector.add(self.in_split(entry), place),
            Err(error) => sink.reader.skip_or_fail(error.at(place)),
        }
    }

    /// Gives an entry that names no split the one that its file's path names.
    fn in_split(&self, mut entry: Entry) -> Entry {
        if let Some(split) = split_in(without_extension(self.file)) {
            entry.attributes.entry(SPLIT.into()).or_insert_with(|| split.into());
        }
        entry
    }

    /// The path from the root to the image that is meant, or to where it should be. It may lie in one of `folders`.
    pub fn locate(&self, written: &str, folders: &[&str]) -> String {
        ImageSearch::new(&self.input.root).locate_for_row(self.file, folders, written)
    }
}
