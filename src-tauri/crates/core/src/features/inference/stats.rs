//! Watching and cancelling a job of calls.

use std::sync::Mutex;
use std::time::Instant;

use super::gate::Gate;
use super::{CallProgress, CallState};
use crate::base::message::Localised;

/// Shared between the job and whoever watches it.
#[derive(Debug)]
pub struct CallStats {
    progress: Mutex<CallProgress>,
    started: Instant,
    pub(super) gate: Gate,
}

impl CallStats {
    pub(super) fn new(total: usize, workers: u32) -> Self {
        let progress = Mutex::new(CallProgress { total, ..CallProgress::default() });
        Self { progress, started: Instant::now(), gate: Gate::new(workers) }
    }

    pub fn progress(&self) -> CallProgress {
        self.update(|progress| {
            if progress.state == CallState::Running {
                progress.seconds = self.started.elapsed().as_secs_f64();
                progress.workers = self.gate.limit();
            }
            let waiting =
                if progress.state == CallState::Running { self.gate.closed_for() } else { Default::default() };
            CallProgress { waiting_seconds: waiting.as_secs_f64(), ..progress.clone() }
        })
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut CallProgress) -> T) -> T {
        change(&mut self.progress.lock().expect("progress is only counted under the lock"))
    }

    /// Says a thing about the whole job, once.
    pub(super) fn note(&self, note: Localised) {
        self.update(|progress| {
            if !progress.notes.contains(&note) {
                progress.notes.push(note);
            }
        });
    }

    pub(super) fn end(&self, outcome: crate::Result<CallState>) -> CallProgress {
        self.update(|progress| {
            progress.seconds = self.started.elapsed().as_secs_f64();
            progress.state = *outcome.as_ref().unwrap_or(&CallState::Stopped);
            progress.error = outcome.err();
        });
        self.progress()
    }
}
