//! CSV for spreadsheets.

use serde_json::Value;

use crate::files::spreadsheet::guard;

/// Without it, Excel reads Chinese in the system's own encoding.
const BYTE_ORDER_MARK: char = '\u{feff}';

pub(super) fn head(names: impl IntoIterator<Item = impl Into<Value>>) -> String {
    format!("{BYTE_ORDER_MARK}{}", row(names.into_iter().map(Into::into)))
}

/// A number stays one, sign and all. A text never becomes a formula.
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
