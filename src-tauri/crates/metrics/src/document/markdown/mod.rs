//! Splits a page's predicted Markdown into texts, formulas and tables, as the evaluator does.

mod formulas;
mod html;
mod margins;
mod pipes;
mod prose;
mod rescue;
mod tables;
mod tidy;

use std::ops::Range;

pub use pipes::pipe_tables_to_html;
use regex::Regex;
pub use rescue::bare_formula;

use super::normalise::spans::splice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Text,
    Formula,
    /// Text that looks like a formula. It can be matched as one, and also stays in its text.
    FormulaRescue,
    HtmlTable,
    /// A table in LaTeX. The evaluator needs LaTeXML for these, so here they match nothing.
    LatexTable,
}

/// Where an element was found, or what it is within its category.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subtype {
    TextBlock,
    Code,
    EquationCaption,
    EquationInline,
    ImageFormula,
    TextFormula,
    TableFormula,
    PipeTable,
}

/// One text, formula or table of a prediction. Its offsets are in code points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub category: Category,
    pub subtype: Option<Subtype>,
    pub start: i64,
    pub end: i64,
    pub content: String,
}

impl Element {
    fn new(category: Category, subtype: Option<Subtype>, place: Range<i64>, content: impl Into<String>) -> Self {
        Self { category, subtype, start: place.start, end: place.end, content: content.into() }
    }
}

/// The elements of a page, sorted by their start.
pub fn split(markdown: &str) -> Vec<Element> {
    let mut page = Page { text: markdown.replace("\r\n", "\n").replace('\r', "\n"), elements: Vec::new() };
    rescue::take_images(&mut page);
    page.text = tidy::tidy(&page.text);
    tables::take_written(&mut page);
    formulas::take(&mut page);
    tables::take_piped(&mut page);
    prose::take(&mut page);
    let mut elements = page.elements;
    elements.retain(|element| !formulas::is_trivial_inline(element));
    elements.sort_by_key(|element| element.start);
    elements
}

/// A page that is being split: the text that remains, and the elements found so far. An element's offsets are in the
/// text as it was when the element was found.
struct Page {
    text: String,
    elements: Vec<Element>,
}

impl Page {
    /// Adds the elements that `read` makes of each byte range, given its text and its offsets. The ranges must be
    /// ascending and must not overlap.
    fn read<Found: IntoIterator<Item = Element>>(
        &mut self,
        ranges: &[Range<usize>],
        mut read: impl FnMut(&str, Range<i64>) -> Found,
    ) {
        let mut byte = 0;
        let mut end = 0;
        for range in ranges {
            let source = &self.text[range.clone()];
            let start = end + length(&self.text[byte..range.start]);
            (byte, end) = (range.end, start + length(source));
            self.elements.extend(read(source, start..end));
        }
    }

    /// Replaces byte ranges with spaces, so that what follows keeps its offsets.
    fn blank(&mut self, ranges: &[Range<usize>]) {
        let spaces = |range: &Range<usize>| " ".repeat(self.text[range.clone()].chars().count());
        self.text = splice(&self.text, ranges.iter().map(|range| (range.clone(), spaces(range))));
    }

    fn take<Found: IntoIterator<Item = Element>>(
        &mut self,
        ranges: &[Range<usize>],
        read: impl FnMut(&str, Range<i64>) -> Found,
    ) {
        self.read(ranges, read);
        self.blank(ranges);
    }
}

fn length(text: &str) -> i64 {
    text.chars().count() as i64
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

fn ranges(pattern: &Regex, text: &str) -> Vec<Range<usize>> {
    pattern.find_iter(text).map(|found| found.range()).collect()
}
