//! Exporting the gold set: as a calibration set, and as conversations to train a judge on.

use std::collections::HashSet;

use errata_metrics::run_scores::round4;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use ts_rs::TS;

use super::gold_set;
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::audit::GoldVerdict;
use crate::features::inference::{ChosenPrompt, JudgeTask, choose_prompt};
use crate::features::output::OutputKind;
use crate::features::training::{GeneratedSet, GeneratedSetReport};
use crate::formats::conversation::message;
use crate::formats::messages::{MEDIA_TAGS, description};
use crate::model::privacy::{public_id, public_judge, without_folders};
use crate::model::scheme::Scheme;
use crate::model::{Catalog, Judge, Sample};
use crate::store::{Workspace, read_log};

const CALIBRATION: &str = "calibration.jsonl";
/// The names of the training rows, and of those that are held back to test on.
const SPLITS: [&str; 2] = ["train", "held_back"];

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct GoldExportRequest {
    pub folder: String,
    pub overwrite: bool,
    /// The prompt of the training rows. The default is the built-in English one.
    pub prompt_version: Option<String>,
}

fn marks_by_dimension(scheme: &Scheme, verdict: &GoldVerdict) -> Map<String, Value> {
    scheme.dimensions.iter().zip(&verdict.marks).map(|(each, &mark)| (each.id.clone(), mark.into())).collect()
}

/// People's names and the judges' reasons stay in the workspace.
fn calibration_row(scheme: &Scheme, verdict: &GoldVerdict, [label, prediction]: [&str; 2]) -> Value {
    let judge_score =
        |(judge, score): (&Judge, f64)| json!({"judge": public_judge(judge).key(), "score": round4(score)});
    let judges = verdict.judges.iter().map(|(judge, given)| judge_score((judge, given.score)));
    json!({
        "id": public_id(&verdict.sample),
        "run": without_folders(&verdict.run),
        "label": label,
        "prediction": prediction,
        "source": verdict.source,
        "held_back": verdict.is_held_back,
        "score": round4(verdict.score),
        "dimension_scores": marks_by_dimension(scheme, verdict),
        "error_tags": verdict.tags,
        "people_scores": Vec::from_iter(verdict.people.values().copied().map(round4)),
        "judge_scores": Vec::from_iter(judges),
    })
}

/// The question that a judge is asked, with the people's marks as its answer. People give no reason, so that is empty.
fn training_row(scheme: &Scheme, prompt: &ChosenPrompt, verdict: &GoldVerdict, texts: [&str; 2]) -> Value {
    let id = public_id(&verdict.sample);
    let (system, question) = prompt.fill(scheme, &id, texts);
    let answer = json!({
        "dimension_scores": marks_by_dimension(scheme, verdict),
        "error_tags": verdict.tags,
        "needs_human_review": false,
        "brief_reason": "",
    });
    let system = system.map(|system| message("system", &system));
    let turns = system.into_iter().chain([message("user", &question), message("assistant", &answer.to_string())]);
    json!({"id": id, "run": without_folders(&verdict.run), "messages": Vec::from_iter(turns)})
}

fn texts<'a>(catalog: &Catalog, verdict: &GoldVerdict, sample: &'a Sample) -> Result<[&'a str; 2]> {
    let prediction = sample.output(&catalog.run_named(&verdict.run)?.id).prediction.as_ref();
    Ok([sample.label.as_deref().unwrap_or_default(), prediction.map_or("", |prediction| &prediction.text)])
}

impl Workspace {
    /// The report's `samples` counts the rows of the calibration set.
    pub async fn export_gold(&self, request: &GoldExportRequest, job: &Job) -> Result<GeneratedSetReport> {
        let purpose = OutputKind::new("gold", &request.prompt_version);
        let mut set = GeneratedSet::begin(Some(self), purpose, &request.folder, request.overwrite, job).await?;
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        let scheme = catalog.scheme();
        let task = JudgeTask { prompt_version: request.prompt_version.clone(), ..JudgeTask::default() };
        let prompt = choose_prompt(&catalog, &task, None)?;
        let gold = gold_set(&mut db, &catalog, job).await?;
        if gold.is_empty() {
            return Err(input_error!(
                "the gold set is empty. Mark some verdicts, or add people's ratings.",
                "金标准集为空。请先为一些评审结果评分，或添加人工评分。"
            ));
        }
        job.begin(localised!("Writing", "正在写入"), gold.len());
        let mut trained_on = HashSet::new();
        let mut descriptions = Map::new();
        for verdict in &gold {
            job.fail_if_cancelled()?;
            job.count(1);
            let sample = Sample::current(&read_log(&mut db, &verdict.sample).await?)?;
            let texts = texts(&catalog, verdict, &sample)?;
            set.package.append_line(CALIBRATION, &calibration_row(scheme, verdict, texts))?;
            set.samples += 1;
            if let Some(tag) = MEDIA_TAGS.into_iter().find(|tag| texts.iter().any(|text| text.contains(tag))) {
                let message = localised!(
                    "No training row was written where a text holds `{tag}`, which the trainers take for the place of a file",
                    "文本含有 `{tag}`（训练框架会把它当作文件的占位符），因此未写入训练数据"
                );
                set.notices.add(message, &verdict.sample);
            } else if trained_on.insert((&verdict.run, &verdict.sample)) {
                let split = SPLITS[usize::from(verdict.is_held_back)];
                let file = format!("{split}.jsonl");
                set.package.append_line(&file, &training_row(scheme, &prompt, verdict, texts))?;
                descriptions.entry(split).or_insert_with(|| text_only_description(&file));
            }
        }
        set.package.write("dataset_info.json", format!("{:#}\n", Value::Object(descriptions)))?;
        set.finish()
    }
}

fn text_only_description(file: &str) -> Value {
    let mut described = description(file, false);
    described["columns"] = json!({"messages": "messages"});
    described
}
