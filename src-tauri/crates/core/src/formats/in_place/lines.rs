//! Corrections in files of lines: CSV, lists of labels, and lists of boxes.

use std::sync::LazyLock;

use regex::Regex;

use super::{Change, Correction, RegionText, Splice, Splices, json, no_place, range_in};
use crate::base::message::{Localised, localised};
use crate::formats::reading::LabelSyntax;

pub(super) struct LinedText<'a> {
    pub text: &'a str,
    /// Without their line ends.
    lines: Vec<&'a str>,
}

fn has_no_room() -> Localised {
    localised!(
        "The label has a line break or a separator, which the source's list cannot hold",
        "标注含有换行符或分隔符，源文件的列表无法保存"
    )
}

impl<'a> LinedText<'a> {
    pub fn of(text: &'a str) -> Self {
        static LINE_END: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\r*\n|\r").expect("a valid pattern"));
        Self { text, lines: LINE_END.split(text).collect() }
    }

    /// The line that a byte is on, from 1.
    pub fn number_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| range_in(self.text, line).start <= offset)
    }

    /// Removes the lines from the one that starts at `start` to the one that ends at `end`.
    pub fn removal(&self, start: usize, end: usize) -> Splice {
        let next = self.lines.get(self.number_at(end)).map_or(self.text.len(), |line| range_in(self.text, line).start);
        Splice { range: start..next, text: String::new() }
    }

    pub fn splices(&self, Correction { place, change, .. }: &Correction) -> Splices {
        if let (LabelSyntax::Boxes, Change::Regions(regions)) = (&place.syntax, change) {
            return self.of_boxes(regions);
        }
        let line = *place.line.and_then(|number| self.lines.get(number.checked_sub(1)?)).ok_or_else(no_place)?;
        let range = range_in(self.text, line);
        match (&place.syntax, change) {
            (&LabelSyntax::Cell { separator, column, has_quoting }, _) => {
                self.of_cell(range.start, separator.into(), column, has_quoting, change)
            }
            (_, Change::Removal) => Ok(vec![self.removal(range.start, range.end)]),
            (LabelSyntax::JsonAfterTab, _) => {
                json::splices_in(self.text, line.split_once('\t').ok_or_else(no_place)?.1.trim(), None, change)
            }
            (LabelSyntax::LineEnd, Change::Label { old, new }) => {
                Ok(vec![self.of_line_end(line, old.as_deref().unwrap_or_default(), new)?])
            }
            _ => Err(no_place()),
        }
    }

    /// The text at a line's end may be in quotes, with backslashes as ICDAR writes them.
    fn of_line_end(&self, line: &str, old: &str, new: &str) -> Result<Splice, Localised> {
        if new.contains(['\r', '\n']) || (new.contains('\t') && !old.contains('\t')) {
            return Err(has_no_room());
        }
        let quoted = |text: &str| format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""));
        let (start, line, text) =
            match line.trim_end().strip_suffix(&quoted(old)).filter(|start| start.ends_with([' ', ','])) {
                Some(start) => (start, line.trim_end(), quoted(new)),
                None => (line.strip_suffix(old).ok_or_else(no_place)?, line, new.to_owned()),
            };
        Ok(Splice { range: range_in(self.text, start).end..range_in(self.text, line).end, text })
    }

    fn of_boxes(&self, regions: &[RegionText]) -> Splices {
        let lines = self.lines.iter().filter(|line| !line.trim().is_empty());
        let changed = lines.zip(regions).filter_map(|(line, region)| Some((line, &region.old, region.new.as_ref()?)));
        changed.map(|(line, old, new)| self.of_line_end(line, old, new)).collect()
    }

    /// The cells of the row that starts at a byte, each as it is written.
    fn cells(&self, start: usize, separator: char, has_quoting: bool) -> Vec<&'a str> {
        let mut cells = Vec::new();
        let mut cell_start = start;
        let mut is_in_quotes = false;
        for (at, character) in
            self.text[start..].char_indices().map(|(at, it)| (start + at, it)).chain([(self.text.len(), '\n')])
        {
            if character == '"' && has_quoting && self.text[cell_start..].starts_with('"') {
                is_in_quotes = !is_in_quotes;
            } else if !is_in_quotes && [separator, '\r', '\n'].contains(&character) {
                cells.push(&self.text[cell_start..at]);
                cell_start = at + 1;
                if character != separator {
                    break;
                }
            }
        }
        cells
    }

    /// A cell that was in quotes stays so.
    fn of_cell(&self, start: usize, separator: char, column: usize, has_quoting: bool, change: &Change) -> Splices {
        let cells = self.cells(start, separator, has_quoting);
        let end = range_in(self.text, cells.last().ok_or_else(no_place)?).end;
        let (old, new) = match change {
            Change::Label { old, new } => (old.as_deref().unwrap_or_default(), new),
            Change::Removal => return Ok(vec![self.removal(start, end)]),
            Change::Regions(_) => return Err(no_place()),
        };
        let quoted = |text: &str| format!("\"{}\"", text.replace('"', "\"\""));
        let cell = cells.get(column).copied().unwrap_or(&self.text[end..end]);
        let was_quoted = has_quoting && cell == quoted(old);
        let breaks_the_row = new.contains([separator, '\r', '\n']);
        let text = match has_quoting {
            _ if !was_quoted && cell != old => return Err(no_place()),
            false if breaks_the_row => return Err(has_no_room()),
            true if was_quoted
                || breaks_the_row
                || new.starts_with('"')
                || (new.contains('"') && separator != '\t') =>
            {
                quoted(new)
            }
            _ => new.clone(),
        };
        let missing_cells = separator.to_string().repeat((column + 1).saturating_sub(cells.len()));
        Ok(vec![Splice { range: range_in(self.text, cell), text: missing_cells + &text }])
    }
}
