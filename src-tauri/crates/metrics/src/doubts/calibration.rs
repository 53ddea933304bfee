//! From a doubt's weight to the probability that the label is wrong there. docs/doubts.md has the method.
//!
//! Each kind of grounds has a fixed curve. The curves are lowered in a set that seems to have few errors. People's
//! answers then shift them, by a logistic regression with one shift for all doubts and one for each class of them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Convention, Grounds};

/// The least probability of a doubt that is worth listing. The doubts of a habit start below it, so they rank last.
pub const LEAST_LISTED: f64 = 0.02;
/// How far a shift is expected to be from 0 before any answer, as a variance of log odds.
const COMMON_VARIANCE: f64 = 0.2;
const CLASS_VARIANCE: f64 = 0.4;
const HABIT_VARIANCE: f64 = 9.0;
const FITTING_ROUNDS: usize = 20;
/// The fixed curves are for labels with an error in this many characters.
const CHARACTERS_PER_ERROR: f64 = 600.0;
/// Added to the errors that are found and to those that are expected, so that a small set stays near the fixed curves.
const PRIOR_ERRORS: f64 = 2.0;
const LEAST_PREVALENCE: f64 = -3.0;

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
    /// All doubts but those of habits.
    Common,
    Grounds(Grounds),
    Habit(Convention),
}

#[derive(Clone, Debug, Default)]
pub struct Calibration {
    /// The conventions that the set's labellers seem to follow.
    habits: BTreeSet<Convention>,
    /// The log of how many errors the set seems to have, against as many as the fixed curves are for. At most 0.
    prevalence: f64,
    shifts: BTreeMap<Class, f64>,
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The probability before anyone has answered. It never reaches 1, since the evidence can be wrong as a whole.
fn first_estimate(Strength { grounds, weight, .. }: Strength, prevalence: f64) -> f64 {
    let (most, offset, slope) = match grounds {
        Grounds::Lint => return 0.99 * logistic(weight),
        Grounds::Spelling => (0.9, 0.0, 1.0),
        Grounds::Image => (0.98, 1.0, 1.5),
        Grounds::MostRuns => (0.95, -0.3, 0.5),
        Grounds::FewRuns => (0.6, -0.5, 0.5),
        Grounds::Removal => (0.5, -0.5, 0.5),
        Grounds::AgainstImage => (0.4, -0.5, 0.5),
    };
    most * logistic(offset + slope * weight + prevalence)
}

impl Calibration {
    /// `characters` is about how many the labels have.
    pub fn fit(habits: BTreeSet<Convention>, characters: f64, tallies: &[DoubtTally]) -> Self {
        let mut fitted = Self { habits, ..Self::default() };
        for _ in 0..FITTING_ROUNDS {
            // Answered doubts count by their estimates too, so that an answer is used once, in the shifts.
            let errors_of = |tally: &DoubtTally| {
                fitted.probability(tally.strength) * (tally.open + tally.right + tally.dismissed) as f64
            };
            let errors: f64 = tallies.iter().map(errors_of).sum();
            let ratio = (errors + PRIOR_ERRORS) / (characters / CHARACTERS_PER_ERROR + PRIOR_ERRORS);
            fitted.prevalence = ratio.ln().clamp(LEAST_PREVALENCE, 0.0);
        }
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
        let factor = if self.is_habit(strength) { LEAST_LISTED } else { 1.0 };
        let first = factor * first_estimate(strength, self.prevalence);
        let shift: f64 = self.classes_of(strength).into_iter().filter_map(|class| self.shifts.get(&class)).sum();
        logistic((first / (1.0 - first)).ln() + shift)
    }

    pub fn is_habit(&self, strength: Strength) -> bool {
        strength.convention.is_some_and(|convention| self.habits.contains(&convention))
    }

    pub fn is_listed(&self, strength: Strength) -> bool {
        self.probability(strength) >= LEAST_LISTED || self.is_habit(strength) && strength.weight > 0.0
    }

    fn classes_of(&self, strength: Strength) -> Vec<Class> {
        match strength.convention.filter(|_| self.is_habit(strength)) {
            Some(convention) => vec![Class::Habit(convention)],
            None => vec![Class::Common, Class::Grounds(strength.grounds)],
        }
    }

    /// The step toward the most probable shift of one class, with the others as they are.
    fn newton_step(&self, class: Class, answers: &[DoubtTally]) -> f64 {
        let variance = match class {
            Class::Common => COMMON_VARIANCE,
            Class::Grounds(_) => CLASS_VARIANCE,
            Class::Habit(_) => HABIT_VARIANCE,
        };
        let mut gradient = -self.shifts.get(&class).unwrap_or(&0.0) / variance;
        let mut curvature = 1.0 / variance;
        for answers in answers.iter().filter(|answers| self.classes_of(answers.strength).contains(&class)) {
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
        Calibration::fit([Convention::Case].into(), 0.0, &[DoubtTally { strength, open: 0, right, dismissed }])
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
    fn in_a_set_with_few_errors_a_middling_doubt_is_less_likely_and_a_strong_one_as_likely() {
        let tallies = [DoubtTally { strength: BY_RUNS, open: 20, right: 0, dismissed: 0 }];
        let [small, large] = [10_000.0, 100_000.0].map(|characters| Calibration::fit([].into(), characters, &tallies));
        assert!(small.probability(BY_RUNS) > 0.75 && large.probability(BY_RUNS) < 0.5);
        assert!(large.probability(Strength { weight: 20.0, ..BY_RUNS }) > 0.9);
    }

    #[test]
    fn a_habit_ranks_last_until_people_accept_its_doubts() {
        let unanswered = after(OF_CASE, 0, 0);
        assert!(unanswered.probability(OF_CASE) < LEAST_LISTED && unanswered.is_listed(OF_CASE));
        assert!(after(OF_CASE, 4, 0).probability(OF_CASE) > 0.5);
        assert_eq!(after(OF_CASE, 0, 50).probability(BY_RUNS), unanswered.probability(BY_RUNS));
    }
}
