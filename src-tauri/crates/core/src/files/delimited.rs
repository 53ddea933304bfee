//! CSV and TSV as people save them: with any separator, title rows and blank rows.

use std::collections::HashMap;

use crate::base::error::{Result, input_error};
use crate::base::limits::MOST_COLUMNS;
use crate::files::spreadsheet::guard;

const SEPARATORS: [u8; 4] = *b"\t,;|";
/// How many rows are looked at to tell the separator and the header.
const SAMPLED: usize = 50;

/// One row of the file.
pub(crate) struct Line {
    /// The line that it starts on, from 1.
    pub number: usize,
    pub cells: Vec<String>,
    is_well_quoted: bool,
}

impl Line {
    /// A line whose cells were not split by the rules of CSV.
    pub fn of_cells(number: usize, cells: Vec<String>) -> Self {
        Self { number, cells, is_well_quoted: true }
    }

    /// The cells that are not blank, trimmed.
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    /// Fails unless it can be a row of a table with this many columns.
    pub fn check(&self, columns: usize) -> Result<()> {
        if !self.is_well_quoted {
            return Err(input_error!(
                "a double quote is not closed where its cell ends, and may take in the rows after it. Close it, or write it twice.",
                "有一个双引号没有在单元格末尾闭合，可能把后面的行也包含了进来。请补上配对的引号，或将它写两次。"
            ));
        }
        if self.cells.iter().skip(columns).any(|cell| !cell.trim().is_empty()) {
            return Err(input_error!(
                "the row has more cells than the header. Correct the row.",
                "该行的单元格比标题行多，请修正该行。"
            ));
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quoting {
    Strict,
    /// A TSV file in which a quote encloses no whole cell is read without quoting, since scripts often write it so.
    OptionalInTsv,
}

/// A parsed file.
pub(crate) struct Delimited {
    /// The lines that are not blank.
    pub lines: Vec<Line>,
    /// The index of the first line that `is_start` accepts, passing over titles.
    pub start: Option<usize>,
    /// How many cells most lines have.
    pub width: usize,
    /// The line that showed quotes to be part of the text.
    pub unquoted_at: Option<usize>,
    /// None if the cells were not split by the rules of CSV.
    pub separator: Option<u8>,
}

/// How well a separator fits a file. The fields are compared in this order, and greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeparatorFit {
    splits_start: bool,
    has_start: bool,
    /// Whether the start, or else most lines, has several cells.
    splits: bool,
    is_well_quoted: bool,
    lines_of_one_width: usize,
}

/// What the first lines of a file look like under one separator.
struct SeparatorTrial {
    separator: u8,
    fit: SeparatorFit,
    start: Option<usize>,
    width: usize,
}

impl SeparatorTrial {
    fn of(text: &str, separator: u8, quoting: Quoting, is_start: &impl Fn(&str) -> bool) -> Self {
        let (lines, _) = lines(text, separator, quoting, SAMPLED);
        let mut lines_by_width = HashMap::<usize, usize>::new();
        for line in &lines {
            *lines_by_width.entry(line.cells.len()).or_default() += 1;
        }
        let (lines_of_one_width, width) =
            lines_by_width.into_iter().map(|(width, count)| (count, width)).max().unwrap_or_default();
        let starts = |line: &Line| line.filled().any(is_start);
        let is_row = |line: &Line| line.cells.len() > 1;
        // A title such as `Labels` is passed over if a header is right under it.
        let start = lines.iter().position(starts).map(|first| {
            let is_title =
                !is_row(&lines[first]) && lines.get(first + 1).is_some_and(|next| starts(next) && is_row(next));
            first + usize::from(is_title)
        });
        let splits = start.map_or(width > 1, |start| is_row(&lines[start]));
        let fit = SeparatorFit {
            splits_start: splits && start.is_some(),
            has_start: start.is_some(),
            splits,
            is_well_quoted: lines.iter().all(|line| line.is_well_quoted),
            lines_of_one_width,
        };
        Self { separator, fit, start, width }
    }
}

impl Delimited {
    /// Parses a file with the separator that fits it best. `is_start` recognises a header, or a first row, by one of its
    /// cells.
    pub fn read(text: &str, quoting: Quoting, is_start: impl Fn(&str) -> bool) -> Self {
        let trials = SEPARATORS.map(|separator| SeparatorTrial::of(text, separator, quoting, &is_start));
        // Reversed, so that the first separator wins a tie.
        let best = trials.into_iter().rev().max_by_key(|trial| trial.fit);
        let SeparatorTrial { separator, start, width, .. } = best.expect("there are separators");
        let (lines, unquoted_at) = lines(text, separator, quoting, usize::MAX);
        Self { lines, start, width, unquoted_at, separator: Some(separator) }
    }
}

/// At most `most` lines. If they were read without quoting, also the number of the line whose quote decided that.
fn lines(text: &str, separator: u8, quoting: Quoting, most: usize) -> (Vec<Line>, Option<usize>) {
    let quoted: Vec<Line> = split(text, separator, true).take(most).collect();
    let stray = quoted.iter().find(|line| !line.is_well_quoted).map(|line| line.number);
    if stray.is_some() && separator == b'\t' && quoting == Quoting::OptionalInTsv {
        let bare: Vec<Line> = split(text, separator, false).take(most).collect();
        if bare.iter().skip(1).all(|line| line.cells.len() > 1) {
            return (bare, stray);
        }
    }
    (quoted, None)
}

fn split(text: &str, separator: u8, quoting: bool) -> impl Iterator<Item = Line> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).quoting(quoting);
    // Text in memory, in rows of any length, gives the reader nothing to fail on.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let lines = records.map(move |record| {
        let (offset, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let from = text.get(offset..).unwrap_or_default();
        let written = from.trim_start_matches(['\r', '\n']);
        // Past the limit, one filled cell is enough to have the line refused.
        let excess = record.iter().skip(MOST_COLUMNS + 1).find(|cell| !cell.trim().is_empty());
        Line {
            number: line + from[..from.len() - written.len()].matches('\n').count(),
            is_well_quoted: !quoting || is_well_quoted(written, &record),
            cells: record.iter().take(MOST_COLUMNS + 1).chain(excess).map(str::to_owned).collect(),
        }
    });
    // `""` alone on a line is how a table of one column writes an empty cell.
    lines.filter(|line| line.filled().next().is_some() || line.cells == [""])
}

/// Whether the cells give back the text as it was written. The CSV reader itself drops a stray quote silently.
fn is_well_quoted(written: &str, record: &csv::StringRecord) -> bool {
    let after = record.iter().try_fold(written, |rest, cell| {
        let rest = if rest.starts_with('"') {
            rest.strip_prefix(&format!("\"{}\"", cell.replace('"', "\"\"")))?
        } else {
            rest.strip_prefix(cell)?
        };
        Some(rest.get(1..).unwrap_or_default())
    });
    after.is_some()
}

/// The text that was between quotes, in a file that writes a quote as `\"` and a backslash as `\\`.
pub(crate) fn without_escapes(quoted: &str) -> String {
    Vec::from_iter(quoted.split(r"\\").map(|part| part.replace(r#"\""#, "\""))).join(r"\")
}

/// One row of a TSV file, with each cell guarded against being read as a spreadsheet formula.
pub(crate) fn table_row<'c>(first: &'c str, rest: impl Iterator<Item = &'c str>) -> String {
    let mut table = csv::WriterBuilder::new().delimiter(b'\t').buffer_capacity(256).from_writer(Vec::new());
    table.write_record(std::iter::once(first).chain(rest).map(guard)).expect("writing to memory does not fail");
    String::from_utf8_lossy(&table.into_inner().expect("writing to memory does not fail")).into_owned()
}
