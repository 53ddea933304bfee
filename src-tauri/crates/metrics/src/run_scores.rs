//! A run's figures, computed from tallies: its score, its penalties, and the error rates that need no judge.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::tally::{Count, Sum, Tally, from_fixed};

/// The tallies of some samples of a set: those of the samples themselves, and those of one run or judge on them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part {
    pub set: Tally,
    pub run: Tally,
}

impl Sum for Part {
    fn add(&mut self, other: &Self, times: i64) {
        self.set.add(&other.set, times);
        self.run.add(&other.run, times);
    }
}

/// What a penalty is charged on.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Charge {
    Severe,
    Missing,
    Unusable,
    /// Each tag counts by itself, so one sample can count several times.
    Tags(Vec<String>),
}

impl Part {
    /// How many samples the run has no result for.
    pub fn missing(&self) -> i64 {
        self.set[Count::Samples] - self.run[Count::Samples]
    }

    /// The mean score of the verdicts, rounded. Missing verdicts are left out of it, and are charged as a penalty.
    pub fn mean_score(&self) -> Option<f64> {
        (self.run[Count::Samples] > 0).then(|| round4(self.mean(Count::Score)))
    }

    /// How many samples could have a verdict, and have none.
    pub fn unjudged(&self) -> i64 {
        self.set[Count::Judgeable] - self.run[Count::Samples]
    }

    /// The mean score with each unjudged sample counted as 0, not rounded.
    pub fn mean_with_unjudged(&self) -> Option<f64> {
        (self.set[Count::Judgeable] > 0).then(|| from_fixed(self.run[Count::Score]) / self.set[Count::Judgeable] as f64)
    }

    /// The mean of a fixed-point count over the samples that the run has.
    pub fn mean(&self, count: Count) -> f64 {
        from_fixed(self.run[count]) / self.run[Count::Samples].max(1) as f64
    }

    /// A count as a percentage of the set's samples. It is 0 if there are no samples.
    pub fn rate(&self, count: i64) -> f64 {
        100.0 * count as f64 / self.set[Count::Samples].max(1) as f64
    }

    /// The percentage of samples that a penalty is charged on.
    pub fn charged_rate(&self, charge: &Charge) -> f64 {
        match charge {
            Charge::Severe => self.rate(self.run[Count::Severe] + self.missing()),
            Charge::Missing => self.rate(self.missing()),
            Charge::Unusable => 100.0 - self.rate(self.run[Count::Usable]),
            Charge::Tags(tags) => self.rate(tags.iter().filter_map(|tag| self.run.tags().get(tag)).sum()),
        }
    }

    /// The points lost to a penalty that would cost `points` if every sample were charged.
    pub fn penalty(&self, charge: &Charge, points: f64) -> f64 {
        points * self.charged_rate(charge) / 100.0
    }

    /// A text metric over the labelled samples, with a missing prediction counted as empty.
    pub fn text_metric(&self, metric: TextMetric) -> f64 {
        let (total, over) = self.text_fraction(metric);
        total / over.max(1.0)
    }

    /// The numerator and the denominator of a text metric. Each is a sum over the samples.
    pub fn text_fraction(&self, metric: TextMetric) -> (f64, f64) {
        let unpredicted = |count| self.set[count] - self.run[count];
        let pooled = |edits, size| ((self.run[edits] + unpredicted(size)) as f64, size);
        let mean = |rate| (from_fixed(self.run[rate]) + unpredicted(Count::NonEmpty) as f64, Count::Labelled);
        let (total, over) = match metric {
            TextMetric::Ned => mean(Count::Ned),
            TextMetric::Cer => pooled(Count::CharEdits, Count::Chars),
            TextMetric::CerCapped => pooled(Count::CappedCharEdits, Count::Chars),
            TextMetric::CerMean => mean(Count::CharRate),
            TextMetric::CerMeanCapped => mean(Count::CappedCharRate),
            TextMetric::Wer => pooled(Count::WordEdits, Count::Words),
            TextMetric::WerCapped => pooled(Count::CappedWordEdits, Count::Words),
            TextMetric::WerMean => mean(Count::WordRate),
            TextMetric::WerMeanCapped => mean(Count::CappedWordRate),
            TextMetric::Exact => {
                let empty = unpredicted(Count::Labelled) - unpredicted(Count::NonEmpty);
                ((self.run[Count::Exact] + empty) as f64, Count::Labelled)
            }
        };
        (total, self.set[over] as f64)
    }
}

/// A metric that needs no judge: normalised edit distance, character or word error rate, or exact match.
///
/// An error rate is pooled over the set, unless it is the mean of the samples' own. A capped one counts no sample as
/// more than wholly wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TextMetric {
    #[default]
    Ned,
    Cer,
    CerCapped,
    CerMean,
    CerMeanCapped,
    Wer,
    WerCapped,
    WerMean,
    WerMeanCapped,
    Exact,
}

impl TextMetric {
    pub fn lower_is_better(self) -> bool {
        self != Self::Exact
    }

    /// Its name in English and in Chinese, which says how it is averaged.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::Ned => ["NED", "NED"],
            Self::Cer => ["CER (pooled)", "CER（合并）"],
            Self::CerCapped => ["CER (pooled, capped)", "CER（合并、封顶）"],
            Self::CerMean => ["CER (mean)", "CER（平均）"],
            Self::CerMeanCapped => ["CER (mean, capped)", "CER（平均、封顶）"],
            Self::Wer => ["WER (pooled)", "WER（合并）"],
            Self::WerCapped => ["WER (pooled, capped)", "WER（合并、封顶）"],
            Self::WerMean => ["WER (mean)", "WER（平均）"],
            Self::WerMeanCapped => ["WER (mean, capped)", "WER（平均、封顶）"],
            Self::Exact => ["exact match", "完全一致率"],
        }
    }
}

/// The mean of the categories' scores by weight. A category with no score adds 0.
pub fn weighted_score(categories: &[(f64, Option<f64>)]) -> f64 {
    let total: f64 = categories.iter().map(|(weight, _)| weight).sum();
    categories.iter().map(|(weight, score)| weight * score.unwrap_or(0.0)).sum::<f64>() / total
}

/// Rounds to four decimals as Python's `round(x, 4)` does in the reference: by the float's exact value, which
/// multiplying by 10,000 first would change.
pub fn round4(value: f64) -> f64 {
    let scaled = value * 1e4;
    // Formatting is slow. Away from a tie, the error of scaling is too small to change the result.
    if scaled.abs() < 1e9 && (scaled - scaled.round()).abs() < 0.499 {
        return scaled.round() / 1e4 + 0.0;
    }
    format!("{value:.4}").parse::<f64>().unwrap_or(value) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tally::to_fixed;

    fn tally(counts: &[(Count, i64)]) -> Tally {
        let mut tally = Tally::default();
        counts.iter().for_each(|&(count, value)| tally[count] = value);
        tally
    }

    #[test]
    fn rounding_equals_printing_four_decimals() {
        use rand::{Rng, SeedableRng};
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..20_000 {
            let near_a_tie = f64::from(random.random_range(-2_000_000..2_000_000)) / 2e4;
            for value in [near_a_tie, near_a_tie.next_up(), random.random_range(-1e6..1e6), random.random()] {
                assert_eq!(round4(value), format!("{value:.4}").parse::<f64>().unwrap(), "{value}");
            }
        }
    }

    #[test]
    fn missing_verdicts_leave_the_mean_and_count_as_severe() {
        let run =
            tally(&[(Count::Samples, 3), (Count::Score, to_fixed(200.0)), (Count::Severe, 1), (Count::Usable, 1)]);
        let part = Part { set: tally(&[(Count::Samples, 4)]), run };
        assert_eq!(part.mean_score(), Some(66.6667));
        assert_eq!(part.penalty(&Charge::Severe, 10.0), 5.0);
        assert_eq!(part.penalty(&Charge::Unusable, 20.0), 15.0);
    }

    #[test]
    fn a_slice_with_no_samples_is_unusable_but_not_severe() {
        assert_eq!(Part::default().penalty(&Charge::Unusable, 20.0), 20.0);
        assert_eq!(Part::default().penalty(&Charge::Severe, 10.0), 0.0);
        assert_eq!(weighted_score(&[(0.5, Some(80.0)), (0.5, Part::default().mean_score())]), 40.0);
    }

    #[test]
    fn a_missing_prediction_counts_as_empty() {
        // Labels "abcd" (read as "abcx"), "ef gh" (not read) and "" (not read).
        let set = tally(&[(Count::Labelled, 3), (Count::NonEmpty, 2), (Count::Chars, 9), (Count::Words, 3)]);
        let mut run = tally(&[(Count::Labelled, 1), (Count::NonEmpty, 1), (Count::Chars, 4), (Count::Words, 1)]);
        run.add(&tally(&[(Count::Ned, to_fixed(0.25)), (Count::CharEdits, 1), (Count::WordEdits, 1)]), 1);
        let part = Part { set, run };
        let metrics = [TextMetric::Ned, TextMetric::Cer, TextMetric::Wer, TextMetric::Exact];
        assert_eq!(metrics.map(|metric| part.text_metric(metric)), [1.25 / 3.0, 6.0 / 9.0, 1.0, 1.0 / 3.0]);
    }
}
