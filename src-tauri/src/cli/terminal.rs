//! Terminal output: results go to standard output, and progress and warnings to standard error.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use errata_core::{Job, Notice};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

const EXAMPLES_SHOWN: usize = 5;
/// How often a progress bar is drawn again.
pub const REFRESH_INTERVAL: Duration = Duration::from_millis(200);

/// A command's result, as text for people and as JSON for scripts.
pub struct Output {
    text: String,
    json: String,
    notices: Vec<Notice>,
    fails: bool,
}

impl Output {
    pub fn new(text: String, json: &impl Serialize) -> Self {
        Self {
            text,
            json: serde_json::to_string_pretty(json).expect("results are plain data"),
            notices: Vec::new(),
            fails: false,
        }
    }

    /// Adds warnings, which are printed to standard error before the result.
    pub fn with_notices(self, notices: Vec<Notice>) -> Self {
        Self { notices, ..self }
    }

    /// Makes the exit code 1 although the result is printed, for a command that ran and found something wrong.
    pub fn failing_if(self, fails: bool) -> Self {
        Self { fails, ..self }
    }

    pub fn print(self, json: bool) -> io::Result<ExitCode> {
        for notice in &self.notices {
            print_notice(notice);
        }
        let text = if json { self.json } else { escape_control_characters(&self.text) };
        print_line(&text)?;
        Ok(ExitCode::from(u8::from(self.fails)))
    }
}

fn print_notice(Notice { message, count, examples, lists_all }: &Notice) {
    let shown = if *lists_all { examples.len() } else { examples.len().min(EXAMPLES_SHOWN) };
    warn(&format!("warning: {message} ({count}):"));
    for example in &examples[..shown] {
        warn(&format!("  {example}"));
    }
    if *count > shown {
        warn(&format!("  and {} more", count - shown));
    }
}

/// Prints to standard output. A closed pipe is not an error, since a reader such as `head` may stop early.
pub fn print_line(text: &str) -> io::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// Prints to standard error.
pub fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", escape_control_characters(text));
}

/// Escapes all but line feeds and tabs, so that the terminal shows an escape sequence in a label and does not obey it.
fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Runs `work` under a progress bar. The bar appears only on a terminal, and only if the work takes long enough.
pub fn with_progress<T>(job: &Job, work: impl FnOnce() -> T) -> T {
    let (sender, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%").expect("the template is valid");
            // Dropping a bar clears it from the terminal.
            let mut shown = None;
            while finished.recv_timeout(REFRESH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let progress = job.progress();
                if progress.total == 0 {
                    shown = None;
                    continue;
                }
                let bar = shown.get_or_insert_with(|| ProgressBar::no_length().with_style(style.clone()));
                bar.set_length(progress.total as u64);
                bar.set_message(progress.stage.en);
                bar.set_position(progress.done as u64);
            }
        });
        // Dropping the sender ends the thread above, also when `work` panics.
        let _sender = sender;
        work()
    })
}
