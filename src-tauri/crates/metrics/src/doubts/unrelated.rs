//! Detects a label that belongs to another image, by its n-gram overlap with the predictions.

use super::counts::{Counts, fingerprint};
use super::text::{Text, similarity};
use super::voters::UsablePrediction;

/// The shortest label that is tested. A shorter one can lose all its n-grams to one slip.
const SHORTEST: usize = 12;
pub const NGRAM_LENGTH: usize = 4;
/// If some prediction has this fraction of a label's n-grams, the label is the right one, however faulty.
pub const RELATED: f64 = 0.5;

/// The n-grams of a text's visible characters. They show whether texts are related at any length and in any order, with
/// no alignment.
pub struct NGrams {
    pub all: Counts<u64>,
    pub distinct: usize,
}

impl NGrams {
    pub fn of(text: &Text) -> Self {
        let counts = ngrams(&text.chars);
        let distinct = counts.iter().count();
        Self { all: counts, distinct }
    }

    pub fn shared_with(&self, other: &Self) -> usize {
        self.all.iter().filter(|&(ngram, _)| other.all.get(ngram) > 0.0).count()
    }

    /// The fraction of these n-grams that `other` has too.
    fn found_in(&self, other: &Self) -> f64 {
        self.shared_with(other) as f64 / self.distinct.max(1) as f64
    }
}

/// A text that differs from another only in case is still the same text.
fn in_lower_case(chars: &[char]) -> Vec<char> {
    chars.iter().flat_map(|c| c.to_lowercase()).collect()
}

pub fn ngrams(chars: &[char]) -> Counts<u64> {
    in_lower_case(chars).windows(NGRAM_LENGTH).map(fingerprint).collect()
}

pub enum Relation<'a> {
    /// The label belongs to this image. Holds the predictions that read it, without those that refuse or say something
    /// else.
    Related(Vec<&'a UsablePrediction<'a>>),
    /// The label does not. Holds the predictions that agree on another text, and the log odds that the label is at
    /// fault.
    Unrelated(Vec<&'a UsablePrediction<'a>>, f64),
}

pub fn relate<'a>(label: &Text, usable: &'a [UsablePrediction<'a>], vote_weights: &[f64]) -> Relation<'a> {
    if label.len() < SHORTEST || usable.is_empty() {
        return Relation::Related(usable.iter().filter(|prediction| !prediction.text.is_empty()).collect());
    }
    let ours = NGrams::of(label);
    let theirs: Vec<NGrams> = usable.iter().map(|prediction| NGrams::of(&prediction.text)).collect();
    let fits: Vec<f64> = theirs.iter().map(|other| ours.found_in(other)).collect();
    let best = fits.iter().copied().fold(0.0, f64::max);
    // Runs that read only part of the label still read the label.
    let is_part = |other: &NGrams| other.found_in(&ours) > 0.75;
    let read_in_part =
        theirs.iter().all(is_part) || theirs.iter().any(|other| other.distinct >= SHORTEST && is_part(other));
    // A few slips destroy most n-grams of a short text, so it is also compared by edit distance.
    let is_close = |prediction: &UsablePrediction| {
        label.len() < 100 && similarity(&in_lower_case(&label.chars), &in_lower_case(&prediction.text.chars)) > 0.6
    };
    if best < RELATED && !read_in_part && !usable.iter().any(is_close) {
        let agrees = |one: usize| {
            let agreement =
                |other: usize| theirs[one].found_in(&theirs[other]).min(theirs[other].found_in(&theirs[one]));
            (0..usable.len()).any(|other| other != one && agreement(other) > (1.5 * best).max(0.25))
        };
        let agreeing: Vec<usize> = (0..usable.len()).filter(|&one| agrees(one)).collect();
        if !agreeing.is_empty() {
            let weight = 6.0 * agreeing.iter().map(|&index| vote_weights[index]).sum::<f64>();
            return Relation::Unrelated(agreeing.into_iter().map(|index| &usable[index]).collect(), weight);
        }
        if usable.len() == 1 && best < RELATED / 2.0 {
            // With one run, it is just as likely that the run failed.
            return Relation::Unrelated(vec![&usable[0]], 0.0);
        }
    }
    let reads_it = |index: usize| fits[index].max(theirs[index].found_in(&ours)) >= best / 8.0;
    Relation::Related((0..usable.len()).filter(|&index| reads_it(index)).map(|index| &usable[index]).collect())
}
