//! How a score would vary with another set of samples from the same source.

use std::ops::{Add, Sub};

use crate::interval::Estimate;

const SEED: u64 = 0;
/// A large set gets fewer rounds: its intervals are so narrow that more would not show in them.
const PICKS: usize = 20_000_000;
const ROUNDS: (usize, usize) = (400, 4000);

/// A score, or one sample's part of it, in the two parts that a cap keeps from being added up.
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

impl Sub for Term {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { points: self.points - other.points, penalty: self.penalty - other.penalty }
    }
}

/// For each round, the sum of as many terms as there are, picked with replacement. Every call picks the same positions
/// from lists of one length, which is what pairs two runs.
pub fn resampled_sums(terms: &[Term]) -> Vec<Term> {
    let (mut random, count) = (fastrand::Rng::with_seed(SEED), terms.len());
    let round = |_| (0..count).fold(Term::default(), |sum, _| sum + terms[random.u64(..count as u64) as usize]);
    (0..(PICKS / count.max(1)).clamp(ROUNDS.0, ROUNDS.1)).map(round).collect()
}

/// The middle 95% of the rounds.
pub fn percentile_interval(estimate: f64, rounds: impl IntoIterator<Item = f64>) -> Estimate {
    let mut rounds: Vec<f64> = rounds.into_iter().collect();
    rounds.sort_by(f64::total_cmp);
    let tail = rounds.len() / 40;
    let [low, high] = [rounds.get(tail), rounds.iter().nth_back(tail)].map(|bound| *bound.unwrap_or(&estimate));
    Estimate { estimate, low: low.min(estimate), high: high.max(estimate) }
}
