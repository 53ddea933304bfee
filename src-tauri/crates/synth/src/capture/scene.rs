//! Renders the photograph by ray casting: each pixel's ray is followed to the surface of the sheet.

use errata_metrics::geometry::Point;
use image::{DynamicImage, RgbImage, Rgba, RgbaImage, imageops};
use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::fields::{Colour, Table, beyond, blend, cell, ease, length, linear, mix, scaled};
use super::light::Light;
use super::{Shot, Surface, Warp};

/// No ink is quite black.
const INK: f64 = 0.018;
/// The fraction of the light that comes from the lamp, and so follows the surface.
const DIRECT: f64 = 0.72;

pub(super) struct Scene<'a> {
    /// With a rim one pixel wide, in the colour that it is continued in.
    source: RgbImage,
    warp: &'a Warp,
    surface: Surface,
    shading: Table,
    backdrop: Backdrop<'a>,
    light: Light,
}

/// What is transparent becomes white. The rim takes the middle one of the colours along the edge.
fn with_rim(source: &DynamicImage) -> RgbImage {
    let (width, height) = (source.width(), source.height());
    let opaque = if source.color().has_alpha() {
        let mut white = RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4]));
        imageops::overlay(&mut white, &source.to_rgba8(), 0, 0);
        DynamicImage::from(white).into_rgb8()
    } else {
        source.to_rgb8()
    };
    let edge = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
    let edge = edge.chain((0..height).flat_map(|y| [(0, y), (width - 1, y)]));
    let mut colours: Vec<[u8; 3]> = edge.map(|(x, y)| opaque.get_pixel(x, y).0).collect();
    colours.sort_unstable();
    let (row, rimmed_row) = (3 * width as usize, 3 * (width as usize + 2));
    let mut levels = colours[colours.len() / 2].repeat((width as usize + 2) * (height as usize + 2));
    for (from, to) in opaque.chunks(row).zip(levels.chunks_mut(rimmed_row).skip(1)) {
        to[3..3 + row].copy_from_slice(from);
    }
    RgbImage::from_raw(width + 2, height + 2, levels).expect("there is a colour for each pixel")
}

impl<'a> Scene<'a> {
    pub fn new(source: &DynamicImage, warp: &'a Warp, shot: Shot) -> Self {
        let light = Light::new(warp, shot);
        let shading = Table::new(warp.sheet, warp.heights.step, |point| {
            let [across, down] = warp.heights.slope(point);
            let facing = (1.0 - across * light.lamp[0] - down * light.lamp[1]) / length([1.0, length([across, down])]);
            mix(1.0, facing, DIRECT)
        });
        let backdrop = Backdrop::new(warp, shot);
        Self { source: with_rim(source), warp, surface: shot.surface, shading, backdrop, light }
    }

    pub fn draw(&self) -> RgbImage {
        let [width, height] = self.warp.frame;
        let mut picture = RgbImage::new(width, height);
        picture.par_chunks_mut(3 * width as usize).enumerate().for_each(|(row, levels)| self.draw_row(row, levels));
        picture
    }

    fn draw_row(&self, row: usize, levels: &mut [u8]) {
        let (warp, mut height) = (self.warp, 0.0);
        for (column, levels) in levels.as_chunks_mut::<3>().0.iter_mut().enumerate() {
            let pixel = [column as f64 + 0.5, row as f64 + 0.5];
            let ray = warp.ray(pixel);
            // From its neighbour's height, two steps bring the ray to within a small part of a pixel of the sheet.
            height = warp.heights.at(ray.at_height(warp.heights.at(ray.at_height(height))));
            let point = ray.at_height(height);
            let covered = 0.5 - beyond(warp.extent, point) * warp.magnification;
            let colour = if covered >= 1.0 {
                self.sheet(point, pixel)
            } else if covered <= 0.0 {
                self.surroundings(ray.at_height(0.0))
            } else {
                blend(self.surroundings(ray.at_height(0.0)), self.sheet(point, pixel), covered)
            };
            let exposure = self.light.exposure.at(pixel);
            let level = |channel: usize| developed(colour[channel] * exposure * self.light.tint[channel]);
            *levels = [level(0), level(1), level(2)];
        }
    }

    fn sheet(&self, point: Point, pixel: Point) -> Colour {
        let printed = self.printed(point);
        match self.surface {
            Surface::Paper => scaled(blend([INK; 3], printed, 1.0 - INK), self.shading.at(point)),
            Surface::Screen => {
                let (moire, glare) = (self.light.moire.at(point, pixel), self.light.glare.at(pixel));
                [0, 1, 2].map(|channel| (printed[channel] + glare) * moire[channel] + INK * moire[channel].powi(3))
            }
        }
    }

    #[inline]
    fn printed(&self, [x, y]: Point) -> Colour {
        let (width, levels) = (self.source.width() as usize, &self.source.as_raw()[..]);
        let ((column, across), (row, down)) = (cell(x + 0.5, width), cell(y + 0.5, self.source.height() as usize));
        let channel = |channel: usize| {
            let above = 3 * (row * width + column) + channel;
            let line = |left: usize| mix(levels[left].into(), levels[left + 3].into(), across);
            linear(mix(line(above), line(above + 3 * width), down))
        };
        [channel(0), channel(1), channel(2)]
    }

    /// Where paper lifts off the desk, its shadow is wider and softer.
    fn surroundings(&self, point: Point) -> Colour {
        let (warp, lamp, colour) = (self.warp, self.light.lamp, self.backdrop.at(point));
        if self.surface == Surface::Screen {
            return colour;
        }
        let gap = 0.002 * warp.span + 0.5 * warp.heights.at(point);
        let cast = 1.0 - ease(beyond(warp.sheet, [point[0] + lamp[0] * gap, point[1] + lamp[1] * gap]) / (0.8 * gap));
        let enclosed = 1.0 - ease(beyond(warp.sheet, point) / (1.2 * gap));
        scaled(colour, (1.0 - 0.55 * cast) * (1.0 - 0.45 * enclosed))
    }
}

/// Highlights roll off, so that faint print in a bright place is not burnt out.
#[inline]
fn developed(light: f64) -> u8 {
    const SHOULDER: f64 = 0.75;
    let over = (light - SHOULDER).max(0.0);
    (255.0 * (light.min(SHOULDER) + over / (1.0 + over / (1.0 - SHOULDER))).sqrt() + 0.5) as u8
}
