//! Gathers the doubts about one label, from the runs and from lint.

use super::aligned_run::AlignedRun;
use super::assessor::Assessor;
use super::edits::{self, Edit};
use super::moved::{MOVED_WEIGHT, is_moved};
use super::refinement::{Replacement, refine};
use super::scorer::{EditScorer, confirming_runs, supporting_runs};
use super::splice::{apply, widen_to_words};
use super::text::{Text, distance};
use super::unrelated::{Relation, relate};
use super::verbatim::{Transcripts, restrict_to_read, with_rest_of_word};
use super::voters::{BaseKind, UsablePrediction, Voters, usable_predictions};
use super::{
    Doubt, DoubtKind, MIN_WEIGHT, STRONG_WEIGHT, SampleTexts, Trust, indentation, lint, spacing, with_composed,
};
use crate::canonical::Composed;

/// The weight that a lint finding loses for each independent run that read the same as the label. Two such runs
/// outweigh most findings.
const CONFIRMATION: f64 = 3.5;

impl Trust {
    /// The doubts about a sample's label, in the label's order and never overlapping. Empty if there is no label.
    pub fn examine(&self, sample: &SampleTexts) -> Vec<Doubt> {
        self.examine_in_nfc(sample, |_, _, doubts| doubts)
    }

    /// Like [`Self::examine`], but `revise` may change the doubts and add others, in any order. Of those that overlap,
    /// the heaviest is kept. The spans that `revise` takes and gives are bytes of [`Assessor::label`], which is in NFC.
    pub fn examine_with(
        &self,
        sample: &SampleTexts,
        revise: impl FnOnce(&mut Assessor, Vec<Doubt>) -> Vec<Doubt>,
    ) -> Vec<Doubt> {
        self.examine_in_nfc(sample, |voters, composed, doubts| {
            let mut doubts = revise(&mut Assessor::new(voters, &composed.predictions), doubts);
            doubts.retain(|doubt| doubt.weight > MIN_WEIGHT);
            heaviest_without_overlap(doubts)
        })
    }

    /// Finds the doubts in the composed texts, passes them through `finish`, and maps them back to the stored label.
    fn examine_in_nfc(
        &self,
        sample: &SampleTexts,
        finish: impl FnOnce(&Voters, &SampleTexts, Vec<Doubt>) -> Vec<Doubt>,
    ) -> Vec<Doubt> {
        let Some(label) = sample.label.map(Composed::new) else { return Vec::new() };
        let mut doubts =
            with_composed(std::slice::from_ref(sample), |samples| self.doubts(label.text(), &samples[0], finish));
        for doubt in &mut doubts {
            let (span, alternative) = label.replacement(doubt.span.clone(), &doubt.alternative);
            doubt.span = span;
            doubt.alternative = label.in_source_form(alternative);
        }
        // Two doubts on one letter's accents have each become the whole letter.
        doubts.dedup_by(|later, earlier| later.span.start < earlier.span.end);
        doubts
    }

    /// The doubts about a label. It and the sample's texts must be in NFC.
    fn doubts(
        &self,
        label: &str,
        sample: &SampleTexts,
        finish: impl FnOnce(&Voters, &SampleTexts, Vec<Doubt>) -> Vec<Doubt>,
    ) -> Vec<Doubt> {
        let text = Text::new(label, &self.comparison);
        let usable = usable_predictions(&sample.predictions, Some(label), &self.comparison);
        let vote_weights =
            self.correlation.vote_weights(&usable.iter().map(|prediction| prediction.run).collect::<Vec<_>>());
        let transcripts = Transcripts::of(usable.iter().map(|prediction| &prediction.text));
        let related = match relate(&text, &usable, &vote_weights) {
            Relation::Related(related) => related,
            Relation::Unrelated(agreeing, weight) => {
                let vote = self.consensus_of(&sample.predictions, &usable.iter().collect::<Vec<_>>());
                let voted = Text::new(&vote.text, &self.comparison);
                let nearest = agreeing
                    .iter()
                    .map(|prediction| &prediction.text)
                    .min_by_key(|read| distance(&voted.chars, &read.chars));
                // Offer the voted text only if some run read it.
                let offered = if transcripts.contain(&vote.text) { &voted } else { nearest.unwrap_or(&voted) };
                let read = offered.source.trim_end();
                let doubt = Doubt::new(DoubtKind::Unrelated, 0..label.len(), text.with_own_line_ends(read), weight);
                let supporters = agreeing.iter().map(|prediction| prediction.run).collect();
                let doubt = Doubt { voters: supporters, of: usable.len(), ..doubt };
                return finish(&Voters::new(self, &text, &[]), sample, vec![doubt]);
            }
        };
        let voters = Voters::new(self, &text, &related);
        let mut doubts = character_doubts(&voters, sample, &related, &transcripts);
        if !self.comparison.rules.spacing {
            doubts.extend(spacing::find(&voters, BaseKind::Label, |_| true));
            doubts.extend(indentation::find(&voters, BaseKind::Label));
        }
        let mut doubts = with_lint(with_unusual_spellings(doubts, &voters), &voters);
        widen_to_words(&mut doubts, label, &transcripts);
        finish(&voters, sample, doubts)
    }
}

fn character_doubts(
    voters: &Voters,
    sample: &SampleTexts,
    usable: &[&UsablePrediction],
    transcripts: &Transcripts,
) -> Vec<Doubt> {
    let mut scorer = EditScorer::new(voters, &sample.predictions, BaseKind::Label);
    let edits = edits::find(voters, &mut scorer, |_| true);
    let (strong, weak): (Vec<Edit>, Vec<Edit>) = edits.into_iter().partition(|edit| edit.weight > STRONG_WEIGHT);
    let mut replacements = refine(voters, &mut scorer, &sample.predictions, usable, &strong);
    replacements.extend(weak.iter().map(|edit| Replacement::as_read(voters, edit)));
    let doubt = |Replacement { char_range: range, proposed, span, alternative, weight }| {
        let reads_on = range.end == voters.base.len() && proposed.len() > range.len() + 3;
        let kind = if reads_on { DoubtKind::CutShort } else { DoubtKind::Text };
        let supporters = supporting_runs(voters, &range, &proposed);
        let has_moved = weight > MOVED_WEIGHT && is_moved(voters, &range, &proposed, &supporters);
        let weight = if has_moved { MOVED_WEIGHT } else { weight };
        let doubt = Doubt::new(kind, span, alternative, weight).with_support(supporters, voters);
        Doubt { confirming: confirming_runs(voters, &range), ..doubt }
    };
    replacements
        .into_iter()
        .filter_map(|replacement| restrict_to_read(voters, transcripts, with_rest_of_word(voters, replacement)))
        .map(doubt)
        .collect()
}

/// Adds the places where the label spells otherwise than the rest of the set, unless the runs have a likelier doubt there.
fn with_unusual_spellings(mut doubts: Vec<Doubt>, voters: &Voters) -> Vec<Doubt> {
    let Voters { trust, base: label, .. } = voters;
    let mut findings = trust.variants.find(label.source);
    findings.extend(trust.vocabulary.find(label.source));
    let with_runs = |finding: Doubt| {
        let range = label.chars_within(&finding.span);
        let confirms = |aligned: &AlignedRun| aligned.partners[range.clone()].iter().all(Option::is_some);
        let is_proposed = |doubt: &Doubt| doubt.overlaps(&finding) && doubt.is_strong;
        let weight = finding.weight - weight_of_runs(voters, confirms);
        (weight > MIN_WEIGHT && !doubts.iter().any(is_proposed))
            .then(|| Doubt::new(finding.kind, finding.span, finding.alternative, weight))
    };
    let findings = lint::not_ignored(findings, label.source, &trust.comparison);
    doubts.extend(Vec::from_iter(findings.into_iter().filter_map(with_runs)));
    heaviest_without_overlap(doubts)
}

/// What a finding loses through the runs that read the same as the label.
fn weight_of_runs(voters: &Voters, confirms: impl Fn(&AlignedRun) -> bool) -> f64 {
    let confirming = voters.runs.iter().zip(&voters.vote_weights).filter(|(aligned, _)| confirms(aligned));
    CONFIRMATION * confirming.map(|(_, vote_weight)| vote_weight).sum::<f64>()
}

/// Adds the lint findings, and keeps the heaviest of any doubts that overlap. Where the runs agree with a finding, the
/// finding stays, since it names the fault better, and it takes over their weight.
fn with_lint(mut doubts: Vec<Doubt>, voters: &Voters) -> Vec<Doubt> {
    let label = voters.base;
    for mut finding in lint::find(label.source, &voters.trust.comparison) {
        let range = label.chars_within(&finding.span);
        let written = &label.source[finding.span.clone()];
        let confirms = |aligned: &AlignedRun| match finding.kind {
            _ if !range.is_empty() => aligned.partners[range.clone()].iter().flatten().count() * 10 >= range.len() * 9,
            DoubtKind::MixedIndentation => false,
            _ => aligned.text.source.contains(written),
        };
        finding.weight -= weight_of_runs(voters, confirms);
        // The runs or the vocabulary may know what a lost character was, which the lint does not.
        let guess = doubts.iter_mut().find(|doubt| doubt.overlaps(&finding) && !doubt.span.is_empty());
        if let Some(guess) = guess.filter(|_| finding.kind == DoubtKind::LostCharacter) {
            guess.weight = guess.weight.max(finding.weight);
            guess.is_strong = guess.weight > STRONG_WEIGHT;
            continue;
        }
        if voters.trust.conventions.contains(&finding.kind) {
            finding.weight = finding.weight.min(MIN_WEIGHT / 2.0);
            doubts.retain(|doubt| !doubt.overlaps(&finding));
        }
        let proposed = Text::new(&finding.alternative, &voters.trust.comparison).chars;
        let supporters = if range.is_empty() { Vec::new() } else { supporting_runs(voters, &range, &proposed) };
        let fixed = |doubt: &Doubt| {
            Text::new(&apply(label.source, [(doubt.span.clone(), doubt.alternative.clone())]), &voters.trust.comparison)
                .chars
        };
        let agrees =
            |doubt: &&Doubt| doubt.overlaps(&finding) && (!supporters.is_empty() || fixed(doubt) == fixed(&finding));
        let weight = doubts.iter().filter(agrees).map(|doubt| doubt.weight + 1.0).fold(finding.weight, f64::max);
        if weight > MIN_WEIGHT {
            doubts.push(
                Doubt::new(finding.kind, finding.span, finding.alternative, weight).with_support(supporters, voters),
            );
        }
    }
    heaviest_without_overlap(doubts)
}

/// Keeps the heaviest of any doubts that overlap, and puts them in the label's order.
fn heaviest_without_overlap(mut doubts: Vec<Doubt>) -> Vec<Doubt> {
    doubts.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let mut kept: Vec<Doubt> = Vec::new();
    for doubt in doubts {
        let next =
            kept.partition_point(|other| (other.span.start, other.span.end) < (doubt.span.start, doubt.span.end));
        if !kept[next.saturating_sub(1)..].iter().take(2).any(|other| other.overlaps(&doubt)) {
            kept.insert(next, doubt);
        }
    }
    kept
}
