//! An index of character n-grams, for finding a piece of text wherever it was moved.

/// The positions of every n-gram of one length in a text.
pub struct NGrams {
    length: usize,
    /// Fingerprints and positions, sorted.
    entries: Vec<(u64, usize)>,
}

impl NGrams {
    pub fn of(chars: &[char], length: usize) -> Self {
        Self::within(chars, length, |_| true)
    }

    /// Indexes only the n-grams whose first and last positions are `wanted`.
    pub fn within(chars: &[char], length: usize, wanted: impl Fn(usize) -> bool) -> Self {
        let windows = chars.windows(length).enumerate().filter(|&(at, _)| wanted(at) && wanted(at + length - 1));
        let mut entries: Vec<_> = windows.map(|(at, ngram)| (fingerprint(ngram), at)).collect();
        entries.sort_unstable();
        Self { length, entries }
    }

    /// The positions at which an n-gram occurs, starting at `from`.
    pub fn positions(&self, ngram: &[char], from: usize) -> impl Iterator<Item = usize> {
        let key = fingerprint(ngram);
        let first = self.entries.partition_point(|&entry| entry < (key, from));
        self.entries[first..].iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1)
    }

    /// The percentage of the n-grams of `chars` that are in this index.
    pub fn percent_found(&self, chars: &[char]) -> usize {
        let found = chars.windows(self.length).filter(|ngram| self.positions(ngram, 0).next().is_some()).count();
        percent(found, chars.windows(self.length).len())
    }

    /// The positions of the n-grams that also occur earlier.
    pub fn repeats(&self) -> impl Iterator<Item = usize> {
        self.entries.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1)
    }
}

/// A percentage, rounded down. It is 0 if `whole` is 0.
pub fn percent(part: usize, whole: usize) -> usize {
    (part * 100).checked_div(whole).unwrap_or(0)
}

fn fingerprint(ngram: &[char]) -> u64 {
    ngram.iter().fold(0, |sum: u64, &c| (sum ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23))
}
