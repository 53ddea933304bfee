//! Running a job: each sample is asked for until it is answered or out of attempts, and stored as it arrives.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use futures_util::{TryStreamExt, stream};
use tokio::sync::mpsc;

use super::errand::{Answer, Errand, Need, Question, Reply};
use super::faults::{Fault, Remedy};
use super::program::Program;
use super::server::Connection;
use super::{CallPlan, CallProgress, CallRequest, CallState, Engine, Failure, Monitor, Pace, Survey, Trial, picture};
use crate::error::{Result, bad};
use crate::job::Job;
use crate::log::{BatchKind, Log};
use crate::model::{Catalog, Sample, file_sha256};
use crate::store::{CHUNK, Heading, Workspace, read_log};

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// When this many samples in a row find the server busy at every attempt, it is down.
const BUSY_SAMPLES: u32 = 12;

enum Carrier {
    Server(Connection),
    Program(Program),
}

/// One sample, ready to be sent.
struct Parcel {
    sample: Sample,
    question: Question,
    file: PathBuf,
    picture: Option<String>,
}

struct Arrival {
    id: String,
    answer: Answer,
    cut_off: bool,
}

/// A job of calls.
pub struct Calls {
    workspace: Workspace,
    errand: Box<dyn Errand>,
    carrier: Carrier,
    wanted: Vec<String>,
    again: bool,
    pace: Pace,
    busy_samples: AtomicU32,
    pub plan: CallPlan,
    pub monitor: Arc<Monitor>,
}

impl Calls {
    pub(super) fn new(workspace: Workspace, request: &CallRequest, survey: Survey) -> Result<Self> {
        let (Survey { errand, plan, wanted, .. }, again, pace) = (survey, request.again, request.pace);
        for (name, value, most) in
            [("workers", pace.workers, 256), ("attempts", pace.attempts, 100), ("timeout", pace.timeout_seconds, 86400)]
        {
            if !(1..=most).contains(&value) {
                return Err(bad!(
                    "`{name}` is {value}. Give 1 to {most}.",
                    "`{name}` 的值是 {value}，请填写 1 到 {most}。"
                ));
            }
        }
        let carrier = match &request.engine {
            Engine::Server(server) => Carrier::Server(Connection::new(server, &plan.model)?),
            Engine::Program { command } => Carrier::Program(Program::new(command)?),
        };
        let monitor = Arc::new(Monitor::new(wanted.len(), pace.workers));
        Ok(Self { workspace, errand, carrier, wanted, again, pace, busy_samples: AtomicU32::new(0), plan, monitor })
    }

    /// What stops the job is in the progress that it gives, beside what was done until then.
    pub async fn run(self, author: &str) -> CallProgress {
        let (arrivals, arrived) = mpsc::unbounded_channel();
        let asking = async {
            let arrivals = arrivals;
            let each = stream::iter(self.wanted.clone().into_iter().map(Ok));
            let all = each.try_for_each_concurrent(self.pace.workers as usize, |id| self.settle(id, &arrivals));
            // The server's refusal must not cut short the storing of what has arrived, so it is no error here.
            Ok(tokio::select! {
                outcome = all => outcome.map(|()| CallState::Finished),
                () = self.monitor.cancelled() => Ok(CallState::Cancelled),
            })
        };
        let outcome = tokio::try_join!(asking, self.store(author, arrived));
        self.monitor.end(outcome.and_then(|(asked, ())| asked))
    }

    pub(super) async fn trial(&self, id: &str) -> Result<Trial> {
        let (sample, file) = self.load(id).await?;
        if self.errand.need(&sample) == Need::Unready {
            let error = bad!(
                "it needs a label, and a prediction of its present image, to be judged.",
                "样本需要有标注和针对当前图片的预测才能评审。"
            );
            return Err(error.at(id));
        }
        let mut parcel = self.pack(id, sample, file).await.map_err(|error| error.at(id))?;
        let sent = match &self.carrier {
            Carrier::Server(_) => [parcel.question.system.clone(), Some(parcel.question.text.clone())]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join("\n\n"),
            Carrier::Program(program) => program.command_line(&parcel.file),
        };
        let (mut trial, started) = (Trial { sample: id.to_owned(), sent, ..Trial::default() }, Instant::now());
        let answer = self.send(&parcel).await.map_err(|fault| fault.error).and_then(|reply| {
            (trial.reply, trial.cut_off, trial.tokens) = (Some(reply.text.clone()), reply.cut_off, reply.tokens);
            self.read(&parcel.sample, &reply)
        });
        trial.seconds = started.elapsed().as_secs_f64();
        match answer {
            Ok(answer) => {
                answer.iter().try_for_each(|(slot, value)| parcel.sample.apply(slot, value))?;
                self.errand.show(&parcel.sample, &mut trial);
            }
            Err(error) => trial.problem = Some(error.message),
        }
        Ok(trial)
    }

    /// The sample as it is now: people go on correcting labels while a job runs.
    async fn load(&self, id: &str) -> Result<(Sample, Option<PathBuf>)> {
        let mut db = self.workspace.begin_read().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let file = self.workspace.locate(&mut db, &sample.image).await?;
        Ok((sample, file))
    }

    async fn pack(&self, id: &str, sample: Sample, file: Option<PathBuf>) -> Result<Parcel> {
        let question = self.errand.question(id, &sample);
        let Some(sending) = question.image else {
            return Ok(Parcel { sample, question, file: PathBuf::new(), picture: None });
        };
        let file =
            file.ok_or_else(|| bad!("the image is missing. Relink its folder.", "图片缺失，请重新关联所在文件夹。"))?;
        let (path, known, is_sent) =
            (file.clone(), sample.image.sha256.clone(), matches!(self.carrier, Carrier::Server(_)));
        let broken = |cause: String| bad!("the image is broken ({cause}).", "图片已损坏（{cause}）。");
        let encode = move || {
            let found = file_sha256(&path).map_err(|error| broken(error.to_string()))?;
            if known.is_some_and(|known| known != found) {
                return Err(bad!(
                    "the image has changed since it was imported. Check the set, and accept or restore it.",
                    "图片在导入后已被改动。请检查数据集，接受新图片或恢复原图。"
                ));
            }
            is_sent
                .then(|| picture::data_url(&path, sending.max_pixels))
                .transpose()
                .map_err(|error| broken(error.to_string()))
        };
        let picture = tokio::task::spawn_blocking(encode).await.map_err(|panic| broken(panic.to_string()))??;
        Ok(Parcel { sample, question, file, picture })
    }

    async fn send(&self, parcel: &Parcel) -> Result<Reply, Fault> {
        let seconds = self.pace.timeout_seconds;
        let sent = async {
            match &self.carrier {
                Carrier::Server(server) => server.ask(&parcel.question, parcel.picture.as_deref()).await,
                Carrier::Program(program) => program.run(&parcel.file).await,
            }
        };
        tokio::time::timeout(Duration::from_secs(seconds.into()), sent).await.unwrap_or_else(|_| {
            Err(Remedy::Retry.for_error(bad!("no answer came within {seconds} s.", "{seconds} 秒内没有得到回复。")))
        })
    }

    fn read(&self, sample: &Sample, reply: &Reply) -> Result<Answer> {
        if let Some(said) = &reply.refusal {
            return Err(bad!("the model declined (the server said: {said}).", "模型拒绝回答（服务器返回：{said}）。"));
        }
        if reply.is_null && !reply.cut_off {
            return Err(bad!("the reply has no content.", "回复没有内容。"));
        }
        self.errand.read(sample, reply)
    }

    /// An error ends the job.
    async fn settle(&self, id: String, arrivals: &mpsc::UnboundedSender<Arrival>) -> Result<()> {
        let (sample, file) = self.load(&id).await?;
        if !self.errand.need(&sample).is_asked(self.again) {
            self.monitor.update(|progress| progress.total -= 1);
            return Ok(());
        }
        let outcome = match self.pack(&id, sample, file).await {
            Ok(parcel) => self.persist(&parcel).await,
            Err(error) => Err(Remedy::Skip.for_error(error)),
        };
        match outcome {
            Ok((answer, cut_off)) => _ = arrivals.send(Arrival { id, answer, cut_off }),
            Err(Fault { remedy: Remedy::Stop | Remedy::Reconnect, error }) => return Err(error),
            Err(Fault { remedy, error }) => {
                let failure = Failure { sample: id, reason: error.message.clone() };
                self.monitor.update(|progress| progress.failures.push(failure));
                let is_busy = matches!(remedy, Remedy::SlowDown(_));
                if is_busy && self.busy_samples.fetch_add(1, Ordering::Relaxed) + 1 >= BUSY_SAMPLES {
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Gives the answer and whether its reply was cut off, or the last attempt's fault.
    async fn persist(&self, parcel: &Parcel) -> Result<(Answer, bool), Fault> {
        let mut backoff = FIRST_BACKOFF;
        for attempt in 1.. {
            let pass = self.monitor.gate.enter().await;
            let fault = match self.send(parcel).await {
                Ok(reply) => {
                    pass.answered();
                    self.busy_samples.store(0, Ordering::Relaxed);
                    self.monitor.update(|progress| {
                        progress.tokens.prompt = progress.tokens.prompt.saturating_add(reply.tokens.prompt);
                        progress.tokens.completion = progress.tokens.completion.saturating_add(reply.tokens.completion);
                        progress.last_fault = None;
                    });
                    match self.read(&parcel.sample, &reply) {
                        Ok(answer) => return Ok((answer, reply.cut_off)),
                        Err(error) => Remedy::Retry.for_error(error),
                    }
                }
                Err(fault) => {
                    match fault.remedy {
                        Remedy::SlowDown(wait) => pass.refused(wait.unwrap_or_default()),
                        _ => drop(pass),
                    }
                    fault
                }
            };
            if attempt == self.pace.attempts || matches!(fault.remedy, Remedy::Skip | Remedy::Stop) {
                return Err(fault);
            }
            self.monitor.update(|progress| {
                (progress.retries, progress.last_fault) = (progress.retries + 1, Some(fault.error.message));
            });
            if matches!(fault.remedy, Remedy::SlowDown(None) | Remedy::Reconnect) {
                tokio::time::sleep(backoff).await;
                backoff = LONGEST_BACKOFF.min(backoff * 2);
            }
        }
        unreachable!("the last attempt returns")
    }

    /// Whatever arrives during one write goes into the next, so a fast server costs few commits.
    async fn store(&self, author: &str, mut arrived: mpsc::UnboundedReceiver<Arrival>) -> Result<()> {
        let heading = Heading::new(BatchKind::Job, author).because(crate::export::without_folders(&self.plan.model));
        let mut some = Vec::new();
        while arrived.recv_many(&mut some, CHUNK).await > 0 {
            let ids: Vec<String> = some.iter().map(|arrival| arrival.id.clone()).collect();
            let answers: HashMap<&str, &Answer> = some.iter().map(|arrival| (&*arrival.id, &arrival.answer)).collect();
            let plan = |catalog: &Catalog, log: &Log| match answers.get(&*log.sample) {
                Some(answer) => Ok(answer
                    .iter()
                    .filter_map(|(slot, value)| self.errand.store(log, slot.clone(), value.clone()))
                    .collect()),
                None => self.errand.enrol(catalog),
            };
            self.workspace.write(heading, &ids, &Job::default(), plan).await?;
            self.monitor.update(|progress| {
                progress.stored += some.len();
                progress.cut_off.extend(some.drain(..).filter(|arrival| arrival.cut_off).map(|arrival| arrival.id));
            });
        }
        Ok(())
    }
}
