//! How much the reader counts on one image. It follows from how well it reads the set, and this image.

/// At this many hunks per character, the reader counts for nothing.
const USELESS_RATE: f64 = 0.2;
/// Up to the first rate the reader may overrule the runs, and from the second it may not.
const AUTHORITY_RATES: [f64; 2] = [0.03, 0.06];

/// Each is from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reliability {
    /// The factor on its evidence where it is the best witness.
    pub weight: f64,
    /// How far it may overrule the runs. It may only in print that it reads nearly without fault.
    pub authority: f64,
}

impl Reliability {
    pub fn at(hunks_per_character: f64) -> Self {
        let [full, none] = AUTHORITY_RATES;
        Self {
            weight: (1.0 - hunks_per_character / USELESS_RATE).max(0.0),
            authority: ((none - hunks_per_character) / (none - full)).clamp(0.0, 1.0),
        }
    }

    /// The factor on its evidence about characters and spaces. A poor reader adds nothing to a run that reads better,
    /// since both are then right or wrong at the same places.
    pub fn weight_beside(self, has_better_run: bool) -> f64 {
        if has_better_run { self.weight * self.authority } else { self.weight }
    }
}
