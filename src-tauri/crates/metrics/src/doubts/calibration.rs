//! From a doubt's weight to the probability that the label is wrong there. docs/doubts.md has the method.
//!
//! Each kind of grounds has a fixed curve. The curves are lowered in a set that seems to have few errors. People's
//! answers then shift them, by a logistic regression with one shift for all doubts and one for each class of them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Convention, Grounds};

/// The least probability of a doubt that is worth listing.
const LEAST_LISTED: f64 = 0.02;
/// No doubt starts below this probability, except those of a followed convention, which all do. So they rank last.
const FLOOR: f64 = 0.001;
/// How far a shift is expected to be from 0 before any answer, as a variance of log odds.
const COMMON_VARIANCE: f64 = 0.2;
const CLASS_VARIANCE: f64 = 0.4;
const CONVENTION_VARIANCE: f64 = 9.0;
const FITTING_ROUNDS: usize = 20;
/// From this probability on its fixed curve, a doubt counts as a sure one.
const SURE: f64 = 0.9;
/// How many errors the other doubts can hold at most: so many for each sure one, and a few in any set.
const FAINT_ERRORS_PER_SURE_ONE: f64 = 0.5;
const FAINT_ERRORS_ANYWAY: f64 = 0.3;
/// How many false doubts with a weight over 0 are expected for each doubt with a lower one.
const NOISE_ABOVE_EVEN_ODDS: f64 = 0.5;
/// In log odds.
const MOST_LOWERING: f64 = 4.0;

/// What a doubt's probability depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    pub grounds: Grounds,
    /// The rule that would hide it, if any would.
    pub convention: Option<Convention>,
    pub weight: f64,
}

/// How many doubts of one strength are open, how many people found right, and how many they dismissed.
#[derive(Clone, Copy, Debug)]
pub struct DoubtTally {
    pub strength: Strength,
    pub open: usize,
    pub right: usize,
    pub dismissed: usize,
}

/// The doubts that share a shift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// All doubts but those of followed conventions.
    Common,
    Grounds(Grounds),
    Followed(Convention),
}

#[derive(Clone, Debug, Default)]
pub struct Calibration {
    /// The conventions that the set's labellers seem to follow.
    followed: BTreeSet<Convention>,
    /// What the curves are lowered by, in log odds.
    lowering: f64,
    shifts: BTreeMap<Class, f64>,
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The probability before anyone has answered. It never reaches 1, since the evidence can be wrong as a whole.
fn first_estimate(Strength { grounds, weight, .. }: Strength, lowering: f64) -> f64 {
    let (most, offset, slope) = match grounds {
        Grounds::Lint => return 0.99 * logistic(weight),
        Grounds::Spelling => (0.9, 0.0, 1.0),
        Grounds::Image => (0.98, 0.3, 1.3),
        Grounds::ManyRuns => (0.97, 0.0, 0.7),
        Grounds::MostRuns => (0.97, -1.5, 0.7),
        Grounds::Disputed => (0.5, -1.5, 0.7),
        Grounds::FewRuns => (0.35, -1.5, 0.5),
        Grounds::Removal => (0.35, -1.5, 0.5),
        Grounds::Modernised | Grounds::AgainstImage => (0.3, -1.5, 0.5),
    };
    most * logistic(offset + slope * weight - lowering)
}

/// What to lower the curves by. Most real errors raise a sure doubt, so a set with few of those and many faint ones has
/// noisy evidence, and not many errors.
fn lowering<'a>(tallies: impl Iterator<Item = &'a DoubtTally>) -> f64 {
    let (sure, faint): (Vec<&DoubtTally>, Vec<_>) =
        tallies.partition(|tally| first_estimate(tally.strength, 0.0) >= SURE);
    // Answered doubts count by their estimates too, so that an answer is used once, in the shifts.
    let count = |tally: &DoubtTally| (tally.open + tally.right + tally.dismissed) as f64;
    let errors = |tallies: &[&DoubtTally], lowering: f64| -> f64 {
        tallies.iter().map(|tally| count(tally) * first_estimate(tally.strength, lowering)).sum()
    };
    // Noise raises far more doubts below even odds than above. Those above that it cannot account for are errors.
    let beyond_noise =
        faint.iter().map(|tally| count(tally) * if tally.strength.weight > 0.0 { 1.0 } else { -NOISE_ABOVE_EVEN_ODDS });
    let most = (FAINT_ERRORS_PER_SURE_ONE * errors(&sure, 0.0) + FAINT_ERRORS_ANYWAY).max(beyond_noise.sum());
    let steps: [f64; 81] = std::array::from_fn(|step| MOST_LOWERING * step as f64 / 80.0);
    steps.get(steps.partition_point(|&lowering| errors(&faint, lowering) > most)).copied().unwrap_or(MOST_LOWERING)
}

impl Calibration {
    pub fn fit(followed: BTreeSet<Convention>, tallies: &[DoubtTally]) -> Self {
        let mut fitted = Self { followed, ..Self::default() };
        fitted.lowering = lowering(tallies.iter().filter(|tally| !fitted.is_conventional(tally.strength)));
        let answers = &Vec::from_iter(tallies.iter().filter(|tally| tally.right + tally.dismissed > 0).copied());
        let classes = BTreeSet::from_iter(answers.iter().flat_map(|answers| fitted.classes_of(answers.strength)));
        for _ in 0..FITTING_ROUNDS {
            for &class in &classes {
                let step = fitted.newton_step(class, answers);
                // A full step overshoots where the curve is flat.
                *fitted.shifts.entry(class).or_default() += step.clamp(-1.0, 1.0);
            }
        }
        fitted
    }

    pub fn probability(&self, strength: Strength) -> f64 {
        let estimate = first_estimate(strength, self.lowering);
        let first = if self.is_conventional(strength) { FLOOR * estimate } else { FLOOR + (1.0 - FLOOR) * estimate };
        let shift: f64 = self.classes_of(strength).filter_map(|class| self.shifts.get(&class)).sum();
        logistic((first / (1.0 - first)).ln() + shift)
    }

    pub fn is_conventional(&self, strength: Strength) -> bool {
        strength.convention.is_some_and(|convention| self.followed.contains(&convention))
    }

    pub fn is_listed(&self, strength: Strength) -> bool {
        let is_worth_a_look = if self.is_conventional(strength) {
            strength.weight > 0.0
        } else {
            first_estimate(strength, 0.0) >= LEAST_LISTED
        };
        is_worth_a_look || self.probability(strength) >= LEAST_LISTED
    }

    fn classes_of(&self, strength: Strength) -> impl Iterator<Item = Class> + use<> {
        let (own, common) = match strength.convention.filter(|_| self.is_conventional(strength)) {
            Some(convention) => (Class::Followed(convention), None),
            None => (Class::Grounds(strength.grounds), Some(Class::Common)),
        };
        common.into_iter().chain([own])
    }

    /// The step toward the most probable shift of one class, with the others as they are.
    fn newton_step(&self, class: Class, answers: &[DoubtTally]) -> f64 {
        let variance = match class {
            Class::Common => COMMON_VARIANCE,
            Class::Grounds(_) => CLASS_VARIANCE,
            Class::Followed(_) => CONVENTION_VARIANCE,
        };
        let mut gradient = -self.shifts.get(&class).unwrap_or(&0.0) / variance;
        let mut curvature = 1.0 / variance;
        for answers in answers.iter().filter(|answers| self.classes_of(answers.strength).any(|own| own == class)) {
            let (probability, count) = (self.probability(answers.strength), (answers.right + answers.dismissed) as f64);
            gradient += answers.right as f64 - count * probability;
            curvature += count * probability * (1.0 - probability);
        }
        gradient / curvature
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BY_RUNS: Strength = Strength { grounds: Grounds::MostRuns, convention: None, weight: 4.0 };
    const BY_IMAGE: Strength = Strength { grounds: Grounds::Image, ..BY_RUNS };
    const OF_CASE: Strength = Strength { convention: Some(Convention::Case), weight: 30.0, ..BY_IMAGE };

    fn after(strength: Strength, right: usize, dismissed: usize) -> Calibration {
        Calibration::fit(
            [Convention::Case].into(),
            &[
                DoubtTally { strength: Strength { weight: 30.0, ..BY_IMAGE }, open: 1000, right: 0, dismissed: 0 },
                DoubtTally { strength, open: 0, right, dismissed },
            ],
        )
    }

    #[test]
    fn many_answers_bring_the_probability_to_their_rate() {
        for right in [20, 100, 190] {
            let probability = after(BY_RUNS, right, 200 - right).probability(BY_RUNS);
            assert!((probability - right as f64 / 200.0).abs() < 0.03, "{right}: {probability}");
        }
    }

    #[test]
    fn one_dismissal_moves_its_own_class_a_little_and_others_less() {
        let [before, later] = [after(BY_RUNS, 0, 0), after(BY_RUNS, 0, 1)];
        let [own, other] =
            [BY_RUNS, BY_IMAGE].map(|strength| before.probability(strength) - later.probability(strength));
        assert!(0.0 < other && other < own && own < 0.25, "{own} {other}");
    }

    #[test]
    fn among_much_noise_middling_doubts_are_believed_only_beside_enough_sure_ones() {
        let sure = Strength { weight: 12.0, ..BY_RUNS };
        let tally = |strength, open| DoubtTally { strength, open, right: 0, dismissed: 0 };
        let [beside_many, beside_one] = [50, 1].map(|count| {
            Calibration::fit(
                [].into(),
                &[tally(BY_RUNS, 20), tally(Strength { weight: -4.0, ..BY_RUNS }, 100), tally(sure, count)],
            )
        });
        assert!(Calibration::fit([].into(), &[tally(BY_RUNS, 200)]).probability(BY_RUNS) > 0.7);
        assert!(beside_many.probability(BY_RUNS) > 0.7 && beside_one.probability(BY_RUNS) < 0.1);
        assert!(beside_one.probability(sure) > 0.9 && beside_one.is_listed(Strength { weight: -2.0, ..BY_RUNS }));
    }

    #[test]
    fn a_followed_convention_ranks_last_until_people_accept_its_doubts() {
        let unanswered = after(OF_CASE, 0, 0);
        assert!(unanswered.probability(OF_CASE) < unanswered.probability(Strength { weight: -5.0, ..BY_RUNS }));
        assert!(unanswered.is_listed(OF_CASE));
        assert!(after(OF_CASE, 4, 0).probability(OF_CASE) > 0.5);
        assert_eq!(after(OF_CASE, 0, 50).probability(BY_RUNS), unanswered.probability(BY_RUNS));
    }
}
