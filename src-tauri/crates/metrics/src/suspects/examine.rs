//! Gathers the doubts about one label, from the runs and from lint.

use std::cell::LazyCell;

use super::edits::{self, Edit};
use super::panel::{Ballot, Panel, Standing, ballots};
use super::splice::{splice, widen_to_words};
use super::text::Text;
use super::unrelated::{Relation, relate};
use super::witness::{Witness, size};
use super::{Doubt, DoubtKind, FAINTEST, Reading, STRONG, Trust, indentation, lint, spacing};

/// What a lint finding loses for each voice that read the same as the label. Two outweigh most findings.
const CONFIRMATION: f64 = 3.5;

impl Trust {
    /// In the label's order, and never overlapping. Empty without a label.
    pub fn examine(&self, reading: &Reading) -> Vec<Doubt> {
        let Some(label) = reading.label else { return Vec::new() };
        let text = Text::new(label, &self.comparison);
        let ballots = ballots(&reading.predictions, Some(label), &self.comparison);
        let voices = self.kinship.voices(&ballots.iter().map(|ballot| ballot.run).collect::<Vec<_>>());
        let related = match relate(&text, &ballots, &voices) {
            Relation::Related(related) => related,
            Relation::Unrelated(agreeing, weight) => {
                let vote = self.merge(&reading.predictions, &ballots.iter().collect::<Vec<_>>());
                let doubt =
                    Doubt::new(DoubtKind::Unrelated, 0..label.len(), text.with_own_line_ends(&vote.text), weight);
                return vec![Doubt {
                    voters: agreeing.iter().map(|ballot| ballot.run).collect(),
                    of: ballots.len(),
                    ..doubt
                }];
            }
        };
        let panel = Panel::new(self, &text, &related);
        let mut doubts = ink_doubts(&panel, reading, &related);
        if !self.comparison.rules.spacing {
            doubts.extend(spacing::find(&panel, Standing::Label));
            doubts.extend(indentation::find(&panel));
        }
        let mut doubts = with_lint(doubts, &panel);
        widen_to_words(&mut doubts, label);
        doubts
    }
}

fn ink_doubts(panel: &Panel, reading: &Reading, ballots: &[&Ballot]) -> Vec<Doubt> {
    let (trust, label) = (panel.trust, panel.judged);
    let vote = LazyCell::new(|| trust.merge(&reading.predictions, ballots).text);
    let voted = LazyCell::new(|| Text::new(&vote, &trust.comparison));
    let consensus = LazyCell::new(|| Witness::new(0, label, &voted));
    let doubt = |edit: Edit| {
        let (mut witness, mut change) = (tidiest_source(panel, &edit), edit.change.clone());
        change.right = witness
            .changes
            .iter()
            .find(|own| {
                own.left == change.left
                    && own.right.len() == change.right.len()
                    && !std::ptr::eq(witness, &panel.witnesses[edit.source])
            })
            .map_or(change.right, |own| own.right.clone());
        // Any one run may slip within a passage, or not know its indentation.
        if change.right.len() > 3 && edit.weight > STRONG {
            let overlapping = consensus.around(&change.left, 0);
            let nearby = consensus
                .changes
                .iter()
                .filter(|other| other.left.start <= change.left.end + 3 && change.left.start <= other.left.end + 3);
            let best = nearby
                .max_by_key(|other| size(other))
                .filter(|other| other.left.len().abs_diff(change.left.len()) <= 3)
                .cloned()
                .unwrap_or(overlapping);
            if size(&best).abs_diff(size(&change)) * 3 <= size(&change) {
                (witness, change) = (&consensus, best);
            }
        }
        let (span, alternative) = splice(label, witness, &change);
        let reads_on = change.left.end == label.len() && change.right.len() > change.left.len() + 3;
        let voters = edits::voters(panel, &change.left, &witness.text.ink[change.right.clone()]);
        let kind = if reads_on { DoubtKind::CutShort } else { DoubtKind::Text };
        Doubt::new(kind, span, alternative, edit.weight).backed(voters, panel)
    };
    let language = trust.language.with(&reading.predictions, &label.ink);
    edits::find(panel, &language, Standing::Label).into_iter().map(doubt).collect()
}

/// Of the witnesses that make the very same edit, the one whose spacing is most often right.
fn tidiest_source<'a>(panel: &'a Panel, edit: &Edit) -> &'a Witness<'a> {
    let source = &panel.witnesses[edit.source];
    let proposed = &source.text.ink[edit.change.right.clone()];
    let makes_it = |witness: &&Witness| {
        witness
            .changes
            .iter()
            .any(|own| own.left == edit.change.left && witness.text.ink[own.right.clone()] == *proposed)
    };
    let accuracy = |witness: &Witness| spacing::accuracy(&panel.trust.habits(witness.run).gaps);
    panel
        .witnesses
        .iter()
        .filter(makes_it)
        .max_by(|one, other| accuracy(one).total_cmp(&accuracy(other)))
        .unwrap_or(source)
}

/// Adds the lint findings, and settles overlaps: lint names the fault better, and the runs add their weight to it.
fn with_lint(mut doubts: Vec<Doubt>, panel: &Panel) -> Vec<Doubt> {
    let label = panel.judged;
    for mut finding in lint::find(label.source, &panel.trust.comparison) {
        let (ink, written) = (label.ink_within(&finding.span), &label.source[finding.span.clone()]);
        let confirms = |witness: &Witness| match finding.kind {
            _ if !ink.is_empty() => witness.partners[ink.clone()].iter().flatten().count() * 10 >= ink.len() * 9,
            DoubtKind::MixedIndentation => false,
            _ => witness.text.source.contains(written),
        };
        let confirming = panel.witnesses.iter().zip(&panel.voices).filter(|(witness, _)| confirms(witness));
        finding.weight -= CONFIRMATION * confirming.map(|(_, voice)| voice).sum::<f64>();
        if panel.trust.conventions.contains(&finding.kind) {
            finding.weight = finding.weight.min(FAINTEST / 2.0);
            doubts.retain(|doubt| !overlap(doubt, &finding));
        }
        let proposed = Text::new(&finding.alternative, &panel.trust.comparison).ink;
        let voters = if ink.is_empty() { Vec::new() } else { edits::voters(panel, &ink, &proposed) };
        let fixed = |doubt: &Doubt| {
            Text::new(
                &super::splice::apply(label.source, [(doubt.span.clone(), doubt.alternative.clone())]),
                &panel.trust.comparison,
            )
            .ink
        };
        let seconds =
            |doubt: &&Doubt| overlap(doubt, &finding) && (!voters.is_empty() || fixed(doubt) == fixed(&finding));
        let seconded = doubts.iter().filter(seconds).map(|doubt| doubt.weight + 1.0).fold(finding.weight, f64::max);
        if seconded > FAINTEST {
            doubts.push(Doubt::new(finding.kind, finding.span, finding.alternative, seconded).backed(voters, panel));
        }
    }
    doubts.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let mut kept: Vec<Doubt> = Vec::new();
    for doubt in doubts {
        let next =
            kept.partition_point(|other| (other.span.start, other.span.end) < (doubt.span.start, doubt.span.end));
        if !kept[next.saturating_sub(1)..].iter().take(2).any(|other| overlap(other, &doubt)) {
            kept.insert(next, doubt);
        }
    }
    kept
}

/// An insertion also clashes with a span that it only touches, as either could go first.
fn overlap(one: &Doubt, other: &Doubt) -> bool {
    let (start, end) = (one.span.start.max(other.span.start), one.span.end.min(other.span.end));
    start < end || start == end && (one.span.is_empty() || other.span.is_empty())
}
