//! The work queue of a model job, with a circuit breaker that stops the job after too many failures in a row.

use std::collections::VecDeque;

/// A job stops when this many samples in a row have failed.
pub(super) const MAX_FAILURES_IN_A_ROW: usize = 12;
/// After this many failures in a row, samples are taken from all over the queue and not from its front.
const FAILURES_BEFORE_SPREADING: usize = 4;

pub(super) struct Pending {
    ids: VecDeque<String>,
    failures_in_a_row: usize,
    /// Where the last sample was taken out of order, as a fraction of the queue's length.
    position: f64,
}

impl Pending {
    pub fn new(ids: Vec<String>) -> Self {
        Self { ids: ids.into(), failures_in_a_row: 0, position: 0.0 }
    }

    /// Takes the next sample, in order until several in a row have failed. When a job is run again, the samples that
    /// always fail are at its front, and must not stop it before it reaches the others.
    pub fn take(&mut self) -> Option<String> {
        if self.failures_in_a_row < FAILURES_BEFORE_SPREADING {
            return self.ids.pop_front();
        }
        // Steps of the golden ratio cover a range evenly, however many are taken.
        self.position = (self.position + 0.618).fract();
        self.ids.remove((self.position * self.ids.len() as f64) as usize)
    }

    pub fn count_success(&mut self) {
        self.failures_in_a_row = 0;
    }

    /// Returns whether the job should stop.
    pub fn count_failure(&mut self) -> bool {
        self.failures_in_a_row += 1;
        self.failures_in_a_row >= MAX_FAILURES_IN_A_ROW && !self.ids.is_empty()
    }
}
