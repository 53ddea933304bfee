//! Running a job: several samples are asked for at once, and each is stored as it arrives.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use futures_util::{TryStreamExt, stream};
use tokio::sync::mpsc;

use super::asking::{Exchange, Line, SampleRequests, Transport};
use super::errand::{Answer, ModelTask, Need};
use super::faults::{Fault, RetryPolicy};
use super::pending::{MOST_FAILURES_IN_A_ROW, Pending};
use super::program::Program;
use super::server::Connection;
use super::{CallPlan, CallProgress, CallRequest, CallState, CallStats, Engine, Failure, Survey, Trial};
use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::{Batch, BatchKind, Log};
use crate::model::{Catalog, Sample};
use crate::store::{CHUNK, ImageFile, NewBatch, Workspace, read_log};

struct Arrival {
    id: String,
    answer: Answer,
    cut_off: bool,
}

/// A job of calls.
pub struct Calls {
    workspace: Workspace,
    errand: Box<dyn ModelTask>,
    line: Line,
    pending: Mutex<Pending>,
    again: bool,
    pub plan: CallPlan,
    pub stats: Arc<CallStats>,
}

impl Calls {
    pub(super) fn new(workspace: Workspace, request: &CallRequest, survey: Survey) -> Result<Self> {
        let (Survey { errand, plan, wanted, .. }, again, pace) = (survey, request.again, request.pace);
        for (name, value, most) in
            [("workers", pace.workers, 256), ("attempts", pace.attempts, 100), ("timeout", pace.timeout_seconds, 86400)]
        {
            if !(1..=most).contains(&value) {
                return Err(input_error!(
                    "`{name}` is {value}. Give 1 to {most}.",
                    "`{name}` 的值是 {value}，请填写 1 到 {most}。"
                ));
            }
        }
        let carrier = match &request.engine {
            Engine::Server(server) => Transport::Server(Connection::new(server, &plan.model)?.into()),
            Engine::Program { command } => Transport::Program(Program::new(command)?),
        };
        let stats = Arc::new(CallStats::new(wanted.len(), pace.workers));
        let line = Line { carrier, pace, is_trial: false, stats: stats.clone() };
        Ok(Self { workspace, errand, line, pending: Mutex::new(Pending::new(wanted)), again, plan, stats })
    }

    /// What stops the job is in the progress that it gives, beside what was done until then.
    pub async fn run(self, author: &str, job: &Job) -> CallProgress {
        job.begin(localised!("Asking", "正在请求"), self.plan.to_ask);
        let (arrivals, arrived) = mpsc::unbounded_channel();
        let asking = async {
            let arrivals = arrivals;
            let each = stream::iter(std::iter::from_fn(|| self.pending().take()).map(Ok));
            let all =
                each.try_for_each_concurrent(self.line.pace.workers as usize, |id| self.settle(id, &arrivals, job));
            // The server's refusal must not cut short the storing of what has arrived, so it is no error here.
            Ok(tokio::select! {
                outcome = all => outcome.map(|()| CallState::Finished),
                () = job.cancelled() => Ok(CallState::Cancelled),
            })
        };
        let outcome = tokio::try_join!(asking, self.store(author, arrived, job));
        self.stats.end(outcome.and_then(|(asked, ())| asked))
    }

    pub(super) async fn trial(mut self, id: &str) -> Result<Trial> {
        (self.line.pace.attempts, self.line.is_trial) = (1, true);
        let (mut sample, file) = self.load(id).await?;
        if self.errand.need(&sample) == Need::Unready {
            let error = input_error!(
                "it needs a label, and a prediction of its present image, to be judged; a label alone to be checked.",
                "样本需要有标注和针对当前图片的预测才能评审；自检只需要标注。"
            );
            return Err(error.at(id));
        }
        let (asking, started) = (SampleRequests::new(&self.line, id, &sample, file), Instant::now());
        let (answer, heard) = (self.errand.pursue(&asking).await, asking.heard());
        let was_sent = heard.sent.is_some();
        let mut trial = Trial { seconds: started.elapsed().as_secs_f64(), ..heard.trial(id) };
        trial.warnings.extend(self.stats.progress().notes);
        match answer {
            Ok(answer) => {
                answer.iter().try_for_each(|(slot, value)| sample.apply(slot, value))?;
                self.errand.show(&sample, &mut trial);
            }
            Err(fault) if was_sent => trial.problem = Some(fault.error.message),
            Err(fault) => return Err(fault.error.at(id)),
        }
        Ok(trial)
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().expect("samples are only taken and counted under the lock")
    }

    /// The sample as it is now: people go on correcting labels while a job runs.
    async fn load(&self, id: &str) -> Result<(Sample, ImageFile)> {
        let mut db = self.workspace.begin_read().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let roots = self.workspace.roots_of(&mut db, &sample.image).await?;
        let file = tokio::task::block_in_place(|| roots.find_unchanged(&sample.image));
        Ok((sample, file))
    }

    /// An error ends the job.
    async fn settle(&self, id: String, arrivals: &mpsc::UnboundedSender<Arrival>, job: &Job) -> Result<()> {
        let (sample, file) = self.load(&id).await?;
        if !self.errand.need(&sample).is_asked(self.again) {
            self.stats.update(|progress| progress.total -= 1);
            job.count(1);
            return Ok(());
        }
        let asking = SampleRequests::new(&self.line, &id, &sample, file);
        let outcome = self.errand.pursue(&asking).await;
        let Exchange { sent, cut_off, is_prompt_cut, warnings, .. } = asking.heard();
        match outcome {
            Ok(answer) => {
                let warnings = warnings.into_iter().map(|reason| Failure { sample: id.clone(), reason });
                self.stats.update(|progress| {
                    progress.warnings.extend(warnings);
                    progress.cut_prompts.extend(is_prompt_cut.then(|| id.clone()));
                });
                self.pending().count_success();
                _ = arrivals.send(Arrival { id, answer, cut_off });
            }
            Err(Fault { remedy: RetryPolicy::Stop | RetryPolicy::Reconnect, error }) => return Err(error),
            Err(Fault { error, .. }) => {
                let failure = Failure { sample: id, reason: error.message.clone() };
                self.stats.update(|progress| progress.failures.push(failure));
                job.count(1);
                // A sample that could not be sent, for a missing image say, has cost nothing.
                if sent.is_some() && self.pending().count_failure() {
                    let stopped = localised!(
                        "{MOST_FAILURES_IN_A_ROW} samples in a row failed, so the job stopped. For the last one,",
                        "连续 {MOST_FAILURES_IN_A_ROW} 个样本失败，任务已停止。最后一个的原因："
                    );
                    return Err(Error { message: stopped.then(error.message), ..error });
                }
            }
        }
        Ok(())
    }

    /// Whatever arrives during one write goes into the next, so a fast server costs few commits.
    async fn store(&self, author: &str, mut arrived: mpsc::UnboundedReceiver<Arrival>, job: &Job) -> Result<()> {
        // All its batches share one gesture, and are undone together.
        let gesture = Batch::new_id();
        let heading = NewBatch { gesture: Some(&gesture), ..NewBatch::new(BatchKind::Job, author) }
            .because(crate::model::privacy::without_folders(&self.plan.model));
        let mut some = Vec::new();
        while arrived.recv_many(&mut some, CHUNK).await > 0 {
            let ids: Vec<String> = some.iter().map(|arrival| arrival.id.clone()).collect();
            let answers: HashMap<&str, &Answer> = some.iter().map(|arrival| (&*arrival.id, &arrival.answer)).collect();
            let plan = |_: &Catalog, log: &Log| {
                let answer = answers[log.sample.as_str()];
                Ok(answer
                    .iter()
                    .filter_map(|(slot, value)| self.errand.store(log, slot.clone(), value.clone()))
                    .collect())
            };
            let plan_catalog = |catalog: &Catalog| self.errand.enrol(catalog);
            self.workspace.write_with_catalog(heading, &ids, &Job::default(), plan, plan_catalog).await?;
            job.count(some.len());
            self.stats.update(|progress| {
                progress.stored += some.len();
                progress.cut_off.extend(some.drain(..).filter(|arrival| arrival.cut_off).map(|arrival| arrival.id));
            });
        }
        Ok(())
    }
}
