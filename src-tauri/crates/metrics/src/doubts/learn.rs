//! Learning from the workspace what each run can be trusted on.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::counts::Counts;
use super::kinship::Kinship;
use super::panel::{Panel, ballots};
use super::surplus::Surplus;
use super::text::Text;
use super::unrelated::{Relation, relate};
use super::{SampleTexts, Trust, indentation, lint, misreading, spacing, with_composed};
use crate::comparison::Comparison;

/// Samples without a label cost a vote each, and add little once this many samples have been seen.
const ENOUGH_SAMPLES: usize = 200;
const VOTING_ROUNDS: usize = 2;

/// How one run reads.
#[derive(Debug, Default)]
pub struct Habits {
    pub ink: Counts<misreading::Event>,
    pub gaps: Counts<spacing::Event>,
    pub indents: Counts<indentation::Event>,
}

/// What one sample shows.
struct Lesson {
    runs: Vec<(usize, Habits)>,
    kinship: Kinship,
    surplus: Surplus,
    nesting: indentation::Nesting,
    ink: Vec<char>,
}

impl Trust {
    /// Samples without a label count too: their vote stands in for one, and is taken again with what it taught.
    pub fn learn(readings: &[SampleTexts], comparison: &Comparison) -> Self {
        with_composed(readings, |readings| Self::from_readings(readings, comparison))
    }

    fn from_readings(readings: &[SampleTexts], comparison: &Comparison) -> Self {
        let labelled: Vec<(&SampleTexts, &str)> =
            readings.iter().filter_map(|reading| Some((reading, reading.label?))).collect();
        let can_vote =
            |reading: &&SampleTexts| reading.label.is_none() && reading.predictions.iter().flatten().count() > 1;
        let unlabelled: Vec<&SampleTexts> =
            readings.iter().filter(can_vote).take(ENOUGH_SAMPLES.saturating_sub(labelled.len())).collect();
        let mut trust = Self::from_texts(&labelled, comparison);
        for _ in 0..if unlabelled.is_empty() { 0 } else { VOTING_ROUNDS } {
            let votes: Vec<_> =
                unlabelled.par_iter().map(|reading| trust.vote_by_spans(&reading.predictions)).collect();
            let voted =
                unlabelled.iter().zip(&votes).filter_map(|(reading, vote)| Some((*reading, &*vote.as_ref()?.text)));
            trust = Self::from_texts(&labelled.iter().copied().chain(voted).collect::<Vec<_>>(), comparison);
        }
        trust.indent_share = indentation::share(readings);
        trust.conventions = lint::conventions(labelled.iter().map(|(_, label)| *label));
        trust
    }

    pub(super) fn habits(&self, run: usize) -> &Habits {
        static UNKNOWN: LazyLock<Habits> = LazyLock::new(Habits::default);
        self.runs.get(run).unwrap_or(&UNKNOWN)
    }

    /// Takes each text as what its image shows. A few wrong ones only make the runs look a little worse.
    fn from_texts(samples: &[(&SampleTexts, &str)], comparison: &Comparison) -> Self {
        let mut trust = Self { comparison: comparison.clone(), ..Self::default() };
        let observe = |&(reading, text): &(&SampleTexts, &'_ str)| {
            let ballots = ballots(&reading.predictions, Some(text), comparison);
            let text = Text::new(text, comparison);
            let related = match relate(&text, &ballots, &vec![1.0; ballots.len()]) {
                Relation::Related(related) => related,
                Relation::Unrelated(..) => Vec::new(),
            };
            let panel = Panel::new(&trust, &text, &related);
            let habits = panel.witnesses.iter().map(|witness| {
                let (ink, gaps) = (misreading::observe(&text, witness), spacing::observe(&text, witness));
                (witness.run, Habits { ink, gaps, indents: indentation::observe(&text, witness) })
            });
            Lesson {
                runs: habits.collect(),
                kinship: Kinship::observe(&panel),
                surplus: Surplus::observe(&panel),
                nesting: indentation::observe_nesting(&text),
                ink: text.ink.clone(),
            }
        };
        let observed: Vec<_> = samples.par_iter().map(observe).collect();
        trust.kinship = Kinship::pool(observed.iter().map(|lesson| &lesson.kinship));
        for ((reading, _), Lesson { runs, surplus, nesting, ink, .. }) in samples.iter().zip(&observed) {
            trust.language.learn(&reading.predictions, ink);
            trust.nesting.absorb(nesting);
            trust.surplus.absorb(surplus);
            trust.runs.resize_with(trust.runs.len().max(reading.predictions.len()), Habits::default);
            for (run, habits) in runs {
                trust.runs[*run].ink.absorb(&habits.ink);
                trust.runs[*run].gaps.absorb(&habits.gaps);
                trust.runs[*run].indents.absorb(&habits.indents);
            }
        }
        trust
    }
}
