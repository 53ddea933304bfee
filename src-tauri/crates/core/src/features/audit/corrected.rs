//! The corrected score: what a run would have scored if a person had marked everything. It is a stratified difference
//! estimator, which adds to the judge's score the estimated total of the differences between the person and the judge.
//! `tuning` lowers the weight of a judge that predicts the person poorly.

use std::collections::{HashMap, HashSet};

use errata_metrics::bootstrap::Term;
use errata_metrics::interval::Estimate;
use errata_metrics::strata::{Stratum, total};
use errata_metrics::tally::{Count, Sum};

use super::StratumCount;
use super::agreement::Pair;
use super::answers::{DrawnVerdict, MarkedVerdict};
use super::draw::{self, WaitingSamples};
use super::marking::Marking;
use super::strata::Strata;
use super::tuning::Tuning;
use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::features::scores::{Tallies, Weights};
use crate::model::filter::Flag;
use crate::model::log::Log;
use crate::model::scheme::Scheme;
use crate::model::stored::Cell;
use crate::model::{Catalog, ComparedPrediction, RULES_MODEL, Run, Sample};
use crate::store::{Snapshot, queries, scan};

/// Gives the answer to assume for an unanswered verdict, from the judge's marking.
type Assumption = fn(&Marking, &Catalog) -> Marking;

/// One run's audit.
pub(super) struct AuditedRun<'a> {
    pub run: &'a Run,
    pub drawn: Vec<DrawnVerdict>,
    /// The samples that are not drawn, because no answer could change their score. Either a person marked them in place
    /// of a missing verdict, or there is no prediction to mark.
    pub undrawable: HashSet<String>,
    pub membership: Strata<'a>,
    pub strata: Vec<Stratum>,
    pub judge_score: f64,
    pub judge_weight: f64,
    /// Whether the run is neither diagnostic nor partial.
    pub is_ranked: bool,
    pub corrected: Option<Estimate>,
    /// Each answer that counts, with the judge's verdict on the same texts.
    pub pairs: Vec<Pair>,
    /// The judge's marks on the verdicts that were gone when their turn came, and have no answer.
    pub unanswered: Vec<Marking>,
}

impl<'a> AuditedRun<'a> {
    /// Answers on the samples in `withheld` count as not yet given. See `DrawnVerdict::withhold`.
    pub async fn read(
        db: &mut Snapshot,
        catalog: &'a Catalog,
        run: &'a Run,
        withheld: &WaitingSamples,
        job: &Job,
    ) -> Result<Self> {
        let scheme = catalog.scheme();
        let judge = run.primary.as_deref().unwrap_or_default();
        let (tallies, mut undrawable) = without_overrides(db, catalog, run, job).await?;
        if judge == RULES_MODEL {
            let unpredicted = queries::results::scored(db, run, &[Flag::Unpredicted]).await?;
            undrawable.extend(unpredicted.into_iter().map(|sample| (sample.id, sample.difficulty)));
        }
        let weights = Weights::new(scheme, &tallies, run, judge, None);
        let membership = Strata::read(db, catalog, run, &draw::draws_of(catalog, run)?).await?;
        let unmeasured = stratum_sizes(&membership, &tallies, &weights, run, &undrawable);

        let mut drawn = draw::drawn(db, catalog, run, job).await?;
        for drawn in &mut drawn {
            drawn.withhold(withheld);
        }
        // Verdicts that were answered out of turn may have been picked for looking wrong, or for being easy.
        let in_order = &drawn[..drawn.iter().position(DrawnVerdict::is_waiting).unwrap_or(drawn.len())];
        // Tuning needs the judge's mean over each stratum, which the tallies give only while the set is as it was drawn.
        let is_as_drawn = undrawable.is_empty()
            && membership.changed().next().is_none()
            && in_order.iter().all(|drawn| drawn.verdict.is_some());
        let tuning =
            if is_as_drawn { Tuning::of(run, &tallies, &weights, &membership, in_order) } else { Tuning::none() };
        // By stratum, how much each answer changes the score. `version` picks which state of a drawn verdict to use,
        // and `assumed` gives the answer to one that is gone and has none.
        let changes = |version: &dyn for<'b> Fn(&'b DrawnVerdict) -> Option<&'b MarkedVerdict>, assumed: Assumption| {
            let mut changes = vec![Vec::new(); unmeasured.len()];
            for (drawn, marked) in in_order.iter().filter_map(|drawn| Some((drawn, version(drawn)?))) {
                let stratum = match &drawn.gone {
                    Some(gone) => membership.after_missing(gone.missed_draws, &gone.difficulty),
                    None => membership.of(&drawn.id, &marked.cell.difficulty),
                };
                let person = marked.person.clone().unwrap_or_else(|| assumed(&marked.judge, catalog));
                let change = weights.change(&marked.cell, marked.judge.tally(), person.tally());
                changes[stratum].push(change + tuning.adjustment(&weights, stratum, marked));
            }
            changes
        };
        let now = changes(&|drawn| drawn.verdict.as_ref(), |judge, _| judge.clone());
        let (strata, corrected) = estimate(scheme, weights.total, &tuning, &unmeasured, &now, &now);

        // A sample may have been rejected, or judged again, because of its answer. The undrawn verdicts then resemble
        // the drawn ones as they were when answered, so the interval is widened to cover that estimate too. This does
        // not apply once most of the run has been judged again.
        //
        // A verdict that is gone with no answer may have been rejected for being hard. So the interval also covers the
        // worst and the best answer that it could have had.
        let verdicts: usize = strata.iter().map(|stratum| stratum.population).sum();
        let is_judged_anew = 2 * membership.rejudged.len() > verdicts;
        let others = [Marking::worst as Assumption, Marking::best].map(|assumed| {
            let then = changes(
                &|drawn| {
                    let earlier = drawn.as_answered.as_ref().filter(|then| then.person.is_some() && !is_judged_anew);
                    earlier.or(drawn.latest())
                },
                assumed,
            );
            let (_, score) = estimate(scheme, weights.total, &tuning, &unmeasured, &then, &now);
            score
        });
        let widen = |own| others.into_iter().flatten().fold(own, widened);

        let pair = |drawn: &DrawnVerdict| {
            let MarkedVerdict { cell, judge, person, .. } = drawn.comparable()?;
            Some(Pair { category: cell.category.clone(), reference: person.clone()?, judge: judge.clone() })
        };
        // Nothing is estimated while an answer has lapsed. Labels are often edited where the person disagreed with the
        // judge, so the remaining answers would make the judge look better than it is.
        let has_lapsed = drawn.iter().any(DrawnVerdict::has_lapsed);
        Ok(Self {
            run,
            undrawable: undrawable.into_keys().collect(),
            is_ranked: weights.is_ranked(),
            judge_score: weights.score(weights.total),
            judge_weight: tuning.judge_weight,
            corrected: if has_lapsed { None } else { corrected.map(widen) },
            pairs: if has_lapsed { Vec::new() } else { in_order.iter().filter_map(pair).collect() },
            unanswered: in_order
                .iter()
                .filter_map(DrawnVerdict::gone_unanswered)
                .map(|gone| gone.judge.clone())
                .collect(),
            membership,
            drawn,
            strata,
        })
    }

    /// How many of the drawn verdicts that still count pass a test.
    pub fn count(&self, holds: impl Fn(&DrawnVerdict) -> bool) -> usize {
        self.drawn.iter().filter(|drawn| drawn.verdict.is_some() && holds(drawn)).count()
    }

    pub fn strata_view(&self) -> Vec<StratumCount> {
        let count = |((missed_draws, difficulty), stratum): ((_, Option<&String>), &Stratum)| StratumCount {
            difficulty: difficulty.cloned(),
            missed_draws,
            verdicts: stratum.population,
            answers: stratum.taken,
        };
        self.membership.names().zip(&self.strata).map(count).filter(|stratum| stratum.verdicts > 0).collect()
    }

    /// What keeps an answer from counting or the score from being shown, and what to do about it.
    pub fn advice(&self) -> Option<Localised> {
        let lapsed = self.count(DrawnVerdict::has_lapsed);
        let waiting = self.count(DrawnVerdict::is_waiting);
        let early =
            self.count(|drawn| !drawn.is_waiting()) - self.strata.iter().map(|stratum| stratum.taken).sum::<usize>();
        let lacking: usize =
            self.strata.iter().map(|stratum| stratum.population.min(2).saturating_sub(stratum.taken)).sum();
        let is_later_and_short =
            |stratum: &StratumCount| stratum.missed_draws > 0 && stratum.answers < stratum.verdicts.min(2);
        let mut in_order = self.drawn.iter().take_while(|drawn| !drawn.is_waiting());
        let first_gone = in_order.find(|drawn| drawn.gone_unanswered().is_some());
        if lapsed > 0 {
            Some(localised!(
                "A change of text, or clearing the marks, has voided {lapsed} of the answers. Mark those verdicts again.",
                "有 {lapsed} 条回答因文本改动或评分被清除而失效。请重新评分。"
            ))
        } else if early > 0
            && let Some(DrawnVerdict { id, .. }) = self.drawn.iter().find(|drawn| drawn.is_waiting())
        {
            Some(localised!(
                "Answers count only in the order drawn, which leaves out {early} so far. Mark `{id}` next.",
                "回答只按抽取顺序计入，因此有 {early} 条尚未计入。请接着为 `{id}` 评分。"
            ))
        } else if let Some(DrawnVerdict { id, .. }) = first_gone
            && self.corrected.is_some()
        {
            let gone = self.unanswered.len();
            Some(localised!(
                "The interval is wider for drawn verdicts that were excluded or removed before their answer ({gone}), such as `{id}`. Marking the excluded ones narrows it.",
                "有 {gone} 条抽到的评审结果在回答之前已被剔除或移除（如 `{id}`），区间因此变宽。为已剔除的样本评分可使区间变窄。"
            ))
        } else if self.corrected.is_some() || self.drawn.is_empty() {
            None
        } else if waiting > 0 {
            Some(localised!(
                "There are too few answers. Give every mark of the next drawn verdicts; confirming is no answer.",
                "回答太少。请为接下来抽到的评审结果给出全部评分；确认不算回答。"
            ))
        } else if self.strata_view().iter().any(is_later_and_short) {
            Some(localised!(
                "Verdicts that came after a draw need answers of their own. Draw at least {lacking} more.",
                "抽样之后新增的评审结果需要单独抽样。请至少再抽取 {lacking} 条。"
            ))
        } else {
            Some(localised!(
                "Each difficulty needs two answers. Draw at least {lacking} more.",
                "每个难度都需要两条回答。请至少再抽取 {lacking} 条。"
            ))
        }
    }
}

/// `own`, with an interval that covers `other`'s too.
pub(super) fn widened(own: Estimate, other: Estimate) -> Estimate {
    Estimate { low: own.low.min(other.low), high: own.high.max(other.high), ..own }
}

/// Each stratum with its size and the mean of its verdicts' `Weights::swing`. `undrawable` gives the difficulty of each
/// sample that is never drawn, and those are not counted.
fn stratum_sizes(
    membership: &Strata,
    tallies: &Tallies,
    weights: &Weights,
    run: &Run,
    undrawable: &HashMap<String, String>,
) -> Vec<Stratum> {
    let mut strata = vec![Stratum::default(); membership.names().count()];
    let mut add = |stratum: usize, cell: &Cell, verdicts: isize| {
        strata[stratum].population = strata[stratum].population.saturating_add_signed(verdicts);
        strata[stratum].swing += weights.swing(cell) * verdicts as f64;
    };
    for ((category, difficulty), totals) in &tallies.cells {
        let cell = Cell { category: category.clone(), difficulty: difficulty.clone(), ..Cell::default() };
        let verdicts = totals.part(&run.id, run.primary.as_deref().unwrap_or_default()).run[Count::Samples];
        add(membership.of_unchanged(difficulty), &cell, verdicts as isize);
    }
    for (id, cell) in membership.changed() {
        add(membership.of_unchanged(&cell.difficulty), cell, -1);
        add(membership.of(id, &cell.difficulty), cell, 1);
    }
    for stratum in &mut strata {
        stratum.swing /= stratum.population.max(1) as f64;
    }
    for (id, difficulty) in undrawable {
        let population = &mut strata[membership.of(id, difficulty)].population;
        *population = population.saturating_sub(1);
    }
    strata
}

/// The corrected score, with the measured strata that it was estimated from.
///
/// The reliability penalty has a cap, so the score is the greater of two sums: the points less the whole penalty, and
/// the points less the cap. Each sum is estimated by itself, and the strata returned are those of the greater one.
///
/// `known` and `typical` hold score changes by stratum. `known` are those of the answered verdicts, and `typical`
/// represent the other verdicts.
fn estimate(
    scheme: &Scheme,
    judged: Term,
    tuning: &Tuning,
    strata: &[Stratum],
    typical: &[Vec<Term>],
    known: &[Vec<Term>],
) -> (Vec<Stratum>, Option<Estimate>) {
    let sum = |base: f64, value: fn(Term) -> f64| {
        let measure = |((stratum, typical), known): ((&Stratum, &Vec<Term>), &Vec<Term>)| {
            let population = stratum.population.saturating_sub(known.len()) + typical.len();
            let values = Vec::from_iter(typical.iter().copied().map(value));
            let measured = Stratum { population, ..*stratum }.measured(&values);
            Stratum { variance: measured.variance * tuning.variance_factor, ..measured }
        };
        let strata: Vec<Stratum> = strata.iter().zip(typical).zip(known).map(measure).collect();
        let [known, typical] = [known, typical].map(|all| all.iter().flatten().copied().map(value).sum::<f64>());
        let found = total(&strata).map(|sum| sum.map(|sum| (base + (known - typical) + sum).clamp(0.0, 100.0)));
        (strata, found)
    };
    let (uncapped_strata, uncapped) = sum(judged.net(), Term::net);
    let (capped_strata, capped) = sum(judged.points - scheme.reliability_cap, |change| change.points);
    let (Some(uncapped), Some(capped)) = (uncapped, capped) else { return (uncapped_strata, None) };
    let greater = Estimate {
        estimate: uncapped.estimate.max(capped.estimate),
        low: uncapped.low.max(capped.low),
        high: uncapped.high.max(capped.high),
    };
    let strata = if uncapped.estimate >= capped.estimate { uncapped_strata } else { capped_strata };
    (strata, Some(greater))
}

/// The tallies with the judge's own verdicts put back, and the difficulty of each sample that has a person's marks and
/// no verdict.
async fn without_overrides(
    db: &mut Snapshot,
    catalog: &Catalog,
    run: &Run,
    job: &Job,
) -> Result<(Tallies, HashMap<String, String>)> {
    let overridden = queries::results::scored(db, run, &[Flag::Overridden]).await?;
    let overridden: Vec<String> = overridden.into_iter().map(|sample| sample.id).collect();
    let read = |log: &Log| {
        let sample = Sample::current(log)?;
        let compared = ComparedPrediction::new(catalog, &sample, run);
        let [effective, own] =
            [compared.effective_verdict(), compared.without_review()].map(|verdict| Marking::of(catalog, &verdict));
        Ok(effective.map(|effective| (log.sample.clone(), Cell::of(catalog.scheme(), &sample), effective, own)))
    };
    let mut tallies = Tallies::stored(db, catalog, false).await?;
    let mut unjudged = HashMap::new();
    job.begin(localised!("Reading the audit", "正在读取审计"), overridden.len());
    for (id, mut cell, effective, own) in scan(db, &overridden, job, read).await? {
        let Some(mut difference) = own.as_ref().map(Marking::tally) else {
            unjudged.insert(id, cell.difficulty);
            continue;
        };
        difference.add(&effective.tally(), -1);
        cell.sheet.runs.insert(run.id.clone(), [(run.primary.clone().unwrap_or_default(), difference)].into());
        tallies.add(&cell, 1);
    }
    Ok((tallies, unjudged))
}
