//! One sample of an open queue, and when it counts as done.

use super::Listed;
use crate::base::message::Localised;
use crate::model::Status;
use crate::model::query::Queue;

/// A sample that the queue was opened with.
pub(super) struct Member {
    pub status_when_listed: Status,
    pub status: Status,
    pub reason: Option<Box<Localised>>,
    /// It has been removed, or no longer passes the query.
    pub no_longer_matches: bool,
    /// Its last doubt has been answered.
    pub cleared: bool,
    /// It was not done when the queue was opened, and this person has not been on it since. If it is dealt to two
    /// people, it stays theirs to look at when the other has done it.
    pub awaits_me: bool,
}

impl Member {
    /// A listed sample's id, with its member.
    pub fn of(Listed { id, status, reason }: Listed, queue: Queue) -> (String, Self) {
        let member = Self {
            status_when_listed: status,
            status,
            reason: reason.map(Box::new),
            no_longer_matches: false,
            cleared: false,
            awaits_me: false,
        };
        (id, Self { awaits_me: !member.is_done(queue), ..member })
    }

    pub fn has_left(&self, queue: Queue) -> bool {
        self.no_longer_matches || (self.cleared && matches!(queue, Queue::Suspects | Queue::Verdicts))
    }

    /// Most queues list something to put right, which approving alone does not do.
    pub fn is_done(&self, queue: Queue) -> bool {
        let is_reviewed = self.status != Status::Unreviewed;
        match queue {
            Queue::All => is_reviewed,
            _ if self.has_left(queue) => true,
            Queue::Drafts => is_reviewed,
            // A suspect may have had a status already, so only a new decision counts.
            Queue::Suspects => is_reviewed && self.status != self.status_when_listed,
            Queue::Unlabelled | Queue::Verdicts => self.status == Status::Rejected,
            _ => false,
        }
    }
}
