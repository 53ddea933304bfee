//! Writes a reading out as text, for runs and drafted labels.

mod columns;
mod indentation;

use self::columns::{Row, columns};
use crate::geometry::{Quad, median};
use crate::layout::{Layout, ReadBox, cells};
use crate::reading::Reading;

/// A box that is read with less confidence is more often a smudge or an icon than text.
const LEAST_CONFIDENCE: f32 = 0.5;
/// A step between two rows of this many usual steps leaves a blank line, or ends a block.
const WIDE_STEP: f32 = 1.55;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    pub text: String,
    /// From 0 to 1. It orders drafts, and is not a probability.
    pub confidence: f64,
}

/// A paragraph, heading or other block of a page.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub outline: Quad,
    pub transcript: Transcript,
}

/// All the text in reading order. Code gets its indentation from geometry, and loses an editor's line numbers.
pub fn transcribe(reading: &Reading) -> Transcript {
    let layout = Layout::of(reading);
    let is_code = indentation::is_code(&layout.boxes);
    let column_text = |rows: Vec<Row>| {
        let depths = if is_code { indentation::depths(&rows) } else { vec![0; rows.len()] };
        // Double-spaced lines have no blank lines between them.
        let usual = usual_step(&rows).unwrap_or_else(|| steps(&rows).fold(f32::INFINITY, f32::min));
        let mut text = String::new();
        for (index, (row, depth)) in rows.iter().zip(depths).enumerate() {
            if index > 0 {
                let lines = step(&rows[index - 1], row) / usual;
                let most = if is_code { 3 } else { 2 };
                text += &"\n".repeat(if lines < WIDE_STEP { 1 } else { (lines.round() as usize).min(most) });
            }
            text += &" ".repeat(depth);
            text += &row_text(row, is_code);
        }
        text
    };
    let texts: Vec<String> = columns(legible(&layout, is_code)).into_iter().map(column_text).collect();
    Transcript { text: texts.join(if is_code { "\n" } else { "\n\n" }), confidence: confidence(&layout.boxes) }
}

/// The blocks of a page, in reading order. The lines of a paragraph are joined.
pub fn blocks(reading: &Reading) -> Vec<Block> {
    let layout = Layout::of(reading);
    let mut blocks = Vec::new();
    for rows in columns(legible(&layout, false)) {
        let usual = usual_step(&rows).unwrap_or_else(|| 1.2 * usual_height(&rows));
        for block in rows.chunk_by(|row, next| continues_block(row, next, usual)) {
            let boxes = || block.iter().flatten().copied();
            let text = block.iter().fold(String::new(), |text, row| join_lines(text, row));
            let outline = layout.axes.around(boxes().map(|read_box| read_box.source.outline)).unwrap_or_default();
            blocks.push(Block { outline, transcript: Transcript { text, confidence: confidence(boxes()) } });
        }
    }
    blocks
}

/// The boxes that are written out.
fn legible<'a>(layout: &'a Layout<'a>, is_code: bool) -> Vec<&'a ReadBox<'a>> {
    let is_kept = |read_box: &&ReadBox| {
        let count = read_box.glyphs.len();
        read_box.confidence_in(0..count) >= LEAST_CONFIDENCE && !(is_code && read_box.gutter == count)
    };
    layout.boxes.iter().filter(is_kept).collect()
}

/// The mean probability of the glyphs, where one that is in doubt counts for much less. It is 0 if there are none.
fn confidence<'a>(boxes: impl IntoIterator<Item = &'a ReadBox<'a>>) -> f64 {
    let scores: Vec<f32> = boxes.into_iter().flat_map(|it| &it.glyphs).map(|glyph| glyph.probability.powi(4)).collect();
    f64::from(scores.iter().sum::<f32>() / scores.len().max(1) as f32)
}

fn step(row: &Row, next: &Row) -> f32 {
    next[0].left()[1] - row[0].left()[1]
}

fn steps(rows: &[Row]) -> impl Iterator<Item = f32> {
    let least = 0.5 * usual_height(rows);
    rows.windows(2).map(|pair| step(&pair[0], &pair[1])).filter(move |&step| step >= least)
}

fn usual_height(rows: &[Row]) -> f32 {
    median(rows.iter().map(|row| row[0].height)).unwrap_or(1.0)
}

/// The distance between two lines that have no room for another between them. None if no two are that close.
fn usual_step(rows: &[Row]) -> Option<f32> {
    let most = 1.9 * usual_height(rows);
    median(steps(rows).filter(|&step| step < most))
}

/// A row as one line. In code, a wide gap keeps its width, as it lines something up.
fn row_text(row: &Row, is_code: bool) -> String {
    let mut text = String::new();
    let mut end: Option<f32> = None;
    for read_box in row {
        let first = if is_code { read_box.gutter } else { 0 };
        for (index, glyph) in read_box.glyphs.iter().enumerate().skip(first) {
            let gap = end.map(|end| (read_box.before(index)[0] - end) / read_box.pitch);
            let spaces = match gap {
                None => 0,
                Some(gap) if is_code && gap > 1.6 => gap.round() as usize,
                Some(_) => usize::from(glyph.follows_space || index == first),
            };
            text.extend(std::iter::repeat_n(' ', spaces).chain([glyph.character]));
            end = Some(read_box.after(index)[0]);
        }
    }
    text
}

/// Whether two rows are lines of one paragraph, or rows of one table.
fn continues_block(row: &Row, next: &Row, usual_step: f32) -> bool {
    let [above, below] = [row[0], next[0]];
    let height = above.height.min(below.height);
    let [end, next_end] = [row, next].map(|row| row[row.len() - 1].right()[0]);
    let is_table = row.len() > 1 && next.len() > 1;
    let is_same_size = above.height.max(below.height) < 1.35 * height;
    let ends_short = next_end - end > 3.0 * height;
    let is_indented = below.left()[0] - above.left()[0] > 0.8 * height;
    let most = if is_table { 2.0 * WIDE_STEP } else { 0.85 * WIDE_STEP };
    step(row, next) < most * usual_step && (is_table || is_same_size && !ends_short && !is_indented)
}

/// Adds a row to a block's text. A table's row starts a new line, and a paragraph's continues the last.
fn join_lines(mut text: String, row: &Row) -> String {
    let line = row_text(row, false);
    let is_wide = |character: Option<char>| character.is_some_and(|character| cells(character) > 1.0);
    let breaks_a_word = text.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_lowercase));
    if row.len() > 1 && !text.is_empty() {
        text.push('\n');
    } else if breaks_a_word && line.starts_with(char::is_lowercase) {
        text.pop();
    } else if !text.is_empty() && !is_wide(text.chars().next_back()) && !is_wide(line.chars().next()) {
        text.push(' ');
    }
    text + &line
}
