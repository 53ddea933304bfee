//! Labels that belong to another image.

use rayon::prelude::*;

use super::Reading;
use super::counts::{Counts, fingerprint};
use super::panel::{Ballot, ballots};
use super::text::{Text, similarity};
use crate::comparison::Comparison;

/// A shorter text can lose all its stretches to one slip.
const SHORTEST: usize = 12;
const STRETCH: usize = 4;
/// A label with more of its stretches in some prediction is the right one, however faulty.
const RELATED: f64 = 0.5;

/// The short stretches of a text's ink. They tell related texts at any length and in any order, without aligning.
struct Stretches {
    all: Counts<u64>,
    distinct: usize,
}

impl Stretches {
    fn of(text: &Text) -> Self {
        let counts: Counts<u64> = text.ink.windows(STRETCH).map(fingerprint).collect();
        let distinct = counts.iter().count();
        Self { all: counts, distinct }
    }

    /// The share of these that `other` has too.
    fn found_in(&self, other: &Self) -> f64 {
        self.all.iter().filter(|&(stretch, _)| other.all.get(stretch) > 0.0).count() as f64
            / self.distinct.max(1) as f64
    }
}

pub enum Relation<'a> {
    /// With the ballots that read this text, rather than refuse or ramble.
    Related(Vec<&'a Ballot<'a>>),
    /// With the ballots that agree on another text, and the log odds that the label is the one at fault.
    Unrelated(Vec<&'a Ballot<'a>>, f64),
}

pub fn relate<'a>(label: &Text, ballots: &'a [Ballot<'a>], voices: &[f64]) -> Relation<'a> {
    if label.len() < SHORTEST || ballots.is_empty() {
        return Relation::Related(ballots.iter().filter(|ballot| ballot.text.len() > 0).collect());
    }
    let ours = Stretches::of(label);
    let theirs: Vec<Stretches> = ballots.iter().map(|ballot| Stretches::of(&ballot.text)).collect();
    let fits: Vec<f64> = theirs.iter().map(|other| ours.found_in(other)).collect();
    let best = fits.iter().copied().fold(0.0, f64::max);
    // Runs that read only part of the label still read the label.
    let is_part = |other: &Stretches| other.found_in(&ours) > 0.75;
    let read_in_part =
        theirs.iter().all(is_part) || theirs.iter().any(|other| other.distinct >= SHORTEST && is_part(other));
    // A few slips leave little of a short text's stretches.
    let is_close = |ballot: &Ballot| label.len() < 100 && similarity(&label.ink, &ballot.text.ink) > 0.6;
    if best < RELATED && !read_in_part && !ballots.iter().any(is_close) {
        let agrees = |one: usize| {
            let agreement =
                |other: usize| theirs[one].found_in(&theirs[other]).min(theirs[other].found_in(&theirs[one]));
            (0..ballots.len()).any(|other| other != one && agreement(other) > (1.5 * best).max(0.25))
        };
        let agreeing: Vec<usize> = (0..ballots.len()).filter(|&one| agrees(one)).collect();
        if !agreeing.is_empty() {
            let weight = 6.0 * agreeing.iter().map(|&index| voices[index]).sum::<f64>();
            return Relation::Unrelated(agreeing.into_iter().map(|index| &ballots[index]).collect(), weight);
        }
        if ballots.len() == 1 && best < RELATED / 2.0 {
            // A lone run may as well have failed.
            return Relation::Unrelated(vec![&ballots[0]], 0.0);
        }
    }
    let reads_it = |index: usize| fits[index].max(theirs[index].found_in(&ours)) >= best / 8.0;
    Relation::Related((0..ballots.len()).filter(|&index| reads_it(index)).map(|index| &ballots[index]).collect())
}

/// For samples whose label is unrelated to their predictions: which other's label fits them, if one does.
pub fn swap_partners(unrelated: &[Reading]) -> Vec<Option<usize>> {
    let exact = Comparison::default();
    let labels: Vec<Stretches> =
        unrelated.iter().map(|reading| Stretches::of(&Text::new(reading.label.unwrap_or(""), &exact))).collect();
    // A whole set can be out of step, so labels are looked up by their stretches instead of tried one by one.
    let mut holders: Vec<(u64, usize)> = Vec::new();
    for (index, label) in labels.iter().enumerate() {
        holders.extend(label.all.iter().map(|(stretch, _)| (stretch, index)));
    }
    holders.sort_unstable();
    let partner = |(own, reading): (usize, &Reading)| {
        let mut fits = vec![0.0_f64; labels.len()];
        for ballot in ballots(&reading.predictions, None, &exact) {
            let read = Stretches::of(&ballot.text);
            let mut shared = vec![0; labels.len()];
            for (stretch, _) in read.all.iter() {
                let from = holders.partition_point(|holder| holder.0 < stretch);
                holders[from..]
                    .iter()
                    .take_while(|holder| holder.0 == stretch)
                    .for_each(|holder| shared[holder.1] += 1);
            }
            for ((fit, shared), label) in fits.iter_mut().zip(shared).zip(&labels) {
                *fit = fit.max(f64::from(2 * shared) / (label.distinct + read.distinct).max(1) as f64);
            }
        }
        let fitting = (0..labels.len()).rev().filter(|&other| other != own && fits[other] >= RELATED.max(fits[own]));
        fitting.max_by(|&one, &other| fits[one].total_cmp(&fits[other]))
    };
    unrelated.par_iter().enumerate().map(partner).collect()
}
