//! Documents: PDF files and TIFF files with several pages. Each page is turned into a PNG image.

mod fonts;
mod pdf;
mod text_layer;
mod tiff_pages;

use std::io::BufReader;
use std::path::Path;

use image::RgbImage;
pub(crate) use pdf::{DEFAULT_DPI, check_dpi};
pub(crate) use text_layer::TextBlock;
pub(crate) use tiff_pages::tiff_page_count;

use super::live_files::{open_file, read_file};
use super::text::has_extension;
use crate::base::error::{AtPath, Error, Result, input_error};
use crate::base::limits::{FILE_BYTES, MOST_PAGES};

const INCHES_PER_METRE: f64 = 39.37;

pub(crate) fn is_pdf(file: &str) -> bool {
    has_extension(Path::new(file), &["pdf"])
}

pub(crate) enum Document {
    Pdf(pdf::PdfFile),
    Tiff(tiff_pages::TiffFile),
}

/// One page as an image.
pub(crate) struct DrawnPage {
    pub png: Vec<u8>,
    /// The text that the page itself holds, if that was asked for.
    pub text_layer: Vec<TextBlock>,
    /// Whether a font or a picture on it could not be drawn as it is.
    pub is_incomplete: bool,
}

impl Document {
    pub fn open(file: &Path) -> Result<Self> {
        let in_file = |error: Error| error.at(file.display());
        if file.metadata().at_path(file)?.len() > FILE_BYTES {
            let megabytes = FILE_BYTES >> 20;
            let error = input_error!(
                "the document is over the limit of {megabytes} MB. Split it.",
                "文档超过 {megabytes} MB 的上限，请将其拆分。"
            );
            return Err(in_file(error));
        }
        let bytes = read_file(file).at_path(file)?;
        let document = match is_pdf(&file.to_string_lossy()) {
            true => Self::Pdf(pdf::PdfFile::open(bytes).map_err(in_file)?),
            false => Self::Tiff(tiff_pages::TiffFile::open(bytes)),
        };
        if document.page_count() > MOST_PAGES {
            let error = input_error!(
                "the document has over {MOST_PAGES} pages, which is the limit. Split it.",
                "文档超过了 {MOST_PAGES} 页的上限，请将其拆分。"
            );
            return Err(in_file(error));
        }
        Ok(document)
    }

    pub fn page_count(&self) -> usize {
        match self {
            Self::Pdf(pdf) => pdf.page_count(),
            Self::Tiff(tiff) => tiff.page_count(),
        }
    }

    /// Draws the page at an index. A TIFF's page keeps its own pixels, whatever the `dpi`.
    pub fn draw(&self, index: usize, dpi: u32, with_text_layer: bool) -> Result<DrawnPage> {
        match self {
            Self::Pdf(pdf) => pdf.draw(index, dpi, with_text_layer),
            Self::Tiff(tiff) => Ok(DrawnPage { png: tiff.draw(index)?, text_layer: Vec::new(), is_incomplete: false }),
        }
    }
}

/// Encodes a page. Its bytes identify its sample, so the settings must not change. A page with no colour is stored as grey.
fn as_png(image: &RgbImage, dpi: Option<u32>) -> Vec<u8> {
    let is_grey = image.pixels().all(|pixel| pixel[0] == pixel[1] && pixel[1] == pixel[2]);
    let grey = is_grey.then(|| Vec::from_iter(image.pixels().map(|pixel| pixel[0])));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width(), image.height());
    encoder.set_color(if is_grey { png::ColorType::Grayscale } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    let per_metre = dpi.map(|dpi| (f64::from(dpi) * INCHES_PER_METRE).round() as u32);
    encoder.set_pixel_dims(per_metre.map(|it| png::PixelDimensions { xppu: it, yppu: it, unit: png::Unit::Meter }));
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(grey.as_deref().unwrap_or(image))?;
        writer.finish()
    });
    written.expect("an image in memory can be encoded");
    bytes
}

/// The resolution that a page's image records.
pub(crate) fn dpi_of(file: &Path) -> Option<f64> {
    let reader = png::Decoder::new(BufReader::new(open_file(file).ok()?)).read_info().ok()?;
    let density = reader.info().pixel_dims.filter(|density| density.unit == png::Unit::Meter)?;
    Some((f64::from(density.xppu) / INCHES_PER_METRE).round())
}
