//! Converting between the model's polygons and the reader's four-cornered boxes.

use errata_metrics::geometry::Point;
use errata_reader::Quad;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Four corners in pixels of the image as it is shown, clockwise from the top left as one reads the text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Outline(pub [[f64; 2]; 4]);

impl From<Quad> for Outline {
    /// Rounds to a tenth of a pixel, which keeps the JSON short.
    fn from(Quad(corners): Quad) -> Self {
        Self(corners.map(|corner| corner.map(|at| (f64::from(at) * 10.0).round() / 10.0)))
    }
}

/// A polygon in the reader's numbers.
pub(super) fn polygon_of(outline: &[Point]) -> Vec<errata_reader::Point> {
    outline.iter().map(|point| point.map(|at| at as f32)).collect()
}
