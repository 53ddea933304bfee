//! The medoid of some items: the one that is most like the others.

/// With more items than this, not every pair is compared, so that the time grows only with their number.
const ALL_PAIRS_UP_TO: usize = 12;
/// Each item is then compared with this many others, and only the best few with all.
const REFERENCES: usize = 3;
const FINALISTS: usize = 2;

/// The index of the first item with the highest weighted mean similarity to the others, and that mean. `weights` has
/// one for each item, and `similarity` takes two indices.
pub fn medoid(weights: &[f64], counts_itself: bool, similarity: impl Fn(usize, usize) -> f64) -> (usize, f64) {
    let count = weights.len();
    let mut known = vec![None; count * count];
    let mut mean = |one: usize, others: &[usize]| {
        let (mut sum, mut total) = (0.0, 0.0);
        for &other in others.iter().filter(|&&other| counts_itself || other != one) {
            let (low, high) = (one.min(other), one.max(other));
            let alike =
                known[low * count + high].get_or_insert_with(|| if low == high { 1.0 } else { similarity(low, high) });
            sum += weights[other] * *alike;
            total += weights[other];
        }
        sum / total
    };
    let all = Vec::from_iter(0..count);
    let mut candidates = all.clone();
    if count > ALL_PAIRS_UP_TO {
        let references = Vec::from_iter((0..REFERENCES).map(|number| (2 * number + 1) * count / (2 * REFERENCES)));
        // A reference is not compared with itself, or it would always lead.
        let without = |one: usize| Vec::from_iter(references.iter().copied().filter(|&other| other != one));
        let estimates = Vec::from_iter(all.iter().map(|&one| mean(one, &without(one))));
        candidates.sort_by(|&one, &other| estimates[other].total_cmp(&estimates[one]));
        candidates.truncate(FINALISTS);
    }
    let means = candidates.into_iter().map(|one| (one, mean(one, &all)));
    means.reduce(|best, next| if next.1 > best.1 + 1e-12 { next } else { best }).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn among_many_items_a_central_one_is_found_with_few_comparisons() {
        let value = |index: usize| if index % 5 == 3 { 0.0 } else { 0.8 + (index * 7 % 10) as f64 / 100.0 };
        let comparisons = Cell::new(0);
        let alike = |one, other| 1.0 - f64::abs(value(one) - value(other));
        let (found, mean) = medoid(&[1.0; 50], false, |one, other| {
            comparisons.set(comparisons.get() + 1);
            alike(one, other)
        });
        let mean_of = |one| (0..50).filter(|&other| other != one).map(|other| alike(one, other)).sum::<f64>() / 49.0;
        assert!((mean - mean_of(found)).abs() < 1e-9);
        assert!((0..50).all(|other| mean_of(other) < mean + 0.02));
        assert!(comparisons.get() <= 5 * 50);
    }
}
