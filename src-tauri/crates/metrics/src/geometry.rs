//! Outlines.

pub type Point = [f64; 2];

/// Intersection over union of two simple polygons, convex or not, wound either way.
pub fn iou(_a: &[Point], _b: &[Point]) -> f64 {
    todo!()
}

/// Curvature-guided Douglas–Peucker on a closed outline. With `curvature` 0 it is the plain one.
pub fn thin(_outline: &[Point], _tolerance: f64, _curvature: f64) -> Vec<Point> {
    todo!()
}

/// The parts on either side of the straight line through two points. None if the line misses it.
pub fn cut(_outline: &[Point], _line: [Point; 2]) -> Option<[Vec<Point>; 2]> {
    todo!()
}

/// One outline around several: a box if all are boxes, else their convex hull.
pub fn enclose(_outlines: &[&[Point]]) -> Vec<Point> {
    todo!()
}
