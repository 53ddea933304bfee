//! Any CSV, TSV, JSONL, JSON or workbook of labels, attributes or predictions, with a role for each column.

mod guesses;
mod json_rows;
mod label_list;
mod mapping;
mod parsed;
mod preview;
mod rows;
mod template;

use std::path::{Path, PathBuf};

pub(crate) use guesses::{column_key, holds_numbers};
pub(crate) use json_rows::path_steps;
pub use mapping::{ColumnRole, MappedColumn, TableMapping};
pub(crate) use parsed::ParsedTable;
pub use preview::TablePreview;
use rows::{ImagePaths, RowMapper};
pub(crate) use rows::{cell_name, cell_text, described_by};

use super::reading::{Entry, EntrySink, ImportAbilities, Importer, Input, MappableColumns, ReadOptions};
use super::runs::records::{OneModel, PREDICTIONS};
use super::{Format, FormatName};
use crate::base::error::{Result, input_error};
use crate::base::message::{Notices, localised};
use crate::files::folders::{entries, file_name};
use crate::files::paths::without_extension;
use crate::files::text::has_extension;
use crate::files::workbook::is_workbook;
use crate::model::stored::SourceFormat;

pub(super) struct Table;

impl Format for Table {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Table.into(),
            name: "table",
            aliases: &["csv", "tsv", "jsonl", "json", "xlsx", "excel"],
            title: "any CSV, TSV, JSONL, JSON or workbook",
        }
    }

    fn importer(&self) -> Option<&dyn Importer> {
        Some(self)
    }
}

impl Importer for Table {
    fn abilities(&self) -> ImportAbilities {
        ImportAbilities { columns: MappableColumns::All, names_known_samples: true, ..ImportAbilities::default() }
    }

    /// Any file may be a table, so `recognition` turns to it only when no other format fits.
    fn recognises(&self, _: &Input) -> bool {
        false
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let (mut table, columns) = open(input.options, &mut sink.reader.notices)?;
        sink.reader.mark_used(&file_of(Path::new(input.options.path))?);
        let paths = ImagePaths::new(&table, &columns, input.options.table, &input.root);
        let paths = paths.map_err(|error| error.at(input.options.path))?;
        let rows = std::mem::take(&mut table.rows);
        let mapper = RowMapper { table: &table, columns: &columns, paths };
        for unused in columns.iter().filter(|column| column.role == ColumnRole::Unused) {
            let message = localised!(
                "Columns with no role; only new samples keep them, for export",
                "未指定用途的列；仅新样本会保留它们，供导出使用"
            );
            sink.reader.notices.add(message, &unused.column);
        }
        sink.reader.job.begin(localised!("Reading the table", "正在读取表格"), rows.len());
        // Without this check, a table with a row for each image and model would become one run of mixed answers.
        let runs = columns.iter().filter(|mapped| mapped.role == ColumnRole::Prediction).count();
        let mut model = OneModel::default();
        let mut require_one_model =
            |entry: &Entry| if runs == 1 { model.require(&entry.fields, &PREDICTIONS) } else { Ok(()) };
        for (index, (place, row)) in rows.into_iter().enumerate() {
            sink.reader.job.advance(1)?;
            let entry = row.and_then(|row| mapper.entry(&row, index, &place));
            match entry.and_then(|entry| require_one_model(&entry).map(|()| entry)) {
                Ok(entry) => sink.collector.add(entry, &place)?,
                Err(error) => sink.reader.skip_or_fail(error.at(place))?,
            }
        }
        Ok(())
    }
}

/// The table, and the role of each of its columns.
fn open(options: ReadOptions, notices: &mut Notices) -> Result<(ParsedTable, Vec<MappedColumn>)> {
    let file = file_of(Path::new(options.path))?;
    let table = ParsedTable::read(&file, options.table, options.encoding, notices)?;
    let columns = roles_in(&file, &table, options.table)?;
    Ok((table, columns))
}

/// The role of each column of the table in `file`: the one that the mapping gives it, or else a guess.
pub(crate) fn roles_in(file: &Path, table: &ParsedTable, mapping: &TableMapping) -> Result<Vec<MappedColumn>> {
    let name = file_name(file);
    let folder = file_name(&file.with_file_name(""));
    let is_in_a_runs_folder = without_extension(&name).eq_ignore_ascii_case("predictions") && !folder.is_empty();
    let columns = guesses::roles(table, mapping, without_extension(&name), is_in_a_runs_folder.then_some(&folder));
    columns.map_err(|error| error.at(file.display()))
}

/// Whether a file's extension is that of a table.
pub(crate) fn is_table_name(file: &Path) -> bool {
    has_extension(file, &["csv", "tsv", "jsonl", "ndjson", "json"]) || is_workbook(file)
}

/// The table's file. A folder stands for the one table that it holds.
fn file_of(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let mut tables = entries(path)?;
    tables.retain(|file| is_table_name(file));
    let error = input_error!("this is a folder. Choose the table's own file.", "这是一个文件夹，请选择表格文件本身。");
    <[PathBuf; 1]>::try_from(tables).map(|[file]| file).map_err(|_| error.at(path.display()))
}
