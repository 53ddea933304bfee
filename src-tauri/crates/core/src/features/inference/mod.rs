//! Asking models and programs for predictions, verdicts, attributes and checks. docs/models.md is the manual.
//!
//! An `errand` knows what a sample lacks, how to ask for it and how to read the reply. A `server` or a `program` carries
//! each question, `asking` retries and paces them, and the `runner` stores.

mod asking;
mod client;
mod completion;
mod defaults;
mod delay;
mod describe;
mod errand;
mod faults;
mod gate;
mod headers;
mod judge;
mod keys;
mod pending;
mod picture;
mod predict;
mod program;
mod prompts;
mod replies;
mod runner;
mod self_check;
mod server;
mod stages;
mod stats;
mod thinking;
mod truncation;
mod types;

use errand::{ModelTask, Need};
pub use keys::{has_key, set_key};
pub use prompts::read_prompt;
pub use runner::Calls;
pub use self_check::{Compared, DamageCaught, ElementMeasure, Flagged, MeasureTask, Measurement, SelfCheckTask};
pub use stats::CallStats;
pub use types::*;

use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::Sample;
use crate::model::filter::Filter;
use crate::model::log::Log;
use crate::store::queries::listing::filtered_ids;
use crate::store::{Workspace, scan};

/// A request, worked out against the workspace as it stands.
struct Survey {
    errand: Box<dyn ModelTask>,
    plan: CallPlan,
    wanted: Vec<String>,
    first_ready: Option<String>,
}

impl Workspace {
    /// Counts what a job would ask for. It contacts nothing, and needs no address or key.
    pub async fn plan_calls(&self, request: &CallRequest) -> Result<CallPlan> {
        Ok(self.survey(request).await?.plan)
    }

    /// A job that is ready to run. Nothing has been contacted yet.
    pub async fn prepare_calls(&self, request: &CallRequest) -> Result<Calls> {
        Calls::new(self.clone(), request, self.survey(request).await?)
    }

    /// With no sample: the first that a job would ask for, else the first that is ready.
    pub async fn try_call(&self, request: &CallRequest, sample: Option<&str>) -> Result<Trial> {
        let survey = self.survey(request).await?;
        let sample = sample.map(str::to_owned).or(survey.plan.first.clone()).or(survey.first_ready.clone());
        let sample = sample.ok_or_else(|| {
            input_error!("there is no sample to try. Check the filter.", "没有可试的样本，请检查筛选条件。")
        })?;
        Calls::new(self.clone(), request, survey)?.trial(&sample).await
    }

    /// `recent` is left empty: it belongs to the person.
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

    async fn survey(&self, request: &CallRequest) -> Result<Survey> {
        let (mut db, catalog) = self.snapshot().await?;
        let (server, mut plan) = (request.engine.server(), CallPlan::default());
        let needs_server =
            || input_error!("a local program can only predict. Give a server.", "本地程序只能用于预测，请指定服务器。");
        let mut ids = filtered_ids(&mut db, &catalog, &request.filter).await?;
        let errand: Box<dyn ModelTask> = match &request.task {
            Task::Predict(task) => {
                let run = catalog.run_named(task.run.trim()).ok();
                let example = match run {
                    Some(run) => predict::typical(&mut db, run).await?,
                    None => None,
                };
                Box::new(predict::Predicting::new(&catalog, task, &request.engine, example, &mut plan)?)
            }
            Task::Judge(task) => {
                Box::new(judge::Judging::new(&catalog, task, server.ok_or_else(needs_server)?, &mut plan)?)
            }
            Task::SelfCheck(task) => {
                let server = server.ok_or_else(needs_server)?;
                Box::new(self_check::SelfChecking::new(&catalog, *task, server, request.again, &mut plan)?)
            }
            Task::Measure(task) => {
                let server = server.ok_or_else(needs_server)?;
                Box::new(self_check::Measuring::new(&mut db, &catalog, *task, server, &mut ids, &mut plan).await?)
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
            Ok(Some((errand.need(&sample), errand.questions(&log.sample, &sample))))
        };
        let (mut wanted, mut first_ready) = (Vec::new(), None);
        for ((need, questions), id) in scan(&mut db, &ids, &Job::default(), need).await?.into_iter().zip(ids) {
            *match need {
                Need::Missing => &mut plan.missing,
                Need::Stale => &mut plan.stale,
                Need::Fresh => &mut plan.fresh,
                Need::Unready => &mut plan.unready,
            } += 1;
            if need != Need::Unready {
                first_ready.get_or_insert_with(|| id.clone());
            }
            if need.is_asked(request.again) {
                wanted.push(id);
                plan.questions = questions.map(|more| plan.questions.unwrap_or(0) + more);
            }
        }
        (plan.to_ask, plan.first) = (wanted.len(), wanted.first().cloned());
        Ok(Survey { errand, plan, wanted, first_ready })
    }
}

impl CallRequest {
    pub fn is_filtered(&self) -> bool {
        self.filter != Filter::default()
    }
}

impl Engine {
    pub fn server(&self) -> Option<&Server> {
        match self {
            Self::Server(server) => Some(server),
            Self::Program { .. } => None,
        }
    }
}

fn no_model() -> crate::Error {
    input_error!(
        "no model is named. Give the name that the server knows it by.",
        "未指定模型，请填写服务器上的模型名。"
    )
}

/// A text that a form left blank is no text.
fn given(text: Option<&str>) -> Option<&str> {
    text.map(str::trim).filter(|text| !text.is_empty())
}
