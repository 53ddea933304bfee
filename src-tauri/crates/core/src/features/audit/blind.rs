//! Blind marking: a person marks a drawn prediction without knowing whose it is, or what the judge said.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::answers::is_waiting;
use super::draw::{draws_of, unanswered};
use super::marking::Marking;
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::features::edits::{EditLine, Gesture};
use crate::features::images::ImageInfo;
use crate::model::filter::Filter;
use crate::model::log::{Edit, Field, Log};
use crate::model::query::Query;
use crate::model::{Catalog, ComparedPrediction, Kind, Run, RunResult, Sample, run_result};
use crate::store::{Workspace, read_log, scan};

/// All that a person may see before they answer.
#[derive(Clone, Debug, Serialize, TS)]
pub struct BlindItem {
    /// A hash that identifies the run and both texts, without revealing the run.
    pub key: String,
    pub sample: String,
    pub image: ImageInfo,
    pub kind: Kind,
    pub label: Option<String>,
    pub prediction: Option<String>,
    /// How many verdicts wait for an answer, including this one.
    pub waiting: usize,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct BlindAnswer {
    pub key: String,
    pub sample: String,
    pub dimension_scores: IndexMap<String, u8>,
    pub error_tags: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Revealed {
    pub run: String,
    pub result: RunResult,
}

/// A sort key for the runs within one sample. The order differs from sample to sample, so it does not reveal the run.
///
/// It includes the random id of the run's first draw, which no operation gives out. So nobody can work it out.
pub(super) fn key(catalog: &Catalog, run: &Run, sample: &str) -> String {
    let draws = catalog.log.histories().filter(|(slot, _)| slot.run == run.id && matches!(slot.field, Field::Audit(_)));
    let first = draws.min_by_key(|(_, history)| history.0.first().map(Edit::position));
    sha256(json!([first.map(|(slot, _)| slot.field.to_string()), run.id, sample]).to_string())
}

fn item_key(catalog: &Catalog, compared: &ComparedPrediction, sample: &str) -> String {
    sha256(json!([key(catalog, compared.run, sample), compared.basis]).to_string())
}

/// Each run that has drawn one of these samples, with those samples.
fn drawn_among<'a>(catalog: &'a Catalog, ids: &[String]) -> Result<Vec<(&'a Run, Vec<String>)>> {
    let mut found = Vec::new();
    for run in catalog.shown_runs() {
        let draws = draws_of(catalog, run)?;
        let drawn =
            Vec::from_iter(ids.iter().filter(|id| draws.iter().any(|draw| draw.samples.contains_key(*id))).cloned());
        found.extend((!drawn.is_empty()).then_some((run, drawn)));
    }
    Ok(found)
}

impl Workspace {
    /// Those of these samples on which a drawn verdict waits for its answer.
    pub async fn waiting_for_blind_marks(&self, ids: &[String]) -> Result<HashSet<String>> {
        let (mut db, catalog) = self.snapshot().await?;
        let mut waiting = HashSet::new();
        for (run, drawn) in drawn_among(&catalog, ids)? {
            let if_waiting = |log: &Log| Ok(is_waiting(&catalog, run, log)?.then(|| log.sample.clone()));
            waiting.extend(scan(&mut db, &drawn, &Job::default(), if_waiting).await?);
        }
        Ok(waiting)
    }

    /// Makes a filter that depends on marks leave out the samples that wait for blind marks.
    pub async fn blind_filter(&self, filter: &mut Filter, job: &Job) -> Result<()> {
        if filter.depends_on_marks() { self.withhold_waiting(filter, job).await } else { Ok(()) }
    }

    /// The same for a query, whose queue and order can depend on marks too.
    pub async fn blind_query(&self, query: &mut Query, job: &Job) -> Result<()> {
        if query.depends_on_marks() { self.withhold_waiting(&mut query.filter, job).await } else { Ok(()) }
    }

    async fn withhold_waiting(&self, filter: &mut Filter, job: &Job) -> Result<()> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let waiting = unanswered(&mut db, &catalog, &Vec::from_iter(catalog.shown_runs()), job).await?;
        filter.withheld = waiting.into_iter().map(|(_, id)| id).collect();
        Ok(())
    }

    /// The next verdict to mark, or None when every drawn one has its answer. There is no way to skip one, because
    /// skipping the hard ones would bias the estimate. The samples in `own`, which this person has begun, come first.
    /// Those in `taken`, which others are marking, come last.
    pub async fn next_blind(&self, own: &[String], taken: &HashSet<String>, job: &Job) -> Result<Option<BlindItem>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let waiting = unanswered(&mut db, &catalog, &catalog.shown_runs().collect::<Vec<_>>(), job).await?;
        let next = waiting.iter().min_by_key(|(_, id)| (taken.contains(id), !own.contains(id)));
        let Some((run, id)) = next else { return Ok(None) };
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let compared = ComparedPrediction::new(&catalog, &sample, run);
        let roots = self.roots_of(&mut db, &sample.image).await?;
        Ok(Some(BlindItem {
            key: item_key(&catalog, &compared, id),
            sample: id.clone(),
            image: ImageInfo::inspect(&sample.image, &roots),
            kind: sample.kind,
            label: sample.label.clone(),
            prediction: compared.prediction.map(str::to_owned),
            waiting: waiting.len(),
        }))
    }

    /// Stores the answer as an override, and reveals the sample's drawn verdicts once none of them waits.
    pub async fn answer_blind(&self, author: &str, answer: &BlindAnswer) -> Result<Vec<Revealed>> {
        let BlindAnswer { key, sample: id, dimension_scores, error_tags } = answer;
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let scheme = catalog.scheme();
        drop(db);
        let run = catalog
            .shown_runs()
            .find(|run| item_key(&catalog, &ComparedPrediction::new(&catalog, &sample, run), id) == *key);
        let run = run.ok_or_else(|| {
            input_error!(
                "the label or the prediction has changed meanwhile. Mark it again.",
                "标注或预测在此期间已更改，请重新评分。"
            )
            .coded(ErrorCode::NotFound)
        })?;
        if let Some(name) = scheme.dimensions.iter().map(|each| &each.id).find(|id| !dimension_scores.contains_key(*id))
        {
            return Err(input_error!(
                "`{name}` has no mark. Give every dimension one.",
                "`{name}` 还没有分数，请为每个维度评分。"
            ));
        }
        let mut tags = error_tags.clone();
        scheme.add_clean_tag(&mut tags, &dimension_scores.clone().into_iter().collect());
        let line = json!({"sample": id, "run": run.name, "dimension_scores": dimension_scores, "error_tags": tags});
        let line: EditLine = serde_json::from_value(line).expect("these keys make an edit line");
        // If someone else has answered meanwhile, their answer stays too, and any difference is a conflict.
        let is_answered = Marking::by_a_person(&catalog, &ComparedPrediction::new(&catalog, &sample, run)).is_some();
        let gesture = Gesture { id: None, reason: "blind audit" };
        self.edit_keeping(author, &[line], gesture, |_| is_answered, &Job::default()).await?;
        self.revealed(id).await
    }

    async fn revealed(&self, id: &String) -> Result<Vec<Revealed>> {
        let ids = std::slice::from_ref(id);
        if !self.waiting_for_blind_marks(ids).await?.is_empty() {
            return Ok(Vec::new());
        }
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let reveal = |(run, _): (&Run, _)| Revealed {
            run: run.name.clone(),
            result: run_result(catalog.scheme(), &ComparedPrediction::new(&catalog, &sample, run)),
        };
        Ok(drawn_among(&catalog, ids)?.into_iter().map(reveal).collect())
    }
}
