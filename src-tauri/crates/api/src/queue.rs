//! A caller's open queue. Each caller has at most one, which requests name by its number.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use errata_core::review::{OpenQueue, Query, QueuePage, Subject};
use errata_core::{Job, Result};
use serde::Serialize;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};
use ts_rs::TS;

use crate::open_workspace::OpenWorkspace;
use crate::{Caller, errors};

static NEXT_NUMBER: AtomicU32 = AtomicU32::new(0);

/// `page` has the sample that was asked for at `position`. Without such a sample it is the first page.
#[derive(Clone, Debug, Serialize, TS)]
pub(crate) struct OpenedQueue {
    queue: u32,
    position: Option<usize>,
    page: QueuePage,
}

#[derive(Default)]
pub(crate) struct QueueSlot(Mutex<Option<NumberedQueue>>);

struct NumberedQueue {
    number: u32,
    /// The workspace that it lists. The queue counts as closed once another is open.
    workspace: Weak<OpenWorkspace>,
    queue: OpenQueue,
}

impl Caller {
    /// Opens a queue in place of this caller's earlier one. Of two that are opened at once, the one that was asked
    /// for last stays open, whichever is listed first.
    pub(crate) async fn open_queue(
        &self,
        query: &Query,
        sample: Option<&str>,
        page_size: usize,
        job: &Job,
    ) -> Result<OpenedQueue> {
        let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
        let open = self.session.open_workspace()?;
        let mut queue = open.whole_set.open_queue(query, job).await?;
        let position = match sample {
            Some(sample) => queue.position_of(&open.whole_set, sample, job).await?,
            None => None,
        };
        let start = position.map_or(0, |position| position - position % page_size.max(1));
        let page = queue.page(&open.whole_set, start, page_size, job).await?;
        if let Some(subject) = Subject::of(query.queue).filter(|_| page.unexamined > 0) {
            self.examine_in_background(subject)?;
        }

        let mut slot = self.queue_slot.0.lock().await;
        if slot.as_ref().is_none_or(|other| other.number < number) {
            *slot = Some(NumberedQueue { number, workspace: Arc::downgrade(&open), queue });
        }
        Ok(OpenedQueue { queue: number, position, page })
    }

    /// Fails if this caller's open queue is not the one with this number.
    pub(crate) async fn queue(&self, number: u32) -> Result<MappedMutexGuard<'_, OpenQueue>> {
        let workspace = Arc::downgrade(&self.session.open_workspace()?);
        let slot = self.queue_slot.0.lock().await;
        let found = MutexGuard::try_map(slot, |slot| match slot {
            Some(open) if open.number == number && open.workspace.ptr_eq(&workspace) => Some(&mut open.queue),
            _ => None,
        });
        found.map_err(|_| errors::queue_closed())
    }
}
