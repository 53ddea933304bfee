//! The task that asks a judge for its verdicts on a run.

use std::collections::HashSet;
use std::sync::Arc;

use errata_metrics::grading::TOP_MARK;
use serde_json::{Value, json};

use super::prompts::{self, ChosenPrompt};
use super::requests::SampleRequests;
use super::task::{Answer, ModelTask, Need, Question, Reply, TaskFuture};
use super::{
    CallPlan, CallRequest, JudgePurpose, JudgeTask, Parameters, ReplyFormat, Server, Trial, no_model, non_blank,
    replies,
};
use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::json::to_json;
use crate::base::message::localised;
use crate::features::audit::gold_verdicts;
use crate::files::values::{Row, number, take, take_switch, take_text};
use crate::formats::runs::records::{TAGS, read_tags};
use crate::model::log::{Field, NewEdit};
use crate::model::privacy::{public_judge, without_folders};
use crate::model::scheme::Scheme;
use crate::model::{
    Basis, Catalog, ComparedPrediction, Fields, Judge, Marks, RULES_MODEL, Run, Sample, Verdict, VerdictView, free_name,
};
use crate::store::Snapshot;

const MARKS: &str = "dimension_scores";

pub(super) struct Judging {
    catalog: Arc<Catalog>,
    run: Run,
    judge: Judge,
    /// Names the judge within the run.
    key: String,
    prompt: ChosenPrompt,
    format: ReplyFormat,
    purpose: Option<JudgePurpose>,
}

/// Keeps the samples that the task's purpose calls for.
pub(super) async fn select_for_purpose(
    db: &mut Snapshot,
    catalog: &Catalog,
    task: &JudgeTask,
    request: &CallRequest,
    ids: &mut Vec<String>,
    plan: &mut CallPlan,
    job: &Job,
) -> Result<()> {
    match task.purpose {
        Some(JudgePurpose::Gold) => {
            let run = catalog.run_named(&task.run)?;
            let gold = gold_verdicts(db, catalog, &[run], job).await?;
            let marked: HashSet<&String> = gold.iter().map(|verdict| &verdict.sample).collect();
            ids.retain(|id| marked.contains(id));
            if marked.is_empty() {
                let name = &run.name;
                plan.warnings
                    .push(localised!("People have marked no prediction of {name}.", "{name} 的预测还没有人工评分。"));
            }
            Ok(())
        }
        Some(JudgePurpose::Adopt) if request.is_filtered() => Err(input_error!(
            "a judge is adopted for a whole run. Remove the filter.",
            "采用评审须针对整个模型，请去掉筛选条件。"
        )),
        _ => Ok(()),
    }
}

impl JudgeTask {
    /// The name of the reasoning mode: the one that the task gives, else one made from the parameter that sets it.
    pub fn reasoning_mode(&self, Parameters { reasoning_effort, extra, .. }: &Parameters) -> Option<String> {
        let templated = |key| extra.get("chat_template_kwargs")?.get(key);
        let switches = ["reasoning_effort", "reasoning", "thinking", "enable_thinking"];
        let switch = switches.iter().find_map(|key| extra.get(*key).or(templated(*key)).filter(|set| !set.is_null()));
        let from_switch = switch.map(|switch| {
            let only = switch.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.values().next());
            match only.unwrap_or(switch) {
                Value::String(mode) => mode.clone(),
                Value::Bool(on) => if *on { "on" } else { "off" }.into(),
                other => other.to_string(),
            }
        });
        non_blank(self.reasoning.as_deref())
            .or(from_switch.as_deref())
            .or(non_blank(reasoning_effort.as_deref()))
            .map(str::to_owned)
    }
}

impl Judging {
    pub fn new(catalog: &Arc<Catalog>, task: &JudgeTask, server: &Server, plan: &mut CallPlan) -> Result<Self> {
        let run = catalog.run_named(&task.run)?;
        let primary = run.primary_judge();
        let primary_model = primary.map(|judge| &*judge.model).filter(|model| *model != RULES_MODEL);
        let model = non_blank(Some(&server.model)).or(primary_model).ok_or_else(no_model)?.to_owned();
        // A run with no verdicts yet takes the prompt that this model judged the others with, and so joins their board.
        let other_runs = if primary.is_none() { catalog.runs.as_slice() } else { &[] };
        let peers = other_runs.iter().flat_map(|other| other.judges.values());
        let has_the_model = |judge: &&Judge| judge.model == model || judge.model == without_folders(&model);
        let usual =
            primary.into_iter().chain(run.judges.values()).chain(peers).filter(|it| !it.is_rater()).find(has_the_model);
        let prompt = prompts::choose(catalog, task, usual.map(|judge| &*judge.prompt_version))?;
        let reasoning = task.reasoning_mode(&server.parameters);
        let judge = Judge { model, prompt_version: prompt.version.clone(), reasoning };
        if judge.key() == RULES_MODEL {
            return Err(input_error!("the built-in judge needs no server.", "内置评审不需要服务器。"));
        }
        if judge.is_rater() {
            let version = &judge.prompt_version;
            return Err(input_error!(
                "the version `{version}` stands for ratings from a table. Give the prompt another name.",
                "版本名 `{version}` 专指从表格导入的评分，请为提示词另取一个名字。"
            ));
        }
        let known = run.key_of(&judge).cloned();
        let key = known.unwrap_or_else(|| free_name(&public_judge(&judge).key(), |key| run.judges.contains_key(key)));

        if let Some(primary) = primary
            && *primary != judge
            && run.primary.as_ref() != Some(&key)
            && task.purpose.is_none()
        {
            let name = &run.name;
            let official = primary.key();
            plan.second_opinion = true;
            plan.warnings.push(localised!(
                "These verdicts will be a second opinion. The official ones of {name} stay those of {official}.",
                "这些评审将作为第二意见，{name} 的正式评审仍来自 {official}。"
            ));
        }
        plan.model = judge.model.clone();
        plan.judge = Some(judge.clone());
        let JudgeTask { reply_format: format, purpose, .. } = *task;
        Ok(Self { catalog: catalog.clone(), run: run.clone(), judge, key, prompt, format, purpose })
    }

    /// The label and the prediction.
    fn texts<'a>(&self, sample: &'a Sample) -> [&'a str; 2] {
        let prediction = sample.output(&self.run.id).prediction.as_ref();
        [sample.label.as_deref().unwrap_or_default(), prediction.map_or("", |prediction| &prediction.text)]
    }

    fn basis(&self, sample: &Sample) -> Basis {
        let prediction = sample.output(&self.run.id).prediction.as_ref();
        Basis::of(sample.label.as_deref(), prediction, sample.image.sha256.as_deref())
    }

    fn question(&self, id: &str, sample: &Sample) -> Question {
        let scheme = self.catalog.scheme();
        let (system, text) = self.prompt.fill(scheme, id, self.texts(sample));
        Question { system, text, format: (self.format, schema(scheme)), ..Question::default() }
    }

    fn read(&self, sample: &Sample, reply: &Reply) -> Result<Answer> {
        let scheme = self.catalog.scheme();
        let found =
            replies::answer(reply, &self.texts(sample), |row| written_marks(&mut row.clone(), scheme).is_some());
        let mut row = found.map_err(|error| if reply.cut_off { error } else { with_needed_marks(error, scheme) })?;
        let whole_mark = |(id, written): (String, Value)| match number(&written) {
            Some(mark) if (0.0..=f64::from(TOP_MARK)).contains(&mark) => Ok((id, mark.round_ties_even() as u8)),
            _ => Err(input_error!(
                "`{id}` is {written} in the reply, not a mark from 0 to {TOP_MARK}.",
                "回复中 `{id}` 的值是 {written}，不是 0 到 {TOP_MARK} 的分数。"
            )),
        };
        let marks: Marks =
            written_marks(&mut row, scheme).into_iter().flatten().map(whole_mark).collect::<Result<_>>()?;
        let mut tags = read_tags(take(&mut row, TAGS), scheme)?;
        scheme.add_clean_tag(&mut tags, &marks);
        let mut fields = reply.record.clone();
        fields.insert("raw_response".into(), reply.text.clone().into());
        let verdict = Verdict {
            marks,
            tags,
            reason: take_text(&mut row, &["brief_reason", "reason"]).ok().flatten().unwrap_or_default(),
            reason_zh: None,
            needs_review: take_switch(&mut row, "needs_human_review"),
            basis: self.basis(sample),
            recorded: None,
            fields: Fields::new(&fields),
        };
        Ok(vec![(Field::Verdict(self.key.clone()).of(&self.run.id), to_json(&verdict))])
    }
}

impl ModelTask for Judging {
    fn need(&self, sample: &Sample) -> Need {
        let output = sample.output(&self.run.id);
        let image = sample.image.sha256.as_deref();
        if sample.label.is_none() || output.prediction.as_ref().is_none_or(|made| made.is_of_another_image(image)) {
            return Need::Unready;
        }
        let is_confirmed_by_a_person = || {
            self.run.primary.as_ref() == Some(&self.key)
                && ComparedPrediction::new(&self.catalog, sample, &self.run).effective_verdict().stale.is_none()
        };
        match output.verdicts.get(&self.key) {
            None => Need::Missing,
            Some(verdict) if verdict.basis == self.basis(sample) || is_confirmed_by_a_person() => Need::Fresh,
            Some(_) => Need::Stale,
        }
    }

    fn run<'a>(&'a self, requests: &'a SampleRequests) -> TaskFuture<'a> {
        Box::pin(requests.ask(self.question(requests.id, requests.sample), |reply| self.read(requests.sample, reply)))
    }

    fn show(&self, sample: &Sample, trial: &mut Trial) {
        let verdict = sample.output(&self.run.id).verdicts.get(&self.key);
        trial.verdict = verdict.map(|verdict| VerdictView::new(self.catalog.scheme(), &self.judge, verdict));
    }

    fn register(&self, catalog: &Catalog) -> Result<Vec<NewEdit>> {
        catalog.require_not_removed(&self.run)?;
        let log = &catalog.log;
        let id = &self.run.id;
        let run = catalog.run_by_id(id).unwrap_or(&self.run);
        let mut edits = Vec::from_iter(self.prompt.edit_to_store(catalog)?);
        if !run.judges.contains_key(&self.key) {
            edits.extend(log.set(Field::Judge(self.key.clone()).of(id), &self.judge));
        }
        if run.primary.is_none() && self.purpose != Some(JudgePurpose::Gold) {
            edits.extend(log.set(Field::PrimaryJudge.of(id), &self.key));
        }
        Ok(edits)
    }

    fn conclude(&self, catalog: &Catalog) -> Vec<NewEdit> {
        let is_known = catalog.run_by_id(&self.run.id).is_some_and(|run| run.judges.contains_key(&self.key));
        let adoption = catalog.log.set(Field::PrimaryJudge.of(&self.run.id), &self.key);
        Vec::from_iter(adoption.filter(|_| is_known && self.purpose == Some(JudgePurpose::Adopt)))
    }
}

/// Adds what a verdict must have to the reason why a reply is none.
fn with_needed_marks(error: Error, scheme: &Scheme) -> Error {
    let ids = Vec::from_iter(scheme.dimensions.iter().map(|dimension| &*dimension.id)).join(", ");
    let needed = localised!(
        "A verdict has a mark for each of: {ids}. `__SHAPE__` in the prompt asks for that.",
        "评审结果须包含以下各项的评分：{ids}。在提示词中写入 `__SHAPE__` 即可要求这种格式。"
    );
    Error { message: error.message.then(needed), ..error }
}

/// The marks in a reply. None unless every dimension is there, under `dimension_scores` or at the top level.
fn written_marks(row: &mut Row, scheme: &Scheme) -> Option<Vec<(String, Value)>> {
    let mut nested = if let Some(Value::Object(nested)) = take(row, MARKS) { nested } else { Row::new() };
    let mut mark = |id: &str| take(&mut nested, id).or_else(|| take(row, id));
    scheme.dimensions.iter().map(|dimension| Some((dimension.id.clone(), mark(&dimension.id)?))).collect()
}

fn schema(scheme: &Scheme) -> Value {
    let mark = json!({"type": "integer", "minimum": 0, "maximum": TOP_MARK});
    let marks = scheme.dimensions.iter().map(|dimension| (dimension.id.clone(), mark.clone()));
    let tags: Vec<&str> = scheme.tags.iter().map(|tag| tag.id.as_str()).collect();
    let tag = if tags.is_empty() { json!({"type": "string"}) } else { json!({"type": "string", "enum": tags}) };
    replies::object_schema([
        (MARKS.into(), replies::object_schema(marks)),
        (TAGS.into(), json!({"type": "array", "items": tag, "maxItems": tags.len()})),
        ("needs_human_review".into(), json!({"type": "boolean"})),
        ("brief_reason".into(), json!({"type": "string"})),
    ])
}
