//! Polygon geometry for region outlines: IoU, simplification, cutting and convex hulls.
//!
//! An outline that crosses itself covers whatever it winds around (the non-zero rule). One with no area covers nothing.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

pub type Point = [f64; 2];

/// The largest coordinate that is accepted. No page is this large, and products of such coordinates stay finite.
const MAX_COORDINATE: f64 = 1e15;
/// An outline must be wider and taller than this to have an area.
const MIN_EXTENT: f64 = 1e-12;

/// The cross product of `b - a` and `c - a`: twice the triangle's area, signed by the direction in which it turns.
fn cross(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn length(a: Point, b: Point) -> f64 {
    (b[0] - a[0]).hypot(b[1] - a[1])
}

fn signed_area(outline: &[Point]) -> f64 {
    outline.windows(2).map(|edge| cross(outline[0], edge[0], edge[1])).sum::<f64>() / 2.0
}

fn is_in_range(point: &Point) -> bool {
    point.iter().all(|value| value.abs() < MAX_COORDINATE)
}

/// The bounding box, as its top left and bottom right corners.
fn bounds<'a>(points: impl IntoIterator<Item = &'a Point>) -> [Point; 2] {
    points.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[least, most], point| {
        [[0, 1].map(|axis| least[axis].min(point[axis])), [0, 1].map(|axis| most[axis].max(point[axis]))]
    })
}

fn box_area([least, most]: [Point; 2]) -> f64 {
    (most[0] - least[0]).max(0.0) * (most[1] - least[1]).max(0.0)
}

fn has_extent(outline: &[Point]) -> bool {
    let [least, most] = bounds(outline);
    outline.len() >= 3 && outline.iter().all(is_in_range) && (0..2).all(|axis| most[axis] - least[axis] > MIN_EXTENT)
}

/// The four corners of the box with these two opposite corners. They go clockwise on the page if the first is the top
/// left.
pub fn corners([first, opposite]: [Point; 2]) -> Vec<Point> {
    vec![first, [opposite[0], first[1]], opposite, [first[0], opposite[1]]]
}

/// Its top left and bottom right, if the outline is an upright rectangle.
pub fn as_box(outline: &[Point]) -> Option<[Point; 2]> {
    let &[a, b, c, d] = outline else { return None };
    let upright = corners([a, c]);
    (upright == outline || upright == [a, d, c, b]).then(|| bounds(outline))
}

/// The intersection or union of two outlines. Each piece is its boundary followed by its holes, which wind the other
/// way.
fn overlay(a: &[Point], b: &[Point], rule: OverlayRule) -> Vec<Vec<Vec<Point>>> {
    a.to_vec().overlay_as::<i64>(&b.to_vec(), rule, FillRule::NonZero)
}

/// Intersection over union of two polygons, convex or not, wound either way. It is 0 if either has no area.
pub fn iou(a: &[Point], b: &[Point]) -> f64 {
    let (ours, theirs) = (bounds(a), bounds(b));
    let least = [0, 1].map(|axis| ours[0][axis].max(theirs[0][axis]));
    let most = [0, 1].map(|axis| ours[1][axis].min(theirs[1][axis]));
    let shared_bounds = box_area([least, most]);
    if shared_bounds == 0.0 || !has_extent(a) || !has_extent(b) {
        return 0.0;
    }
    if as_box(a).is_some() && as_box(b).is_some() {
        return shared_bounds / (box_area(ours) + box_area(theirs) - shared_bounds);
    }
    let area = |rule| overlay(a, b, rule).iter().flatten().map(|contour| signed_area(contour)).sum::<f64>().abs();
    let shared = area(OverlayRule::Intersect);
    if shared > 0.0 { (shared / area(OverlayRule::Union)).min(1.0) } else { 0.0 }
}

/// Simplifies a closed outline by curvature-guided Douglas–Peucker. With `curvature` 0 it is plain Douglas–Peucker.
///
/// The result is some of the outline's points, in their order, and at least three if it has that many.
pub fn simplify(outline: &[Point], tolerance: f64, curvature: f64) -> Vec<Point> {
    let mut points: Vec<Point> = outline.iter().copied().filter(is_in_range).collect();
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    let count = points.len();
    if count <= 3 {
        return points;
    }
    let at = |index: usize| points[index % count];
    let weights: Vec<f64> =
        curvatures(&points, tolerance).iter().map(|sharpness| 1.0 + curvature.max(0.0) * sharpness).collect();
    let highest = |from: usize, to: usize| {
        let score = |index: usize| distance_to_chord(at(index), at(from), at(to)) * weights[index % count];
        (from + 1..to).map(|index| (index, score(index))).max_by(|a, b| a.1.total_cmp(&b.1))
    };
    // A traced outline may start anywhere, so the ring is opened at two points that lie far apart, and not at its
    // start.
    let farthest_from = |index| highest(index, index + count).map_or(index, |(farthest, _)| farthest);
    let first = farthest_from(0);
    let second = farthest_from(first);
    let mut kept = vec![first, second];
    let mut chains = vec![(first, second), (second, first + count)];
    let third = chains.iter().filter_map(|&(from, to)| highest(from, to)).max_by(|a, b| a.1.total_cmp(&b.1));
    while let Some((from, to)) = chains.pop() {
        if let Some(split) = highest(from, to).filter(|&split| split.1 > tolerance || Some(split) == third) {
            kept.push(split.0);
            chains.extend([(from, split.0), (split.0, to)]);
        }
    }
    kept.sort_by_key(|index| index % count);
    kept.into_iter().map(at).collect()
}

fn distance_to_chord(point: Point, from: Point, to: Point) -> f64 {
    let chord = [to[0] - from[0], to[1] - from[1]];
    let along = ((point[0] - from[0]) * chord[0] + (point[1] - from[1]) * chord[1]) / length(from, to).powi(2);
    let along = if along.is_nan() { 0.0 } else { along.clamp(0.0, 1.0) };
    length(point, [from[0] + along * chord[0], from[1] + along * chord[1]])
}

/// How sharply the outline turns at each point, as a fraction of its sharpest turn. The turn is measured between
/// neighbours a few tolerances away, since between adjacent points a hand's jitter looks like corners.
fn curvatures(points: &[Point], tolerance: f64) -> Vec<f64> {
    const REACH: f64 = 3.0;
    const MOST_STEPS: usize = 64;
    let count = points.len();
    let steps = (count / 4).clamp(1, MOST_STEPS);
    let angle = |index: usize| {
        let here = points[index];
        let [before, after] = [count - 1, 1].map(|stride| {
            let neighbour = |step: usize| points[(index + step * stride) % count];
            (1..steps)
                .map(neighbour)
                .find(|&other| length(here, other) >= REACH * tolerance)
                .unwrap_or(neighbour(steps))
        });
        let onward = (here[0] - before[0]) * (after[0] - here[0]) + (here[1] - before[1]) * (after[1] - here[1]);
        cross(before, here, after).atan2(onward).abs()
    };
    let angles: Vec<f64> = (0..count).map(angle).collect();
    let sharpest = angles.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    angles.iter().map(|angle| angle / sharpest).collect()
}

/// Cuts an outline in two along the straight line through two points. None if the line misses it.
///
/// The upper part comes first, or the left one where the line is nearer to upright. Where a side has several pieces,
/// they are joined along the line. A box that is cut squarely gives two boxes.
pub fn cut(outline: &[Point], line: [Point; 2]) -> Option<[Vec<Point>; 2]> {
    if !has_extent(outline) || !line.iter().all(is_in_range) || line[0] == line[1] {
        return None;
    }
    let [across, down] = [0, 1].map(|axis| line[1][axis] - line[0][axis]);
    let is_reversed = if across.abs() >= down.abs() { across < 0.0 } else { down > 0.0 };
    let [from, to] = if is_reversed { [line[1], line[0]] } else { line };
    let [first, second] = [[to, from], [from, to]].map(|line| clip_to_half_plane(outline, line));
    let sliver = box_area(bounds(outline)) * 1e-9;
    let whole = |part: Vec<Point>| {
        let part = without_flat_points(&part);
        (signed_area(&part).abs() > sliver).then(|| as_box(&part).map_or(part, corners))
    };
    Some([whole(first)?, whole(second)?])
}

/// Removes points that are collinear with their neighbours. An edge along the cut would otherwise leave a spike.
fn without_flat_points(outline: &[Point]) -> Vec<Point> {
    let mut points = outline.to_vec();
    points.dedup();
    if points.first() == points.last() {
        points.pop();
    }
    let at = |index: usize| points[index % points.len()];
    (0..points.len())
        .filter(|&index| cross(at(index + points.len() - 1), at(index), at(index + 1)) != 0.0)
        .map(at)
        .collect()
}

/// The part of an outline on one side of a line, by Sutherland–Hodgman clipping.
fn clip_to_half_plane(outline: &[Point], [from, to]: [Point; 2]) -> Vec<Point> {
    let mut part = Vec::new();
    for (&a, &b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let ours = cross(from, to, a);
        let next = cross(from, to, b);
        if ours >= 0.0 {
            part.push(a);
        }
        if ours * next < 0.0 {
            let between = |axis: usize| a[axis] + (b[axis] - a[axis]) * ours / (ours - next);
            // Rounding must not tilt a square cut.
            part.push([0, 1].map(|axis| if from[axis] == to[axis] { from[axis] } else { between(axis) }));
        }
    }
    part
}

/// One outline around several: a box if all are boxes, else their convex hull.
pub fn enclose(outlines: &[&[Point]]) -> Vec<Point> {
    let mut points: Vec<Point> = outlines.concat().into_iter().filter(is_in_range).collect();
    if !points.is_empty() && outlines.iter().all(|outline| as_box(outline).is_some()) {
        return corners(bounds(&points));
    }
    // Adding 0 turns −0 into +0, so that the two sort as equal.
    points.sort_by(|a, b| (a[0] + 0.0).total_cmp(&(b[0] + 0.0)).then(a[1].total_cmp(&b[1])));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    [half_hull(points.iter()), half_hull(points.iter().rev())].concat()
}

/// One half of the convex hull, by Andrew's monotone chain, without its last point.
fn half_hull<'a>(sorted: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    let mut hull = Vec::new();
    for &point in sorted {
        while matches!(hull[..], [.., a, b] if cross(a, b, point) <= 0.0) {
            hull.pop();
        }
        hull.push(point);
    }
    hull.pop();
    hull
}
