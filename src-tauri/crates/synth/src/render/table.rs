//! Draws a table from HTML, OTSL or Markdown, with a border around every cell.

use std::ops::Range;

use errata_metrics::document::Flaw;
use errata_metrics::document::single::table_html;
use errata_metrics::document::table::{Grid, GridCell, GridChange, Notation, change_grid, grid, is_otsl};
use tiny_skia::{PathBuilder, Rect};

use super::{broken, prose, too_large};
use crate::canvas::{Colour, Style, Text};

const STYLE: Style = Style { size: 20.0, ..prose::STYLE };
const MOST_SLOTS: usize = 10_000;
/// In pixels. Cells wrap to keep a table within `WIDTH`, but not to less than `NARROWEST_WRAP`.
const WIDTH: f32 = 1400.0;
const NARROWEST_WRAP: f32 = 180.0;
const PADDING: [f32; 2] = [24.0, 14.0];
const SMALLEST_CELL: [f32; 2] = [48.0, 40.0];
const RULE: Colour = [70, 70, 70];
/// The colour of a slot that the markup has no cell for.
const HOLE: Colour = [250, 222, 222];

pub(super) fn set(markup: &str) -> Result<Text, Flaw> {
    match read(markup) {
        Ok(grid) if grid.rows * grid.columns > MOST_SLOTS => Err(too_large()),
        Ok(grid) if grid.cells.is_empty() => Ok(broken(markup, "The table has no cells.")),
        Ok(grid) => Ok(ruled(&grid)),
        Err(flaw) => Ok(broken(markup, &flaw.en)),
    }
}

fn read(markup: &str) -> Result<Grid, Flaw> {
    let html = match is_otsl(markup) {
        true => change_grid(markup, &GridChange::Convert { to: Notation::Html })?,
        false => table_html(markup)?.into_owned(),
    };
    // These are escaped so that they survive in the cells' plain text, from which the cells are drawn.
    let kept = |html: String, tag: &str| html.replace(&format!("<{tag}>"), &format!("&lt;{tag}&gt;"));
    grid(&["sup", "/sup", "sub", "/sub"].into_iter().fold(html, kept))
}

/// Its columns, then its rows.
fn extent(cell: &GridCell) -> [Range<usize>; 2] {
    [cell.column..cell.column + cell.columns, cell.row..cell.row + cell.rows]
}

/// The widths of the columns or the heights of the rows. What a span lacks is shared among all that it covers.
fn sizes(grid: &Grid, texts: &[Text], axis: usize) -> Vec<f32> {
    let mut sizes = vec![SMALLEST_CELL[axis]; [grid.columns, grid.rows][axis]];
    let need = |(cell, text): (&GridCell, &Text)| (extent(cell)[axis].clone(), [text.width, text.height][axis]);
    let mut needs: Vec<_> = grid.cells.iter().zip(texts).map(need).collect();
    needs.sort_by_key(|(span, _)| span.len());
    for (span, needed) in needs {
        let covered = sizes.get_mut(span).unwrap_or_default();
        let more = ((needed + PADDING[axis] - covered.iter().sum::<f32>()) / covered.len() as f32).ceil().max(0.0);
        covered.iter_mut().for_each(|size| *size += more);
    }
    sizes
}

/// The width to which the widest columns must be cut for all to fit.
fn widest_allowed(mut widths: Vec<f32>) -> f32 {
    widths.sort_by(f32::total_cmp);
    let mut room = WIDTH;
    for (done, width) in widths.iter().enumerate() {
        let even_width = room / (widths.len() - done) as f32;
        if *width > even_width {
            return even_width.max(NARROWEST_WRAP);
        }
        room -= width;
    }
    WIDTH
}

fn ruled(grid: &Grid) -> Text {
    let pieces: Vec<_> = grid.cells.iter().map(|cell| prose::pieces(&cell.text, STYLE)).collect();
    let mut texts: Vec<Text> = pieces.iter().map(|pieces| Text::flowed(pieces, STYLE, None)).collect();
    let widths = sizes(grid, &texts, 0);
    let widest = widest_allowed(widths.clone());
    for ((cell, pieces), text) in grid.cells.iter().zip(&pieces).zip(&mut texts) {
        let covered = widths.iter().skip(cell.column).take(cell.columns);
        let room = covered.map(|width| width.min(widest)).sum::<f32>() - PADDING[0];
        if text.width > room + 0.5 {
            *text = prose::wrapped(pieces, STYLE, room);
        }
    }
    let edges = [0, 1].map(|axis| {
        let mut edges = vec![0.0];
        sizes(grid, &texts, axis).into_iter().for_each(|size| edges.push(edges[edges.len() - 1] + size));
        edges
    });
    let edge = |axis: usize, at: usize| edges[axis][at.min(edges[axis].len() - 1)];
    let mut table = Text { width: edge(0, grid.columns) + 1.0, height: edge(1, grid.rows) + 1.0, ..Text::default() };
    for (cell, text) in grid.cells.iter().zip(&texts) {
        let [columns, rows] = extent(cell);
        let (left, top) = (edge(0, columns.start), edge(1, rows.start));
        let (width, height) = (edge(0, columns.end) - left, edge(1, rows.end) - top);
        let mut fill = |[x, y, width, height]: [f32; 4], colour| {
            let rect = Rect::from_xywh(left + x, top + y, width, height);
            table.ink.extend(rect.map(|rect| (PathBuilder::from_rect(rect), Some(colour))));
        };
        if cell.origin.is_none() {
            fill([0.0, 0.0, width, height], HOLE);
        }
        [0.0, height].into_iter().for_each(|y| fill([0.0, y, width + 1.0, 1.0], RULE));
        [0.0, width].into_iter().for_each(|x| fill([x, 0.0, 1.0, height], RULE));
        table.add(text, (left + (width - text.width) / 2.0).round(), (top + (height - text.height) / 2.0).round(), 1.0);
    }
    table
}
