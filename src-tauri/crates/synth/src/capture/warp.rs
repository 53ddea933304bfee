//! The forward map from the source image to the photograph: a point is lifted onto the curved sheet, and projected by a
//! pinhole camera.
//!
//! Points are in pixels from the top left corner of an image, so the middle of its first pixel is (0.5, 0.5).

use errata_metrics::geometry::Point;
use rand::Rng;

use super::fields::{Rectangle, Table, heading, length, sides, within};
use super::{Part, Shot, Surface, relief};

/// Small sources are enlarged towards this many pixels, as a camera would, so that their text outlasts the blur.
const WANTED_PIXELS: f64 = 3e6;
const MOST_MAGNIFIED: f64 = 2.0;
/// Even the farthest and steepest part keeps this fraction of the magnification.
const LEAST_STRETCH: f64 = 0.8;
/// A source this narrow was cut from a page, and gets some paper around it.
const CUTTING_SIDE: f64 = 480.0;
const CUTTING_MARGIN: f64 = 24.0;
const PROBES: u32 = 64;

type Vector = [f64; 3];

#[inline]
fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The unit vector nearest to it that is at right angles to the others.
fn squared_up(mut vector: Vector, others: &[Vector]) -> Vector {
    for other in others {
        let shared = dot(vector, *other);
        vector = [0, 1, 2].map(|axis| vector[axis] - shared * other[axis]);
    }
    vector.map(|part| part / dot(vector, vector).sqrt())
}

pub struct Warp {
    pub source: [u32; 2],
    /// The size of the capture.
    pub frame: [u32; 2],
    /// What the frame holds: the source, and any margin around it.
    pub(super) sheet: Rectangle,
    /// Of the paper, or of the lit panel, which may run out of the frame.
    pub(super) extent: Rectangle,
    /// The sheet's longer side, or less for a strip.
    pub(super) span: f64,
    pub(super) heights: Table,
    /// The capture's pixels for each of the source's, in the middle.
    pub(super) magnification: f64,
    eye: Vector,
    /// The camera's right, down and forward.
    axes: [Vector; 3],
    focal_length: f64,
    centre: Point,
}

/// What one pixel sees.
pub(super) struct Ray {
    on_desk: Point,
    drift: Point,
}

impl Ray {
    #[inline]
    pub fn at_height(&self, height: f64) -> Point {
        [self.on_desk[0] + self.drift[0] * height, self.on_desk[1] + self.drift[1] * height]
    }
}

impl Warp {
    pub fn new(source: [u32; 2], shot: Shot) -> Self {
        let (mut random, force) = (shot.random(Part::Camera), shot.strength.force());
        let ([width, height], is_paper) = (source.map(f64::from), shot.surface == Surface::Paper);
        let [left, top, right, bottom] = [(); 4].map(|()| match is_paper {
            true if width.min(height) < CUTTING_SIDE => CUTTING_MARGIN,
            true => 0.0,
            false => random.random_range(8.0..28.0),
        });
        let sheet = [[-left, -top], [width + right, height + bottom]];
        let ([across, down], middle) = (sides(sheet), within(sheet, [0.5; 2]));
        let (long, span) = (across.max(down), across.max(down).min(2.5 * across.min(down)));
        let overrun = [0.4, 0.5, 0.7, 0.6].map(|odds| if !is_paper && random.random_bool(odds) { long } else { 0.0 });

        // A strip is turned less, or its frame would be mostly desk.
        let turn = force * span / long;
        let [most_roll, most_yaw] = if is_paper { [0.09, 0.2] } else { [0.05, 0.32] };
        let [cos, sin] = heading(turn * random.random_range(-most_roll..most_roll));
        let [yaw, pitch] = [random.random_range(-most_yaw..most_yaw), random.random_range(-0.12..0.34)];
        let forward = squared_up([-yaw * turn.sqrt() * force.sqrt(), -pitch * turn.sqrt() * force.sqrt(), -1.0], &[]);
        let rightward = squared_up([cos, sin, 0.0], &[forward]);
        let distance = long * random.random_range(1.15..1.6);
        let mut warp = Self {
            source,
            frame: [0; 2],
            sheet,
            extent: [[-left - overrun[0], -top - overrun[1]], [sheet[1][0] + overrun[2], sheet[1][1] + overrun[3]]],
            span,
            heights: relief::heights(sheet, span, shot),
            magnification: (WANTED_PIXELS / (width * height)).sqrt().clamp(1.0, MOST_MAGNIFIED),
            eye: [middle[0] - forward[0] * distance, middle[1] - forward[1] * distance, -forward[2] * distance],
            axes: [rightward, squared_up([-sin, cos, 0.0], &[forward, rightward]), forward],
            focal_length: distance,
            centre: [0.0; 2],
        };
        warp.magnification *= (LEAST_STRETCH / warp.least_stretch()).max(1.0);
        warp.focal_length *= warp.magnification;

        let margins = [(); 4].map(|()| 8.0 + span * warp.magnification * random.random_range(0.012..0.06));
        let [least, most] = warp.bounds();
        warp.centre = [0, 1].map(|axis| margins[axis] - least[axis]);
        warp.frame = [0, 1].map(|axis| (warp.centre[axis] + most[axis] + margins[axis + 2]).ceil() as u32);
        warp
    }

    /// Where a point of the source is in the capture.
    pub fn point(&self, point: Point) -> Point {
        let seen = [point[0] - self.eye[0], point[1] - self.eye[1], self.heights.at(point) - self.eye[2]];
        let scale = self.focal_length / dot(seen, self.axes[2]);
        [self.centre[0] + scale * dot(seen, self.axes[0]), self.centre[1] + scale * dot(seen, self.axes[1])]
    }

    #[inline]
    pub(super) fn ray(&self, [x, y]: Point) -> Ray {
        let ([right, down, forward], x, y) = (&self.axes, x - self.centre[0], y - self.centre[1]);
        let along = |axis: usize| forward[axis] * self.focal_length + right[axis] * x + down[axis] * y;
        let drift = [along(0) / along(2), along(1) / along(2)];
        Ray { on_desk: [self.eye[0] - drift[0] * self.eye[2], self.eye[1] - drift[1] * self.eye[2]], drift }
    }

    /// The least singular value of the map, over the sheet.
    fn least_stretch(&self) -> f64 {
        let fractions = (0..=PROBES).map(|probe| f64::from(probe) / f64::from(PROBES));
        let probes = fractions.clone().flat_map(|y| fractions.clone().map(move |x| within(self.sheet, [x, y])));
        let stretch = |[x, y]: Point| {
            let [here, right, below] = [[x, y], [x + 1.0, y], [x, y + 1.0]].map(|point| self.point(point));
            let [a, b, c, d] = [right[0] - here[0], below[0] - here[0], right[1] - here[1], below[1] - here[1]];
            (length([a + d, c - b]) - length([a - d, c + b])) / 2.0
        };
        probes.map(stretch).fold(f64::INFINITY, f64::min)
    }

    /// Of the sheet's edge, which encloses all the rest.
    fn bounds(&self) -> Rectangle {
        const STEPS: u32 = 1024;
        let fractions = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let edge = fractions.flat_map(|fraction| [[fraction, 0.0], [fraction, 1.0], [0.0, fraction], [1.0, fraction]]);
        edge.map(|fractions| self.point(within(self.sheet, fractions)))
            .fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[least, most], [x, y]| {
                [[least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)]]
            })
    }
}
