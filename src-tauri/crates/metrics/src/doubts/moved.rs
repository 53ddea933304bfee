//! Tells text that the runs put elsewhere on the page from text that is missing, or that is not there.

use std::ops::Range;

use super::counts::{Counts, fingerprint};
use super::voters::Voters;

const NGRAM_LENGTH: usize = 4;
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
    let in_label = far_from(&voters.base.chars, range.clone());
    let runs = voters.runs.iter().filter(|aligned| supporters.contains(&aligned.run));
    let moving = runs.filter(|aligned| {
        let start = aligned.partners[..range.start].iter().flatten().next_back().map_or(0, |before| before + 1);
        let in_run = far_from(&aligned.text.chars, start..start + proposed.len());
        // Counting the occurrences keeps a line that the label really repeats, or lacks once, in doubt.
        mostly(&of_written, |ngram| in_run.get(ngram) > in_label.get(ngram))
            || mostly(&of_proposed, |ngram| in_label.get(ngram) > in_run.get(ngram))
    });
    2 * moving.count() > supporters.len()
}

/// The n-grams of a text that are not near a range of it.
fn far_from(chars: &[char], range: Range<usize>) -> Counts<u64> {
    ngrams(&[&chars[..range.start.saturating_sub(NEAR)], chars.get(range.end + NEAR..).unwrap_or_default()].concat())
}

fn ngrams(chars: &[char]) -> Counts<u64> {
    Vec::from_iter(chars.iter().flat_map(|c| c.to_lowercase())).windows(NGRAM_LENGTH).map(fingerprint).collect()
}

fn mostly(ngrams: &Counts<u64>, holds: impl Fn(u64) -> bool) -> bool {
    ngrams.iter().filter(|&(ngram, _)| holds(ngram)).count() as f64 > ENOUGH * ngrams.iter().count() as f64
}
