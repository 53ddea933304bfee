//! A diff of two tables: pairs their rows, columns and cells, and marks the cells that differ.

use std::collections::HashMap;

use serde::Serialize;
use ts_rs::TS;

use super::content::confine_html;
use super::{Grid, GridCell};
use crate::document::table::normal_form::normalise;
use crate::document::table::teds::{Names, first_cell_tokens};

/// Past this many comparisons, lines are paired by their places alone.
const MOST_COMPARISONS: usize = 20_000_000;
/// The highest similarity of unequal texts. Together with `SAME_COLUMN` it stays below 1, so equal text counts for more
/// than the column.
const UNEQUAL_TEXT: f32 = 0.7;
const SAME_COLUMN: f32 = 0.25;
const SAME_SPANS: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CellFault {
    /// Its partner has other text.
    Content,
    /// It has no partner, or one with other spans.
    Structure,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct CellMark {
    /// An index into its own grid's cells, and into the other's.
    pub cell: usize,
    pub partner: Option<usize>,
    pub fault: CellFault,
}

/// The cells that differ, in the ground truth and in the prediction. The gaps of a ragged row are never marked.
pub fn differing_cells(gt: &Grid, pred: &Grid) -> [Vec<CellMark>; 2] {
    let mut texts = Texts::default();
    let sides = [gt, pred].map(|grid| Side::of(grid, &mut texts));
    let [ours, theirs] = &sides;
    let rough_rows = pair_rows_by_texts(ours, theirs);
    let columns = pair_lines(&sides, 1, &rough_rows);
    let rows = pair_lines(&sides, 0, &columns);
    let partners = pair_cells(&sides, &rows, &columns);
    [0, 1].map(|side| {
        let (own, other) = (&sides[side], &sides[1 - side]);
        let mark = |cell: usize| {
            let partner = partners[side][cell];
            let fault = match partner {
                Some(partner) if own.spans(cell) == other.spans(partner) => {
                    (own.texts[cell].number != other.texts[partner].number).then_some(CellFault::Content)?
                }
                _ => CellFault::Structure,
            };
            Some(CellMark { cell, partner, fault })
        };
        (0..own.grid.cells.len()).filter(|&cell| own.is_written(cell)).filter_map(mark).collect()
    })
}

#[derive(Clone, Copy)]
struct Text {
    /// Equal for texts that TEDS finds equal.
    number: usize,
    /// A bit for each token and each pair of adjacent tokens.
    sketch: u128,
}

#[derive(Default)]
struct Texts<'a> {
    names: Names,
    by_content: HashMap<&'a str, Text>,
    numbers: HashMap<Vec<u32>, usize>,
}

impl<'a> Texts<'a> {
    fn of(&mut self, cell: &'a GridCell) -> Text {
        *self.by_content.entry(&cell.content).or_insert_with(|| {
            let table = normalise(&format!("<table><td>{}</td></table>", confine_html(&cell.content)));
            let tokens = first_cell_tokens(&table, &mut self.names);
            let tokens = tokens.unwrap_or_else(|| cell.content.chars().map(u32::from).collect());
            let grams = tokens.iter().copied().chain(tokens.windows(2).map(|pair| pair[0].rotate_left(11) ^ pair[1]));
            let sketch = grams.fold(0, |bits, gram| bits | 1 << (gram.wrapping_mul(0x9e37_79b9) >> 25));
            let next = self.numbers.len();
            Text { number: *self.numbers.entry(tokens).or_insert(next), sketch }
        })
    }
}

struct Side<'a> {
    grid: &'a Grid,
    owners: Vec<Option<usize>>,
    texts: Vec<Text>,
}

impl<'a> Side<'a> {
    fn of(grid: &'a Grid, texts: &mut Texts<'a>) -> Self {
        Self { grid, owners: grid.owners(), texts: grid.cells.iter().map(|cell| texts.of(cell)).collect() }
    }

    fn is_written(&self, cell: usize) -> bool {
        self.grid.cells[cell].origin.is_some() || !self.grid.cells[cell].content.is_empty()
    }

    fn spans(&self, cell: usize) -> [usize; 2] {
        [self.grid.cells[cell].rows, self.grid.cells[cell].columns]
    }

    fn owner(&self, row: usize, column: usize) -> Option<usize> {
        self.owners[row * self.grid.columns + column].filter(|&cell| self.is_written(cell))
    }

    fn similarity(&self, cell: usize, other: &Self, other_cell: usize) -> f32 {
        let (ours, theirs) = (self.texts[cell], other.texts[other_cell]);
        let [shared, all] = [ours.sketch & theirs.sketch, ours.sketch | theirs.sketch].map(u128::count_ones);
        let text = if ours.number == theirs.number { 1.0 } else { UNEQUAL_TEXT * shared as f32 / all.max(1) as f32 };
        text + if self.spans(cell) == other.spans(other_cell) { SAME_SPANS } else { 0.0 }
    }
}

type Pairs = Vec<[usize; 2]>;

/// Pairs the items of two sequences, keeping their order. As in TEDS, any pair is worth 1, plus its similarity.
fn pair_in_order([ours, theirs]: [usize; 2], steps_per_pair: usize, similarity: impl Fn(usize, usize) -> f32) -> Pairs {
    if ours.saturating_mul(theirs).saturating_mul(steps_per_pair.max(1)) > MOST_COMPARISONS {
        return (0..ours.min(theirs)).map(|place| [place; 2]).collect();
    }
    // Scores are integers, so that ties are exact.
    let worth = |i: usize, j: usize| ((1.0 + similarity(i, j)) * 4096.0) as u32;
    let mut best = vec![vec![0; theirs + 1]; ours + 1];
    for i in (0..ours).rev() {
        for j in (0..theirs).rev() {
            best[i][j] = (best[i + 1][j + 1] + worth(i, j)).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let mut i = 0;
    let mut j = 0;
    let mut pairs = Vec::new();
    while i < ours && j < theirs {
        if best[i][j] == best[i + 1][j + 1] + worth(i, j) {
            pairs.push([i, j]);
            (i, j) = (i + 1, j + 1);
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairs
}

/// Pairs rows roughly, by the texts that they have in common in any column.
fn pair_rows_by_texts(ours: &Side, theirs: &Side) -> Pairs {
    let [our_rows, their_rows] = [ours, theirs].map(|side| {
        let row = |row| {
            let mut numbers: Vec<usize> = side.grid.starting_in(row).map(|cell| side.texts[cell].number).collect();
            numbers.sort_unstable();
            numbers
        };
        (0..side.grid.rows).map(row).collect::<Vec<_>>()
    });
    pair_in_order([our_rows.len(), their_rows.len()], ours.grid.columns, |i, j| {
        let shared = our_rows[i].iter().filter(|number| their_rows[j].binary_search(number).is_ok()).count();
        shared as f32 / our_rows[i].len().max(their_rows[j].len()).max(1) as f32
    })
}

/// Pairs rows (axis 0) or columns (axis 1), by their cells in the already paired lines that cross them.
fn pair_lines([ours, theirs]: &[Side; 2], axis: usize, crossing: &Pairs) -> Pairs {
    let owner = |side: &Side, line, across| if axis == 0 { side.owner(line, across) } else { side.owner(across, line) };
    let counts = [ours, theirs].map(|side| [side.grid.rows, side.grid.columns][axis]);
    pair_in_order(counts, crossing.len(), |i, j| {
        let similarity = |&[a, b]: &[usize; 2]| Some(ours.similarity(owner(ours, i, a)?, theirs, owner(theirs, j, b)?));
        crossing.iter().filter_map(similarity).sum::<f32>() / crossing.len().max(1) as f32
    })
}

/// Pairs the cells. Returns, for each side, the partner of each of its cells.
fn pair_cells(sides: &[Side; 2], rows: &Pairs, columns: &Pairs) -> [Vec<Option<usize>>; 2] {
    let [ours, theirs] = sides;
    let mut partners = [ours, theirs].map(|side| vec![None; side.grid.cells.len()]);
    let mut pair = |a: usize, b: usize| {
        if partners[0][a].is_none() && partners[1][b].is_none() {
            (partners[0][a], partners[1][b]) = (Some(b), Some(a));
        }
    };
    // Cell by cell first, since a cell that is left out shifts the rest of its row out of their columns.
    for row in rows {
        let [our_cells, their_cells]: [Vec<usize>; 2] = [0, 1]
            .map(|side| sides[side].grid.starting_in(row[side]).filter(|&cell| sides[side].is_written(cell)).collect());
        let pairs = pair_in_order([our_cells.len(), their_cells.len()], rows.len(), |i, j| {
            let (a, b) = (our_cells[i], their_cells[j]);
            let in_line = columns.binary_search(&[ours.grid.cells[a].column, theirs.grid.cells[b].column]).is_ok();
            ours.similarity(a, theirs, b) + if in_line { SAME_COLUMN } else { 0.0 }
        });
        pairs.into_iter().for_each(|[i, j]| pair(our_cells[i], their_cells[j]));
    }
    // Then the merged cells that start in a row which the other table lacks.
    for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
        if let Some((a, b)) = ours.owner(row[0], column[0]).zip(theirs.owner(row[1], column[1])) {
            pair(a, b);
        }
    }
    partners
}
