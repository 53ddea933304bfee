//! A job: the id, progress and cancellation of one piece of long work.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;

use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::base::message::Localised;

static NEXT_ID: AtomicU32 = AtomicU32::new(1);

/// How far the current stage of a job has come.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Progress {
    pub stage: Localised,
    pub done: usize,
    pub total: usize,
}

/// The handle that long work shares with whoever watches or cancels it.
///
/// Work that writes takes the job and stops at its next [`advance`](Self::advance), so that it can clean up. Work that
/// only reads can instead be run in [`until_cancelled`](Self::until_cancelled).
#[derive(Debug)]
pub struct Job {
    id: u32,
    progress: Mutex<Progress>,
    is_cancelled: watch::Sender<bool>,
}

impl Default for Job {
    fn default() -> Self {
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            progress: Mutex::default(),
            is_cancelled: watch::Sender::new(false),
        }
    }
}

impl Job {
    /// Unique within this process.
    pub fn id(&self) -> u32 {
        self.id
    }

    pub fn progress(&self) -> Progress {
        self.lock_progress().clone()
    }

    pub fn cancel(&self) {
        self.is_cancelled.send_replace(true);
    }

    /// Runs `work`, and drops it at its next `await` once the job is cancelled.
    pub async fn until_cancelled<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.cancelled() => Err(cancelled_error()),
            outcome = work => outcome,
        }
    }

    /// Waits until the job is cancelled.
    pub(crate) async fn cancelled(&self) {
        // It fails only if the sender is dropped, and the sender is part of `self`.
        let _ = self.is_cancelled.subscribe().wait_for(|is_cancelled| *is_cancelled).await;
    }

    /// Starts a stage of `total` steps.
    pub(crate) fn begin(&self, stage: Localised, total: usize) {
        *self.lock_progress() = Progress { stage, done: 0, total };
    }

    /// Counts finished steps, for work that can no longer be cancelled or that waits on `cancelled` itself.
    pub(crate) fn count(&self, steps: usize) {
        self.lock_progress().done += steps;
    }

    /// Counts finished steps, and fails if the job has been cancelled.
    pub(crate) fn advance(&self, steps: usize) -> Result<()> {
        self.count(steps);
        if *self.is_cancelled.borrow() { Err(cancelled_error()) } else { Ok(()) }
    }

    fn lock_progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("nothing panics under this lock")
    }
}

fn cancelled_error() -> Error {
    input_error!("cancelled. Nothing was changed.", "已取消，未作任何更改。").coded(ErrorCode::Cancelled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_one_job_leaves_another_running() {
        let [cancelled, other] = [Job::default(), Job::default()];
        cancelled.cancel();
        assert_ne!(cancelled.id(), other.id());
        assert_eq!(cancelled.advance(1).unwrap_err().code, ErrorCode::Cancelled);
        assert!(other.advance(1).is_ok());
    }

    #[tokio::test]
    async fn cancelling_stops_work_that_is_waiting() {
        let job = Job::default();
        let waiting = job.until_cancelled(std::future::pending::<Result<()>>());
        let (outcome, ()) = tokio::join!(waiting, async { job.cancel() });
        assert_eq!(outcome.unwrap_err().code, ErrorCode::Cancelled);
    }
}
