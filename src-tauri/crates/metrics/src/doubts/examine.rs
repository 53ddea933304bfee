//! Gathers the doubts about one label, from the runs and from lint.

use super::attesting::{Transcripts, attested};
use super::edits::{self, Edit};
use super::panel::{Ballot, Panel, Standing, ballots};
use super::rewording::{Wording, reword};
use super::scales::{Scales, voters};
use super::splice::{apply, widen_to_words};
use super::text::{Text, distance};
use super::unrelated::{Relation, relate};
use super::witness::Witness;
use super::{Doubt, DoubtKind, FAINTEST, STRONG, SampleTexts, Trust, indentation, lint, spacing, with_composed};
use crate::canonical::Composed;

/// What a lint finding loses for each voice that read the same as the label. Two outweigh most findings.
const CONFIRMATION: f64 = 3.5;

impl Trust {
    /// In the label's order, and never overlapping. Empty without a label.
    pub fn examine(&self, reading: &SampleTexts) -> Vec<Doubt> {
        let Some(label) = reading.label.map(Composed::new) else { return Vec::new() };
        let mut doubts =
            with_composed(std::slice::from_ref(reading), |readings| self.doubts(label.text(), &readings[0]));
        for doubt in &mut doubts {
            let (span, alternative) = label.replacement(doubt.span.clone(), &doubt.alternative);
            (doubt.span, doubt.alternative) = (span, label.in_source_form(alternative));
        }
        // Two doubts on one letter's accents have each become the whole letter.
        doubts.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        doubts
    }

    /// Of composed texts.
    fn doubts(&self, label: &str, reading: &SampleTexts) -> Vec<Doubt> {
        let text = Text::new(label, &self.comparison);
        let ballots = ballots(&reading.predictions, Some(label), &self.comparison);
        let voices = self.kinship.voices(&ballots.iter().map(|ballot| ballot.run).collect::<Vec<_>>());
        let transcripts = Transcripts::of(ballots.iter().map(|ballot| &ballot.text));
        let related = match relate(&text, &ballots, &voices) {
            Relation::Related(related) => related,
            Relation::Unrelated(agreeing, weight) => {
                let vote = self.merge(&reading.predictions, &ballots.iter().collect::<Vec<_>>());
                let voted = Text::new(&vote.text, &self.comparison);
                let nearest =
                    agreeing.iter().map(|ballot| &ballot.text).min_by_key(|read| distance(&voted.ink, &read.ink));
                let read = nearest.filter(|_| !transcripts.contain(&vote.text)).unwrap_or(&voted).source.trim_end();
                let doubt = Doubt::new(DoubtKind::Unrelated, 0..label.len(), text.with_own_line_ends(read), weight);
                return vec![Doubt {
                    voters: agreeing.iter().map(|ballot| ballot.run).collect(),
                    of: ballots.len(),
                    ..doubt
                }];
            }
        };
        let panel = Panel::new(self, &text, &related);
        let mut doubts = ink_doubts(&panel, reading, &related, &transcripts);
        if !self.comparison.rules.spacing {
            doubts.extend(spacing::find(&panel, Standing::Label, |_| true));
            doubts.extend(indentation::find(&panel, Standing::Label));
        }
        let mut doubts = with_lint(doubts, &panel);
        widen_to_words(&mut doubts, label, &transcripts);
        doubts
    }
}

fn ink_doubts(panel: &Panel, reading: &SampleTexts, ballots: &[&Ballot], transcripts: &Transcripts) -> Vec<Doubt> {
    let mut scales = Scales::new(panel, &reading.predictions, Standing::Label);
    let edits = edits::find(panel, &mut scales, |_| true);
    let (strong, weak): (Vec<Edit>, Vec<Edit>) = edits.into_iter().partition(|edit| edit.weight > STRONG);
    let mut wordings = reword(panel, &mut scales, &reading.predictions, ballots, &strong);
    wordings.extend(weak.iter().map(|edit| Wording::as_read(panel, edit)));
    let doubt = |Wording { ink, proposed, span, alternative, weight }| {
        let reads_on = ink.end == panel.judged.len() && proposed.len() > ink.len() + 3;
        let kind = if reads_on { DoubtKind::CutShort } else { DoubtKind::Text };
        Doubt::new(kind, span, alternative, weight).backed(voters(panel, &ink, &proposed), panel)
    };
    wordings.into_iter().filter_map(|wording| attested(panel, transcripts, wording)).map(doubt).collect()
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
        let voters = if ink.is_empty() { Vec::new() } else { voters(panel, &ink, &proposed) };
        let fixed = |doubt: &Doubt| {
            Text::new(&apply(label.source, [(doubt.span.clone(), doubt.alternative.clone())]), &panel.trust.comparison)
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
