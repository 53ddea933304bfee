//! Finds swapped labels: the other sample whose label fits this sample's predictions.
//!
//! A whole set can be out of step, so comparing every pair would be too slow. Labels are looked up in an inverted index
//! of their n-grams, rarest first, until no label that is still unseen could fit as well as the best so far.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::text::Text;
use super::unrelated::{NGrams, RELATED};
use super::voters::usable_predictions;
use super::{SampleTexts, with_composed};
use crate::comparison::Comparison;

struct LabelIndex {
    each: Vec<NGrams>,
    /// Each n-gram with the index of each label that has it, sorted.
    postings: Vec<(u64, usize)>,
}

/// The best fit so far, and its label. Of two labels that fit equally, the earlier is better.
type Best = (f64, Option<Reverse<usize>>);

/// The Dice coefficient of two sets, from their sizes and that of their intersection.
fn dice(shared: usize, one: usize, other: usize) -> f64 {
    (2 * shared) as f64 / (one + other).max(1) as f64
}

fn fit(read: &NGrams, label: &NGrams) -> f64 {
    dice(read.shared_with(label), read.distinct, label.distinct)
}

fn ngrams_read(sample: &SampleTexts, exact: &Comparison) -> Vec<NGrams> {
    usable_predictions(&sample.predictions, None, exact).iter().map(|prediction| NGrams::of(&prediction.text)).collect()
}

impl LabelIndex {
    fn of(samples: &[SampleTexts], exact: &Comparison) -> Self {
        let of_label = |sample: &SampleTexts| NGrams::of(&Text::new(sample.label.unwrap_or(""), exact));
        let each: Vec<NGrams> = samples.par_iter().map(of_label).collect();
        let mut postings = Vec::new();
        for (index, label) in each.iter().enumerate() {
            postings.extend(label.all.iter().map(|(ngram, _)| (ngram, index)));
        }
        postings.par_sort_unstable();
        Self { each, postings }
    }

    fn postings_of(&self, ngram: u64) -> &[(u64, usize)] {
        let from = self.postings.partition_point(|posting| posting.0 < ngram);
        &self.postings[from..self.postings.partition_point(|posting| posting.0 <= ngram)]
    }

    /// Searches for a label, other than `own`, that fits `read` better than `best`. `shared` is scratch space with a
    /// zero for each label, and is left that way.
    fn improve(&self, mut best: Best, read: &NGrams, own: usize, shared: &mut [usize]) -> Best {
        let tried = |best: Best, other: usize| {
            let other = (fit(read, &self.each[other]), Some(Reverse(other)));
            if other > best { other } else { best }
        };
        let mut rarest_first: Vec<_> = read.all.iter().map(|(ngram, _)| self.postings_of(ngram)).collect();
        rarest_first.retain(|postings| !postings.is_empty());
        rarest_first.sort_unstable_by_key(|postings| postings.len());
        let mut remaining = rarest_first.len();
        let mut seen = Vec::new();
        let mut leader = own;
        for (postings, round) in rarest_first.into_iter().zip(1_usize..) {
            if dice(remaining, remaining, read.distinct) < best.0 {
                break;
            }
            for &(_, other) in postings.iter().filter(|posting| posting.1 != own) {
                if shared[other] == 0 {
                    seen.push(other);
                }
                shared[other] += 1;
                if shared[other] > shared[leader] {
                    leader = other;
                }
            }
            remaining -= 1;
            if round.is_power_of_two() && leader != own {
                best = tried(best, leader);
            }
        }
        for other in seen {
            if dice(std::mem::take(&mut shared[other]) + remaining, read.distinct, self.each[other].distinct) >= best.0
            {
                best = tried(best, other);
            }
        }
        best
    }
}

/// For each sample whose label is unrelated to its predictions, the index of the other sample whose label fits them, if
/// any does.
pub fn swap_partners(unrelated: &[SampleTexts]) -> Vec<Option<usize>> {
    with_composed(unrelated, partners)
}

fn partners(unrelated: &[SampleTexts]) -> Vec<Option<usize>> {
    let exact = Comparison::default();
    let labels = LabelIndex::of(unrelated, &exact);
    let partner = |shared: &mut Vec<usize>, (own, sample): (usize, &SampleTexts)| {
        let reads = ngrams_read(sample, &exact);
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
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let exact = Comparison::default();
        // Variants of a few texts: some the same, and some as near as just counts.
        let mut variant = || {
            let text = rng.random_range(0..12_u32);
            let slips = [0.0, 0.03, 0.1, 0.2][rng.random_range(0..4)];
            let mut letter = |at: u32| if rng.random_bool(slips) { 0 } else { (at * at / (text + 1) + at / 7) % 26 };
            (0..30 + 3 * text).map(|at| char::from(b'a' + letter(at) as u8)).collect::<String>()
        };
        let texts: Vec<[String; 3]> = (0..60).map(|_| [(); 3].map(|()| variant())).collect();
        for texts in [&texts[..8], &texts[8..20], &texts] {
            let samples = texts
                .iter()
                .map(|[label, a, b]| SampleTexts { label: Some(label), predictions: vec![Some(a), Some(b)] });
            let samples = Vec::from_iter(samples);
            let labels = LabelIndex::of(&samples, &exact).each;
            let partner = |(own, sample): (usize, &SampleTexts)| {
                let reads = ngrams_read(sample, &exact);
                let fits = Vec::from_iter(
                    labels.iter().map(|label| reads.iter().map(|read| fit(read, label)).fold(0.0, f64::max)),
                );
                let fitting =
                    (0..fits.len()).rev().filter(|&other| other != own && fits[other] >= RELATED.max(fits[own]));
                fitting.max_by(|&one, &other| fits[one].total_cmp(&fits[other]))
            };
            let expected = Vec::from_iter(samples.iter().enumerate().map(partner));
            assert!(expected.iter().any(Option::is_some));
            assert_eq!(swap_partners(&samples), expected);
        }
    }
}
