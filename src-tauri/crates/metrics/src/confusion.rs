//! A confusion matrix of two raters' marks, with the agreement statistics that follow from it.

use serde::Serialize;
use ts_rs::TS;

/// Counts, with a row for each mark of the reference and a column for each mark of the judge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct ConfusionMatrix(Vec<Vec<u32>>);

impl ConfusionMatrix {
    /// Counts pairs of the reference's mark and the judge's, each from 0 to `top`. For yes or no, `top` is 1.
    pub fn of(top: u8, pairs: impl IntoIterator<Item = [u8; 2]>) -> Self {
        let mut counts = vec![vec![0; usize::from(top) + 1]; usize::from(top) + 1];
        for [reference, judge] in pairs {
            counts[usize::from(reference.min(top))][usize::from(judge.min(top))] += 1;
        }
        Self(counts)
    }

    pub fn count(&self, reference: u8, judge: u8) -> u32 {
        self.0[usize::from(reference)][usize::from(judge)]
    }

    fn sum(&self, value: impl Fn(f64, f64) -> f64) -> f64 {
        let cells =
            self.0.iter().enumerate().flat_map(|(row, counts)| counts.iter().enumerate().map(move |at| (row, at)));
        cells.map(|(row, (column, &count))| f64::from(count) * value(row as f64, column as f64)).sum()
    }

    fn mean(&self, value: impl Fn(f64, f64) -> f64) -> Option<f64> {
        ratio(self.sum(value), self.sum(|_, _| 1.0))
    }

    /// The mean of the judge's mark minus the reference's. Above zero, the judge is more generous.
    pub fn bias(&self) -> Option<f64> {
        self.mean(|reference, judge| judge - reference)
    }

    /// The mean absolute difference between the two marks.
    pub fn mean_error(&self) -> Option<f64> {
        self.mean(|reference, judge| (judge - reference).abs())
    }

    /// Cohen's kappa with quadratic weights. None when both gave one and the same mark throughout.
    pub fn kappa(&self) -> Option<f64> {
        let observed = self.mean(|reference, judge| (judge - reference).powi(2))?;
        let squares = self.mean(|reference, judge| reference * reference + judge * judge)?;
        let by_chance = squares - 2.0 * self.mean(|reference, _| reference)? * self.mean(|_, judge| judge)?;
        Some(1.0 - ratio(observed, by_chance)?)
    }

    /// For yes or no: the fraction of the judge's yeses that are also the reference's.
    pub fn precision(&self) -> Option<f64> {
        ratio(self.sum(|reference, judge| reference * judge), self.sum(|_, judge| judge))
    }

    /// For yes or no: the fraction of the reference's yeses that are also the judge's.
    pub fn recall(&self) -> Option<f64> {
        ratio(self.sum(|reference, judge| reference * judge), self.sum(|reference, _| reference))
    }
}

fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}
