//! Encoding images as the data URLs that a model is sent.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, ImageResult};

use crate::base::error::Result;
use crate::features::training::png;
use crate::files::images::{decode_if_transparent, decode_upright, encoded, orientation, upright_size};
use crate::files::live_files::read_file;

/// An upright, opaque PNG or JPEG of at most `max_pixels` is sent unchanged. Any other image is encoded again, because
/// servers differ on other formats and on EXIF orientation, and many turn transparent pixels black.
pub(super) fn data_url(file: &Path, max_pixels: Option<u32>) -> ImageResult<String> {
    let mut bytes = read_file(file)?;
    let source = image::guess_format(&bytes)?;
    let (width, height) = upright_size(file)?;
    let cap = max_pixels.filter(|cap| u64::from(width) * u64::from(height) > u64::from(*cap));
    let format = if source == ImageFormat::Jpeg { source } else { ImageFormat::Png };
    let must_change = format != source || cap.is_some() || orientation(&bytes, source)? != Orientation::NoTransforms;
    let changed = if must_change { Some(decode_upright(file)?) } else { decode_if_transparent(file)? };
    if let Some(image) = changed {
        bytes = encoded(scale_down(image, cap), format)?;
    }
    Ok(url(format, &bytes))
}

/// Scales an image down to `max_pixels`, if it has more.
pub(super) fn scale_down(image: DynamicImage, max_pixels: Option<u32>) -> DynamicImage {
    let Some(cap) = max_pixels else { return image };
    let sides = [image.width(), image.height()].map(f64::from);
    let scale = (f64::from(cap) / sides[0] / sides[1]).sqrt();
    let [width, height] = sides.map(|side| ((side * scale) as u32).max(1));
    if scale < 1.0 { image.resize_exact(width, height, FilterType::Lanczos3) } else { image }
}

pub(super) fn png_url(picture: DynamicImage) -> Result<String> {
    Ok(url(ImageFormat::Png, &png(picture)?))
}

fn url(format: ImageFormat, bytes: &[u8]) -> String {
    format!("data:{};base64,{}", format.to_mime_type(), BASE64_STANDARD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::*;

    #[test]
    fn only_a_transparent_png_is_put_on_white() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.png");
        for (alpha, sent) in [(0, vec![255; 3]), (255, vec![0, 0, 0, 255])] {
            RgbaImage::from_pixel(1, 1, Rgba([0, 0, 0, alpha])).save(&file).unwrap();
            let bytes = BASE64_STANDARD.decode(data_url(&file, None).unwrap().split_once(',').unwrap().1).unwrap();
            assert_eq!(image::load_from_memory(&bytes).unwrap().into_bytes(), sent);
        }
    }
}
