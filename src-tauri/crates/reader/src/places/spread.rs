//! Spreads a label's words evenly over an area of which nothing has been read.

use super::words::Word;
use super::{Place, Placement};
use crate::geometry::Quad;

/// The usual width of a cell, as a fraction of the distance between two lines.
const CELL_WIDTH: f32 = 0.45;
/// A line is taken to wrap only if it is this many times longer than the lines of a full page would be.
const WRAP_MARGIN: f32 = 1.5;

pub(super) fn over(area: Quad, words: &[Word]) -> Placement {
    let rows: Vec<&[Word]> = words.chunk_by(|one, next| one.row == next.row).collect();
    let length_of = |row: &[Word]| row[row.len() - 1].columns.end;
    let total: f32 = rows.iter().map(|row| length_of(row)).sum();
    let longest = rows.iter().map(|row| length_of(row)).fold(1.0, f32::max);
    let of_full_page = (total * area.length() / (CELL_WIDTH * area.height().max(1.0))).sqrt().max(1.0);
    let width = if longest > WRAP_MARGIN * of_full_page { of_full_page } else { longest };

    let lines_in = |row: &[Word]| (length_of(row) / width).ceil() as usize;
    let count: usize = rows.iter().map(|row| lines_in(row)).sum();
    let band = |line: usize| area.band(line as f32 / count as f32, (line + 1) as f32 / count as f32);
    let mut placement = Placement { lines: (0..count).map(band).collect(), ..Placement::default() };
    let mut first_line = 0;
    for row in rows {
        for Word { span, columns, .. } in row {
            let wraps = ((columns.start / width) as usize).min(lines_in(row) - 1);
            let [from, to] = [columns.start, columns.end].map(|column| (column / width - wraps as f32).min(1.0));
            let line = first_line + wraps;
            placement.places.push(Place {
                span: span.clone(),
                outline: band(line).part(from, to),
                is_exact: false,
                line,
            });
        }
        first_line += lines_in(row);
    }
    placement
}
