//! Counters and smoothed rates. Their hash is fast and has no random seed, so results repeat exactly.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

pub type Map<K, V> = HashMap<K, V, BuildHasherDefault<FixedHasher>>;

#[derive(Default)]
pub struct FixedHasher(u64);

impl Hasher for FixedHasher {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            self.write_u64(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }

    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub fn mix(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

pub fn fingerprint(value: impl Hash) -> u64 {
    BuildHasherDefault::<FixedHasher>::default().hash_one(value)
}

/// A count for each key. Counts are integers, so the order of adding never changes a result.
#[derive(Debug)]
pub struct Counts<K>(Map<K, u32>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<K: Copy + Eq + Hash> Counts<K> {
    pub fn add(&mut self, key: K, count: usize) {
        *self.0.entry(key).or_default() += count as u32;
    }

    pub fn add_all(&mut self, other: &Self) {
        other.iter().for_each(|(key, count)| self.add(key, count));
    }

    pub fn get(&self, key: K) -> f64 {
        self.0.get(&key).map_or(0.0, |&count| f64::from(count))
    }

    /// The leave-one-out count: one less than `get`. The event that is being scored was counted too, and must not be
    /// evidence for itself.
    pub fn others(&self, key: K) -> f64 {
        (self.get(key) - 1.0).max(0.0)
    }

    /// The keys with their counts, in no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (K, usize)> {
        self.0.iter().map(|(&key, &count)| (key, count as usize))
    }
}

impl<K: Copy + Eq + Hash> FromIterator<K> for Counts<K> {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut counts = Self::default();
        keys.into_iter().for_each(|key| counts.add(key, 1));
        counts
    }
}

/// A rate with additive smoothing. It starts at `prior`, and is halfway to the observed rate after `strength` chances.
pub fn smoothed(count: f64, chances: f64, prior: f64, strength: f64) -> f64 {
    (count + strength * prior) / (chances + strength)
}
