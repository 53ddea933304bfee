//! Scores one edit to the visible characters, from what the runs read there, how usual the result is, and how often
//! labels are wrong.

use std::ops::Range;

use super::aligned_run::{AlignedRun, is_passage};
use super::assessor::Assessment;
use super::language::SampleModel;
use super::misreading::{Channel, passage_information, support};
use super::omissions::Place;
use super::text::{Text, distance, information};
use super::voters::{BaseKind, Voters};
use crate::align::Change;

/// Characters on either side that are compared along with an edit, as each run may place it a little differently.
pub const MARGIN: usize = 1;
/// The longest window around a slip in which a run's reading counts. A run that differs over more gives no evidence.
const WIDEST_WINDOW: usize = 20;

/// Log odds that a label is wrong at a given character, before anything is read.
const PRIOR_LOG_ODDS: f64 = -8.0;
/// Damps the language model, which is small and overconfident.
const LANGUAGE_FACTOR: f64 = 0.7;
/// Damps the runs' evidence, since even unrelated runs find the same places hard.
const EVIDENCE_FACTOR: f64 = 0.8;

pub struct EditScorer<'a> {
    voters: &'a Voters<'a>,
    base_kind: BaseKind,
    language: SampleModel<'a>,
    channels: Vec<Channel<'a>>,
}

pub struct EditScore {
    /// Log odds that the edit is right.
    pub weight: f64,
    /// How much of what the runs read the edit explains. Unlike the weight, this keeps growing with the edit's length.
    pub gain: f64,
}

impl<'a> EditScorer<'a> {
    pub fn new(voters: &'a Voters<'a>, predictions: &[Option<&str>], base_kind: BaseKind) -> Self {
        let channel =
            |aligned: &AlignedRun| Channel::new(&voters.trust.profile(aligned.run).chars, voters.base, aligned);
        let language = voters.trust.language.with(predictions, &voters.base.chars);
        Self { voters, base_kind, language, channels: voters.runs.iter().map(channel).collect() }
    }

    /// Scores a change from the base to `source`. None if the base is a label and the runs' evidence does not favour
    /// the change.
    pub fn score(&mut self, source: &Text, change: &Change) -> Option<EditScore> {
        let Voters { trust, base, .. } = self.voters;
        let (written, proposed) = (&base.chars[change.left.clone()], &source.chars[change.right.clone()]);
        let (evidence, explained) = self.evidence(change, proposed);
        if self.base_kind == BaseKind::Label && evidence <= 0.0 {
            return None;
        }
        let fluency = if is_passage(change) { 0.0 } else { self.language.log_ratio(&change.left, proposed) };
        let content = if is_passage(change) { passage_information } else { information };
        let weight = match self.base_kind {
            BaseKind::Consensus => evidence + fluency + content(written) - content(proposed),
            BaseKind::Label => {
                let weight = prior(written, proposed, content)
                    + LANGUAGE_FACTOR * fluency
                    + trust.correlation.discount(EVIDENCE_FACTOR * evidence, written, proposed);
                Place::of(base, source, change).map_or(weight, |place| weight.min(trust.omissions.ceiling(place)))
            }
        };
        Some(EditScore { weight, gain: explained + fluency + information(written) - information(proposed) })
    }

    /// The parts of the weight of a change to a label, whether or not the runs favour it.
    pub fn assess(&mut self, range: Range<usize>, proposed: &[char]) -> Assessment {
        let voters = self.voters;
        let written = &voters.base.chars[range.clone()];
        let change = Change { left: range, right: 0..proposed.len() };
        let evidence = EVIDENCE_FACTOR * self.evidence(&change, proposed).0;
        // The language model would charge for every letter of a new word, which the prior does not.
        let is_slip = written.len().max(proposed.len()) <= 3;
        Assessment {
            prior: prior(written, proposed, passage_information),
            fluency: if is_slip { LANGUAGE_FACTOR * self.language.log_ratio(&change.left, proposed) } else { 0.0 },
            runs: if evidence > 0.0 {
                voters.trust.correlation.discount(evidence, written, proposed)
            } else {
                evidence
            },
            voters: supporting_runs(voters, &change.left, proposed),
            of: voters.runs.len(),
        }
    }

    /// The log likelihood ratio, summed over the weighted runs. The second value counts a passage character by
    /// character.
    fn evidence(&mut self, change: &Change, proposed: &[char]) -> (f64, f64) {
        let voters = self.voters;
        let mut evidence = 0.0;
        let mut explained = 0.0;
        let out = &voters.base.chars[change.left.clone()];
        let edits = if is_passage(change) { distance(out, proposed) } else { 0 };
        for ((aligned, channel), vote_weight) in voters.runs.iter().zip(&mut self.channels).zip(&voters.vote_weights) {
            let (written, edited, read) = windows(voters, aligned, &change.left, proposed);
            if is_passage(change) {
                let support = support(written, &edited, read, edits);
                evidence += vote_weight * channel.passage_log_ratio(support, out, proposed);
                explained += vote_weight * support * edits as f64 * channel.cost_of_a_slip();
            } else if written.len().max(read.len()) <= WIDEST_WINDOW {
                let log_ratio = vote_weight * channel.log_ratio(written, &edited, read);
                evidence += log_ratio;
                explained += log_ratio;
            }
        }
        (evidence, explained)
    }
}

/// Log odds that a label has `written` where it should have `proposed`, before anything is read.
fn prior(written: &[char], proposed: &[char], content: fn(&[char]) -> f64) -> f64 {
    // Swapping two characters adds no new ones, so it has no cost in information.
    let is_swap = written.len() == 2 && written.iter().eq(proposed.iter().rev());
    PRIOR_LOG_ODDS - if is_swap { 0.0 } else { content(proposed) }
}

/// The runs that read `proposed` in place of `span`. They may slip within a long passage.
pub fn supporting_runs(voters: &Voters, span: &Range<usize>, proposed: &[char]) -> Vec<usize> {
    let enough = if span.len().max(proposed.len()) > 3 { 0.6 } else { 1.0 };
    let edits = distance(&voters.base.chars[span.clone()], proposed);
    let agrees = |aligned: &&AlignedRun| {
        let (written, edited, read) = windows(voters, aligned, span, proposed);
        support(written, &edited, read, edits) >= enough
    };
    voters.runs.iter().filter(agrees).map(|aligned| aligned.run).collect()
}

/// How many runs read a span, and what is next to it, as the base has it.
pub fn confirming_runs(voters: &Voters, span: &Range<usize>) -> usize {
    let confirms = |aligned: &&AlignedRun| {
        let (written, _, read) = windows(voters, aligned, span, &[]);
        written == read
    };
    voters.runs.iter().filter(confirms).count()
}

/// The window around an edit in three forms: as the base has it, as it would be after the edit, and as the run read it.
fn windows<'a>(
    voters: &'a Voters,
    aligned: &'a AlignedRun,
    span: &Range<usize>,
    proposed: &[char],
) -> (&'a [char], Vec<char>, &'a [char]) {
    let window = aligned.around(span, MARGIN);
    let chars = &voters.base.chars;
    let edited = [&chars[window.left.start..span.start], proposed, &chars[span.end..window.left.end]].concat();
    (&chars[window.left], edited, &aligned.text.chars[window.right])
}
