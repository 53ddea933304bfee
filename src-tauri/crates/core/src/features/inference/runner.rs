//! The runner of a model job: it asks about several samples at once, and stores each answer as it arrives.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use futures_util::{TryStreamExt, stream};
use tokio::sync::mpsc;

use super::faults::{Fault, RetryPolicy};
use super::pending::{MAX_FAILURES_IN_A_ROW, Pending};
use super::program::Program;
use super::requests::{Client, Exchange, SampleRequests, Transport};
use super::server::Connection;
use super::task::{Answer, ModelTask, Need};
use super::{Backend, CallPlan, CallProgress, CallRequest, CallState, CallStats, Failure, ResolvedRequest, Trial};
use crate::base::error::{Error, Result, input_error};
use crate::base::job::Job;
use crate::base::message::localised;
use crate::model::log::{Batch, BatchKind, Log};
use crate::model::{Catalog, Sample};
use crate::store::{CHUNK, ImageFile, NewBatch, Workspace, read_log};

/// An answer on its way to being stored.
struct SampleAnswer {
    id: String,
    answer: Answer,
    cut_off: bool,
}

/// A model job's calls, ready to run.
pub struct Calls {
    workspace: Workspace,
    task: Box<dyn ModelTask>,
    client: Client,
    pending: Mutex<Pending>,
    again: bool,
    pub plan: CallPlan,
    pub stats: Arc<CallStats>,
}

impl Calls {
    pub(super) fn new(workspace: Workspace, request: &CallRequest, resolved: ResolvedRequest) -> Result<Self> {
        let ResolvedRequest { task, plan, wanted, readings, .. } = resolved;
        let CallRequest { again, pace, .. } = *request;
        request.require_numbers_in_range()?;
        let transport = match &request.engine {
            Backend::Server(server) => Transport::Server(Connection::new(server, &plan.model)?.into()),
            Backend::Program { command } => Transport::Program(Program::new(command)?),
            Backend::Reader { .. } => {
                Transport::Reader(readings.expect("resolving gives the reader its readings").into())
            }
        };
        let stats = Arc::new(CallStats::new(wanted.len(), pace.workers));
        let client = Client { transport, pace, is_trial: false, stats: stats.clone() };
        Ok(Self { workspace, task, client, pending: Mutex::new(Pending::new(wanted)), again, plan, stats })
    }

    /// Runs the calls, and returns the final progress, which holds any error that stopped them. Cancelling `job` drops
    /// the requests in flight, and stores the answers that have arrived.
    pub async fn run(self, author: &str, job: &Job) -> CallProgress {
        job.begin(localised!("Asking", "正在请求"), self.plan.to_ask);
        let (to_store, arrived) = mpsc::unbounded_channel();
        let ask_all = async {
            // The sender is moved in, so that storing ends when asking has.
            let to_store = to_store;
            let ids = stream::iter(std::iter::from_fn(|| self.pending().take()).map(Ok));
            let workers = self.client.pace.workers as usize;
            let asked = ids.try_for_each_concurrent(workers, |id| self.process(id, &to_store, job));
            // An error in asking is wrapped in `Ok`, or `try_join!` would stop storing the answers that have arrived.
            Ok(tokio::select! {
                outcome = asked => outcome.map(|()| CallState::Finished),
                () = job.cancelled() => Ok(CallState::Cancelled),
            })
        };
        // All its batches share one gesture, and are undone together.
        let gesture = Batch::new_id();
        let batch = NewBatch { gesture: Some(&gesture), ..NewBatch::new(BatchKind::Job, author) }
            .because(crate::model::privacy::without_folders(&self.plan.model));
        let mut outcome = tokio::try_join!(ask_all, self.store(batch, arrived, job)).and_then(|(asked, ())| asked);
        if matches!(outcome, Ok(CallState::Finished)) && self.stats.progress().failures.is_empty() {
            let plan = |catalog: &Catalog| Ok(self.task.conclude(catalog));
            outcome = self.workspace.write_catalog(batch, &Job::default(), plan).await.and(outcome);
        }
        self.stats.end(outcome)
    }

    /// Asks about one sample, with one attempt at each question, and stores nothing.
    pub(super) async fn trial(mut self, id: &str) -> Result<Trial> {
        self.client.pace.attempts = 1;
        self.client.is_trial = true;
        let (mut sample, file) = self.load(id).await?;
        if self.task.need(&sample) == Need::Unready {
            let error = input_error!(
                "it needs a label, and a prediction of its present image, to be judged; a label alone to be checked.",
                "样本需要有标注和针对当前图片的预测才能评审；自检只需要标注。"
            );
            return Err(error.at(id));
        }
        let requests = SampleRequests::new(&self.client, id, &sample, file);
        let started = Instant::now();
        let answer = self.task.run(&requests).await;
        let exchange = requests.exchange();
        let was_sent = exchange.sent.is_some();
        let mut trial = Trial { seconds: started.elapsed().as_secs_f64(), ..exchange.into_trial(id) };
        trial.warnings.extend(self.stats.progress().notes);
        match answer {
            Ok(answer) => {
                for (slot, value) in &answer {
                    sample.apply(slot, value)?;
                }
                self.task.show(&sample, &mut trial);
            }
            Err(fault) if was_sent => trial.problem = Some(fault.error.message),
            Err(fault) => return Err(fault.error.at(id)),
        }
        Ok(trial)
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().expect("samples are only taken and counted under the lock")
    }

    /// Reads the sample as it is now, because people go on correcting labels while a job runs.
    async fn load(&self, id: &str) -> Result<(Sample, ImageFile)> {
        let mut db = self.workspace.begin_read().await?;
        let sample = Sample::current(&read_log(&mut db, id).await?)?;
        let roots = self.workspace.roots_of(&mut db, &sample.image).await?;
        let file = tokio::task::block_in_place(|| roots.find_unchanged(&sample.image));
        Ok((sample, file))
    }

    /// Asks about one sample, and sends its answer to be stored. An error stops the whole job.
    async fn process(&self, id: String, to_store: &mpsc::UnboundedSender<SampleAnswer>, job: &Job) -> Result<()> {
        let (sample, file) = self.load(&id).await?;
        if !self.task.need(&sample).should_ask(self.again) {
            self.stats.update(|progress| progress.total -= 1);
            job.count(1);
            return Ok(());
        }
        let requests = SampleRequests::new(&self.client, &id, &sample, file);
        let outcome = self.task.run(&requests).await;
        let Exchange { sent, cut_off, is_prompt_cut, warnings, .. } = requests.exchange();
        match outcome {
            Ok(answer) => {
                let warnings = warnings.into_iter().map(|reason| Failure { sample: id.clone(), reason });
                self.stats.update(|progress| {
                    progress.warnings.extend(warnings);
                    if is_prompt_cut {
                        progress.cut_prompts.push(id.clone());
                    }
                });
                self.pending().count_success();
                _ = to_store.send(SampleAnswer { id, answer, cut_off });
            }
            Err(Fault { policy: RetryPolicy::Stop | RetryPolicy::Reconnect, error }) => return Err(error),
            Err(Fault { error, .. }) => {
                let failure = Failure { sample: id, reason: error.message.clone() };
                self.stats.update(|progress| progress.failures.push(failure));
                job.count(1);
                // A sample that was never sent, such as one with a missing image, cost nothing and is not counted.
                if sent.is_some() && self.pending().count_failure() {
                    let stopped = localised!(
                        "{MAX_FAILURES_IN_A_ROW} samples in a row failed, so the job stopped. For the last one,",
                        "连续 {MAX_FAILURES_IN_A_ROW} 个样本失败，任务已停止。最后一个的原因："
                    );
                    return Err(Error { message: stopped.then(error.message), ..error });
                }
            }
        }
        Ok(())
    }

    /// Stores the answers as they arrive. Those that arrive during one write go into the next together, so a fast
    /// server causes few commits.
    async fn store(
        &self,
        batch: NewBatch<'_>,
        mut arrived: mpsc::UnboundedReceiver<SampleAnswer>,
        job: &Job,
    ) -> Result<()> {
        let mut chunk = Vec::new();
        while arrived.recv_many(&mut chunk, CHUNK).await > 0 {
            let ids: Vec<String> = chunk.iter().map(|item| item.id.clone()).collect();
            let answers: HashMap<&str, &Answer> = chunk.iter().map(|item| (&*item.id, &item.answer)).collect();
            let plan = |_: &Catalog, log: &Log| {
                let answer = answers[log.sample.as_str()];
                Ok(answer
                    .iter()
                    .filter_map(|(slot, value)| self.task.store(log, slot.clone(), value.clone()))
                    .collect())
            };
            let plan_catalog = |catalog: &Catalog| self.task.register(catalog);
            self.workspace.write_with_catalog(batch, &ids, &Job::default(), plan, plan_catalog).await?;
            job.count(chunk.len());
            self.stats.update(|progress| {
                progress.stored += chunk.len();
                progress.cut_off.extend(chunk.drain(..).filter(|item| item.cut_off).map(|item| item.id));
            });
        }
        Ok(())
    }
}
