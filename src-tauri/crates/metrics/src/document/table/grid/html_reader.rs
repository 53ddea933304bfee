//! Finds the rows and cells of an HTML table, much as a browser would, and keeps every byte around them.

use std::num::IntErrorKind;
use std::ops::Range;

use super::{Grid, GridCell};
use crate::document::Flaw;
use crate::document::table::limits::{self, MAX_DEPTH, MAX_SLOTS, MAX_SPAN};
use crate::document::table::tags::{Kind, Tag, tags};

/// A row or a cell. HTML lets its end tag be left out, and a row's start tag too.
#[derive(Clone, Default)]
pub struct Element<'a> {
    /// What precedes it since its sibling or its row's start tag, such as a `<tbody>`, up to its indentation.
    pub before: &'a str,
    pub indentation: &'a str,
    pub start_tag: &'a str,
    /// Its end tag. For a row, everything that follows its last cell.
    pub end_tag: &'a str,
}

pub struct HtmlRow<'a> {
    pub element: Element<'a>,
    pub cells: Range<usize>,
}

pub struct HtmlCell<'a> {
    pub element: Element<'a>,
    pub is_header: bool,
    /// The row and column spans as declared. The grid shortens those that run off the table or into another cell.
    pub spans: [usize; 2],
}

#[derive(Default)]
pub struct HtmlTable<'a> {
    /// The markup up to the end of the table's start tag.
    pub opening: &'a str,
    pub rows: Vec<HtmlRow<'a>>,
    pub cells: Vec<HtmlCell<'a>>,
    /// What stands between the last row and the table's end tag, and then the rest.
    pub closing: [&'a str; 2],
    pub grid: Grid,
}

/// Whether the tag, starting or ending, ends a cell.
pub fn is_structural(name: &str) -> bool {
    matches!(name, "td" | "th" | "tr" | "thead" | "tbody" | "tfoot" | "caption" | "colgroup" | "table")
}

fn is_cell(tag: &Tag) -> bool {
    matches!(tag.name.as_str(), "td" | "th")
}

impl<'a> HtmlTable<'a> {
    /// Reads the first table. A table that is nested in it is a cell's content.
    pub fn read(html: &'a str) -> Result<Self, Flaw> {
        let mut tags = tags(html).into_iter().filter(|tag| is_structural(&tag.name));
        let opener = tags.find(|tag| tag.opens() && tag.name == "table").ok_or_else(limits::no_table)?;
        let mut reader = Reader { html, ..Reader::default() };
        reader.table.opening = reader.take_to(opener.bytes.end);
        let mut nesting = 0;
        let mut end = html.len();
        for tag in tags {
            match (tag.name.as_str(), tag.opens()) {
                ("table", true) if nesting == MAX_DEPTH => return Err(limits::too_deep()),
                ("table", true) => nesting += 1,
                ("table", false) if nesting > 0 => nesting -= 1,
                ("table", false) => {
                    end = tag.bytes.start;
                    break;
                }
                _ if nesting == 0 => reader.tag(&tag)?,
                _ => {}
            }
        }
        reader.end_cell(end..end);
        reader.table.closing = [reader.take_to(end), &html[end..]];
        reader.table.lay_out()?;
        Ok(reader.table)
    }

    fn lay_out(&mut self) -> Result<(), Flaw> {
        self.grid.rows = self.rows.len();
        let mut covered_until: Vec<usize> = Vec::new();
        for (row, source) in self.rows.iter().enumerate() {
            let mut column = 0;
            for index in source.cells.clone() {
                let is_free = |column: usize| covered_until.get(column).is_none_or(|&until| until <= row);
                while !is_free(column) {
                    column += 1;
                }
                let [rows, columns] = self.cells[index].spans;
                let rows = rows.min(self.rows.len() - row);
                let columns = (column..column + columns).take_while(|&column| is_free(column)).count();
                self.grid.columns = self.grid.columns.max(column + columns);
                if self.grid.rows.saturating_mul(self.grid.columns) > MAX_SLOTS {
                    return Err(limits::too_many_slots());
                }
                covered_until.resize(self.grid.columns, 0);
                covered_until[column..column + columns].fill(row + rows);
                let cell = &mut self.grid.cells[index];
                (cell.row, cell.column, cell.rows, cell.columns) = (row, column, rows, columns);
                column += columns;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
struct Reader<'a> {
    html: &'a str,
    reached: usize,
    table: HtmlTable<'a>,
    in_row: bool,
    in_cell: bool,
}

impl<'a> Reader<'a> {
    fn take_to(&mut self, end: usize) -> &'a str {
        &self.html[std::mem::replace(&mut self.reached, end)..end]
    }

    fn element(&mut self, start_tag: Range<usize>) -> Element<'a> {
        let gap = self.take_to(start_tag.start);
        let (before, indentation) = gap.split_at(gap.trim_ascii_end().len());
        Element { before, indentation, start_tag: self.take_to(start_tag.end), end_tag: "" }
    }

    fn tag(&mut self, tag: &Tag) -> Result<(), Flaw> {
        let nothing = tag.bytes.start..tag.bytes.start;
        self.end_cell(if is_cell(tag) && tag.kind == Kind::End { tag.bytes.clone() } else { nothing.clone() });
        match (tag.name.as_str(), tag.opens()) {
            ("td" | "th", true) => {
                if !self.in_row {
                    self.start_row(nothing);
                }
                self.start_cell(tag)?;
            }
            ("td" | "th", false) => {}
            ("tr", true) => self.start_row(tag.bytes.clone()),
            ("tr", false) if self.in_row => {
                let end_tag = self.take_to(tag.bytes.end);
                self.last_row().element.end_tag = end_tag;
                self.in_row = false;
            }
            _ => self.in_row = false,
        }
        Ok(())
    }

    fn last_row(&mut self) -> &mut HtmlRow<'a> {
        self.table.rows.last_mut().expect("a row is open")
    }

    fn start_row(&mut self, start_tag: Range<usize>) {
        let element = self.element(start_tag);
        let first = self.table.cells.len();
        self.table.rows.push(HtmlRow { element, cells: first..first });
        self.in_row = true;
    }

    fn start_cell(&mut self, tag: &Tag) -> Result<(), Flaw> {
        let spans = [span(tag.attribute("rowspan"))?, span(tag.attribute("colspan"))?];
        let element = self.element(tag.bytes.clone());
        self.table.grid.cells.push(GridCell { origin: Some(self.table.cells.len()), ..GridCell::default() });
        self.table.cells.push(HtmlCell { element, is_header: tag.name == "th", spans });
        self.last_row().cells.end += 1;
        self.in_cell = true;
        Ok(())
    }

    fn end_cell(&mut self, end_tag: Range<usize>) {
        if std::mem::take(&mut self.in_cell) {
            let last = self.table.cells.len() - 1;
            self.table.grid.cells[last].content = self.take_to(end_tag.start).to_owned();
            self.table.cells[last].element.end_tag = self.take_to(end_tag.end);
        }
    }
}

/// Parses a span. One that is not a positive number counts as 1, so that the table can still be shown.
fn span(value: Option<&str>) -> Result<usize, Flaw> {
    match value.unwrap_or("1").trim().parse::<usize>() {
        Ok(span) if span <= MAX_SPAN => Ok(span.max(1)),
        Err(error) if *error.kind() != IntErrorKind::PosOverflow => Ok(1),
        _ => Err(limits::span_too_large()),
    }
}
