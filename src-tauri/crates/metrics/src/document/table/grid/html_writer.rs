//! Writes an edited grid as HTML, reusing the bytes of the original table. New rows and cells look like their
//! neighbours.

use std::sync::LazyLock;

use regex::Regex;

use super::GridCell;
use super::edited::EditedGrid;
use super::html_reader::{Element, HtmlRow, HtmlTable};
use crate::document::table::otsl::span_attributes;

static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"\s*([^\s=/>]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?"#).unwrap());

impl HtmlTable<'_> {
    pub fn write(&self, edited: &EditedGrid) -> String {
        let filled = edited.grid.clone().filled();
        // Gaps at the end of a row stay gaps, unless the table would be narrower for it.
        let keeps_width = edited.grid.cells.iter().any(|cell| cell.extent(1).end == filled.columns);
        let mut html = String::from(self.opening);
        // What stands before a row, such as a `<tbody>`, stays if the row is removed. A new row joins the next row's
        // section.
        let mut befores = self.rows.iter().map(|row| row.element.before).enumerate().peekable();
        html += if self.rows.is_empty() { self.closing[0] } else { "" };
        for (row, &origin) in edited.row_origins.iter().enumerate() {
            let next = edited.row_origins[row..].iter().take(2).find_map(|&origin| origin);
            while let Some((_, before)) = befores.next_if(|&(index, _)| Some(index) <= next) {
                html += before;
            }
            let last_wanted = edited.grid.cells[edited.grid.starting_in(row)].last().map(|cell| cell.column);
            let cells = &filled.cells[filled.starting_in(row)];
            let cells = &cells[..cells.partition_point(|cell| !keeps_width || Some(cell.column) <= last_wanted)];
            let model = next.map_or(self.rows.last(), |next| self.rows.get(next));
            let is_header = next.is_some() && model.is_some_and(|model| self.is_header(model));
            let element = self.row_element(model, origin.is_some(), edited.changed_cell.is_some());
            html.extend([element.indentation, element.start_tag]);
            let indentation = self.cell_indentation(model);
            for cell in cells {
                self.write_cell(&mut html, cell, indentation, is_header, edited.changed_cell.is_some());
            }
            html += element.end_tag;
        }
        html.extend(befores.map(|(_, before)| before));
        html + if self.rows.is_empty() { "" } else { self.closing[0] } + self.closing[1]
    }

    fn is_header(&self, row: &HtmlRow) -> bool {
        !row.cells.is_empty() && self.cells[row.cells.clone()].iter().all(|cell| cell.is_header)
    }

    fn cell_indentation(&self, row: Option<&HtmlRow>) -> &str {
        let cell = row.and_then(|row| self.cells[row.cells.clone()].last()).or(self.cells.last());
        cell.map_or("", |cell| cell.element.indentation)
    }

    fn row_element<'a>(&self, model: Option<&HtmlRow<'a>>, is_same: bool, verbatim: bool) -> Element<'a> {
        let model = model.map(|row| row.element.clone()).unwrap_or_default();
        // A row without a start tag would vanish if it were emptied, or run into the one before it.
        let start_tag = if is_same && (verbatim || !model.start_tag.is_empty()) { model.start_tag } else { "<tr>" };
        let is_plain = model.end_tag.trim_ascii_start().eq_ignore_ascii_case("</tr>");
        Element { start_tag, end_tag: if is_same || is_plain { model.end_tag } else { "</tr>" }, ..model }
    }

    fn write_cell(&self, html: &mut String, cell: &GridCell, indentation: &str, is_header: bool, verbatim: bool) {
        let spans = [cell.rows, cell.columns];
        let Some((source, was)) = cell.origin.map(|origin| (&self.cells[origin], &self.grid.cells[origin])) else {
            let name = if is_header { "th" } else { "td" };
            return html.extend([indentation, "<", name, &span_attributes(spans), ">", &cell.content, "</", name, ">"]);
        };
        let Element { before, indentation, start_tag, end_tag } = source.element;
        let mut start_tag = start_tag.to_owned();
        for (axis, name) in ["rowspan", "colspan"].into_iter().enumerate() {
            if !verbatim && spans[axis] != source.spans[axis] {
                start_tag = with_span(&start_tag, name, spans[axis]);
            }
        }
        // Scoring reads `<td/>` as closed, so content needs a real pair of tags.
        let needs_end_tag = end_tag.is_empty() && cell.content != was.content;
        let opened = if needs_end_tag { start_tag.strip_suffix("/>") } else { None };
        html.extend([before, indentation]);
        match opened {
            Some(tag) => html.extend([tag, ">", &cell.content, "</", &tag[1..3], ">"]),
            None => html.extend([start_tag.as_str(), &cell.content, end_tag]),
        }
    }
}

/// A start tag with one span set. A span of 1 is left out, and any other is written where the old one stood.
fn with_span(start_tag: &str, name: &str, span: usize) -> String {
    let mut written = String::new();
    let mut reached = 0;
    let mut attributes_end = "<td".len();
    let mut is_set = span == 1;
    for found in ATTRIBUTE.captures_iter(start_tag).skip(1) {
        let whole = found.get_match().range();
        attributes_end = whole.end;
        if found[1].eq_ignore_ascii_case(name) {
            let value = if is_set { None } else { (2..=4).find_map(|group| found.get(group)) };
            let replaced = value.map_or(whole, |value| value.range());
            written += &start_tag[reached..replaced.start];
            if value.is_some() {
                written += &span.to_string();
                is_set = true;
            }
            reached = replaced.end;
        }
    }
    let added = if is_set { String::new() } else { format!(r#" {name}="{span}""#) };
    written + &start_tag[reached..attributes_end] + &added + &start_tag[attributes_end..]
}
