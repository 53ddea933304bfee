//! The requests of a person's recent model jobs. The window offers them again, and they say where a judge's server is
//! when one sample is judged again.

use errata_core::inference::{Backend, CallPlan, CallRequest, JudgeTask, Task};
use errata_core::{Filter, Judge, Result};
use serde_json::{Value, json};

use super::UserSettings;
use super::file::{list_at, parse_items, parse_value};

/// The key of a list of `CallRequest`, latest first.
const CALLS: &str = "calls";
const MAX_CALLS: usize = 40;

impl UserSettings {
    /// Saves a job's request for next time. A filtered job may be a one-off, so if there is a saved request for the
    /// same work, only the address and the key source of that one are updated.
    pub fn remember_job(&self, request: &CallRequest, plan: &CallPlan) {
        let reusable = reusable_request(request, plan);
        let saved = self.recent_calls().into_iter().find(|saved| is_for_same_work(saved, &reusable, plan));
        let to_save = match saved {
            _ if !request.is_filtered() => reusable,
            Some(saved) => with_address_of(saved, reusable),
            None if request.again => return,
            None => reusable,
        };
        // Settings that cannot be written are no reason to refuse a job.
        let _ = self.save_call(&to_save);
    }

    pub(crate) fn recent_calls(&self) -> Vec<CallRequest> {
        parse_items(self.file().read().get(CALLS))
    }

    /// Puts a request first in the list, in place of any that differs from it only in its run.
    fn save_call(&self, request: &CallRequest) -> Result<()> {
        let request = json!(request);
        self.file().change(|settings| {
            let calls = list_at(settings, CALLS);
            calls.retain(|saved| without_run(saved) != without_run(&request));
            calls.insert(0, request);
            calls.truncate(MAX_CALLS);
        })
    }
}

/// It goes through `CallRequest`, so that a request that was saved before a field was added compares equal.
fn without_run(request: &Value) -> Value {
    let mut request = json!(parse_value::<CallRequest>(Some(request)));
    if let Some(run) = request.pointer_mut("/task/run") {
        *run = Value::Null;
    }
    request
}

/// Whether both use the same judge, predict for the same run, or give the same model the same other task.
fn is_for_same_work(saved: &CallRequest, new: &CallRequest, plan: &CallPlan) -> bool {
    match (&saved.task, &new.task, &plan.judge) {
        (_, Task::Judge(task), Some(judge)) => request_for_judge(judge, &task.run, saved).is_some(),
        (Task::Predict(saved), Task::Predict(new), _) => saved.run == new.run,
        (Task::Describe(_), Task::Describe(_), _)
        | (Task::SelfCheck(_), Task::SelfCheck(_), _)
        | (Task::Measure(_), Task::Measure(_), _) => {
            saved.engine.server().is_some_and(|server| server.model == plan.model)
        }
        _ => false,
    }
}

/// `saved` with the address and the key source of `new`, if both name the same model.
fn with_address_of(mut saved: CallRequest, new: CallRequest) -> CallRequest {
    if let (Backend::Server(saved_server), Backend::Server(new_server)) = (&mut saved.engine, new.engine)
        && saved_server.model == new_server.model
    {
        saved_server.url = new_server.url;
        saved_server.key = new_server.key;
    }
    saved
}

/// The request with the defaults that the workspace supplied filled in, and without its filter, purpose and `again`.
fn reusable_request(request: &CallRequest, plan: &CallPlan) -> CallRequest {
    let mut request = CallRequest { filter: Filter::default(), again: false, ..request.clone() };
    if let Backend::Server(server) = &mut request.engine {
        server.model.clone_from(&plan.model);
    }
    if let (Task::Judge(task), Some(judge)) = (&mut request.task, &plan.judge) {
        task.prompt_version = Some(judge.prompt_version.clone());
        task.purpose = None;
    }
    request
}

/// An earlier request, adapted to this judge and run. None unless it called the same model in the same reasoning mode.
pub(crate) fn request_for_judge(judge: &Judge, run: &str, earlier: &CallRequest) -> Option<CallRequest> {
    let Task::Judge(earlier_task) = &earlier.task else { return None };
    let server = earlier.engine.server()?;
    if server.model != judge.model || earlier_task.reasoning_mode(&server.parameters) != judge.reasoning {
        return None;
    }
    let mut task = JudgeTask { run: run.to_owned(), ..earlier_task.clone() };
    if task.prompt_version.as_ref() != Some(&judge.prompt_version) {
        task.prompt_version = Some(judge.prompt_version.clone());
        task.prompt = None;
        task.system_prompt = None;
    }
    Some(CallRequest { task: Task::Judge(task), ..earlier.clone() })
}
