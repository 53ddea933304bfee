//! Puts boxes in reading order: into rows, and the rows into columns.

use crate::geometry::median;
use crate::layout::{ReadBox, cells};

/// Boxes that lie side by side, from left to right.
pub(super) type Row<'a> = Vec<&'a ReadBox<'a>>;

/// Text on both sides of a gap is two columns if its lines have this many cells. Shorter ones are a table's cells.
const PROSE_CELLS: f32 = 20.0;
const FEWEST_ROWS: usize = 3;
/// Columns inside columns are looked for only this deep, which bounds the time.
const DEEPEST_SPLIT: usize = 12;

/// The columns in reading order, each as its rows. The boxes must be sorted from top to bottom.
pub(super) fn columns<'a>(boxes: Vec<&'a ReadBox<'a>>) -> Vec<Vec<Row<'a>>> {
    let mut columns = Vec::new();
    split(rows(boxes), DEEPEST_SPLIT, &mut columns);
    columns
}

fn rows<'a>(mut boxes: Vec<&'a ReadBox<'a>>) -> Vec<Row<'a>> {
    boxes.sort_by(|one, other| one.left()[0].total_cmp(&other.left()[0]));
    let mut rows: Vec<Row> = Vec::new();
    for read_box in boxes {
        let step = |row: &Row| (row[row.len() - 1].right()[1] - read_box.left()[1]).abs();
        let continued = rows.iter_mut().filter(|row| row[row.len() - 1].is_followed_by(read_box));
        match continued.min_by(|one, other| step(one).total_cmp(&step(other))) {
            Some(row) => row.push(read_box),
            None => rows.push(vec![read_box]),
        }
    }
    rows.sort_by(|one, other| one[0].left()[1].total_cmp(&other[0].left()[1]));
    rows
}

fn split<'a>(mut all: Vec<Row<'a>>, depth: usize, columns: &mut Vec<Vec<Row<'a>>>) {
    let Some((x, between)) = (depth > 0).then(|| longest_gap(&all)).flatten() else {
        return columns.extend((!all.is_empty()).then_some(all));
    };
    let below = all.split_off(between.end);
    let beside = all.split_off(between.start);
    let (left, right) = beside.into_iter().flatten().partition(|read_box| read_box.right()[0] <= x);
    for part in [all, rows(left), rows(right), below] {
        split(part, depth - 1, columns);
    }
}

/// The vertical gap that divides the most rows into two columns: its x, and those rows.
fn longest_gap(rows: &[Row]) -> Option<(f32, std::ops::Range<usize>)> {
    let height = median(rows.iter().flatten().map(|read_box| read_box.height))?;
    let mut candidates: Vec<f32> = rows.iter().flatten().map(|read_box| read_box.left()[0] - height / 2.0).collect();
    candidates.sort_by(f32::total_cmp);
    candidates.dedup_by(|later, earlier| *later - *earlier < height / 4.0);
    let mut longest: Option<(f32, std::ops::Range<usize>)> = None;
    for x in candidates {
        let is_crossed = |row: &Row| row.iter().any(|read_box| read_box.left()[0] < x && x < read_box.right()[0]);
        let mut start = 0;
        for run in rows.split(is_crossed) {
            if longest.as_ref().is_none_or(|(_, longest)| run.len() > longest.len()) && are_two_columns(run, x) {
                longest = Some((x, start..start + run.len()));
            }
            start += run.len() + 1;
        }
    }
    longest
}

/// Whether both sides of a gap are prose, or else have their lines at different heights, as a sidebar and its page do.
fn are_two_columns(rows: &[Row], x: f32) -> bool {
    /// In heights: the most that two cells of a table's row are out of line.
    const LEVEL: f32 = 0.12;
    let sides: Vec<(&[&ReadBox], &[&ReadBox])> =
        rows.iter().map(|row| row.split_at(row.partition_point(|read_box| read_box.right()[0] <= x))).collect();
    let (mut left, mut right): (Vec<_>, Vec<_>) = sides.iter().copied().unzip();
    left.retain(|boxes| !boxes.is_empty());
    right.retain(|boxes| !boxes.is_empty());
    let length = |read_box: &&ReadBox| read_box.glyphs.iter().map(|glyph| cells(glyph.character)).sum::<f32>();
    let is_prose = |side: &[&[&ReadBox]]| {
        median(side.iter().map(|boxes| boxes.iter().map(length).fold(0.0, f32::max))) >= Some(PROSE_CELLS)
    };
    let is_level = |(left, right): &&(&[&ReadBox], &[&ReadBox])| {
        left.last()
            .zip(right.first())
            .is_some_and(|(one, next)| (one.right()[1] - next.left()[1]).abs() < LEVEL * one.height)
    };
    let y = |boxes: &[&ReadBox]| boxes[0].left()[1];
    let count_beside = |side: &[&[&ReadBox]], other: &[&[&ReadBox]]| {
        side.iter().filter(|boxes| (y(other[0])..=y(other[other.len() - 1])).contains(&y(boxes))).count()
    };
    if left.len().min(right.len()) < FEWEST_ROWS {
        return false;
    }
    let beside = count_beside(&left, &right).min(count_beside(&right, &left));
    is_prose(&left) && is_prose(&right) || beside >= FEWEST_ROWS && 2 * sides.iter().filter(is_level).count() < beside
}
