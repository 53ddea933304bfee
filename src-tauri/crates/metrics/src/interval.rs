//! How far a rate measured on a random draw may be from the truth.

use serde::Serialize;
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

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { estimate: change(self.estimate), low: change(self.low), high: change(self.high) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::round4;

    #[test]
    fn known_intervals() {
        let rounded = |hits, trials| Estimate::of_rate(hits, trials).map(|found| found.map(round4));
        assert_eq!(rounded(10, 100), Some(Estimate { estimate: 0.1, low: 0.0552, high: 0.1744 }));
        assert_eq!(rounded(0, 20), Some(Estimate { estimate: 0.0, low: 0.0, high: 0.1611 }));
        assert_eq!(rounded(0, 0), None);
    }
}
