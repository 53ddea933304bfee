//! The set-ups that a person's jobs leave behind, for the window to offer and for judging one sample again.

use crate::UserSettings;
use errata_core::Filter;
use errata_core::Judge;
use errata_core::inference::{CallPlan, CallRequest, Engine, JudgeTask, Task};

impl UserSettings {
    /// A filtered job may be a one-off, so it changes no more of the usual set-up than where the model is.
    pub fn remember_job(&self, request: &CallRequest, plan: &CallPlan) {
        let job = spelled_out(request, plan);
        let kept = match self.recent_calls().into_iter().find(|used| is_usual_for(used, &job, plan)) {
            _ if !request.is_filtered() => Some(job),
            Some(usual) => Some(readdressed(usual, job)),
            None => (!request.again).then_some(job),
        };
        // Settings that cannot be written are no reason to refuse a job.
        let _ = kept.map(|kept| self.remember_calls(&kept));
    }
}

fn is_usual_for(used: &CallRequest, job: &CallRequest, plan: &CallPlan) -> bool {
    match (&used.task, &job.task, &plan.judge) {
        (_, Task::Judge(task), Some(judge)) => asking(judge, &task.run, used).is_some(),
        (Task::Predict(then), Task::Predict(now), _) => then.run == now.run,
        (Task::Describe(_), Task::Describe(_), _)
        | (Task::SelfCheck(_), Task::SelfCheck(_), _)
        | (Task::Measure(_), Task::Measure(_), _) => used.engine.server().is_some_and(|it| it.model == plan.model),
        _ => false,
    }
}

fn readdressed(mut usual: CallRequest, job: CallRequest) -> CallRequest {
    if let (Engine::Server(then), Engine::Server(now)) = (&mut usual.engine, job.engine)
        && then.model == now.model
    {
        (then.url, then.key) = (now.url, now.key);
    }
    usual
}

/// With what the workspace supplied filled in, and without what was for this once.
fn spelled_out(request: &CallRequest, plan: &CallPlan) -> CallRequest {
    let mut request = CallRequest { filter: Filter::default(), again: false, ..request.clone() };
    if let Engine::Server(server) = &mut request.engine {
        server.model.clone_from(&plan.model);
    }
    if let (Task::Judge(task), Some(judge)) = (&mut request.task, &plan.judge) {
        task.prompt_version = Some(judge.prompt_version.clone());
    }
    request
}

/// An earlier request, turned to this judge and run, if it called the same model in the same mode.
pub(crate) fn asking(judge: &Judge, run: &str, used: &CallRequest) -> Option<CallRequest> {
    let (Task::Judge(task), Some(server)) = (&used.task, used.engine.server()) else { return None };
    let mut task = JudgeTask { run: run.to_owned(), ..task.clone() };
    if task.prompt_version.replace(judge.prompt_version.clone()).as_ref() != Some(&judge.prompt_version) {
        (task.prompt, task.system_prompt) = (None, None);
    }
    let is_the_same = server.model == judge.model && task.reasoning_mode(&server.parameters) == judge.reasoning;
    is_the_same.then(|| CallRequest { task: Task::Judge(task), ..used.clone() })
}
