//! Runs the detector, which marks the core of each line of text: the line less a margin on every side.

use image::{GrayImage, RgbImage};
use rten_tensor::prelude::*;

use super::crop::Planes;
use super::network::Network;
use super::tiles::{Tile, tiles};
use super::{EngineError, Interruption, Pause, components};
use crate::geometry::{Point, Quad};

/// The sides of the model's input are multiples of this.
const STRIDE: usize = 32;
const MEANS: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATIONS: [f32; 3] = [0.229, 0.224, 0.225];
const TILE_SIDE: usize = 1280;
const TILE_MARGIN: usize = 48;
/// A tile whose values all lie this close together, out of 255, holds no text.
const BLANK_CONTRAST: f32 = 8.0;

pub(super) struct Detector {
    network: Network,
}

impl Detector {
    pub fn load(bytes: Vec<u8>) -> Result<Self, EngineError> {
        let detector = Self { network: Network::load(bytes).map_err(EngineError::BadDetector)? };
        detector.probabilities(Planes::black(STRIDE, STRIDE)).map_err(EngineError::BadDetector)?;
        Ok(detector)
    }

    /// The convex hulls of the cores, in pixels of the image, which the model sees multiplied by `scale`.
    ///
    /// Tiles are joined into one map before cores are looked for, so their edges neither cut a line nor double it.
    pub fn cores(&self, image: &RgbImage, scale: f32, pause: Pause) -> Result<Vec<Vec<Point>>, Interruption> {
        let [width, height] = [image.width(), image.height()].map(|side| (side as f32 * scale).ceil() as u32);
        let mut map = GrayImage::new(width, height);
        for rows in tiles(height as usize, TILE_SIDE, TILE_MARGIN) {
            for columns in tiles(width as usize, TILE_SIDE, TILE_MARGIN) {
                pause.check()?;
                self.mark_tile(image, scale, &columns, &rows, &mut map).map_err(EngineError::Failed)?;
            }
        }
        let mut cores = components::hulls(map);
        cores.iter_mut().flatten().flatten().for_each(|coordinate| *coordinate /= scale);
        Ok(cores)
    }

    fn mark_tile(
        &self,
        image: &RgbImage,
        scale: f32,
        columns: &Tile,
        rows: &Tile,
        map: &mut GrayImage,
    ) -> Result<(), String> {
        let [width, height] = [columns, rows].map(|tile| tile.seen.len().next_multiple_of(STRIDE));
        let [left, top] = [columns.seen.start, rows.seen.start];
        let edges = [left, top, left + width, top + height].map(|edge| edge as f32 / scale);
        let input = Planes::cut(image, Quad::upright(edges[0], edges[1], edges[2], edges[3]), width, height);
        if input.contrast() < BLANK_CONTRAST {
            return Ok(());
        }
        let probabilities = self.probabilities(input)?;
        let map_width = map.width() as usize;
        let map: &mut [u8] = map;
        for y in rows.kept.clone() {
            let found = &probabilities[(y - top) * width + columns.kept.start - left..];
            for (value, probability) in map[y * map_width..][columns.kept.clone()].iter_mut().zip(found) {
                *value = (probability * 255.0 + 0.5) as u8;
            }
        }
        Ok(())
    }

    /// For each pixel, row by row, the probability that it is in a core.
    fn probabilities(&self, mut input: Planes) -> Result<Vec<f32>, String> {
        let expected = [1, 1, input.height, input.width];
        input.normalise(MEANS, DEVIATIONS);
        let output = self.network.run::<4>(input)?;
        if output.shape() != expected {
            return Err("it is a model of another kind".to_owned());
        }
        Ok(output.into_data())
    }
}
