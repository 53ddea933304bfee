//! Splits a length into overlapping tiles, so that a model's memory does not grow with the image.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tile {
    /// What the model is shown.
    pub seen: Range<usize>,
    /// The part of that whose output is used. These parts cover the length exactly once.
    pub kept: Range<usize>,
}

/// The fewest tiles of about equal size that are at most `longest`, where each sees `margin` past what it keeps.
pub(super) fn tiles(length: usize, longest: usize, margin: usize) -> Vec<Tile> {
    let inner = length.saturating_sub(2 * margin);
    let count = inner.div_ceil(longest - 2 * margin).max(1);
    let edge = |index: usize| match index {
        0 => 0,
        _ if index == count => length,
        _ => margin + inner * index / count,
    };
    let tile = |index: usize| {
        let kept = edge(index)..edge(index + 1);
        Tile { seen: kept.start.saturating_sub(margin)..length.min(kept.end + margin), kept }
    };
    (0..count).map(tile).collect()
}
