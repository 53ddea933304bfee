//! Labels that belong to another image.

use super::counts::{Counts, fingerprint};
use super::panel::Ballot;
use super::text::{Text, similarity};

/// A shorter text can lose all its stretches to one slip.
const SHORTEST: usize = 12;
const STRETCH: usize = 4;
/// A label with more of its stretches in some prediction is the right one, however faulty.
pub const RELATED: f64 = 0.5;

/// The short stretches of a text's ink. They tell related texts at any length and in any order, without aligning.
pub struct Stretches {
    pub all: Counts<u64>,
    pub distinct: usize,
}

impl Stretches {
    pub fn of(text: &Text) -> Self {
        let counts: Counts<u64> = text.ink.windows(STRETCH).map(fingerprint).collect();
        let distinct = counts.iter().count();
        Self { all: counts, distinct }
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.all.iter().filter(|&(stretch, _)| other.all.get(stretch) > 0.0).count()
    }

    /// The share of these that `other` has too.
    fn found_in(&self, other: &Self) -> f64 {
        self.shared_with(other) as f64 / self.distinct.max(1) as f64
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
