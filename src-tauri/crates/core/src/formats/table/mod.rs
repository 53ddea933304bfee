//! Any CSV, TSV, JSONL or JSON of labels, attributes or predictions, with a role for each column.

mod guesses;
mod label_list;
mod mapping;
mod parsed;
mod preview;
mod template;

use std::path::{Path, PathBuf};

pub(crate) use guesses::column_key;
pub use mapping::{ColumnRole, MappedColumn, TableMapping};
pub(crate) use parsed::ParsedTable;
pub use preview::TablePreview;
use serde_json::Value;
use template::Template;

use super::reading::{
    Entry, EntryImage, EntrySink, ImageSearch, ImportAbilities, Importer, Input, MappableColumns, ReadOptions,
};
use super::runs::records::{OneModel, PREDICTIONS};
use super::{Format, FormatName};
use crate::base::error::{Result, input_error};
use crate::base::message::{Notices, localised};
use crate::files::folders::{entries, file_name};
use crate::files::paths::without_extension;
use crate::files::spreadsheet::unguard;
use crate::files::text::has_extension;
use crate::files::values::{Row, attribute_text, text};
use crate::model::stored::SourceFormat;
use crate::model::{Fields, Prediction};

pub(super) struct Table;

impl Format for Table {
    fn name(&self) -> FormatName {
        FormatName {
            id: SourceFormat::Table.into(),
            name: "table",
            aliases: &["csv", "tsv", "jsonl", "json"],
            title: "any CSV, TSV, JSONL or JSON",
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

    /// Any file may be a table, so it is only read as one when the user chooses that, or maps its columns.
    fn recognises(&self, _: &Input) -> bool {
        false
    }

    fn read(&self, input: &Input, sink: &mut EntrySink) -> Result<()> {
        let (table, columns) = open(input.options, &mut sink.reader.notices)?;
        sink.reader.mark_used(&file_of(Path::new(input.options.path))?);
        let mapper = RowMapper::new(&table, &columns, input.options.table, &input.root);
        let mapper = mapper.map_err(|error| error.at(input.options.path))?;
        for unused in columns.iter().filter(|column| column.role == ColumnRole::Unused) {
            let message = localised!(
                "Columns with no role; only new samples keep them, for export",
                "未指定用途的列；仅新样本会保留它们，供导出使用"
            );
            sink.reader.notices.add(message, &unused.column);
        }
        sink.reader.job.begin(localised!("Reading the table", "正在读取表格"), table.rows.len());
        // Without this check, a table with a row for each image and model would become one run of mixed answers.
        let runs = columns.iter().filter(|mapped| mapped.role == ColumnRole::Prediction).count();
        let mut model = OneModel::default();
        let mut require_one_model =
            |entry: &Entry| if runs == 1 { model.require(&entry.fields, &PREDICTIONS) } else { Ok(()) };
        for (index, (place, row)) in table.rows.into_iter().enumerate() {
            sink.reader.job.advance(1)?;
            let entry = row.and_then(|row| mapper.entry(&row, index));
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
    let mapping = options.table;
    let expected: Vec<&str> = mapping.columns.iter().map(|said| &*said.column).collect();
    let table = ParsedTable::read(&file, mapping.header, &expected, notices)?;
    let name = file_name(&file);
    let folder = file_name(&file.with_file_name(""));
    let is_in_a_runs_folder = without_extension(&name).eq_ignore_ascii_case("predictions") && !folder.is_empty();
    let columns = guesses::roles(&table, mapping, without_extension(&name), is_in_a_runs_folder.then_some(&folder));
    Ok((table, columns.map_err(|error| error.at(file.display()))?))
}

/// The table's file. A folder stands for the one table that it holds.
fn file_of(path: &Path) -> Result<PathBuf> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let mut tables = entries(path)?;
    tables.retain(|file| has_extension(file, &["csv", "tsv", "jsonl", "json"]));
    let error = input_error!("this is a folder. Choose the table's own file.", "这是一个文件夹，请选择表格文件本身。");
    <[PathBuf; 1]>::try_from(tables).map(|[file]| file).map_err(|_| error.at(path.display()))
}

/// A cell's text. A list of one item counts as that item.
fn cell_text(row: &Row, column: &str) -> Result<Option<String>> {
    let value = match row.get(column) {
        Some(Value::Array(items)) if items.len() < 2 => items.first(),
        other => other,
    };
    value.filter(|value| !value.is_null()).map(|value| text(column, value.clone())).transpose()
}

fn cell_name(row: &Row, column: &str) -> Result<Option<String>> {
    Ok(cell_text(row, column)?.map(|name| unguard(name.trim()).to_owned()).filter(|name| !name.is_empty()))
}

/// Makes an entry of each row.
struct RowMapper<'a> {
    columns: &'a [MappedColumn],
    template: Option<Template>,
    first_row: usize,
    root: &'a Path,
}

impl<'a> RowMapper<'a> {
    fn new(table: &ParsedTable, columns: &'a [MappedColumn], mapping: &TableMapping, root: &'a Path) -> Result<Self> {
        let with = |role| columns.iter().find(|given| given.role == role).map(|given| &given.column);
        let template = mapping.template.as_deref().map(|written| Template::new(written, table, with(ColumnRole::Id)));
        let mut mapper = Self { columns, template: template.transpose()?, first_row: 0, root };
        if mapper.template.is_none() && with(ColumnRole::Image).or(with(ColumnRole::Id)).is_none() {
            let columns = table.listed_columns();
            return Err(input_error!(
                "none of {columns} is known to name an image or a sample. Choose the column of images or of ids, or give a path template such as `{{row}}.jpg`.",
                "{columns} 之中看不出哪一列是图片或样本。请选择图片列或 id 列，或填写 `{{row}}.jpg` 这样的路径模板。"
            ));
        }
        let mut names = std::collections::HashSet::new();
        let runs = columns.iter().filter(|given| given.role == ColumnRole::Prediction);
        if let Some(name) = runs.filter_map(|given| given.name.as_ref()).find(|name| !names.insert(*name)) {
            return Err(input_error!(
                "two columns are the run `{name}`. Rename one.",
                "有两列都叫模型 `{name}`，请重命名其中一个。"
            ));
        }
        let is_there = |number| {
            let first = table.rows[0].1.as_ref().ok().zip(mapper.template.as_ref());
            first.and_then(|(row, template)| mapper.find(&template.fill(row, number).ok()?)).is_some()
        };
        let first_row =
            mapping.first_row.map_or_else(|| usize::from(!is_there(0) && is_there(1)), |first| first as usize);
        mapper.first_row = first_row;
        Ok(mapper)
    }

    fn find(&self, written: &str) -> Option<String> {
        ImageSearch::new(self.root).find_for_cell(written)
    }

    fn entry(&self, row: &Row, index: usize) -> Result<Entry> {
        let mut entry = Entry::default();
        let mut image = None;
        for MappedColumn { column, role, name } in self.columns {
            let name = || name.clone().unwrap_or_default();
            match role {
                ColumnRole::Image => image = cell_name(row, column)?,
                ColumnRole::Id => entry.id = cell_name(row, column)?,
                ColumnRole::Label => entry.label = cell_text(row, column)?,
                ColumnRole::Category => entry.category = cell_name(row, column)?,
                ColumnRole::Difficulty => entry.difficulty = cell_name(row, column)?,
                ColumnRole::Attribute => {
                    let values = row.get(column).map(attribute_text).transpose().map_err(|error| error.at(column))?;
                    entry.attributes.extend(values.flatten().map(|values| (name(), unguard(&values).to_owned())));
                }
                ColumnRole::Prediction => {
                    let of_text =
                        |text| Prediction { text, image: None, regions: Vec::new(), fields: Fields::default() };
                    entry.predictions.extend(cell_text(row, column)?.map(|text| (name(), of_text(text))));
                }
                ColumnRole::Unused => entry.fields.extend(row.get(column).map(|value| (column.clone(), value.clone()))),
            }
        }
        if let Some(template) = &self.template {
            image = Some(template.fill(row, self.first_row + index)?);
        }
        let found = image.as_ref().or(entry.id.as_ref()).and_then(|name| self.find(name));
        entry.image = EntryImage::Path(found.or(image).unwrap_or_default());
        Ok(entry)
    }
}
