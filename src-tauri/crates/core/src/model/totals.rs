//! Adding up and reading `Totals`, the whole-number sums from which every score follows.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use errata_metrics::run_scores::Part;
use errata_metrics::tally::{Sum, Tally};

use super::scheme::Scheme;
use super::stored::{Cell, SampleTally, Totals, UNANSWERED};
use super::{RULES_MODEL, Sample};
use crate::base::error::Result;
use crate::base::json::from_json;

impl Totals {
    /// The counts of the set, together with one run's under one judge.
    pub fn part(&self, run: &str, judge: &str) -> Part {
        let mut part = Part::default();
        self.add_to(&mut part, run, judge);
        part
    }

    pub fn add_to(&self, part: &mut Part, run: &str, judge: &str) {
        part.set.add(&self.set, 1);
        if let Some(tally) = self.tally(run, judge) {
            part.run.add(tally, 1);
        }
    }

    pub fn tally(&self, run: &str, judge: &str) -> Option<&Tally> {
        self.runs.get(run)?.get(judge)
    }

    /// A run's tally without the verdicts that the built-in judge gave to missing predictions.
    pub fn answered(&self, run: &str, judge: &str) -> Tally {
        let mut tally = self.tally(run, judge).cloned().unwrap_or_default();
        if judge == RULES_MODEL
            && let Some(unanswered) = self.tally(run, UNANSWERED)
        {
            tally.add(unanswered, -1);
        }
        tally
    }
}

impl Sum for Totals {
    fn add(&mut self, other: &Self, times: i64) {
        self.set.add(&other.set, times);
        self.states.add(&other.states, times);
        self.runs.add(&other.runs, times);
        self.pages.add(&other.pages, times);
    }
}

impl Cell {
    /// The cell that a sample belongs in, with nothing counted yet.
    pub fn of(scheme: &Scheme, sample: &Sample) -> Self {
        // After a change of scheme, the sample may spell its category or difficulty differently from the scheme.
        let category = sample.category.as_deref().map(|id| scheme.category(id).map_or(id, |known| &known.id));
        let difficulty = sample.difficulty.as_deref().map(|id| scheme.difficulty(id).map_or(id, |known| &known.id));
        Self {
            category: category.unwrap_or_default().into(),
            difficulty: difficulty.unwrap_or_default().into(),
            sheet: Totals::default(),
        }
    }
}

impl SampleTally {
    /// The sample's cell as first imported if `original` is set, and otherwise as it is now.
    pub fn cell(&self, original: bool) -> &Cell {
        match &self.original {
            Some(cell) if original => cell,
            _ => &self.current,
        }
    }
}

/// Each stored `Totals` as it was last parsed, with its JSON. An edit changes only one or two of them, and parsing them
/// all again would cost more than the edit itself.
#[derive(Debug, Default)]
pub(crate) struct TotalsCache(Mutex<HashMap<TotalsKey, (String, Arc<Totals>)>>);

/// Whether the totals are as first imported, and their category and difficulty.
type TotalsKey = (bool, (String, String));

impl TotalsCache {
    pub fn parse(&self, key: TotalsKey, json: String) -> Result<Arc<Totals>> {
        let mut cache = self.0.lock().expect("totals are only parsed and swapped under the lock");
        if let Some((cached_json, totals)) = cache.get(&key)
            && *cached_json == json
        {
            return Ok(totals.clone());
        }
        let totals = Arc::new(from_json::<Totals>(&json)?);
        cache.insert(key, (json, totals.clone()));
        Ok(totals)
    }
}
