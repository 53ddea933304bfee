//! The percentile bootstrap: how much a score would vary with another set of samples from the same source.

use std::ops::{Add, Mul, Sub};

use crate::interval::Estimate;

const SEED: u64 = 0;
/// The budget of random draws over all rounds. A large set therefore gets fewer rounds: its intervals are so narrow
/// that more would make no visible difference.
const TOTAL_DRAWS: usize = 20_000_000;
const FEWEST_ROUNDS: usize = 400;
const MOST_ROUNDS: usize = 4000;

/// A score, or one sample's contribution to it. Points and penalty are kept apart because the total penalty is capped,
/// so they can be netted only after summing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Term {
    pub points: f64,
    pub penalty: f64,
}

impl Term {
    pub fn net(self) -> f64 {
        self.points - self.penalty
    }
}

impl Add for Term {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { points: self.points + other.points, penalty: self.penalty + other.penalty }
    }
}

impl Mul<f64> for Term {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { points: self.points * factor, penalty: self.penalty * factor }
    }
}

impl Sub for Term {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { points: self.points - other.points, penalty: self.penalty - other.penalty }
    }
}

/// The sum of each bootstrap resample of the terms. Every call draws the same positions from lists of the same length,
/// so the resamples of two runs are paired.
pub fn resampled_sums(terms: &[Term]) -> Vec<Term> {
    resampled(terms, |sum: &mut Term, term| *sum = *sum + *term)
}

/// The same for any items, which `add` adds to a sum.
pub fn resampled<T, Sum: Default>(items: &[T], add: impl Fn(&mut Sum, &T)) -> Vec<Sum> {
    let mut random = fastrand::Rng::with_seed(SEED);
    let count = items.len();
    let round = |_| {
        let mut sum = Sum::default();
        (0..count).for_each(|_| add(&mut sum, &items[random.u64(..count as u64) as usize]));
        sum
    };
    (0..(TOTAL_DRAWS / count.max(1)).clamp(FEWEST_ROUNDS, MOST_ROUNDS)).map(round).collect()
}

/// The interval that holds the middle 95% of the rounds, widened if needed to hold the estimate.
pub fn percentile_interval(estimate: f64, rounds: impl IntoIterator<Item = f64>) -> Estimate {
    let mut rounds: Vec<f64> = rounds.into_iter().collect();
    rounds.sort_by(f64::total_cmp);
    let tail = rounds.len() / 40;
    let [low, high] = [rounds.get(tail), rounds.iter().nth_back(tail)].map(|bound| *bound.unwrap_or(&estimate));
    Estimate { estimate, low: low.min(estimate), high: high.max(estimate) }
}
