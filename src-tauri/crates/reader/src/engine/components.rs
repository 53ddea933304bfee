//! Finds the connected patches of text in the detector's output.

use image::GrayImage;

use super::rectangle::{Rectangle, convex_hull};
use crate::geometry::Point;

/// A pixel counts as text above this probability.
const PIXEL_THRESHOLD: f32 = 0.2;
/// A component counts as text from this mean probability.
const MEAN_THRESHOLD: f32 = 0.45;
/// In pixels of the map.
const SHORTEST_SIDE: f32 = 3.0;

/// The convex hulls of the 8-connected components of a map of probabilities, in which 255 means 1.
pub(super) fn hulls(map: GrayImage) -> Vec<Vec<Point>> {
    let width = map.width() as usize;
    let mut unvisited = map.into_raw();
    let mut hulls = Vec::new();
    for index in 0..unvisited.len() {
        if is_text(unvisited[index]) {
            hulls.extend(take_component(&mut unvisited, width, index));
        }
    }
    hulls
}

fn is_text(value: u8) -> bool {
    value > (PIXEL_THRESHOLD * 255.0) as u8
}

/// Clears the component that holds `seed`, one run of pixels at a time. Gives its hull if it counts as text.
fn take_component(map: &mut [u8], width: usize, seed: usize) -> Option<Vec<Point>> {
    let height = map.len() / width;
    let mut run_ends = Vec::new();
    let mut pixels = 0;
    let mut total = 0;
    let mut seeds = vec![(seed % width, seed / width)];
    while let Some((x, y)) = seeds.pop() {
        let row = &mut map[y * width..][..width];
        if !is_text(row[x]) {
            continue;
        }
        let start = row[..x].iter().rposition(|&value| !is_text(value)).map_or(0, |before| before + 1);
        let end = row[x..].iter().position(|&value| !is_text(value)).map_or(width, |past| x + past);
        pixels += end - start;
        total += row[start..end].iter().map(|&value| u64::from(value)).sum::<u64>();
        row[start..end].fill(0);
        run_ends.extend([start, end - 1].map(|x| [x as f32 + 0.5, y as f32 + 0.5]));

        let touching = start.saturating_sub(1)..width.min(end + 1);
        for y in y.saturating_sub(1)..height.min(y + 2) {
            let row = &map[y * width..][..width];
            let starts_run = |&x: &usize| is_text(row[x]) && (x == touching.start || !is_text(row[x - 1]));
            seeds.extend(touching.clone().filter(starts_run).map(|x| (x, y)));
        }
    }
    let mean = total as f32 / 255.0 / pixels as f32;
    let hull = convex_hull(run_ends);
    // The hull goes through the centres of pixels, so it is one pixel narrower than they are.
    (mean >= MEAN_THRESHOLD && Rectangle::around(&hull).height + 1.0 >= SHORTEST_SIDE).then_some(hull)
}
