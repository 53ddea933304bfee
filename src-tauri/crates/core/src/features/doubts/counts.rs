//! Counts of a set's doubts by their strength and state. The calibration and the sheet's figures come from these, so
//! they cost the same at any size.

use std::collections::{BTreeMap, BTreeSet};

use errata_metrics::doubts::{Calibration, Convention, DoubtTally, Grounds, Strength};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::states::DoubtState;
use crate::base::error::Result;
use crate::base::json::{from_json, to_json};
use crate::store::{Snapshot, doubts};

/// Weights are counted in steps of a half, up to this many steps. The probabilities hardly grow after that.
const STEPS_PER_UNIT: f64 = 2.0;
const HIGHEST_STEP: f64 = 30.0;

/// A strength without its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Class(Grounds, Option<Convention>);

impl Class {
    pub fn of(strength: Strength) -> Self {
        Self(strength.grounds, strength.convention)
    }

    pub fn with_weight(self, weight: f64) -> Strength {
        Strength { grounds: self.0, convention: self.1, weight }
    }
}

/// One thing that is counted.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Counted {
    Label,
    /// A label with a likely doubt of this convention, answered or not.
    LabelWith(Convention),
    Doubt(Class, i8, DoubtState),
}

impl Counted {
    /// The keys for one label, given the strength and state of each of its doubts.
    pub fn keys_of_label(doubts: &[(Strength, DoubtState)]) -> Vec<String> {
        let likely = doubts.iter().filter(|(strength, _)| strength.weight > 0.0);
        let conventions = BTreeSet::from_iter(likely.filter_map(|(strength, _)| strength.convention));
        let doubt = |&(strength, state): &(Strength, DoubtState)| {
            Self::Doubt(Class::of(strength), (STEPS_PER_UNIT * strength.weight).floor().min(HIGHEST_STEP) as i8, state)
        };
        let all = [Self::Label].into_iter().chain(conventions.into_iter().map(Self::LabelWith));
        all.chain(doubts.iter().map(doubt)).map(|counted| to_json(&counted)).collect()
    }
}

/// The figures above the sheet.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct DoubtSummary {
    /// The open doubts that are more likely right than not, and the others that are listed.
    pub likely: usize,
    pub possible: usize,
    /// The sum of the open doubts' probabilities. An error that raises no doubt is not in it.
    pub errors_left: f64,
    pub corrected: usize,
    pub dismissed: usize,
    /// The conventions that the labels seem to follow, the one with the most open doubts first.
    pub conventions: Vec<OfferedConvention>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct OfferedConvention {
    pub convention: Convention,
    /// How many listed doubts its rule would hide.
    pub doubts: usize,
}

pub(crate) struct DoubtCounts(Vec<(Counted, usize)>);

impl DoubtCounts {
    /// Of these samples, or with None of all.
    pub async fn read(db: &mut Snapshot, samples: Option<&[String]>) -> Result<Self> {
        let counts = doubts::counts(db, samples).await?.into_iter();
        // Keys that another version wrote stay until the labels are next examined.
        Ok(Self(counts.filter_map(|(key, count)| Some((from_json(&key).ok()?, count as usize))).collect()))
    }

    /// From keys that have not been stored. Each counts once for each time that it is given.
    pub fn of_keys(mut keys: Vec<String>) -> Self {
        keys.sort_unstable();
        Self(
            keys.chunk_by(|one, next| one == next)
                .filter_map(|same| Some((from_json(&same[0]).ok()?, same.len())))
                .collect(),
        )
    }

    /// Each strength is the middle of its step.
    fn doubts(&self) -> impl Iterator<Item = (Strength, DoubtState, usize)> {
        self.0.iter().filter_map(|&(counted, count)| match counted {
            Counted::Doubt(class, step, state) => {
                Some((class.with_weight((f64::from(step) + 0.5) / STEPS_PER_UNIT), state, count))
            }
            _ => None,
        })
    }

    /// The classes that have open doubts, each with a probability that none of them exceeds, the highest first.
    pub fn open_classes(&self, calibration: &Calibration) -> Vec<(Class, f64)> {
        let mut highest = BTreeMap::<Class, f64>::new();
        for &(counted, _) in &self.0 {
            if let Counted::Doubt(class, step, DoubtState::Open) = counted {
                let above =
                    if f64::from(step) < HIGHEST_STEP { f64::from(step + 1) / STEPS_PER_UNIT } else { f64::INFINITY };
                let bound = highest.entry(class).or_default();
                *bound = bound.max(calibration.probability(class.with_weight(above)));
            }
        }
        let mut classes = Vec::from_iter(highest);
        classes.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        classes
    }

    pub fn calibration(&self) -> Calibration {
        let labels = self.0.iter().find(|(counted, _)| *counted == Counted::Label).map_or(0, |(_, count)| *count);
        let followed = self.0.iter().filter_map(|&(counted, count)| match counted {
            Counted::LabelWith(convention) if Convention::is_followed(count, labels) => Some(convention),
            _ => None,
        });
        let tally = |(strength, state, count)| {
            let [open, right, dismissed] = [DoubtState::Open, DoubtState::Corrected, DoubtState::Dismissed]
                .map(|wanted| if state == wanted { count } else { 0 });
            DoubtTally { strength, open, right, dismissed }
        };
        Calibration::fit(followed.collect(), &Vec::from_iter(self.doubts().map(tally)))
    }

    pub fn summary(&self, calibration: &Calibration) -> DoubtSummary {
        let mut summary = DoubtSummary::default();
        let mut by_convention = BTreeMap::<Convention, usize>::new();
        for (strength, state, count) in self.doubts() {
            match state {
                DoubtState::Corrected => summary.corrected += count,
                DoubtState::Dismissed => summary.dismissed += count,
                DoubtState::Open if calibration.is_listed(strength) => {
                    let probability = calibration.probability(strength);
                    summary.errors_left += probability * count as f64;
                    *(if probability > 0.5 { &mut summary.likely } else { &mut summary.possible }) += count;
                    if let Some(convention) = strength.convention.filter(|_| calibration.is_conventional(strength)) {
                        *by_convention.entry(convention).or_default() += count;
                    }
                }
                DoubtState::Open | DoubtState::Closed => {}
            }
        }
        summary
            .conventions
            .extend(by_convention.into_iter().map(|(convention, doubts)| OfferedConvention { convention, doubts }));
        summary.conventions.sort_by_key(|offered| std::cmp::Reverse(offered.doubts));
        summary
    }
}
