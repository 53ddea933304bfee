//! Suggests corrections to a table cell by cell, where most runs read other text than the label has.

use super::table::{CellFault, CellMark, Grid, GridCell, GridChange, change_grid, differing_cells, grid, is_otsl};
use super::votes::majority_changes;
use crate::canonical::{Composed, composed};

/// A cell of the label, by its index, and the text that was read in it.
type CellChange = (usize, String);

/// One run's reading of the table, compared with the label.
struct ComparedTable {
    grid: Grid,
    is_otsl: bool,
    /// The cells that differ, in the label and in the reading.
    marks: [Vec<CellMark>; 2],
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
            ours.text != theirs.text && !ours.content.contains('$')
        })
    }

    fn changes(&self, label: &Grid) -> Vec<CellChange> {
        let read = self.reworded(label).map(|(cell, theirs)| (cell, theirs.text.trim().to_owned()));
        read.filter(|(_, text)| !text.is_empty()).collect()
    }

    /// This reading's cell for `change`, if it reads that cell and its neighbours as they would be after `all` the
    /// changes. Otherwise the text may only have moved: a reading that splits `1 one` into two cells has not dropped
    /// the `one`.
    fn confirms<'a>(&'a self, label: &'a Grid, change: &CellChange, all: &[CellChange]) -> Option<&'a GridCell> {
        let (_, partner) =
            self.reworded(label).find(|(cell, theirs)| *cell == change.0 && theirs.text.trim() == change.1)?;
        let sides = [(label, &label.cells[change.0]), (&self.grid, partner)];
        let is_rebuilt = sides.into_iter().zip(&self.marks).any(|((grid, cell), marks)| {
            marks.iter().any(|mark| mark.fault == CellFault::Structure && touch(cell, &grid.cells[mark.cell])[0])
        });
        let mut around = self.reworded(label).filter(|(cell, _)| touch(sides[0].1, &label.cells[*cell]) == [true; 2]);
        let is_made =
            |(cell, theirs): (usize, &GridCell)| all.binary_search(&(cell, theirs.text.trim().into())).is_ok();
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

/// The label with the cells changed that most readings agree on, and the readings that ask for any of the changes.
pub fn with_cells_changed(label: &str, readings: &[&str]) -> Option<(String, Vec<usize>)> {
    let source = Composed::new(label);
    let ours = grid(source.text()).ok()?;
    let readings: Vec<ComparedTable> = readings.iter().map(|markup| ComparedTable::of(&ours, markup)).collect();
    let asked: Vec<Vec<CellChange>> = readings.iter().map(|reading| reading.changes(&ours)).collect();
    let (mut changes, _) = majority_changes(asked.iter().cloned());
    let content = |change: &CellChange, all: &[CellChange]| {
        readings.iter().find_map(|reading| Some(reading.content(reading.confirms(&ours, change, all)?, is_otsl(label))))
    };
    // Dropping one change can leave its neighbour unconfirmed, so repeat until none is dropped.
    loop {
        let all = changes.clone();
        changes.retain(|change| content(change, &all).is_some());
        if changes.len() == all.len() {
            break;
        }
    }
    let set = |markup: String, change: &CellChange| {
        let cell = &ours.cells[change.0];
        let content = source.in_source_form(content(change, &changes)?);
        change_grid(&markup, &GridChange::SetContent { row: cell.row, column: cell.column, content }).ok()
    };
    let asks = |reading: &usize| asked[*reading].iter().any(|change| changes.binary_search(change).is_ok());
    if changes.is_empty() {
        return None;
    }
    let changed = changes.iter().try_fold(label.to_owned(), set)?;
    Some((changed, (0..readings.len()).filter(asks).collect()))
}
