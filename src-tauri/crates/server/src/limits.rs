//! The limits on requests. docs/limits.md states them.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::refusal::Refusal;

/// Bytes in one request.
pub(crate) const REQUEST_BYTES: usize = 32 << 20;
/// How long a request's body may take to arrive.
pub(crate) const BODY_WITHIN: Duration = Duration::from_secs(120);
/// One person's operations that run at once, and those that may be running or waiting.
pub(crate) const RUNNING_OPERATIONS: usize = 32;
pub(crate) const OPEN_OPERATIONS: usize = 512;
/// One person's open pages.
pub(crate) const TABS: usize = 32;

/// One person's operations, and their images.
pub(crate) const OPERATIONS: Rate = Rate { each_second: 200.0, at_once: 1000.0 };
pub(crate) const IMAGES: Rate = Rate { each_second: 200.0, at_once: 2000.0 };
/// All the requests that have no valid token.
pub(crate) const STRANGERS: Rate = Rate { each_second: 20.0, at_once: 100.0 };

#[derive(Clone, Copy)]
pub(crate) struct Rate {
    each_second: f64,
    at_once: f64,
}

/// A token bucket.
pub(crate) struct RateLimit {
    rate: Rate,
    /// How many requests were left, and when.
    left: Mutex<(f64, Instant)>,
}

impl RateLimit {
    pub fn new(rate: Rate) -> Self {
        Self { rate, left: Mutex::new((rate.at_once, Instant::now())) }
    }

    /// Counts one request, or refuses it.
    pub fn take(&self) -> Result<(), Refusal> {
        self.take_at(Instant::now())
    }

    fn take_at(&self, now: Instant) -> Result<(), Refusal> {
        let (left, counted) = &mut *self.left.lock().expect("nothing panics under this lock");
        let earned = now.saturating_duration_since(*counted).as_secs_f64() * self.rate.each_second;
        *left = (*left + earned).min(self.rate.at_once);
        *counted = now.max(*counted);
        if *left < 1.0 {
            return Err(Refusal::too_many());
        }
        *left -= 1.0;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_only_the_rate() {
        let limit = RateLimit::new(STRANGERS);
        let start = Instant::now();
        let allowed =
            |seconds| (0..500).filter(|_| limit.take_at(start + Duration::from_secs(seconds)).is_ok()).count();
        assert_eq!([0, 1, 3, 1000].map(allowed), [100, 20, 40, 100]);
    }
}
