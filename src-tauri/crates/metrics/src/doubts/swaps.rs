//! Finding the sample whose label another sample's predictions read. A whole set can be out of step, so labels are looked
//! up by their stretches, rarest first, until no label that has yet to turn up could fit as well as the best so far.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::panel::ballots;
use super::text::Text;
use super::unrelated::{RELATED, Stretches};
use super::{SampleTexts, with_composed};
use crate::comparison::Comparison;

struct Labels {
    each: Vec<Stretches>,
    /// Each stretch with each label that has it, sorted.
    holders: Vec<(u64, usize)>,
}

/// Of two labels that fit alike, the earlier is the better.
type Best = (f64, Option<Reverse<usize>>);

fn dice(shared: usize, one: usize, other: usize) -> f64 {
    (2 * shared) as f64 / (one + other).max(1) as f64
}

fn fit(read: &Stretches, label: &Stretches) -> f64 {
    dice(read.shared_with(label), read.distinct, label.distinct)
}

fn stretches_read(reading: &SampleTexts, exact: &Comparison) -> Vec<Stretches> {
    ballots(&reading.predictions, None, exact).iter().map(|ballot| Stretches::of(&ballot.text)).collect()
}

impl Labels {
    fn of(readings: &[SampleTexts], exact: &Comparison) -> Self {
        let of_label = |reading: &SampleTexts| Stretches::of(&Text::new(reading.label.unwrap_or(""), exact));
        let (each, mut holders): (Vec<Stretches>, _) = (readings.par_iter().map(of_label).collect(), Vec::new());
        for (index, label) in each.iter().enumerate() {
            holders.extend(label.all.iter().map(|(stretch, _)| (stretch, index)));
        }
        holders.par_sort_unstable();
        Self { each, holders }
    }

    fn holding(&self, stretch: u64) -> &[(u64, usize)] {
        let from = self.holders.partition_point(|holder| holder.0 < stretch);
        &self.holders[from..self.holders.partition_point(|holder| holder.0 <= stretch)]
    }

    /// `shared` has a zero for each label, and is left so.
    fn improve(&self, mut best: Best, read: &Stretches, own: usize, shared: &mut [usize]) -> Best {
        let tried = |best: Best, other: usize| {
            let other = (fit(read, &self.each[other]), Some(Reverse(other)));
            if other > best { other } else { best }
        };
        let mut rarest_first: Vec<_> = read.all.iter().map(|(stretch, _)| self.holding(stretch)).collect();
        rarest_first.retain(|holders| !holders.is_empty());
        rarest_first.sort_unstable_by_key(|holders| holders.len());
        let (mut left, mut met, mut leader) = (rarest_first.len(), Vec::new(), own);
        for (holders, turn) in rarest_first.into_iter().zip(1_usize..) {
            if dice(left, left, read.distinct) < best.0 {
                break;
            }
            for &(_, other) in holders.iter().filter(|holder| holder.1 != own) {
                met.extend((shared[other] == 0).then_some(other));
                shared[other] += 1;
                leader = if shared[other] > shared[leader] { other } else { leader };
            }
            left -= 1;
            if turn.is_power_of_two() && leader != own {
                best = tried(best, leader);
            }
        }
        for other in met {
            if dice(std::mem::take(&mut shared[other]) + left, read.distinct, self.each[other].distinct) >= best.0 {
                best = tried(best, other);
            }
        }
        best
    }
}

/// For samples whose label is unrelated to their predictions: which other's label fits them, if one does.
pub fn swap_partners(unrelated: &[SampleTexts]) -> Vec<Option<usize>> {
    with_composed(unrelated, partners)
}

fn partners(unrelated: &[SampleTexts]) -> Vec<Option<usize>> {
    let exact = Comparison::default();
    let labels = Labels::of(unrelated, &exact);
    let partner = |shared: &mut Vec<usize>, (own, reading): (usize, &SampleTexts)| {
        let reads = stretches_read(reading, &exact);
        let least = reads.iter().map(|read| fit(read, &labels.each[own])).fold(RELATED, f64::max);
        let best = reads.iter().fold((least, None), |best, read| labels.improve(best, read, own, shared));
        best.1.map(|Reverse(other)| other)
    };
    unrelated.par_iter().enumerate().map_init(|| vec![0; unrelated.len()], partner).collect()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn the_search_finds_what_trying_every_label_does() {
        let (mut rng, exact) = (rand_chacha::ChaCha8Rng::seed_from_u64(1), Comparison::default());
        // Variants of a few texts: some the same, and some as near as just counts.
        let mut variant = || {
            let (text, slips) = (rng.random_range(0..12_u32), [0.0, 0.03, 0.1, 0.2][rng.random_range(0..4)]);
            let mut letter = |at: u32| if rng.random_bool(slips) { 0 } else { (at * at / (text + 1) + at / 7) % 26 };
            (0..30 + 3 * text).map(|at| char::from(b'a' + letter(at) as u8)).collect::<String>()
        };
        let texts: Vec<[String; 3]> = (0..60).map(|_| [(); 3].map(|()| variant())).collect();
        for texts in [&texts[..8], &texts[8..20], &texts] {
            let readings = texts
                .iter()
                .map(|[label, a, b]| SampleTexts { label: Some(label), predictions: vec![Some(a), Some(b)] });
            let readings = Vec::from_iter(readings);
            let labels = Labels::of(&readings, &exact).each;
            let partner = |(own, reading): (usize, &SampleTexts)| {
                let reads = stretches_read(reading, &exact);
                let fits = Vec::from_iter(
                    labels.iter().map(|label| reads.iter().map(|read| fit(read, label)).fold(0.0, f64::max)),
                );
                let fitting =
                    (0..fits.len()).rev().filter(|&other| other != own && fits[other] >= RELATED.max(fits[own]));
                fitting.max_by(|&one, &other| fits[one].total_cmp(&fits[other]))
            };
            let expected = Vec::from_iter(readings.iter().enumerate().map(partner));
            assert!(expected.iter().any(Option::is_some));
            assert_eq!(swap_partners(&readings), expected);
        }
    }
}
