//! Points, boxes and whether they meet, in pixels from the top left.

use std::f32::consts::TAU;

pub type Point = [f32; 2];
/// Corners in order around a rectangle, which may be turned.
pub type Quad = [Point; 4];

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Area {
    pub fn between([x, y]: Point, [other_x, other_y]: Point) -> Self {
        Self { left: x.min(other_x), top: y.min(other_y), right: x.max(other_x), bottom: y.max(other_y) }
    }

    pub fn around(point: Point, radius: f32) -> Self {
        Self::between(point, point).grown(radius)
    }

    pub fn grown(self, by: f32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// On whole pixels, so that its edges are sharp.
    pub fn rounded(self) -> Self {
        Self { left: self.left.round(), top: self.top.round(), right: self.right.round(), bottom: self.bottom.round() }
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    /// The point at these fractions of its width and height, from the bottom left as on a graph.
    pub fn at(self, across: f32, up: f32) -> Point {
        [self.left + across * self.width(), self.bottom - up * self.height()]
    }

    pub fn corners(self) -> Quad {
        [[self.left, self.top], [self.right, self.top], [self.right, self.bottom], [self.left, self.bottom]]
    }

    pub fn holds(self, quad: &Quad) -> bool {
        quad.iter().all(|[x, y]| (self.left..=self.right).contains(x) && (self.top..=self.bottom).contains(y))
    }
}

/// `turns` go clockwise from twelve o'clock.
pub(super) fn polar([x, y]: Point, radius: f32, turns: f32) -> Point {
    let (sin, cos) = (turns * TAU).sin_cos();
    [x + radius * sin, y - radius * cos]
}

pub(super) fn arc(centre: Point, radius: f32, from: f32, to: f32, pieces: usize) -> Vec<Point> {
    (0..=pieces).map(|piece| polar(centre, radius, from + (to - from) * piece as f32 / pieces as f32)).collect()
}

/// What a line of this width covers.
pub(super) fn along([x, y]: Point, [to_x, to_y]: Point, width: f32) -> Quad {
    let scale = width / 2.0 / (to_x - x).hypot(to_y - y);
    let (dx, dy) = ((y - to_y) * scale, (to_x - x) * scale);
    [[x + dx, y + dy], [to_x + dx, to_y + dy], [to_x - dx, to_y - dy], [x - dx, y - dy]]
}

/// Whether two rectangles overlap, by the separating axis test.
pub(super) fn overlap(one: &Quad, other: &Quad) -> bool {
    let sides = [one, other].into_iter().flat_map(|quad| quad.windows(2).take(2));
    sides.map(|side| [side[1][0] - side[0][0], side[1][1] - side[0][1]]).all(|[dx, dy]| {
        let [one, other] = [one, other].map(|quad| quad.map(|[x, y]| x * dx + y * dy));
        let reaches = |from: [f32; 4], to: [f32; 4]| from.iter().any(|near| to.iter().any(|far| near > far));
        reaches(one, other) && reaches(other, one)
    })
}
