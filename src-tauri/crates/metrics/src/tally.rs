//! Sums in whole numbers. Taking a sample out and putting it back gives exactly what recounting gives.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// Ten decimals of a score out of 100 leave room in an `i64` for nine million samples.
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

#[derive(Clone, Copy, Debug)]
pub enum Count {
    /// Every sample of a set; of a run, those with a prediction; of a judge, those with a verdict.
    Samples,
    /// In fixed point.
    Ned,
    Labelled,
    NonEmpty,
    Chars,
    Words,
    CharEdits,
    WordEdits,
    Exact,
    /// In fixed point.
    Score,
    Severe,
    Usable,
    Complete,
    /// Of a set, the samples that have a label, or a verdict without one.
    Judgeable,
    Stale,
    Overridden,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally([i64; Count::Overridden as usize + 1], BTreeMap<String, i64>);

impl Tally {
    pub fn tags(&self) -> &BTreeMap<String, i64> {
        &self.1
    }

    /// Leaves the tags out, which cost the most to add.
    pub fn add_counts(&mut self, other: &Self, times: i64) {
        self.0.iter_mut().zip(&other.0).for_each(|(total, count)| total.add(count, times));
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
