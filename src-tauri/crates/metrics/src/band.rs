//! Banded, bit-parallel Levenshtein distance (Myers 1999; Hyyrö 2003). It is fast for texts that are close, as a
//! prediction and its label usually are.
//!
//! With few edits, the best path stays on a few diagonals of the usual table. One column of that band, stored as the
//! differences between its cells, fits in a few machine words and is computed in one step.

use crate::distance::edits;

/// The widest band, in 64-bit words. Beyond this, computing the whole table is just as fast.
const WIDEST: usize = 4;
/// The most 64-bit words that a pattern may take. A long text with many different symbols would need too much memory.
const MOST_WORDS: usize = 1 << 19;

/// A text whose symbols are small numbers, preprocessed to be compared with several others.
pub(crate) struct Pattern {
    symbols: Vec<u32>,
    /// For each symbol a row of `stride` words, with a bit for each place that holds it. The band overhangs the text,
    /// so there is a margin at both ends. Empty if it would be too large.
    places: Vec<u64>,
    stride: usize,
}

impl Pattern {
    /// Preprocesses a text. Its symbols, and those of every text that it is compared with, must be below `alphabet`.
    pub fn new(symbols: Vec<u32>, alphabet: usize) -> Self {
        let stride = symbols.len() / 64 + 2 * WIDEST + 2;
        let mut places = Vec::new();
        if stride * alphabet <= MOST_WORDS {
            places.resize(stride * alphabet, 0);
            for (place, &symbol) in symbols.iter().enumerate() {
                places[symbol as usize * stride + WIDEST + place / 64] |= 1 << (place % 64);
            }
        }
        Self { symbols, places, stride }
    }

    pub fn len(&self) -> usize {
        self.symbols.len()
    }

    /// The exact edit distance to `other`, which has `length` symbols. Tries ever wider bands, and then the whole
    /// table.
    pub fn edits_to(&self, other: impl Iterator<Item = u32> + Clone, length: usize) -> u32 {
        (self.within::<1>(other.clone(), length))
            .or_else(|| self.within::<2>(other.clone(), length))
            .or_else(|| self.within::<WIDEST>(other.clone(), length))
            .unwrap_or_else(|| edits(&self.symbols, &Vec::from_iter(other)))
    }

    /// The edit distance within a band of `WORDS` words. None if it needs more edits than the band has diagonals, since
    /// a better path could then lie outside the band.
    #[inline(never)] // Inlined into one function, the three widths would run out of registers.
    fn within<const WORDS: usize>(&self, other: impl Iterator<Item = u32>, length: usize) -> Option<u32> {
        let width = 64 * WORDS;
        let gap = self.len().abs_diff(length);
        if gap >= width || self.places.is_empty() {
            return None;
        }
        // The bits of the diagonals through the table's first and last corners, with as much room on either side.
        let first = (width - 1 - gap) / 2 + length.saturating_sub(self.len());
        let last = first + self.len() - length;
        // Where a cell is one more, or one less, than the cell above it.
        let mut rises: [u64; WORDS] =
            std::array::from_fn(|word| u64::MAX.unbounded_shl(first.saturating_sub(64 * word) as u32));
        let mut falls = rises.map(|bits| !bits);
        let mut found = gap;
        for (symbol, top) in other.zip(64 * WIDEST - first..) {
            let places = &self.places[symbol as usize * self.stride + top / 64..][..=WORDS];
            // Where a cell equals the one before it on its diagonal.
            let mut level = [0; WORDS];
            let mut carry = false;
            for word in 0..WORDS {
                let same = shifted(places[word], places[word + 1], top % 64);
                let sum;
                (sum, carry) = (same & rises[word]).carrying_add(rises[word], carry);
                level[word] = (sum ^ rises[word]) | same | falls[word];
            }
            for word in 0..WORDS {
                let (more, less) = (falls[word] | !(level[word] | rises[word]), level[word] & rises[word]);
                let below = shifted(level[word], level.get(word + 1).copied().unwrap_or(0), 1);
                (rises[word], falls[word]) = (less | !(below | more), below & more);
            }
            found += (!level[last / 64 % WORDS] >> (last % 64) & 1) as usize;
            if found > width {
                return None;
            }
        }
        Some(found as u32)
    }
}

fn shifted(low: u64, high: u64, by: usize) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> by) as u64
}
