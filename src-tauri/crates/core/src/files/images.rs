//! Decoding and encoding images. A decoded image is upright and opaque, and one over the pixel limit is refused.

use crate::files::folders::files_under;
use crate::files::text::has_extension;
use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, RgbImage};

use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::limits::{IMAGE_PIXELS, check_pixels};
use crate::files::live_files::open_file;

pub(crate) const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "bmp", "tif", "tiff", "gif", "jfif"];
const JPEG_QUALITY: u8 = 95;
/// Four channels of sixteen bits.
const BYTES_PER_PIXEL: u64 = 8;

/// The image files under a folder, as paths from it.
pub(crate) fn images_under(folder: &Path, job: &Job) -> Result<Vec<String>> {
    let mut files = files_under(folder, job)?;
    files.retain(|file| !file.is_empty() && has_extension(Path::new(file), IMAGE_EXTENSIONS));
    Ok(files)
}

/// Opens an image. Its format is told from the file's first bytes, and failing that from its extension.
pub(crate) fn reader_of(file: &Path) -> std::io::Result<ImageReader<std::io::BufReader<std::fs::File>>> {
    let mut reader = ImageReader::new(std::io::BufReader::new(open_file(file)?));
    if let Ok(format) = ImageFormat::from_path(file) {
        reader.set_format(format);
    }
    reader.with_guessed_format()
}

/// Decodes a user's image, upright and opaque. One over the pixel limit is refused from its header alone.
pub(crate) fn decode_upright(file: &Path) -> ImageResult<DynamicImage> {
    decode_with_alpha(file).map(on_white)
}

/// As `decode_upright`, but None for an image with no transparent pixel. Screenshots often have an alpha channel and no
/// such pixel, so only decoding tells.
pub(crate) fn decode_if_transparent(file: &Path) -> ImageResult<Option<DynamicImage>> {
    if !reader_of(file)?.into_decoder()?.color_type().has_alpha() {
        return Ok(None);
    }
    let image = decode_with_alpha(file)?.into_rgba8();
    let is_transparent = image.pixels().any(|pixel| pixel[3] < u8::MAX);
    Ok(is_transparent.then(|| on_white(image.into())))
}

/// Decodes an image that is in memory, upright and on white.
pub(crate) fn decode_bytes(encoded: &[u8]) -> ImageResult<DynamicImage> {
    let mut decoder = image::ImageReader::new(Cursor::new(encoded)).with_guessed_format()?.into_decoder()?;
    let orientation = image::ImageDecoder::orientation(&mut decoder)?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(on_white(image))
}

/// As `decode_upright`, but light text on a transparent background is made dark, since on white it would vanish.
pub(crate) fn decode_legible(file: &Path) -> ImageResult<DynamicImage> {
    let mut image = decode_with_alpha(file)?;
    if is_light_on_transparent(&image) {
        image.invert();
    }
    Ok(on_white(image))
}

/// Whether `decode_legible` would change more than an image's background. One with no alpha channel is not decoded.
pub(crate) fn vanishes_on_white(file: &Path) -> ImageResult<bool> {
    Ok(reader_of(file)?.into_decoder()?.color_type().has_alpha() && is_light_on_transparent(&decode_with_alpha(file)?))
}

fn is_light_on_transparent(image: &DynamicImage) -> bool {
    if !image.color().has_alpha() {
        return false;
    }
    let pixels = image.to_luma_alpha8();
    let visible = || pixels.pixels().filter(|pixel| pixel[1] > u8::MAX / 2);
    let (all, light) = (visible().count(), visible().filter(|pixel| pixel[0] > 200).count());
    2 * all < pixels.pixels().len() && 2 * light > all
}

fn decode_with_alpha(file: &Path) -> ImageResult<DynamicImage> {
    decode_from(reader_of(file)?)
}

/// The one place where a user's image is decoded.
pub(super) fn decode_from(mut reader: ImageReader<impl std::io::BufRead + std::io::Seek>) -> ImageResult<DynamicImage> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(IMAGE_PIXELS * BYTES_PER_PIXEL);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    check_pixels(decoder.dimensions()).map_err(std::io::Error::other)?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Composites an image on white. Transparent pixels are mostly stored as black, so dropping the alpha channel would hide
/// black text.
pub(super) fn on_white(image: DynamicImage) -> DynamicImage {
    if !image.color().has_alpha() {
        return image;
    }
    let (width, height) = (image.width(), image.height());
    let mut bytes = image.into_rgba8().into_raw();
    // RGBA becomes RGB in place, since an image may fill much of the memory.
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        let alpha = u16::from(bytes[4 * pixel + 3]);
        for channel in 0..3 {
            let ink = u16::from(u8::MAX - bytes[4 * pixel + channel]);
            bytes[3 * pixel + channel] = u8::MAX - ((ink * alpha + 127) / 255) as u8;
        }
    }
    bytes.truncate(3 * pixels);
    RgbImage::from_raw(width, height, bytes).expect("there are three bytes for each pixel").into()
}

/// The error to show for an image that did not decode.
pub(crate) fn undecodable(cause: ImageError) -> Error {
    let refusal = match &cause {
        ImageError::IoError(cause) => cause.get_ref().and_then(|cause| cause.downcast_ref::<Error>()).cloned(),
        _ => None,
    };
    refusal.unwrap_or_else(|| match cause {
        ImageError::Unsupported(_) => input_error!(
            "this kind of image is not supported ({cause}). Convert it to PNG.",
            "不支持这种图片（{cause}），请转换为 PNG。"
        ),
        _ => input_error!("the image is broken ({cause}). Replace it.", "图片已损坏（{cause}），请替换。"),
    })
}

/// What an image's header says, which is known without decoding it.
pub(crate) struct ImageHeader {
    pub format: Option<ImageFormat>,
    pub upright_size: (u32, u32),
    /// Whether it is upright only by its EXIF orientation.
    pub is_turned: bool,
}

impl ImageHeader {
    pub fn of(file: &Path) -> ImageResult<Self> {
        Self::read(reader_of(file)?)
    }

    fn read(reader: ImageReader<impl std::io::BufRead + std::io::Seek>) -> ImageResult<Self> {
        use Orientation::{NoTransforms, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let reader = reader.with_guessed_format()?;
        let format = reader.format();
        let mut decoder = reader.into_decoder()?;
        let (width, height) = decoder.dimensions();
        let orientation = decoder.orientation().unwrap_or(NoTransforms);
        let is_sideways = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let upright_size = if is_sideways { (height, width) } else { (width, height) };
        Ok(Self { format, upright_size, is_turned: orientation != NoTransforms })
    }
}

/// The width and height after EXIF orientation.
pub(crate) fn upright_size(file: &Path) -> ImageResult<(u32, u32)> {
    Ok(ImageHeader::of(file)?.upright_size)
}

/// As `upright_size`, for an image in memory.
pub(crate) fn upright_size_of(bytes: &[u8]) -> ImageResult<(u32, u32)> {
    Ok(ImageHeader::read(ImageReader::new(Cursor::new(bytes)))?.upright_size)
}

pub(crate) fn orientation(bytes: &[u8], format: ImageFormat) -> ImageResult<Orientation> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    Ok(decoder.orientation().unwrap_or(Orientation::NoTransforms))
}

/// The image as RGB or RGBA with eight bits for each channel, which every encoder takes.
pub(crate) fn in_eight_bits(image: DynamicImage) -> DynamicImage {
    if image.color().has_alpha() { image.into_rgba8().into() } else { image.into_rgb8().into() }
}

pub(crate) fn encoded(image: DynamicImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    let image = in_eight_bits(image);
    let mut bytes = Vec::new();
    match format {
        ImageFormat::Jpeg => image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?,
        _ => image.write_to(&mut Cursor::new(&mut bytes), format)?,
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_text_on_a_transparent_background_is_made_dark() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("text.png");
        for shade in [0, 255] {
            let pixel = |x, _| image::Rgba([shade, shade, shade, if x == 0 { 255 } else { 0 }]);
            image::RgbaImage::from_fn(3, 1, pixel).save(&file).unwrap();
            assert_eq!(decode_legible(&file).unwrap().into_luma8().into_raw(), [0, 255, 255]);
        }
    }
}
