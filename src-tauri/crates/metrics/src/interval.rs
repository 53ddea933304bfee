//! How far a figure measured on a random draw may be from the truth.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use ts_rs::TS;

/// Leaves 2.5% of a normal distribution on each side.
const Z: f64 = 1.959_963_985;

/// With its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
pub struct Estimate {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// Wilson's interval, which stays honest when nothing, or everything, was found. None without a trial.
    pub fn of_rate(hits: usize, trials: usize) -> Option<Self> {
        let (n, estimate) = (trials as f64, hits as f64 / trials as f64);
        let centre = estimate + Z * Z / (2.0 * n);
        let reach = Z * (estimate * (1.0 - estimate) / n + Z * Z / (4.0 * n * n)).sqrt();
        let [low, high] = [centre - reach, centre + reach].map(|bound| bound / (1.0 + Z * Z / n));
        (trials > 0).then(|| Self { estimate, low: low.clamp(0.0, estimate), high: high.clamp(estimate, 1.0) })
    }

    pub(crate) fn around(estimate: f64, reach: f64) -> Self {
        Self { estimate, low: estimate - reach, high: estimate + reach }
    }

    /// Welch's interval for the mean of `ours` less that of `theirs`, widened so that `comparisons` such intervals all
    /// hold together (Bonferroni). None with fewer than two values on a side.
    pub fn of_mean_gap(ours: &[f64], theirs: &[f64], comparisons: usize) -> Option<Self> {
        let side = |values: &[f64]| {
            let ((mean, variance), count) = (mean_and_variance(values), values.len() as f64);
            (count >= 2.0).then(|| (mean, variance / count, (variance / count).powi(2) / (count - 1.0)))
        };
        let (ours, theirs) = (side(ours)?, side(theirs)?);
        let variance = ours.1 + theirs.1;
        Some(Self::around(ours.0 - theirs.0, reach(variance, variance * variance / (ours.2 + theirs.2), comparisons)))
    }

    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { estimate: change(self.estimate), low: change(self.low), high: change(self.high) }
    }
}

/// Half the width of an interval, by Student's t.
pub(crate) fn reach(variance: f64, freedom: f64, comparisons: usize) -> f64 {
    let t = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| variance > 0.0);
    t.map_or(0.0, |t| t.inverse_cdf(1.0 - 0.025 / comparisons.max(1) as f64) * variance.sqrt())
}

/// The variance is the unbiased one. Each is 0 where there are too few values for it.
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
