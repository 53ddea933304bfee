//! The requests about one sample, with retries and exponential backoff.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use image::{DynamicImage, ImageResult};

use super::by_reader::{ModelsReading, Readings};
use super::faults::{Fault, RetryPolicy};
use super::program::Program;
use super::server::Connection;
use super::task::{Question, Reply};
use super::{CallProgress, CallStats, Compared, Pace, Tokens, Trial, defaults, picture};
use crate::base::error::{Error, Result, input_error};
use crate::base::message::{Localised, localised};
use crate::files::images::{decode_upright, undecodable};
use crate::model::Sample;
use crate::model::usage::SECONDS;
use crate::store::ImageFile;

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(15);
/// A rate-limited question is retried until the server has refused every request for at least this long.
const RATE_LIMIT_WINDOW: Duration = Duration::from_secs(65);

pub(super) enum Transport {
    Server(Box<Connection>),
    Program(Program),
    /// It is asked no questions. `SampleRequests::reading` gives what it reads.
    Reader(Box<Readings>),
}

/// What all the requests of a job share: where they go, how they are paced, and where they are counted.
pub(super) struct Client {
    pub transport: Transport,
    pub pace: Pace,
    pub is_trial: bool,
    pub stats: Arc<CallStats>,
}

/// Sends the questions about one sample, and records the exchange.
pub(super) struct SampleRequests<'a> {
    pub id: &'a str,
    pub sample: &'a Sample,
    client: &'a Client,
    file: ImageFile,
    exchange: Mutex<Exchange>,
}

/// The record of one sample's requests: the first question and its reply, and the totals over all of them.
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
    pub fn into_trial(self, sample: &str) -> Trial {
        let Self { sent, reply, cut_off, is_prompt_cut, tokens, mut warnings, compared } = self;
        if is_prompt_cut {
            warnings.push(localised!(
                "The server seems to have cut the prompt to fit its context. Give it a longer one (in Ollama, OLLAMA_CONTEXT_LENGTH).",
                "服务器似乎为适应上下文长度而截断了提示词。请调大其上下文长度（Ollama 中为 OLLAMA_CONTEXT_LENGTH）。"
));
        }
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
    pub(super) fn add(&mut self, more: Self) {
        self.prompt = self.prompt.saturating_add(more.prompt);
        self.completion = self.completion.saturating_add(more.completion);
    }
}

fn broken_image(cause: impl std::fmt::Display) -> Error {
    input_error!("the image is broken ({cause}).", "图片已损坏（{cause}）。")
}

/// Runs work on images on a blocking thread, so that it does not delay the other requests.
pub(super) async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Fault> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(broken_image)??)
}

impl<'a> SampleRequests<'a> {
    pub fn new(client: &'a Client, id: &'a str, sample: &'a Sample, file: ImageFile) -> Self {
        Self { id, sample, client, file, exchange: Mutex::default() }
    }

    pub fn exchange(&self) -> Exchange {
        self.record(|exchange| exchange.clone())
    }

    /// Records that something was passed over, though the sample still gets its answer.
    pub fn warn(&self, warning: Localised) {
        self.record(|exchange| exchange.warnings.push(warning));
    }

    pub fn is_trial(&self) -> bool {
        self.client.is_trial
    }

    /// Records what a trial of the self-check compared.
    pub fn set_compared(&self, compared: Compared) {
        self.record(|exchange| exchange.compared = Some(compared));
    }

    /// Records an outcome in the job's progress, for one that is not stored in the workspace.
    pub fn report(&self, change: impl FnOnce(&mut CallProgress)) {
        self.client.stats.update(change);
    }

    /// The most requests that the job has in flight at once.
    pub fn workers(&self) -> usize {
        self.client.pace.workers as usize
    }

    fn record<T>(&self, change: impl FnOnce(&mut Exchange) -> T) -> T {
        change(&mut self.exchange.lock().expect("replies are only noted under the lock"))
    }

    /// What the built-in reader reads on the sample's image. None if the job uses a server or a program.
    pub async fn reading(&self) -> Result<Option<ModelsReading>, Fault> {
        let Transport::Reader(readings) = &self.client.transport else { return Ok(None) };
        readings.of(self.id, self.sample).await.map(Some)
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
        run_blocking(move || read(&file).map_err(undecodable)).await
    }

    /// Sends a question until `read` accepts the reply or the attempts are used up. An error from `read` means that
    /// this reply is unreadable, so the question is sent again.
    pub async fn ask<T>(&self, mut question: Question, read: impl Fn(&Reply) -> Result<T>) -> Result<T, Fault> {
        let Client { transport, pace, stats, .. } = self.client;
        if let Some(options) = question.image {
            match transport {
                Transport::Server(_) => {
                    let url = self.with_file(move |file| picture::data_url(file, options.max_pixels)).await?;
                    question.pictures.insert(0, url);
                }
                // A program reads the file itself, so the file only has to be there.
                Transport::Program(_) | Transport::Reader(_) => self.with_file(|_| Ok(())).await?,
            }
        }
        self.record(|exchange| _ = exchange.sent.get_or_insert_with(|| self.text_to_show(&question)));
        let mut backoff = FIRST_BACKOFF;
        let mut failures = 0;
        // Rate-limit refusals are counted apart, so that they use up no attempt at getting a readable reply.
        let mut rate_refusals = 0;
        loop {
            let fault = match self.attempt(&question).await {
                Ok(reply) => match reply.problem.clone().map_or_else(|| read(&reply), Err) {
                    Ok(answer) => {
                        self.record(|exchange| exchange.cut_off |= reply.cut_off);
                        return Ok(answer);
                    }
                    Err(error) => {
                        let is_last_attempt = failures + 1 == pace.attempts;
                        self.record(|exchange| exchange.cut_off |= reply.cut_off && is_last_attempt);
                        RetryPolicy::Retry.for_error(error)
                    }
                },
                Err(fault) => fault,
            };
            let gives_up = match fault.policy {
                RetryPolicy::Skip | RetryPolicy::Stop => true,
                RetryPolicy::RateLimit(_) if !self.is_trial() => {
                    rate_refusals += 1;
                    rate_refusals >= pace.attempts && stats.limiter.refusing_for() >= RATE_LIMIT_WINDOW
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
                progress.retries += 1;
                progress.last_fault = Some(fault.error.message);
            });
            // If the server named a delay, the limiter waits for it instead.
            if matches!(
                fault.policy,
                RetryPolicy::SlowDown(None) | RetryPolicy::RateLimit(None) | RetryPolicy::Reconnect
            ) {
                tokio::time::sleep(backoff).await;
                backoff = MAX_BACKOFF.min(backoff * 2);
            }
        }
    }

    fn path(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new(""))
    }

    /// The prompt or the command line, as a trial shows it.
    fn text_to_show(&self, Question { system, text, .. }: &Question) -> String {
        match &self.client.transport {
            Transport::Server(_) => system.iter().chain([text]).cloned().collect::<Vec<_>>().join("\n\n"),
            Transport::Program(program) => program.command_line(self.path()),
            Transport::Reader(_) => String::new(),
        }
    }

    /// Sends the question once, under the limiter, and records the outcome.
    async fn attempt(&self, question: &Question) -> Result<Reply, Fault> {
        let stats = &self.client.stats;
        let permit = stats.limiter.acquire().await;
        let started = std::time::Instant::now();
        let mut outcome = self.send(question).await;
        if let Ok(reply) = &mut outcome {
            reply.record.insert(SECONDS.into(), (started.elapsed().as_millis() as f64 / 1000.0).into());
        }
        match &outcome {
            Ok(reply) => {
                permit.answered();
                for name in &reply.left_out {
                    stats.note(defaults::left_out_notice(name));
                }
                stats.update(|progress| {
                    progress.tokens.add(reply.tokens);
                    progress.last_fault = None;
                });
                self.record(|exchange| {
                    exchange.tokens.add(reply.tokens);
                    exchange.is_prompt_cut |= reply.is_prompt_cut;
                    exchange.reply.get_or_insert_with(|| reply.text.clone());
                });
            }
            Err(Fault { policy: RetryPolicy::SlowDown(wait) | RetryPolicy::RateLimit(wait), .. }) => {
                permit.refused(wait.unwrap_or_default())
            }
            Err(_) => {}
        }
        outcome
    }

    async fn send(&self, question: &Question) -> Result<Reply, Fault> {
        let seconds = self.client.pace.timeout_seconds;
        let sent = async {
            match &self.client.transport {
                Transport::Server(server) => server.ask(question).await,
                Transport::Program(program) => program.run(self.path()).await,
                Transport::Reader(_) => unreachable!("the reader only predicts, and is asked no question for that"),
            }
        };
        tokio::time::timeout(Duration::from_secs(seconds.into()), sent).await.unwrap_or_else(|_| {
            Err(RetryPolicy::Retry
                .for_error(input_error!("no answer came within {seconds} s.", "{seconds} 秒内没有得到回复。")))
        })
    }
}
