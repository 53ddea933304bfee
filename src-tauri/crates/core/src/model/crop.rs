//! Cropping a region out of its page, for export or as the input of a document parser.

use errata_metrics::geometry::{Point, as_box};
use errata_reader::Quad;
use errata_reader::engine::straightened;
use image::imageops::{FilterType, overlay};
use image::{DynamicImage, GenericImage, GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};

use crate::base::limits::check_pixels;
use crate::files::images::in_eight_bits;
use crate::model::Region;
use crate::model::quad::quad_of;
use crate::model::task::Task;

const WHITE: Rgba<u8> = Rgba([u8::MAX; 4]);
const BLACK: Rgba<u8> = Rgba([0, 0, 0, u8::MAX]);
/// How far outside an outline a pixel's centre may lie, in pixels, and still count as on it.
const EPSILON: f64 = 1e-4;

/// In a rectangle, opposite sides and the two diagonals have at least this ratio to each other.
const LEAST_SIDE_RATIO: f32 = 0.8;

// NaviDC-OCR's input sizes.
/// The side of the square to which a page is resized for reading its layout.
const LAYOUT_SIDE: u32 = 1036;
/// The largest ratio of a crop's long side to its short side.
const LARGEST_ASPECT: u32 = 50;
const SHORTEST_SIDE: u32 = 28;

/// A rectangle of pixels.
#[derive(Clone, Copy)]
struct Bounds {
    left: u32,
    top: u32,
    width: u32,
    height: u32,
}

/// A region's crop, turned upright. A slanted rectangle is straightened, and any other crop is white outside its outline.
/// None if no part of the region lies on the page.
pub(crate) fn crop_region(page: &DynamicImage, outline: &[Point], rotation: u16) -> Option<DynamicImage> {
    let Some((Quad(corners), [width, height])) = slanted_rectangle(outline, rotation) else {
        return crop(page, outline, rotation, WHITE);
    };
    let Bounds { left, top, width: across, height: down } = bounds(page.dimensions().into(), outline)?;
    let around = page.crop_imm(left, top, across, down).into_rgb8();
    let corners = corners.map(|[x, y]| [x - left as f32, y - top as f32]);
    let mut upright = RgbaImage::from_pixel(width, height, WHITE);
    overlay(&mut upright, &straightened(&around, Quad(corners), width, height), 0, 0);
    Some(DynamicImage::from(upright).into_rgb8().into())
}

/// The corners and the upright size of an outline that is nearly a rectangle, and is not parallel to the page's edges.
fn slanted_rectangle(outline: &[Point], rotation: u16) -> Option<(Quad, [u32; 2])> {
    let outline = Some(uncrossed(outline)).filter(|outline| outline.len() == 4 && as_box(outline).is_none())?;
    let quad = quad_of(&outline, rotation);
    let length = |from: usize, to: usize| (quad.0[to][0] - quad.0[from][0]).hypot(quad.0[to][1] - quad.0[from][1]);
    let are_alike = |one: f32, other: f32| one.min(other) >= LEAST_SIDE_RATIO * one.max(other);
    let is_rectangle = are_alike(length(0, 1), length(3, 2))
        && are_alike(length(0, 3), length(1, 2))
        && are_alike(length(0, 2), length(1, 3));
    let size = [length(0, 1).max(length(3, 2)), length(0, 3).max(length(1, 2))].map(|side| side.round() as u32);
    (is_rectangle && !size.contains(&0) && check_pixels(size.into()).is_ok()).then_some((quad, size))
}

/// The size of the image that `crop_region` gives, for a page of this size.
pub(crate) fn crop_size(page: [u32; 2], outline: &[Point], rotation: u16) -> Option<[u32; 2]> {
    let Bounds { width, height, .. } = bounds(page, outline)?;
    if let Some((_, size)) = slanted_rectangle(outline, rotation) {
        return Some(size);
    }
    Some(if matches!(rotation, 90 | 270) { [height, width] } else { [width, height] })
}

/// The page or one region of it, as NaviDC-OCR is given it for a task.
pub(crate) fn for_parser(page: &DynamicImage, task: Task, region: Option<&Region>) -> Option<DynamicImage> {
    match region {
        Some(region) => crop_for_parser(page, &region.outline, region.rotation),
        None if task.is_of_layout() => Some(page.resize_exact(LAYOUT_SIDE, LAYOUT_SIDE, FilterType::CatmullRom)),
        None => Some(page.clone()),
    }
}

/// A region's crop as NaviDC-OCR is given it: black outside a polygon, padded if too narrow, and enlarged if too small.
pub(crate) fn crop_for_parser(page: &DynamicImage, outline: &[Point], rotation: u16) -> Option<DynamicImage> {
    // A polygon's points name pixels, which it includes. A box ends just before its second corner.
    let offset = if as_box(outline).is_some() { 0.0 } else { 0.5 };
    let outline: Vec<Point> = outline.iter().map(|point| point.map(|at| at.trunc() + offset)).collect();
    let cropped = crop(page, &outline, rotation, BLACK)?.into_rgb8();
    Some(enlarge_if_small(pad_if_narrow(cropped).into()))
}

fn pad_if_narrow(image: RgbImage) -> RgbImage {
    let (width, height) = image.dimensions();
    let least_side = width.max(height).div_ceil(LARGEST_ASPECT);
    if width.min(height) >= least_side {
        return image;
    }
    let mut padded = RgbImage::from_pixel(width.max(least_side), height.max(least_side), Rgb([u8::MAX; 3]));
    let left = (padded.width() - width) / 2;
    let top = (padded.height() - height) / 2;
    overlay(&mut padded, &image, left.into(), top.into());
    padded
}

fn enlarge_if_small(image: DynamicImage) -> DynamicImage {
    let short_side = image.width().min(image.height());
    if short_side >= SHORTEST_SIDE {
        return image;
    }
    let [width, height] = [image.width(), image.height()].map(|side| (side * SHORTEST_SIDE).div_ceil(short_side));
    image.resize_exact(width, height, FilterType::CatmullRom)
}

fn crop(page: &DynamicImage, outline: &[Point], rotation: u16, background: Rgba<u8>) -> Option<DynamicImage> {
    let bounds = bounds(page.dimensions().into(), outline)?;
    let mut cropped = in_eight_bits(page.crop_imm(bounds.left, bounds.top, bounds.width, bounds.height));
    let outline = uncrossed(outline);
    if as_box(&outline).is_none() {
        fill_outside(&mut cropped, bounds, &outline, background);
    }
    Some(match rotation {
        90 => cropped.rotate270(),
        180 => cropped.rotate180(),
        270 => cropped.rotate90(),
        _ => cropped,
    })
}

/// The outline with the corners of a quadrilateral put in the order that goes round it. Some tools list them row by row,
/// which gives two triangles.
fn uncrossed(outline: &[Point]) -> Vec<Point> {
    let side = |[from, to]: [Point; 2], at: Point| {
        (to[0] - from[0]) * (at[1] - from[1]) - (to[1] - from[1]) * (at[0] - from[0])
    };
    let separates = |edge, [one, other]: [Point; 2]| side(edge, one) * side(edge, other) < 0.0;
    let cross = |one, other| separates(one, other) && separates(other, one);
    match *outline {
        [a, b, c, d] if cross([a, b], [c, d]) => vec![a, c, b, d],
        [a, b, c, d] if cross([b, c], [d, a]) => vec![a, b, d, c],
        _ => outline.to_vec(),
    }
}

/// Fills the pixels outside a polygon, by the even-odd rule on each scan line.
fn fill_outside(cropped: &mut DynamicImage, bounds: Bounds, outline: &[Point], background: Rgba<u8>) {
    for y in 0..bounds.height {
        // A pixel whose centre lies on the outline is inside it. So lines just above and just below it are both tried.
        let centre_y = f64::from(bounds.top + y) + 0.5;
        let lines = [-EPSILON * EPSILON, EPSILON * EPSILON].map(|offset| crossings(outline, centre_y + offset));
        for x in 0..bounds.width {
            let centre_x = f64::from(bounds.left + x) + 0.5;
            let mut spans = lines.iter().flat_map(|crossings| crossings.as_chunks::<2>().0);
            if !spans.any(|[from, to]| (from - EPSILON..=to + EPSILON).contains(&centre_x)) {
                cropped.put_pixel(x, y, background);
            }
        }
    }
}

/// The outline's bounding box, clipped to a page of this size. None if nothing is left of it.
fn bounds(page: [u32; 2], outline: &[Point]) -> Option<Bounds> {
    let start_and_length = |axis: usize| {
        let coordinates = || outline.iter().map(|point| point[axis]);
        let start = coordinates().reduce(f64::min)?.floor() as u32;
        let end = (coordinates().reduce(f64::max)?.ceil() as u32).min(page[axis]);
        (end > start).then(|| (start, end - start))
    };
    let (left, width) = start_and_length(0)?;
    let (top, height) = start_and_length(1)?;
    Some(Bounds { left, top, width, height })
}

/// The x of each point where the outline crosses a horizontal line, from left to right.
fn crossings(outline: &[Point], y: f64) -> Vec<f64> {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(from, to)| (from[1] <= y) != (to[1] <= y));
    let mut found: Vec<f64> = edges.map(|([x0, y0], [x1, y1])| x0 + (y - y0) / (y1 - y0) * (x1 - x0)).collect();
    found.sort_by(f64::total_cmp);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slanted_box_is_straightened_in_any_order_of_its_corners() {
        // Its top edge runs along (4, 3), and only its upper half is black.
        let below_the_top = |x: u32, y: u32| (4.0 * (f64::from(y) - 10.0) - 3.0 * (f64::from(x) - 20.0)) / 5.0;
        let page = RgbImage::from_fn(80, 80, |x, y| Rgb([if below_the_top(x, y) < 10.0 { 0 } else { 255 }; 3])).into();
        let corners = [[20.0, 10.0], [60.0, 40.0], [48.0, 56.0], [8.0, 26.0]];
        for order in [[0, 1, 2, 3], [2, 1, 0, 3], [0, 1, 3, 2], [3, 0, 1, 2]] {
            let cropped = crop_region(&page, &order.map(|at| corners[at]), 0).unwrap().into_luma8();
            assert_eq!(cropped.dimensions(), (50, 20));
            assert_eq!([(4, 5), (45, 5), (4, 15), (45, 15)].map(|at| cropped[at][0]), [0, 0, 255, 255], "{order:?}");
        }
    }

    #[test]
    fn a_box_is_cropped_whole_in_any_order_of_its_corners() {
        let page = DynamicImage::new_rgb8(20, 10);
        let corners = [[2.0, 2.0], [18.0, 2.0], [18.0, 8.0], [2.0, 8.0]];
        for order in [[0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3], [0, 3, 1, 2]] {
            let cropped = crop_region(&page, &order.map(|at| corners[at]), 0).unwrap();
            assert_eq!(cropped.into_rgb8(), RgbImage::new(16, 6), "{order:?}");
        }
    }
}
