//! Points and rectangles, in pixels of the image as it is shown, which is after its EXIF orientation.

/// x and y.
pub type Point = [f32; 2];

/// The corners of a box around text: top left, top right, bottom right and bottom left, as seen by someone who reads
/// it. So for text that lies sideways, the first corner is not the image's top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quad(pub [Point; 4]);

impl Quad {
    pub fn upright(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        Self([[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    /// The size in the direction of reading.
    pub fn length(&self) -> f32 {
        distance(self.0[0], self.0[1])
    }

    pub fn height(&self) -> f32 {
        distance(self.0[0], self.0[3])
    }

    /// The point at these fractions of the length and of the height. They may lie outside 0 to 1.
    pub fn point_at(&self, along: f32, down: f32) -> Point {
        let [top_left, top_right, bottom_right, bottom_left] = self.0;
        between(between(top_left, top_right, along), between(bottom_left, bottom_right, along), down)
    }

    pub fn centre(&self) -> Point {
        self.point_at(0.5, 0.5)
    }

    /// The part between two fractions of the length.
    pub fn part(&self, from: f32, to: f32) -> Self {
        Self([self.point_at(from, 0.0), self.point_at(to, 0.0), self.point_at(to, 1.0), self.point_at(from, 1.0)])
    }

    /// The part between two fractions of the height.
    pub fn band(&self, from: f32, to: f32) -> Self {
        Self([self.point_at(0.0, from), self.point_at(1.0, from), self.point_at(1.0, to), self.point_at(0.0, to)])
    }
}

pub fn distance(one: Point, other: Point) -> f32 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

fn between(start: Point, end: Point, fraction: f32) -> Point {
    [start[0] + (end[0] - start[0]) * fraction, start[1] + (end[1] - start[1]) * fraction]
}

/// The middle value, or the upper of the two middle ones.
pub(crate) fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.into_iter().collect();
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// Whether a point lies inside a polygon, by the even-odd rule.
pub(crate) fn is_inside([x, y]: Point, polygon: &[Point]) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossed = edges.filter(|(from, to)| {
        (from[1] > y) != (to[1] > y) && x < from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1])
    });
    crossed.count() % 2 == 1
}
