//! The four corners of the text in an outline, in the order in which one reads it.

use errata_metrics::geometry::{Point, corners};
use errata_reader::Quad;
use errata_synth::render::bounds;

/// The box of text that fills a polygon and is turned clockwise by `rotation` degrees. A polygon of four corners keeps
/// its slant, and any other gets its bounding box.
pub(crate) fn quad_of(outline: &[Point], rotation: u16) -> Quad {
    let mut points = if outline.len() == 4 { outline.to_vec() } else { corners(bounds(outline)) };
    if !is_clockwise(&points) {
        points.reverse();
    }
    // The top edge is the one that points most nearly to the right.
    let slant = |edge: &usize| {
        let ([x, y], [next_x, next_y]) = (points[*edge], points[(edge + 1) % 4]);
        (next_y - y).atan2(next_x - x).abs()
    };
    let top = (0..4).min_by(|one, other| slant(one).total_cmp(&slant(other))).unwrap_or(0);
    let first = top + usize::from(rotation / 90);
    Quad(std::array::from_fn(|corner| points[(first + corner) % 4].map(|at| at as f32)))
}

/// By the shoelace formula, on an image whose y grows downwards.
fn is_clockwise(polygon: &[Point]) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.map(|([x, y], [next_x, next_y])| x * next_y - next_x * y).sum::<f64>() >= 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanted_box_starts_at_its_top_left_however_it_was_drawn() {
        let drawn = [[100.0, 30.0], [100.0, 10.0], [0.0, 0.0], [0.0, 20.0]];
        assert_eq!(quad_of(&drawn, 0), Quad([[0.0, 0.0], [100.0, 10.0], [100.0, 30.0], [0.0, 20.0]]));
    }

    #[test]
    fn text_that_is_turned_clockwise_starts_at_the_top_right() {
        let turned = quad_of(&corners([[0.0, 0.0], [20.0, 100.0]]), 90);
        assert_eq!(turned, Quad([[20.0, 0.0], [20.0, 100.0], [0.0, 100.0], [0.0, 0.0]]));
    }
}
