//! The questions about one sample: each is sent until it is answered or out of attempts.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use image::{DynamicImage, ImageResult};

use super::errand::{Question, Reply};
use super::faults::{Fault, RetryPolicy};
use super::program::Program;
use super::server::Connection;
use super::{CallProgress, CallStats, Compared, Pace, Tokens, Trial, defaults, picture};
use crate::base::error::{Error, Result, input_error};
use crate::base::message::{Localised, localised};
use crate::files::images::{decode_upright, undecodable};
use crate::model::Sample;
use crate::store::ImageFile;

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(15);
/// No question gives up on a rate limit before the server has refused everything for this long.
const RATE_LIMIT_WINDOW: Duration = Duration::from_secs(65);

pub(super) enum Transport {
    Server(Box<Connection>),
    Program(Program),
}

/// What all the questions of a job go through.
pub(super) struct Line {
    pub carrier: Transport,
    pub pace: Pace,
    pub is_trial: bool,
    pub stats: Arc<CallStats>,
}

pub(super) struct SampleRequests<'a> {
    pub id: &'a str,
    pub sample: &'a Sample,
    line: &'a Line,
    file: ImageFile,
    heard: Mutex<Exchange>,
}

/// The first question and its reply, and what all of them came to.
#[derive(Clone, Default)]
pub(super) struct Exchange {
    pub sent: Option<String>,
    reply: Option<String>,
    pub cut_off: bool,
    pub is_prompt_cut: bool,
    pub tokens: Tokens,
    pub warnings: Vec<Localised>,
    compared: Option<Compared>,
}

impl Exchange {
    pub fn trial(self, sample: &str) -> Trial {
        let Self { sent, reply, cut_off, is_prompt_cut, tokens, mut warnings, compared } = self;
        warnings.extend(is_prompt_cut.then(|| {
            localised!(
                "The server seems to have cut the prompt to fit its context. Give it a longer one (in Ollama, OLLAMA_CONTEXT_LENGTH).",
                "服务器似乎为适应上下文长度而截断了提示词。请调大其上下文长度（Ollama 中为 OLLAMA_CONTEXT_LENGTH）。"
            )
        }));
        Trial {
            sample: sample.to_owned(),
            sent: sent.unwrap_or_default(),
            reply,
            cut_off,
            tokens,
            warnings,
            compared,
            ..Trial::default()
        }
    }
}

impl Tokens {
    pub(super) fn count(&mut self, more: Self) {
        self.prompt = self.prompt.saturating_add(more.prompt);
        self.completion = self.completion.saturating_add(more.completion);
    }
}

fn broken(cause: impl std::fmt::Display) -> Error {
    input_error!("the image is broken ({cause}).", "图片已损坏（{cause}）。")
}

/// For work on pictures, which would hold up the other requests.
pub(super) async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Fault> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(broken)??)
}

impl<'a> SampleRequests<'a> {
    pub fn new(line: &'a Line, id: &'a str, sample: &'a Sample, file: ImageFile) -> Self {
        Self { id, sample, line, file, heard: Mutex::default() }
    }

    pub fn heard(&self) -> Exchange {
        self.note(|heard| heard.clone())
    }

    /// Says that something was passed over, though the sample still gets its answer.
    pub fn warn(&self, warning: Localised) {
        self.note(|heard| heard.warnings.push(warning));
    }

    pub fn is_trial(&self) -> bool {
        self.line.is_trial
    }

    pub fn exhibit(&self, compared: Compared) {
        self.note(|heard| heard.compared = Some(compared));
    }

    /// For an outcome that belongs to the job, and not to the workspace.
    pub fn report(&self, change: impl FnOnce(&mut CallProgress)) {
        self.line.stats.update(change);
    }

    /// How many questions are worth having out at once.
    pub fn workers(&self) -> usize {
        self.line.pace.workers as usize
    }

    fn note<T>(&self, change: impl FnOnce(&mut Exchange) -> T) -> T {
        change(&mut self.heard.lock().expect("replies are only noted under the lock"))
    }

    /// The sample's image, upright.
    pub async fn image(&self) -> Result<DynamicImage, Fault> {
        self.with_file(decode_upright).await
    }

    async fn with_file<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Path) -> ImageResult<T> + Send + 'static,
    ) -> Result<T, Fault> {
        let file = self.file.clone().map_err(Error::from)?;
        off_thread(move || read(&file).map_err(undecodable)).await
    }

    /// An error from `read` means that the reply cannot be read, and is worth asking for again.
    pub async fn ask<T>(&self, mut question: Question, read: impl Fn(&Reply) -> Result<T>) -> Result<T, Fault> {
        let Line { carrier, pace, stats, .. } = self.line;
        if let Some(sending) = question.image {
            let is_sent = matches!(carrier, Transport::Server(_));
            let encode = move |file: &Path| is_sent.then(|| picture::data_url(file, sending.max_pixels)).transpose();
            let own = self.with_file(encode).await?;
            question.pictures = own.into_iter().chain(question.pictures).collect();
        }
        self.note(|heard| _ = heard.sent.get_or_insert_with(|| self.spelled(&question)));
        // Refusals for the rate are counted apart, so that they use up no attempt at getting a readable reply.
        let (mut backoff, mut failures, mut rate_refusals) = (FIRST_BACKOFF, 0, 0);
        loop {
            let fault = match self.attempt(&question).await {
                Ok(reply) => match reply.problem.clone().map_or_else(|| read(&reply), Err) {
                    Ok(answer) => {
                        self.note(|heard| heard.cut_off |= reply.cut_off);
                        return Ok(answer);
                    }
                    Err(error) => {
                        self.note(|heard| heard.cut_off |= reply.cut_off && failures + 1 == pace.attempts);
                        RetryPolicy::Retry.for_error(error)
                    }
                },
                Err(fault) => fault,
            };
            let gives_up = match fault.remedy {
                RetryPolicy::Skip | RetryPolicy::Stop => true,
                RetryPolicy::RateLimit(_) if !self.is_trial() => {
                    rate_refusals += 1;
                    rate_refusals >= pace.attempts && stats.gate.refusing_for() >= RATE_LIMIT_WINDOW
                }
                _ => {
                    failures += 1;
                    failures >= pace.attempts
                }
            };
            if gives_up {
                return Err(fault);
            }
            stats.update(|progress| {
                (progress.retries, progress.last_fault) = (progress.retries + 1, Some(fault.error.message));
            });
            if matches!(
                fault.remedy,
                RetryPolicy::SlowDown(None) | RetryPolicy::RateLimit(None) | RetryPolicy::Reconnect
            ) {
                tokio::time::sleep(backoff).await;
                backoff = LONGEST_BACKOFF.min(backoff * 2);
            }
        }
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    fn spelled(&self, Question { system, text, .. }: &Question) -> String {
        match &self.line.carrier {
            Transport::Server(_) => system.iter().chain([text]).cloned().collect::<Vec<_>>().join("\n\n"),
            Transport::Program(program) => program.command_line(self.path()),
        }
    }

    async fn attempt(&self, question: &Question) -> Result<Reply, Fault> {
        let stats = &self.line.stats;
        let pass = stats.gate.enter().await;
        let outcome = self.send(question).await;
        match &outcome {
            Ok(reply) => {
                pass.answered();
                reply.left_out.iter().for_each(|name| stats.note(defaults::left_out_notice(name)));
                stats.update(|progress| {
                    progress.tokens.count(reply.tokens);
                    progress.last_fault = None;
                });
                self.note(|heard| {
                    heard.tokens.count(reply.tokens);
                    heard.is_prompt_cut |= reply.is_prompt_cut;
                    heard.reply.get_or_insert_with(|| reply.text.clone());
                });
            }
            Err(Fault { remedy: RetryPolicy::SlowDown(wait) | RetryPolicy::RateLimit(wait), .. }) => {
                pass.refused(wait.unwrap_or_default())
            }
            Err(_) => {}
        }
        outcome
    }

    async fn send(&self, question: &Question) -> Result<Reply, Fault> {
        let seconds = self.line.pace.timeout_seconds;
        let sent = async {
            match &self.line.carrier {
                Transport::Server(server) => server.ask(question).await,
                Transport::Program(program) => program.run(self.path()).await,
            }
        };
        tokio::time::timeout(Duration::from_secs(seconds.into()), sent).await.unwrap_or_else(|_| {
            Err(RetryPolicy::Retry
                .for_error(input_error!("no answer came within {seconds} s.", "{seconds} 秒内没有得到回复。")))
        })
    }
}
