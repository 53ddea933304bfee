//! Labels made from predictions alone.

use super::counts::Counts;
use super::panel::{Ballot, Panel, Standing, ballots};
use super::scales::Scales;
use super::splice::apply;
use super::text::{Text, similarity, width};
use super::witness::size;
use super::{SampleTexts, Trust, Vote, edits, indentation, misreading, spacing, with_composed};
use crate::canonical::composed;
use crate::distance::normalise;

impl Trust {
    /// Picks the prediction with the highest mean similarity to the others. None with fewer than two.
    ///
    /// Empty and runaway predictions abstain. If that leaves fewer than two, the confidence is 0.
    pub fn vote_whole(&self, predictions: &[Option<&str>]) -> Option<Vote> {
        self.vote(predictions, |_, ballots| {
            let folded =
                |ballot: &Ballot| normalise(&self.comparison.fold(&normalise(ballot.text.source))).chars().collect();
            let texts: Vec<Vec<char>> = ballots.iter().map(folded).collect();
            let (winner, confidence) = most_central(&texts, &vec![1.0; texts.len()], false);
            Vote { text: ballots[winner].text.source.into(), confidence }
        })
    }

    /// Votes span by span. None with fewer than two predictions, and abstentions as in [`Self::vote_whole`].
    pub fn vote_by_spans(&self, predictions: &[Option<&str>]) -> Option<Vote> {
        self.vote(predictions, |predictions, ballots| self.merge(predictions, &ballots.iter().collect::<Vec<_>>()))
    }

    fn vote(&self, predictions: &[Option<&str>], decide: impl Fn(&[Option<&str>], &[Ballot]) -> Vote) -> Option<Vote> {
        predictions.iter().flatten().nth(1)?;
        let vote = with_composed(&[SampleTexts { label: None, predictions: predictions.to_vec() }], |readings| {
            let ballots = ballots(&readings[0].predictions, None, &self.comparison);
            let unopposed =
                || Vote { text: ballots.first().map_or("", |ballot| ballot.text.source).into(), confidence: 0.0 };
            if ballots.len() < 2 { unopposed() } else { decide(&readings[0].predictions, &ballots) }
        });
        // A text that a run wrote keeps that run's bytes.
        let mut written = predictions.iter().flatten().flat_map(|text| [*text, text.trim_end()]);
        let written = written.find(|text| composed(text) == vote.text);
        Some(Vote { text: written.map_or(vote.text, str::to_owned), ..vote })
    }

    /// Starts from the most central ballot and corrects its ink, then its spacing, then its indentation.
    pub(super) fn merge(&self, predictions: &[Option<&str>], ballots: &[&Ballot]) -> Vote {
        let voices = self.kinship.voices(&ballots.iter().map(|ballot| ballot.run).collect::<Vec<_>>());
        let say =
            |(ballot, voice): (&&Ballot, &f64)| voice / misreading::slip_rate(&self.habits(ballot.run).ink).sqrt();
        let says: Vec<f64> = ballots.iter().zip(&voices).map(say).collect();
        let inks: Vec<&[char]> = ballots.iter().map(|ballot| &ballot.text.ink[..]).collect();
        let mut text = ballots[most_central(&inks, &says, true).0].text.source.to_owned();
        let mut revise = |step: &mut dyn FnMut(&Panel) -> String| {
            let draft = Text::new(&text, &self.comparison);
            let revised = step(&Panel::new(self, &draft, ballots));
            std::mem::replace(&mut text, revised) != text
        };
        let mut at_risk = 0.0;
        // Of two edits that touch, the second has to wait for another round.
        for _ in 0..2 {
            let is_changed = revise(&mut |panel| {
                let mut edits = edits::find(panel, &mut Scales::new(panel, predictions, Standing::Draft), |_| true);
                at_risk = edits.iter().map(|edit| risk(edit.weight, size(&edit.change))).sum();
                edits.retain(|edit| edit.weight > 0.0);
                edits::made(panel, &edits)
            });
            if !is_changed {
                break;
            }
        }
        revise(&mut |panel| {
            let doubts = spacing::find(panel, Standing::Draft, |_| true);
            at_risk += doubts.iter().map(|doubt| risk(doubt.weight, 1)).sum::<f64>();
            let won = doubts.into_iter().filter(|doubt| doubt.weight > 0.0);
            apply(panel.judged.source, won.map(|doubt| (doubt.span, doubt.alternative)))
        });
        revise(&mut with_voted_indentation);

        let ink = Text::new(&text, &self.comparison).ink;
        let agreement = inks.iter().zip(&says).map(|(read, say)| say * similarity(&ink, read)).sum::<f64>()
            / says.iter().sum::<f64>();
        let certainty = 1.0 - (at_risk / ink.len().max(1) as f64).min(1.0);
        // Runs that all lose indentation agree on it perfectly.
        let is_flat = text.trim().contains('\n') && !text.lines().any(|line| line.starts_with([' ', '\t']));
        let lost = if is_flat && !self.comparison.rules.spacing { self.indent_share } else { 0.0 };
        Vote { text: text.trim_end().into(), confidence: (agreement.sqrt() * certainty * (1.0 - lost)).clamp(0.0, 1.0) }
    }
}

/// The first of the texts with the highest weighted mean similarity to the others, and that mean.
fn most_central(texts: &[impl AsRef<[char]>], weights: &[f64], counts_itself: bool) -> (usize, f64) {
    let own = |weight: &f64| if counts_itself { [*weight; 2] } else { [0.0; 2] };
    let mut sums: Vec<[f64; 2]> = weights.iter().map(own).collect();
    for one in 0..texts.len() {
        for other in 0..one {
            let alike = similarity(texts[one].as_ref(), texts[other].as_ref());
            for (to, from) in [(one, other), (other, one)] {
                sums[to] = [sums[to][0] + weights[from] * alike, sums[to][1] + weights[from]];
            }
        }
    }
    let means = sums.iter().map(|[sum, weight]| sum / weight).enumerate();
    means.fold((0, 0.0), |best, mean| if mean.1 > best.1 + 1e-12 { mean } else { best })
}

/// The characters that a choice with these log odds is expected to get wrong. Runs are less independent than the
/// odds take them to be.
fn risk(weight: f64, characters: usize) -> f64 {
    characters as f64 / (1.0 + (weight.abs() / 3.0).exp())
}

/// Runs lose indentation far more often than they invent it, so only those that show some have a say.
fn with_voted_indentation(panel: &Panel) -> String {
    let lines = indentation::lines(panel.judged);
    let mut keepers: Vec<(f64, Vec<Option<usize>>)> = Vec::new();
    for (witness, voice) in panel.witnesses.iter().zip(&panel.voices) {
        let depth = |line: &indentation::Line| Some(width(witness.text.indent(witness.line_at(line.start)?)));
        let depths: Vec<Option<usize>> = lines.iter().map(depth).collect();
        let say = voice * indentation::accuracy(&panel.trust.habits(witness.run).indents);
        if depths.iter().flatten().any(|&depth| depth > 0) {
            keepers.push((say, depths));
        }
    }
    if keepers.is_empty() {
        return panel.judged.source.into();
    }
    let mut depths: Vec<usize> = Vec::new();
    for index in 0..lines.len() {
        let backing = |depth: &usize| {
            keepers.iter().filter(|keeper| keeper.1[index] == Some(*depth)).map(|keeper| keeper.0).sum::<f64>()
        };
        let read = keepers.iter().filter_map(|keeper| keeper.1[index]);
        depths.push(
            read.max_by(|one, other| backing(one).total_cmp(&backing(other))).or(depths.last().copied()).unwrap_or(0),
        );
    }
    // Depths that were measured in pixels scatter by a column around the true one.
    let levels: Counts<usize> = depths.iter().copied().collect();
    let appeal = |depth: usize| (depth.is_multiple_of(4), levels.get(depth) as usize);
    let settled = |depth: usize| {
        [depth + 1, depth.saturating_sub(1), depth].into_iter().max_by_key(|&near| appeal(near)).unwrap_or(depth)
    };
    let indents = lines
        .iter()
        .zip(&depths)
        .map(|(line, &depth)| (line, settled(depth)))
        .filter(|(line, depth)| line.depth != *depth);
    apply(
        panel.judged.source,
        indents.map(|(line, depth)| {
            (panel.judged.indent_bytes(line.start), indentation::indent_like(panel.judged, depth))
        }),
    )
}
