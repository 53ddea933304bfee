//! Hugging Face's imagefolder: a metadata file beside the images, in a folder for each split.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use serde_json::{Value, json};

use super::columns::{self, ATTRIBUTES, Columns, DESCRIPTION, FIELDS, IMAGE_COLUMNS, LABEL_COLUMNS};
use super::reading::{Entry, EntryImage, EntrySink, ImportAbilities, Importer, Input, MappableColumns};
use super::table::column_key;
use super::writing::{Exporter, Item, Purpose, RowContext, RowExporter, RowOutcome, RowWriter};
use super::{Format, FormatName, conversation, list_files};
use crate::base::error::{Error, Result, input_error};
use crate::base::json::{from_json, to_json};
use crate::base::message::{Notices, localised};
use crate::files::package::Package;
use crate::files::paths::last_part;
use crate::files::spill::SpilledChunks;
use crate::files::text::{has_extension, numbers};
use crate::files::values::Row;
use crate::model::splits::SPLIT;
use crate::model::stored::SourceFormat;

/// More rows than this wait in a spill file.
const ROWS_IN_MEMORY: usize = 200;

/// Matches a date. Arrow reads a column of such texts as times.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\d{4}-\d\d-\d\d([T ]\d\d(:\d\d){0,2}(Z|[+-]\d\d(:?\d\d)?)?)?$").expect("the pattern is valid")
});

pub(super) struct Imagefolder;

fn files<'a>(input: &'a Input) -> impl Iterator<Item = &'a str> {
    let is_metadata =
        |file: &&str| ["metadata.jsonl", "metadata.csv"].iter().any(|name| last_part(file).eq_ignore_ascii_case(name));
    input.files.iter().map(String::as_str).filter(is_metadata)
}

impl Format for Imagefolder {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Imagefolder.into(),
            name: "imagefolder",
            aliases: &["hf", "huggingface", "hf_imagefolder"],
            title: "Hugging Face imagefolder",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }

    fn exporter(&self) -> Option<Exporter> {
        let exporter = RowExporter::new(Purpose::Training, |context| Box::new(FolderWriter::new(context)));
        Some(Exporter::Rows(RowExporter { takes_pairs: true, takes_prompt: true, ..exporter }))
    }
}

impl Importer for Imagefolder {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { columns: MappableColumns::Label, ..ImportAbilities::default() }
    }

    /// Other tools' files have these names too, so the file must also have a column of images.
    fn recognises(&self, input: &Input) -> bool {
        let names_images = |start: String| ["filename", "image"].iter().any(|column| start.contains(column));
        files(input).any(|file| names_images(column_key(&list_files::start_of(input, file))))
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let none = input_error!(
            "there is no metadata.jsonl or metadata.csv here. Give the file that name, or choose it itself.",
            "这里没有 metadata.jsonl 或 metadata.csv。请将文件改为该名称，或直接选择该文件。"
        );
        for list in list_files::begin(input, sink, files(input), none)? {
            let entry_of = |mut row: Row, place: &str, notices: &mut Notices| {
                let path = list.locate(&columns::take_image(&mut row, "file_name")?, &[]);
                let image = EntryImage::Path(path);
                Ok(Entry { image, ..columns::labelled_entry(row, input.options.table.label_column(), place, notices)? })
            };
            match has_extension(&list.path(), &["csv", "tsv"]) {
                true => list.read_cells(sink, entry_of)?,
                false => list.read_rows(sink, entry_of)?,
            }
        }
        Ok(())
    }
}

struct FolderWriter {
    columns: Columns,
    /// The latest rows, each with its split. All rows wait until it is known which fields can be columns.
    lines: Vec<(String, String)>,
    earlier: SpilledChunks<(String, String)>,
    /// The fields that every row so far has had with the same type, each with that `shape`.
    shapes: Option<IndexMap<String, Value>>,
}

/// The type that Arrow would give a value. None where that is unsure, or the value would not come back as it is.
fn shape(value: &Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Bool(_) => Some("bool".into()),
        Value::Number(number) if number.is_f64() => Some("float".into()),
        Value::Number(number) => number.is_i64().then(|| "integer".into()),
        Value::String(text) => (!DATE.is_match(text) && numbers::digits(value).is_none()).then(|| "text".into()),
        Value::Array(values) => {
            let first = shape(values.first()?)?;
            values[1..].iter().all(|value| shape(value).as_ref() == Some(&first)).then(|| json!([first]))
        }
        Value::Object(fields) => {
            let shaped = |(key, value): (&String, &Value)| {
                if columns::names_a_file(key) { None } else { Some((key.clone(), shape(value)?)) }
            };
            fields.iter().map(shaped).collect::<Option<Row>>().filter(|row| !row.is_empty()).map(Value::Object)
        }
    }
}

/// Whether a column of this name would mean something to `datasets` or to an import.
fn is_reserved(name: &str) -> bool {
    let ours = [ATTRIBUTES, SPLIT, "prompt", "rejected"];
    let taken = [&ours[..], &DESCRIPTION, &IMAGE_COLUMNS, &LABEL_COLUMNS, &conversation::COLUMNS].concat();
    columns::names_a_file(name) || taken.iter().any(|taken| column_key(name) == column_key(taken))
}

fn has_date(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_date),
        other => other.as_str().is_some_and(|text| DATE.is_match(text)),
    }
}

impl FolderWriter {
    fn new(context: &RowContext) -> Self {
        Self { columns: Columns::new(context), earlier: SpilledChunks::default(), lines: Vec::new(), shapes: None }
    }
}

impl RowWriter for FolderWriter {
    fn add(&mut self, item: &Item, package: &mut Package) -> Result<RowOutcome> {
        // `datasets` looks for a split in folders' names first, so an image may be called `test_1.png`.
        let image = format!("images/{}", item.file_name);
        package.copy(&format!("{}/{image}", item.split), item.file)?;
        let shapes = self.shapes.get_or_insert_with(|| {
            let free = item.fields.iter().filter(|(name, _)| !is_reserved(name));
            free.filter_map(|(name, value)| Some((name.clone(), shape(value)?))).collect()
        });
        shapes.retain(|name, known| item.fields.get(name).and_then(shape).as_ref() == Some(known));
        let row = self.columns.labelled_row(item, json!({"file_name": image}));
        self.lines.push((item.split.to_owned(), to_json(&row)));
        if self.lines.len() > ROWS_IN_MEMORY {
            self.earlier.put(&package.scratch(), self.lines.drain(..))?;
        }
        if row.values().any(has_date) {
            return Ok(RowOutcome::WrittenBut(localised!(
                "A value looks like a date. `datasets` reads a column of only such as times, and then refuses splits that differ; Parquet keeps them as text",
                "有的值形似日期。若某列全是这样的值，`datasets` 会将其读作时间，并拒绝类型不一致的划分；Parquet 会保留为文本"
            )));
        }
        Ok(columns::written(item))
    }

    fn finish(self: Box<Self>, package: &mut Package) -> Result<()> {
        let shapes = self.shapes.unwrap_or_default();
        let earlier = (0..self.earlier.len()).flat_map(|index| self.earlier.chunk(index));
        for waiting in earlier.chain(self.lines.into_iter().map(Ok)) {
            let (split, line) = waiting?;
            let mut row: Row = from_json(&line)?;
            if !shapes.is_empty()
                && let Some(packed) = row[FIELDS].as_str()
            {
                let mut fields: Row =
                    numbers::parse(packed).and_then(serde_json::from_value).map_err(Error::damaged)?;
                row.extend(shapes.keys().filter_map(|name| fields.shift_remove_entry(name)));
                row[FIELDS] = columns::packed(&fields);
            }
            package.append_line(&format!("{split}/metadata.jsonl"), &row)?;
        }
        Ok(())
    }
}
