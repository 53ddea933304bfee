//! Inference: calling models and programs for predictions, verdicts, attributes and self-checks.
//!
//! A `ModelTask` knows what a sample needs, how to ask for it and how to read the reply. `SampleRequests` sends each
//! question to a server or a program, with retries and under the `AdaptiveLimiter`. `Calls` runs many samples at once
//! and stores their answers. docs/models.md is the manual.

mod by_reader;
mod completion;
mod defaults;
mod describe;
mod faults;
mod headers;
mod http;
mod judge;
mod keys;
mod limiter;
mod pending;
mod picture;
mod predict;
mod program;
mod prompts;
mod ranges;
mod replies;
mod requests;
mod retry_after;
mod runner;
mod self_check;
mod server;
mod stats;
mod task;
mod thinking;
mod truncation;
mod two_stage;
mod types;

pub use by_reader::READER_MODEL;
use by_reader::Readings;
pub use keys::{has_key, set_key};
pub use prompts::read_prompt;
pub(crate) use prompts::{ChosenPrompt, choose as choose_prompt};
pub use runner::Calls;
pub use self_check::{Compared, DamageCaught, ElementMeasure, Flagged, MeasureTask, Measurement, SelfCheckTask};
pub use stats::CallStats;
use task::{ModelTask, Need};
pub use types::*;

use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::Sample;
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::store::queries::listing::filtered_ids;
use crate::store::queries::results::typical_prediction;
use crate::store::{Workspace, scan};

/// A request, resolved against the current state of the workspace.
struct ResolvedRequest {
    task: Box<dyn ModelTask>,
    plan: CallPlan,
    /// The samples to ask about, in import order.
    wanted: Vec<String>,
    /// The first sample that could be asked about, even if it needs nothing.
    first_ready: Option<String>,
    /// None unless the engine is the built-in reader.
    readings: Option<Readings>,
}

impl Workspace {
    /// Counts what a job would ask for. It contacts nothing, and needs no address or key.
    pub async fn plan_calls(&self, request: &CallRequest, job: &Job) -> Result<CallPlan> {
        Ok(self.resolve_calls(request, job).await?.plan)
    }

    /// Makes the calls ready to run, without contacting anything yet.
    pub async fn prepare_calls(&self, request: &CallRequest, job: &Job) -> Result<Calls> {
        let resolved = self.resolve_calls(request, job).await?;
        job.end_stage();
        Calls::new(self.clone(), request, resolved)
    }

    /// Asks about one sample and stores nothing. The default is the first sample that a job would ask about, else the
    /// first that is ready.
    pub async fn try_call(&self, request: &CallRequest, sample: Option<&str>, job: &Job) -> Result<Trial> {
        let resolved = self.resolve_calls(request, job).await?;
        let sample = sample.map(str::to_owned).or(resolved.plan.first.clone()).or(resolved.first_ready.clone());
        let sample = sample.ok_or_else(|| {
            input_error!("there is no sample to try. Check the filter.", "没有可试的样本，请检查筛选条件。")
        })?;
        job.end_stage();
        Calls::new(self.clone(), request, resolved)?.trial(&sample).await
    }

    /// `recent` is left empty, because it comes from the person's settings.
    pub async fn call_defaults(&self) -> Result<CallDefaults> {
        let (_, catalog) = self.snapshot().await?;
        Ok(CallDefaults {
            pace: Pace::default(),
            prompt: catalog.scheme().default_prompt_group().prompt.clone(),
            judge_prompts: prompts::known(&catalog)?,
            attributes: describe::default_attributes(),
            measure: MeasureTask::default(),
            recent: Vec::new(),
        })
    }

    async fn resolve_calls(&self, request: &CallRequest, job: &Job) -> Result<ResolvedRequest> {
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let server = request.engine.server();
        let mut plan = CallPlan::default();
        let needs_server = || {
            input_error!(
                "a local program or the reader can only predict. Give a server.",
                "本地程序和内置识别器只能用于预测，请指定服务器。"
            )
        };
        let mut ids = filtered_ids(&mut db, &catalog, &request.filter, job).await?;
        let readings = match &request.engine {
            Backend::Reader { models } => Some(Readings::new(self.clone(), models)?),
            _ => None,
        };
        let task: Box<dyn ModelTask> = match &request.task {
            Task::Predict(task) => {
                let run = catalog.run_named(task.run.trim()).ok();
                let example = match run {
                    Some(run) => typical_prediction(&mut db, run).await?,
                    None => None,
                };
                let models = readings.as_ref().and_then(Readings::models);
                Box::new(predict::Predicting::new(&catalog, task, &request.engine, models, example, &mut plan)?)
            }
            Task::Judge(task) => {
                judge::select_for_purpose(&mut db, &catalog, task, request, &mut ids, &mut plan, job).await?;
                Box::new(judge::Judging::new(&catalog, task, server.ok_or_else(needs_server)?, &mut plan)?)
            }
            Task::SelfCheck(task) => {
                let server = server.ok_or_else(needs_server)?;
                Box::new(self_check::SelfChecking::new(&catalog, *task, server, request.again, &mut plan)?)
            }
            Task::Measure(task) => {
                let server = server.ok_or_else(needs_server)?;
                Box::new(self_check::Measuring::new(&mut db, &catalog, *task, server, &mut ids, &mut plan, job).await?)
            }
            Task::Describe(task) => {
                Box::new(describe::Describing::new(task, server.ok_or_else(needs_server)?, &mut plan)?)
            }
        };
        if ids.is_empty() && request.is_filtered() {
            plan.warnings.push(localised!("No sample matches the filter.", "没有样本符合筛选条件。"));
        }
        let need = |log: &Log| {
            let sample = Sample::current(log)?;
            Ok(Some((task.need(&sample), task.questions(&log.sample, &sample))))
        };
        let mut wanted = Vec::new();
        let mut first_ready = None;
        job.begin(localised!("Reading samples", "正在读取样本"), ids.len());
        for ((need, questions), id) in scan(&mut db, &ids, job, need).await?.into_iter().zip(ids) {
            match need {
                Need::Missing => plan.missing += 1,
                Need::Stale => plan.stale += 1,
                Need::Fresh => plan.fresh += 1,
                Need::Unready => plan.unready += 1,
            }
            if need != Need::Unready {
                first_ready.get_or_insert_with(|| id.clone());
            }
            if need.should_ask(request.again) {
                wanted.push(id);
                plan.questions = questions.map(|more| plan.questions.unwrap_or(0) + more);
            }
        }
        plan.to_ask = wanted.len();
        plan.first = wanted.first().cloned();
        Ok(ResolvedRequest { task, plan, wanted, first_ready, readings })
    }
}

impl CallRequest {
    pub fn is_filtered(&self) -> bool {
        self.filter != Filter::default()
    }
}

impl Backend {
    pub fn server(&self) -> Option<&Server> {
        match self {
            Self::Server(server) => Some(server),
            Self::Program { .. } | Self::Reader { .. } => None,
        }
    }
}

fn no_model() -> Error {
    input_error!(
        "no model is named. Give the name that the server knows it by.",
        "未指定模型，请填写服务器上的模型名。"
    )
}

/// The trimmed text. None if it is blank, as a field that a form left empty is.
fn non_blank(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}
