//! Second looks: a line that disagrees with its label is cut out differently and read again.
//!
//! The detector misses lone signs at the ends of lines, and the recogniser then seems to prove them absent. So the new
//! crop reaches over the cells that the label says are missing.

use errata_metrics::align::Change;
use errata_metrics::comparison::Comparison;
use errata_metrics::doubts::text::Text;

use super::look::Look;
use super::placed_label::PlacedLabel;
use crate::geometry::{Quad, distance};
use crate::layout::{Layout, cells};
use crate::reading::Reading;

/// A hunk with a lower log likelihood ratio raises no doubt anyway.
const LEAST_RATIO: f64 = 2.0;
/// Where less of the label agrees than this, the hunks are the reader's own errors, and reading again would double the
/// time for nothing.
const LEAST_AGREEMENT: f64 = 0.85;
/// In cells, at each end.
const MARGIN: f32 = 1.2;
/// The fraction of the box's height that is cut off at the top, and again at the bottom.
const TRIM: f32 = 0.05;

pub(super) fn wanted(placed: &PlacedLabel, reading: &Reading) -> Vec<Quad> {
    if placed.agreement() < LEAST_AGREEMENT {
        return Vec::new();
    }
    let is_doubtful = |look: &&Look| {
        let ratio = |hunk: &Change| look.log_ratio(placed.text, &hunk.left, &look.read[hunk.right.clone()]);
        look.hunks.iter().any(|hunk| placed.can_read_around(&hunk.left) && ratio(hunk) > LEAST_RATIO)
    };
    let looks = placed.lines.iter().map(|line| &line.first_look).filter(is_doubtful);
    let crops = looks.filter_map(|look| crop(placed.text, look));
    crops.filter(|crop| !reading.second_looks.iter().any(|taken| is_same(taken.outline, *crop))).collect()
}

/// The second look at a line, if it has been taken and shows that line.
pub(super) fn stored<'a>(
    layout: &'a Layout,
    text: &Text,
    first: &Look,
    comparison: &'a Comparison,
) -> Option<Look<'a>> {
    let crop = crop(text, first).filter(|_| !first.hunks.is_empty())?;
    let read_box = layout.second_looks.iter().find(|taken| is_same(taken.source.outline, crop))?;
    let look = Look::new(read_box, 0..read_box.glyphs.len(), text, first.label.clone(), comparison);
    (look.agreement() >= 0.5).then_some(look)
}

fn crop(text: &Text, look: &Look) -> Option<Quad> {
    let missing_cells = |hunk: &Change| {
        let written: f32 = text.spelling(hunk.left.clone()).chars().map(cells).sum();
        // One more is for the space that may part them from the rest.
        if hunk.left.len() > hunk.right.len() { written + 1.0 - hunk.right.len() as f32 } else { 0.0 }
    };
    let before = look.hunks.first().filter(|hunk| hunk.left.start == look.label.start).map_or(0.0, missing_cells);
    let after = look.hunks.last().filter(|hunk| hunk.left.end == look.label.end).map_or(0.0, missing_cells);
    let read_box = look.read_box;
    let from = read_box.extent(*look.glyphs.first()?)[0] - (MARGIN + before) * read_box.pitch;
    let to = read_box.extent(*look.glyphs.last()?)[1] + (MARGIN + after) * read_box.pitch;
    Some(read_box.part(from, to).band(TRIM, 1.0 - TRIM))
}

/// Whether two crops are the same to within a pixel or two.
fn is_same(one: Quad, other: Quad) -> bool {
    one.0.into_iter().zip(other.0).all(|(one, other)| distance(one, other) < 2.0)
}
