//! Lists that only look like CSV: each line is an image's name, a comma or a space, and then its label as it is.
//!
//! Scripts write them with no quoting, so read as CSV a label loses what follows its comma, or takes in the next rows.

use crate::files::delimited::{Delimited, Line, without_escapes};
use crate::files::image_places::{is_image_name, split_after_image};

/// The file as such a list. None if it is none, or if `as_csv` already gives every line its image and its label.
pub(super) fn read(text: &str, as_csv: &Delimited) -> Option<Delimited> {
    [',', ' '].into_iter().find_map(|separator| with_separator(text, separator, as_csv))
}

fn with_separator(text: &str, separator: char, as_csv: &Delimited) -> Option<Delimited> {
    let written = (1..).zip(text.lines().flat_map(|line| line.split('\r')));
    let mut written = written.filter(|(_, line)| !line.trim_matches([',', ' ', '\t']).is_empty()).peekable();
    let row_in =
        |line| split_after_image(line, separator).filter(|(image, _)| !image.contains([',', '\t', ';', '|', '"']));
    let header = written.next_if(|(_, line)| row_in(line).is_none());
    let header =
        header.map(|(number, line)| Line::of_cells(number, line.split(separator).map(str::to_owned).collect()));
    let rows: Vec<(usize, (&str, &str))> =
        written.map(|(number, line)| Some((number, row_in(line)?))).collect::<Option<_>>()?;
    let has_two_columns = match &header {
        Some(header) => header.cells.len() == 2,
        None => separator == ' ' || as_csv.width == 2,
    };
    let labels = || rows.iter().map(|(_, (_, label))| *label);
    let is_icdar = separator == ',' && labels().all(|label| in_icdar_quotes(label).is_some());
    let is_misread = || is_misread(as_csv, rows.len(), header.is_some());
    let is_quoted_on_purpose = separator == ',' && labels().any(is_a_cell_that_needs_its_quotes);
    if rows.is_empty() || !(is_icdar || (has_two_columns && is_misread() && !is_quoted_on_purpose)) {
        return None;
    }
    let line = |&(number, (image, label)): &(usize, (&str, &str))| {
        let label = in_icdar_quotes(label).filter(|_| is_icdar).map_or_else(|| label.to_owned(), without_escapes);
        Line::of_cells(number, vec![image.to_owned(), label])
    };
    let lines = header.into_iter().chain(rows.iter().map(line)).collect();
    Some(Delimited { lines, start: Some(0), width: 2, unquoted_at: None, separator: None })
}

/// Whether reading the file as CSV lost a row, broke one, or did not set its image apart.
fn is_misread(as_csv: &Delimited, rows: usize, has_header: bool) -> bool {
    let found = as_csv.lines.get(usize::from(has_header)..).unwrap_or_default();
    let is_whole = |line: &Line| line.check(2).is_ok() && is_image_name(line.cells[0].trim());
    found.len() != rows || !found.iter().all(is_whole)
}

/// ICDAR's lists of words have a space after the comma, and then the label in quotes.
fn in_icdar_quotes(label: &str) -> Option<&str> {
    label.trim_end().strip_prefix(" \"")?.strip_suffix('"')
}

/// Whether a CSV writer made this cell. The file is then CSV with a broken row, which is an error.
fn is_a_cell_that_needs_its_quotes(label: &str) -> bool {
    let inner = label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.is_some_and(|inner| inner.contains([',', '"']) && !inner.replace("\"\"", "").contains('"'))
}
