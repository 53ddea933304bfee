//! What keeps reviewing quick whatever else runs: its own readers, and answers that follow edits without rereading the set.

use std::sync::atomic::{AtomicU32, Ordering};

use errata_core::doubts::DoubtView;
use errata_core::review::{Attribute, AttributeCache, OpenQueue, Query, QueuePage};
use errata_core::{Result, Workspace};
use serde::Serialize;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};
use ts_rs::TS;

use crate::errors;

/// `page` has the sample that was asked for at `position`, or else is the first.
#[derive(Clone, Debug, Serialize, TS)]
pub struct OpenedQueue {
    pub queue: u32,
    pub position: Option<usize>,
    pub page: QueuePage,
}

pub(crate) struct Reviewing {
    /// Only for reads whose cost does not grow with the set.
    pub workspace: Workspace,
    queue: Mutex<Option<(u32, OpenQueue)>>,
    attributes: AttributeCache,
    doubting: Mutex<()>,
}

impl Reviewing {
    pub fn new(workspace: &Workspace) -> Self {
        let workspace = workspace.with_own_readers();
        Self { workspace, queue: Mutex::default(), attributes: AttributeCache::default(), doubting: Mutex::default() }
    }

    /// It is listed through `whole_set`, and takes the place of any queue that was asked for before it.
    pub async fn open_queue(
        &self,
        whole_set: &Workspace,
        query: &Query,
        sample: Option<&str>,
        page_size: usize,
    ) -> Result<OpenedQueue> {
        static ASKED: AtomicU32 = AtomicU32::new(0);
        let number = ASKED.fetch_add(1, Ordering::Relaxed);
        let mut opened = whole_set.open_queue(query).await?;
        let position = sample.and_then(|sample| opened.position_of(sample));
        let start = position.map_or(0, |position| position - position % page_size.max(1));
        let page = opened.page(whole_set, start, page_size).await?;
        let mut kept = self.queue.lock().await;
        if kept.as_ref().is_none_or(|(other, _)| *other < number) {
            *kept = Some((number, opened));
        }
        Ok(OpenedQueue { queue: number, position, page })
    }

    pub async fn queue(&self, number: u32) -> Result<MappedMutexGuard<'_, OpenQueue>> {
        let kept = self.queue.lock().await;
        MutexGuard::try_map(kept, |kept| kept.as_mut().filter(|(open, _)| *open == number).map(|(_, queue)| queue))
            .map_err(|_| errors::queue_closed())
    }

    /// The set is read again, through `whole_set`, only after an attribute has changed.
    pub async fn attributes(&self, whole_set: &Workspace) -> Result<Vec<Attribute>> {
        self.attributes.get(&self.workspace, whole_set).await
    }

    /// One at a time: the first learns how far to trust each run, and the others must not hold every reader meanwhile.
    pub async fn doubts(&self, sample: &str, label: Option<&str>) -> Result<Vec<DoubtView>> {
        let _turn = self.doubting.lock().await;
        self.workspace.doubts(sample, label).await
    }
}
