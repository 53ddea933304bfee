//! Rectangles at any angle, and how to fit one to points.

use crate::geometry::{Point, Quad, distance};

/// A direction, as a vector of length 1.
pub(super) type Direction = [f32; 2];

pub(super) const RIGHT: Direction = [1.0, 0.0];
pub(super) const DOWN: Direction = [0.0, 1.0];

pub(super) fn dot(one: Point, other: Point) -> f32 {
    one[0] * other[0] + one[1] * other[1]
}

/// Where the next line is, for text that runs in this direction.
pub(super) fn below([x, y]: Direction) -> Direction {
    [-y, x]
}

pub(super) fn opposite([x, y]: Direction) -> Direction {
    [-x, -y]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rectangle {
    pub centre: Point,
    /// The direction of its length.
    pub direction: Direction,
    pub length: f32,
    pub height: f32,
}

impl Rectangle {
    /// The smallest rectangle in a given direction that holds the points.
    pub fn along(direction: Direction, points: &[Point]) -> Self {
        let extent = |axis: Direction| {
            let positions = points.iter().map(|&point| dot(point, axis));
            positions.fold((f32::MAX, f32::MIN), |(low, high), position| (low.min(position), high.max(position)))
        };
        let (start, end) = extent(direction);
        let (top, bottom) = extent(below(direction));
        let at_origin = Self { centre: [0.0, 0.0], direction, length: end - start, height: bottom - top };
        Self { centre: at_origin.point_at((start + end) / 2.0, (top + bottom) / 2.0), ..at_origin }
    }

    /// The rectangle of least area around a convex hull. Its length is its longer side.
    pub fn around(hull: &[Point]) -> Self {
        let edges = hull.iter().zip(hull.iter().cycle().skip(1)).filter(|(from, to)| from != to);
        let directions = edges.map(|(&from, &to)| [0, 1].map(|axis| (to[axis] - from[axis]) / distance(from, to)));
        let least = directions
            .map(|direction| Self::along(direction, hull))
            .min_by(|one, other| one.area().total_cmp(&other.area()))
            .unwrap_or_else(|| Self::along(RIGHT, hull));
        if least.length >= least.height { least } else { Self::along(below(least.direction), hull) }
    }

    pub fn area(&self) -> f32 {
        self.length * self.height
    }

    /// The same rectangle, read from its other end.
    pub fn reversed(self) -> Self {
        Self { direction: opposite(self.direction), ..self }
    }

    /// The same rectangle, read from whichever end agrees better with a direction.
    pub fn facing(self, direction: Direction) -> Self {
        if dot(self.direction, direction) < 0.0 { self.reversed() } else { self }
    }

    /// The point at these distances from the centre.
    pub fn point_at(&self, along: f32, down: f32) -> Point {
        let across = below(self.direction);
        [0, 1].map(|axis| self.centre[axis] + along * self.direction[axis] + down * across[axis])
    }

    /// The middle of the side where reading starts.
    pub fn start(&self) -> Point {
        self.point_at(-self.length / 2.0, 0.0)
    }

    pub fn end(&self) -> Point {
        self.point_at(self.length / 2.0, 0.0)
    }

    pub fn outline(&self) -> Quad {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        Quad(corners.map(|(along, down)| self.point_at(along * self.length, down * self.height)))
    }
}

/// The corners of the convex hull, by Andrew's monotone chain.
pub(super) fn convex_hull(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_by(|one, other| one[0].total_cmp(&other[0]).then(one[1].total_cmp(&other[1])));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull = half_hull(points.iter());
    hull.extend(half_hull(points.iter().rev()));
    hull
}

/// One side of the hull, without its last corner, which starts the other side.
fn half_hull<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    let mut chain: Vec<Point> = Vec::new();
    for &point in points {
        while let [.., first, second] = chain[..]
            && (second[0] - first[0]) * (point[1] - first[1]) <= (second[1] - first[1]) * (point[0] - first[0])
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}
