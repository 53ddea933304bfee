//! Estimating a total from a stratified random draw: how to spread the draw, and how sure the result is.

use crate::interval::{Estimate, mean_and_variance, reach};

/// With fewer answers than this, a stratum has no spread to measure.
const FEWEST: usize = 2;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stratum {
    pub population: usize,
    pub taken: usize,
    /// What one serious disagreement would be worth here.
    pub swing: f64,
    /// Of the values taken.
    pub mean: f64,
    pub variance: f64,
}

impl Stratum {
    pub fn measured(self, values: &[f64]) -> Self {
        let (mean, variance) = mean_and_variance(values);
        Self { taken: values.len(), mean, variance, ..self }
    }
}

/// The stratum of each further pick, until none is left. Each goes where it takes most off the variance, so every
/// beginning of the sequence is Neyman's allocation, with the swings for standard deviations.
pub fn neyman_allocation(strata: &[Stratum]) -> impl Iterator<Item = usize> + use<> {
    let mut strata = strata.to_vec();
    std::iter::from_fn(move || {
        let urgency = |Stratum { population, taken, swing, .. }: &Stratum| {
            (FEWEST.saturating_sub(*taken), *population as f64 * swing / ((taken * (taken + 1)).max(1) as f64).sqrt())
        };
        let open = strata.iter().enumerate().rev().filter(|(_, stratum)| stratum.taken < stratum.population);
        let (next, _) = open.max_by(|(_, a), (_, b)| {
            let (a, b) = (urgency(a), urgency(b));
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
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
/// A draw that met no disagreement has not shown that there is none, so no stratum's variance is taken to be less than
/// one serious disagreement in the whole draw would make it.
fn uncertainty(strata: &[Stratum]) -> Option<(f64, f64)> {
    let (all, mut sum, mut freedom) = (taken(strata), 0.0, 0);
    for &Stratum { population, taken, swing, variance, .. } in strata {
        if taken < FEWEST.min(population) {
            return None;
        }
        if taken < population {
            sum += (population * (population - taken)) as f64 / taken as f64 * variance.max(swing * swing / all as f64);
            freedom += taken - 1;
        }
    }
    (all > 0).then_some((sum, freedom.max(1) as f64))
}

/// The sum over the whole population. It is exact once everything has been taken.
pub fn total(strata: &[Stratum]) -> Option<Estimate> {
    let (variance, freedom) = uncertainty(strata)?;
    let estimate = strata.iter().map(|stratum| stratum.population as f64 * stratum.mean).sum();
    Some(Estimate::around(estimate, reach(variance, freedom, 1)))
}

/// How many more each of two independent draws needs for the interval of their difference to be narrower than `gap`
/// each way, if the spreads stay as they are. The smaller draw is topped up first.
pub fn more_to_separate(draws: [&[Stratum]; 2], gap: f64) -> [usize; 2] {
    let grown = |size: usize| {
        draws.map(|strata| {
            let mut grown = strata.to_vec();
            neyman_allocation(strata).take(size.saturating_sub(taken(strata))).for_each(|pick| grown[pick].taken += 1);
            grown
        })
    };
    let is_enough = |size| match grown(size).map(|strata| uncertainty(&strata)) {
        [Some(a), Some(b)] => reach(a.0 + b.0, a.1 + b.1, 1) < gap.abs(),
        _ => false,
    };
    let largest = draws.iter().map(|strata| strata.iter().map(|stratum| stratum.population).sum()).max().unwrap_or(0);
    let size = (0..largest).collect::<Vec<usize>>().partition_point(|&size| !is_enough(size));
    let grown = grown(size);
    [0, 1].map(|side| taken(&grown[side]) - taken(draws[side]))
}
