//! The exact hypergeometric 95% interval for how many labels of a finite set are wrong, from a draw without
//! replacement.

/// The chance that the truth lies beyond one end of the interval.
const TAIL: f64 = 0.025;

/// The chance of finding `found` or more wrong among `size` labels, when `wrong` of the `population` are.
/// This is the upper tail of the hypergeometric distribution.
fn chance_of_at_least(found: usize, size: usize, wrong: usize, population: usize) -> f64 {
    let right = population - wrong;
    // Each count's chance follows from the one before. They are kept as logarithms, since the products overflow.
    let mut log_weight = 0.0;
    let mut weights = vec![(size.saturating_sub(right), log_weight)];
    for count in size.saturating_sub(right)..size.min(wrong) {
        let ratio =
            (wrong - count) as f64 * (size - count) as f64 / (count + 1) as f64 / (right + count + 1 - size) as f64;
        log_weight += ratio.ln();
        weights.push((count + 1, log_weight));
    }
    let largest = weights.iter().map(|(_, weight)| *weight).fold(0.0, f64::max);
    let sum_from = |least: usize| -> f64 {
        weights.iter().filter(|(count, _)| *count >= least).map(|(_, weight)| (weight - largest).exp()).sum()
    };
    sum_from(found) / sum_from(0)
}

/// The interval's lower end: the fewest wrong labels in the population that could plausibly give `found` among `size`.
pub(super) fn lower_bound(found: usize, size: usize, population: usize) -> usize {
    let mut low = found;
    let mut high = population - (size - found);
    while low < high {
        let middle = low.midpoint(high);
        match chance_of_at_least(found, size, middle, population) > TAIL {
            true => high = middle,
            false => low = middle + 1,
        }
    }
    low
}

/// The interval's upper end.
pub(super) fn upper_bound(found: usize, size: usize, population: usize) -> usize {
    population - lower_bound(size - found, size, population)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(from: usize, count: usize) -> f64 {
        (0..count).map(|taken| from.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
    }

    #[test]
    fn the_interval_holds_every_truth_at_least_95_times_in_100() {
        for (population, size) in [(10, 1), (24, 4), (100, 60), (100, 99), (400, 10), (400, 60)] {
            let ends = |found| lower_bound(found, size, population)..=upper_bound(found, size, population);
            let intervals = Vec::from_iter((0..=size).map(ends));
            for wrong in 0..=population {
                let chance = |found| choose(wrong, found) * choose(population - wrong, size - found);
                let held: f64 = (0..=size).filter(|&found| intervals[found].contains(&wrong)).map(chance).sum();
                assert!(held / choose(population, size) >= 0.95, "{wrong} of {population}, drawing {size}");
            }
        }
    }

    #[test]
    fn checking_every_label_leaves_no_width() {
        assert_eq!([lower_bound(7, 50, 50), upper_bound(7, 50, 50)], [7, 7]);
    }

    /// Clopper and Pearson's interval for 10 of 100 is 4.90% to 17.62%.
    #[test]
    fn a_large_set_gives_the_binomial_interval() {
        assert_eq!([lower_bound(10, 100, 10_000_000) / 1000, upper_bound(10, 100, 10_000_000) / 1000], [490, 1762]);
    }
}
