//! Formatting that the commands' results share: tables, figures and counts.

use comfy_table::{CellAlignment, Table};
use errata_core::{Applied, Estimate, Judge};
use serde::Serialize;
use serde_json::Value;

/// What a cell with no value shows.
pub const NO_VALUE: &str = "-";

/// Lays out a table. A heading that starts with `>` marks a column of numbers, which is aligned right.
pub fn table(headings: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(comfy_table::presets::NOTHING);
    table.set_header(headings.iter().map(|heading| heading.as_ref().trim_start_matches('>')));
    table.add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        let is_numeric = heading.as_ref().starts_with('>');
        column.set_padding((0, 2));
        column.set_cell_alignment(if is_numeric { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.trim_fmt()
}

/// A table's row: a name, then its cells.
pub fn row(name: impl Into<String>, cells: impl IntoIterator<Item = String>) -> Vec<String> {
    std::iter::once(name.into()).chain(cells).collect()
}

/// A count with its noun, such as "1 sample" or "2 samples".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A value as JSON spells it, but a string without its quotes and null as `NO_VALUE`.
pub fn plain(value: &impl Serialize) -> String {
    match serde_json::json!(value) {
        Value::String(text) => text,
        Value::Null => NO_VALUE.into(),
        other => other.to_string(),
    }
}

/// A text in quotes, with its line breaks and other control characters escaped.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// A text of several lines, set off from what surrounds it.
pub fn indented(text: &str) -> String {
    text.split('\n').map(|line| format!("  | {line}")).collect::<Vec<_>>().join("\n")
}

/// A number with four decimals.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    value.into().map_or(NO_VALUE.into(), |value| format!("{value:.4}"))
}

pub fn interval(estimate: Option<Estimate>) -> String {
    estimate.map_or(NO_VALUE.into(), |Estimate { low, high, .. }| format!("{low:.4} to {high:.4}"))
}

/// Joins with commas the words whose condition is true.
pub fn join_if<'a>(words: impl IntoIterator<Item = (bool, &'a str)>) -> String {
    words.into_iter().filter(|(condition, _)| *condition).map(|(_, word)| word).collect::<Vec<_>>().join(", ")
}

/// The first ids of a list, and how many more there are.
pub fn first_few(ids: &[String]) -> String {
    const SHOWN: usize = 3;
    if ids.len() <= SHOWN {
        return ids.join(", ");
    }
    format!("{} and {} more", ids[..SHOWN].join(", "), ids.len() - SHOWN)
}

pub fn judge_name(judge: &Judge) -> String {
    match &judge.reasoning {
        Some(mode) => format!("{} ({}, reasoning {mode})", judge.model, judge.prompt_version),
        None => format!("{} ({})", judge.model, judge.prompt_version),
    }
}

/// Says how much an edit changed.
pub fn changes_made(applied: &Applied) -> String {
    let changes = counted(applied.edits, "change");
    match (applied.edits, applied.samples.len()) {
        (0, _) => "Nothing changed.".into(),
        (_, 0) => format!("Made {changes} to the workspace."),
        (_, samples) => format!("Made {changes} to {}.", counted(samples, "sample")),
    }
}
