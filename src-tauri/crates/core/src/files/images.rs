//! Samples' images, upright and in a form that a web view shows. They are asked for by sample, never by path.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, ImageResult, Limits, RgbImage};
use serde::Serialize;
use tokio::sync::Semaphore;
use ts_rs::TS;

use crate::base::error::{Error, Result, input_error};
use crate::base::limits::{IMAGE_PIXELS, check_pixels};
use crate::base::message::Localised;
use crate::files::live_files::{open_file, read_file};
use crate::model::ImageRef;
use crate::store::{ImageFault, Roots, Workspace, queries};

pub(crate) const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "bmp", "tif", "tiff"];
const JPEG_QUALITY: u8 = 95;
const THUMBNAIL: (u32, u32) = (640, 160);
/// Four channels of sixteen bits.
const BYTES_PER_PIXEL: u64 = 8;
/// How much is decoded for the window at once. A larger image is decoded alone.
const MEGAPIXELS_AT_ONCE: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ImageState {
    Ok,
    Missing,
    Broken,
    TooLarge,
    /// It lies in a folder that the user has not chosen.
    NotChosen,
}

/// `width` and `height` are as displayed, after EXIF orientation, and 0 unless the state is `ok`.
#[derive(Clone, Debug, Serialize, TS)]
pub struct ImageInfo {
    pub path: String,
    /// Differs between images, so that a cache never shows one for another.
    pub version: String,
    pub state: ImageState,
    pub width: u32,
    pub height: u32,
    /// Which limit it is over, and what to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub refusal: Option<Localised>,
    /// The folder to allow, if the state is `not_chosen`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub folder: Option<String>,
}

pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

impl ImageInfo {
    pub(crate) fn inspect(image: &ImageRef, roots: &Roots) -> Self {
        let file = roots.find(image);
        let (state, (width, height), refusal) = match file.as_deref().map(upright_size) {
            Ok(Ok(size)) => match check_pixels(size) {
                Ok(()) => (ImageState::Ok, size, None),
                Err(refusal) => (ImageState::TooLarge, (0, 0), Some(refusal.message)),
            },
            Ok(Err(_)) | Err(ImageFault::NotAnImage) => (ImageState::Broken, (0, 0), None),
            Err(ImageFault::NotChosen(_)) => (ImageState::NotChosen, (0, 0), None),
            Err(ImageFault::Missing | ImageFault::Changed) => (ImageState::Missing, (0, 0), None),
        };
        let (path, version) = (image.path.clone(), image.sha256.clone().unwrap_or_default());
        Self { path, version, state, width, height, refusal, folder: file.err().and_then(|fault| fault.folder()) }
    }
}

impl Workspace {
    pub async fn picture(&self, sample: &str, thumbnail: bool) -> Result<Picture> {
        let picture = async { picture_of(self.image_file(sample).await?, thumbnail).await };
        picture.await.map_err(|error| error.at(sample))
    }

    async fn image_file(&self, sample: &str) -> Result<PathBuf> {
        let mut db = self.begin_read().await?;
        let image = queries::images::of_sample(&mut db, sample).await?.ok_or(ImageFault::Missing)?;
        Ok(self.roots_of(&mut db, &image).await?.find(&image)?)
    }
}

/// As paths from the folder.
pub(crate) fn images_under(folder: &Path, job: &crate::Job) -> Result<Vec<String>> {
    let mut files = crate::files::folders::files_under(folder, job)?;
    files.retain(|file| !file.is_empty() && crate::files::text::has_extension(Path::new(file), IMAGE_EXTENSIONS));
    Ok(files)
}

/// The format is told from the file's first bytes, and failing that from its extension.
pub(crate) fn reader_of(file: &Path) -> std::io::Result<ImageReader<std::io::BufReader<std::fs::File>>> {
    let mut reader = ImageReader::new(std::io::BufReader::new(open_file(file)?));
    if let Ok(format) = ImageFormat::from_path(file) {
        reader.set_format(format);
    }
    reader.with_guessed_format()
}

/// The one place where a user's image is decoded. It comes out opaque. One over the limit is refused from its header.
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

fn decode_with_alpha(file: &Path) -> ImageResult<DynamicImage> {
    let (mut reader, mut limits) = (reader_of(file)?, Limits::default());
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

/// Transparent pixels are mostly stored as black, which would hide black text once the alpha channel is dropped.
fn on_white(image: DynamicImage) -> DynamicImage {
    if !image.color().has_alpha() {
        return image;
    }
    let (width, height, mut bytes) = (image.width(), image.height(), image.into_rgba8().into_raw());
    // In place, since an image may fill much of the memory.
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

/// Why an image did not decode, for people.
pub(crate) fn undecodable(cause: ImageError) -> Error {
    let refusal = match &cause {
        ImageError::IoError(cause) => cause.get_ref().and_then(|cause| cause.downcast_ref::<Error>()).cloned(),
        _ => None,
    };
    refusal.unwrap_or_else(|| {
        input_error!("the image is broken ({cause}). Replace it.", "图片已损坏（{cause}），请替换。")
    })
}

/// What the start of an image's file tells.
pub(crate) struct Header {
    pub format: Option<ImageFormat>,
    pub upright_size: (u32, u32),
    /// Whether it is upright only by its EXIF orientation.
    pub is_turned: bool,
}

impl Header {
    pub fn of(file: &Path) -> ImageResult<Self> {
        Self::read(reader_of(file)?)
    }

    fn read(reader: ImageReader<impl std::io::BufRead + std::io::Seek>) -> ImageResult<Self> {
        use Orientation::{NoTransforms, Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let reader = reader.with_guessed_format()?;
        let (format, mut decoder) = (reader.format(), reader.into_decoder()?);
        let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation().unwrap_or(NoTransforms));
        let is_sideways = matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH);
        let upright_size = if is_sideways { (height, width) } else { (width, height) };
        Ok(Self { format, upright_size, is_turned: orientation != NoTransforms })
    }
}

pub(crate) fn upright_size(file: &Path) -> ImageResult<(u32, u32)> {
    Ok(Header::of(file)?.upright_size)
}

pub(crate) fn upright_size_of(bytes: &[u8]) -> ImageResult<(u32, u32)> {
    Ok(Header::read(ImageReader::new(Cursor::new(bytes)))?.upright_size)
}

pub(crate) fn orientation(bytes: &[u8], format: ImageFormat) -> ImageResult<Orientation> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    Ok(decoder.orientation().unwrap_or(Orientation::NoTransforms))
}

pub(crate) fn in_eight_bits(image: DynamicImage) -> DynamicImage {
    if image.color().has_alpha() { image.into_rgba8().into() } else { image.into_rgb8().into() }
}

pub(crate) fn encoded(image: DynamicImage, format: ImageFormat) -> ImageResult<Vec<u8>> {
    let (image, mut bytes) = (in_eight_bits(image), Vec::new());
    match format {
        ImageFormat::Jpeg => image.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?,
        _ => image.write_to(&mut Cursor::new(&mut bytes), format)?,
    }
    Ok(bytes)
}

async fn picture_of(file: PathBuf, thumbnail: bool) -> Result<Picture> {
    static DECODING: Semaphore = Semaphore::const_new(MEGAPIXELS_AT_ONCE as usize);
    let (width, height) = on_own_thread(&file, upright_size).await?;
    check_pixels((width, height))?;
    if !thumbnail && let Some(picture) = on_own_thread(&file, as_it_is).await? {
        return Ok(picture);
    }
    let megapixels = (width * height).div_ceil(1_000_000).min(MEGAPIXELS_AT_ONCE);
    let _room = DECODING.acquire_many(megapixels).await;
    on_own_thread(&file, move |file| redrawn(file, thumbnail)).await
}

async fn on_own_thread<T: Send + 'static>(
    file: &Path,
    work: impl FnOnce(&Path) -> ImageResult<T> + Send + 'static,
) -> Result<T> {
    let file = file.to_owned();
    let outcome = tokio::task::spawn_blocking(move || work(&file)).await;
    outcome.unwrap_or_else(|panic| Err(std::io::Error::from(panic).into())).map_err(undecodable)
}

/// None if a web view would not show it, or not upright.
fn as_it_is(file: &Path) -> ImageResult<Option<Picture>> {
    // Web views turn a JPEG by its EXIF tag, but not every other format.
    let format = match reader_of(file)?.format() {
        Some(ImageFormat::Jpeg) => ImageFormat::Jpeg,
        Some(format @ (ImageFormat::Png | ImageFormat::WebP)) if !Header::of(file)?.is_turned => format,
        _ => return Ok(None),
    };
    Ok(Some(Picture { media_type: format.to_mime_type(), bytes: read_file(file)? }))
}

fn redrawn(file: &Path, thumbnail: bool) -> ImageResult<Picture> {
    let mut image = decode_upright(file)?;
    if thumbnail && (image.width() > THUMBNAIL.0 || image.height() > THUMBNAIL.1) {
        image = image.thumbnail(THUMBNAIL.0, THUMBNAIL.1);
    }
    let (image, mut bytes) = (in_eight_bits(image), Vec::new());
    image.write_with_encoder(PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Sub))?;
    Ok(Picture { media_type: ImageFormat::Png.to_mime_type(), bytes })
}
