//! The live statistics of a model job: its failures, retries and tokens. Its `Job` has its id and cancels it.

use std::sync::Mutex;
use std::time::Instant;

use super::limiter::AdaptiveLimiter;
use super::{CallProgress, CallState};
use crate::base::error::Result;
use crate::base::message::Localised;

/// Shared between the job and whoever watches it.
#[derive(Debug)]
pub struct CallStats {
    progress: Mutex<CallProgress>,
    started: Instant,
    pub(super) limiter: AdaptiveLimiter,
}

impl CallStats {
    pub(super) fn new(total: usize, workers: u32) -> Self {
        let progress = Mutex::new(CallProgress { total, ..CallProgress::default() });
        Self { progress, started: Instant::now(), limiter: AdaptiveLimiter::new(workers) }
    }

    pub fn progress(&self) -> CallProgress {
        self.update(|progress| {
            let mut waiting_seconds = 0.0;
            if progress.state == CallState::Running {
                progress.seconds = self.started.elapsed().as_secs_f64();
                progress.workers = self.limiter.limit();
                waiting_seconds = self.limiter.paused_for().as_secs_f64();
            }
            CallProgress { waiting_seconds, ..progress.clone() }
        })
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut CallProgress) -> T) -> T {
        change(&mut self.progress.lock().expect("progress is only counted under the lock"))
    }

    /// Adds a note about the whole job, unless it has that note already.
    pub(super) fn note(&self, note: Localised) {
        self.update(|progress| {
            if !progress.notes.contains(&note) {
                progress.notes.push(note);
            }
        });
    }

    /// Records how the job ended, and returns its final progress.
    pub(super) fn end(&self, outcome: Result<CallState>) -> CallProgress {
        self.update(|progress| {
            progress.seconds = self.started.elapsed().as_secs_f64();
            progress.state = *outcome.as_ref().unwrap_or(&CallState::Stopped);
            progress.error = outcome.err();
        });
        self.progress()
    }
}
