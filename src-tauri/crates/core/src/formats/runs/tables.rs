//! A table that is added as runs: which of its columns hold predictions, and its rows as a run's records.

use std::path::Path;

use super::files::{RunFiles, first_row_in};
use super::parsers::Parser;
use crate::base::error::{Result, input_error};
use crate::base::message::Notices;
use crate::files::folders::file_name;
use crate::files::paths::without_extension;
use crate::files::text::{TextEncoding, has_extension, read_start};
use crate::files::values::Row;
use crate::formats::table::{
    ColumnRole, MappedColumn, ParsedTable, TableMapping, cell_name, cell_text, holds_numbers, is_table_name, roles_in,
};

/// The columns that one run is read from.
#[derive(Clone, Debug)]
pub(crate) struct RunColumns {
    /// The column that names each sample, with the key that a run's record has for it: `image` or `id`.
    sample: (String, &'static str),
    prediction: String,
    mapping: TableMapping,
}

/// Whether a file of predictions is a table, and neither a run's own records nor a parser's output.
pub(crate) fn is_table(file: &Path) -> bool {
    let has_records = || match first_row_in(file) {
        Some(row) => ["prediction", "dimension_scores", "error"]
            .iter()
            .any(|key| row.keys().any(|it| it.eq_ignore_ascii_case(key))),
        None => {
            has_extension(file, &["jsonl"])
                || read_start(file).is_ok_and(|start| start.to_lowercase().contains("\"prediction\""))
        }
    };
    let is_json = has_extension(file, &["json", "jsonl", "ndjson"]);
    is_table_name(file) && !(is_json && (has_records() || Parser::of_file(file).is_some()))
}

/// A run for each column of predictions: those that the mapping names, or else those that are named as predictions, or
/// else every column of text that is not the ground truth.
pub(crate) fn runs_in(file: &Path, mapping: &TableMapping, encoding: TextEncoding) -> Result<Vec<RunFiles>> {
    let table = ParsedTable::read(file, mapping, encoding, &mut Notices::default())?;
    let columns = roles_in(file, &table, mapping)?;
    let with = |role| Vec::from_iter(columns.iter().filter(|mapped| mapped.role == role));
    let key = |role, key| Some((with(role).first()?.column.clone(), key));
    let is_text = |mapped: &&MappedColumn| match mapped.role {
        ColumnRole::Label => {
            ["text", "value"].contains(&&*mapped.column.to_lowercase()) || table.has_header == Some(false)
        }
        ColumnRole::Attribute | ColumnRole::Unused => holds_free_text(&table, &mapped.column),
        _ => false,
    };
    let found = Some(with(ColumnRole::Prediction)).filter(|named| !named.is_empty());
    let found = found.unwrap_or_else(|| columns.iter().filter(is_text).collect());
    let Some(sample) =
        key(ColumnRole::Image, "image").or_else(|| key(ColumnRole::Id, "id")).filter(|_| !found.is_empty())
    else {
        let columns = table.listed_columns();
        let error = input_error!(
            "no column of images or ids was found beside a column of predictions. The columns are {columns}. Call them `image` and `prediction`.",
            "没有同时找到图片（或 id）列和预测列。现有的列：{columns}。请将它们命名为 `image` 和 `prediction`。"
        );
        return Err(error.at(file.display()));
    };
    let run = |mapped: &&MappedColumn| RunFiles {
        name: match &mapped.name {
            Some(name) if mapped.role == ColumnRole::Prediction => name.clone(),
            _ if mapped.role == ColumnRole::Label => without_extension(&file_name(file)).to_owned(),
            _ => mapped.column.clone(),
        },
        predictions: Some(file.to_owned()),
        columns: Some(RunColumns {
            sample: sample.clone(),
            prediction: mapped.column.clone(),
            mapping: mapping.clone(),
        }),
        ..RunFiles::default()
    };
    Ok(found.iter().map(run).collect())
}

/// Whether a column holds texts that mostly differ, as predictions do and categories do not.
pub(crate) fn holds_free_text(table: &ParsedTable, column: &str) -> bool {
    let texts: Option<Vec<&str>> = table.values(column).take(1000).map(|value| value.as_str()).collect();
    let mostly_differ =
        |texts: Vec<&str>| 2 * std::collections::HashSet::<&&str>::from_iter(&texts).len() > texts.len();
    texts.is_some_and(mostly_differ) && !holds_numbers(table, column)
}

impl RunColumns {
    /// Each row as a run's record, with its place. An empty cell gives a record with no prediction.
    pub fn records(
        &self,
        file: &Path,
        encoding: TextEncoding,
        notices: &mut Notices,
    ) -> Result<Vec<(String, Result<Row>)>> {
        let mut table = ParsedTable::read(file, &self.mapping, encoding, notices)?;
        let rows = std::mem::take(&mut table.rows);
        let record = |place: &str, row: Row| {
            table.require_text(place, &self.prediction)?;
            let model = row.iter().filter(|(key, _)| key.eq_ignore_ascii_case("model") && **key != self.prediction);
            let mut record: Row = model.map(|(key, name)| (key.clone(), name.clone())).collect();
            record.insert(self.sample.1.into(), cell_name(&row, &self.sample.0)?.into());
            record.insert("prediction".into(), cell_text(&row, &self.prediction)?.into());
            Ok(record)
        };
        Ok(rows.into_iter().map(|(place, row)| (place.clone(), row.and_then(|row| record(&place, row)))).collect())
    }
}
