//! Writing rows of CSV that spreadsheets open correctly.

use serde_json::Value;

use crate::files::spreadsheet::guard;

/// Without it, Excel reads Chinese in the system's own encoding.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// The start of a file: the mark and the row of headings.
pub(super) fn head(names: impl IntoIterator<Item = impl Into<Value>>) -> String {
    format!("{BYTE_ORDER_MARK}{}", row(names.into_iter().map(Into::into)))
}

/// One row. A text is escaped so that it never becomes a formula. A number is not, so a negative one stays a number.
pub(super) fn row(cells: impl IntoIterator<Item = Value>) -> String {
    let cell = |value| match value {
        Value::Null => String::new(),
        Value::String(text) => guard(&text),
        other => other.to_string(),
    };
    let mut builder = csv::WriterBuilder::new();
    let mut table = builder.quote_style(csv::QuoteStyle::NonNumeric).buffer_capacity(256).from_writer(Vec::new());
    table.write_record(cells.into_iter().map(cell)).expect("writing to memory does not fail");
    String::from_utf8_lossy(&table.into_inner().expect("writing to memory does not fail")).into_owned()
}
