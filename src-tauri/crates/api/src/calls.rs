//! The jobs of calls that a window has started. They run while the person goes on reviewing.

use std::sync::Arc;

use tokio::task::JoinHandle;

use crate::usual_calls::asking;
use crate::{Session, errors};
use errata_core::Result;
use errata_core::inference::{CallDefaults, CallJob, CallPlan, CallProgress, CallRequest, CallState, Calls, Monitor};

#[derive(Default)]
pub(crate) struct CallJobs {
    started: Vec<Started>,
    count: u32,
}

struct Started {
    id: u32,
    request: CallRequest,
    plan: CallPlan,
    monitor: Arc<Monitor>,
    running: JoinHandle<CallProgress>,
}

impl Started {
    fn view(&self) -> CallJob {
        CallJob {
            id: self.id,
            request: self.request.clone(),
            plan: self.plan.clone(),
            progress: self.monitor.progress(),
        }
    }
}

impl Session {
    pub(crate) async fn call_defaults(&self) -> Result<CallDefaults> {
        Ok(CallDefaults { recent: self.home.recent_calls(), ..self.workspace()?.call_defaults().await? })
    }

    pub(crate) async fn start_calls(&self, request: CallRequest) -> Result<CallJob> {
        let calls = self.workspace()?.prepare_calls(&request).await?;
        self.home.remember_job(&request, &calls.plan);
        Ok(self.spawn(request, calls))
    }

    /// The address and the key's place come from the person's own settings. Were they the workspace's, whoever sent it
    /// could choose where the key goes.
    pub(crate) async fn rejudge(&self, sample: &str, only: Option<&str>) -> Result<Vec<CallJob>> {
        let (workspace, recent) = (self.workspace()?, self.home.recent_calls());
        let (view, mut ready) = (workspace.sample(sample).await?, Vec::new());
        for run in workspace.overview().await?.runs.iter().filter(|run| only.is_none_or(|only| only == run.name)) {
            let primary = run.judges.iter().find(|judge| judge.primary && !judge.built_in);
            let result = view.runs.get(&run.name).filter(|result| result.prediction.is_some());
            let Some(primary) = primary.filter(|_| result.is_some_and(|it| it.stale || it.verdict.is_none())) else {
                continue;
            };
            let model = &primary.judge.model;
            let mut request = recent
                .iter()
                .find_map(|used| asking(&primary.judge, &run.name, used))
                .ok_or_else(|| errors::never_called(model))?;
            request.filter.ids = vec![sample.to_owned()];
            ready.push((workspace.prepare_calls(&request).await?, request));
        }
        ready.retain(|(calls, _)| calls.plan.to_ask > 0);
        Ok(ready.into_iter().map(|(calls, request)| self.spawn(request, calls)).collect())
    }

    pub(crate) fn call_jobs(&self) -> Vec<CallJob> {
        self.lock().calls.started.iter().map(Started::view).collect()
    }

    pub(crate) fn stop_calls(&self, id: u32) {
        self.lock().calls.started.iter().filter(|job| job.id == id).for_each(|job| job.monitor.cancel());
    }

    pub(crate) fn end_calls(&self, id: u32) {
        // In this order, since a job can end the moment that it is cancelled.
        self.lock().calls.started.retain(|job| job.id != id || job.monitor.progress().state == CallState::Running);
        self.stop_calls(id);
    }

    /// Waits until what has arrived is stored, so that the workspace can be closed.
    pub(crate) async fn end_all_calls(&self) {
        let started = std::mem::take(&mut self.lock().calls.started);
        started.iter().for_each(|job| job.monitor.cancel());
        for job in started {
            let _ = job.running.await;
        }
    }

    fn spawn(&self, request: CallRequest, calls: Calls) -> CallJob {
        let (plan, monitor, author) = (calls.plan.clone(), calls.monitor.clone(), self.home.author());
        let running = tokio::spawn(async move { calls.run(&author).await });
        let jobs = &mut self.lock().calls;
        jobs.count += 1;
        let started = Started { id: jobs.count, request, plan, monitor, running };
        let view = started.view();
        jobs.started.push(started);
        view
    }
}
