//! Short runs of characters, for finding text wherever it is.

/// Where each run of a fixed length occurs.
pub struct Grams {
    length: usize,
    /// Fingerprints and positions, sorted.
    entries: Vec<(u64, usize)>,
}

impl Grams {
    pub fn of(chars: &[char], length: usize) -> Self {
        Self::within(chars, length, |_| true)
    }

    /// Of the runs whose first and last positions are `wanted`.
    pub fn within(chars: &[char], length: usize, wanted: impl Fn(usize) -> bool) -> Self {
        let runs = chars.windows(length).enumerate().filter(|&(at, _)| wanted(at) && wanted(at + length - 1));
        let mut entries: Vec<_> = runs.map(|(at, run)| (fingerprint(run), at)).collect();
        entries.sort_unstable();
        Self { length, entries }
    }

    /// Where a run occurs, from the position `from` on.
    pub fn positions(&self, run: &[char], from: usize) -> impl Iterator<Item = usize> {
        let key = fingerprint(run);
        let first = self.entries.partition_point(|&entry| entry < (key, from));
        self.entries[first..].iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1)
    }

    /// The percentage of the runs of `chars` that occur here.
    pub fn share_of(&self, chars: &[char]) -> usize {
        let found = chars.windows(self.length).filter(|run| self.positions(run, 0).next().is_some()).count();
        percent(found, chars.windows(self.length).len())
    }

    /// The positions of runs that have occurred before.
    pub fn repeats(&self) -> impl Iterator<Item = usize> {
        self.entries.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1)
    }
}

/// Rounded down, and 0 of nothing.
pub fn percent(part: usize, whole: usize) -> usize {
    (part * 100).checked_div(whole).unwrap_or(0)
}

fn fingerprint(run: &[char]) -> u64 {
    run.iter().fold(0, |sum: u64, &c| (sum ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23))
}
