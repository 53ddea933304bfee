//! The content score, the judges' figures and the corrected score, on formulas that people and seven judges have rated.
//! With `--nocapture`, the tests print the figures that the docs state.

mod vectors;

use errata_metrics::agreement::{ScoreAgreement, ScorePair};
use errata_metrics::api;
use errata_metrics::interval::Estimate;
use errata_metrics::power_tuning::{judge_weight, variance_factor};
use errata_metrics::strata::{Stratum, total};
use serde_json::Value;
use vectors::mean;

const ANSWERS: usize = 60;
const DRAWS: usize = 4000;

fn cases() -> Vec<Value> {
    vectors::json("formula-ratings/all_formulas.json").as_array().unwrap().clone()
}

/// The mean of the three people's ratings, out of 100.
fn people(case: &Value) -> f64 {
    10.0 * mean(&Vec::from_iter(case["human_study_scores"].as_array().unwrap().iter().filter_map(Value::as_f64)))
}

fn judged(case: &Value, judge: &Value) -> f64 {
    let own = case["llm_scores"].as_array().unwrap().iter().find(|given| given["judge_model"] == *judge);
    10.0 * own.unwrap()["score"].as_f64().unwrap()
}

fn correlation(cases: &[Value], score: impl Fn(&Value) -> f64) -> Estimate {
    let pair = |(cluster, case)| ScorePair { cluster, reference: people(case), judge: score(case) };
    ScoreAgreement::of(&Vec::from_iter(cases.iter().enumerate().map(pair))).correlation.unwrap()
}

#[test]
#[ignore = "needs the ratings"]
fn the_best_judge_has_its_published_correlation() {
    let found = correlation(&cases(), |case| judged(case, &"openai/gpt-5".into()));
    assert!((found.estimate - 0.818).abs() < 5e-4, "{found:?}");
}

#[test]
#[ignore = "needs the ratings"]
fn the_content_score_follows_people() {
    let text = |case: &Value, key: &str| case[key].as_str().unwrap().to_owned();
    let found = correlation(&cases(), |case| api::formula(&text(case, "gt_formula"), &text(case, "extracted_formula")));
    println!("{found:?}");
    assert!(found.estimate >= 0.65, "{found:?}");
}

/// The interval of people's mean score, from answers that are each the judge's score and the person's.
fn corrected(answers: &[[f64; 2]], judge_mean: f64, population: usize, weight: f64) -> Estimate {
    let share = 1.0 / population as f64;
    let values = answers.iter().map(|[judge, person]| share * (person - judge + (1.0 - weight) * (judge - judge_mean)));
    let stratum = Stratum { population, swing: 25.0 * share, ..Stratum::default() }.measured(&Vec::from_iter(values));
    let variance = stratum.variance * variance_factor(weight, answers.len());
    total(&[Stratum { variance, ..stratum }]).unwrap().map(|sum| judge_mean + sum)
}

#[test]
#[ignore = "needs the ratings"]
fn tuning_the_judges_weight_narrows_the_interval_and_keeps_its_coverage() {
    let cases = cases();
    let truth = mean(&Vec::from_iter(cases.iter().map(people)));
    for judge in cases[0]["llm_scores"].as_array().unwrap().iter().map(|given| &given["judge_model"]) {
        let mut pairs = Vec::from_iter(cases.iter().map(|case| [judged(case, judge), people(case)]));
        let judge_mean = mean(&Vec::from_iter(pairs.iter().map(|pair| pair[0])));
        let mut random = fastrand::Rng::with_seed(1);
        // Each holds the figure of the plain difference, and then that of the tuned weight.
        let mut coverage = [0.0; 2];
        let mut width = [0.0; 2];
        for _ in 0..DRAWS {
            random.shuffle(&mut pairs);
            let answers = &pairs[..ANSWERS];
            for (method, weight) in [1.0, judge_weight(&[answers.to_vec()])].into_iter().enumerate() {
                let Estimate { low, high, .. } = corrected(answers, judge_mean, pairs.len(), weight);
                coverage[method] += f64::from((low..=high).contains(&truth)) / DRAWS as f64;
                width[method] += (high - low) / DRAWS as f64;
            }
        }
        println!(
            "{judge}: coverage {coverage:.3?}, width {width:.2?}, {:.1}% narrower",
            100.0 * (1.0 - width[1] / width[0])
        );
        assert!(coverage[1] >= 0.94 && width[1] <= width[0], "{judge}: {coverage:?} {width:?}");
    }
}
