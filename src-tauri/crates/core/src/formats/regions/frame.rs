//! Converting outlines from the coordinates that a file uses to the pixels of the upright image.

use std::path::Path;

use errata_metrics::geometry::Point;
use image::ImageDecoder;
use image::metadata::Orientation;

use super::Regions;
use crate::base::message::{Notices, localised};
use crate::files::images::{reader_of, upright_size};

/// How far the scales of the two sides may differ in an image that was only resized.
const ROUNDING: f64 = 0.02;

pub(crate) fn size_of(image: &Path) -> Option<[u32; 2]> {
    upright_size(image).ok().map(Into::into)
}

/// For an image that is stored on its side, the function from a point of the stored pixels to where that is shown.
fn turn_upright(image: &Path, [width, height]: Point) -> Option<impl Fn(Point) -> Point + use<>> {
    let mut decoder = reader_of(image).ok()?.into_decoder().ok()?;
    let (mirrors_x, mirrors_y) = match decoder.orientation().ok()? {
        Orientation::Rotate90 => (true, false),
        Orientation::Rotate270 => (false, true),
        Orientation::Rotate90FlipH => (false, false),
        Orientation::Rotate270FlipH => (true, true),
        _ => return None,
    };
    Some(move |[x, y]: Point| [if mirrors_x { width - y } else { y }, if mirrors_y { height - x } else { x }])
}

/// Turns or scales the outlines if the `stated` size is not the image's own. Returns the image's own size, if it can be
/// read.
pub(crate) fn fit(
    regions: &mut Regions,
    stated: Option<Point>,
    image: &Path,
    place: &str,
    notices: &mut Notices,
) -> Option<[u32; 2]> {
    fit_points(regions.iter_mut().flat_map(|(region, _)| &mut region.outline), stated, image, place, notices)
}

/// As `fit`, for the points of any outlines.
pub(crate) fn fit_points<'a>(
    points: impl IntoIterator<Item = &'a mut Point>,
    stated: Option<Point>,
    image: &Path,
    place: &str,
    notices: &mut Notices,
) -> Option<[u32; 2]> {
    let size = size_of(image)?;
    let [width, height] = size.map(f64::from);
    let Some(stated) = stated.filter(|stated| *stated != [width, height]) else { return Some(size) };
    let scale = [width / stated[0], height / stated[1]];
    let turn = if stated == [height, width] { turn_upright(image, [width, height]) } else { None };
    let message = match turn {
        Some(turn) => {
            for point in points {
                *point = turn(*point);
            }
            localised!("Outlines were turned, as their images are by EXIF", "轮廓已按图片的 EXIF 方向旋转")
        }
        None if (scale[0] / scale[1] - 1.0).abs() <= ROUNDING => {
            for point in points {
                *point = [point[0] * scale[0], point[1] * scale[1]];
            }
            localised!("Outlines were scaled to the size of their images", "轮廓已按图片的实际尺寸缩放")
        }
        None => localised!(
            "Images of another shape than their file states; check the outlines",
            "图片的宽高比与文件记录的不符，请检查轮廓"
        ),
    };
    notices.add(message, place);
    Some(size)
}
