//! Running totals in integers. Subtracting a sample and adding its new value gives exactly what a full recount gives,
//! which floats would not.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The value 1 in fixed point. With ten decimals, an `i64` has room for nine million scores out of 100.
const FIXED_ONE: f64 = 1e10;

pub fn to_fixed(value: f64) -> i64 {
    (value * FIXED_ONE).round() as i64
}

pub fn from_fixed(value: i64) -> f64 {
    value as f64 / FIXED_ONE
}

/// Something that can be added to a total, or taken from it.
pub trait Sum: Default + PartialEq {
    /// `times` is 1 to add and -1 to take away.
    fn add(&mut self, other: &Self, times: i64);
}

impl Sum for i64 {
    fn add(&mut self, other: &Self, times: i64) {
        *self += other * times;
    }
}

impl<K: Ord + Clone, V: Sum> Sum for BTreeMap<K, V> {
    fn add(&mut self, other: &Self, times: i64) {
        for (key, value) in other {
            // Most keys are there already, and `entry` would copy each.
            let total = match self.get_mut(key) {
                Some(total) => total,
                None => self.entry(key.clone()).or_default(),
            };
            total.add(value, times);
            if *total == V::default() {
                self.remove(key);
            }
        }
    }
}

/// What a tally counts. Tallies are stored, so the order of these variants must not change.
#[derive(Clone, Copy, Debug)]
pub enum Count {
    /// For a set, every sample. For a run, those with a prediction. For a judge, those with a verdict.
    Samples,
    /// The sum of the normalised edit distances, in fixed point.
    Ned,
    Labelled,
    NonEmpty,
    Chars,
    Words,
    CharEdits,
    WordEdits,
    Exact,
    /// The sum of the verdicts' scores, in fixed point.
    Score,
    Severe,
    Usable,
    Complete,
    /// For a set, the samples that have a label, or have a verdict without one.
    Judgeable,
    Stale,
    Overridden,
    /// This and the next are the edits, counting for each sample no more than its label has characters or words.
    CappedCharEdits,
    CappedWordEdits,
    /// This and the next three are sums of the samples' own error rates, in fixed point.
    CharRate,
    WordRate,
    CappedCharRate,
    CappedWordRate,
    /// Each of these three is followed by the number of predictions that state it.
    Tokens,
    WithTokens,
    Milliseconds,
    WithTime,
    /// In fixed point.
    Cost,
    WithCost,
}

const COUNTS: usize = Count::WithCost as usize + 1;

/// The counts are stored without the zeros at their end, which most tallies have many of.
fn write_counts<S: Serializer>(counts: &[i64; COUNTS], serializer: S) -> Result<S::Ok, S::Error> {
    counts[..counts.iter().rposition(|count| *count != 0).map_or(0, |last| last + 1)].serialize(serializer)
}

fn read_counts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[i64; COUNTS], D::Error> {
    let written = Vec::<i64>::deserialize(deserializer)?;
    Ok(std::array::from_fn(|at| written.get(at).copied().unwrap_or(0)))
}

/// A total for each [`Count`], and one for each tag. It is stored as JSON, in this shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(
    #[serde(serialize_with = "write_counts", deserialize_with = "read_counts")] [i64; COUNTS],
    BTreeMap<String, i64>,
);

impl Tally {
    pub fn tags(&self) -> &BTreeMap<String, i64> {
        &self.1
    }

    /// Adds another tally without its tags, which are the slowest part to add.
    pub fn add_counts(&mut self, other: &Self, times: i64) {
        self.0.iter_mut().zip(&other.0).for_each(|(total, count)| total.add(count, times));
    }

    /// Counts one sample's edits in characters and in words. Its sizes must have been set. An empty label counts as one
    /// unit long, as in jiwer.
    pub fn count_edits(&mut self, char_edits: u32, word_edits: u32) {
        use Count::*;
        for (edits, size, [all, capped, rate, capped_rate]) in [
            (char_edits, Chars, [CharEdits, CappedCharEdits, CharRate, CappedCharRate]),
            (word_edits, Words, [WordEdits, CappedWordEdits, WordRate, CappedWordRate]),
        ] {
            let own_rate = f64::from(edits) / self[size].max(1) as f64;
            self[all] = edits.into();
            self[capped] = self[size].min(edits.into());
            self[rate] = to_fixed(own_rate);
            self[capped_rate] = to_fixed(own_rate.min(1.0));
        }
    }

    pub fn count_tags(&mut self, tags: &[String]) {
        for tag in tags {
            *self.1.entry(tag.clone()).or_default() += 1;
        }
    }
}

impl Index<Count> for Tally {
    type Output = i64;

    fn index(&self, count: Count) -> &i64 {
        &self.0[count as usize]
    }
}

impl IndexMut<Count> for Tally {
    fn index_mut(&mut self, count: Count) -> &mut i64 {
        &mut self.0[count as usize]
    }
}

impl Sum for Tally {
    fn add(&mut self, other: &Self, times: i64) {
        self.add_counts(other, times);
        self.1.add(&other.1, times);
    }
}
