//! Krippendorff's alpha: how far raters agree beyond chance, where not every rater has rated every item.

use std::iter::Sum;

/// The observed and the expected squared differences between ratings. Those of several questions about the same items
/// can be summed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disagreement {
    observed: f64,
    by_chance: f64,
}

/// The sum of squared differences over ordered pairs, for each degree of freedom.
fn spread(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    2.0 * count * values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)
}

impl Disagreement {
    /// Measures the disagreement. Each unit is the ratings that one item got, on an interval scale. Yes and no are 1
    /// and 0.
    pub fn of(units: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let paired: Vec<Vec<f64>> = units.into_iter().filter(|ratings| ratings.len() > 1).collect();
        if paired.is_empty() {
            return Self::default();
        }
        Self { observed: paired.iter().map(|ratings| spread(ratings)).sum(), by_chance: spread(&paired.concat()) }
    }

    /// Krippendorff's alpha. None while every rating is the same, which says nothing about the raters.
    pub fn alpha(self) -> Option<f64> {
        (self.by_chance > 0.0).then(|| 1.0 - self.observed / self.by_chance)
    }
}

impl Sum for Disagreement {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            observed: sum.observed + part.observed,
            by_chance: sum.by_chance + part.by_chance,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alpha(units: &[&[u8]]) -> Option<f64> {
        Disagreement::of(units.iter().map(|ratings| ratings.iter().copied().map(f64::from).collect())).alpha()
    }

    /// The values are those of the `krippendorff` package for Python.
    #[test]
    fn it_equals_the_reference_with_ratings_missing() {
        let marks = alpha(&[&[9, 10, 9], &[4, 6], &[7], &[0, 2, 1], &[10, 10], &[8, 5, 8]]).unwrap();
        assert!((marks - 0.8986083499005965).abs() < 1e-12, "{marks}");
        let tagged = alpha(&[&[1, 1], &[0, 1], &[0, 0, 0], &[1, 1, 0], &[0, 0]]).unwrap();
        assert!((tagged - 0.37142857142857144).abs() < 1e-12, "{tagged}");
    }

    #[test]
    fn it_is_undefined_without_pairs_or_without_variety() {
        assert_eq!([alpha(&[&[3], &[4]]), alpha(&[&[7, 7], &[7, 7]]), alpha(&[])], [None; 3]);
    }
}
