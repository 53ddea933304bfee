//! Reading the gold set: the predictions that people have marked or rated, with every judge's score for each.

use std::collections::{BTreeMap, HashSet};

use errata_metrics::tally::from_fixed;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::draw::draws_of;
use super::marking::Marking;
use crate::base::error::Result;
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::filter::Flag;
use crate::model::log::{Field, Log};
use crate::model::usage::Usage;
use crate::model::{Catalog, ComparedPrediction, Given, Judge, Marks, RULES_MODEL, Run, Sample};
use crate::store::{Snapshot, queries, scan};

/// The percentage of the samples that trials hold back.
const HELD_BACK_PCT: u32 = 30;

/// How people came to mark a prediction. Figures are never pooled across sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GoldSource {
    /// An audit drew it at random, and a person gave every mark.
    Drawn,
    /// People's ratings of it were imported.
    Imported,
    /// A person chose to override or confirm its verdict, with the judge's marks in view.
    Picked,
}

/// What people gave one prediction.
pub(crate) struct GoldVerdict {
    pub sample: String,
    /// The run's name.
    pub run: String,
    pub source: GoldSource,
    /// Out of 100. Of imported ratings, it is their mean.
    pub score: f64,
    /// In the order of the scheme's dimensions.
    pub marks: Vec<u8>,
    pub tags: Vec<String>,
    /// Each person's own score, by name.
    pub people: BTreeMap<String, f64>,
    /// The judges whose verdicts are for the same texts.
    pub judges: BTreeMap<Judge, JudgeScore>,
    pub primary: Option<Judge>,
    pub is_held_back: bool,
}

#[derive(Clone)]
pub(crate) struct JudgeScore {
    pub score: f64,
    pub reason: String,
    pub tokens: Option<f64>,
}

/// It depends on the id alone, so a sample stays on its side as the gold set grows, and in every run.
fn is_held_back(sample: &str) -> bool {
    u32::from_str_radix(&sha256(format!("held back:{sample}"))[..7], 16).is_ok_and(|hash| hash % 100 < HELD_BACK_PCT)
}

/// The score of each author who has given every mark for the current texts.
fn scores_by_author(catalog: &Catalog, compared: &ComparedPrediction, log: &Log) -> BTreeMap<String, f64> {
    let mut by_author: BTreeMap<&str, Marks> = BTreeMap::new();
    for dimension in &catalog.scheme().dimensions {
        for edit in log.history(&Field::Mark(dimension.id.clone()).of(&compared.run.id)).in_force() {
            let marks = by_author.entry(&edit.batch.author).or_default();
            match edit.read::<Given<u8>>().ok().filter(|given| given.basis == compared.basis) {
                Some(given) => marks.insert(dimension.id.clone(), given.value),
                None => marks.remove(&dimension.id),
            };
        }
    }
    let lengths = compared.effective_verdict().lengths;
    let score =
        |(author, marks): (&str, Marks)| Some((author.into(), Marking::new(catalog, &marks, &[], lengths)?.score()));
    by_author.into_iter().filter_map(score).collect()
}

/// What people did in Errata, if anything. `is_drawn` says whether an audit drew the verdict before anyone marked it.
fn marked(catalog: &Catalog, compared: &ComparedPrediction, is_drawn: bool) -> Option<(GoldSource, Marking)> {
    if is_drawn && let Some(mut answer) = Marking::by_a_person(catalog, compared) {
        if !answer.own_tags {
            answer.tags.clear();
        }
        return Some((GoldSource::Drawn, answer));
    }
    let effective = compared.effective_verdict();
    let is_reviewed = compared.has_current_review() && effective.stale.is_none();
    Some((GoldSource::Picked, Marking::of(catalog, &effective).filter(|_| is_reviewed)?))
}

fn read(catalog: &Catalog, run: &Run, drawn: &HashSet<String>, log: &Log) -> Result<Vec<GoldVerdict>> {
    let sample = Sample::current(log)?;
    let compared = ComparedPrediction::new(catalog, &sample, run);
    let built_in = (RULES_MODEL.to_owned(), Judge::built_in());
    let can_measure = catalog.scheme().require_measures().is_ok();
    let mut raters = run.judges.clone();
    raters.extend((can_measure && compared.prediction.is_some()).then_some(built_in));

    let mut judges = BTreeMap::new();
    let mut ratings = IndexMap::new();
    for (key, judge) in raters {
        let Some(opinion) = compared.fresh_opinion(&key) else { continue };
        let Some((grade, verdict)) = opinion.grade.as_ref().zip(opinion.verdict.as_ref()) else { continue };
        if judge.is_person() {
            ratings.extend(Marking::of(catalog, &opinion).map(|marking| (judge.model, marking)));
        } else {
            let tokens = Usage::of(&verdict.fields).tokens;
            judges.insert(judge, JudgeScore { score: from_fixed(grade.score), reason: verdict.reason.clone(), tokens });
        }
    }
    let gold = |source, score, marks, tags, people| GoldVerdict {
        sample: log.sample.clone(),
        run: run.name.clone(),
        source,
        score,
        marks,
        tags,
        people,
        judges: judges.clone(),
        primary: run.primary_judge().cloned(),
        is_held_back: is_held_back(&log.sample),
    };
    let mut found = Vec::new();
    if let Some((source, marking)) = marked(catalog, &compared, drawn.contains(&log.sample)) {
        let people = scores_by_author(catalog, &compared, log);
        found.push(gold(source, marking.score(), marking.marks, marking.tags, people));
    }
    if !ratings.is_empty() {
        let mean = |value: &dyn Fn(&Marking) -> f64| ratings.values().map(value).sum::<f64>() / ratings.len() as f64;
        let mean_mark = |at: usize| mean(&|rating| rating.marks[at].into()).round_ties_even() as u8;
        let marks = (0..catalog.scheme().dimensions.len()).map(mean_mark).collect();
        let people = ratings.iter().map(|(name, rating)| (name.clone(), rating.score())).collect();
        found.push(gold(GoldSource::Imported, mean(&Marking::score), marks, Vec::new(), people));
    }
    Ok(found)
}

/// The gold verdicts of these runs. Excluded samples have none.
pub(crate) async fn gold_verdicts(
    db: &mut Snapshot,
    catalog: &Catalog,
    runs: &[&Run],
    job: &Job,
) -> Result<Vec<GoldVerdict>> {
    let mut all = Vec::new();
    for run in runs {
        let overridden = queries::results::scored(db, run, &[Flag::Overridden]).await?;
        let mut ids = IndexSet::<String>::from_iter(overridden.into_iter().map(|sample| sample.id));
        ids.extend(queries::results::ever_confirmed(db, run).await?);
        for (key, _) in run.judges.iter().filter(|(_, judge)| judge.is_person()) {
            ids.extend(match run.primary.as_ref() == Some(key) {
                true => queries::results::scored(db, run, &[]).await?.into_iter().map(|sample| sample.id).collect(),
                false => queries::results::with_second_opinion(db, run, key).await?,
            });
        }
        let draws = draws_of(catalog, run)?.into_iter().flat_map(|draw| draw.samples);
        let drawn = draws.filter(|(_, was_marked)| !was_marked).map(|(id, _)| id).collect();
        let ids = Vec::from_iter(ids);
        job.begin(localised!("Reading the gold set", "正在读取金标准集"), ids.len());
        let found = scan(db, &ids, job, |log| read(catalog, run, &drawn, log).map(Some)).await?;
        all.extend(found.into_iter().flatten());
    }
    Ok(all)
}
