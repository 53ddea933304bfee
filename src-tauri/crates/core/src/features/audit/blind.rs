//! Blind marking: a person marks a drawn prediction without knowing whose it is, or what the judge said.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::draw::unanswered;
use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::hash::sha256;
use crate::base::job::Job;
use crate::features::edits::{EditLine, Gesture};
use crate::features::images::ImageInfo;
use crate::model::{ComparedPrediction, Run, RunResult, Sample, run_result};
use crate::store::{Workspace, read_log};

/// All that a person may see before they answer.
#[derive(Clone, Debug, Serialize, TS)]
pub struct BlindItem {
    /// A hash that identifies the run and both texts, without revealing the run.
    pub key: String,
    pub sample: String,
    pub image: ImageInfo,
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
pub(super) fn key(run: &Run, sample: &str) -> String {
    sha256(json!([run.id, sample]).to_string())
}

fn item_key(compared: &ComparedPrediction, sample: &str) -> String {
    sha256(json!([key(compared.run, sample), compared.basis]).to_string())
}

impl Workspace {
    /// The next verdict to mark, or None when every drawn one has its answer. There is no way to skip one, because
    /// skipping the hard ones would bias the estimate.
    pub async fn next_blind(&self, job: &Job) -> Result<Option<BlindItem>> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let waiting = unanswered(&mut db, &catalog, &catalog.shown_runs().collect::<Vec<_>>(), job).await?;
        let Some((run, id)) = waiting.first() else { return Ok(None) };
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let compared = ComparedPrediction::new(&catalog, &sample, run);
        let roots = self.roots_of(&mut db, &sample.image).await?;
        Ok(Some(BlindItem {
            key: item_key(&compared, id),
            sample: id.clone(),
            image: ImageInfo::inspect(&sample.image, &roots),
            label: sample.label.clone(),
            prediction: compared.prediction.map(str::to_owned),
            waiting: waiting.len(),
        }))
    }

    /// Stores the answer as an override, and only then says whose prediction it was.
    pub async fn answer_blind(&self, author: &str, answer: &BlindAnswer) -> Result<Revealed> {
        let BlindAnswer { key, sample: id, dimension_scores, error_tags } = answer;
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let scheme = catalog.scheme();
        drop(db);
        let run =
            catalog.shown_runs().find(|run| item_key(&ComparedPrediction::new(&catalog, &sample, run), id) == *key);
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
        self.edit(author, &[line], Gesture { id: None, reason: "blind audit" }, &Job::default()).await?;
        let (mut db, catalog) = self.snapshot().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let shown = catalog.shown_runs().find(|shown| shown.name == run.name);
        let result = shown.map(|run| run_result(catalog.scheme(), &ComparedPrediction::new(&catalog, &sample, run)));
        let hidden = || input_error!("the run was hidden or renamed meanwhile.", "该模型在此期间已被隐藏或重命名。");
        Ok(Revealed { run: run.name.clone(), result: result.ok_or_else(hidden)? })
    }
}
