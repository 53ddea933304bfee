//! An AIMD (additive increase, multiplicative decrease) limiter on the number of requests in flight.
//!
//! The limit is halved when the server refuses a request, and raised by one after enough answers.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

#[derive(Clone, Copy, Debug)]
struct LimiterState {
    max_limit: u32,
    limit: u32,
    in_flight: u32,
    /// The answers since the limit last changed.
    answers: u32,
    /// How often the limit has been halved. Each permit records it, so that a burst of refusals halves only once.
    halvings: u32,
    paused_until: Instant,
    /// When the server first refused, unless it has answered since.
    refusing_since: Option<Instant>,
}

#[derive(Debug)]
pub(super) struct AdaptiveLimiter(watch::Sender<LimiterState>);

/// The right to have one request in flight. Dropping it releases it.
pub(super) struct Permit<'a> {
    limiter: &'a AdaptiveLimiter,
    halvings: u32,
}

impl AdaptiveLimiter {
    pub fn new(max_limit: u32) -> Self {
        let state = LimiterState {
            max_limit,
            limit: max_limit,
            in_flight: 0,
            answers: 0,
            halvings: 0,
            paused_until: Instant::now(),
            refusing_since: None,
        };
        Self(watch::Sender::new(state))
    }

    pub fn limit(&self) -> u32 {
        self.0.borrow().limit
    }

    /// What is left of the wait that the server asked for.
    pub fn paused_for(&self) -> Duration {
        self.0.borrow().paused_until.saturating_duration_since(Instant::now())
    }

    /// How long the server has refused every request.
    pub fn refusing_for(&self) -> Duration {
        self.0.borrow().refusing_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Waits until a request may be sent.
    pub async fn acquire(&self) -> Permit<'_> {
        let mut changes = self.0.subscribe();
        loop {
            if let Some(permit) = self.try_acquire() {
                return permit;
            }
            match self.paused_for() {
                Duration::ZERO => _ = changes.wait_for(|state| state.in_flight < state.limit).await,
                pause => tokio::time::sleep(pause).await,
            }
        }
    }

    fn try_acquire(&self) -> Option<Permit<'_>> {
        let mut permit = None;
        self.0.send_if_modified(|state| {
            if state.in_flight < state.limit && state.paused_until <= Instant::now() {
                state.in_flight += 1;
                permit = Some(Permit { limiter: self, halvings: state.halvings });
            }
            permit.is_some()
        });
        permit
    }
}

impl Permit<'_> {
    /// Counts an answer. The limit rises by one after twice as many answers as the limit.
    pub fn answered(self) {
        self.limiter.0.send_modify(|state| {
            state.answers += 1;
            state.refusing_since = None;
            if state.answers >= 2 * state.limit {
                state.limit = state.max_limit.min(state.limit + 1);
                state.answers = 0;
            }
        });
    }

    /// Halves the limit, and pauses all requests for `wait`.
    pub fn refused(self, wait: Duration) {
        self.limiter.0.send_modify(|state| {
            state.paused_until = state.paused_until.max(Instant::now() + wait);
            state.refusing_since.get_or_insert_with(Instant::now);
            if state.halvings == self.halvings {
                state.limit = state.limit.div_ceil(2);
                state.answers = 0;
                state.halvings += 1;
            }
        });
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.limiter.0.send_modify(|state| state.in_flight -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_more_permits_are_given_than_the_limit() {
        let limiter = AdaptiveLimiter::new(2);
        let permits = [(); 2].map(|()| limiter.try_acquire().unwrap());
        assert!(limiter.try_acquire().is_none());
        drop(permits);
        assert!(limiter.try_acquire().is_some());
    }

    #[test]
    fn a_burst_of_refusals_halves_the_limit_once() {
        let limiter = AdaptiveLimiter::new(4);
        for permit in [(); 4].map(|()| limiter.try_acquire().unwrap()) {
            permit.refused(Duration::ZERO);
        }
        assert_eq!(limiter.limit(), 2);
    }

    #[tokio::test]
    async fn answers_raise_the_limit_up_to_its_maximum() {
        let limiter = AdaptiveLimiter::new(4);
        limiter.acquire().await.refused(Duration::ZERO);
        for (answers, limit) in [(4, 3), (40, 4)] {
            for _ in 0..answers {
                limiter.acquire().await.answered();
            }
            assert_eq!(limiter.limit(), limit);
        }
    }

    #[test]
    fn no_permit_is_given_while_the_server_has_asked_to_wait() {
        let limiter = AdaptiveLimiter::new(4);
        limiter.try_acquire().unwrap().refused(Duration::from_secs(600));
        assert!(limiter.try_acquire().is_none());
    }
}
