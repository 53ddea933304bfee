//! Reading a Parquet file, a few rows at a time.

use std::fs::File;
use std::path::Path;

use parquet::basic::Compression;
use parquet::file::metadata::{FileMetaData, ParquetMetaData};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use serde_json::Value;

use super::FEATURES_KEY;
use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::limits::check_expansion;
use crate::base::message::{Notices, localised};
use crate::files::live_files::open_file;
use crate::files::paths::{last_part, without_extension};
use crate::files::text::read_start;
use crate::files::values::Row;
use crate::formats::columns::{self, IMAGE_COLUMNS, LABEL_COLUMNS};
use crate::formats::list_files::ListFile;
use crate::formats::reading::{Entry, EntryImage, EntrySink};

/// Few rows are read at once, since each may hold a large image.
const ROWS_AT_ONCE: usize = 16;
/// The bytes that a row and a value count for when unpacked, besides their text. They limit a file of repeats, which
/// take no room in it.
const ROW_BYTES: u64 = 256;
const VALUE_BYTES: u64 = 8;

fn unreadable(cause: impl std::fmt::Display) -> Error {
    input_error!(
        "not a readable Parquet file ({cause}). Download or write it again.",
        "不是可读取的 Parquet 文件（{cause}），请重新下载或生成。"
    )
}

/// Turns the library's panics into errors. It panics on some damaged files, and on types that it does not know.
fn catching_panics<T>(read: impl FnOnce() -> parquet::errors::Result<T>) -> Result<T> {
    crate::base::panics::catching_panics(read).map_err(unreadable)?.map_err(unreadable)
}

fn open(file: File, start: &str) -> Result<SerializedFileReader<File>> {
    if start.starts_with("version https://git-lfs") {
        return Err(input_error!(
            "this is a Git LFS pointer, not the data. Run `git lfs pull` in its repository.",
            "这是 Git LFS 指针而不是数据本身，请在其仓库中运行 `git lfs pull`。"
        ));
    }
    let file = catching_panics(|| SerializedFileReader::new(file))?;
    let mut chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns());
    if chunks.any(|chunk| matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO)) {
        return Err(input_error!(
            "Brotli and LZO compression are not read. Write the file with Snappy, Zstandard, gzip or LZ4.",
            "不支持 Brotli 和 LZO 压缩，请改用 Snappy、Zstandard、gzip 或 LZ4 写出该文件。"
        ));
    }
    Ok(file)
}

pub(super) fn read(list: &ListFile, sink: &mut EntrySink) -> Result<()> {
    let path = list.path();
    let in_file = |error: Error| error.at(path.display());
    let file = open_file(&path).at_path(&path)?;
    let size = file.metadata().at_path(&path)?.len() as usize;
    let file = open(file, &read_start(&path)?).map_err(in_file)?;
    check_expansion(size as u64, stated_size(file.metadata())).map_err(in_file)?;
    let about = file.metadata().file_metadata();
    let features = &features(about);
    let table = Table { list, features, image: image_column(about, features).map_err(in_file)? };

    let mut rows = catching_panics(|| file.get_row_iter(None)).map_err(in_file)?.with_batch_size(ROWS_AT_ONCE);
    let mut number = 0;
    let mut unpacked = 0;
    while let Some(row) = catching_panics(|| rows.next().transpose()).map_err(in_file)? {
        number += 1;
        unpacked += ROW_BYTES + row.get_column_iter().map(|(_, cell)| size_of_cell(cell)).sum::<u64>();
        check_expansion(size as u64, unpacked).map_err(in_file)?;
        sink.reader.job.advance(size / about.num_rows().max(1) as usize)?;
        let place = format!("{}:{number}", path.display());
        list.take(table.entry(row.into_columns(), number, &place, &mut sink.reader.notices), &place, sink)?;
    }
    Ok(())
}

/// The unpacked size that the file's metadata implies.
fn stated_size(file: &ParquetMetaData) -> u64 {
    let times = |count: i64, bytes: u64| count.unsigned_abs().saturating_mul(bytes);
    let chunks = file.row_groups().iter().flat_map(|group| group.columns());
    let sizes = chunks.map(|chunk| times(chunk.uncompressed_size(), 1).max(times(chunk.num_values(), VALUE_BYTES)));
    sizes.fold(times(file.file_metadata().num_rows(), ROW_BYTES), u64::saturating_add)
}

fn size_of_cell(cell: &Field) -> u64 {
    match cell {
        Field::Str(text) => text.len() as u64,
        Field::Bytes(bytes) => bytes.len() as u64,
        Field::Group(row) => row.get_column_iter().map(|(_, cell)| size_of_cell(cell)).sum(),
        Field::ListInternal(list) => list.elements().iter().map(size_of_cell).sum(),
        Field::MapInternal(map) => map.entries().iter().map(|(key, cell)| size_of_cell(key) + size_of_cell(cell)).sum(),
        _ => VALUE_BYTES,
    }
}

/// Whether the file is a readable table of something other than images, such as scores.
pub(super) fn has_no_images(path: &Path) -> bool {
    catching_panics(|| SerializedFileReader::new(open_file(path)?)).is_ok_and(|file| {
        let about = file.metadata().file_metadata();
        image_column(about, &features(about)).is_err()
    })
}

/// What `datasets` recorded about each column.
fn features(about: &FileMetaData) -> Value {
    let said = about.key_value_metadata().into_iter().flatten().find(|pair| pair.key == FEATURES_KEY);
    let said: Value = said.and_then(|pair| serde_json::from_str(pair.value.as_ref()?).ok()).unwrap_or_default();
    said["info"]["features"].clone()
}

/// The column of images, found by its name or by its type in `features`.
fn image_column<'a>(about: &'a FileMetaData, features: &Value) -> Result<&'a str> {
    let names: Vec<&str> = about.schema().get_fields().iter().map(|column| column.name()).collect();
    let named = |wanted: &str| names.iter().find(|name| name.eq_ignore_ascii_case(wanted));
    let declared = || names.iter().find(|name| features[**name]["_type"] == "Image");
    let found = named("image").or_else(|| named("images")).or_else(declared);
    found.or_else(|| IMAGE_COLUMNS.into_iter().find_map(named)).copied().ok_or_else(|| {
        let names = names.join(", ");
        input_error!(
            "none of the columns ({names}) holds images. Name that column `image`.",
            "这些列（{names}）中没有图片列，请将图片列命名为 `image`。"
        )
    })
}

struct Table<'a> {
    list: &'a ListFile<'a>,
    features: &'a Value,
    image: &'a str,
}

impl Table<'_> {
    fn entry(&self, cells: Vec<(String, Field)>, number: usize, place: &str, notices: &mut Notices) -> Result<Entry> {
        let mut row = Row::new();
        let mut image = Field::Null;
        for (column, cell) in cells {
            if column == self.image {
                image = cell;
            } else if let Some(value) = json(&cell) {
                // A column of classes holds their numbers.
                let class = value.as_u64().and_then(|class| self.features[&column]["names"].get(class as usize));
                row.insert(column, class.cloned().unwrap_or(value));
            } else {
                let message = localised!("Binary data in `{column}` was not read", "未读取 `{column}` 中的二进制数据");
                notices.add(message, place);
            }
        }
        let asked = self.list.input.options.table.label_column();
        let class = self.take_class(&mut row, asked);
        let mut entry = columns::labelled_entry(row, asked, place, notices)?;
        entry.category = entry.category.or(class);
        entry.image = match embedded(&image) {
            Some(bytes) => {
                let numbered = || format!("{}-{number}", without_extension(last_part(self.list.file)));
                let name = columns::only_image(path_of(&image), self.image);
                let name = name.unwrap_or_else(|_| entry.id.clone().unwrap_or_else(numbered));
                EntryImage::Embedded { name, bytes: bytes.to_vec() }
            }
            None => EntryImage::Path(self.list.locate(&columns::only_image(path_of(&image), self.image)?, &[])),
        };
        Ok(entry)
    }

    /// Removes a column of classes that has a label's name, as `label` often has, if another column holds the text.
    fn take_class(&self, row: &mut Row, asked: Option<&str>) -> Option<String> {
        let is_class = |column: &String| self.features[column]["names"].is_array();
        let likely = Vec::from_iter(LABEL_COLUMNS.iter().filter_map(|name| columns::key_named(row, name)));
        let has_text = asked.map_or(!likely.iter().all(is_class), |asked| !is_class(&asked.to_owned()));
        let column = likely.into_iter().find(is_class).filter(|_| has_text && !row.contains_key("category"))?;
        row.shift_remove(&column)?.as_str().map(str::to_owned)
    }
}

/// The bytes of a cell's image. None if it has only a path, or several images.
fn embedded(image: &Field) -> Option<&[u8]> {
    match image {
        Field::Bytes(bytes) => Some(bytes.data()),
        Field::Group(parts) => parts.get_column_iter().find_map(|(_, part)| embedded(part)),
        Field::ListInternal(images) if images.len() == 1 => embedded(&images.elements()[0]),
        _ => None,
    }
}

fn path_of(image: &Field) -> Option<Value> {
    match image {
        Field::Str(path) => Some(path.as_str().into()),
        Field::Group(parts) => parts.get_column_iter().find_map(|(_, part)| path_of(part)),
        Field::ListInternal(images) => Some(images.elements().iter().map(path_of).collect()),
        _ => None,
    }
}

/// A cell as JSON. None for binary data, which JSON cannot hold.
fn json(cell: &Field) -> Option<Value> {
    Some(match cell {
        Field::Null => Value::Null,
        Field::Bool(value) => (*value).into(),
        Field::Str(text) => text.as_str().into(),
        Field::Bytes(bytes) => std::str::from_utf8(bytes.data()).ok()?.into(),
        Field::Group(row) => Value::Object(
            row.get_column_iter().map(|(key, cell)| Some((key.clone(), json(cell)?))).collect::<Option<_>>()?,
        ),
        Field::ListInternal(list) => Value::Array(list.elements().iter().map(json).collect::<Option<_>>()?),
        Field::MapInternal(map) => {
            let name = |key: &Field| if let Field::Str(name) = key { name.clone() } else { key.to_string() };
            Value::Object(
                map.entries().iter().map(|(key, cell)| Some((name(key), json(cell)?))).collect::<Option<_>>()?,
            )
        }
        Field::TimestampMillis(time) => jiff::Timestamp::from_millisecond(*time).ok()?.to_string().into(),
        Field::TimestampMicros(time) => jiff::Timestamp::from_microsecond(*time).ok()?.to_string().into(),
        Field::Date(days) => {
            jiff::Timestamp::from_second(i64::from(*days) * 86_400).ok()?.strftime("%F").to_string().into()
        }
        Field::TimeMillis(time) => (*time).into(),
        Field::TimeMicros(time) => (*time).into(),
        number => crate::files::text::numbers::parse(&number.to_string()).unwrap_or_default(),
    })
}
