//! Functions over a plane: interpolated look-up tables, noise and signed distances.

use errata_metrics::geometry::Point;
use rayon::prelude::*;

/// The least corner and the greatest.
pub(super) type Rectangle = [Point; 2];
/// In linear light, where 1 is white.
pub(super) type Colour = [f64; 3];

/// A costly function, worked out at the nodes of a grid and bilinear between them. Beyond the grid it is as at the edge.
pub(super) struct Table {
    origin: Point,
    pub step: f64,
    columns: usize,
    rows: usize,
    pub values: Vec<f64>,
}

impl Table {
    pub fn new([origin, end]: Rectangle, step: f64, value: impl Fn(Point) -> f64 + Sync) -> Self {
        let [columns, rows] = [0, 1].map(|axis| ((end[axis] - origin[axis]) / step) as usize + 2);
        let mut values = vec![0.0; columns * rows];
        values.par_chunks_mut(columns).enumerate().for_each(|(row, line)| {
            for (column, node) in line.iter_mut().enumerate() {
                *node = value([origin[0] + column as f64 * step, origin[1] + row as f64 * step]);
            }
        });
        Self { origin, step, columns, rows, values }
    }

    #[inline]
    pub fn at(&self, [x, y]: Point) -> f64 {
        let (column, across) = cell((x - self.origin[0]) / self.step, self.columns);
        let (row, down) = cell((y - self.origin[1]) / self.step, self.rows);
        let (above, values) = (row * self.columns + column, &self.values[..]);
        let below = above + self.columns;
        mix(mix(values[above], values[above + 1], across), mix(values[below], values[below + 1], across), down)
    }

    pub fn slope(&self, [x, y]: Point) -> Point {
        let half = self.step / 2.0;
        [
            (self.at([x + half, y]) - self.at([x - half, y])) / self.step,
            (self.at([x, y + half]) - self.at([x, y - half])) / self.step,
        ]
    }

    pub fn steepest(&self) -> f64 {
        let values = &self.values;
        let inner = (0..values.len() - self.columns).filter(|node| (node + 1) % self.columns != 0);
        let rise = |node: usize| length([values[node + 1] - values[node], values[node + self.columns] - values[node]]);
        inner.map(rise).fold(0.0, f64::max) / self.step
    }
}

/// The node before a place among at least two, and how far the place is towards the next.
#[inline]
pub(super) fn cell(place: f64, nodes: usize) -> (usize, f64) {
    let node = (place as usize).min(nodes - 2);
    (node, (place - node as f64).clamp(0.0, 1.0))
}

#[inline]
pub(super) fn mix(from: f64, to: f64, fraction: f64) -> f64 {
    from + (to - from) * fraction
}

#[inline]
pub(super) fn blend(from: Colour, to: Colour, fraction: f64) -> Colour {
    [mix(from[0], to[0], fraction), mix(from[1], to[1], fraction), mix(from[2], to[2], fraction)]
}

#[inline]
pub(super) fn scaled([red, green, blue]: Colour, by: f64) -> Colour {
    [red * by, green * by, blue * by]
}

/// Gamma is taken as 2, which is near enough for lighting and undone by a square root.
#[inline]
pub(super) fn linear(level: f64) -> f64 {
    (level / 255.0) * (level / 255.0)
}

/// From 0 at −1 smoothly to 1 at 1.
#[inline]
pub(super) fn ease(place: f64) -> f64 {
    let fraction = (place * 0.5 + 0.5).clamp(0.0, 1.0);
    fraction * fraction * (3.0 - 2.0 * fraction)
}

#[inline]
pub(super) fn length([x, y]: Point) -> f64 {
    (x * x + y * y).sqrt()
}

pub(super) fn heading(angle: f64) -> Point {
    [angle.cos(), angle.sin()]
}

/// How far a point is from `origin` along a heading, and how far to the side of that.
#[inline]
pub(super) fn seen_from(origin: Point, [cos, sin]: Point, point: Point) -> Point {
    let (x, y) = (point[0] - origin[0], point[1] - origin[1]);
    [x * cos + y * sin, y * cos - x * sin]
}

/// The point at these fractions of its width and height.
pub(super) fn within([least, most]: Rectangle, fractions: Point) -> Point {
    [mix(least[0], most[0], fractions[0]), mix(least[1], most[1], fractions[1])]
}

pub(super) fn sides([least, most]: Rectangle) -> Point {
    [most[0] - least[0], most[1] - least[1]]
}

/// The distance to a rectangle, which is negative inside it.
#[inline]
pub(super) fn beyond([least, most]: Rectangle, [x, y]: Point) -> f64 {
    let (across, down) = ((least[0] - x).max(x - most[0]), (least[1] - y).max(y - most[1]));
    if across > 0.0 && down > 0.0 { length([across, down]) } else { across.max(down) }
}

/// Seeded by place, so that it does not matter which thread draws which row.
#[derive(Clone, Copy)]
pub(super) struct Noise(pub u64);

impl Noise {
    #[inline]
    pub fn bits(self, x: i64, y: i64) -> u64 {
        let mut bits = (self.0 ^ (x as u64) ^ ((y as u64) << 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 29)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 32)
    }

    /// From −1 to 1, in blotches about one unit wide.
    pub fn smooth(self, x: f64, y: f64) -> f64 {
        let (left, top) = (x.floor(), y.floor());
        let (across, down) = (ease(2.0 * (x - left) - 1.0), ease(2.0 * (y - top) - 1.0));
        let node = |right: i64, below: i64| {
            f64::from(self.bits(left as i64 + right, top as i64 + below) as i32) / f64::from(i32::MAX)
        };
        mix(mix(node(0, 0), node(1, 0), across), mix(node(0, 1), node(1, 1), across), down)
    }

    /// The same with finer detail, turned so that no grid shows.
    pub fn rough(self, x: f64, y: f64) -> f64 {
        0.57 * self.smooth(x, y)
            + 0.29 * self.smooth(1.7 * x + 1.2 * y + 17.0, 1.7 * y - 1.2 * x)
            + 0.14 * self.smooth(2.6 * x - 3.5 * y, 2.6 * y + 3.5 * x + 43.0)
    }
}
