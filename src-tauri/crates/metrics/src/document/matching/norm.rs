//! A normalised string that is compared with many others, by Myers's bit-parallel edit distance.
//!
//! No library has what the matcher needs: to extend a text and continue, and to search for the closest window.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

#[derive(Clone, Default)]
pub struct Norm {
    pub text: String,
    /// The text's length in code points.
    pub length: usize,
    pattern: OnceCell<Pattern>,
}

/// For each character, a bit for every place where it stands.
#[derive(Clone)]
struct Pattern {
    words: usize,
    /// Where a character's bits start. Those of an absent character start at 0.
    starts: FxHashMap<char, usize>,
    bits: Vec<u64>,
}

/// The last column of the table of distances between a norm and a text that grows.
#[derive(Clone)]
pub struct Scan<'a> {
    pattern: &'a Pattern,
    pattern_length: usize,
    /// The places where the distance rises and falls, going down the column.
    slopes: Vec<(u64, u64)>,
    pub edits: usize,
    pub text_length: usize,
}

pub fn ratio(edits: usize, length: usize) -> f64 {
    if length == 0 { 0.0 } else { edits as f64 / length as f64 }
}

impl Norm {
    pub fn new(text: String) -> Self {
        Self { length: text.chars().count(), text, pattern: OnceCell::new() }
    }

    /// The length in 64-bit words, which is the cost of comparing it with one character.
    pub fn words(&self) -> usize {
        self.length.div_ceil(64)
    }

    pub fn scan(&self) -> Scan<'_> {
        let words = self.words();
        let pattern = self.pattern.get_or_init(|| {
            let mut pattern = Pattern { words, starts: FxHashMap::default(), bits: vec![0; words] };
            for (place, c) in self.text.chars().enumerate() {
                let start = *pattern.starts.entry(c).or_insert(pattern.bits.len());
                pattern.bits.resize(pattern.bits.len().max(start + words), 0);
                pattern.bits[start + place / 64] |= 1 << (place % 64);
            }
            pattern
        });
        Scan { pattern, pattern_length: self.length, slopes: vec![(!0, 0); words], edits: self.length, text_length: 0 }
    }

    pub fn edits(&self, other: &str) -> usize {
        if self.text == other { 0 } else { self.scan().then(other).edits }
    }

    pub fn ned(&self, other: &Norm) -> f64 {
        ratio(self.edits(&other.text), self.length.max(other.length))
    }

    /// Whether some window of `long`, of exactly this length, has an edit distance over the length that is `close`.
    pub fn occurs_in(&self, long: &[char], close: impl Fn(f64) -> bool) -> bool {
        if self.length == 0 || self.length > long.len() {
            return false;
        }
        let Some(allowed) = (0..=self.length).take_while(|&edits| close(ratio(edits, self.length))).last() else {
            return false;
        };
        // No window is closer than the closest substring that ends where it does, nor than its neighbour less two.
        let mut search = self.scan();
        let mut next_possible_end = self.length;
        for (end, &c) in (1..).zip(long) {
            search.step(c, 0);
            if end >= next_possible_end && search.edits <= allowed {
                let mut window = self.scan();
                long[end - self.length..end].iter().for_each(|&c| window.step(c, 1));
                if window.edits <= allowed {
                    return true;
                }
                next_possible_end = end + (window.edits - allowed).div_ceil(2);
            }
        }
        false
    }
}

impl Scan<'_> {
    pub fn then(mut self, text: &str) -> Self {
        text.chars().for_each(|c| self.step(c, 1));
        self
    }

    /// A copy of the scan that has also read a space and `text`.
    pub fn joined(&self, text: &str) -> Self {
        self.clone().then(" ").then(text)
    }

    pub fn longer(&self) -> usize {
        self.pattern_length.max(self.text_length)
    }

    pub fn ned(&self) -> f64 {
        ratio(self.edits, self.longer())
    }

    /// Reads one more character. `skip_cost` is the cost of skipping a character before the norm begins.
    #[inline]
    fn step(&mut self, c: char, skip_cost: u64) {
        let start = self.pattern.starts.get(&c).copied().unwrap_or(0);
        let bits = &self.pattern.bits[start..start + self.pattern.words];
        // How the distance changes from the previous column to this one.
        let (mut gains, mut losses) = (skip_cost << 63, 0);
        for ((rises, falls), &equal) in self.slopes.iter_mut().zip(bits) {
            let (gain_above, loss_above) = (gains >> 63, losses >> 63);
            let vertical = equal | *falls;
            let equal = equal | loss_above;
            let horizontal = ((equal & *rises).wrapping_add(*rises) ^ *rises) | equal;
            (gains, losses) = (*falls | !(horizontal | *rises), *rises & horizontal);
            let (gained, lost) = (gains << 1 | gain_above, losses << 1 | loss_above);
            (*rises, *falls) = (lost | !(vertical | gained), gained & vertical);
        }
        let last = (self.pattern_length + 63) % 64;
        self.edits = self.edits + (gains >> last & 1) as usize - (losses >> last & 1) as usize;
        self.text_length += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distance::edits;

    #[test]
    fn long_cuts_with_a_few_slips_are_as_far_as_the_textbook_table_says() {
        for (ours, theirs, expected) in crate::textbook::cut_pairs(500) {
            let [ours, theirs] = [ours, theirs].map(String::from_iter);
            assert_eq!(super::super::record::distance(&ours, &theirs).0, expected);
            assert_eq!(Norm::new(ours).edits(&theirs), expected);
        }
    }

    #[test]
    fn distances_and_windows_equal_the_plain_computation() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut letters =
                |most| -> Vec<char> { (0..rng.usize(0..most)).map(|_| ['a', 'b', '配'][rng.usize(0..3)]).collect() };
            let short = letters(140);
            let long = letters(200);
            let norm = Norm::new(short.iter().collect());
            assert_eq!(norm.edits(&String::from_iter(&long)), edits(&short, &long) as usize);
            if short.is_empty() {
                continue;
            }
            let best = long.windows(short.len()).map(|window| edits(&short, window)).min();
            let best = best.map(|best| ratio(best as usize, short.len()));
            assert_eq!(norm.occurs_in(&long, |found| found <= best.unwrap_or(1.0)), best.is_some());
            assert!(!norm.occurs_in(&long, |found| found < best.unwrap_or(1.0)));
        }
    }
}
