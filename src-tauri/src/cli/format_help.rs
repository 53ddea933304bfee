//! The help of `--format`, made from core's table of formats.

use errata_core::export::FormatName;

/// The names as `a, b or c`.
pub fn name_list(formats: &[FormatName]) -> String {
    let names: Vec<&str> = formats.iter().map(|format| format.name).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// A section of the help that says what each name stands for.
pub fn title_table(formats: &[FormatName]) -> String {
    let width = formats.iter().map(|format| format.name.len()).max().unwrap_or(0);
    let lines: Vec<String> =
        formats.iter().map(|format| format!("  {:width$}  {}", format.name, format.title)).collect();
    format!("Formats:\n{}", lines.join("\n"))
}
