//! A queue being reviewed. It keeps the samples and the order that it was opened with, and follows what becomes of
//! them. It is read a page at a time, and an edit costs it only the samples that were edited.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Listed;
use crate::base::error::{ErrorCode, Result};
use crate::base::message::Localised;
use crate::model::filter::{Filter, Flag};
use crate::model::query::{Query, Queue, SortBy};
use crate::model::{Catalog, Status};
use crate::store::{Revision, Snapshot, Workspace};

#[derive(Clone, Debug, Serialize, TS)]
pub struct QueueEntry {
    pub id: String,
    pub status: Status,
    pub reason: Option<Localised>,
    /// It would no longer be listed.
    pub left: bool,
    pub done: bool,
}

/// Some entries, with the figures of the whole queue.
#[derive(Clone, Debug, Serialize, TS)]
pub struct QueuePage {
    pub entries: Vec<QueueEntry>,
    pub total: usize,
    pub done: usize,
    /// Opening the queue again may give other samples, or another order.
    pub outdated: bool,
}

/// What the reviewer has seen of a sample that the log does not say. `cleared`: no doubt is left, until `doubted`.
/// `decided`: it was given a status, be it the one that it had.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QueueEvent {
    Cleared,
    Doubted,
    Decided,
}

struct Member {
    listed_as: Status,
    status: Status,
    reason: Option<Box<Localised>>,
    gone: bool,
    cleared: bool,
}

impl Member {
    fn has_left(&self, queue: Queue) -> bool {
        self.gone || (self.cleared && matches!(queue, Queue::Suspects | Queue::Verdicts))
    }

    /// Most queues list something to put right, which approving alone does not do.
    fn is_done(&self, queue: Queue) -> bool {
        let is_reviewed = self.status != Status::Unreviewed;
        match queue {
            Queue::All => is_reviewed,
            _ if self.has_left(queue) => true,
            // A suspect may have come with a status.
            Queue::Suspects => is_reviewed && self.status != self.listed_as,
            Queue::Unlabelled | Queue::Verdicts => self.status == Status::Rejected,
            _ => false,
        }
    }
}

pub struct OpenQueue {
    query: Query,
    members: IndexMap<String, Member>,
    done: usize,
    gone: usize,
    /// Those that would be listed now, and were not then.
    newcomers: HashSet<String>,
    may_be_reordered: bool,
    followed_to: Option<Revision>,
}

impl Workspace {
    pub async fn open_queue(&self, query: &Query) -> Result<OpenQueue> {
        let (mut db, catalog) = self.snapshot().await?;
        let query = Query { limit: None, ..query.clone() };
        let member = |Listed { id, status, reason }| {
            (id, Member { listed_as: status, status, reason: reason.map(Box::new), gone: false, cleared: false })
        };
        let members: IndexMap<_, _> = self.list_in(&mut db, &catalog, &query).await?.into_iter().map(member).collect();
        Ok(OpenQueue {
            done: members.values().filter(|member| member.is_done(query.queue)).count(),
            gone: 0,
            newcomers: HashSet::new(),
            may_be_reordered: false,
            followed_to: Revision::now(&mut db).await?,
            members,
            query,
        })
    }
}

impl OpenQueue {
    pub fn position_of(&self, sample: &str) -> Option<usize> {
        self.members.get_index_of(sample)
    }

    pub fn note(&mut self, sample: &str, sighting: QueueEvent) {
        self.change(sample, |member| match sighting {
            QueueEvent::Cleared => member.cleared = true,
            QueueEvent::Doubted => member.cleared = false,
            QueueEvent::Decided => member.listed_as = Status::Unreviewed,
        });
    }

    /// Up to `count` entries from `start`, as they are now.
    pub async fn page(&mut self, workspace: &Workspace, start: usize, count: usize) -> Result<QueuePage> {
        let shown = self.members.keys().skip(start).take(count).cloned().collect();
        self.catch_up(workspace, shown).await?;
        let queue = self.query.queue;
        let entry = |(id, member): (&String, &Member)| QueueEntry {
            id: id.clone(),
            status: member.status,
            reason: member.reason.as_deref().cloned(),
            left: member.has_left(queue),
            done: member.is_done(queue),
        };
        Ok(QueuePage {
            entries: self.members.iter().skip(start).take(count).map(entry).collect(),
            total: self.members.len(),
            done: self.done,
            outdated: self.is_ranked_once() || self.gone > 0 || !self.newcomers.is_empty() || self.may_be_reordered,
        })
    }

    /// The first that is not done after `position`, else before it.
    pub async fn next_open(&mut self, workspace: &Workspace, position: Option<usize>) -> Result<Option<usize>> {
        self.catch_up(workspace, Vec::new()).await?;
        let after = position.map_or(0, |position| position.saturating_add(1)).min(self.members.len());
        let mut round = (after..self.members.len()).chain(0..after.saturating_sub(1));
        Ok(round.find(|&index| !self.members[index].is_done(self.query.queue)))
    }

    /// Ranking reads every label or prediction, so it is done only when asked for.
    pub(crate) fn is_ranked_once(&self) -> bool {
        matches!(self.query.queue, Queue::Suspects | Queue::Unlabelled | Queue::Verdicts)
    }

    /// While scores catch up with a large change only `shown` is followed, and the rest once they have.
    async fn catch_up(&mut self, workspace: &Workspace, shown: Vec<String>) -> Result<()> {
        let (mut db, catalog) = workspace.snapshot().await?;
        let Some(now) = Revision::now(&mut db).await? else {
            return self.follow(workspace, &mut db, &catalog, Some(&shown)).await;
        };
        let edited: Option<Vec<String>> = (now.edits_since(&mut db, self.followed_to).await?)
            .map(|edits| edits.into_iter().map(|(sample, _)| sample).collect::<BTreeSet<_>>().into_iter().collect());
        self.follow(workspace, &mut db, &catalog, edited.as_deref()).await?;
        self.may_be_reordered |=
            self.followed_to != Some(now) && !matches!(self.query.sort, SortBy::Order | SortBy::Id);
        self.followed_to = Some(now);
        Ok(())
    }

    /// Looks again at some samples, or at all.
    async fn follow(
        &mut self,
        workspace: &Workspace,
        db: &mut Snapshot,
        catalog: &Catalog,
        samples: Option<&[String]>,
    ) -> Result<()> {
        let mut listing = async |filter: Filter, queue: Queue| {
            let Some(filter) = narrowed(filter, samples) else { return Ok(Vec::new()) };
            match workspace.list_in(db, catalog, &Query { queue, filter, ..Query::default() }).await {
                // Nothing passes a filter whose run or category is gone.
                Err(error) if matches!(error.code, ErrorCode::BadInput | ErrorCode::NotFound) => Ok(Vec::new()),
                listed => listed,
            }
        };
        let flagged = |flag| Filter { flags: vec![flag], ..Filter::default() };
        let (filter, queue) = match self.query.queue {
            Queue::Suspects => (flagged(Flag::Labelled), Queue::All),
            Queue::Unlabelled => (flagged(Flag::Unlabelled), Queue::All),
            Queue::Verdicts => (Filter::default(), Queue::All),
            queue => (self.query.filter.clone(), queue),
        };
        let mut passing: HashMap<_, _> =
            listing(filter, queue).await?.into_iter().map(|listed| (listed.id, listed.reason)).collect();
        let in_the_set = listing(Filter::default(), Queue::All).await?;
        let keeps_reasons = self.is_ranked_once();
        // A member that is not listed below has been removed from the set.
        match samples {
            Some(samples) => samples.iter().for_each(|id| self.change(id, |member| member.gone = true)),
            None => {
                self.members.values_mut().for_each(|member| member.gone = true);
                self.gone = self.members.len();
                self.done = self.members.values().filter(|member| member.is_done(self.query.queue)).count();
            }
        }
        for Listed { id, status, .. } in in_the_set {
            let passes = passing.remove(&id);
            if self.members.contains_key(&id) {
                self.change(&id, |member| {
                    (member.status, member.gone) = (status, passes.is_none());
                    if !keeps_reasons {
                        member.reason = passes.flatten().map(Box::new);
                    }
                });
            } else if passes.is_some() && !keeps_reasons {
                self.newcomers.insert(id);
            } else {
                self.newcomers.remove(&id);
            }
        }
        Ok(())
    }

    /// Every change to a member goes through here, which keeps the counts.
    fn change(&mut self, sample: &str, change: impl FnOnce(&mut Member)) {
        let Some(member) = self.members.get_mut(sample) else { return };
        let counts = |member: &Member| [member.is_done(self.query.queue), member.gone].map(usize::from);
        let [was_done, was_gone] = counts(member);
        change(member);
        let [is_done, is_gone] = counts(member);
        (self.done, self.gone) = (self.done + is_done - was_done, self.gone + is_gone - was_gone);
    }
}

/// None if no sample can pass, since a filter with no ids lets all of them.
fn narrowed(filter: Filter, samples: Option<&[String]>) -> Option<Filter> {
    let Some(samples) = samples else { return Some(filter) };
    let ids: Vec<String> =
        samples.iter().filter(|id| filter.ids.is_empty() || filter.ids.contains(id)).cloned().collect();
    (!ids.is_empty()).then_some(Filter { ids, ..filter })
}
