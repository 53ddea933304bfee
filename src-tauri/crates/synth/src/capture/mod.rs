//! Simulates a photograph of a flat image, and maps its labels' coordinates to the photograph.

mod backdrop;
mod fields;
mod light;
mod outlines;
mod relief;
mod scene;
mod sensor;
mod warp;

use image::{DynamicImage, ImageResult};
pub use outlines::{CURVATURE, GRID, control_grid};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
pub use warp::Warp;

/// A larger source would have to shrink, and nothing says that its text could still be read.
pub const MOST_PIXELS: u64 = 25_000_000;
pub const LONGEST_SIDE: u32 = 12_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CaptureSurface")]
pub enum Surface {
    Paper,
    Screen,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CaptureStrength")]
pub enum Strength {
    Light,
    #[default]
    Medium,
    Strong,
}

impl Surface {
    pub fn name(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Screen => "screen",
        }
    }
}

impl Strength {
    pub fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Medium => "medium",
            Self::Strong => "strong",
        }
    }

    /// The fraction of each fault that is applied.
    fn force(self) -> f64 {
        match self {
            Self::Light => 0.35,
            Self::Medium => 0.7,
            Self::Strong => 1.0,
        }
    }
}

/// One seed gives the same scene at every strength.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub surface: Surface,
    pub strength: Strength,
    pub seed: u64,
}

/// The parts of a scene. Each has its own stream of random numbers.
#[derive(Clone, Copy)]
enum Part {
    Camera,
    Relief,
    Backdrop,
    Light,
    Sensor,
}

impl Shot {
    fn random(&self, part: Part) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(part as u64);
        random
    }
}

pub struct Capture {
    pub jpeg: Vec<u8>,
    pub warp: Warp,
}

pub fn is_within_limits([width, height]: [u32; 2]) -> bool {
    width.max(height) <= LONGEST_SIDE && (1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height)))
}

/// The source must be within the limits.
pub fn capture(source: &DynamicImage, shot: Shot) -> ImageResult<Capture> {
    let warp = Warp::new([source.width(), source.height()], shot);
    let picture = scene::Scene::new(source, &warp, shot).draw();
    Ok(Capture { jpeg: sensor::record(picture, warp.magnification, shot)?, warp })
}
