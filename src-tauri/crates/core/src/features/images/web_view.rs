//! An image file as bytes that a web view shows upright.

use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, ImageFormat, ImageResult};
use tokio::sync::Semaphore;

use crate::base::error::Result;
use crate::base::limits::check_pixels;
use crate::files::images::{
    ImageHeader, decode_legible, in_eight_bits, reader_of, undecodable, upright_size, vanishes_on_white,
};
use crate::files::live_files::read_file;

/// The largest width and height of a thumbnail.
const THUMBNAIL: (u32, u32) = (640, 160);
/// How much is decoded for the window at once. A larger image is decoded alone.
const MEGAPIXELS_AT_ONCE: u32 = 32;

/// An encoded image.
pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

/// The file itself if a web view shows it upright, and otherwise a PNG of it.
pub(super) async fn picture_of(file: PathBuf, thumbnail: bool) -> Result<Picture> {
    static DECODING: Semaphore = Semaphore::const_new(MEGAPIXELS_AT_ONCE as usize);
    let (width, height) = on_blocking_thread(&file, upright_size).await?;
    check_pixels((width, height))?;
    let megapixels = (width * height).div_ceil(1_000_000).min(MEGAPIXELS_AT_ONCE);
    let _permit = DECODING.acquire_many(megapixels).await;
    if !thumbnail && let Some(picture) = on_blocking_thread(&file, unchanged_picture).await? {
        return Ok(picture);
    }
    on_blocking_thread(&file, move |file| as_png(decoded(file, thumbnail)?)).await
}

pub(super) async fn on_blocking_thread<T: Send + 'static>(
    file: &Path,
    work: impl FnOnce(&Path) -> ImageResult<T> + Send + 'static,
) -> Result<T> {
    let file = file.to_owned();
    let outcome = tokio::task::spawn_blocking(move || work(&file)).await;
    outcome.unwrap_or_else(|panic| Err(std::io::Error::from(panic).into())).map_err(undecodable)
}

/// The file unchanged. None if a web view would not show it, or not upright and legible.
fn unchanged_picture(file: &Path) -> ImageResult<Option<Picture>> {
    // Web views turn a JPEG by its EXIF tag, but not every other format.
    let format = match reader_of(file)?.format() {
        Some(ImageFormat::Jpeg) => ImageFormat::Jpeg,
        Some(format @ (ImageFormat::Png | ImageFormat::WebP))
            if !ImageHeader::of(file)?.is_turned && !vanishes_on_white(file)? =>
        {
            format
        }
        _ => return Ok(None),
    };
    Ok(Some(Picture { media_type: format.to_mime_type(), bytes: read_file(file)? }))
}

fn decoded(file: &Path, thumbnail: bool) -> ImageResult<DynamicImage> {
    let image = decode_legible(file)?;
    let is_too_large = thumbnail && (image.width() > THUMBNAIL.0 || image.height() > THUMBNAIL.1);
    Ok(if is_too_large { image.thumbnail(THUMBNAIL.0, THUMBNAIL.1) } else { image })
}

pub(super) fn as_png(image: DynamicImage) -> ImageResult<Picture> {
    let mut bytes = Vec::new();
    in_eight_bits(image).write_with_encoder(PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Fast,
        FilterType::Sub,
    ))?;
    Ok(Picture { media_type: ImageFormat::Png.to_mime_type(), bytes })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn white_text_on_a_transparent_background_is_shown_dark() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("text.png");
        let pixel = |x, _| image::Rgba([255, 255, 255, if x == 0 { 255 } else { 0 }]);
        image::RgbaImage::from_fn(3, 1, pixel).save(&file).unwrap();
        let shown = image::load_from_memory(&picture_of(file, false).await.unwrap().bytes).unwrap();
        assert_eq!(shown.into_luma8().into_raw(), [0, 255, 255]);
    }
}
