//! The progress bar of a job that calls a model.

use errata_core::Job;
use errata_core::inference::{CallProgress, Calls};
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::terminal::REFRESH_INTERVAL;

/// Runs the job to its end. Ctrl+C cancels it and does not kill the process, so that the answers that have arrived are
/// stored and the workspace is closed properly.
pub async fn run_with_progress(calls: Calls, author: &str) -> CallProgress {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {eta} {wide_msg}").expect("the template is valid");
    let bar = ProgressBar::no_length().with_style(style);
    let stats = calls.stats.clone();
    // This is not the command's job, whose progress would be drawn as a second bar.
    let job = Job::default();
    let mut running = Box::pin(calls.run(author, &job));
    let mut interrupt = Box::pin(tokio::signal::ctrl_c());
    let mut awaits_interrupt = true;
    let mut ticks = tokio::time::interval(REFRESH_INTERVAL);
    loop {
        tokio::select! {
            done = &mut running => {
                bar.finish_and_clear();
                return done;
            }
            signal = &mut interrupt, if awaits_interrupt => {
                awaits_interrupt = false;
                if signal.is_ok() {
                    job.cancel();
                }
            }
            _ = ticks.tick() => update(&bar, &stats.progress()),
        }
    }
}

fn update(bar: &ProgressBar, progress: &CallProgress) {
    let tokens = progress.tokens.prompt + progress.tokens.completion;
    let mut message = format!("{tokens} tokens, {} failed, {} at once", progress.failures.len(), progress.workers);
    if progress.waiting_seconds >= 1.0 {
        message += &format!(", waiting {:.0} s", progress.waiting_seconds);
    }
    if let Some(fault) = &progress.last_fault {
        message += &format!(": {}", fault.en.replace(char::is_control, " "));
    }
    bar.set_length(progress.total as u64);
    bar.set_position((progress.stored + progress.failures.len()) as u64);
    bar.set_message(message);
}
