//! Reading one sheet of a workbook as lines of text.

use std::collections::HashSet;
use std::io::{BufReader, Cursor};
use std::path::Path;

use calamine::{Data, Reader, SheetVisible, open_workbook_auto_from_rs};

use super::delimited::Line;
use super::live_files::{open_file, read_file};
use super::text::has_extension;
use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::limits::{MOST_COLUMNS, WORKBOOK_BYTES, check_expansion};
use crate::base::panics::catching_panics;

/// From this size on, a workbook stores a number without its last digits.
const INEXACT_NUMBER: f64 = 1e15;
/// The number formats that show a whole number as it is.
const PLAIN_FORMATS: [&str; 3] = ["General", "@", "0"];

pub(crate) struct Sheet {
    pub name: String,
    /// The rows that are not blank. The first cell of each is in column A.
    pub lines: Vec<Line>,
    /// The row, from 1, and the column, from 0, of each cell whose value may not be what was typed or is shown: a
    /// date, a formatted or very long number, or an error.
    pub converted_cells: HashSet<(usize, usize)>,
    /// The other sheets that are not hidden.
    pub others: Vec<String>,
}

pub(crate) fn is_workbook(path: &Path) -> bool {
    has_extension(path, &["xlsx", "xlsm", "xlsb", "xls", "ods"])
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    input_error!(
        "not a readable workbook ({cause}). Remove its password if it has one, or save it again as .xlsx or CSV.",
        "不是可读取的工作簿（{cause}）。如有密码请先去除，或另存为 .xlsx 或 CSV。"
    )
}

/// Reads the sheet with this name, or else the first that is not hidden and has a table.
pub(crate) fn read_sheet(path: &Path, name: Option<&str>) -> Result<Sheet> {
    check_size(path).map_err(|error| error.at(path.display()))?;
    let bytes = read_file(path).at_path(path)?;
    catching_panics(|| sheet_in(&bytes, name)).map_err(unreadable).flatten().map_err(|error| error.at(path.display()))
}

fn check_size(path: &Path) -> Result<()> {
    let size = path.metadata().map_or(0, |about| about.len());
    if size > WORKBOOK_BYTES {
        let megabytes = WORKBOOK_BYTES >> 20;
        return Err(input_error!(
            "the workbook is over the limit of {megabytes} MB. Save its sheet as CSV.",
            "工作簿超过 {megabytes} MB 的上限，请将工作表另存为 CSV。"
        ));
    }
    let archive = open_file(path).ok().and_then(|file| zip::ZipArchive::new(BufReader::new(file)).ok());
    let unpacked = archive.and_then(|archive| archive.decompressed_size()).unwrap_or(0);
    check_expansion(size, unpacked.try_into().unwrap_or(u64::MAX))
}

fn sheet_in(bytes: &[u8], asked: Option<&str>) -> Result<Sheet> {
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let is_wanted = |sheet: &&calamine::Sheet| match asked {
        Some(asked) => sheet.name.trim().to_lowercase() == asked.trim().to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    };
    let mut names = Vec::from_iter(workbook.sheets_metadata().iter().filter(is_wanted).map(|it| it.name.clone()));
    // A sheet of one column, such as a cover or notes, gives way to one with a table.
    let has_columns = |name: &String| workbook.worksheet_range(name).is_ok_and(|range| range.width() > 1);
    let first = if names.len() > 1 { names.iter().position(has_columns).unwrap_or(0) } else { 0 };
    names.rotate_left(first);
    let mut names = names.into_iter();
    while let Some(name) = names.next() {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let Some((top, left)) = range.start() else { continue };
        let styles = workbook.worksheet_style(&name).ok();
        let mut sheet = Sheet { name, lines: Vec::new(), converted_cells: HashSet::new(), others: Vec::new() };
        for (row, cells) in (top..).zip(range.rows()) {
            let number = row as usize + 1;
            let mut texts = vec![String::new(); left as usize];
            for (column, cell) in (left..).zip(cells).take(MOST_COLUMNS + 1) {
                let format = || Some(&*styles.as_ref()?.get((row, column))?.number_format.as_ref()?.format_code);
                if is_converted(cell, format) {
                    sheet.converted_cells.insert((number, column as usize));
                }
                texts.push(text_of(cell));
            }
            sheet.lines.extend(Some(Line::of_cells(number, texts)).filter(|line| line.filled().next().is_some()));
        }
        sheet.others = names.filter(|other| workbook.worksheet_range(other).is_ok_and(|it| !it.is_empty())).collect();
        return Ok(sheet);
    }
    let sheets = workbook.sheet_names().join("`, `");
    Err(input_error!(
        "no such sheet has any rows. The sheets are `{sheets}`.",
        "没有找到含数据的相应工作表。现有的工作表：`{sheets}`。"
    ))
}

fn is_converted<'a>(cell: &Data, format: impl Fn() -> Option<&'a str>) -> bool {
    let is_formatted = |number: f64| match format() {
        Some("0") => number.fract() != 0.0,
        Some(code) => !PLAIN_FORMATS.iter().any(|plain| plain.eq_ignore_ascii_case(code)),
        None => false,
    };
    match cell {
        Data::Empty | Data::String(_) | Data::Bool(_) => false,
        Data::Int(number) => is_formatted(*number as f64),
        Data::Float(number) => number.abs() >= INEXACT_NUMBER || is_formatted(*number),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) | Data::Error(_) => true,
    }
}

fn text_of(cell: &Data) -> String {
    match cell {
        Data::Bool(value) => value.to_string().to_uppercase(),
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => other.to_string(),
    }
}
