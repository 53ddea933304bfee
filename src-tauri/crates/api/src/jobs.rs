//! The job registry: all of a session's running work, to list it, to cancel it by id and to end it before closing.
//!
//! The work owns its `Job`, and the registry holds only a weak reference. So a job has ended once its work has
//! dropped it, whether that work returned, failed or was itself dropped.

use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::Duration;

use errata_core::inference::CallState;
use errata_core::review::Subject;
use errata_core::{Job, Progress};
use serde::Serialize;
use ts_rs::TS;

use crate::model_jobs::{CallJob, ModelJob};

/// A write is listed as a job while it is working on more samples than this.
const LARGE_WRITE: usize = 1000;

/// Why a job was started, which decides whether it is listed and what closing the workspace does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// An operation of the kind `Job`. It is listed, and closing cancels it and waits for it.
    LongWork,
    /// Long work of the built-in reader.
    Reading,
    /// Looking for doubts in the background. It is listed, and closing cancels it and waits for it.
    Examining(Subject),
    /// An operation of the kind `Write`. It is listed only if it is large, and closing does not cancel it.
    Write,
    /// A cancellable read. It is not listed, and closing cancels it.
    Read,
    /// Scoring what another program left unscored. It is not listed, and closing waits for it.
    CatchUp,
}

/// A running job, as the poll lists it.
#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct RunningJob {
    pub id: u32,
    pub progress: Progress,
    pub kind: JobKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub(crate) enum JobKind {
    /// Work that the screen which started it waits for.
    Foreground,
    /// It calls a model or a program, and `call_jobs` has its details.
    Model,
    /// The built-in reader fetches its models or reads images.
    Reading,
    /// Labels or verdicts are being examined for doubts.
    Examining,
}

struct Entry {
    id: u32,
    purpose: Purpose,
    job: Weak<Job>,
    /// A model job's details. They keep the entry after the job has ended, until it is dismissed.
    details: Option<ModelJob>,
}

impl Entry {
    fn is_running(&self) -> bool {
        self.job.strong_count() > 0
    }

    fn cancel(&self) {
        if let Some(job) = self.job.upgrade() {
            job.cancel();
        }
    }

    /// None if the job has ended, or is not one to show.
    fn listed(&self) -> Option<RunningJob> {
        let progress = self.job.upgrade()?.progress();
        let is_listed = match self.purpose {
            Purpose::LongWork | Purpose::Reading | Purpose::Examining(_) => true,
            Purpose::Write => progress.total > LARGE_WRITE,
            Purpose::Read | Purpose::CatchUp => false,
        };
        let kind = match self.purpose {
            Purpose::Reading => JobKind::Reading,
            Purpose::Examining(_) => JobKind::Examining,
            _ if self.details.is_some() => JobKind::Model,
            _ => JobKind::Foreground,
        };
        is_listed.then_some(RunningJob { id: self.id, progress, kind })
    }

    fn is_awaited_on_closing(&self) -> bool {
        matches!(self.purpose, Purpose::LongWork | Purpose::Reading | Purpose::Examining(_) | Purpose::CatchUp)
    }
}

/// The entries are in the order in which the jobs started.
#[derive(Default)]
pub(crate) struct JobRegistry(Mutex<Vec<Entry>>);

impl JobRegistry {
    pub fn start(&self, purpose: Purpose) -> Arc<Job> {
        let job = Arc::new(Job::default());
        let mut entries = self.entries();
        entries.retain(|entry| entry.is_running() || entry.details.is_some());
        entries.push(Entry { id: job.id(), purpose, job: Arc::downgrade(&job), details: None });
        job
    }

    /// Makes a running job a model job.
    pub fn add_details(&self, job: &Job, details: ModelJob) {
        if let Some(entry) = self.entries().iter_mut().find(|entry| entry.id == job.id()) {
            entry.details = Some(details);
        }
    }

    /// Makes a running job the reader's. False if the reader has another.
    pub fn mark_as_reading(&self, job: &Job) -> bool {
        let mut entries = self.entries();
        let is_free = !entries.iter().any(|entry| entry.purpose == Purpose::Reading && entry.is_running());
        if let Some(entry) = entries.iter_mut().find(|entry| is_free && entry.id == job.id()) {
            entry.purpose = Purpose::Reading;
        }
        is_free
    }

    pub fn running(&self) -> Vec<RunningJob> {
        self.entries().iter().filter_map(Entry::listed).collect()
    }

    pub fn is_running(&self, purpose: Purpose) -> bool {
        self.entries().iter().any(|entry| entry.purpose == purpose && entry.is_running())
    }

    /// The model jobs that are running, and those that have ended and have not been dismissed.
    pub fn model_jobs(&self) -> Vec<CallJob> {
        self.entries().iter().filter_map(|entry| Some(entry.details.as_ref()?.view(entry.id))).collect()
    }

    pub fn cancel(&self, id: u32) {
        if let Some(entry) = self.entries().iter().find(|entry| entry.id == id) {
            entry.cancel();
        }
    }

    /// Forgets a model job that has ended.
    pub fn dismiss(&self, id: u32) {
        let has_ended = |details: &ModelJob| details.stats.progress().state != CallState::Running;
        self.entries().retain(|entry| entry.id != id || !entry.details.as_ref().is_some_and(has_ended));
    }

    pub fn cancel_reads(&self) {
        for entry in self.entries().iter().filter(|entry| entry.purpose == Purpose::Read) {
            entry.cancel();
        }
    }

    /// Cancels the long work and waits for it, so that each job cleans up, and each model job stores the answers that
    /// have arrived, while the workspace is still open. Then it forgets those jobs.
    pub async fn end_before_closing(&self) {
        while self.cancel_awaited() > 0 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        self.entries().retain(Entry::is_running);
    }

    /// Cancels the running jobs that closing waits for, and returns how many there are.
    fn cancel_awaited(&self) -> usize {
        let mut count = 0;
        for entry in self.entries().iter().filter(|entry| entry.is_awaited_on_closing() && entry.is_running()) {
            entry.cancel();
            count += 1;
        }
        count
    }

    fn entries(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}
