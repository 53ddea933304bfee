//! Tells text that the runs put elsewhere on the page from text that is missing, or that is not there.

use std::ops::Range;

use super::counts::Counts;
use super::unrelated::{NGRAM_LENGTH, ngrams};
use super::voters::Voters;

/// In characters. Two lines that are swapped within this distance are more likely the label's mistake.
const NEAR: usize = 60;
/// The fraction of a passage's n-grams that must be found elsewhere.
const ENOUGH: f64 = 0.7;
/// The most weight of a doubt about moved text. The label's order may be wrong, but accepting the doubt would lose the
/// text or double it.
pub const MOVED_WEIGHT: f64 = -2.0;

/// Whether most of the `supporters` have the label's text in `range` elsewhere, or the label has `proposed` elsewhere.
pub fn is_moved(voters: &Voters, range: &Range<usize>, proposed: &[char], supporters: &[usize]) -> bool {
    let written = &voters.base.chars[range.clone()];
    if written.len().max(proposed.len()) < NGRAM_LENGTH {
        return false;
    }
    let [of_written, of_proposed] = [written, proposed].map(ngrams);
    let label = Occurrences::around(&voters.base.chars, range.clone());
    let runs = voters.runs.iter().filter(|aligned| supporters.contains(&aligned.run));
    let moving = runs.filter(|aligned| {
        let start = aligned.partners[..range.start].iter().flatten().next_back().map_or(0, |before| before + 1);
        let run = Occurrences::around(&aligned.text.chars, start..start + proposed.len());
        run.has_moved(&of_written, &label) || label.has_moved(&of_proposed, &run)
    });
    2 * moving.count() > supporters.len()
}

/// How often a text has each n-gram: in all, and far from one range of it.
struct Occurrences {
    all: Counts<u64>,
    far: Counts<u64>,
}

impl Occurrences {
    fn around(chars: &[char], range: Range<usize>) -> Self {
        let far = [&chars[..range.start.saturating_sub(NEAR)], chars.get(range.end + NEAR..).unwrap_or_default()];
        Self { all: ngrams(chars), far: ngrams(&far.concat()) }
    }

    /// Whether this text has a passage as often as the other, but more often far away. For a line that the other text
    /// repeats the counts prove nothing, since one misread copy would change them.
    fn has_moved(&self, passage: &Counts<u64>, other: &Self) -> bool {
        let is_elsewhere =
            |ngram| self.all.get(ngram) >= other.all.get(ngram) && self.far.get(ngram) > other.far.get(ngram);
        let is_repeated = |ngram| other.all.get(ngram) > passage.get(ngram);
        mostly(passage, is_elsewhere) && !mostly(passage, is_repeated)
    }
}

fn mostly(ngrams: &Counts<u64>, holds: impl Fn(u64) -> bool) -> bool {
    ngrams.iter().filter(|&(ngram, _)| holds(ngram)).count() as f64 > ENOUGH * ngrams.iter().count() as f64
}
