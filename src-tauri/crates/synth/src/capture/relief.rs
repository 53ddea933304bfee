//! The height field of a sheet of paper above the desk, in the source's pixels.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use errata_metrics::geometry::Point;
use rand::Rng;

use super::fields::{Noise, Rectangle, Table, heading, length, seen_from, sides, within};
use super::{Part, Shot, Surface};

const NODES_ALONG: f64 = 512.0;
/// At this slope no part of the sheet hides another from any of the cameras.
const STEEPEST: f64 = 0.55;

/// A sharp ridge or valley that flattens out on both sides. Along an edge of the sheet it is a curl.
struct Crease {
    through: Point,
    across: Point,
    slope: f64,
    reach: f64,
    half_length: f64,
}

struct Bend {
    across: Point,
    slope: f64,
    radius: f64,
    phase: f64,
}

impl Crease {
    fn height(&self, point: Point, rounding: f64) -> f64 {
        let [aside, along] = seen_from(self.through, self.across, point);
        let along = along / self.half_length;
        self.slope * self.reach * (-length([aside, rounding]) / self.reach - along * along).exp()
    }
}

impl Bend {
    fn height(&self, point: Point) -> f64 {
        self.slope * self.radius * (seen_from([0.0; 2], self.across, point)[0] / self.radius + self.phase).sin()
    }
}

fn either_way(random: &mut impl Rng, least: f64, most: f64) -> f64 {
    random.random_range(least..most) * if random.random() { 1.0 } else { -1.0 }
}

/// Folds from being carried, a lifted corner or edge, and wrinkles.
fn creases(random: &mut impl Rng, sheet: Rectangle, span: f64) -> Vec<Crease> {
    const HALF: (f64, f64) = (0.5, 0.0);
    const FOLDINGS: [&[(f64, f64)]; 5] =
        [&[], &[HALF], &[HALF, (0.5, FRAC_PI_2)], &[(0.33, 0.0), (0.67, 0.0)], &[(0.4, 0.5)]];
    let ([width, height], mut creases) = (sides(sheet), Vec::new());
    let lengthwise = if width > height { 0.0 } else { FRAC_PI_2 };
    for &(fraction, angle) in FOLDINGS[random.random_range(0..FOLDINGS.len())] {
        creases.push(Crease {
            through: within(sheet, [fraction + random.random_range(-0.02..0.02); 2]),
            across: heading(lengthwise + angle + random.random_range(-0.03..0.03)),
            slope: either_way(random, 0.18, 0.34),
            reach: span * random.random_range(0.1..0.25),
            half_length: f64::INFINITY,
        });
    }
    for _ in 0..random.random_range(1..=2) {
        let (corner, diagonal) = [([1.0, 1.0], 0.25), ([0.0, 1.0], 0.75), ([0.0, 0.0], 1.25), ([1.0, 0.0], 1.75)]
            [random.random_range(0..4_usize)];
        creases.push(Crease {
            through: within(sheet, corner),
            across: heading(PI * (diagonal + random.random_range(-0.25..0.25))),
            slope: random.random_range(0.2..0.45),
            reach: span * random.random_range(0.07..0.16),
            half_length: f64::INFINITY,
        });
    }
    for _ in 0..random.random_range(1..9) {
        creases.push(Crease {
            through: within(sheet, random.random()),
            across: heading(random.random_range(0.0..TAU)),
            slope: either_way(random, 0.04, 0.13),
            reach: span * random.random_range(0.015..0.06),
            half_length: span * random.random_range(0.06..0.25),
        });
    }
    creases
}

/// `span` is the size that features are in proportion to. The lowest point touches the desk.
pub(super) fn heights(sheet: Rectangle, span: f64, shot: Shot) -> Table {
    let [width, height] = sides(sheet);
    if shot.surface == Surface::Screen {
        return Table::new(sheet, width.max(height), |_| 0.0);
    }
    let (mut random, step) = (shot.random(Part::Relief), (width.max(height) / NODES_ALONG).max(1.5));
    let creases = creases(&mut random, sheet, span);
    let bends = [0.14..0.3, 0.07..0.14].map(|radii| Bend {
        across: heading(random.random_range(0.0..TAU)),
        slope: random.random_range(0.05..0.14),
        radius: span * random.random_range(radii),
        phase: random.random_range(0.0..TAU),
    });
    let (noise, blotch, unevenness) = (Noise(random.random()), span / 7.0, random.random_range(0.008..0.03));
    let mut table = Table::new(sheet, step, |point| {
        creases.iter().map(|crease| crease.height(point, step * 0.6)).sum::<f64>()
            + bends.iter().map(|bend| bend.height(point)).sum::<f64>()
            + unevenness * blotch * noise.rough(point[0] / blotch, point[1] / blotch)
    });
    let lowest = table.values.iter().copied().fold(f64::INFINITY, f64::min);
    let scale = shot.strength.force() * (STEEPEST / table.steepest()).min(1.0);
    table.values.iter_mut().for_each(|value| *value = (*value - lowest) * scale);
    table
}
