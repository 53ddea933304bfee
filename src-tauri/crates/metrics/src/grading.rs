//! Grading one verdict: from its marks and tags to its score, and to whether it is severe, usable and complete.

use serde::Deserialize;

use crate::tally::to_fixed;

pub const TOP_MARK: u8 = 10;

/// The part a dimension plays in grading. A threshold that is absent does not apply.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct DimensionRule {
    pub weight: f64,
    pub severe_at_most: Option<u8>,
    /// Severe at this mark or below, but only while the prediction is a runaway.
    pub runaway_at_most: Option<u8>,
    pub usable_from: Option<u8>,
    pub complete_from: Option<u8>,
}

/// A scheme's rules for grading verdicts.
#[derive(Clone, Debug, Default)]
pub struct Rubric {
    pub dimensions: Vec<DimensionRule>,
    pub severe_tags: Vec<String>,
    /// Each mark, as a fraction of the top mark, is raised to this power before it is weighted.
    pub exponent: f64,
    /// A prediction more than this many times as long as a non-empty label is a runaway.
    pub runaway_ratio: f64,
}

/// The lengths of the untrimmed texts, in code points.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub label: usize,
    pub prediction: usize,
}

/// One reason for a verdict to be severe. Dimensions are indices into the rubric.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Severity {
    LowMark { dimension: usize, limit: u8 },
    Runaway { dimension: usize, limit: u8 },
    Tag(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grade {
    /// Out of 100, in fixed point.
    pub score: i64,
    pub severe: Vec<Severity>,
    pub usable: bool,
    pub complete: bool,
}

impl Rubric {
    /// The score, in fixed point, of a verdict that is one rating from 0 to 1.
    pub fn score_of_rating(&self, rating: f64) -> i64 {
        to_fixed(100.0 * rating.powf(self.exponent))
    }

    /// Grades a verdict. `marks` are in the order of the rubric's dimensions.
    pub fn grade(&self, marks: &[u8], tags: &[String], lengths: Lengths) -> Grade {
        let marked = || self.dimensions.iter().zip(marks.iter().copied());
        let curved = |mark| (f64::from(mark) / f64::from(TOP_MARK)).powf(self.exponent);
        let total_weight: f64 = self.dimensions.iter().map(|rule| rule.weight).sum();
        let earned: f64 = marked().map(|(rule, mark)| rule.weight * curved(mark)).sum();

        let runaway = lengths.label > 0 && lengths.prediction as f64 > self.runaway_ratio * lengths.label as f64;
        let mut severe = Vec::new();
        for (dimension, (rule, mark)) in marked().enumerate() {
            if let Some(limit) = rule.severe_at_most
                && mark <= limit
            {
                severe.push(Severity::LowMark { dimension, limit });
            } else if runaway
                && let Some(limit) = rule.runaway_at_most
                && mark <= limit
            {
                severe.push(Severity::Runaway { dimension, limit });
            }
        }
        severe.extend(tags.iter().filter(|tag| self.severe_tags.contains(tag)).cloned().map(Severity::Tag));

        Grade {
            score: to_fixed(100.0 * earned / total_weight),
            severe,
            usable: marked().all(|(rule, mark)| rule.usable_from.is_none_or(|floor| mark >= floor)),
            complete: marked().all(|(rule, mark)| rule.complete_from.is_none_or(|floor| mark >= floor)),
        }
    }
}

/// The whole mark that is nearest to a rating from 0 to 1.
pub fn nearest_mark(rating: f64) -> u8 {
    (rating * f64::from(TOP_MARK)).round_ties_even() as u8
}

/// The plain mean of the marks, out of 100. It is shown in files, and enters no score.
pub fn mean_out_of_100(marks: &[u8]) -> u8 {
    let sum: f64 = marks.iter().copied().map(f64::from).sum();
    (sum * 10.0 / marks.len().max(1) as f64).round_ties_even() as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rubric() -> Rubric {
        let first = DimensionRule { weight: 0.75, severe_at_most: Some(2), usable_from: Some(8), ..Default::default() };
        let second =
            DimensionRule { weight: 0.25, runaway_at_most: Some(4), complete_from: Some(2), ..Default::default() };
        Rubric { dimensions: vec![first, second], severe_tags: vec!["bad".into()], exponent: 2.0, runaway_ratio: 3.0 }
    }

    fn grade(marks: [u8; 2], label: usize, prediction: usize) -> Grade {
        rubric().grade(&marks, &[], Lengths { label, prediction })
    }

    #[test]
    fn marks_are_curved_then_weighted() {
        assert_eq!(grade([10, 10], 1, 1).score, to_fixed(100.0));
        assert_eq!(grade([8, 4], 1, 1).score, to_fixed(48.0 + 4.0));
    }

    #[test]
    fn thresholds_include_their_limit() {
        assert_eq!(grade([2, 9], 1, 1).severe, [Severity::LowMark { dimension: 0, limit: 2 }]);
        assert_eq!(grade([3, 9], 1, 1).severe, []);
        assert!(grade([8, 2], 1, 1).usable);
        assert!(grade([8, 2], 1, 1).complete);
        assert!(!grade([7, 1], 1, 1).usable);
        assert!(!grade([7, 1], 1, 1).complete);
    }

    #[test]
    fn a_runaway_is_more_than_the_ratio_of_a_label_that_is_not_empty() {
        assert_eq!(grade([9, 4], 10, 31).severe, [Severity::Runaway { dimension: 1, limit: 4 }]);
        for (marks, label, prediction) in [([9, 4], 10, 30), ([9, 5], 10, 31), ([9, 4], 0, 31)] {
            assert_eq!(grade(marks, label, prediction).severe, []);
        }
    }

    #[test]
    fn a_severe_tag_leaves_a_sample_usable() {
        let grade = rubric().grade(&[9, 9], &["mild".into(), "bad".into()], Lengths { label: 1, prediction: 1 });
        assert_eq!((grade.severe, grade.usable), (vec![Severity::Tag("bad".into())], true));
    }
}
