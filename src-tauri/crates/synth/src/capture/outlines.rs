//! Maps region outlines and control points from the source image to the photograph.

use errata_metrics::geometry::{Point, simplify};

use super::Warp;
use super::fields::{length, mix, within};

/// Control points along each side.
pub const GRID: u32 = 32;
/// CGDP's λ. Curvature is a fraction of a corner's, and a crease turns by a tenth of that or less.
pub const CURVATURE: f64 = 8.0;
/// CGDP's τ, as a fraction of the sheet's size: about three pixels on a page at 200 dpi.
const TOLERANCE: f64 = 0.0013;
const MOST_POINTS: usize = 12;
const SAMPLE_SPACING: f64 = 3.0;
const MOST_SAMPLES: f64 = 1500.0;

/// The control points on a flat image, row by row, from its top left corner to its bottom right.
pub fn control_grid(size: [u32; 2]) -> Vec<Point> {
    let fractions = |index: u32| [index % GRID, index / GRID].map(|node| f64::from(node) / f64::from(GRID - 1));
    (0..GRID * GRID).map(|index| within([[0.0; 2], size.map(f64::from)], fractions(index))).collect()
}

fn edges(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn distance((from, to): (Point, Point)) -> f64 {
    length([to[0] - from[0], to[1] - from[1]])
}

fn to_hundredths(point: Point) -> Point {
    point.map(|value| (value * 100.0).round() / 100.0)
}

impl Warp {
    pub fn control_points(&self) -> Vec<Point> {
        control_grid(self.source).into_iter().map(|point| to_hundredths(self.point(point))).collect()
    }

    /// Clockwise, in at most 12 points or as many as it had. What lay outside the source is moved to its edge.
    pub fn outline(&self, outline: &[Point]) -> Vec<Point> {
        let inside = |point: &Point| [0, 1].map(|axis| point[axis].clamp(0.0, f64::from(self.source[axis])));
        let mut corners: Vec<Point> = outline.iter().map(inside).collect();
        let area = edges(&corners).map(|(from, to)| from[0] * to[1] - to[0] * from[1]).sum::<f64>() / 2.0;
        if area < 0.0 {
            corners[1..].reverse();
        }
        let perimeter: f64 = edges(&corners).map(distance).sum();
        let spacing = SAMPLE_SPACING.max(perimeter / MOST_SAMPLES);
        let along = |(from, to): (Point, Point)| {
            let steps = (distance((from, to)) / spacing) as usize + 1;
            (0..steps).map(move |step| [0, 1].map(|axis| mix(from[axis], to[axis], step as f64 / steps as f64)))
        };
        let traced: Vec<Point> = edges(&corners).flat_map(along).map(|point| self.point(point)).collect();

        // A line of small print must not lose a quarter of its height.
        let thickness = 2.0 * area.abs() / perimeter.max(1.0);
        let mut tolerance = self.magnification * (TOLERANCE * self.span).min(thickness / 8.0).max(0.4);
        let mut simplified = simplify(&traced, tolerance, CURVATURE);
        while simplified.len() > MOST_POINTS.max(corners.len()) {
            tolerance *= 1.2;
            simplified = simplify(&traced, tolerance, CURVATURE);
        }
        if simplified.len() < corners.len().min(4) {
            simplified = corners.iter().map(|corner| self.point(*corner)).collect();
        }
        simplified.into_iter().map(to_hundredths).collect()
    }
}
