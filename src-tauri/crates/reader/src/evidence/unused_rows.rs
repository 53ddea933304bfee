//! The rows of text that the label lacks, and where each lies. That tells a dropped line from chrome.

use super::placed_label::{Line, PlacedLabel};
use crate::layout::ReadBox;

/// In steps between lines: how far from the label's lines a dropped one may be, and how far from a whole number.
const REACH: f32 = 3.3;
const GRID_TOLERANCE: f32 = 0.2;
/// How much the width of a cell may differ within one font.
const FONT_TOLERANCE: f32 = 0.12;
/// In cells: how far left of the margin a line may start, and how far right of the nearest line's start.
const LEFT_SLACK: f32 = 1.5;
const RIGHT_SLACK: f32 = 17.0;
/// In cells: the widest gap inside a dropped line, or between a line and words that were dropped from its end.
const WIDEST_GAP: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Position {
    Between,
    Above,
    Below,
    /// In the row of one of the label's lines, after it.
    Beside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RowKind {
    pub position: Position,
    /// It has the font of the nearest line, and lies a whole number of lines from it.
    pub fits: bool,
    /// It has a few characters, and was read with confidence.
    pub is_clear: bool,
}

pub(super) struct UnusedRow<'a> {
    /// From left to right.
    pub boxes: Vec<&'a ReadBox<'a>>,
    /// The nearest line of the label, and how the row lies to it. None for chrome, which is near no line.
    pub near: Option<(&'a Line<'a>, RowKind)>,
}

impl UnusedRow<'_> {
    pub fn text(&self) -> String {
        Vec::from_iter(self.boxes.iter().map(|it| it.text_of(it.gutter..it.glyphs.len()))).join(" ")
    }

    /// On the page: where its text starts.
    pub fn start(&self) -> [f32; 2] {
        self.boxes[0].before(self.boxes[0].gutter)
    }
}

pub(super) fn unused_rows<'a>(placed: &'a PlacedLabel<'a>) -> Vec<UnusedRow<'a>> {
    let mut boxes: Vec<&ReadBox> = placed.unused_boxes.iter().map(|&index| &placed.layout.boxes[index]).collect();
    boxes.retain(|read_box| read_box.gutter < read_box.glyphs.len());
    boxes.sort_by(|one, other| one.left()[0].total_cmp(&other.left()[0]));
    let step = placed.line_step();
    let mut rows: Vec<UnusedRow> = Vec::new();
    for read_box in boxes {
        let is_continued =
            |row: &&mut UnusedRow| row.near.is_some() && runs_on_to(row.boxes[row.boxes.len() - 1], read_box);
        match rows.iter_mut().find(is_continued) {
            Some(row) => row.boxes.push(read_box),
            None => rows.push(UnusedRow { boxes: vec![read_box], near: nearest_line(placed, read_box, step) }),
        }
    }
    rows
}

fn runs_on_to(read_box: &ReadBox, next: &ReadBox) -> bool {
    read_box.is_followed_by(next) && next.left()[0] - read_box.right()[0] < WIDEST_GAP * read_box.pitch
}

fn nearest_line<'a>(placed: &'a PlacedLabel<'a>, unused: &ReadBox, step: f32) -> Option<(&'a Line<'a>, RowKind)> {
    let box_of = |line: &'a Line<'a>| line.first_look.read_box;
    let [x, y] = unused.before(unused.gutter);
    let steps_below = |line: &'a Line<'a>| (y - box_of(line).left()[1]) / step;
    let nearby: Vec<&Line> = placed.lines.iter().filter(|line| steps_below(line).abs() < REACH).collect();
    let kind = |line: &'a Line<'a>, position: Position, is_on_grid: bool| {
        let glyphs = unused.gutter..unused.glyphs.len();
        // The pitch of a very short box is not known well.
        let is_same_font = glyphs.len() < 4 || (unused.pitch / box_of(line).pitch - 1.0).abs() < FONT_TOLERANCE;
        let is_clear = glyphs.len() >= 3 && unused.confidence_in(glyphs) > 0.8;
        Some((line, RowKind { position, fits: is_on_grid && is_same_font, is_clear }))
    };
    if let Some(line) = nearby.iter().find(|line| runs_on_to(box_of(line), unused)) {
        return kind(line, Position::Beside, true);
    }
    if nearby.iter().any(|line| box_of(line).is_followed_by(unused) || unused.is_followed_by(box_of(line))) {
        return None;
    }
    let is_in_column = |line: &&'a Line<'a>| {
        let Some(&glyph) = line.first_look.glyphs.first() else { return false };
        let cells_right = (x - box_of(line).before(glyph)[0]) / box_of(line).pitch;
        let depth = errata_metrics::doubts::text::width(placed.text.indent(line.label().start)) as f32;
        (-depth - LEFT_SLACK..RIGHT_SLACK).contains(&cells_right)
    };
    let in_column: Vec<&Line> = nearby.into_iter().filter(is_in_column).collect();
    let nearest = *in_column.iter().min_by(|one, other| steps_below(one).abs().total_cmp(&steps_below(other).abs()))?;
    let has_line = |side: f32| placed.lines.iter().any(|line| side * steps_below(line) > 0.0 && is_in_column(&line));
    let position = match (has_line(1.0), has_line(-1.0)) {
        (true, true) => Position::Between,
        (true, false) => Position::Below,
        (false, _) => Position::Above,
    };
    let steps = steps_below(nearest).abs();
    kind(nearest, position, steps > 0.5 && (steps - steps.round()).abs() < GRID_TOLERANCE)
}
