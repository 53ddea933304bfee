//! Which predictions have a say on a sample, and how much.

use super::Trust;
use super::counts::Counts;
use super::text::Text;
use super::witness::Witness;
use crate::comparison::Comparison;

/// A prediction that is neither empty nor a runaway.
pub struct Ballot<'a> {
    pub run: usize,
    pub text: Text<'a>,
}

pub fn ballots<'a>(predictions: &[Option<&'a str>], label: Option<&str>, comparison: &Comparison) -> Vec<Ballot<'a>> {
    let written = |(run, text): (usize, &Option<&'a str>)| Some((run, text.filter(|text| !text.trim().is_empty())?));
    let mut texts: Vec<(usize, &str)> = predictions.iter().enumerate().filter_map(written).collect();
    let label_length = label.map_or(0, str::len);
    let mut lengths: Vec<usize> = texts.iter().map(|(_, text)| text.len()).collect();
    lengths.sort_unstable();

    // Tables and dumps repeat themselves too, so a loop must also be longer than what does not loop.
    let shortest = if label_length > 0 { label_length } else { lengths.first().copied().unwrap_or(0) };
    let may_loop = |text: &str| text.len() > 3 * shortest + 200 && ends_in_a_loop(text);
    let usual = texts.iter().filter(|(_, text)| !may_loop(text)).map(|(_, text)| text.len()).fold(shortest, usize::max);
    let median = lengths.get(lengths.len().saturating_sub(1) / 2).map_or(0, |&length| length);
    let typical = if lengths.len() == 1 && label_length > 0 { label_length } else { median.max(label_length) };
    let dwarfs_the_rest = |text: &str| text.len() > 10 * typical + 20_000;
    texts.retain(|(_, text)| !(dwarfs_the_rest(text) || text.len() > 2 * usual && may_loop(text)));

    let ballots = texts.into_iter().map(|(run, text)| Ballot { run, text: Text::new(text, comparison) });
    ballots.collect()
}

fn ends_in_a_loop(text: &str) -> bool {
    let tail = &text.as_bytes()[text.len().saturating_sub(8192)..];
    let stretches: Counts<&[u8]> = tail.windows(8).collect();
    stretches.iter().count() * 3 < tail.len()
}

/// A text, and the runs lined up with it.
pub struct Panel<'a> {
    pub trust: &'a Trust,
    pub judged: &'a Text<'a>,
    pub witnesses: Vec<Witness<'a>>,
    /// The share of one voice that each witness has.
    pub voices: Vec<f64>,
}

impl<'a> Panel<'a> {
    pub fn new(trust: &'a Trust, judged: &'a Text<'a>, ballots: &[&'a Ballot<'a>]) -> Self {
        let witnesses = ballots.iter().map(|ballot| Witness::new(ballot.run, judged, &ballot.text)).collect();
        let runs: Vec<usize> = ballots.iter().map(|ballot| ballot.run).collect();
        Self { trust, judged, witnesses, voices: trust.kinship.voices(&runs) }
    }
}

/// What a text is being held against the runs for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is right unless the runs show otherwise.
    Label,
    /// It is one of the predictions, and has no more claim than the rest.
    Draft,
}
