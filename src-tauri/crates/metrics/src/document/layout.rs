//! Page layouts: reading and writing NaviDC-OCR's layout lines, and matching two layouts by IoU.

use crate::assignment::assign;
use crate::geometry::{Point, as_box, corners, iou};

#[rustfmt::skip]
pub const LABELS: &[&str] = &[
    "text", "title", "table", "image", "code", "algorithm", "header", "footer", "page_number", "page_footnote",
    "aside_text", "equation", "equation_block", "ref_text", "list", "phonetic", "table_caption", "image_caption",
    "code_caption", "table_footnote", "image_footnote", "unknown", "seal", "char",
];
const ROTATIONS: [(&str, u16); 4] = [("up", 0), ("right", 90), ("down", 180), ("left", 270)];
/// Coordinates are thousandths of the page.
const SCALE: u16 = 1000;

/// One region of a layout. Its points are fractions of the page, and a rectangle has all four corners.
#[derive(Clone, Debug, PartialEq)]
pub struct LayoutBlock {
    pub label: String,
    pub outline: Vec<Point>,
    /// In degrees clockwise.
    pub rotation: Option<u16>,
}

/// Reads layout lines. Returns the blocks, and the line numbers, from 1, of lines that are neither blank nor a block.
pub fn read_lines(text: &str) -> (Vec<LayoutBlock>, Vec<usize>) {
    let mut blocks = Vec::new();
    let mut skipped = Vec::new();
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (number, line) in (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty()) {
        match read_line(line) {
            Some(block) => blocks.push(block),
            None => skipped.push(number),
        }
    }
    (blocks, skipped)
}

fn read_line(line: &str) -> Option<LayoutBlock> {
    let (numbers, rest) = line.strip_prefix("<box:")?.strip_suffix('>')?.split_once("><label:")?;
    let (label, rotation) = rest.split_once("><")?;
    let label = label.to_lowercase();
    if !LABELS.contains(&label.as_str()) || rotation.is_empty() || rotation.contains('>') {
        return None;
    }
    let rotation = ROTATIONS.iter().find(|(word, _)| rotation.contains(word)).map(|&(_, degrees)| degrees);
    Some(LayoutBlock { label, outline: read_outline(numbers)?, rotation })
}

fn read_outline(numbers: &str) -> Option<Vec<Point>> {
    let number = |digits: &str| digits.parse().ok().filter(|&value| value <= SCALE && !digits.starts_with('+'));
    let numbers: Vec<u16> = numbers.split_whitespace().map(number).collect::<Option<_>>()?;
    let (pairs @ [_, _, ..], []) = numbers.as_chunks::<2>() else { return None };
    let most = [0, 1].map(|axis| if pairs.iter().all(|pair| pair[axis] == SCALE) { SCALE } else { SCALE - 1 });
    let point = |pair: &[u16; 2]| [0, 1].map(|axis| f64::from(pair[axis].min(most[axis])) / f64::from(SCALE));
    Some(match pairs {
        [first, second] => corners([point(first), point(second)]),
        _ => pairs.iter().map(point).collect(),
    })
}

/// Writes one line for each block, with a rectangle as two points. A label outside [`LABELS`] is written as it is, and
/// would not be read back.
pub fn write_lines(blocks: &[LayoutBlock]) -> String {
    blocks.iter().map(write_line).collect::<Vec<_>>().join("\n")
}

fn write_line(block: &LayoutBlock) -> String {
    let scale = f64::from(SCALE);
    let on_grid = |point: &Point| point.map(|fraction| (fraction * scale).round().clamp(0.0, scale));
    let outline: Vec<Point> = block.outline.iter().map(on_grid).collect();
    let points = match outline[..] {
        [first, _, opposite, _] if outline == corners([first, opposite]) => vec![first, opposite],
        _ => as_box(&outline).map_or(outline, Vec::from),
    };
    let most = [0, 1].map(|axis| if points.iter().all(|point| point[axis] == scale) { SCALE } else { SCALE - 1 });
    let numbers = points.iter().flat_map(|point| [0, 1].map(|axis| (point[axis] as u16).min(most[axis]).to_string()));
    let rotation = ROTATIONS.iter().find(|&&(_, degrees)| block.rotation == Some(degrees));
    let rotation = rotation.map_or("none", |(word, _)| word);
    format!("<box:{}><label:{}><{rotation}>", numbers.collect::<Vec<_>>().join(" "), block.label)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LayoutMatch {
    /// Each pair is an index into the first layout, an index into the second, and their IoU, which is above 0.
    pub pairs: Vec<(usize, usize, f64)>,
    /// The pairs' IoU, summed, over the larger number of regions. 1 when both have none.
    pub score: f64,
}

/// Pairs regions one to one for the greatest total IoU. Classes play no part.
pub fn match_layouts(first: &[&[Point]], second: &[&[Point]]) -> LayoutMatch {
    if first.is_empty() && second.is_empty() {
        return LayoutMatch { pairs: Vec::new(), score: 1.0 };
    }
    let overlaps: Vec<Vec<f64>> = first.iter().map(|a| second.iter().map(|b| iou(a, b)).collect()).collect();
    let assigned = assign(first.len(), second.len(), |a, b| 1.0 - overlaps[a][b]);
    let pairs: Vec<_> = assigned.into_iter().map(|(a, b)| (a, b, overlaps[a][b])).filter(|pair| pair.2 > 0.0).collect();
    let total = pairs.iter().fold(0.0, |total, pair| total + pair.2);
    LayoutMatch { pairs, score: total / first.len().max(second.len()) as f64 }
}
