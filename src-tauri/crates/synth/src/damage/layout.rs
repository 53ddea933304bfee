//! Damage to a layout: regions that are dropped, moved, stretched, merged, split, reordered or given the wrong class.

use errata_metrics::geometry::{Point, corners, cut, enclose, iou};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::{Change, Damage, mistaken};
use crate::render::{Block, Class, ContentKind, bounds};

/// A smaller change, in fractions of the page's side, would pass for a loosely drawn outline.
const NOTICEABLE: f64 = 0.03;

fn centre(block: &Block) -> Point {
    let [from, to] = bounds(&block.outline);
    [0, 1].map(|axis| from[axis].midpoint(to[axis]))
}

/// Describes a block by its class and position, since the original image shows no numbers.
fn described(block: &Block, page: [u32; 2]) -> String {
    let [across, down] = [0, 1].map(|axis| ((3.0 * centre(block)[axis] / f64::from(page[axis])) as usize).min(2));
    let (height, side) = (["top", "middle", "bottom"][down], [" left", "", " right"][across]);
    format!("{} region at the {height}{side}", block.class.name)
}

/// The closest block that does not touch this one already.
fn nearest(blocks: &[Block], at: usize) -> Option<usize> {
    let [from, to] = bounds(&blocks[at].outline);
    let gap = |other: usize| {
        let [start, end] = bounds(&blocks[other].outline);
        let [x, y] = [0, 1].map(|axis| (start[axis] - to[axis]).max(from[axis] - end[axis]).max(0.0));
        x.hypot(y)
    };
    let apart = |other: &usize| *other != at && iou(&blocks[at].outline, &blocks[*other].outline) < 0.05;
    (0..blocks.len()).filter(apart).min_by(|a, b| gap(*a).total_cmp(&gap(*b)))
}

pub(super) fn change(
    damage: Damage,
    page: [u32; 2],
    blocks: &[Block],
    classes: &[Class],
    rng: &mut ChaCha8Rng,
) -> Change<Vec<Block>> {
    let at = (!blocks.is_empty()).then(|| rng.random_range(0..blocks.len()))?;
    let (block, mut changed) = (&blocks[at], blocks.to_vec());
    let (name, [from, to]) = (described(block, page), bounds(&block.outline));
    let reason = match damage {
        Damage::RegionDropped => {
            changed.remove(at);
            format!("The {name} is missing.")
        }
        Damage::RegionShifted => {
            let axis = rng.random_range(0..2);
            let side = f64::from(page[axis]);
            let distance = ((to[axis] - from[axis]) * rng.random_range(0.3..0.7)).clamp(NOTICEABLE * side, 0.15 * side);
            let ways = [(-distance, ["left", "up"][axis]), (distance, ["right", "down"][axis])];
            let stays_on_page = |(by, _): &(f64, &str)| (0.0..side).contains(&(centre(block)[axis] + by));
            let (by, way) = *ways.into_iter().filter(stays_on_page).collect::<Vec<_>>().choose(rng)?;
            changed[at].outline.iter_mut().for_each(|point| point[axis] += by);
            format!("The {name} lies too far {way}.")
        }
        Damage::RegionsOverlap => {
            let other = &blocks[nearest(blocks, at)?];
            let middle = centre(other);
            let reach = |pick: fn(f64, f64) -> f64, corner: Point| [0, 1].map(|axis| pick(corner[axis], middle[axis]));
            changed[at].outline = corners([reach(f64::min, from), reach(f64::max, to)]);
            (iou(&changed[at].outline, &block.outline) < 0.95).then_some(())?;
            format!("The {name} reaches into the {}.", described(other, page))
        }
        Damage::RegionsMerged => {
            let other = nearest(blocks, at)?;
            let (first, second) = (at.min(other), at.max(other));
            changed[first].outline = enclose(&[&block.outline, &blocks[other].outline]);
            changed.remove(second);
            format!("The {name} and the {} are drawn as one.", described(&blocks[other], page))
        }
        Damage::RegionSplit => {
            let [x, y] = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * rng.random_range(0.35..0.65));
            let is_tall = to[1] - from[1] > NOTICEABLE * f64::from(page[1]);
            let line = if is_tall { [[from[0], y], [to[0], y]] } else { [[x, from[1]], [x, to[1]]] };
            let halves = cut(&block.outline, line)?.map(|outline| Block { outline, ..block.clone() });
            changed.splice(at..=at, halves);
            format!("The {name} is cut in two.")
        }
        Damage::WrongReadingOrder => {
            let read: Vec<usize> = (0..blocks.len()).filter(|&at| blocks[at].is_read).collect();
            let mut places: Vec<usize> = (0..read.len()).collect::<Vec<_>>().choose_multiple(rng, 2).copied().collect();
            places.sort_unstable();
            let [first, second] = places[..] else { return None };
            changed.swap(read[first], read[second]);
            format!("Regions {} and {} have changed places in the reading order.", first + 1, second + 1)
        }
        _ => {
            use ContentKind::*;
            let (class, said) = mistaken(&block.class, &[Prose, Heading, Code, Table, Formula, Figure], classes, rng)?;
            changed[at].class = class;
            format!("The {} is {said}.", described(&changed[at], page))
        }
    };
    Some((changed, reason))
}
