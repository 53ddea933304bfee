//! Each of them, as a call to core.

use std::io::IsTerminal;
use std::path::PathBuf;

use errata_core::inference::{
    self, CallRequest, CallState, DescribeTask, Engine, ImageOptions, JudgeTask, KeySource, MeasureTask, Pace,
    Parameters, PredictTask, SelfCheckTask, Server, Task,
};
use errata_core::{RULES_MODEL, Workspace};
use serde_json::json;

use super::arguments::*;
use super::{checks, progress};
use crate::cli::commands::{Context, Outcome};
use crate::cli::terminal::{Output, warn};
use crate::cli::{tables, wrong_usage};

impl From<ServerFlags> for Engine {
    fn from(flags: ServerFlags) -> Self {
        let ServerFlags { temperature, max_tokens, top_p, top_k, repetition_penalty, reasoning_effort, .. } = flags;
        let extra = flags.param.into_iter().collect();
        Self::Server(Box::new(Server {
            url: flags.url.unwrap_or_default(),
            model: flags.model.unwrap_or_default(),
            key: match flags.api_key_env {
                Some(variable) => KeySource::Environment { variable },
                None if flags.keychain => KeySource::Keychain,
                None => KeySource::None,
            },
            parameters: Parameters {
                temperature,
                max_tokens,
                top_p,
                top_k,
                repetition_penalty,
                reasoning_effort,
                extra,
            },
            headers: flags.header,
        }))
    }
}

impl From<ImageFlags> for ImageOptions {
    fn from(ImageFlags { image_first, max_pixels }: ImageFlags) -> Self {
        Self { first: image_first, max_pixels }
    }
}

impl Judge {
    fn is_built_in(&self) -> bool {
        self.server.url.is_none() && self.server.model.as_deref() == Some(RULES_MODEL)
    }
}

fn read(prompt: Option<PathBuf>) -> errata_core::Result<Option<String>> {
    prompt.map(|file| inference::read_prompt(&file)).transpose()
}

fn require_server(server: &ServerFlags, job: &JobFlags) {
    if server.url.is_none() && !job.dry_run {
        wrong_usage("give the server with '--url <URL>', as in http://localhost:8000/v1");
    }
}

impl Context<'_> {
    pub async fn call(&self, command: Calling) -> Outcome {
        match command {
            Calling::Predict(on) => self.within(on, Self::predict).await,
            Calling::Judge(on) if on.flags.is_built_in() => {
                let job = &on.flags.job;
                if job.dry_run || job.trial || !job.filter.is_empty() {
                    wrong_usage(
                        "the built-in judge marks a whole run at once, so it takes no '--filter', '--try' or '--dry-run'",
                    );
                }
                self.within(on, Self::judge_by_rules).await
            }
            Calling::Judge(on) => {
                require_server(&on.flags.server, &on.flags.job);
                self.within(on, Self::judge).await
            }
            Calling::Describe(on) => {
                require_server(&on.flags.server, &on.flags.job);
                self.within(on, Self::describe).await
            }
            Calling::SelfCheck(on) => {
                require_server(&on.flags.server, &on.flags.job);
                self.within(on, Self::self_check).await
            }
            Calling::Key(flags) => key(flags),
        }
    }

    async fn predict(&self, workspace: &Workspace, flags: Predict) -> Outcome {
        let Predict { run, command, prompt, two_stage, prompt_group, image, server, job } = flags;
        let task =
            Task::Predict(PredictTask { run, prompt: read(prompt)?, prompt_group, image: image.into(), two_stage });
        self.ask(workspace, task, command.map_or_else(|| server.into(), |command| Engine::Program { command }), job)
            .await
    }

    async fn judge_by_rules(&self, workspace: &Workspace, Judge { run, job, .. }: Judge) -> Outcome {
        workspace.judge_by_rules(&self.author(job.author), &run, self.job).await?;
        let mut runs = workspace.overview().await?.runs;
        runs.retain(|listed| listed.name == run);
        Ok(Output::new(tables::runs(&runs), &runs))
    }

    async fn judge(&self, workspace: &Workspace, flags: Judge) -> Outcome {
        let Judge { run, prompt, system_prompt, prompt_version, reasoning, format, server, job } = flags;
        let (prompt, system_prompt, reply_format) = (read(prompt)?, read(system_prompt)?, format.reply_format);
        let task = Task::Judge(JudgeTask { run, prompt_version, prompt, system_prompt, reasoning, reply_format });
        self.ask(workspace, task, server.into(), job).await
    }

    async fn describe(
        &self,
        workspace: &Workspace,
        Describe { attribute, image, format, server, job }: Describe,
    ) -> Outcome {
        let attributes = attribute.into_iter().collect();
        let task = Task::Describe(DescribeTask { attributes, image: image.into(), reply_format: format.reply_format });
        self.ask(workspace, task, server.into(), job).await
    }

    async fn self_check(&self, workspace: &Workspace, flags: SelfCheck) -> Outcome {
        let SelfCheck { measure, count, seed, max_pixels, format, server, job } = flags;
        let checking = SelfCheckTask { max_pixels, reply_format: format.reply_format };
        let task =
            if measure { Task::Measure(MeasureTask { count, seed, checking }) } else { Task::SelfCheck(checking) };
        self.ask(workspace, task, server.into(), job).await
    }

    async fn ask(&self, workspace: &Workspace, task: Task, engine: Engine, flags: JobFlags) -> Outcome {
        let pace = Pace { workers: flags.workers, attempts: flags.attempts, timeout_seconds: flags.timeout };
        let request = CallRequest { task, engine, filter: flags.filter.parse()?, again: flags.again, pace };
        if flags.dry_run {
            let plan = workspace.plan_calls(&request).await?;
            return Ok(Output::new(progress::plan("Would ask", &plan), &json!({"plan": plan})));
        }
        if flags.trial {
            let trial = workspace.try_call(&request, None).await?;
            return Ok(Output::new(progress::trial(&trial), &trial).failing_if(trial.problem.is_some()));
        }
        let calls = workspace.prepare_calls(&request).await?;
        let plan = calls.plan.clone();
        self.home.remember_job(&request, &plan);
        warn(&progress::plan("Asking", &plan));
        let done = progress::watch(calls, &self.author(flags.author)).await;
        done.notes.iter().for_each(|note| warn(&format!("warning: {note}")));
        done.error.iter().for_each(|error| warn(&format!("error: {error}")));
        // A page's questions that the self-check passed over are still to be asked.
        let has_leftovers = !done.failures.is_empty() || (plan.questions.is_some() && !done.warnings.is_empty());
        let is_whole = done.state == CallState::Finished && !has_leftovers;
        let (mut text, mut shown) = (progress::outcome(&plan, &done), json!({"plan": plan, "progress": done}));
        match request.task {
            Task::SelfCheck(_) => {
                let counts = workspace.self_check_counts(&request.filter).await?;
                (text, shown["counts"]) = (format!("{text}\n{}", checks::counts(&counts)), json!(counts));
            }
            Task::Measure(_) => text = progress::measured(&done),
            _ => {}
        }
        let output = Output::new(text, &shown);
        Ok(output.with_notices(progress::notices(&done)).failing_if(!is_whole))
    }
}

fn key(Key { url, remove }: Key) -> Outcome {
    let key = match std::io::stdin() {
        _ if remove => None,
        input if input.is_terminal() => Some(rpassword::prompt_password("Key: ")?),
        input => Some(std::io::read_to_string(input)?),
    };
    inference::set_key(&url, key.as_deref())?;
    let text = if remove { "The keychain has no key for this server now." } else { "Saved. Use it with --keychain." };
    Ok(Output::new(text.into(), &json!({"saved": !remove})))
}
