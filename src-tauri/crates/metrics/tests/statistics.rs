//! Intervals and agreement statistics. The expected values are SciPy's and scikit-learn's, by the calls named beside
//! them.

use errata_metrics::bootstrap::{Term, percentile_interval, resampled_sums};
use errata_metrics::confusion::ConfusionMatrix;
use errata_metrics::interval::Estimate;
use errata_metrics::strata::{Stratum, more_to_separate, neyman_allocation, total};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[track_caller]
fn near<const N: usize>(found: [f64; N], expected: [f64; N], within: f64) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < within), "{found:?} is not {expected:?}");
}

fn bounds(estimate: Estimate) -> [f64; 3] {
    [estimate.estimate, estimate.low, estimate.high]
}

fn matrix(top: u8, reference: [u8; 12], judge: [u8; 12]) -> ConfusionMatrix {
    ConfusionMatrix::of(top, reference.into_iter().zip(judge).map(Into::into))
}

fn stratum(population: usize, swing: f64) -> Stratum {
    Stratum { population, swing, ..Stratum::default() }
}

#[test]
fn agreement_on_marks() {
    // cohen_kappa_score(weights="quadratic", labels=range(11))
    let marks = matrix(10, [10, 9, 7, 7, 3, 0, 8, 10, 5, 6, 9, 2], [10, 10, 9, 7, 6, 2, 7, 10, 8, 6, 10, 1]);
    let found = [marks.kappa(), marks.bias(), marks.mean_error()].map(Option::unwrap);
    near(found, [0.868_804_664_7, 0.833_333_333_3, 1.166_666_666_7], 1e-9);
    assert_eq!((marks.count(9, 10), marks.count(10, 9)), (2, 0));
}

#[test]
fn agreement_on_yes_or_no() {
    // cohen_kappa_score, precision_score, recall_score
    let severe = matrix(1, [1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
    let found = [severe.kappa(), severe.precision(), severe.recall()].map(Option::unwrap);
    near(found, [0.272_727_272_7, 0.666_666_666_7, 0.4], 1e-9);
}

#[test]
fn what_is_undefined_is_none() {
    let never = matrix(1, [0; 12], [0; 12]);
    assert_eq!([never.kappa(), never.precision(), never.recall(), matrix(10, [7; 12], [7; 12]).kappa()], [None; 4]);
    assert_eq!(ConfusionMatrix::of(10, []).bias(), None);
    assert_eq!(Estimate::of_mean_gap(&[1.0], &[1.0, 2.0], 1), None);
}

#[test]
fn the_gap_between_two_means() {
    // ttest_ind(equal_var=False).confidence_interval(1 - 0.05 / comparisons)
    let (ours, theirs) = ([4.0, 9.5, -2.0, 7.0, 12.0, 0.0], [1.0, -3.0, 0.0, 2.5, 0.0, 1.0, -1.0, 4.0]);
    let found = |comparisons| bounds(Estimate::of_mean_gap(&ours, &theirs, comparisons).unwrap());
    near(found(1), [4.520_833, -1.186_421, 10.228_087], 1e-5);
    near(found(4), [4.520_833, -3.662_795, 12.704_462], 1e-5);
}

#[test]
fn a_stratified_total() {
    // t.interval(0.95, 9, total, sqrt(sum(N * N * (1 - n / N) * var(ddof=1) / n)))
    let strata = [
        stratum(20, 0.1).measured(&[0.0, -0.4, 0.0, -0.5, -0.1]),
        stratum(50, 0.1).measured(&[0.0, -0.1, 0.05, 0.0, 0.0, -0.2]),
    ];
    near(bounds(total(&strata).unwrap()), [-6.083_333, -11.799_976, -0.366_691], 1e-5);
    assert_eq!(total(&[strata[0], stratum(50, 0.1).measured(&[0.3])]), None);
}

#[test]
fn agreeing_every_time_leaves_doubt_until_everything_is_marked() {
    // t.ppf(0.975, 59) * sqrt(300 * 300 * 0.8 / 60 * 0.1 ** 2 / 60)
    near(bounds(total(&[stratum(300, 0.1).measured(&[0.0; 60])]).unwrap()), [0.0, -0.894_872, 0.894_872], 1e-5);
    near(bounds(total(&[stratum(3, 0.1).measured(&[1.0, 0.0, 0.5]), stratum(0, 0.0)]).unwrap()), [1.5; 3], 1e-9);
}

#[test]
fn a_draw_goes_by_weight_after_two_from_each_stratum() {
    let strata = [stratum(100, 0.3), stratum(200, 0.05), stratum(50, 0.001), stratum(1, 0.1)];
    let counts =
        |size| [0, 1, 2, 3].map(|each| neyman_allocation(&strata).take(size).filter(|&pick| pick == each).count());
    assert_eq!([counts(7), counts(43), counts(999)], [[2, 2, 2, 1], [30, 10, 2, 1], [100, 200, 50, 1]]);
}

#[test]
fn the_verdicts_needed_to_separate_two_runs() {
    // The least n with t.ppf(0.975, 2 * n - 2) * sqrt(2 * 300 * (300 - n) / n * 0.0025) < 3 is 118.
    let draw = |taken| [Stratum { taken, variance: 0.0025, ..stratum(300, 0.1) }];
    assert_eq!(more_to_separate([&draw(60), &draw(0)], -3.0), [58, 118]);
    assert_eq!(more_to_separate([&draw(60), &draw(60)], 30.0), [0, 0]);
    assert_eq!(more_to_separate([&draw(60), &draw(60)], 0.0), [240, 240]);
}

#[test]
fn the_interval_holds_the_truth_whether_disagreements_are_rare_or_common() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let plan = [stratum(60, 0.45), stratum(160, 0.15), stratum(80, 0.25)];
    let sizes = [0, 1, 2].map(|each| neyman_allocation(&plan).take(60).filter(|&pick| pick == each).count());
    for rate in [0.01, 0.05, 0.15, 0.5] {
        let mut covered = 0;
        for _ in 0..1000 {
            let mut strata = plan;
            let mut truth = 0.0;
            for (stratum, size) in strata.iter_mut().zip(sizes) {
                let difference =
                    |_| f64::from(random.random_bool(rate)) * -stratum.swing * random.random_range(0.1..1.2);
                let mut differences: Vec<f64> = (0..stratum.population).map(difference).collect();
                truth += differences.iter().sum::<f64>();
                *stratum = stratum.measured(differences.partial_shuffle(&mut random, size).0);
            }
            covered += total(&strata).filter(|found| (found.low..=found.high).contains(&truth)).iter().count();
        }
        assert!(covered >= 910, "{covered} of 1000 at a rate of {rate}");
    }
}

#[test]
fn a_bootstrap_interval_and_its_pairing() {
    // bootstrap(method="percentile", n_resamples=200_000); the standard error is 80.
    let terms: Vec<Term> = (0..200).map(|n| Term { points: f64::from(n * n % 17) - 7.0, penalty: 0.0 }).collect();
    let rounds = resampled_sums(&terms);
    near(bounds(percentile_interval(202.0, rounds.iter().map(|round| round.net()))), [202.0, 45.0, 359.0], 8.0);

    let lower: Vec<Term> = terms.iter().map(|&term| term + Term { points: 0.0, penalty: 1.0 }).collect();
    assert!(rounds.iter().zip(resampled_sums(&lower)).all(|(ours, theirs)| ours.net() - theirs.net() == 200.0));
}
