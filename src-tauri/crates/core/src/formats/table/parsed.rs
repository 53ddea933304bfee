//! Parsing a CSV, TSV, JSONL or JSON file into named columns and rows.

use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value;

use super::guesses::{column_key, is_known_name};
use super::label_list;
use crate::base::error::{Result, input_error};
use crate::base::limits::{COLUMN_NAME_CHARS, MOST_COLUMNS};
use crate::base::message::{Notices, localised};
use crate::files::delimited::{Delimited, Line, Quoting};
use crate::files::image_places::is_image_name;
use crate::files::text::{each_record, has_extension, members, read_lined_text, read_start};
use crate::files::values::Row;
use crate::model::free_name;

/// The columns of a JSON object from names to texts.
pub(super) const KEY: &str = "key";
pub(super) const VALUE: &str = "value";

#[derive(Default)]
pub(crate) struct ParsedTable {
    pub columns: IndexSet<String>,
    /// None for JSON, whose columns always have names.
    pub has_header: Option<bool>,
    /// The rows, each with its place. An empty cell of a CSV file is absent. Broken rows stay, so that the others keep
    /// their numbers.
    pub rows: Vec<(String, Result<Row>)>,
}

impl ParsedTable {
    /// `header` says whether the first row names the columns. If it is None, that is told from the usual names of
    /// columns and from the `expected` ones.
    pub fn read(path: &Path, header: Option<bool>, expected: &[&str], notices: &mut Notices) -> Result<Self> {
        if has_extension(path, &["xlsx", "xls", "ods", "numbers"]) {
            let error = input_error!(
                "this is a workbook. Save its sheet as CSV in UTF-8.",
                "这是工作簿文件，请将工作表另存为 UTF-8 的 CSV。"
            );
            return Err(error.at(path.display()));
        }
        let mut table = Self::default();
        let is_json = has_extension(path, &["json", "jsonl", "ndjson"])
            || (!has_extension(path, &["csv", "tsv"]) && read_start(path)?.trim_start().starts_with("{\""));
        if is_json {
            table.read_json(path)?
        } else {
            table.read_delimited(path, header, expected, notices)?
        }
        if table.rows.is_empty() {
            let error = input_error!(
                "the table has no rows. Check that it is the right file.",
                "表格中没有数据行，请确认文件是否正确。"
            );
            return Err(error.at(path.display()));
        }
        match &table.rows[0] {
            (place, Err(error)) if table.columns.is_empty() => Err(error.clone().at(place)),
            _ => Ok(table),
        }
    }

    /// Finds a column by its name in any letter case, or by its number from 1.
    pub fn column(&self, written: &str) -> Option<&String> {
        let by_number = || self.columns.get_index(written.trim().parse::<usize>().ok()?.checked_sub(1)?);
        let by_name = || self.columns.iter().find(|column| column_key(column) == column_key(written));
        self.columns.get(written).or_else(by_name).or_else(by_number)
    }

    pub fn require_column(&self, written: &str) -> Result<&String> {
        self.column(written).ok_or_else(|| {
            let columns = self.listed_columns();
            input_error!(
                "no column is called `{written}`. The columns are {columns}.",
                "没有名为 `{written}` 的列。现有的列：{columns}。"
            )
        })
    }

    pub fn listed_columns(&self) -> String {
        let shown = |column: &String| format!("`{}`", column.chars().take(40).collect::<String>());
        self.columns.iter().take(30).map(shown).collect::<Vec<_>>().join(", ")
    }

    pub fn values<'a>(&'a self, column: &'a str) -> impl Iterator<Item = &'a Value> {
        self.rows.iter().filter_map(move |(_, row)| row.as_ref().ok()?.get(column)).filter(|value| !value.is_null())
    }

    fn read_json(&mut self, path: &Path) -> Result<()> {
        let place = |line| format!("{}:{line}", path.display());
        let members = if has_extension(path, &["json"]) { members(path)? } else { None };
        let Some(members) = members else {
            return each_record(path, |record| self.add(place(record.line), record.parse_exactly()));
        };
        for (line, key, value) in members {
            let row = match value {
                Value::Object(fields) => [(KEY.to_owned(), key.into())].into_iter().chain(fields).collect(),
                value => Row::from_iter([(KEY.to_owned(), key.into()), (VALUE.to_owned(), value)]),
            };
            self.add(place(line), Ok(row))?;
        }
        Ok(())
    }

    fn add(&mut self, place: String, row: Result<Row>) -> Result<()> {
        let row = match row {
            Ok(nested) => {
                let mut flat = Row::new();
                flatten("", nested, &mut flat).map_err(|error| error.at(&place))?;
                Ok(flat)
            }
            broken => broken,
        };
        self.columns.extend(row.iter().flat_map(Row::keys).cloned());
        check_width(self.columns.len()).map_err(|error| error.at(&place))?;
        self.rows.push((place, row));
        Ok(())
    }

    fn read_delimited(
        &mut self,
        path: &Path,
        header: Option<bool>,
        expected: &[&str],
        notices: &mut Notices,
    ) -> Result<()> {
        let is_name = |cell: &str| {
            is_known_name(cell)
                || (cell.parse::<usize>().is_err() && expected.iter().any(|name| column_key(name) == column_key(cell)))
        };
        let is_image = |cell: &str| is_image_name(cell) && !cell.contains(['\t', ',', ';', '|']);
        let text = read_lined_text(path)?;
        let as_csv = Delimited::read(&text, Quoting::OptionalInTsv, |cell| is_name(cell) || is_image(cell));
        let as_list = label_list::read(&text, &as_csv).inspect(|_| {
            let message = localised!(
                "The file is not quoted as CSV, so all that follows an image's name was read as one cell",
                "该文件未按 CSV 规则加引号，因此图片名之后的全部内容被当作一个单元格"
            );
            notices.add(message, path.display());
        });
        let Delimited { mut lines, start, width, unquoted_at } = as_list.unwrap_or(as_csv);
        drop(text);
        if let Some(line) = unquoted_at {
            let message = localised!(
                "A double quote encloses no whole cell, so all of the file's quotes were kept as text",
                "有双引号没有括住整个单元格，因此文件中的引号都按普通文本保留"
            );
            notices.add(message, format!("{}:{line}", path.display()));
        }
        let place = |line: &Line| format!("{}:{}", path.display(), line.number);
        let is_title = |line: &Line| width > 1 && line.filled().count() < 2 && !line.filled().any(is_image_name);
        let after_titles = lines.iter().position(|line| !is_title(line)).unwrap_or_default();
        let is_named = |line: &Line| line.filled().any(is_name) && !line.filled().any(is_image_name);
        // A usual column name is only some row's text if it comes after lines that are as wide as the table.
        let is_in_the_head = |start: &usize| {
            *start <= after_titles
                || lines[..*start].iter().all(|line| line.filled().count() < lines[*start].filled().count())
        };
        let named = start.filter(is_in_the_head).filter(|&start| is_named(&lines[start]));
        let is_headless = |line: &Line| line.filled().any(is_image_name);
        let has_header = header.unwrap_or(named.is_some() || !lines.get(after_titles).is_some_and(is_headless));
        let first = match has_header {
            true => named.unwrap_or(after_titles),
            false if lines.get(after_titles).is_some_and(is_headless) => after_titles,
            false => 0,
        };
        for title in lines.drain(..first) {
            notices.add(localised!("Lines above the table were passed over", "已跳过表格上方的行"), place(&title));
        }
        self.has_header = Some(has_header);
        let mut names = vec![String::new(); width];
        if has_header && !lines.is_empty() {
            let line = lines.remove(0);
            line.check(usize::MAX).map_err(|error| error.at(place(&line)))?;
            if header.is_none() && named.is_none() {
                let message = localised!(
                    "The first row was taken for a header. If it is none, untick “The first row names the columns”",
                    "首行被当作标题行。若不是，请取消勾选“首行是列名”"
                )
                .on_command_line(localised!(
                    "The first row was taken for a header. If it is none, say so (`--no-header`)",
                    "首行被当作标题行。若不是，请指明（`--no-header`）"
                ));
                notices.add(message, place(&line));
            }
            if line.cells.len() > 1 && line.cells[1..].iter().all(|cell| cell.starts_with(' ')) {
                let message = localised!(
                    "A space follows each separator, and labels and predictions keep theirs",
                    "每个分隔符后都有空格，标注和预测会保留这些空格"
                );
                notices.add(message, place(&line));
            }
            names = line.cells;
        }
        let named = names.iter().try_for_each(|name| check_name(name));
        check_width(names.len()).and(named).map_err(|error| error.at(path.display()))?;
        let is_used =
            |index: usize| lines.iter().any(|line| line.cells.get(index).is_some_and(|cell| !cell.is_empty()));
        while names.last().is_some_and(|name| name.trim().is_empty()) && !is_used(names.len() - 1) {
            names.pop();
        }
        for (index, name) in names.iter().enumerate() {
            let name = if name.trim().is_empty() { (index + 1).to_string() } else { name.trim().to_owned() };
            self.columns.insert(free_name(&name, |name| self.columns.contains(name)));
        }
        for line in lines {
            let place = place(&line);
            let checked = line.check(self.columns.len());
            let cells = self.columns.iter().cloned().zip(line.cells).filter(|(_, cell)| !cell.is_empty());
            self.rows.push((place, checked.map(|()| cells.map(|(name, cell)| (name, cell.into())).collect())));
        }
        Ok(())
    }
}

fn check_width(columns: usize) -> Result<()> {
    if columns > MOST_COLUMNS {
        return Err(input_error!(
            "the table has over {MOST_COLUMNS} columns, which is the limit. Check that each row is one sample.",
            "表格超过了 {MOST_COLUMNS} 列的上限，请确认每行是一个样本。"
        ));
    }
    Ok(())
}

fn check_name(column: &str) -> Result<()> {
    if column.len() > COLUMN_NAME_CHARS && column.chars().count() > COLUMN_NAME_CHARS {
        return Err(input_error!(
            "a column's name is longer than the limit of {COLUMN_NAME_CHARS} characters. Check the header.",
            "列名超过了 {COLUMN_NAME_CHARS} 个字符的上限，请检查标题行。"
        ));
    }
    Ok(())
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
