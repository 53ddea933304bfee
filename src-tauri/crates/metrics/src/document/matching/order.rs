//! The reading order's edit distance.

use super::norm::ratio;
use super::record::Record;
use crate::distance::edits;

/// The blocks' order numbers, sorted as in the ground truth and as in the prediction. `place` gives the sort key of a
/// position and its element.
pub fn sequences<'a, K: Ord>(
    records: impl Iterator<Item = &'a Record>,
    place: impl Fn(i64, usize) -> K,
) -> [Vec<f64>; 2] {
    let mut truth = Vec::new();
    let mut placed = Vec::new();
    for record in records {
        // Quirk::OmissionsMisorder
        truth.extend(&record.orders);
        let position = record.pred.as_ref().and_then(|pred| pred.position);
        placed.extend(position.map(|(start, source)| (place(start, source), &record.orders)));
    }
    truth.sort_by(f64::total_cmp);
    placed.sort_by(|a, b| a.0.cmp(&b.0));
    [truth, placed.into_iter().flat_map(|(_, orders)| orders).copied().collect()]
}

/// The edit distance of the two sequences, over the length of the ground truth's. None if no block has an order.
pub fn order_edit(sequences: &[Vec<f64>; 2]) -> Option<f64> {
    let [truth, pred] = sequences.each_ref().map(|orders| Vec::from_iter(orders.iter().map(|order| order.to_bits())));
    (!truth.is_empty()).then(|| ratio(edits(&truth, &pred) as usize, truth.len()))
}
