//! How many requests may be out at once: halved when the server is busy, and raised again as it answers.

use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

#[derive(Clone, Copy, Debug)]
struct State {
    most: u32,
    limit: u32,
    out: u32,
    answered: u32,
    /// Raised with each halving, so that one burst of refusals halves once.
    round: u32,
    closed_until: Instant,
    /// When the server first refused, unless it has answered since.
    refusing_since: Option<Instant>,
}

#[derive(Debug)]
pub(super) struct Gate(watch::Sender<State>);

/// A request's place, given back when it is dropped.
pub(super) struct Pass<'a> {
    gate: &'a Gate,
    round: u32,
}

impl Gate {
    pub fn new(most: u32) -> Self {
        let state = State {
            most,
            limit: most,
            out: 0,
            answered: 0,
            round: 0,
            closed_until: Instant::now(),
            refusing_since: None,
        };
        Self(watch::Sender::new(state))
    }

    pub fn limit(&self) -> u32 {
        self.0.borrow().limit
    }

    pub fn closed_for(&self) -> Duration {
        self.0.borrow().closed_until.saturating_duration_since(Instant::now())
    }

    /// How long the server has done nothing but refuse.
    pub fn refusing_for(&self) -> Duration {
        self.0.borrow().refusing_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub async fn enter(&self) -> Pass<'_> {
        let mut changes = self.0.subscribe();
        loop {
            let mut round = 0;
            let has_entered = self.0.send_if_modified(|state| {
                let is_open = state.out < state.limit && state.closed_until <= Instant::now();
                (state.out, round) = (state.out + u32::from(is_open), state.round);
                is_open
            });
            match self.closed_for() {
                _ if has_entered => return Pass { gate: self, round },
                Duration::ZERO => _ = changes.wait_for(|state| state.out < state.limit).await,
                wait => tokio::time::sleep(wait).await,
            }
        }
    }
}

impl Pass<'_> {
    pub fn answered(self) {
        self.gate.0.send_modify(|state| {
            state.answered += 1;
            state.refusing_since = None;
            if state.answered >= 2 * state.limit {
                (state.limit, state.answered) = (state.most.min(state.limit + 1), 0);
            }
        });
    }

    /// Nobody sends until `wait` is over.
    pub fn refused(self, wait: Duration) {
        self.gate.0.send_modify(|state| {
            state.closed_until = state.closed_until.max(Instant::now() + wait);
            state.refusing_since.get_or_insert_with(Instant::now);
            if state.round == self.round {
                (state.limit, state.answered, state.round) = (state.limit.div_ceil(2), 0, state.round + 1);
            }
        });
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.gate.0.send_modify(|state| state.out -= 1);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_burst_halves_the_limit_once_and_answers_raise_it() {
        let gate = Gate::new(4);
        let passes = [gate.enter().await, gate.enter().await, gate.enter().await, gate.enter().await];
        assert!(gate.enter().now_or_never().is_none());
        passes.into_iter().for_each(|pass| pass.refused(Duration::ZERO));
        assert_eq!(gate.limit(), 2);
        for (answers, limit) in [(4, 3), (40, 4)] {
            for _ in 0..answers {
                gate.enter().await.answered();
            }
            assert_eq!(gate.limit(), limit);
        }
    }

    #[tokio::test]
    async fn nobody_enters_while_the_server_has_asked_to_wait() {
        let gate = Gate::new(4);
        gate.enter().await.refused(Duration::from_secs(600));
        assert!(gate.enter().now_or_never().is_none());
    }
}
