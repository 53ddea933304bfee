//! A region of a page as an image of its own.

use errata_metrics::geometry::{Point, as_box};
use image::imageops::{FilterType, overlay};
use image::{DynamicImage, GenericImage, GenericImageView, Rgb, RgbImage, Rgba};

use crate::files::images::in_eight_bits;
use crate::model::Region;
use crate::model::task::Task;

const PAPER: Rgba<u8> = Rgba([u8::MAX; 4]);
const BLACK: Rgba<u8> = Rgba([0, 0, 0, u8::MAX]);
const HAIR: f64 = 1e-4;
/// NaviDC-OCR's: the square that it reads a layout from, and the narrowest and smallest piece that it takes.
const LAYOUT_SIDE: u32 = 1036;
const LARGEST_ASPECT: u32 = 50;
const SHORTEST_SIDE: u32 = 28;

/// Cropped, white outside its outline, and turned upright. None when none of it lies on the page.
pub(crate) fn cut_out(page: &DynamicImage, outline: &[Point], rotation: u16) -> Option<DynamicImage> {
    Some(cut(page, bounds(page.dimensions().into(), outline)?, outline, rotation, PAPER))
}

/// The page or one region of it, as NaviDC-OCR is given it for a task.
pub(crate) fn for_parser(page: &DynamicImage, task: Task, region: Option<&Region>) -> Option<DynamicImage> {
    match region {
        Some(region) => piece_for_parser(page, &region.outline, region.rotation),
        None if task.is_of_layout() => Some(page.resize_exact(LAYOUT_SIDE, LAYOUT_SIDE, FilterType::CatmullRom)),
        None => Some(page.clone()),
    }
}

/// It is black outside a polygon, and never too narrow or too small.
pub(crate) fn piece_for_parser(page: &DynamicImage, outline: &[Point], rotation: u16) -> Option<DynamicImage> {
    // A polygon's points name pixels, and it covers the last of them too. A box ends before its second corner.
    let within = if as_box(outline).is_some() { 0.0 } else { 0.5 };
    let outline: Vec<Point> = outline.iter().map(|point| point.map(|at| at.trunc() + within)).collect();
    let mut piece = cut(page, bounds(page.dimensions().into(), &outline)?, &outline, rotation, BLACK).into_rgb8();
    let least = piece.width().max(piece.height()).div_ceil(LARGEST_ASPECT);
    if piece.width().min(piece.height()) < least {
        let mut padded = RgbImage::from_pixel(piece.width().max(least), piece.height().max(least), Rgb([u8::MAX; 3]));
        let (left, top) = ((padded.width() - piece.width()) / 2, (padded.height() - piece.height()) / 2);
        overlay(&mut padded, &piece, left.into(), top.into());
        piece = padded;
    }
    let (short, piece) = (piece.width().min(piece.height()), DynamicImage::from(piece));
    let [width, height] = [piece.width(), piece.height()].map(|side| (side * SHORTEST_SIDE).div_ceil(short));
    Some(if short < SHORTEST_SIDE { piece.resize_exact(width, height, FilterType::CatmullRom) } else { piece })
}

fn cut(page: &DynamicImage, bounds: [u32; 4], outline: &[Point], rotation: u16, ground: Rgba<u8>) -> DynamicImage {
    let [left, top, width, height] = bounds;
    let mut piece = in_eight_bits(page.crop_imm(left, top, width, height));
    if as_box(outline).is_none() {
        for y in 0..height {
            // A pixel whose centre lies on the outline is inside it.
            let lines = [-HAIR * HAIR, HAIR * HAIR].map(|aside| crossings(outline, f64::from(top + y) + 0.5 + aside));
            let is_outside = |x: &u32| {
                let centre = f64::from(left + x) + 0.5;
                let mut spans = lines.iter().flat_map(|edges| edges.as_chunks::<2>().0);
                !spans.any(|[from, to]| (from - HAIR..=to + HAIR).contains(&centre))
            };
            (0..width).filter(is_outside).for_each(|x| piece.put_pixel(x, y, ground));
        }
    }
    match rotation {
        90 => piece.rotate270(),
        180 => piece.rotate180(),
        270 => piece.rotate90(),
        _ => piece,
    }
}

/// The size of what `cut_out` gives, with no need of the pixels.
pub(crate) fn cut_size(page: [u32; 2], outline: &[Point], rotation: u16) -> Option<[u32; 2]> {
    let [_, _, width, height] = bounds(page, outline)?;
    Some(if matches!(rotation, 90 | 270) { [height, width] } else { [width, height] })
}

/// Left, top, width and height.
fn bounds(page: [u32; 2], outline: &[Point]) -> Option<[u32; 4]> {
    let span = |axis: usize| {
        let along = || outline.iter().map(|point| point[axis]);
        let (start, end) = (along().reduce(f64::min)?.floor() as u32, along().reduce(f64::max)?.ceil() as u32);
        Some((start, end.min(page[axis]).checked_sub(start).filter(|length| *length > 0)?))
    };
    let ((left, width), (top, height)) = (span(0)?, span(1)?);
    Some([left, top, width, height])
}

/// Where the outline meets a level line, from left to right.
fn crossings(outline: &[Point], y: f64) -> Vec<f64> {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(from, to)| (from[1] <= y) != (to[1] <= y));
    let mut found: Vec<f64> = edges.map(|([x0, y0], [x1, y1])| x0 + (y - y0) / (y1 - y0) * (x1 - x0)).collect();
    found.sort_by(f64::total_cmp);
    found
}
