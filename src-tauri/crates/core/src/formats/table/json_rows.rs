//! The rows of a table that is JSON or JSONL.

use std::path::Path;

use serde_json::Value;

use super::mapping::TableMapping;
use super::parsed::{KEY, ParsedTable, VALUE, check_name, check_width};
use crate::base::error::{Result, input_error};
use crate::files::image_places::is_image_name;
use crate::files::text::{TextEncoding, each_record, has_extension, members};
use crate::files::values::Row;

impl ParsedTable {
    pub(super) fn read_json(&mut self, path: &Path, mapping: &TableMapping, encoding: TextEncoding) -> Result<()> {
        let place = |line| format!("{}:{line}", path.display());
        let members = if has_extension(path, &["json"]) { members(path, encoding)? } else { None };
        let Some(members) = members else {
            return each_record(path, encoding, |record| self.add(place(record.line), record.parse_exactly(), mapping));
        };
        let has_no_images = !members.iter().any(|(_, key, _)| is_image_name(key));
        let mut lists = members.iter().filter(|(_, _, value)| value[0].is_object()).map(|(_, key, _)| key.clone());
        let only_list = lists.next().filter(|_| has_no_images && lists.next().is_none());
        let Some(rows_at) = mapping.rows_at.clone().or(only_list) else {
            return members
                .into_iter()
                .try_for_each(|(line, key, value)| self.add(place(line), Ok(keyed(key, value)), mapping));
        };
        let whole = Value::Object(members.into_iter().map(|(_, key, value)| (key, value)).collect());
        let rows = match value_at(&whole, &rows_at) {
            Some(Value::Array(rows)) => Vec::from_iter(rows.iter().filter_map(Value::as_object).cloned()),
            Some(Value::Object(rows)) => rows.clone().into_iter().map(|(key, value)| keyed(key, value)).collect(),
            _ => {
                let error = input_error!(
                    "there is no list at `{rows_at}`. Write the keys that lead to the rows, with dots between them.",
                    "`{rows_at}` 处没有列表。请写出通向各行的键，以点分隔。"
                );
                return Err(error.at(path.display()));
            }
        };
        (1..).zip(rows).try_for_each(|(number, row)| {
            self.add(format!("{}: {rows_at} #{number}", path.display()), Ok(row), mapping)
        })
    }

    fn add(&mut self, place: String, row: Result<Row>, mapping: &TableMapping) -> Result<()> {
        let row = match row {
            Ok(nested) => {
                let mut flat = Row::new();
                flatten("", nested, &mut flat).map_err(|error| error.at(&place))?;
                let in_lists = mapping
                    .columns
                    .iter()
                    .filter_map(|said| Some((said.column.clone(), in_a_list(&flat, &said.column)?)));
                flat.extend(Vec::from_iter(in_lists));
                Ok(flat)
            }
            broken => broken,
        };
        self.columns.extend(row.iter().flat_map(Row::keys).cloned());
        check_width(self.columns.len()).map_err(|error| error.at(&place))?;
        self.rows.push((place, row));
        Ok(())
    }
}

/// The row for one member of an object from names to texts, or to fields.
fn keyed(key: String, value: Value) -> Row {
    match value {
        Value::Object(fields) => [(KEY.to_owned(), key.into())].into_iter().chain(fields).collect(),
        value => Row::from_iter([(KEY.to_owned(), key.into()), (VALUE.to_owned(), value)]),
    }
}

/// The keys and indices of a path, which is written `a.0.b` or `a[0].b`.
pub(crate) fn path_steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty())
}

fn value_at<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    value.get(path).or_else(|| {
        path_steps(path)
            .try_fold(value, |value, step| value.get(step).or_else(|| value.get(step.parse::<usize>().ok()?)))
    })
}

/// The value at a path that leads into one of the row's lists, as `lines[0].text` does.
fn in_a_list(row: &Row, path: &str) -> Option<Value> {
    let mut lists = row.iter().filter(|(_, value)| value.is_array());
    lists.find_map(|(column, list)| value_at(list, path.strip_prefix(column)?.strip_prefix(['.', '['])?)).cloned()
}

/// Makes a column of each nested value. For example, `{"a": {"b": 1}}` has the column `a.b`.
fn flatten(prefix: &str, row: Row, flat: &mut Row) -> Result<()> {
    for (key, value) in row {
        let name = format!("{prefix}{key}");
        check_name(&name)?;
        match value {
            Value::Object(inner) => flatten(&format!("{name}."), inner, flat)?,
            value => _ = flat.insert(name, value),
        }
        check_width(flat.len())?;
    }
    Ok(())
}
