//! NaviDC-OCR's layout lines, and layouts against each other.

use crate::geometry::Point;

/// Points are fractions of the page. A rectangle has its four corners.
#[derive(Clone, Debug, PartialEq)]
pub struct LayoutBlock {
    pub label: String,
    pub outline: Vec<Point>,
    /// In degrees clockwise.
    pub rotation: Option<u16>,
}

/// The blocks, and the numbers from 1 of the lines that are neither blank nor a block.
pub fn read_lines(_text: &str) -> (Vec<LayoutBlock>, Vec<usize>) {
    todo!()
}

pub fn write_lines(_blocks: &[LayoutBlock]) -> String {
    todo!()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LayoutMatch {
    /// Each an index into the first layout, one into the second, and their IoU, which is above 0.
    pub pairs: Vec<(usize, usize, f64)>,
    /// The pairs' IoU, summed, over the larger number of regions. 1 when both have none.
    pub score: f64,
}

/// Pairs regions one to one for the greatest total IoU. Classes play no part.
pub fn match_layouts(_first: &[&[Point]], _second: &[&[Point]]) -> LayoutMatch {
    todo!()
}
