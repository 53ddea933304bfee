//! Suggests corrections to a table cell by cell, where most runs read other text than the label has.

use super::normalise::inline_to_unicode;
use super::single::table_html;
use super::table::{CellFault, CellMark, Grid, GridCell, GridChange, change_grid, differing_cells, grid, is_otsl};
use super::votes::{Suggestion, majority_changes};
use crate::canonical::{Composed, composed};
use crate::span_change::SpanChange;

/// A cell of the label, by its index, and what was read in it, as `printed` gives it.
type CellChange = (usize, String);

/// One run's reading of the table, compared with the label.
struct ComparedTable {
    grid: Grid,
    is_otsl: bool,
    /// The cells that differ, in the label and in the reading.
    marks: [Vec<CellMark>; 2],
}

/// A cell's text without its notation and spacing, in which runs differ though they read the same.
fn printed(cell: &GridCell) -> String {
    inline_to_unicode(&cell.text).replace("**", "").replace(|c: char| c.is_whitespace() || c == '$', "")
}

/// Whether two cells' rows touch or overlap, and whether their columns do.
fn touch(one: &GridCell, other: &GridCell) -> [bool; 2] {
    let rows = one.row <= other.row + other.rows && other.row <= one.row + one.rows;
    [rows, one.column <= other.column + other.columns && other.column <= one.column + one.columns]
}

impl ComparedTable {
    fn of(label: &Grid, markup: &str) -> Self {
        let grid = grid(&composed(markup)).unwrap_or_default();
        Self { marks: differing_cells(label, &grid), is_otsl: is_otsl(markup), grid }
    }

    /// The indices of the label's cells in which this reading has other text, each with the reading's cell. Differences
    /// in markup and formulas do not count.
    fn reworded<'a>(&'a self, label: &'a Grid) -> impl Iterator<Item = (usize, &'a GridCell)> {
        let reworded = self.marks[0].iter().filter(|mark| mark.fault == CellFault::Content);
        let paired = reworded.filter_map(|mark| Some((mark.cell, &self.grid.cells[mark.partner?])));
        paired.filter(|(cell, theirs)| {
            let ours = &label.cells[*cell];
            printed(ours) != printed(theirs) && !ours.content.contains('$')
        })
    }

    fn changes(&self, label: &Grid) -> Vec<CellChange> {
        let read = self.reworded(label).map(|(cell, theirs)| (cell, printed(theirs)));
        read.filter(|(_, text)| !text.is_empty()).collect()
    }

    /// This reading's cell for `change`, if it reads that cell and its neighbours as they would be after `all` the
    /// changes. Otherwise the text may only have moved: a reading that splits `1 one` into two cells has not dropped
    /// the `one`.
    fn confirms<'a>(&'a self, label: &'a Grid, change: &CellChange, all: &[CellChange]) -> Option<&'a GridCell> {
        let (_, partner) =
            self.reworded(label).find(|(cell, theirs)| *cell == change.0 && printed(theirs) == change.1)?;
        let sides = [(label, &label.cells[change.0]), (&self.grid, partner)];
        let is_rebuilt = sides.into_iter().zip(&self.marks).any(|((grid, cell), marks)| {
            marks.iter().any(|mark| mark.fault == CellFault::Structure && touch(cell, &grid.cells[mark.cell])[0])
        });
        let mut around = self.reworded(label).filter(|(cell, _)| touch(sides[0].1, &label.cells[*cell]) == [true; 2]);
        let is_made = |(cell, theirs): (usize, &GridCell)| all.binary_search(&(cell, printed(theirs))).is_ok();
        (!is_rebuilt && around.all(is_made)).then_some(partner)
    }

    /// A cell's content for the label. It keeps its inline markup if the label is in the same notation.
    fn content(&self, cell: &GridCell, as_otsl: bool) -> String {
        match (self.is_otsl, as_otsl) {
            (false, true) => cell.text.trim().to_owned(),
            (true, false) => htmlize::escape_text(cell.text.trim()).into_owned(),
            _ => cell.content.trim().to_owned(),
        }
    }
}

/// The changes to single cells that most readings agree on.
pub fn cell_changes(label: &str, readings: &[&str]) -> Vec<Suggestion<SpanChange>> {
    let source = Composed::new(label);
    let Ok(ours) = grid(source.text()) else { return Vec::new() };
    let readings: Vec<ComparedTable> = readings.iter().map(|markup| ComparedTable::of(&ours, markup)).collect();
    let mut changes = majority_changes(readings.iter().map(|reading| reading.changes(&ours)));
    let content = |change: &CellChange, all: &[CellChange]| {
        readings.iter().find_map(|reading| Some(reading.content(reading.confirms(&ours, change, all)?, is_otsl(label))))
    };
    // Dropping one change can leave its neighbour unconfirmed, so repeat until none is dropped.
    let confirmed = loop {
        let all = Vec::from_iter(changes.keys().cloned());
        changes.retain(|change, _| content(change, &all).is_some());
        if changes.len() == all.len() {
            break all;
        }
    };
    let suggestion = |(change, voters): (CellChange, Vec<usize>)| {
        let cell = &ours.cells[change.0];
        let content = source.in_source_form(content(&change, &confirmed)?);
        let changed =
            change_grid(label, &GridChange::SetContent { row: cell.row, column: cell.column, content }).ok()?;
        let replacement = widened_to_cell(SpanChange::new(0..label.len(), changed).narrowed(label), label);
        Some(Suggestion { replacement, voters })
    };
    changes.into_iter().filter(|(change, _)| !has_moved(&ours, change, &confirmed)).filter_map(suggestion).collect()
}

/// The same change, with the text around it up to the nearest tags. In a long cell, only with the rest of its word.
fn widened_to_cell(change: SpanChange, markup: &str) -> SpanChange {
    const LONGEST_CELL: usize = 40;
    let start = markup[..change.start].rfind('>').map_or(0, |tag| tag + 1);
    let end = markup[change.end..].find('<').map_or(markup.len(), |tag| change.end + tag);
    if end - start > LONGEST_CELL { change.widened_to_word(markup) } else { change.widened_to(start..end, markup) }
}

/// Whether a change takes text from a neighbouring cell, or gives it some. Accepted alone, it would double or drop that.
fn has_moved(label: &Grid, (cell, read): &CellChange, all: &[CellChange]) -> bool {
    let sorted = |one: &str, other: &str| {
        let mut chars = Vec::from_iter(one.chars().chain(other.chars()));
        chars.sort_unstable();
        chars
    };
    let mut neighbours =
        all.iter().filter(|(other, _)| other != cell && touch(&label.cells[*cell], &label.cells[*other]) == [true; 2]);
    neighbours
        .any(|(other, its)| sorted(read, its) == sorted(&printed(&label.cells[*cell]), &printed(&label.cells[*other])))
}

/// Whether a reading has other rows or columns than the label, or leaves other cells empty.
pub fn has_other_cells(label: &str, reading: &str) -> bool {
    let shape = |markup: &str| {
        let cells = table_html(markup).ok().and_then(|markup| grid(&markup).ok()).unwrap_or_default().cells;
        Vec::from_iter(
            cells.iter().map(|cell| (cell.row, cell.column, cell.rows, cell.columns, printed(cell).is_empty())),
        )
    };
    shape(label) != shape(reading)
}
