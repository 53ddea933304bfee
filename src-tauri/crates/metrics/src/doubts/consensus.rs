//! Consensus labels: voting one text from several runs' predictions, with no label to go by.

use super::aligned_run::size;
use super::counts::Counts;
use super::scorer::EditScorer;
use super::splice::apply;
use super::text::{Text, similarity, width};
use super::voters::{BaseKind, UsablePrediction, Voters, usable_predictions};
use super::{SampleTexts, Trust, Vote, edits, indentation, misreading, spacing, with_composed};
use crate::canonical::composed;
use crate::distance::normalise;
use crate::medoid::medoid;

impl Trust {
    /// Picks the prediction with the highest mean similarity to the others. None with fewer than two.
    ///
    /// Empty and runaway predictions abstain. If that leaves fewer than two, the confidence is 0.
    pub fn vote_whole(&self, predictions: &[Option<&str>]) -> Option<Vote> {
        self.vote(predictions, |_, usable| {
            let folded = |prediction: &UsablePrediction| {
                normalise(&self.comparison.fold(&normalise(prediction.text.source))).chars().collect()
            };
            let texts: Vec<Vec<char>> = usable.iter().map(folded).collect();
            let (winner, confidence) = most_central(&texts, &vec![1.0; texts.len()], false);
            Vote { text: usable[winner].text.source.into(), confidence }
        })
    }

    /// Votes span by span. None with fewer than two predictions, and abstentions as in [`Self::vote_whole`].
    pub fn vote_by_spans(&self, predictions: &[Option<&str>]) -> Option<Vote> {
        self.vote(predictions, |predictions, usable| self.consensus_of(predictions, &usable.iter().collect::<Vec<_>>()))
    }

    fn vote(
        &self,
        predictions: &[Option<&str>],
        decide: impl Fn(&[Option<&str>], &[UsablePrediction]) -> Vote,
    ) -> Option<Vote> {
        if predictions.iter().flatten().count() < 2 {
            return None;
        }
        let vote = with_composed(&[SampleTexts { label: None, predictions: predictions.to_vec() }], |samples| {
            let usable = usable_predictions(&samples[0].predictions, None, &self.comparison);
            let unopposed = || Vote {
                text: usable.first().map_or("", |prediction| prediction.text.source).into(),
                confidence: 0.0,
            };
            if usable.len() < 2 { unopposed() } else { decide(&samples[0].predictions, &usable) }
        });
        // If a run wrote exactly the voted text, keep that run's bytes, whichever Unicode form they are in.
        let mut written = predictions.iter().flatten().flat_map(|text| [*text, text.trim_end()]);
        let written = written.find(|text| composed(text) == vote.text);
        Some(Vote { text: written.map_or(vote.text, str::to_owned), ..vote })
    }

    /// Votes a text span by span. It starts from the most central prediction, and corrects its visible characters, then
    /// its spacing, then its indentation.
    pub(super) fn consensus_of(&self, predictions: &[Option<&str>], usable: &[&UsablePrediction]) -> Vote {
        let vote_weights =
            self.correlation.vote_weights(&usable.iter().map(|prediction| prediction.run).collect::<Vec<_>>());
        let influence = |(prediction, vote_weight): (&&UsablePrediction, &f64)| {
            vote_weight / misreading::slip_rate(&self.profile(prediction.run).chars).sqrt()
        };
        let influences: Vec<f64> = usable.iter().zip(&vote_weights).map(influence).collect();
        let visible: Vec<&[char]> = usable.iter().map(|prediction| &prediction.text.chars[..]).collect();
        let mut text = usable[most_central(&visible, &influences, true).0].text.source.to_owned();
        let mut revise = |step: &mut dyn FnMut(&Voters) -> String| {
            let consensus = Text::new(&text, &self.comparison);
            let revised = step(&Voters::new(self, &consensus, usable));
            std::mem::replace(&mut text, revised) != text
        };
        let mut expected_errors = 0.0;
        // Of two edits that touch, the second has to wait for another round.
        for _ in 0..2 {
            let is_changed = revise(&mut |voters| {
                let mut edits =
                    edits::find(voters, &mut EditScorer::new(voters, predictions, BaseKind::Consensus), |_| true);
                expected_errors = edits.iter().map(|edit| expected_wrong(edit.weight, size(&edit.change))).sum();
                edits.retain(|edit| edit.weight > 0.0);
                edits::apply_all(voters, &edits)
            });
            if !is_changed {
                break;
            }
        }
        revise(&mut |voters| {
            let doubts = spacing::find(voters, BaseKind::Consensus, |_| true);
            expected_errors += doubts.iter().map(|doubt| expected_wrong(doubt.weight, 1)).sum::<f64>();
            let won = doubts.into_iter().filter(|doubt| doubt.weight > 0.0);
            apply(voters.base.source, won.map(|doubt| (doubt.span, doubt.alternative)))
        });
        revise(&mut with_voted_indentation);

        let voted_chars = Text::new(&text, &self.comparison).chars;
        let similarities = visible.iter().map(|read| similarity(&voted_chars, read));
        let weighted: f64 = similarities.zip(&influences).map(|(alike, influence)| influence * alike).sum();
        let agreement = weighted / influences.iter().sum::<f64>();
        let certainty = 1.0 - (expected_errors / voted_chars.len().max(1) as f64).min(1.0);
        // Runs that all lose indentation agree on it perfectly, so a text with none is less certain than it seems.
        let is_flat = text.trim().contains('\n') && !text.lines().any(|line| line.starts_with([' ', '\t']));
        let lost = if is_flat && !self.comparison.rules.spacing { self.indent_fraction } else { 0.0 };
        Vote { text: text.trim_end().into(), confidence: (agreement.sqrt() * certainty * (1.0 - lost)).clamp(0.0, 1.0) }
    }
}

/// The first of the texts with the highest weighted mean similarity to the others, and that mean.
fn most_central(texts: &[impl AsRef<[char]>], weights: &[f64], counts_itself: bool) -> (usize, f64) {
    medoid(weights, counts_itself, |one, other| similarity(texts[one].as_ref(), texts[other].as_ref()))
}

/// How many characters a choice with these log odds is expected to get wrong. The odds are damped, since runs are less
/// independent than they assume.
fn expected_wrong(weight: f64, characters: usize) -> f64 {
    characters as f64 / (1.0 + (weight.abs() / 3.0).exp())
}

/// The base with each line's indentation voted on. Runs lose indentation far more often than they invent it, so only
/// those that show some take part.
fn with_voted_indentation(voters: &Voters) -> String {
    let lines = indentation::lines(voters.base);
    let mut indenting: Vec<(f64, Vec<Option<usize>>)> = Vec::new();
    for (aligned, vote_weight) in voters.runs.iter().zip(&voters.vote_weights) {
        let depth = |line: &indentation::Line| Some(width(aligned.text.indent(aligned.line_at(line.start)?)));
        let depths: Vec<Option<usize>> = lines.iter().map(depth).collect();
        let influence = vote_weight * indentation::accuracy(&voters.trust.profile(aligned.run).indents);
        if depths.iter().flatten().any(|&depth| depth > 0) {
            indenting.push((influence, depths));
        }
    }
    if indenting.is_empty() {
        return voters.base.source.into();
    }
    let mut depths: Vec<usize> = Vec::new();
    for index in 0..lines.len() {
        let backing = |depth: &usize| {
            let agreeing = indenting.iter().filter(|(_, read)| read[index] == Some(*depth));
            agreeing.map(|&(influence, _)| influence).sum::<f64>()
        };
        let read = indenting.iter().filter_map(|(_, read)| read[index]);
        depths.push(
            read.max_by(|one, other| backing(one).total_cmp(&backing(other))).or(depths.last().copied()).unwrap_or(0),
        );
    }
    // Depths that were measured in pixels can be a column off, so each is snapped to a more usual one beside it.
    let levels: Counts<usize> = depths.iter().copied().collect();
    let preference = |depth: usize| (depth.is_multiple_of(4), levels.get(depth) as usize);
    let snapped = |depth: usize| {
        [depth + 1, depth.saturating_sub(1), depth].into_iter().max_by_key(|&near| preference(near)).unwrap_or(depth)
    };
    let indents = lines
        .iter()
        .zip(&depths)
        .map(|(line, &depth)| (line, snapped(depth)))
        .filter(|(line, depth)| line.depth != *depth);
    apply(
        voters.base.source,
        indents
            .map(|(line, depth)| (voters.base.indent_bytes(line.start), indentation::indent_like(voters.base, depth))),
    )
}
