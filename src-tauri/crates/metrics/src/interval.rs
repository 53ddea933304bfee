//! 95% confidence intervals: Wilson's for a rate, and Welch's for the difference of two means.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use ts_rs::TS;

/// The normal quantile that leaves 2.5% on each side.
const Z: f64 = 1.959_963_985;

/// An estimate with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Estimate {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval for a rate. It keeps a width when no trial, or every trial, was a hit. None if there are no
    /// trials.
    pub fn of_rate(hits: usize, trials: usize) -> Option<Self> {
        let n = trials as f64;
        let estimate = hits as f64 / trials as f64;
        let centre = estimate + Z * Z / (2.0 * n);
        let half_width = Z * (estimate * (1.0 - estimate) / n + Z * Z / (4.0 * n * n)).sqrt();
        let [low, high] = [centre - half_width, centre + half_width].map(|bound| bound / (1.0 + Z * Z / n));
        (trials > 0).then(|| Self { estimate, low: low.clamp(0.0, estimate), high: high.clamp(estimate, 1.0) })
    }

    pub(crate) fn around(estimate: f64, half_width: f64) -> Self {
        Self { estimate, low: estimate - half_width, high: estimate + half_width }
    }

    /// Welch's interval for the mean of `ours` less that of `theirs`, widened so that `comparisons` such intervals all
    /// hold together (Bonferroni). None with fewer than two values on a side.
    pub fn of_mean_gap(ours: &[f64], theirs: &[f64], comparisons: usize) -> Option<Self> {
        if ours.len() < 2 || theirs.len() < 2 {
            return None;
        }
        // Each side's mean, the variance of that mean, and its term in the Welch–Satterthwaite degrees of freedom.
        let side = |values: &[f64]| {
            let (mean, variance) = mean_and_variance(values);
            let count = values.len() as f64;
            (mean, variance / count, (variance / count).powi(2) / (count - 1.0))
        };
        let (our_mean, our_variance, our_term) = side(ours);
        let (their_mean, their_variance, their_term) = side(theirs);
        let variance = our_variance + their_variance;
        let freedom = variance * variance / (our_term + their_term);
        Some(Self::around(our_mean - their_mean, half_width(variance, freedom, comparisons)))
    }

    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { estimate: change(self.estimate), low: change(self.low), high: change(self.high) }
    }
}

/// Half the width of an interval, by Student's t.
pub(crate) fn half_width(variance: f64, freedom: f64, comparisons: usize) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom) {
        Ok(t) if variance > 0.0 => t.inverse_cdf(1.0 - 0.025 / comparisons.max(1) as f64) * variance.sqrt(),
        _ => 0.0,
    }
}

/// The mean and the unbiased variance. Each is 0 where there are too few values for it.
pub fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len().max(1) as f64;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len().max(2) - 1) as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run_scores::round4;

    #[test]
    fn known_intervals() {
        let rounded = |hits, trials| Estimate::of_rate(hits, trials).map(|found| found.map(round4));
        assert_eq!(rounded(10, 100), Some(Estimate { estimate: 0.1, low: 0.0552, high: 0.1744 }));
        assert_eq!(rounded(0, 20), Some(Estimate { estimate: 0.0, low: 0.0, high: 0.1611 }));
        assert_eq!(rounded(0, 0), None);
    }
}
