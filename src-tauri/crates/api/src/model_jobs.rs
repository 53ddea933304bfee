//! Starting model jobs: jobs that call a model or a program, and go on after the operation that started them.

use std::sync::Arc;

use errata_core::inference::{Backend, CallDefaults, CallPlan, CallProgress, CallRequest, CallStats, Calls};
use errata_core::{Job, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::jobs::Purpose;
use crate::settings::request_for_judge;
use crate::{Caller, errors};

/// What the registry keeps beside a model job's `Job`.
pub(crate) struct ModelJob {
    request: CallRequest,
    plan: CallPlan,
    pub stats: Arc<CallStats>,
}

/// The details of a model job.
#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct CallJob {
    /// The id of its job, as the poll lists it and `cancel_job` takes it.
    id: u32,
    request: CallRequest,
    plan: CallPlan,
    progress: CallProgress,
}

impl ModelJob {
    pub fn view(&self, id: u32) -> CallJob {
        CallJob { id, request: self.request.clone(), plan: self.plan.clone(), progress: self.stats.progress() }
    }
}

impl Caller {
    pub(crate) async fn call_defaults(&self) -> Result<CallDefaults> {
        let defaults = self.workspace()?.call_defaults().await?;
        Ok(CallDefaults { recent: self.session.settings.recent_calls(), ..defaults })
    }

    /// The request with the folder of this session's models, if it is for the built-in reader.
    pub(crate) fn with_models(&self, mut request: CallRequest) -> CallRequest {
        if let Backend::Reader { models } = &mut request.engine {
            *models = self.session.settings.models_folder();
        }
        request
    }

    pub(crate) async fn start_calls(&self, request: CallRequest, job: Arc<Job>) -> Result<CallJob> {
        let request = self.with_models(request);
        let workspace = self.workspace()?;
        let calls = workspace.prepare_calls(&request, &job).await?;
        self.session.settings.remember_job(&request, &calls.plan);
        Ok(self.spawn(request, calls, job))
    }

    /// Starts a job for each run, or for `only_run`, whose verdict on the sample is stale or missing.
    pub(crate) async fn rejudge(&self, sample: &str, only_run: Option<&str>, job: &Job) -> Result<Vec<CallJob>> {
        let prepared = self.prepare_rejudging(sample, only_run, job).await?;
        let start = |(request, calls)| self.spawn(request, calls, self.session.jobs.start(Purpose::LongWork));
        Ok(prepared.into_iter().map(start).collect())
    }

    /// The server's address and the source of its key come from the person's own settings. If they came from the
    /// workspace, whoever sent that file could choose where the key goes.
    async fn prepare_rejudging(
        &self,
        sample: &str,
        only_run: Option<&str>,
        job: &Job,
    ) -> Result<Vec<(CallRequest, Calls)>> {
        let workspace = self.workspace()?;
        let recent = self.session.settings.recent_calls();
        let results = workspace.sample(sample).await?.runs;
        let mut prepared = Vec::new();
        for run in workspace.overview().await?.runs {
            if only_run.is_some_and(|only| only != run.name) {
                continue;
            }
            let Some(primary) = run.judges.iter().find(|judge| judge.primary && !judge.built_in) else { continue };
            let Some(result) = results.get(&run.name) else { continue };
            let needs_verdict = result.prediction.is_some() && (result.stale || result.verdict.is_none());
            if !needs_verdict {
                continue;
            }
            let request = recent.iter().find_map(|earlier| request_for_judge(&primary.judge, &run.name, earlier));
            let mut request = request.ok_or_else(|| errors::never_called(&primary.judge.model))?;
            request.filter.ids = vec![sample.to_owned()];
            let calls = workspace.prepare_calls(&request, job).await?;
            if calls.plan.to_ask > 0 {
                prepared.push((request, calls));
            }
        }
        Ok(prepared)
    }

    /// Runs the calls in the background, as `job`.
    fn spawn(&self, request: CallRequest, calls: Calls, job: Arc<Job>) -> CallJob {
        let details = ModelJob { request, plan: calls.plan.clone(), stats: calls.stats.clone() };
        let view = details.view(job.id());
        self.session.jobs.add_details(&job, details);
        let author = self.author();
        tokio::spawn(async move { calls.run(&author, &job).await });
        view
    }
}
