//! Damage to a table: wrong rows, columns, spans and cells. The markup keeps its notation.

use errata_metrics::document::single::table_html;
use errata_metrics::document::table::{Grid, GridCell, GridChange, change_grid, grid, is_otsl};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::text::misread;
use super::{Change, quoted};

/// `choose` says how the grid changes, and what is then wrong.
fn changed(markup: &str, choose: impl FnOnce(&Grid) -> Change<GridChange>) -> Change<String> {
    let markup = if is_otsl(markup) { markup.into() } else { table_html(markup).ok()? };
    let (change, reason) = choose(&grid(&markup).ok().filter(|grid| !grid.cells.is_empty())?)?;
    Some((change_grid(&markup, &change).ok()?, reason))
}

fn place(cell: &GridCell) -> String {
    format!("row {}, column {}", cell.row + 1, cell.column + 1)
}

pub(super) fn wrong_row_or_column(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    changed(markup, |grid| {
        let (row, column) = (rng.random_range(0..grid.rows), rng.random_range(0..grid.columns));
        let (nth_row, nth_column) = (row + 1, column + 1);
        Some(match rng.random_range(0..6) {
            0 | 1 if grid.rows > 1 => {
                (GridChange::RemoveRows { from: row, to: row }, format!("Row {nth_row} is missing."))
            }
            2 | 3 if grid.columns > 1 => {
                (GridChange::RemoveColumns { from: column, to: column }, format!("Column {nth_column} is missing."))
            }
            4 => (GridChange::InsertRow { before: row }, format!("Row {nth_row} is not in the original.")),
            _ => (GridChange::InsertColumn { before: column }, format!("Column {nth_column} is not in the original.")),
        })
    })
}

pub(super) fn wrong_span(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    changed(markup, |grid| {
        let spanning: Vec<&GridCell> = grid.cells.iter().filter(|cell| cell.rows * cell.columns > 1).collect();
        if let Some(cell) = spanning.choose(rng).filter(|_| rng.random_bool(0.6)) {
            let spans = [(cell.rows, "rows"), (cell.columns, "columns")].into_iter().filter(|(count, _)| *count > 1);
            let spans: Vec<String> = spans.map(|(count, of)| format!("{count} {of}")).collect();
            let reason = format!("The cell at {} should span {}.", place(cell), spans.join(" and "));
            return Some((GridChange::Split { row: cell.row, column: cell.column }, reason));
        }
        let cell = grid.cells.choose(rng)?;
        let neighbours = [
            ([cell.row, cell.column + cell.columns], "to its right"),
            ([cell.row + cell.rows, cell.column], "below it"),
        ];
        let neighbours: Vec<_> =
            neighbours.into_iter().filter(|([row, column], _)| *row < grid.rows && *column < grid.columns).collect();
        let (to, side) = *neighbours.choose(rng)?;
        let reason = format!("The cell at {} is merged with the one {side}.", place(cell));
        Some((GridChange::Merge { from: [cell.row, cell.column], to }, reason))
    })
}

pub(super) fn wrong_cell_text(markup: &str, rng: &mut ChaCha8Rng) -> Change<String> {
    changed(markup, |grid| {
        let cell = *grid.cells.iter().filter(|cell| !cell.text.is_empty()).collect::<Vec<_>>().choose(rng)?;
        let emptied = || (String::new(), format!("{} is missing.", quoted(&cell.text)));
        let (content, said) = misread(&cell.content, rng).filter(|_| rng.random_bool(0.8)).unwrap_or_else(emptied);
        Some((
            GridChange::SetContent { row: cell.row, column: cell.column, content },
            format!("In {}, {said}", place(cell)),
        ))
    })
}
