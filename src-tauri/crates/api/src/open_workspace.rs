//! A session's open workspace, with what keeps reviewing quick while other work runs: a second pool of readers, and
//! a cache of the attributes.

use errata_core::doubts::DoubtView;
use errata_core::pages::PageResults;
use errata_core::review::{Attribute, AttributeCache};
use errata_core::{Job, Result, Workspace};
use tokio::sync::Mutex;

pub(crate) struct OpenWorkspace {
    /// For work whose cost grows with the set.
    pub whole_set: Workspace,
    /// The same file with readers of its own, for work on a few samples.
    pub interactive: Workspace,
    attributes: AttributeCache,
    doubts_lock: Mutex<()>,
}

impl OpenWorkspace {
    pub fn new(workspace: Workspace) -> Self {
        workspace.verify_in_background();
        Self {
            interactive: workspace.with_own_readers(),
            whole_set: workspace,
            attributes: AttributeCache::default(),
            doubts_lock: Mutex::default(),
        }
    }

    pub async fn attributes(&self, job: &Job) -> Result<Vec<Attribute>> {
        self.attributes.get(&self.interactive, &self.whole_set, job).await
    }

    /// Finds the doubts of one sample at a time. The first call learns how far to trust each run, which is slow, and
    /// the calls that wait for it must not hold every reader meanwhile.
    pub async fn doubts(
        &self,
        sample: &str,
        label: Option<&str>,
        key: Option<&str>,
        job: &Job,
    ) -> Result<Vec<DoubtView>> {
        let _guard = self.doubts_lock.lock().await;
        self.interactive.doubts_including(sample, label, key, job).await
    }

    /// Calls take turns, for the same reason as those of `doubts`.
    pub async fn page_results(&self, sample: &str, job: &Job) -> Result<PageResults> {
        let _guard = self.doubts_lock.lock().await;
        self.interactive.page_results(sample, job).await
    }

    pub async fn close(&self) {
        self.interactive.close_own_readers().await;
        self.whole_set.close().await;
    }
}
