//! Finds the tables of a page.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Category, Element, Page, Subtype, html, length, pattern, pipes, rescue};
use crate::document::normalise::spans::{self, Reach};

static HTML_EDGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<table(?-u:\b)[^>]*>|</table>"));
static TABULAR_EDGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(?:begin|end)\{tabular\}"));

/// Takes the tables that are written in LaTeX or HTML out of the page.
pub fn take_written(page: &mut Page) {
    let latex = |source: &str, place| [Element::new(Category::LatexTable, None, place, source)];
    page.take(&spans::ranges(&page.text, &[(r"\begin{table}", r"\end{table}")], Reach::AcrossLines), latex);
    page.take(&outermost(&page.text, &TABULAR_EDGE, r"\end"), latex);
    page.take(&outermost(&page.text, &HTML_EDGE, "</"), |html, place| with_cell_formulas(html, None, place));
}

pub fn take_piped(page: &mut Page) {
    if pipes::has_table(&page.text) {
        page.text = pipes::pipe_tables_to_html(&page.text);
    }
    let tables = spans::ranges(&page.text, &[("<table", "</table>")], Reach::AcrossLines);
    page.take(&tables, |html, place| with_cell_formulas(html, Some(Subtype::PipeTable), place));
}

/// The byte ranges of the outermost tables. An opener that is never closed is skipped.
fn outermost(text: &str, edges: &Regex, closer: &str) -> Vec<Range<usize>> {
    let mut open = Vec::new();
    let mut found: Vec<Range<usize>> = Vec::new();
    for edge in edges.find_iter(text) {
        if !edge.as_str().starts_with(closer) {
            open.push(edge.start());
        } else if let Some(start) = open.pop() {
            found.truncate(found.partition_point(|earlier| earlier.start < start));
            found.push(start..edge.end());
        }
    }
    found
}

/// A table's element, followed by the formulas in its cells. Their offsets run on from the table's start, wherever
/// their cells are.
fn with_cell_formulas(table: &str, subtype: Option<Subtype>, place: Range<i64>) -> Vec<Element> {
    let mut start = place.start;
    let mut elements = vec![Element::new(Category::HtmlTable, subtype, place, table)];
    for cell in html::cell_texts(table, rescue::LONGEST_CELL) {
        if let Some(formula) = rescue::cell_formula(&cell) {
            let end = start + length(&cell);
            elements.push(Element::new(Category::Formula, Some(Subtype::TableFormula), start..end, formula));
            start = end + 1;
        }
    }
    elements
}
