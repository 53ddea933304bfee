//! Splitting a predicted page into its elements.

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

/// By start.
pub fn split(_markdown: &str) -> Vec<Element> {
    todo!()
}
