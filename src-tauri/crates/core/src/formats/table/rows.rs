//! Making an entry of a table's row, by the roles of its columns.

use std::path::Path;

use serde_json::Value;

use super::mapping::{ColumnRole, MappedColumn, TableMapping};
use super::parsed::ParsedTable;
use super::template::Template;
use crate::base::error::{Result, input_error};
use crate::files::spreadsheet::unguard;
use crate::files::values::{Row, attribute_text, text};
use crate::formats::reading::{Entry, EntryImage, ImageSearch, LabelPlace};
use crate::model::{Fields, Prediction};

/// A cell's text. A list of one item counts as that item.
pub(crate) fn cell_text(row: &Row, column: &str) -> Result<Option<String>> {
    let value = match row.get(column) {
        Some(Value::Array(items)) if items.len() < 2 => items.first(),
        other => other,
    };
    value.filter(|value| !value.is_null()).map(|value| text(column, value.clone())).transpose()
}

pub(crate) fn cell_name(row: &Row, column: &str) -> Result<Option<String>> {
    Ok(cell_text(row, column)?.map(|name| unguard(name.trim()).to_owned()).filter(|name| !name.is_empty()))
}

/// How a table's rows lead to their images.
pub(super) struct ImagePaths<'a> {
    pub template: Option<Template>,
    pub first_row: usize,
    root: &'a Path,
}

impl<'a> ImagePaths<'a> {
    pub fn new(table: &ParsedTable, columns: &[MappedColumn], mapping: &TableMapping, root: &'a Path) -> Result<Self> {
        let with = |role| columns.iter().find(|given| given.role == role).map(|given| &given.column);
        let template = mapping.template.as_deref().map(|written| Template::new(written, table, with(ColumnRole::Id)));
        let mut paths = Self { template: template.transpose()?, first_row: 0, root };
        if paths.template.is_none() && with(ColumnRole::Image).or(with(ColumnRole::Id)).is_none() {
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
            let first = table.rows[0].1.as_ref().ok().zip(paths.template.as_ref());
            first.and_then(|(row, template)| paths.find(&template.fill(row, number).ok()?)).is_some()
        };
        let first_row =
            mapping.first_row.map_or_else(|| usize::from(!is_there(0) && is_there(1)), |first| first as usize);
        paths.first_row = first_row;
        Ok(paths)
    }

    fn find(&self, written: &str) -> Option<String> {
        ImageSearch::new(self.root).find_for_cell(written)
    }
}

pub(super) struct RowMapper<'a> {
    pub table: &'a ParsedTable,
    pub columns: &'a [MappedColumn],
    pub paths: ImagePaths<'a>,
}

impl RowMapper<'_> {
    /// The entry for the row with this index, with its image looked for.
    pub fn entry(&self, row: &Row, index: usize, place: &str) -> Result<Entry> {
        let (mut image, entry) = described_by(row, place, self.table, self.columns)?;
        if let Some(template) = &self.paths.template {
            image = Some(template.fill(row, self.paths.first_row + index)?);
        }
        let found = image.as_ref().or(entry.id.as_ref()).and_then(|name| self.paths.find(name));
        Ok(Entry { image: EntryImage::Path(found.or(image).unwrap_or_default()), ..entry })
    }
}

/// What a row says: its image as written, and an entry with all the rest.
pub(crate) fn described_by(
    row: &Row,
    place: &str,
    table: &ParsedTable,
    columns: &[MappedColumn],
) -> Result<(Option<String>, Entry)> {
    let mut entry = Entry::default();
    let mut image = None;
    for MappedColumn { column, role, name } in columns {
        let name = || name.clone().unwrap_or_default();
        match role {
            ColumnRole::Image => image = cell_name(row, column)?,
            ColumnRole::Id => entry.id = cell_name(row, column)?,
            ColumnRole::Label => {
                table.require_text(place, column)?;
                entry.label = cell_text(row, column)?;
                entry.label_place = Some(LabelPlace::at(place, table.label_syntax(column)));
            }
            ColumnRole::Category => entry.category = cell_name(row, column)?,
            ColumnRole::Difficulty => entry.difficulty = cell_name(row, column)?,
            ColumnRole::Attribute => {
                let values = row.get(column).map(attribute_text).transpose().map_err(|error| error.at(column))?;
                entry.attributes.extend(values.flatten().map(|values| (name(), unguard(&values).to_owned())));
            }
            ColumnRole::Prediction => {
                table.require_text(place, column)?;
                let of_text = |text| Prediction { text, image: None, regions: Vec::new(), fields: Fields::default() };
                entry.predictions.extend(cell_text(row, column)?.map(|text| (name(), of_text(text))));
            }
            ColumnRole::Unused => entry.fields.extend(row.get(column).map(|value| (column.clone(), value.clone()))),
        }
    }
    Ok((image, entry))
}
