//! Looking for doubts in a session: the first ones while the caller waits, and the rest in the background.

use errata_core::review::{DoubtSheet, Subject, Until};
use errata_core::{Filter, Job, Result};

use crate::Caller;
use crate::jobs::Purpose;

impl Caller {
    /// The rows of the sheet that are dealt to this caller.
    pub(crate) async fn doubt_sheet(&self, filter: &Filter, limit: usize, job: &Job) -> Result<DoubtSheet> {
        let workspace = self.workspace()?;
        // The background job takes in edits too, but it knows no filter.
        let is_covered =
            *filter == Filter::default() && self.session.jobs.is_running(Purpose::Examining(Subject::Labels));
        if !is_covered && workspace.examine(Subject::Labels, filter, Until::FirstDoubts, job).await? > 0 {
            self.examine_in_background(Subject::Labels)?;
        }
        let deal = self.deal().await?;
        let mut sheet = workspace.doubt_sheet(filter, limit.saturating_mul(deal.others.len() + 1), job).await?;
        deal.keep_mine(&mut sheet.rows, |row| row.group_id.as_deref().unwrap_or(&row.doubts[0].sample));
        Ok(sheet)
    }

    /// Starts the job that examines the rest of the set, unless it is running.
    pub(crate) fn examine_in_background(&self, subject: Subject) -> Result<()> {
        let (workspace, jobs) = (self.workspace()?, &self.session.jobs);
        if !jobs.is_running(Purpose::Examining(subject)) {
            let (job, runtime) = (jobs.start(Purpose::Examining(subject)), tokio::runtime::Handle::current());
            // If it fails, the next caller meets the same error while it waits.
            tokio::task::spawn_blocking(move || {
                runtime.block_on(workspace.examine(subject, &Filter::default(), Until::Done, &job))
            });
        }
        Ok(())
    }
}
