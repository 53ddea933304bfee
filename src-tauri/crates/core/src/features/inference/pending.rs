//! The samples that a job has yet to ask about, and the count of failures that ends it.

use std::collections::VecDeque;

/// A job stops when this many samples in a row have failed.
pub(super) const MOST_FAILURES_IN_A_ROW: usize = 12;
/// After this many, samples are taken from all over the rest.
const FAILURES_BEFORE_SPREADING: usize = 4;

pub(super) struct Pending {
    ids: VecDeque<String>,
    failures_in_a_row: usize,
    /// Where the last sample that was taken out of order lay, as a share of those left.
    share: f64,
}

impl Pending {
    pub fn new(ids: Vec<String>) -> Self {
        Self { ids: ids.into(), failures_in_a_row: 0, share: 0.0 }
    }

    /// In order, until several have failed. Hopeless samples gather at the front of a job that is run again, and
    /// must not keep it from the others.
    pub fn take(&mut self) -> Option<String> {
        if self.failures_in_a_row < FAILURES_BEFORE_SPREADING {
            return self.ids.pop_front();
        }
        // Steps of the golden ratio cover a range evenly, however many are taken.
        self.share = (self.share + 0.618).fract();
        self.ids.remove((self.share * self.ids.len() as f64) as usize)
    }

    pub fn count_success(&mut self) {
        self.failures_in_a_row = 0;
    }

    /// Whether the job should stop.
    pub fn count_failure(&mut self) -> bool {
        self.failures_in_a_row += 1;
        self.failures_in_a_row >= MOST_FAILURES_IN_A_ROW && !self.ids.is_empty()
    }
}
