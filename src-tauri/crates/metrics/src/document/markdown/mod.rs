//! Splitting a predicted page into its elements.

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
    FormulaRescue,
    HtmlTable,
    /// The reference needs LaTeXML for these. Without it they match nothing.
    LatexTable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fine {
    TextBlock,
    Code,
    EquationCaption,
    EquationInline,
    ImageFormula,
    TextFormula,
    TableFormula,
    PipeTable,
}

/// Offsets are in code points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    pub category: Category,
    pub fine: Option<Fine>,
    pub start: i64,
    pub end: i64,
    pub content: String,
}

impl Element {
    fn new(category: Category, fine: Option<Fine>, place: Range<i64>, content: impl Into<String>) -> Self {
        Self { category, fine, start: place.start, end: place.end, content: content.into() }
    }
}

/// By start.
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

/// What is left to read, and what has been read. An element's place is in the text as it was at the time.
struct Page {
    text: String,
    elements: Vec<Element>,
}

impl Page {
    /// Adds what `read` makes of each range of bytes, given its text and its place. They are ascending and apart.
    fn read<Found: IntoIterator<Item = Element>>(
        &mut self,
        ranges: &[Range<usize>],
        mut read: impl FnMut(&str, Range<i64>) -> Found,
    ) {
        let (mut byte, mut end) = (0, 0);
        for range in ranges {
            let source = &self.text[range.clone()];
            let start = end + length(&self.text[byte..range.start]);
            (byte, end) = (range.end, start + length(source));
            self.elements.extend(read(source, start..end));
        }
    }

    /// With spaces, so that what follows keeps its place.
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
