//! What a job of calls says before, while and after it runs.

use std::time::Duration;

use errata_core::inference::{CallPlan, CallProgress, CallState, Calls, Failure, Tokens, Trial};
use errata_core::{Localised, Notice};
use indicatif::{ProgressBar, ProgressStyle};

use super::checks;
use crate::cli::tables::{counted, figure, judge};

pub fn plan(verb: &str, plan: &CallPlan) -> String {
    let CallPlan { missing, stale, fresh, unready, .. } = plan;
    let (who, samples) = (plan.judge.as_ref().map_or(plan.model.clone(), judge), counted(plan.to_ask, "sample"));
    let samples = plan.questions.map_or(samples.clone(), |count| format!("{} on {samples}", counted(count, "answer")));
    let lacking = if plan.judge.is_some() { "a label or a current prediction" } else { "a label" };
    let unready = if *unready > 0 { format!(", {unready} without {lacking}") } else { String::new() };
    let warnings = plan.warnings.iter().map(|warning| format!("\nwarning: {warning}"));
    format!(
        "{verb} {who} for {samples} ({missing} missing, {stale} stale, {fresh} fresh{unready}).{}",
        warnings.collect::<String>()
    )
}

/// Ctrl+C cancels, so that what has arrived is stored and the workspace is closed whole.
pub async fn watch(calls: Calls, author: &str) -> CallProgress {
    let (monitor, style) =
        (calls.monitor.clone(), ProgressStyle::with_template("{bar:30} {pos}/{len} {eta} {wide_msg}"));
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let (mut running, mut interrupted) = (Box::pin(calls.run(author)), Box::pin(tokio::signal::ctrl_c()));
    let (mut ticks, mut is_cancelled) = (tokio::time::interval(Duration::from_millis(200)), false);
    loop {
        tokio::select! {
            done = &mut running => {
                bar.finish_and_clear();
                return done;
            }
            signal = &mut interrupted, if !is_cancelled => {
                is_cancelled = true;
                signal.iter().for_each(|()| monitor.cancel());
            }
            _ = ticks.tick() => show(&bar, &monitor.progress()),
        }
    }
}

fn show(bar: &ProgressBar, now: &CallProgress) {
    let mut message = format!(
        "{} tokens, {} failed, {} at once",
        now.tokens.prompt + now.tokens.completion,
        now.failures.len(),
        now.workers
    );
    message.extend((now.waiting_seconds >= 1.0).then(|| format!(", waiting {:.0} s", now.waiting_seconds)));
    message.extend(now.last_fault.iter().map(|fault| format!(": {}", fault.en.replace(char::is_control, " "))));
    bar.set_length(now.total as u64);
    bar.set_position((now.stored + now.failures.len()) as u64);
    bar.set_message(message);
}

pub fn outcome(plan: &CallPlan, done: &CallProgress) -> String {
    let CallProgress { stored, total, retries, seconds, tokens, .. } = done;
    if *total == 0 {
        return if plan.fresh > 0 { "Nothing is missing or stale." } else { "There is no sample to ask about." }.into();
    }
    let mut text = format!("Stored {stored} of {total} in {seconds:.1} s{}", cost(*tokens));
    text.extend((*retries > 0).then(|| format!(", after {}", counted(*retries, "repeated attempt"))));
    let state = if done.state == CallState::Cancelled { " Cancelled." } else { "" };
    let rest = (stored < total).then(|| format!(" The same command asks for the other {}.", total - stored));
    format!("{text}.{state}{}", rest.unwrap_or_default())
}

pub fn measured(CallProgress { measurement, seconds, tokens, .. }: &CallProgress) -> String {
    let Some(found) = measurement else { return "No question was answered.".into() };
    let (table, answers) =
        (checks::measurement(found), counted(found.caught.asked + found.false_alarms.asked, "answer"));
    format!(
        "{table}\n\nGot {answers} in {seconds:.1} s{}. A doubt counts as flagged. Nothing was stored.",
        cost(*tokens)
    )
}

pub fn notices(done: &CallProgress) -> Vec<Notice> {
    let listed = |all: &[Failure]| all.iter().map(|each| format!("{}: {}", each.sample, each.reason)).collect();
    let kinds = [
        ("these samples got no usable answer, and stay as they were", listed(&done.failures)),
        ("these were passed over, and the rest of each page was kept", listed(&done.warnings)),
        (
            "these predictions were cut off at max_tokens; --again with --filter id:… asks once more",
            done.cut_off.clone(),
        ),
        (
            "the server seems to have cut these samples' prompts to fit its context; give it a longer one (in Ollama, \
             OLLAMA_CONTEXT_LENGTH), and ask once more with --again and --filter id:…",
            done.cut_prompts.clone(),
        ),
    ];
    let notice = |(message, examples): (&str, Vec<String>)| Notice {
        message: Localised::same(message),
        count: examples.len(),
        examples,
        lists_all: false,
    };
    kinds.into_iter().filter(|(_, examples)| !examples.is_empty()).map(notice).collect()
}

pub fn trial(trial: &Trial) -> String {
    let Trial { sample, seconds, tokens, .. } = trial;
    let verdict = trial.verdict.as_ref().map(|verdict| {
        let marks = verdict.dimension_scores.iter().map(|(id, mark)| format!("{id} {mark}\n"));
        format!("{}tags: {}\n{}", marks.collect::<String>(), verdict.error_tags.join(", "), verdict.reason)
    });
    let attributes =
        trial.attributes.as_ref().map(|found| found.iter().map(|(name, value)| format!("{name}: {value}\n")).collect());
    let compared = trial.compared.as_ref();
    let parts = [
        ("Sent", Some(trial.sent.clone())),
        (if trial.cut_off { "Reply, cut off at max_tokens" } else { "Reply" }, trial.reply.clone()),
        (
            "Prediction",
            trial.prediction.clone().filter(|text| Some(text.as_str()) != trial.reply.as_deref().map(str::trim)),
        ),
        ("Warnings", trial.warnings.iter().map(Localised::to_string).reduce(|all, next| format!("{all}\n{next}"))),
        ("NED", trial.ned.map(figure)),
        ("Verdict", verdict),
        ("Attributes", attributes),
        ("Region", compared.map(|it| it.region.clone()).filter(|region| !region.is_empty())),
        ("Damage", compared.and_then(|it| it.damage.as_ref()).map(Localised::to_string)),
        ("Check", compared.and_then(|it| it.summary.as_ref()).map(Localised::to_string)),
        ("Correction", compared.and_then(|it| it.opinion.as_ref()?.correction.clone())),
        ("Problem", trial.problem.as_ref().map(Localised::to_string)),
    ];
    let part = |(title, text): (&str, Option<String>)| {
        Some(format!("{title}\n{}\n\n", crate::cli::tables::indented(text?.trim_end())))
    };
    let parts: String = parts.into_iter().filter_map(part).collect();
    format!("{parts}Tried {sample} in {seconds:.1} s{}. Nothing was stored.", cost(*tokens))
}

fn cost(Tokens { prompt, completion }: Tokens) -> String {
    if prompt > 0 { format!(", for {prompt} tokens in and {completion} out") } else { String::new() }
}
