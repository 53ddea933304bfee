//! Learns each run's error profile, and the labels' habits, from the samples of a workspace.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::correlation::RunCorrelation;
use super::counts::Counts;
use super::omissions::Omissions;
use super::text::Text;
use super::unrelated::{Relation, relate};
use super::variants::Variants;
use super::vocabulary::Vocabulary;
use super::voters::{Voters, usable_predictions};
use super::{SampleTexts, Trust, indentation, lint, misreading, spacing, with_composed};
use crate::comparison::Comparison;

/// Samples without a label are used only to reach this many in all. Each costs a vote, and more would add little.
const ENOUGH_SAMPLES: usize = 200;
const VOTING_ROUNDS: usize = 2;
/// With many runs, the counts of all samples together would fill the memory.
const OBSERVED_AT_ONCE: usize = 32;

/// How often one run gets characters, gaps and indentation right or wrong.
#[derive(Debug, Default)]
pub struct ErrorProfile {
    pub chars: Counts<misreading::Event>,
    pub gaps: Counts<spacing::Event>,
    pub indents: Counts<indentation::Event>,
}

/// The counts from one sample.
struct SampleStatistics {
    runs: Vec<(usize, ErrorProfile)>,
    correlation: RunCorrelation,
    omissions: Omissions,
    nesting: indentation::Nesting,
    chars: Vec<char>,
}

impl Trust {
    /// Learns from a set of samples. For a sample without a label, the runs' consensus stands in for one, and is voted
    /// again with the model that results.
    pub fn learn(samples: &[SampleTexts], comparison: &Comparison) -> Self {
        with_composed(samples, |samples| Self::from_composed(samples, comparison))
    }

    fn from_composed(samples: &[SampleTexts], comparison: &Comparison) -> Self {
        let labelled: Vec<(&SampleTexts, &str)> =
            samples.iter().filter_map(|sample| Some((sample, sample.label?))).collect();
        let can_vote =
            |sample: &&SampleTexts| sample.label.is_none() && sample.predictions.iter().flatten().count() > 1;
        let unlabelled: Vec<&SampleTexts> =
            samples.iter().filter(can_vote).take(ENOUGH_SAMPLES.saturating_sub(labelled.len())).collect();
        let mut trust = Self::from_texts(&labelled, comparison);
        let rounds = if unlabelled.is_empty() { 0 } else { VOTING_ROUNDS };
        for _ in 0..rounds {
            let votes: Vec<_> = unlabelled.par_iter().map(|sample| trust.vote_by_spans(&sample.predictions)).collect();
            let voted =
                unlabelled.iter().zip(&votes).filter_map(|(sample, vote)| Some((*sample, &*vote.as_ref()?.text)));
            trust = Self::from_texts(&labelled.iter().copied().chain(voted).collect::<Vec<_>>(), comparison);
        }
        trust.indent_fraction = indentation::fraction(samples);
        let labels = Vec::from_iter(labelled.iter().map(|(_, label)| *label));
        trust.conventions = lint::conventions(labels.iter().copied());
        trust.variants = Variants::learn(&labels);
        trust.vocabulary = Vocabulary::learn(&labels);
        trust
    }

    pub(super) fn profile(&self, run: usize) -> &ErrorProfile {
        static UNKNOWN: LazyLock<ErrorProfile> = LazyLock::new(ErrorProfile::default);
        self.runs.get(run).unwrap_or(&UNKNOWN)
    }

    /// Learns from samples, taking each given text as what its image shows. A few wrong texts only make the runs look a
    /// little worse.
    fn from_texts(samples: &[(&SampleTexts, &str)], comparison: &Comparison) -> Self {
        let [untrained, mut trust] = [(); 2].map(|()| Self { comparison: comparison.clone(), ..Self::default() });
        let observe = |&(sample, text): &(&SampleTexts, &'_ str)| {
            let usable = usable_predictions(&sample.predictions, Some(text), comparison);
            let text = Text::new(text, comparison);
            let related = match relate(&text, &usable, &vec![1.0; usable.len()]) {
                Relation::Related(related) => related,
                Relation::Unrelated(..) => Vec::new(),
            };
            let voters = Voters::new(&untrained, &text, &related);
            let profiles = voters.runs.iter().map(|aligned| {
                let chars = misreading::observe(&text, aligned);
                let gaps = spacing::observe(&text, aligned);
                (aligned.run, ErrorProfile { chars, gaps, indents: indentation::observe(&text, aligned) })
            });
            SampleStatistics {
                runs: profiles.collect(),
                correlation: RunCorrelation::observe(&voters),
                omissions: Omissions::observe(&voters),
                nesting: indentation::observe_nesting(&text),
                chars: text.chars.clone(),
            }
        };
        let observed =
            samples.chunks(OBSERVED_AT_ONCE).flat_map(|chunk| chunk.par_iter().map(observe).collect::<Vec<_>>());
        for ((sample, _), statistics) in samples.iter().zip(observed) {
            let SampleStatistics { runs, correlation, omissions, nesting, chars } = &statistics;
            trust.correlation.add_all(correlation);
            trust.language.learn(&sample.predictions, chars);
            trust.nesting.add_all(nesting);
            trust.omissions.add_all(omissions);
            trust.runs.resize_with(trust.runs.len().max(sample.predictions.len()), ErrorProfile::default);
            for (run, profile) in runs {
                trust.runs[*run].chars.add_all(&profile.chars);
                trust.runs[*run].gaps.add_all(&profile.gaps);
                trust.runs[*run].indents.add_all(&profile.indents);
            }
        }
        trust
    }
}
