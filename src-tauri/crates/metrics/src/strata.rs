//! Stratified random sampling: Neyman allocation of a draw, and the estimate of a total with its interval.

use crate::interval::{Estimate, half_width, mean_and_variance};

/// The fewest answers from which a stratum's variance can be estimated.
const FEWEST_ANSWERS: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stratum {
    pub population: usize,
    /// How many of the population have been drawn.
    pub taken: usize,
    /// How much one serious disagreement here would change the value. It stands in for the unknown standard deviation.
    pub swing: f64,
    /// The mean of the values drawn.
    pub mean: f64,
    pub variance: f64,
}

impl Stratum {
    /// The stratum with the count, mean and variance of these values.
    pub fn measured(self, values: &[f64]) -> Self {
        let (mean, variance) = mean_and_variance(values);
        Self { taken: values.len(), mean, variance, ..self }
    }
}

/// The stratum of each further pick, until every stratum is used up. Each pick goes where it reduces the variance most,
/// so every prefix of the sequence is a Neyman allocation, with each stratum's swing as its standard deviation.
pub fn neyman_allocation(strata: &[Stratum]) -> impl Iterator<Item = usize> + use<> {
    let mut strata = strata.to_vec();
    std::iter::from_fn(move || {
        let priority = |Stratum { population, taken, swing, .. }: &Stratum| {
            (
                FEWEST_ANSWERS.saturating_sub(*taken),
                *population as f64 * swing / ((taken * (taken + 1)).max(1) as f64).sqrt(),
            )
        };
        let open = strata.iter().enumerate().rev().filter(|(_, stratum)| stratum.taken < stratum.population);
        let (next, _) = open.max_by(|(_, a), (_, b)| {
            let (a_lacks, a_gain) = priority(a);
            let (b_lacks, b_gain) = priority(b);
            a_lacks.cmp(&b_lacks).then(a_gain.total_cmp(&b_gain))
        })?;
        strata[next].taken += 1;
        Some(next)
    })
}

fn taken(strata: &[Stratum]) -> usize {
    strata.iter().map(|stratum| stratum.taken).sum()
}

/// The variance of the estimated total, and its degrees of freedom. None while a stratum has too few answers.
///
/// A draw that found no disagreement has not shown that there is none. So each stratum's variance is taken to be at
/// least what one serious disagreement in the whole draw would give.
fn variance_of_total(strata: &[Stratum]) -> Option<(f64, f64)> {
    let all = taken(strata);
    let mut sum = 0.0;
    let mut freedom = 0;
    for &Stratum { population, taken, swing, variance, .. } in strata {
        if taken < FEWEST_ANSWERS.min(population) {
            return None;
        }
        if taken < population {
            sum += (population * (population - taken)) as f64 / taken as f64 * variance.max(swing * swing / all as f64);
            freedom += taken - 1;
        }
    }
    (all > 0).then_some((sum, freedom.max(1) as f64))
}

/// The estimated sum over the whole population. It is exact once everything has been drawn.
pub fn total(strata: &[Stratum]) -> Option<Estimate> {
    let (variance, freedom) = variance_of_total(strata)?;
    let estimate = strata.iter().map(|stratum| stratum.population as f64 * stratum.mean).sum();
    Some(Estimate::around(estimate, half_width(variance, freedom, 1)))
}

/// How many more picks each of two independent draws needs, for the interval of their difference to reach less than
/// `gap` each way. It assumes that the variances stay as they are. The smaller draw is enlarged first.
pub fn more_to_separate(draws: [&[Stratum]; 2], gap: f64) -> [usize; 2] {
    let grown = |size: usize| {
        draws.map(|strata| {
            let mut grown = strata.to_vec();
            neyman_allocation(strata).take(size.saturating_sub(taken(strata))).for_each(|pick| grown[pick].taken += 1);
            grown
        })
    };
    let is_enough = |size| match grown(size).map(|strata| variance_of_total(&strata)) {
        [Some((a_variance, a_freedom)), Some((b_variance, b_freedom))] => {
            half_width(a_variance + b_variance, a_freedom + b_freedom, 1) < gap.abs()
        }
        _ => false,
    };
    let largest = draws.iter().map(|strata| strata.iter().map(|stratum| stratum.population).sum()).max().unwrap_or(0);
    let size = (0..largest).collect::<Vec<usize>>().partition_point(|&size| !is_enough(size));
    let grown = grown(size);
    [0, 1].map(|side| taken(&grown[side]) - taken(draws[side]))
}
