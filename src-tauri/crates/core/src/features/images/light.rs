//! A lighter copy of a picture, for a slow connection.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;

use super::Picture;

/// A picture of fewer bytes is sent as it is.
const LIGHT_BYTES: usize = 48 << 10;
/// A larger picture is scaled down until its shorter side has this many pixels. A tall one then stays legible.
const SHORTER_SIDE: u32 = 1400;
const JPEG_QUALITY: u8 = 75;

impl Picture {
    pub fn is_light(&self) -> bool {
        self.bytes.len() < LIGHT_BYTES
    }

    /// The picture scaled down, as a JPEG. It stays as it is unless that saves a third of its bytes.
    pub fn lighter(self) -> Self {
        let bytes = if self.is_light() { None } else { as_small_jpeg(&self.bytes).ok() };
        match bytes.filter(|bytes| 3 * bytes.len() < 2 * self.bytes.len()) {
            Some(bytes) => Self { media_type: "image/jpeg", bytes },
            None => self,
        }
    }
}

fn as_small_jpeg(encoded: &[u8]) -> image::ImageResult<Vec<u8>> {
    let mut image = crate::files::images::decode_bytes(encoded)?;
    let shorter = image.width().min(image.height());
    if shorter > SHORTER_SIDE {
        let scaled = |side: u32| (u64::from(side) * u64::from(SHORTER_SIDE) / u64::from(shorter)) as u32;
        image = image.resize_exact(scaled(image.width()), scaled(image.height()), FilterType::Triangle);
    }
    let mut bytes = Vec::new();
    image.into_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    Ok(bytes)
}
