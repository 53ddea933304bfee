//! A job: the id, progress and cancellation of one piece of long work.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;

use crate::base::error::{ErrorCode, Result, input_error};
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
/// Cancelling only sets a flag. The work sees it at its next [`advance`](Self::advance) or
/// [`fail_if_cancelled`](Self::fail_if_cancelled), and returns an error, so it always gets to clean up.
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

    pub fn fail_if_cancelled(&self) -> Result<()> {
        if *self.is_cancelled.borrow() {
            return Err(
                input_error!("cancelled. Nothing was changed.", "已取消，未作任何更改。").coded(ErrorCode::Cancelled)
            );
        }
        Ok(())
    }

    /// Waits until the job is cancelled. It is for work that is itself waiting on a server, and so takes no steps.
    pub(crate) async fn cancelled(&self) {
        // It fails only if the sender is dropped, and the sender is part of `self`.
        let _ = self.is_cancelled.subscribe().wait_for(|is_cancelled| *is_cancelled).await;
    }

    /// Starts a stage of `total` steps.
    pub(crate) fn begin(&self, stage: Localised, total: usize) {
        *self.lock_progress() = Progress { stage, done: 0, total };
    }

    /// Ends the stage, so that no progress is shown until the next one begins.
    pub(crate) fn end_stage(&self) {
        *self.lock_progress() = Progress::default();
    }

    /// Counts finished steps, for work that can no longer be cancelled or that waits on `cancelled` itself.
    pub(crate) fn count(&self, steps: usize) {
        self.lock_progress().done += steps;
    }

    /// Counts finished steps, and fails if the job has been cancelled.
    pub(crate) fn advance(&self, steps: usize) -> Result<()> {
        self.count(steps);
        self.fail_if_cancelled()
    }

    fn lock_progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().expect("nothing panics under this lock")
    }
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

    #[test]
    fn a_new_stage_starts_with_nothing_done() {
        let job = Job::default();
        job.begin(Localised::same("first"), 5);
        job.count(5);
        job.begin(Localised::same("second"), 3);
        let Progress { stage, done, total } = job.progress();
        assert_eq!((stage.en.as_str(), done, total), ("second", 0, 3));
    }
}
