//! Parsing a CSV, TSV, JSONL or JSON file, or a workbook, into named columns and rows.

use std::collections::HashSet;
use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value;

use super::guesses::{column_key, is_known_name};
use super::label_list;
use super::mapping::TableMapping;
use crate::base::error::{Result, input_error};
use crate::base::limits::{COLUMN_NAME_CHARS, MOST_COLUMNS};
use crate::base::message::{Notices, localised};
use crate::files::delimited::{Delimited, Line, Quoting};
use crate::files::image_places::is_image_name;
use crate::files::text::{TextEncoding, has_extension, read_lined_text, read_start};
use crate::files::values::Row;
use crate::files::workbook::{Sheet, is_workbook, read_sheet};
use crate::formats::reading::LabelSyntax;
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
    syntax: TableSyntax,
    /// See [`Sheet::converted_cells`].
    converted_cells: HashSet<(usize, usize)>,
}

#[derive(Default)]
enum TableSyntax {
    #[default]
    Json,
    Delimited {
        separator: u8,
        has_quoting: bool,
    },
    LabelList,
    /// With its sheet's name.
    Workbook(String),
}

impl ParsedTable {
    /// Unless the mapping says whether the first row names the columns, that is told from the usual names of columns and
    /// from those in the mapping.
    pub fn read(path: &Path, mapping: &TableMapping, encoding: TextEncoding, notices: &mut Notices) -> Result<Self> {
        if has_extension(path, &["numbers", "et"]) {
            let error = input_error!(
                "this kind of workbook is not supported. Save its sheet as .xlsx or CSV.",
                "不支持这种工作簿，请将工作表另存为 .xlsx 或 CSV。"
            );
            return Err(error.at(path.display()));
        }
        let mut table = Self::default();
        let is_json = has_extension(path, &["json", "jsonl", "ndjson"])
            || (!has_extension(path, &["csv", "tsv"]) && read_start(path)?.trim_start().starts_with("{\""));
        if is_json {
            table.read_json(path, mapping, encoding)?
        } else {
            table.read_delimited(path, mapping, encoding, notices)?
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

    /// How a label in this column is written.
    pub fn label_syntax(&self, name: &str) -> LabelSyntax {
        let column = self.columns.get_index_of(name).unwrap_or_default();
        match &self.syntax {
            TableSyntax::Json => LabelSyntax::Json { key: Some(name.to_owned()) },
            &TableSyntax::Delimited { separator, has_quoting } => LabelSyntax::Cell { separator, column, has_quoting },
            TableSyntax::LabelList => LabelSyntax::LineEnd,
            TableSyntax::Workbook(sheet) => LabelSyntax::WorkbookCell { sheet: sheet.clone(), column },
        }
    }

    /// Fails if the cell of the row at `place` may not hold the text that was typed into it.
    pub fn require_text(&self, place: &str, name: &str) -> Result<()> {
        let cell = || Some((place.rsplit_once(':')?.1.parse().ok()?, self.columns.get_index_of(name)?));
        if self.converted_cells.is_empty() || !cell().is_some_and(|cell| self.converted_cells.contains(&cell)) {
            return Ok(());
        }
        Err(input_error!(
            "the cell under `{name}` is stored as a date, a formatted or very long number, or an error, so its text is uncertain. Format the column as text, and type the cell again.",
            "`{name}` 列的单元格被存成了日期、带格式或过长的数字，或错误值，无法确定其文本。请将该列设为文本格式后重新输入。"
        ))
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

    fn lines_of_text(
        &mut self,
        text: &str,
        path: &Path,
        is_start: impl Fn(&str) -> bool,
        notices: &mut Notices,
    ) -> Delimited {
        let as_csv = Delimited::read(text, Quoting::OptionalInTsv, is_start);
        let as_list = label_list::read(text, &as_csv).inspect(|_| {
            let message = localised!(
                "The file is not quoted as CSV, so all that follows an image's name was read as one cell",
                "该文件未按 CSV 规则加引号，因此图片名之后的全部内容被当作一个单元格"
            );
            notices.add(message, path.display());
        });
        let read = as_list.unwrap_or(as_csv);
        self.syntax = match read.separator {
            Some(separator) => TableSyntax::Delimited { separator, has_quoting: read.unquoted_at.is_none() },
            None => TableSyntax::LabelList,
        };
        read
    }

    fn lines_of_sheet(&mut self, sheet: Sheet, is_start: impl Fn(&str) -> bool, notices: &mut Notices) -> Delimited {
        let Sheet { name, lines, converted_cells, others } = sheet;
        for other in others {
            let message = localised!(
                "Only the sheet `{name}` was read, and not these",
                "只读取了工作表 `{name}`，未读取以下工作表"
            );
            notices.add(message, other);
        }
        self.syntax = TableSyntax::Workbook(name);
        self.converted_cells = converted_cells;
        let is_row = |line: &Line| line.filled().nth(1).is_some();
        let start = lines.iter().position(|line| is_row(line) && line.filled().any(&is_start));
        let width = lines.first().map_or(0, |line| line.cells.len());
        Delimited { lines, start, width, unquoted_at: None, separator: None }
    }

    /// Reads a table of lines and cells, which a workbook is too.
    fn read_delimited(
        &mut self,
        path: &Path,
        mapping: &TableMapping,
        encoding: TextEncoding,
        notices: &mut Notices,
    ) -> Result<()> {
        let header = mapping.header;
        let is_expected = |cell: &str| mapping.columns.iter().any(|said| column_key(&said.column) == column_key(cell));
        let is_name = |cell: &str| is_known_name(cell) || (cell.parse::<usize>().is_err() && is_expected(cell));
        let is_image = |cell: &str| is_image_name(cell) && !cell.contains(['\t', ',', ';', '|']);
        let is_start = |cell: &str| is_name(cell) || is_image(cell);
        let Delimited { mut lines, start, width, unquoted_at, .. } = match is_workbook(path) {
            true => self.lines_of_sheet(read_sheet(path, mapping.rows_at.as_deref())?, is_start, notices),
            false => self.lines_of_text(&read_lined_text(path, encoding)?, path, is_start, notices),
        };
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

pub(super) fn check_width(columns: usize) -> Result<()> {
    if columns > MOST_COLUMNS {
        return Err(input_error!(
            "the table has over {MOST_COLUMNS} columns, which is the limit. Check that each row is one sample.",
            "表格超过了 {MOST_COLUMNS} 列的上限，请确认每行是一个样本。"
        ));
    }
    Ok(())
}

pub(super) fn check_name(column: &str) -> Result<()> {
    if column.len() > COLUMN_NAME_CHARS && column.chars().count() > COLUMN_NAME_CHARS {
        return Err(input_error!(
            "a column's name is longer than the limit of {COLUMN_NAME_CHARS} characters. Check the header.",
            "列名超过了 {COLUMN_NAME_CHARS} 个字符的上限，请检查标题行。"
        ));
    }
    Ok(())
}
