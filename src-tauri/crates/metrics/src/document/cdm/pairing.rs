//! Pairs the symbols of two pictures, and scores the pairs.

use std::collections::HashMap;

use super::{Symbol, Typeset, equivalence, placement};
use crate::assignment::assign;

const EQUIVALENT_COST: f64 = 0.005;
const POSITION_WEIGHT: f64 = 0.05;
const ORDER_WEIGHT: f64 = 0.15;

/// A symbol with its names as numbers and its box scaled to the picture, so that costs are quick to compute.
struct Key {
    spelling: usize,
    meaning: usize,
    place: [f64; 4],
}

/// The CDM of two typeset formulas. Sets `matched` on the symbols that match.
pub fn match_symbols(gt: &mut Typeset, pred: &mut Typeset) -> f64 {
    if gt.symbols.is_empty() || pred.symbols.is_empty() {
        return 0.0;
    }
    let mut numbers = HashMap::new();
    let [gt_keys, pred_keys] = [&*gt, &*pred].map(|picture| keys(picture, &mut numbers));
    let longer = gt_keys.len().max(pred_keys.len()) as f64;
    let pairs = assign(gt_keys.len(), pred_keys.len(), |i, j| {
        let (a, b) = (&gt_keys[i], &pred_keys[j]);
        let distance = a.place.iter().zip(b.place).map(|(a, b)| (a - b).abs()).sum::<f64>() / 4.0;
        token_cost(a, b) + POSITION_WEIGHT * distance + ORDER_WEIGHT * (i.abs_diff(j) as f64 / longer)
    });
    let centres: Vec<_> = pairs.iter().map(|&(i, j)| [centre(&gt.symbols[i]), centre(&pred.symbols[j])]).collect();
    let mut matches = 0;
    for (&(i, j), in_place) in pairs.iter().zip(placement::in_place(&centres)) {
        if in_place && token_cost(&gt_keys[i], &pred_keys[j]) < 1.0 {
            (gt.symbols[i].matched, pred.symbols[j].matched) = (true, true);
            matches += 1;
        }
    }
    let score = f64::from(2 * matches) / (gt_keys.len() + pred_keys.len()) as f64;
    // Formatting rounds the exact binary value, as Python does.
    format!("{score:.3}").parse().unwrap_or(score)
}

fn keys(picture: &Typeset, numbers: &mut HashMap<String, usize>) -> Vec<Key> {
    let mut number = |name: String| {
        let next = numbers.len();
        *numbers.entry(name).or_insert(next)
    };
    let key = |symbol: &Symbol| Key {
        spelling: number(symbol.token.clone()),
        meaning: number(equivalence::plain(&symbol.token)),
        place: std::array::from_fn(|side| symbol.bounds[side] / picture.size[side % 2]),
    };
    picture.symbols.iter().map(key).collect()
}

fn token_cost(a: &Key, b: &Key) -> f64 {
    if a.spelling == b.spelling {
        0.0
    } else if a.meaning == b.meaning {
        EQUIVALENT_COST
    } else {
        1.0
    }
}

fn centre(symbol: &Symbol) -> placement::Point {
    let [left, top, right, bottom] = symbol.bounds;
    [(left + right) / 2.0, (top + bottom) / 2.0]
}
