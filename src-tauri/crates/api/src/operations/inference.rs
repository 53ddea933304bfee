//! The operations for calling models and programs.

use std::path::Path;

use errata_core::inference::{self, CallDefaults, CallPlan, CallRequest, Trial};

use super::{JobRequest, PathRequest};
use crate::model_jobs::CallJob;

requests! {
    ServerRequest { url: String }
    KeyRequest { url: String, key: Option<String> }
    TrialRequest { request: CallRequest, sample: Option<String> }
    RejudgeRequest { sample: String, run: Option<String> }
}

operations! { caller, job:
    #[kind = Read(Plain), host = [Files]]
    call_defaults(() => ()) -> CallDefaults { caller.call_defaults().await }

    /// Counts the calls that a job would make. It contacts nothing, and needs no address or key yet.
    #[kind = Read(Cancellable), host = []]
    plan_calls(request => CallRequest) -> CallPlan { caller.workspace()?.plan_calls(&request, &job).await }

    /// Makes the calls for one sample, and stores nothing. The default is the plan's first sample, else the
    /// first that is ready.
    #[kind = Read(Plain), host = [Programs, Keys]]
    try_call(trial => TrialRequest) -> Trial {
        caller.workspace()?.try_call(&caller.with_models(trial.request), trial.sample.as_deref(), &job).await
    }

    /// Returns once the calls have started. The job goes on until it ends, is cancelled, or the workspace is closed.
    #[kind = Job, host = [Files, Programs, Keys]]
    start_calls(request => CallRequest) -> CallJob { caller.start_calls(request, job).await }

    /// Starts a job for each run, or for `run`, whose verdict on the sample is stale or missing, with the server last
    /// used for its judge. Fails with `not_found` when this person has not called that judge before.
    #[kind = Job, host = [Files, Keys]]
    rejudge(request => RejudgeRequest) -> Vec<CallJob> {
        caller.rejudge(&request.sample, request.run.as_deref(), &job).await
    }

    /// The details of each model job, oldest first. One that has ended stays listed until it is dismissed.
    #[kind = Read(Plain), host = []]
    call_jobs(() => ()) -> Vec<CallJob> { Ok(caller.session.jobs.model_jobs()) }

    /// Takes a model job that has ended out of `call_jobs`.
    #[kind = Write, host = []]
    dismiss_job(request => JobRequest) -> () {
        caller.session.jobs.dismiss(request.id);
        Ok(())
    }

    /// Puts a server's key in the system keychain; null removes it.
    #[kind = Write, host = [Keys]]
    set_key(request => KeyRequest) -> () { inference::set_key(&request.url, request.key.as_deref()) }

    /// Whether the keychain has a key for the server. Fails where the system has no keychain.
    #[kind = Read(Plain), host = [Keys]]
    has_key(server => ServerRequest) -> bool { inference::has_key(&server.url) }

    #[kind = Read(Plain), host = [Files]]
    read_prompt(file => PathRequest) -> String { inference::read_prompt(Path::new(&file.path)) }
}
