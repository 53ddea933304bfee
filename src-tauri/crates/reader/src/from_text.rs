//! Makes a reading from text whose outlines are known, such as a source's boxes. Tests use it in place of the models.

use crate::geometry::Quad;
use crate::reading::{BLANK, Frame, Reading, TextBox};

impl TextBox {
    /// A box in which one line of text is read for certain. Its characters fill the outline at an even pitch.
    ///
    /// Each character has three frames: a blank, itself and a blank.
    pub fn from_text(text: &str, outline: Quad) -> Self {
        let certain = |class| Frame { candidates: vec![(class, 1.0)] };
        Self { outline, frames: text.chars().flat_map(|character| [BLANK, character, BLANK]).map(certain).collect() }
    }
}

impl Reading {
    /// A reading with one box for each text and its outline. A text of several lines is cut into a box for each line.
    pub fn from_text<'a>(width: u32, height: u32, texts: impl IntoIterator<Item = (&'a str, Quad)>) -> Self {
        let boxes = texts.into_iter().flat_map(|(text, outline)| boxes_of_lines(text, outline)).collect();
        Self { width, height, boxes, ..Self::default() }
    }

    /// The reading of an image that shows exactly this text, with each character in a cell of 10 by 20 pixels and
    /// no margin. Indentation, and two or more spaces in a row, lie outside the boxes.
    pub fn from_monospace(text: &str) -> Self {
        const CELL_WIDTH: f32 = 10.0;
        const CELL_HEIGHT: f32 = 20.0;
        let mut boxes = Vec::new();
        for (row, line) in text.lines().enumerate() {
            let top = row as f32 * CELL_HEIGHT;
            let mut column = 0;
            for piece in line.split_inclusive("  ") {
                let indentation = piece.chars().take_while(|character| character.is_whitespace()).count();
                let shown = piece.trim();
                if !shown.is_empty() {
                    let left = (column + indentation) as f32 * CELL_WIDTH;
                    let right = left + shown.chars().count() as f32 * CELL_WIDTH;
                    boxes.push(TextBox::from_text(shown, Quad::upright(left, top, right, top + CELL_HEIGHT)));
                }
                column += piece.chars().count();
            }
        }
        let columns = text.lines().map(|line| line.chars().count()).max().unwrap_or(0);
        let width = (columns as f32 * CELL_WIDTH) as u32;
        let height = (text.lines().count() as f32 * CELL_HEIGHT) as u32;
        Self { width, height, boxes, ..Self::default() }
    }
}

fn boxes_of_lines(text: &str, outline: Quad) -> impl Iterator<Item = TextBox> {
    let count = text.lines().count() as f32;
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    lines.map(move |(row, line)| TextBox::from_text(line, outline.band(row as f32 / count, (row + 1) as f32 / count)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts_and_outlines(reading: &Reading) -> Vec<(String, Quad)> {
        reading.boxes.iter().map(|text_box| (text_box.text(), text_box.outline)).collect()
    }

    #[test]
    fn a_text_of_two_lines_gets_two_boxes() {
        let reading = Reading::from_text(100, 40, [("all good\nnext", Quad::upright(0.0, 0.0, 80.0, 40.0))]);
        let expected = [
            ("all good".to_owned(), Quad::upright(0.0, 0.0, 80.0, 20.0)),
            ("next".to_owned(), Quad::upright(0.0, 20.0, 80.0, 40.0)),
        ];
        assert_eq!(texts_and_outlines(&reading), expected);
    }

    #[test]
    fn monospace_text_is_cut_at_wide_gaps() {
        let expected = [
            ("a b".to_owned(), Quad::upright(10.0, 20.0, 40.0, 40.0)),
            ("c".to_owned(), Quad::upright(70.0, 20.0, 80.0, 40.0)),
        ];
        assert_eq!(texts_and_outlines(&Reading::from_monospace("\n a b   c")), expected);
    }
}
