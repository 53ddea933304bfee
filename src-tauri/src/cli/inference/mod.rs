//! The commands that call models: `predict`, `judge`, `describe`, `self-check` and `key`.

mod flags;
mod progress;
mod self_check;
mod text;

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Subcommand;
use errata_core::doubts::CheckCounts;
use errata_core::inference::{
    self, Backend, CallPlan, CallProgress, CallRequest, DescribeTask, JudgePurpose, JudgeTask, MeasureTask, Pace,
    PredictTask, READER_MODEL, SelfCheckTask, Task,
};
use errata_core::{RULES_MODEL, Workspace};
use flags::{Describe, JobFlags, Judge, Key, Predict, SelfCheck, ServerFlags};
pub use self_check::self_check_text;
use serde::Serialize;

use super::context::{Context, Outcome};
use super::edits::runs_table;
use super::flags::OnWorkspace;
use super::terminal::{Output, warn};
use super::wrong_usage;

#[derive(Subcommand)]
pub enum Command {
    /// Ask a model or a program for a run's missing and stale predictions; `--model reader` uses the built-in reader
    Predict(OnWorkspace<Predict>),
    /// Ask a judge for a run's missing and stale verdicts; `--model rules` turns on the built-in judge
    Judge(OnWorkspace<Judge>),
    /// Have a vision model fill in attributes, by which scores can then be split
    Describe(OnWorkspace<Describe>),
    /// Have a vision model compare each label, drawn as a picture, with its image
    SelfCheck(OnWorkspace<SelfCheck>),
    /// Save a server's key in the system keychain; type it at a hidden prompt, or give it on standard input
    Key(Key),
}

/// What these commands print with `--json`. A dry run has only the plan, and only the self-check has counts.
#[derive(Serialize)]
struct JobResult<'a> {
    plan: &'a CallPlan,
    #[serde(skip_serializing_if = "Option::is_none")]
    progress: Option<&'a CallProgress>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<CheckCounts>,
}

/// What `key --json` prints.
#[derive(Serialize)]
struct KeyResult {
    saved: bool,
}

pub async fn run(context: &Context<'_>, command: Command) -> Outcome {
    match command {
        Command::Predict(arguments) => {
            require_predictor(&arguments.flags);
            context.with_workspace(arguments, predict).await
        }
        Command::Judge(arguments) if names_built_in_judge(&arguments.flags.server) => {
            require_whole_run(&arguments.flags.job);
            if arguments.flags.gold || arguments.flags.adopt {
                wrong_usage("'errata gold' always ranks the built-in judge, and adopts it with '--adopt rules'");
            }
            context.with_workspace(arguments, judge_by_rules).await
        }
        Command::Judge(arguments) => {
            require_server(&arguments.flags.server, &arguments.flags.job);
            context.with_workspace(arguments, judge).await
        }
        Command::Describe(arguments) => {
            require_server(&arguments.flags.server, &arguments.flags.job);
            context.with_workspace(arguments, describe).await
        }
        Command::SelfCheck(arguments) => {
            require_server(&arguments.flags.server, &arguments.flags.job);
            context.with_workspace(arguments, self_check).await
        }
        Command::Key(flags) => key(flags),
    }
}

fn names_built_in_judge(server: &ServerFlags) -> bool {
    server.url.is_none() && server.model.as_deref() == Some(RULES_MODEL)
}

fn names_built_in_reader(server: &ServerFlags) -> bool {
    server.url.is_none() && server.model.as_deref() == Some(READER_MODEL)
}

fn require_predictor(Predict { command, prompt, server, job, .. }: &Predict) {
    if names_built_in_reader(server) && prompt.is_some() {
        wrong_usage("the built-in reader takes no '--prompt'");
    }
    if command.is_none() && server.url.is_none() && !job.dry_run && !names_built_in_reader(server) {
        wrong_usage("give a server with '--url <URL>', a program with '--command <COMMAND>', or '--model reader'");
    }
}

fn require_whole_run(job: &JobFlags) {
    if job.dry_run || job.trial || !job.filter.filter.is_empty() {
        wrong_usage("the built-in judge marks a whole run at once, so it takes no '--filter', '--try' or '--dry-run'");
    }
}

fn require_server(server: &ServerFlags, job: &JobFlags) {
    if server.url.is_none() && !job.dry_run {
        wrong_usage("give the server with '--url <URL>', as in http://localhost:8000/v1");
    }
}

fn read_prompt(file: Option<PathBuf>) -> errata_core::Result<Option<String>> {
    file.map(|file| inference::read_prompt(&file)).transpose()
}

async fn predict(context: &Context<'_>, workspace: &Workspace, flags: Predict) -> Outcome {
    let Predict { run, command, prompt, two_stage, prompt_group, models, image, server, job } = flags;
    let task = PredictTask { run, prompt: read_prompt(prompt)?, prompt_group, image: image.into(), two_stage };
    let engine = match command {
        Some(command) => Backend::Program { command },
        None if names_built_in_reader(&server) => Backend::Reader { models: context.models_folder(models) },
        None => server.into(),
    };
    run_task(context, workspace, Task::Predict(task), engine, job).await
}

async fn judge_by_rules(context: &Context<'_>, workspace: &Workspace, Judge { run, job, .. }: Judge) -> Outcome {
    workspace.judge_by_rules(&context.author(job.author), &run, context.job).await?;
    let runs = [workspace.run_info(&run).await?];
    Ok(Output::new(runs_table(&runs), &runs))
}

async fn judge(context: &Context<'_>, workspace: &Workspace, flags: Judge) -> Outcome {
    let task = JudgeTask {
        run: flags.run,
        prompt_version: flags.prompt_version,
        prompt: read_prompt(flags.prompt)?,
        system_prompt: read_prompt(flags.system_prompt)?,
        reasoning: flags.reasoning,
        reply_format: flags.format.reply_format,
        purpose: flags.gold.then_some(JudgePurpose::Gold).or(flags.adopt.then_some(JudgePurpose::Adopt)),
    };
    run_task(context, workspace, Task::Judge(task), flags.server.into(), flags.job).await
}

async fn describe(context: &Context<'_>, workspace: &Workspace, flags: Describe) -> Outcome {
    let task = DescribeTask {
        attributes: flags.attribute.into_iter().collect(),
        image: flags.image.into(),
        reply_format: flags.format.reply_format,
    };
    run_task(context, workspace, Task::Describe(task), flags.server.into(), flags.job).await
}

async fn self_check(context: &Context<'_>, workspace: &Workspace, flags: SelfCheck) -> Outcome {
    let SelfCheck { measure, count, seed, max_pixels, format, server, job } = flags;
    let checking = SelfCheckTask { max_pixels, reply_format: format.reply_format };
    let task = if measure { Task::Measure(MeasureTask { count, seed, checking }) } else { Task::SelfCheck(checking) };
    run_task(context, workspace, task, server.into(), job).await
}

/// Plans the task, tries it on one sample or runs it, as the flags say.
async fn run_task(
    context: &Context<'_>,
    workspace: &Workspace,
    task: Task,
    engine: Backend,
    flags: JobFlags,
) -> Outcome {
    let pace = Pace { workers: flags.workers, attempts: flags.attempts, timeout_seconds: flags.timeout };
    let request = CallRequest { task, engine, filter: flags.filter.parse()?, again: flags.again, pace };
    if flags.dry_run {
        let plan = workspace.plan_calls(&request, context.job).await?;
        let result = JobResult { plan: &plan, progress: None, counts: None };
        return Ok(Output::new(text::plan("Would ask", &plan), &result));
    }
    if flags.trial {
        let trial = workspace.try_call(&request, None, context.job).await?;
        return Ok(Output::new(text::trial(&trial), &trial).failing_if(trial.problem.is_some()));
    }

    let calls = workspace.prepare_calls(&request, context.job).await?;
    let plan = calls.plan.clone();
    context.settings.remember_job(&request, &plan);
    warn(&text::plan("Asking", &plan));
    let done = progress::run_with_progress(calls, &context.author(flags.author)).await;
    for note in &done.notes {
        warn(&format!("warning: {note}"));
    }
    if let Some(error) = &done.error {
        warn(&format!("error: {error}"));
    }

    let mut result = JobResult { plan: &plan, progress: Some(&done), counts: None };
    let text = match request.task {
        Task::SelfCheck(_) => {
            let counts = result.counts.insert(workspace.self_check_counts(&request.filter, context.job).await?);
            format!("{}\n{}", text::outcome(&plan, &done), self_check::counts_text(counts))
        }
        Task::Judge(JudgeTask { purpose: Some(JudgePurpose::Adopt), run, .. }) => {
            let adoption = match done.is_complete(&plan) {
                true => format!("It is now the primary judge of {run}. Other runs keep theirs."),
                false => "It is not adopted yet. Run the same command again.".into(),
            };
            format!("{}\n{adoption}", text::outcome(&plan, &done))
        }
        Task::Measure(_) => text::measurement(&done),
        _ => text::outcome(&plan, &done),
    };
    Ok(Output::new(text, &result).with_notices(text::notices(&done)).failing_if(!done.is_complete(&plan)))
}

fn key(Key { url, remove }: Key) -> Outcome {
    if remove {
        inference::set_key(&url, None)?;
        return Ok(Output::new("The keychain has no key for this server now.".into(), &KeyResult { saved: false }));
    }
    let input = std::io::stdin();
    let key = if input.is_terminal() { rpassword::prompt_password("Key: ")? } else { std::io::read_to_string(input)? };
    inference::set_key(&url, Some(&key))?;
    Ok(Output::new("Saved. Use it with --keychain.".into(), &KeyResult { saved: true }))
}
