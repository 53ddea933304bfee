//! What lies around the sheet: a desk under paper, or a bezel and a wall around a screen.

use std::f64::consts::FRAC_PI_2;

use errata_metrics::geometry::Point;
use rand::Rng;

use super::fields::{Colour, Noise, beyond, blend, ease, heading, linear, scaled, seen_from};
use super::{Part, Shot, Surface, Warp};

#[derive(Clone, Copy)]
enum Material {
    Wood,
    Stone,
    Cloth,
}

/// Each with its lighter and its darker colour.
const DESKS: [(Material, [[u8; 3]; 2]); 8] = [
    (Material::Wood, [[206, 168, 120], [160, 116, 72]]),
    (Material::Wood, [[136, 92, 60], [84, 52, 34]]),
    (Material::Wood, [[222, 198, 160], [188, 156, 114]]),
    (Material::Wood, [[164, 104, 66], [112, 62, 40]]),
    (Material::Stone, [[186, 184, 178], [140, 139, 136]]),
    (Material::Stone, [[84, 86, 90], [48, 50, 54]]),
    (Material::Cloth, [[86, 100, 124], [48, 58, 78]]),
    (Material::Cloth, [[170, 160, 144], [122, 112, 98]]),
];
const WALLS: [[[u8; 3]; 2]; 3] =
    [[[172, 166, 154], [84, 78, 70]], [[132, 136, 142], [48, 50, 56]], [[120, 98, 76], [40, 34, 30]]];
const BEZELS: [[u8; 3]; 4] = [[24, 24, 27], [34, 35, 38], [44, 44, 46], [150, 152, 156]];

enum Surroundings {
    Desk { material: Material, grain: Point },
    Monitor { bezel: Colour, width: f64 },
}

pub(super) struct Backdrop<'a> {
    warp: &'a Warp,
    surroundings: Surroundings,
    colours: [Colour; 2],
    noise: Noise,
}

fn colour(levels: [u8; 3]) -> Colour {
    levels.map(|level| linear(level.into()))
}

impl<'a> Backdrop<'a> {
    pub fn new(warp: &'a Warp, shot: Shot) -> Self {
        let mut random = shot.random(Part::Backdrop);
        let (surroundings, colours) = match shot.surface {
            Surface::Paper => {
                let (material, colours) = DESKS[random.random_range(0..DESKS.len())];
                let angle = if random.random() { FRAC_PI_2 } else { 0.0 } + random.random_range(-0.2..0.2);
                (Surroundings::Desk { material, grain: heading(angle) }, colours)
            }
            Surface::Screen => {
                let bezel = colour(BEZELS[random.random_range(0..BEZELS.len())]);
                let width = warp.span * random.random_range(0.035..0.08);
                (Surroundings::Monitor { bezel, width }, WALLS[random.random_range(0..WALLS.len())])
            }
        };
        Self { warp, surroundings, colours: colours.map(colour), noise: Noise(random.random()) }
    }

    pub fn at(&self, point: Point) -> Colour {
        let ([light, dark], span) = (self.colours, self.warp.span);
        match self.surroundings {
            Surroundings::Desk { material, grain } => {
                let [along, across] = seen_from([0.0; 2], grain, point);
                blend(light, dark, self.darkness(material, along / span, across / span).clamp(0.0, 1.0))
            }
            Surroundings::Monitor { bezel, width } => {
                let (x, y, out) = (point[0] / span, point[1] / span, beyond(self.warp.extent, point));
                let wall = blend(light, dark, ease(1.4 * self.noise.rough(2.5 * x, 2.5 * y)));
                let plastic =
                    1.0 + 0.25 * self.noise.smooth(2.0 * x, 2.0 * y) + 0.1 * self.noise.smooth(500.0 * x, 500.0 * y);
                // The panel lies in a dark groove, and both edges of the bezel catch the light.
                let edge = |at: f64| 1.0 - ease((out - at * width).abs() / (0.04 * width) - 1.0);
                let gleam = (0.7 * edge(0.2) + edge(0.93)) * (0.6 + 0.5 * self.noise.smooth(3.0 * x + 9.0, 3.0 * y));
                let frame = blend(scaled(bezel, plastic), [0.4; 3], 0.12 * gleam);
                let frame = blend([0.003; 3], frame, ease((out - 0.14 * width) / (0.03 * width)));
                blend(frame, wall, ease((out - width) / (0.04 * width)))
            }
        }
    }

    /// From 0 for the lighter colour to 1, at a place measured in sheets.
    fn darkness(&self, material: Material, along: f64, across: f64) -> f64 {
        let noise = self.noise;
        match material {
            Material::Wood => {
                let rings = across * 34.0 + 5.0 * noise.rough(along * 1.1, across * 5.0);
                let ring = rings - rings.floor();
                let late_wood = ring * ring * ease((1.0 - ring) * 10.0 - 1.0);
                0.3 + 0.45 * late_wood
                    + 0.3 * noise.smooth(along * 1.5, across * 16.0)
                    + 0.2 * noise.smooth(along * 9.0, rings * 5.0)
                    + 0.2 * noise.smooth(along * 45.0, rings * 19.0)
            }
            Material::Stone => {
                0.5 + 0.4 * noise.rough(along * 7.0, across * 7.0) + 0.45 * noise.rough(along * 170.0, across * 170.0)
            }
            Material::Cloth => {
                let threads = noise.smooth(along * 70.0, across * 480.0) + noise.smooth(along * 480.0, across * 70.0);
                0.5 + 0.28 * threads + 0.2 * noise.rough(along * 5.0, across * 5.0)
            }
        }
    }
}
