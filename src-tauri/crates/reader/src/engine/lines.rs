//! Turns the detector's cores into the boxes that the recogniser reads.

use super::rectangle::{DOWN, Direction, RIGHT, Rectangle, below, convex_hull, dot};
use crate::geometry::Point;

/// A rectangle this many times longer than high has a reliable angle. Shorter ones take the page's.
const LONG: f32 = 4.0;
/// How far a core grows on each side, in units of its area over its perimeter.
const GROWTH: f32 = 1.8;
/// In heights: the widest gap between two boxes that are merged, and the most that one may lie above the other.
const WIDEST_GAP: f32 = 1.0;
const LARGEST_STEP: f32 = 0.35;
/// In heights: what is added at each end of a box.
const END_MARGIN: f32 = 0.2;

/// The boxes of an image, before it is known from which end they are read.
pub(super) struct Layout {
    /// Those that follow the page's direction, all facing the same way.
    pub lines: Vec<Rectangle>,
    /// Those that run across it, such as the title of a chart's vertical axis.
    pub crossing: Vec<Rectangle>,
}

impl Layout {
    pub fn of(cores: &[Vec<Point>]) -> Self {
        let fitted: Vec<Rectangle> = cores.iter().map(|core| Rectangle::around(core)).collect();
        let page = page_direction(&fitted);
        let mut words = Vec::new();
        let mut crossing = Vec::new();
        for (core, rectangle) in cores.iter().zip(fitted) {
            if is_long(&rectangle) && !runs_along(&rectangle, page) {
                crossing.push(with_end_margins(grown(rectangle.facing(below(page)))));
            } else {
                words.push(grown(fit(core, page)));
            }
        }
        Self { lines: merged(words, page).into_iter().map(with_end_margins).collect(), crossing }
    }
}

fn is_long(rectangle: &Rectangle) -> bool {
    rectangle.length > LONG * rectangle.height
}

fn runs_along(rectangle: &Rectangle, direction: Direction) -> bool {
    dot(rectangle.direction, direction).abs() >= std::f32::consts::FRAC_1_SQRT_2
}

/// The median direction of the long rectangles. It points down if most of their length is vertical, and else right.
fn page_direction(fitted: &[Rectangle]) -> Direction {
    let long_along = |axis| fitted.iter().filter(move |rectangle| is_long(rectangle) && runs_along(rectangle, axis));
    let length_along = |axis| long_along(axis).map(|rectangle| rectangle.length).sum::<f32>();
    let axis = if length_along(DOWN) > length_along(RIGHT) { DOWN } else { RIGHT };
    let mut directions: Vec<Direction> = long_along(axis).map(|rectangle| rectangle.facing(axis).direction).collect();
    directions.sort_by(|&one, &other| dot(one, below(axis)).total_cmp(&dot(other, below(axis))));
    directions.get(directions.len() / 2).copied().unwrap_or(axis)
}

/// A rectangle around a hull: at its own angle if it is long, and else at the page's.
fn fit(hull: &[Point], page: Direction) -> Rectangle {
    let own = Rectangle::around(hull);
    if is_long(&own) && runs_along(&own, page) { own.facing(page) } else { Rectangle::along(page, hull) }
}

fn grown(core: Rectangle) -> Rectangle {
    let margin = GROWTH * core.area() / (2.0 * (core.length + core.height));
    Rectangle { length: core.length + 2.0 * margin, height: core.height + 2.0 * margin, ..core }
}

fn with_end_margins(line: Rectangle) -> Rectangle {
    Rectangle { length: line.length + 2.0 * END_MARGIN * line.height, ..line }
}

/// Joins the words of each line. The detector cuts monospace text into overlapping words, which read badly apart.
fn merged(mut words: Vec<Rectangle>, page: Direction) -> Vec<Rectangle> {
    words.sort_by(|one, other| dot(one.start(), page).total_cmp(&dot(other.start(), page)));
    let mut lines: Vec<Line> = Vec::new();
    for word in words {
        let steps = lines.iter_mut().filter_map(|line| Some((step_between(&line.rectangle, &word)?, line)));
        match steps.min_by(|one, other| one.0.total_cmp(&other.0)) {
            Some((_, line)) => {
                line.hull = convex_hull([&line.hull[..], &word.outline().0].concat());
                line.rectangle = fit(&line.hull, page);
            }
            None => lines.push(Line { hull: word.outline().0.to_vec(), rectangle: word }),
        }
    }
    let mut lines: Vec<Rectangle> = lines.into_iter().map(|line| line.rectangle).collect();
    lines.sort_by(|one, other| dot(one.centre, below(page)).total_cmp(&dot(other.centre, below(page))));
    lines
}

struct Line {
    /// Around the corners of its words.
    hull: Vec<Point>,
    rectangle: Rectangle,
}

/// How far a word starts above or below the end of a line. None if it does not continue that line.
fn step_between(line: &Rectangle, word: &Rectangle) -> Option<f32> {
    let offset = [0, 1].map(|axis| word.start()[axis] - line.end()[axis]);
    let height = (line.height + word.height) / 2.0;
    let gap = dot(offset, line.direction);
    let step = dot(offset, below(line.direction)).abs();
    (gap < WIDEST_GAP * height && step < LARGEST_STEP * height).then_some(step)
}
