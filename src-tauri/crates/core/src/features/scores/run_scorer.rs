//! One run's row on a board, computed from its tallies with the benchmark's formula.

use std::collections::BTreeMap;

use errata_metrics::bootstrap::Term;
use errata_metrics::run_scores::{Charge, Part, TextMetric, round4, weighted_score};
use errata_metrics::tally::{Count, Sum, from_fixed};

use super::{Coverage, JudgedScore, Penalty, RunScore, RunUsage, Slice, Tallies, TextScore};
use crate::base::message::{Localised, localised};
use crate::model::Run;
use crate::model::filter::{Filter, Flag};
use crate::model::scheme::Scheme;
use crate::model::stored::Totals;

const COMMONEST_TAGS: usize = 30;

/// Scores one run under one judge, on the samples of some tallies. The empty judge key means no judge.
pub(super) struct RunScorer<'a> {
    scheme: &'a Scheme,
    tallies: &'a Tallies,
    run: &'a Run,
    judge: &'a str,
    metric: Option<TextMetric>,
    whole: Part,
    categories: BTreeMap<&'a str, Part>,
    difficulties: BTreeMap<&'a str, Part>,
}

impl<'a> RunScorer<'a> {
    pub fn new(
        scheme: &'a Scheme,
        tallies: &'a Tallies,
        run: &'a Run,
        judge: &'a str,
        metric: Option<TextMetric>,
    ) -> Self {
        let mut categories = BTreeMap::<&str, Part>::new();
        let mut difficulties = BTreeMap::<&str, Part>::new();
        for ((category, difficulty), totals) in &tallies.cells {
            let category = categories.entry(category.as_str()).or_default();
            category.set.add_counts(&totals.set, 1);
            if let Some(tally) = totals.tally(&run.id, judge) {
                category.run.add_counts(tally, 1);
            }
            totals.add_to(difficulties.entry(difficulty.as_str()).or_default(), &run.id, judge);
        }
        let mut whole = Part::default();
        for part in difficulties.values() {
            whole.add(part, 1);
        }
        Self { scheme, tallies, run, judge, metric, whole, categories, difficulties }
    }

    fn part<'s>(&self, judge: &str, all_totals: impl IntoIterator<Item = &'s Totals>) -> Part {
        let mut part = Part::default();
        for totals in all_totals {
            totals.add_to(&mut part, &self.run.id, judge);
        }
        part
    }

    /// The run's counts over all the samples, under any of its judges.
    pub fn whole(&self, judge: &str) -> Part {
        if judge == self.judge { self.whole.clone() } else { self.part(judge, self.tallies.all_totals()) }
    }

    /// The run's counts in one category. They leave out the tags, because no penalty is charged on a category.
    pub fn category(&self, id: &str) -> Part {
        self.categories.get(id).cloned().unwrap_or_default()
    }

    pub fn difficulty(&self, id: &str) -> Part {
        self.difficulties.get(id).cloned().unwrap_or_default()
    }

    fn slice(&self, part: &Part) -> Slice {
        let count = part.set[Count::Samples];
        let Some(metric) = self.metric else {
            let severe_rate_pct = round4(part.charged_rate(&Charge::Severe));
            let unstable = severe_rate_pct > self.scheme.unstable_above_pct;
            return Slice {
                count,
                scored: part.run[Count::Samples],
                score: part.mean_score(),
                board_score: part.mean_with_unjudged().map(round4),
                severe_rate_pct,
                unstable,
            };
        };
        let score = (part.set[Count::Labelled] > 0).then(|| round4(part.text_metric(metric)));
        Slice {
            count,
            scored: part.run[Count::Labelled],
            score,
            board_score: score,
            severe_rate_pct: 0.0,
            unstable: false,
        }
    }

    pub fn run_score(&self) -> RunScore {
        let whole = self.whole(self.judge);
        let text = self.whole("");
        let judged = self.metric.is_none().then(|| self.judged());
        let primary = self.run.primary.as_deref().unwrap_or_default();
        let marks = if judged.is_some() { whole.clone() } else { self.whole(primary) };

        let mut tags = marks.run.tags().clone();
        if !primary.is_empty() && (judged.is_none() || self.judge == primary) {
            tags.add(text.run.tags(), 1);
        }
        if judged.is_some() {
            tags.add(&[(self.scheme.missing_tag.clone(), whole.missing())].into(), 1);
        }
        let mut top_error_tags: Vec<_> = tags.into_iter().collect();
        top_error_tags.sort_by_key(|(_, count)| -count);
        top_error_tags.truncate(COMMONEST_TAGS);

        let figure = |metric| round4(text.text_metric(metric));
        let mean = |total, stated, unit: f64| {
            (text.run[stated] > 0).then(|| round4(unit * text.run[total] as f64 / text.run[stated] as f64))
        };
        let categories = self.scheme.categories.iter();
        let difficulties = self.scheme.difficulties.iter();
        let values = self.tallies.values.iter();
        RunScore {
            run_name: self.run.name.clone(),
            judge_key: judged.is_some().then(|| self.judge.to_owned()),
            second_opinion: judged.is_some() && self.judge != primary,
            rank: None,
            rank_change: None,
            tied: false,
            shown_rank: None,
            score: if judged.is_some() { self.board_score(self) } else { self.slice(&whole).score.unwrap_or_default() },
            partial: false,
            coverage: Coverage::of(self.tallies, self.run, self.judge),
            note: None,
            change: None,
            fine_change: None,
            stale_verdicts: marks.run[Count::Stale],
            overridden_verdicts: marks.run[Count::Overridden],
            judged,
            pages: None,
            text: TextScore {
                labelled: text.set[Count::Labelled],
                predicted: text.run[Count::Labelled],
                ned: figure(TextMetric::Ned),
                cer: figure(TextMetric::Cer),
                wer: figure(TextMetric::Wer),
                exact: figure(TextMetric::Exact),
                cer_mean: figure(TextMetric::CerMean),
                wer_mean: figure(TextMetric::WerMean),
                cer_capped: figure(TextMetric::CerCapped),
                wer_capped: figure(TextMetric::WerCapped),
                cer_mean_capped: figure(TextMetric::CerMeanCapped),
                wer_mean_capped: figure(TextMetric::WerMeanCapped),
            },
            usage: RunUsage {
                tokens: mean(Count::Tokens, Count::WithTokens, 1.0),
                seconds: mean(Count::Milliseconds, Count::WithTime, 0.001),
                cost_per_thousand: mean(Count::Cost, Count::WithCost, from_fixed(1000)),
            },
            category_scores: categories.map(|each| (each.id.clone(), self.slice(&self.category(&each.id)))).collect(),
            difficulty_scores: difficulties
                .map(|each| (each.id.clone(), self.slice(&self.difficulty(&each.id))))
                .collect(),
            attribute_scores: values
                .map(|(value, totals)| (value.clone(), self.slice(&self.part(self.judge, [totals]))))
                .collect(),
            top_error_tags,
        }
    }

    /// The category-weighted score, and the raw score, which is that less the difficulties' penalties. Neither is
    /// rounded. `mean` gives the score of a category. A category or a difficulty is left out if `set` has samples in it
    /// and these tallies have none.
    fn weighted_and_raw(&self, set: &Self, mean: impl Fn(&Part) -> Option<f64>) -> (f64, f64) {
        let counts = |own: &Part, all: Part| own.set[Count::Samples] > 0 || all.set[Count::Samples] == 0;
        let categories = self.scheme.categories.iter().filter(|each| each.weight > 0.0).filter_map(|each| {
            let own = self.category(&each.id);
            counts(&own, set.category(&each.id)).then(|| (each.weight, mean(&own)))
        });
        let categories: Vec<_> = categories.collect();
        let weighted =
            if categories.is_empty() { mean(&self.whole).unwrap_or_default() } else { weighted_score(&categories) };
        let penalties = self.scheme.difficulties.iter().filter_map(|each| {
            let rule = each.penalty.as_ref()?;
            let own = self.difficulty(&each.id);
            counts(&own, set.difficulty(&each.id)).then(|| own.penalty(&rule.on, rule.points))
        });
        (weighted, penalties.fold(weighted, |raw, penalty| raw - penalty))
    }

    fn reliability_penalty(&self) -> f64 {
        self.scheme.reliability.iter().map(|term| self.whole.penalty(&term.on, term.points)).sum()
    }

    /// What a judged board ranks by, before its penalty is capped and it is clamped to 0..100.
    ///
    /// The benchmark's final score leaves a missing verdict out of the means, so a run would gain by dropping its worst
    /// answers. Here a missing verdict costs as much as the worst possible one.
    pub fn board_total(&self, set: &Self) -> Term {
        let surcharge = missing_surcharge(self.scheme) * self.whole.rate(self.whole.unjudged()) / 100.0;
        let (_, raw) = self.weighted_and_raw(set, |part| part.mean_with_unjudged().map(round4));
        Term { points: raw, penalty: self.reliability_penalty() + surcharge }
    }

    /// What a judged board ranks by. It equals the benchmark's final score if no verdict is missing. `set` is the
    /// scorer of the whole set, which is `self` unless the run is partial.
    pub fn board_score(&self, set: &Self) -> f64 {
        round4(capped(self.scheme, self.board_total(set)))
    }

    /// The benchmark's own figures.
    fn judged(&self) -> JudgedScore {
        let scheme = self.scheme;
        let whole = self.whole(self.judge);
        let difficulties: Vec<Part> = scheme.difficulties.iter().map(|each| self.difficulty(&each.id)).collect();
        let mean = whole.mean_score().unwrap_or_default();
        let (weighted, raw) = self.weighted_and_raw(self, Part::mean_score);

        let mut slice_penalties = Vec::new();
        let mut named = super::reference::NamedFigures::default();
        for (difficulty, part) in scheme.difficulties.iter().zip(&difficulties) {
            let Some(rule) = &difficulty.penalty else { continue };
            let key = named.add_slice_penalty(&difficulty.id, part, rule);
            let mut penalty = penalty(key, slice_penalty_name(&difficulty.name, &rule.on), part, &rule.on, rule.points);
            penalty.filter.difficulties.push(difficulty.id.clone());
            slice_penalties.push(penalty);
        }
        let terms = scheme.reliability.iter();
        let reliability = self.reliability_penalty().min(scheme.reliability_cap);
        let reliability_terms: Vec<_> =
            terms.map(|term| penalty(term.id.clone(), term.name.clone(), &whole, &term.on, term.points)).collect();
        let severe = whole.charged_rate(&Charge::Severe);
        JudgedScore {
            scored_records: whole.run[Count::Samples],
            missing_records: whole.missing(),
            final_score_v5: round4((raw - reliability).clamp(0.0, 100.0)),
            raw_score_v5: round4(raw),
            category_weighted_score_v5: round4(weighted),
            global_sample_mean_score_v5: mean,
            reliability_penalty_v5: round4(reliability),
            severe_rate_pct: round4(severe),
            direct_usable_rate_pct: round4(whole.rate(whole.run[Count::Usable])),
            completion_rate_pct: round4(whole.rate(whole.run[Count::Complete])),
            safety_score_pct: round4(100.0 - severe),
            avg_ned: round4(whole.mean(Count::Ned)),
            weakest_category: weakest(
                scheme.categories.iter().map(|each| (&each.id, self.category(&each.id).mean_score())),
            ),
            weakest_difficulty: weakest(
                scheme.difficulties.iter().map(|each| &each.id).zip(difficulties.iter().map(Part::mean_score)),
            ),
            named_figures: named.finish(&reliability_terms),
            slice_penalties,
            reliability_terms,
        }
    }
}

/// The score for a judged total: its points less its capped penalty, clamped to 0..100.
pub(super) fn capped(scheme: &Scheme, total: Term) -> f64 {
    (total.points - total.penalty.min(scheme.reliability_cap)).clamp(0.0, 100.0)
}

/// The extra penalty for missing verdicts. It raises their cost to that of verdicts with every penalised tag.
pub(super) fn missing_surcharge(scheme: &Scheme) -> f64 {
    let excess = scheme.reliability.iter().map(|term| match &term.on {
        Charge::Tags(tags) => term.points * tags.len() as f64,
        Charge::Missing => -term.points,
        Charge::Severe | Charge::Unusable => 0.0,
    });
    excess.sum::<f64>().max(0.0)
}

/// The id with the lowest score. No score counts as the lowest, and on a tie the earlier is taken.
fn weakest<'a>(scores: impl Iterator<Item = (&'a String, Option<f64>)>) -> Option<String> {
    scores.min_by(|(_, a), (_, b)| a.unwrap_or(-1.0).total_cmp(&b.unwrap_or(-1.0))).map(|(id, _)| id.clone())
}

fn penalty(key: String, name: Localised, part: &Part, charge: &Charge, points: f64) -> Penalty {
    let flagged = |flag| Filter { flags: vec![flag], ..Filter::default() };
    let filter = match charge {
        Charge::Severe => flagged(Flag::Severe),
        Charge::Missing => flagged(Flag::Missing),
        Charge::Unusable => flagged(Flag::Unusable),
        Charge::Tags(tags) => Filter { tags: tags.clone(), ..Filter::default() },
    };
    Penalty {
        key,
        name,
        rate_pct: round4(part.charged_rate(charge)),
        points: round4(part.penalty(charge, points)),
        filter,
    }
}

fn slice_penalty_name(Localised { en, zh }: &Localised, charge: &Charge) -> Localised {
    match charge {
        Charge::Severe => localised!("{en} samples that are severe", "{zh}样本中的严重错误"),
        Charge::Missing => localised!("{en} samples with no verdict", "{zh}样本缺失评审"),
        Charge::Unusable => localised!("{en} samples not directly usable", "{zh}样本不可直接使用"),
        Charge::Tags(_) => localised!("{en} samples with certain tags", "{zh}样本带有特定标签"),
    }
}
