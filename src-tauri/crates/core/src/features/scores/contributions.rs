//! A run's score as a sum of its samples' contributions. Sampling intervals, the audit's corrected score and the
//! ranking of doubtful verdicts are all computed from these.

use std::collections::HashMap;

use errata_metrics::bootstrap::Term;
use errata_metrics::run_scores::{Charge, Part, TextMetric};
use errata_metrics::tally::{Count, Tally, from_fixed, to_fixed};

use super::run_scorer::{RunScorer, capped, missing_surcharge};
use super::{Coverage, Tallies};
use crate::model::Run;
use crate::model::scheme::Scheme;
use crate::model::stored::Cell;

/// What a verdict's score loses in a serious disagreement, in which it also turns severe and unusable.
const SERIOUS_POINTS: f64 = 25.0;

/// What each sample weighs in one run's score under one judge.
pub(crate) struct Weights<'a> {
    scheme: &'a Scheme,
    run: &'a Run,
    judge: &'a str,
    metric: Option<TextMetric>,
    whole: Part,
    /// Each category's fraction of the total weight, and the run's counts in it.
    categories: HashMap<&'a str, (f64, Part)>,
    /// For each difficulty that has a penalty: what it is charged on, its points, and the run's counts.
    difficulties: HashMap<&'a str, (&'a Charge, f64, Part)>,
    /// The score before its penalty is capped and it is clamped.
    pub total: Term,
    /// Whether the run has answered too few samples to be ranked.
    pub partial: bool,
}

impl<'a> Weights<'a> {
    /// On a board without a judge, `judge` is empty and `metric` is set.
    pub fn new(
        scheme: &'a Scheme,
        tallies: &Tallies,
        run: &'a Run,
        judge: &'a str,
        metric: Option<TextMetric>,
    ) -> Self {
        let scorer = RunScorer::new(scheme, tallies, run, judge, metric);
        let whole = scorer.whole(judge);
        let total_weight: f64 = scheme.categories.iter().map(|each| each.weight).sum();
        let categories =
            scheme.categories.iter().map(|each| (&*each.id, (each.weight / total_weight, scorer.category(&each.id))));
        let difficulties = scheme.difficulties.iter().filter_map(|each| {
            each.penalty.as_ref().map(|rule| (&*each.id, (&rule.on, rule.points, scorer.difficulty(&each.id))))
        });
        let total = match metric {
            Some(metric) => Term { points: whole.text_metric(metric), penalty: 0.0 },
            None => scorer.board_total(&scorer),
        };
        let categories = categories.collect();
        let difficulties = difficulties.collect();
        let partial = Coverage::of(tallies, run, judge).is_partial();
        Self { scheme, run, judge, metric, whole, categories, difficulties, total, partial }
    }

    /// The weights on some samples of a `set`. Categories and difficulties that they lack are left out, as for a partial run.
    pub fn within(mut self, tallies: &Tallies, set: &Tallies) -> Self {
        if self.metric.is_none() {
            let [own, all] = [tallies, set].map(|it| RunScorer::new(self.scheme, it, self.run, self.judge, None));
            self.total = own.board_total(&all);
            let is_kept =
                |id: &str| own.category(id).set[Count::Samples] > 0 || all.category(id).set[Count::Samples] == 0;
            let kept: f64 = self.categories.iter().filter(|(id, _)| is_kept(id)).map(|(_, (weight, _))| weight).sum();
            self.categories.values_mut().filter(|_| kept > 0.0).for_each(|(weight, _)| *weight /= kept);
        }
        self
    }

    pub fn is_ranked(&self) -> bool {
        !self.partial && !self.run.diagnostic
    }

    /// The score over the whole set for this total.
    pub fn score(&self, total: Term) -> f64 {
        match self.metric {
            Some(_) => total.points.max(0.0),
            None => capped(self.scheme, total),
        }
    }

    /// This run's counts on one sample.
    pub fn part(&self, cell: &Cell) -> Part {
        cell.sheet.part(&self.run.id, self.judge)
    }

    /// The samples that this one's score is averaged with, and what their mean weighs.
    fn averaged_with(&self, cell: &Cell) -> Option<(f64, &Part)> {
        match self.scheme.weighs_categories() {
            true => self.categories.get(&*cell.category).map(|(weight, part)| (*weight, part)),
            false => Some((1.0, &self.whole)),
        }
    }

    /// One sample's part of the penalties. `charged` gives the percentage at which it is charged, given its group.
    fn penalties(&self, cell: &Cell, charged: impl Fn(&Part, &Charge) -> f64) -> Term {
        let cost = |group: &Part, on: &Charge, points: f64| {
            points * charged(group, on) / 100.0 / group.set[Count::Samples].max(1) as f64
        };
        Term {
            points: -self.difficulties.get(&*cell.difficulty).map_or(0.0, |(on, points, part)| cost(part, on, *points)),
            penalty: self.scheme.reliability.iter().map(|term| cost(&self.whole, &term.on, term.points)).sum(),
        }
    }

    /// What this many missing verdicts cost on top of the scheme's own penalties.
    fn surcharge(&self, unjudged: f64) -> f64 {
        missing_surcharge(self.scheme) * unjudged / self.whole.set[Count::Samples].max(1) as f64
    }

    /// One sample's contribution to the total. A missing verdict scores 0. The contributions add up to the total,
    /// except for penalties on difficulties that have no samples.
    pub fn contribution(&self, cell: &Cell, sample: &Part) -> Term {
        if let Some(metric) = self.metric {
            let (value, _) = sample.text_fraction(metric);
            let (_, total_size) = self.whole.text_fraction(metric);
            return Term { points: value / total_size.max(1.0), penalty: 0.0 };
        }
        let points = self.averaged_with(cell).map_or(0.0, |(weight, group)| {
            weight * from_fixed(sample.run[Count::Score]) / group.set[Count::Judgeable].max(1) as f64
        });
        Term { points, penalty: self.surcharge(sample.unjudged() as f64) }
            + self.penalties(cell, |_, on| sample.charged_rate(on))
    }

    /// One sample's contribution, less that of an average sample of its category and difficulty. These add up to zero.
    pub fn deviation(&self, cell: &Cell, sample: &Part) -> Term {
        if let Some(metric) = self.metric {
            let (value, size) = sample.text_fraction(metric);
            let (_, total_size) = self.whole.text_fraction(metric);
            return Term { points: (value - self.total.points * size) / total_size.max(1.0), penalty: 0.0 };
        }
        let points =
            self.averaged_with(cell).zip(sample.mean_with_unjudged()).map_or(0.0, |((weight, group), score)| {
                weight * (score - group.mean_with_unjudged().unwrap_or_default())
                    / group.set[Count::Judgeable].max(1) as f64
            });
        let unjudged = sample.unjudged() as f64 - self.whole.rate(self.whole.unjudged()) / 100.0;
        Term { points, penalty: self.surcharge(unjudged) }
            + self.penalties(cell, |group, on| sample.charged_rate(on) - group.charged_rate(on))
    }

    /// Exactly what the total gains when one verdict takes the place of another.
    pub fn change(&self, cell: &Cell, from: Tally, to: Tally) -> Term {
        self.mean_deviation(cell, to) - self.mean_deviation(cell, from)
    }

    /// The mean `deviation` of the verdicts that a tally counts, which are all of one cell.
    pub fn mean_deviation(&self, cell: &Cell, verdicts: Tally) -> Term {
        let mut set = Tally::default();
        set[Count::Samples] = verdicts[Count::Samples].max(1);
        set[Count::Judgeable] = set[Count::Samples];
        self.deviation(cell, &Part { set, run: verdicts })
    }

    /// How many points the total moves for one serious disagreement over a verdict in this cell.
    pub fn swing(&self, cell: &Cell) -> f64 {
        let mut good = Tally::default();
        good[Count::Samples] = 1;
        good[Count::Usable] = 1;
        good[Count::Score] = to_fixed(SERIOUS_POINTS);
        let mut bad = Tally::default();
        bad[Count::Samples] = 1;
        bad[Count::Severe] = 1;
        self.change(cell, bad, good).net()
    }
}
