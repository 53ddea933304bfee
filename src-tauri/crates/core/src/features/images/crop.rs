//! A part of a sample's image, straightened and scaled. A sheet shows dozens at once, and whole scans would be too slow.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use errata_reader::Quad;
use errata_reader::engine::straightened;
use image::RgbImage;

use super::web_view::{Picture, as_png, on_blocking_thread};
use crate::base::error::{Error, Result, input_error};
use crate::files::images::decode_legible;
use crate::store::Workspace;

/// In pixels: the longest side of a crop, and how far from the origin its corners may lie.
const LONGEST_SIDE: f32 = 2000.0;
const FURTHEST_CORNER: f32 = 200_000.0;
/// How many pixels of decoded images are kept. The last image is kept whatever its size.
const PIXELS_KEPT: usize = 32_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    outline: Quad,
    size: [u32; 2],
}

impl FromStr for Crop {
    type Err = Error;

    /// Takes ten numbers with commas between them: four corners, and the width and height to draw them at.
    fn from_str(text: &str) -> Result<Self> {
        let numbers: Vec<f32> = text.split(',').map(|number| number.parse().unwrap_or(f32::NAN)).collect();
        match numbers.as_chunks::<2>() {
            (&[first, second, third, fourth, size], [])
                if numbers.iter().all(|number| number.abs() < FURTHEST_CORNER)
                    && size.iter().all(|side| (1.0..=LONGEST_SIDE).contains(side)) =>
            {
                Ok(Self { outline: Quad([first, second, third, fourth]), size: size.map(|side| side as u32) })
            }
            _ => Err(input_error!("that is no part of an image.", "这不是图片的有效区域。")),
        }
    }
}

/// The images that were cropped last, by file and hash, the latest first. Doubts often share an image.
#[derive(Default)]
struct DecodedImages(tokio::sync::Mutex<VecDeque<(ImageKey, Arc<RgbImage>)>>);

type ImageKey = (PathBuf, Option<String>);

impl Workspace {
    pub async fn crop(&self, sample: &str, Crop { outline, size: [width, height] }: Crop) -> Result<Picture> {
        let key = self.image_file(sample).await?;
        let image = self.decoded(key.clone()).await?;
        on_blocking_thread(&key.0, move |_| as_png(straightened(&image, outline, width, height).into())).await
    }

    async fn decoded(&self, key: ImageKey) -> Result<Arc<RgbImage>> {
        let cache = self.cache::<DecodedImages>();
        let mut kept = cache.0.lock().await;
        let image = match kept.iter().position(|(known, _)| *known == key).and_then(|index| kept.remove(index)) {
            Some((_, image)) => image,
            None => Arc::new(on_blocking_thread(&key.0, |file| Ok(decode_legible(file)?.into_rgb8())).await?),
        };
        kept.push_front((key, image.clone()));
        while kept.len() > 1 && kept.iter().map(|(_, image)| image.pixels().len()).sum::<usize>() > PIXELS_KEPT {
            kept.pop_back();
        }
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crop_of_no_sensible_size_or_place_is_refused() {
        assert!("-5,0,90.5,0,90.5,20,-5,20,380,44".parse::<Crop>().is_ok());
        for text in
            ["", "0,0,9,0,9,9,0,9,380", "0,0,9,0,9,9,0,9,0,44", "0,0,9,0,9,9,0,9,9999,44", "0,0,inf,0,9,9,0,9,9,9"]
        {
            assert!(text.parse::<Crop>().is_err(), "{text}");
        }
    }
}
