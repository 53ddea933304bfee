//! Power tuning for prediction-powered inference: how much a judge counts in a corrected score.
//!
//! At a weight of 1, the estimate is the judge's total plus the estimated total of the person's differences from it. At
//! 0, it rests on the person's answers alone. The variance is least at the slope of the person's values on the judge's.

use crate::interval::mean_and_variance;

/// With fewer answers, the slope is too uncertain to gain from, and the judge counts in full.
const FEWEST_ANSWERS: usize = 30;

/// The judge's weight, from 0 to 1. Each stratum's answers are pairs of the judge's value and the person's.
pub fn judge_weight(strata: &[Vec<[f64; 2]>]) -> f64 {
    let mut products = 0.0;
    let mut squares = 0.0;
    let mut count = 0;
    for answers in strata {
        let mean = |side: usize| mean_and_variance(&Vec::from_iter(answers.iter().map(|answer| answer[side]))).0;
        let means = [mean(0), mean(1)];
        for [judge, person] in answers {
            products += (judge - means[0]) * (person - means[1]);
            squares += (judge - means[0]).powi(2);
        }
        count += answers.len();
    }
    if count < FEWEST_ANSWERS || squares <= 0.0 {
        return 1.0;
    }
    (products / squares).clamp(0.0, 1.0)
}

/// What the variance must be multiplied by, because the weight was fitted to the same answers. The first factor is the
/// degree of freedom that this takes, and the second the slope's own error.
pub fn variance_factor(weight: f64, answers: usize) -> f64 {
    let count = answers as f64;
    if weight < 1.0 { (count - 1.0) / (count - 2.0) * (1.0 + 1.0 / count) } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers(count: u32, person: impl Fn(f64) -> f64) -> Vec<[f64; 2]> {
        (0..count).map(f64::from).map(|judge| [judge, person(judge)]).collect()
    }

    #[test]
    fn it_is_the_slope_within_strata_kept_between_0_and_1() {
        let weight = |slope: f64| judge_weight(&[answers(20, |it| slope * it), answers(20, |it| 50.0 + slope * it)]);
        assert_eq!([weight(0.5), weight(2.0), weight(-1.0)], [0.5, 1.0, 0.0]);
    }

    #[test]
    fn the_judge_counts_in_full_with_few_answers_or_no_spread() {
        assert_eq!(judge_weight(&[answers(29, |_| 3.0)]), 1.0);
        assert_eq!(judge_weight(&[[[5.0, 1.0], [5.0, 9.0]].repeat(20)]), 1.0);
    }
}
