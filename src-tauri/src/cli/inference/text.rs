//! The plan, the trial and the outcome of a job that calls a model, as text.

use errata_core::inference::{CallPlan, CallProgress, CallState, Failure, Tokens, Trial};
use errata_core::{Localised, Notice};

use super::self_check::measurement_table;
use crate::cli::text::{counted, figure, indented, judge_name};

pub fn plan(verb: &str, plan: &CallPlan) -> String {
    let asked = plan.judge.as_ref().map_or(plan.model.clone(), judge_name);
    let mut wanted = counted(plan.to_ask, "sample");
    if let Some(questions) = plan.questions {
        wanted = format!("{} on {wanted}", counted(questions, "answer"));
    }
    let mut counts = format!("{} missing, {} stale, {} fresh", plan.missing, plan.stale, plan.fresh);
    if plan.unready > 0 {
        let lacking = if plan.judge.is_some() { "a label or a current prediction" } else { "a label" };
        counts += &format!(", {} without {lacking}", plan.unready);
    }
    let mut text = format!("{verb} {asked} for {wanted} ({counts}).");
    text.extend(plan.warnings.iter().map(|warning| format!("\nwarning: {warning}")));
    text
}

pub fn outcome(plan: &CallPlan, done: &CallProgress) -> String {
    let CallProgress { stored, total, retries, seconds, tokens, .. } = *done;
    if total == 0 {
        return if plan.fresh > 0 { "Nothing is missing or stale." } else { "There is no sample to ask about." }.into();
    }
    let mut text = format!("Stored {stored} of {total} in {seconds:.1} s{}", cost(tokens));
    if retries > 0 {
        text += &format!(", after {}", counted(retries, "repeated attempt"));
    }
    text += ".";
    if done.state == CallState::Cancelled {
        text += " Cancelled.";
    }
    if stored < total {
        text += &format!(" The same command asks for the other {}.", total - stored);
    }
    text
}

/// The outcome of `self-check --measure`.
pub fn measurement(done: &CallProgress) -> String {
    let Some(measurement) = &done.measurement else { return "No question was answered.".into() };
    format!(
        "{}\n\nGot {} in {:.1} s{}. A doubt counts as flagged. Nothing was stored.",
        measurement_table(measurement),
        counted(measurement.caught.asked + measurement.false_alarms.asked, "answer"),
        done.seconds,
        cost(done.tokens)
    )
}

/// The samples that need another look, by cause.
pub fn notices(done: &CallProgress) -> Vec<Notice> {
    let with_reasons = |failures: &[Failure]| -> Vec<String> {
        failures.iter().map(|failure| format!("{}: {}", failure.sample, failure.reason)).collect()
    };
    let causes = [
        ("these samples got no usable answer, and stay as they were", with_reasons(&done.failures)),
        ("these were passed over, and the rest of each page was kept", with_reasons(&done.warnings)),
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
    let mut notices = Vec::new();
    for (message, examples) in causes {
        if !examples.is_empty() {
            notices.push(Notice {
                message: Localised::same(message),
                count: examples.len(),
                examples,
                lists_all: false,
            });
        }
    }
    notices
}

pub fn trial(trial: &Trial) -> String {
    let mut text = String::new();
    let mut add = |title: &str, body: &str| text += &format!("{title}\n{}\n\n", indented(body.trim_end()));
    add("Sent", &trial.sent);
    if let Some(reply) = &trial.reply {
        add(if trial.cut_off { "Reply, cut off at max_tokens" } else { "Reply" }, reply);
    }
    if let Some(prediction) = &trial.prediction
        && trial.reply.as_deref().map(str::trim) != Some(prediction.as_str())
    {
        add("Prediction", prediction);
    }
    if !trial.warnings.is_empty() {
        add("Warnings", &trial.warnings.iter().map(Localised::to_string).collect::<Vec<_>>().join("\n"));
    }
    if let Some(ned) = trial.ned {
        add("NED", &figure(ned));
    }
    if let Some(verdict) = &trial.verdict {
        let marks: String = verdict.dimension_scores.iter().map(|(id, mark)| format!("{id} {mark}\n")).collect();
        add("Verdict", &format!("{marks}tags: {}\n{}", verdict.error_tags.join(", "), verdict.reason));
    }
    if let Some(attributes) = &trial.attributes {
        add("Attributes", &attributes.iter().map(|(name, value)| format!("{name}: {value}\n")).collect::<String>());
    }
    if let Some(compared) = &trial.compared {
        if !compared.region.is_empty() {
            add("Region", &compared.region);
        }
        if let Some(damage) = &compared.damage {
            add("Damage", &damage.en);
        }
        if let Some(summary) = &compared.summary {
            add("Check", &summary.en);
        }
        if let Some(correction) = compared.opinion.as_ref().and_then(|opinion| opinion.correction.as_ref()) {
            add("Correction", correction);
        }
    }
    if let Some(problem) = &trial.problem {
        add("Problem", &problem.en);
    }
    format!("{text}Tried {} in {:.1} s{}. Nothing was stored.", trial.sample, trial.seconds, cost(trial.tokens))
}

fn cost(Tokens { prompt, completion }: Tokens) -> String {
    if prompt > 0 { format!(", for {prompt} tokens in and {completion} out") } else { String::new() }
}
