//! Drawing the pages of a PDF file.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_interpret::font::{FallbackFontQuery, FontQuery};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;

use super::fonts::{LoadedFont, substitute_for};
use super::text_layer::text_layer;
use super::{DrawnPage, as_png};
use crate::base::error::{Error, Result, input_error};
use crate::base::limits::IMAGE_PIXELS;
use crate::base::panics::catching_panics;

/// The resolution of OmniDocBench's pages, and the one that MinerU and dots.ocr draw at.
pub(crate) const DEFAULT_DPI: u32 = 200;
const LEAST_DPI: u32 = 50;
const MOST_DPI: u32 = 600;
const POINTS_PER_INCH: f32 = 72.0;
/// The longest side that can be drawn, in pixels.
const LONGEST_SIDE: f32 = 60_000.0;

pub(crate) fn check_dpi(dpi: u32) -> Result<u32> {
    if (LEAST_DPI..=MOST_DPI).contains(&dpi) {
        return Ok(dpi);
    }
    Err(input_error!(
        "the resolution of PDF pages is from {LEAST_DPI} to {MOST_DPI} dpi.",
        "PDF 页面的分辨率应在 {LEAST_DPI} 到 {MOST_DPI} dpi 之间。"
    ))
}

fn damaged() -> Error {
    input_error!(
        "the PDF is damaged, or is no PDF. Download or save it again.",
        "PDF 已损坏，或并非 PDF。请重新下载或保存。"
    )
}

pub(crate) struct PdfFile(Pdf);

impl PdfFile {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self> {
        match catching_panics(|| Pdf::new(bytes)) {
            Ok(Ok(pdf)) if !pdf.pages().is_empty() => Ok(Self(pdf)),
            Ok(Err(LoadPdfError::Decryption(_))) => Err(input_error!(
                "the PDF needs a password. Open it in a PDF viewer, and save a copy without one.",
                "该 PDF 需要密码。请用 PDF 阅读器打开，另存一份无密码的副本。"
            )),
            _ => Err(damaged()),
        }
    }

    pub(super) fn page_count(&self) -> usize {
        self.0.pages().len()
    }

    pub(super) fn draw(&self, index: usize, dpi: u32, with_text_layer: bool) -> Result<DrawnPage> {
        catching_panics(|| self.draw_with(substitute_for, index, dpi, with_text_layer)).map_err(|_| damaged())?
    }

    fn draw_with(
        &self,
        substitute_for: fn(&FallbackFontQuery) -> Option<LoadedFont>,
        index: usize,
        dpi: u32,
        with_text_layer: bool,
    ) -> Result<DrawnPage> {
        let page = &self.0.pages()[index];
        let scale = dpi as f32 / POINTS_PER_INCH;
        let [width, height] = <[f32; 2]>::from(page.render_dimensions()).map(|side| (side * scale).floor());
        if !(width.min(height) >= 1.0 && width.max(height) <= LONGEST_SIDE && width * height <= IMAGE_PIXELS as f32) {
            let megapixels = IMAGE_PIXELS / 1_000_000;
            return Err(input_error!(
                "at {dpi} dpi the page is {width} × {height} pixels. The limit is {megapixels} megapixels, and {LONGEST_SIDE} pixels a side. Choose another resolution.",
                "按 {dpi} dpi 计，该页为 {width} × {height} 像素。上限为 {megapixels} 百万像素，单边 {LONGEST_SIDE} 像素。请改用其他分辨率。"
            ));
        }
        let missing_font = Arc::new(OnceLock::new());
        let is_incomplete = Arc::new(AtomicBool::new(false));
        let (missing, incomplete) = (missing_font.clone(), is_incomplete.clone());
        let settings = InterpreterSettings {
            font_resolver: Arc::new(move |query| match query {
                FontQuery::Standard(font) => Some(font.get_font_data()),
                FontQuery::Fallback(font) => substitute_for(font).or_else(|| {
                    missing.get_or_init(|| font.post_script_name.clone().unwrap_or_default());
                    None
                }),
            }),
            warning_sink: Arc::new(move |_| incomplete.store(true, Ordering::Relaxed)),
            ..InterpreterSettings::default()
        };
        // Each page has a cache of its own, so that it is drawn the same whichever pages came before it.
        let target = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let pixmap = hayro::render(page, &RenderCache::new(), &settings, &RenderSettings::default(), &target);
        if let Some(font) = missing_font.get() {
            return Err(input_error!(
                "the font `{font}` is neither in the PDF nor installed, so its text cannot be drawn. Install it or Noto Sans CJK, or save the PDF with its fonts embedded.",
                "字体 `{font}` 既未嵌入 PDF 也未安装，其文字无法绘制。请安装该字体或 Noto Sans CJK，或在保存 PDF 时嵌入字体。"
            ));
        }
        let pixels = pixmap.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
        let image = RgbImage::from_raw(pixmap.width().into(), pixmap.height().into(), pixels).ok_or_else(damaged)?;
        Ok(DrawnPage {
            png: as_png(&image, Some(dpi)),
            text_layer: if with_text_layer { text_layer(page, settings) } else { Vec::new() },
            is_incomplete: is_incomplete.load(Ordering::Relaxed),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_in_a_font_that_is_nowhere_is_an_error_and_no_blank_page() {
        let pdf = "%PDF-1.4
            1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
            2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
            3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>> endobj
            4 0 obj <</Length 38>> stream\nBT /F 20 Tf 9 40 Td <4E2D6587> Tj ET  \nendstream endobj
            5 0 obj <</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[6 0 R]>> endobj
            6 0 obj <</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<</FontName/STSong-Light>>
                /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>> endobj
            trailer <</Root 1 0 R>>";
        let error = PdfFile::open(pdf.into()).unwrap().draw_with(|_| None, 0, 72, false).err().unwrap();
        assert!(error.message.en.contains("`STSong-Light` is neither in the PDF nor installed"), "{error}");
    }
}
