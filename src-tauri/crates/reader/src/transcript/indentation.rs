//! Works out the indentation of code from where its rows start.

use super::columns::Row;
use crate::geometry::median;
use crate::layout::ReadBox;

/// Text is code if this fraction of its glyphs are signs that prose seldom has.
const CODE_SIGNS: f32 = 0.02;
const LEVEL: usize = 4;
/// In cells: how far from a whole number of cells the rows of a monospace text start, at the median.
const GRID_TOLERANCE: f32 = 0.2;

pub(super) fn is_code(boxes: &[ReadBox]) -> bool {
    let glyphs = || boxes.iter().flat_map(|read_box| &read_box.glyphs);
    let signs = glyphs().filter(|glyph| "(){}[]=_<>#$/\\|*".contains(glyph.character)).count();
    signs as f32 >= CODE_SIGNS * glyphs().count() as f32 || is_monospace(boxes)
}

/// Whether narrow letters take as much room as the others.
fn is_monospace(boxes: &[ReadBox]) -> bool {
    const FEWEST_LETTERS: usize = 8;
    let mut widths = Vec::new();
    for read_box in boxes {
        let in_words = read_box.glyphs.windows(3).filter(|three| !three[1].follows_space && !three[2].follows_space);
        let narrow = in_words.filter(|three| "iljtfr.,:".contains(three[1].character));
        widths.extend(narrow.map(|three| (three[2].along - three[0].along) / (2.0 * read_box.pitch)));
    }
    widths.len() >= FEWEST_LETTERS && widths.iter().sum::<f32>() / widths.len() as f32 > 0.96
}

/// The depth of each row, in columns.
pub(super) fn depths(rows: &[Row]) -> Vec<usize> {
    let pitch =
        median(rows.iter().flatten().flat_map(|it| std::iter::repeat_n(it.pitch, it.glyphs.len()))).unwrap_or(1.0);
    let starts: Vec<f32> = rows.iter().map(|row| row[0].before(row[0].gutter)[0] / pitch).collect();
    // A title or a status line is in another font, and says nothing about the margin.
    let in_the_font = rows.iter().zip(&starts).filter(|(row, _)| (row[0].pitch / pitch - 1.0).abs() < 0.08);
    let of_the_code: Vec<f32> = in_the_font.map(|(_, &start)| start).collect();
    let leftmost = of_the_code.iter().copied().fold(f32::MAX, f32::min);
    let margin = median(of_the_code.iter().copied().filter(|start| start - leftmost < 0.8)).unwrap_or(0.0);
    let off_grid = of_the_code.iter().map(|start| ((start - margin) - (start - margin).round()).abs());
    let is_on_grid = 2 * of_the_code.len() > rows.len() && median(off_grid) < Some(GRID_TOLERANCE);
    if is_on_grid { starts.iter().map(|start| snapped(start - margin)).collect() } else { by_levels(&starts) }
}

/// A number of cells as a depth. Even depths are far more usual, so they take a wider band.
fn snapped(cells: f32) -> usize {
    let even = (cells / 2.0).round() * 2.0;
    (if (cells - even).abs() < 0.7 { even } else { cells.round() }).max(0.0) as usize
}

/// Depths for handwriting, where only the order of the starts is reliable. A row that starts clearly further right
/// than the last opens a level, and any other joins the nearest open level.
fn by_levels(starts: &[f32]) -> Vec<usize> {
    /// In cells.
    const LEAST_STEP: f32 = 1.3;
    let mut levels: Vec<f32> = Vec::new();
    let depth = |&start: &f32| {
        if levels.last().is_none_or(|last| start - last > LEAST_STEP) {
            levels.push(start);
        }
        let distance = |level: &usize| (levels[*level] - start).abs();
        let level = (0..levels.len()).min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or(0);
        levels.truncate(level);
        levels.push(start);
        level * LEVEL
    };
    starts.iter().map(depth).collect()
}
