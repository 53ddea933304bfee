//! Progress and cancelling for long work.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use ts_rs::TS;

use crate::base::error::{ErrorCode, Result, input_error};
use crate::base::message::Localised;

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Progress {
    pub stage: Localised,
    pub done: usize,
    pub total: usize,
}

/// Shared between the work and whoever watches it.
#[derive(Debug, Default)]
pub struct Job {
    progress: Mutex<Progress>,
    cancelled: AtomicBool,
}

impl Job {
    pub fn progress(&self) -> Progress {
        self.progress.lock().expect("progress is only copied under the lock").clone()
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub(crate) fn begin(&self, stage: Localised, total: usize) {
        *self.progress.lock().expect("progress is only copied under the lock") = Progress { stage, done: 0, total };
    }

    /// For work that is past the point where it can be called off.
    pub(crate) fn count(&self, done: usize) {
        self.progress.lock().expect("progress is only copied under the lock").done += done;
    }

    /// Fails once the job has been cancelled.
    pub(crate) fn advance(&self, done: usize) -> Result<()> {
        self.count(done);
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(
                input_error!("cancelled. Nothing was changed.", "已取消，未作任何更改。").coded(ErrorCode::Cancelled)
            );
        }
        Ok(())
    }
}
