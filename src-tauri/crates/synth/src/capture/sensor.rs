//! Camera effects: blur that grows away from the focus, noise, and JPEG compression.

use std::f64::consts::TAU;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageResult, RgbImage};
use rand::Rng;
use rayon::prelude::*;

use super::fields::{Noise, heading, mix, seen_from};
use super::{Part, Shot};

/// The blur is measured in the source's pixels, and stays under one of them.
pub(super) fn record(sharp: RgbImage, magnification: f64, shot: Shot) -> ImageResult<Vec<u8>> {
    let (mut random, force) = (shot.random(Part::Sensor), shot.strength.force());
    let (width, size) = (sharp.width() as usize, [sharp.width(), sharp.height()].map(f64::from));
    let sharp = DynamicImage::from(sharp);
    let sigma = magnification * (0.3 + force * random.random_range(0.15..0.42));
    let (mut picture, sharp) = (sharp.blur(sigma as f32).into_rgb8(), sharp.into_rgb8());
    let (focus, away) = (size.map(|side| side * random.random_range(0.3..0.7)), heading(random.random_range(0.0..TAU)));
    let (noise, grain) = (Noise(random.random()), 1.0 + force * random.random_range(2.0..5.0));
    let rows = picture.par_chunks_mut(3 * width).zip(sharp.par_chunks(3 * width));
    rows.enumerate().for_each(|(row, (soft, sharp))| {
        for (column, (soft, sharp)) in soft.as_chunks_mut::<3>().0.iter_mut().zip(sharp.as_chunks::<3>().0).enumerate()
        {
            let depth = seen_from(focus, away, [column as f64, row as f64])[0] / size[0].max(size[1]);
            let defocus = (0.3 + 5.0 * depth * depth).min(1.0);
            let dice = noise.bits(column as i64, row as i64).to_le_bytes();
            // Colour noise comes in larger specks than that of brightness.
            let specks = noise.bits(column as i64 / 3, !(row as i64 / 3)).to_le_bytes();
            let brightness = (f64::from(dice[0]) + f64::from(dice[1]) + f64::from(dice[2])) / 128.0 - 3.0;
            for channel in 0..3 {
                let level = mix(sharp[channel].into(), soft[channel].into(), defocus);
                let error = brightness + 0.6 * (f64::from(specks[channel]) / 128.0 - 1.0);
                soft[channel] = (level + error * grain * (1.0 - level / 512.0) + 0.5) as u8;
            }
        }
    });
    let (quality, mut jpeg) = (95.0 - force * random.random_range(10.0..30.0), Vec::new());
    DynamicImage::from(picture).write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, quality as u8))?;
    Ok(jpeg)
}
