//! An open queue: the list that a person is working through.
//!
//! It keeps the samples and the order that it was opened with, and tracks which of them are done. It is read a page at
//! a time, and after an edit it rereads only the samples that were edited.

use std::collections::{BTreeSet, HashMap, HashSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::queue_member::Member;
use super::{Deal, Listed, Until};
use crate::base::error::{ErrorCode, Result};
use crate::base::job::Job;
use crate::base::message::Localised;
use crate::model::filter::{Filter, Flag};
use crate::model::query::{Query, Queue, SortBy};
use crate::model::{Catalog, Status};
use crate::store::{Revision, Snapshot, Workspace, doubtful_verdicts};

/// How many of the most urgent doubtful verdicts their queue opens with. Ranking all takes seconds in a large set, so
/// that waits until someone goes past these.
const VERDICTS_LISTED_FIRST: usize = 128;

#[derive(Clone, Debug, Serialize, TS)]
pub struct QueueEntry {
    pub id: String,
    pub status: Status,
    pub reason: Option<Localised>,
    /// The queue would no longer list it if it were opened again.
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
    /// How many samples had not been examined for doubts when the queue was opened.
    pub unexamined: usize,
}

/// What has happened to a sample in the window, where the log does not show it. `cleared`: its last doubt was answered.
/// `doubted`: it has a doubt again. `decided`: it was given a status, even if it had that status already.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum QueueEvent {
    Cleared,
    Doubted,
    Decided,
}

pub struct OpenQueue {
    query: Query,
    members: IndexMap<String, Member>,
    /// How many more samples follow the members, and have not been listed yet.
    unlisted: usize,
    /// How many members are done.
    done: usize,
    /// How many members no longer match.
    no_longer_matching: usize,
    /// The samples that would be listed now, and were not when the queue was opened.
    newcomers: HashSet<String>,
    may_be_reordered: bool,
    unexamined: usize,
    /// The revision that the members are up to date with. None if the derived tables were lagging.
    revision: Option<Revision>,
}

impl Workspace {
    pub async fn open_queue(&self, query: &Query, job: &Job) -> Result<OpenQueue> {
        let unexamined = self.examine_for(query, Until::FirstDoubts, job).await?;
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let query = Query { limit: None, ..query.clone() };
        let is_all_verdicts = query.queue == Queue::Verdicts
            && query.filter == Filter::default()
            && query.sort == SortBy::Order
            && !query.descending;
        let (mut first, mut unlisted) = (query.clone(), 0);
        if is_all_verdicts && self.read_only_notice().is_none() {
            (first.filter.ids, unlisted) = doubtful_verdicts::most_urgent(&mut db, VERDICTS_LISTED_FIRST).await?;
        }
        let listed = self.list_in(&mut db, &catalog, &first, job).await?;
        let members = IndexMap::from_iter(listed.into_iter().map(|listed| Member::of(listed, query.queue)));
        Ok(OpenQueue {
            done: members.values().filter(|member| member.is_done(query.queue)).count(),
            no_longer_matching: 0,
            newcomers: HashSet::new(),
            may_be_reordered: false,
            unexamined,
            revision: Revision::read_if_rederived(&mut db).await?,
            members,
            unlisted,
            query,
        })
    }
}

impl OpenQueue {
    pub async fn position_of(&mut self, workspace: &Workspace, sample: &str, job: &Job) -> Result<Option<usize>> {
        if self.unlisted > 0 && !self.members.contains_key(sample) {
            let rows = doubtful_verdicts::of_samples(&mut workspace.begin_read().await?, &[sample.to_owned()]).await?;
            if !rows.is_empty() {
                self.list_rest(workspace, job).await?;
            }
        }
        Ok(self.members.get_index_of(sample))
    }

    pub fn note(&mut self, sample: &str, event: QueueEvent) {
        self.change(sample, |member| match event {
            QueueEvent::Cleared => member.cleared = true,
            QueueEvent::Doubted => member.cleared = false,
            QueueEvent::Decided => member.status_when_listed = Status::Unreviewed,
        });
    }

    /// Up to `count` entries from `start`, as they are now.
    pub async fn page(&mut self, workspace: &Workspace, start: usize, count: usize, job: &Job) -> Result<QueuePage> {
        if start.saturating_add(count) > self.members.len() {
            self.list_rest(workspace, job).await?;
        }
        let shown = self.members.keys().skip(start).take(count).cloned().collect();
        self.catch_up(workspace, shown, job).await?;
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
            total: self.members.len() + self.unlisted,
            done: self.done,
            unexamined: self.unexamined,
            outdated: self.is_ranked_once()
                || self.no_longer_matching > 0
                || !self.newcomers.is_empty()
                || self.may_be_reordered,
        })
    }

    /// The position of the next member that is not done, starting after `position` and wrapping round. Those that are
    /// dealt to this person come first, and then the others' from the end. None that someone else is on is given.
    pub async fn next_open(
        &mut self,
        workspace: &Workspace,
        position: Option<usize>,
        deal: &Deal,
        job: &Job,
    ) -> Result<Option<usize>> {
        self.list_rest(workspace, job).await?;
        self.catch_up(workspace, Vec::new(), job).await?;
        let after = position.map_or(0, |position| position.saturating_add(1)).min(self.members.len());
        if let Some((_, left)) = position.and_then(|position| self.members.get_index_mut(position)) {
            left.awaits_me = false;
        }
        let round = (after..self.members.len()).chain(0..after.saturating_sub(1));
        let entries = round.filter_map(|index| Some((index, self.members.get_index(index)?)));
        let free = entries.filter(|(_, (id, _))| !deal.taken.contains(*id));
        let is_open = |member: &Member| !member.is_done(self.query.queue);
        let is_for_me = |id: &str, member: &Member| {
            (is_open(member) || (member.awaits_me && deal.is_shared(id))) && deal.is_mine(id)
        };
        let mine = free.clone().find(|(_, (id, member))| is_for_me(id, member)).map(|(index, _)| index);
        Ok(mine.or_else(|| free.filter(|(_, (_, member))| is_open(member)).map(|(index, _)| index).max()))
    }

    /// Divides the queue into screens of `size` members. It gives the start of the next screen with a member that is not
    /// done, going on from the screen with the position `after` and wrapping round. One that nobody else is on comes first.
    pub async fn next_free_screen(
        &mut self,
        workspace: &Workspace,
        after: usize,
        size: usize,
        deal: &Deal,
        job: &Job,
    ) -> Result<Option<usize>> {
        self.list_rest(workspace, job).await?;
        self.catch_up(workspace, Vec::new(), job).await?;
        let (size, total) = (size.max(1), self.members.len());
        let screen = |number: usize| self.members.iter().skip(number * size).take(size);
        let screens = total.div_ceil(size);
        let own = (after / size).min(screens);
        let round = (own + 1..screens).chain(0..own);
        let with_work = round.filter(|&number| screen(number).any(|(_, member)| !member.is_done(self.query.queue)));
        let free = with_work.clone().find(|&number| screen(number).all(|(id, _)| !deal.taken.contains(id)));
        Ok(free.or_else(|| with_work.max()).map(|number| number * size))
    }

    /// Adds the samples that have not been listed yet to the members.
    async fn list_rest(&mut self, workspace: &Workspace, job: &Job) -> Result<()> {
        if self.unlisted == 0 {
            return Ok(());
        }
        workspace.examine_for(&self.query, Until::FirstDoubts, job).await?;
        let (mut db, catalog) = workspace.snapshot_for(job).await?;
        for listed in workspace.list_in(&mut db, &catalog, &self.query, job).await? {
            let (id, member) = Member::of(listed, self.query.queue);
            self.members.entry(id).or_insert(member);
        }
        self.unlisted = 0;
        Ok(())
    }

    /// Whether the queue is ranked only on opening, because ranking it reads every label or prediction.
    pub(crate) fn is_ranked_once(&self) -> bool {
        matches!(self.query.queue, Queue::Suspects | Queue::Unlabelled | Queue::Drafts | Queue::Verdicts)
    }

    /// Brings the members up to date. While the derived tables lag behind a large change, only `shown` is refreshed.
    async fn catch_up(&mut self, workspace: &Workspace, shown: Vec<String>, job: &Job) -> Result<()> {
        let (mut db, catalog) = workspace.snapshot().await?;
        let Some(now) = Revision::read_if_rederived(&mut db).await? else {
            return self.refresh(workspace, &mut db, &catalog, Some(&shown), job).await;
        };
        let edits = now.edits_since(&mut db, self.revision.as_ref()).await?;
        let edited = edits.map(|edits| Vec::from_iter(BTreeSet::from_iter(edits.into_iter().map(|edit| edit.sample))));
        self.refresh(workspace, &mut db, &catalog, edited.as_deref(), job).await?;
        let order_can_change = !matches!(self.query.sort, SortBy::Order | SortBy::Id);
        if order_can_change && self.revision.as_ref() != Some(&now) {
            self.may_be_reordered = true;
        }
        self.revision = Some(now);
        Ok(())
    }

    /// Rereads some samples, or with None all of them.
    async fn refresh(
        &mut self,
        workspace: &Workspace,
        db: &mut Snapshot,
        catalog: &Catalog,
        samples: Option<&[String]>,
        job: &Job,
    ) -> Result<()> {
        let mut listing = async |filter: Filter, queue: Queue| {
            let Some(filter) = narrowed(filter, samples) else { return Ok(Vec::new()) };
            match workspace.list_in(db, catalog, &Query { queue, filter, ..Query::default() }, job).await {
                // Nothing passes a filter whose run or category is gone.
                Err(error) if matches!(error.code, ErrorCode::BadInput | ErrorCode::NotFound) => Ok(Vec::new()),
                listed => listed,
            }
        };
        // A queue that is ranked once is not ranked again here. Its members only have to stay candidates for it.
        let flagged = |flag| Filter { flags: vec![flag], ..Filter::default() };
        let (filter, queue) = match self.query.queue {
            Queue::Suspects | Queue::Drafts => (flagged(Flag::Labelled), Queue::All),
            Queue::Unlabelled => (flagged(Flag::Unlabelled), Queue::All),
            Queue::Verdicts => (Filter::default(), Queue::All),
            queue => (self.query.filter.clone(), queue),
        };
        let mut passing: HashMap<_, _> =
            listing(filter, queue).await?.into_iter().map(|listed| (listed.id, listed.reason)).collect();
        let in_the_set = listing(Filter::default(), Queue::All).await?;
        let keeps_reasons = self.is_ranked_once();
        // First mark them all as not matching. One that the loop below does not reach has been removed from the set.
        match samples {
            Some(samples) => {
                for id in samples {
                    self.change(id, |member| member.no_longer_matches = true);
                }
            }
            None => {
                for member in self.members.values_mut() {
                    member.no_longer_matches = true;
                }
                self.no_longer_matching = self.members.len();
                self.done = self.members.values().filter(|member| member.is_done(self.query.queue)).count();
            }
        }
        for Listed { id, status, .. } in in_the_set {
            let passes = passing.remove(&id);
            if self.members.contains_key(&id) {
                self.change(&id, |member| {
                    member.status = status;
                    member.no_longer_matches = passes.is_none();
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

    /// Changes one member, and keeps the counts right.
    fn change(&mut self, sample: &str, change: impl FnOnce(&mut Member)) {
        let Some(member) = self.members.get_mut(sample) else { return };
        self.done -= usize::from(member.is_done(self.query.queue));
        self.no_longer_matching -= usize::from(member.no_longer_matches);
        change(member);
        self.done += usize::from(member.is_done(self.query.queue));
        self.no_longer_matching += usize::from(member.no_longer_matches);
    }
}

/// Narrows a filter to these samples. None if that leaves no sample, since a filter with no ids would pass them all.
fn narrowed(filter: Filter, samples: Option<&[String]>) -> Option<Filter> {
    let Some(samples) = samples else { return Some(filter) };
    let ids: Vec<String> =
        samples.iter().filter(|id| filter.ids.is_empty() || filter.ids.contains(id)).cloned().collect();
    (!ids.is_empty()).then_some(Filter { ids, ..filter })
}
