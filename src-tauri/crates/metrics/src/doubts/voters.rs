//! The runs that vote on a sample, and the weight of each one's vote.

use super::Trust;
use super::aligned_run::AlignedRun;
use super::text::Text;
use crate::comparison::Comparison;
use crate::prediction_fault::ends_in_a_loop;

/// A prediction that is neither empty nor a runaway.
pub struct UsablePrediction<'a> {
    pub run: usize,
    pub text: Text<'a>,
}

/// The predictions that may vote. Empty ones and runaways are left out.
pub fn usable_predictions<'a>(
    predictions: &[Option<&'a str>],
    label: Option<&str>,
    comparison: &Comparison,
) -> Vec<UsablePrediction<'a>> {
    let written = |(run, text): (usize, &Option<&'a str>)| Some((run, text.filter(|text| !text.trim().is_empty())?));
    let mut texts: Vec<(usize, &str)> = predictions.iter().enumerate().filter_map(written).collect();
    let label_length = label.map_or(0, str::len);
    let mut lengths: Vec<usize> = texts.iter().map(|(_, text)| text.len()).collect();
    lengths.sort_unstable();

    // Tables and dumps repeat themselves too, so a loop must also be longer than what does not loop.
    let shortest = if label_length > 0 { label_length } else { lengths.first().copied().unwrap_or(0) };
    let may_loop = |text: &str| text.len() > 3 * shortest + 200 && ends_in_a_loop(text.as_bytes());
    let usual = texts.iter().filter(|(_, text)| !may_loop(text)).map(|(_, text)| text.len()).fold(shortest, usize::max);
    let median = lengths.get(lengths.len().saturating_sub(1) / 2).map_or(0, |&length| length);
    let typical = if lengths.len() == 1 && label_length > 0 { label_length } else { median.max(label_length) };
    let is_far_too_long = |text: &str| text.len() > 10 * typical + 20_000;
    texts.retain(|(_, text)| !(is_far_too_long(text) || text.len() > 2 * usual && may_loop(text)));

    texts.into_iter().map(|(run, text)| UsablePrediction { run, text: Text::new(text, comparison) }).collect()
}

/// A base text, with each usable prediction aligned to it.
pub struct Voters<'a> {
    pub trust: &'a Trust,
    pub base: &'a Text<'a>,
    pub runs: Vec<AlignedRun<'a>>,
    /// The weight of each run's vote, in the order of `runs`. It is below 1 for runs whose errors are correlated.
    pub vote_weights: Vec<f64>,
}

impl<'a> Voters<'a> {
    pub fn new(trust: &'a Trust, base: &'a Text<'a>, usable: &[&'a UsablePrediction<'a>]) -> Self {
        let runs = usable.iter().map(|prediction| AlignedRun::new(prediction.run, base, &prediction.text)).collect();
        let indices: Vec<usize> = usable.iter().map(|prediction| prediction.run).collect();
        Self { trust, base, runs, vote_weights: trust.correlation.vote_weights(&indices) }
    }
}

/// What the base text is, which decides how much evidence an edit to it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseKind {
    /// A label. It is taken to be right unless the runs show otherwise.
    Label,
    /// A consensus that is being revised. It is no likelier to be right than any run.
    Consensus,
}
