//! A sample's image as a model is sent it.

use std::io::Cursor;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, ImageResult};

use crate::images::{decode_upright, orientation, upright_size};

const JPEG_QUALITY: u8 = 95;

/// An upright PNG or JPEG within the cap goes byte for byte. Servers differ on other formats, and on EXIF.
pub(super) fn data_url(file: &Path, max_pixels: Option<u32>) -> ImageResult<String> {
    let mut bytes = std::fs::read(file)?;
    let (source, (width, height)) = (image::guess_format(&bytes)?, upright_size(file)?);
    let scale = max_pixels.map_or(1.0, |cap| (f64::from(cap) / f64::from(width) / f64::from(height)).sqrt());
    let format = if source == ImageFormat::Jpeg { source } else { ImageFormat::Png };
    if format != source || scale < 1.0 || orientation(&bytes, source)? != Orientation::NoTransforms {
        let mut image = decode_upright(file)?;
        if scale < 1.0 {
            let [width, height] = [width, height].map(|side| ((f64::from(side) * scale) as u32).max(1));
            image = image.resize_exact(width, height, FilterType::Lanczos3);
        }
        let image: DynamicImage =
            if image.color().has_alpha() { image.into_rgba8().into() } else { image.into_rgb8().into() };
        bytes.clear();
        match format {
            ImageFormat::Jpeg => image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?,
            _ => image.write_to(&mut Cursor::new(&mut bytes), format)?,
        }
    }
    Ok(format!("data:{};base64,{}", format.to_mime_type(), BASE64_STANDARD.encode(bytes)))
}
