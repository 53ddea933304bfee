//! The job that examines labels or verdicts for doubts. It stores what it finds as it goes, so it resumes wherever it
//! stopped, and after an edit it examines only that sample.

use std::time::{Duration, Instant};

use crate::base::error::Result;
use crate::base::job::Job;
use crate::base::message::localised;
use crate::features::audit::examine_verdicts;
use crate::model::filter::Filter;
use crate::model::query::{Query, Queue};
use crate::store::doubtful_verdicts::{self, VerdictsRow};
use crate::store::doubts::{LabelRows, store_labels};
use crate::store::queries::listing::matching_samples;
use crate::store::{Subject, Workspace};

/// The first chunk is a whole small set. Later ones are sized to take about `CHUNK_TIME`, since other work on all cores
/// has to wait for a chunk's end.
const FIRST_CHUNK: usize = 64;
const CHUNK_SIZES: [usize; 2] = [8, 1000];
const CHUNK_TIME: Duration = Duration::from_millis(200);
/// For how long after the first chunk a person is kept waiting for the rest.
const PATIENCE: Duration = Duration::from_millis(700);

/// How long examining goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Done,
    /// Until it is done, or has found something and has taken about a second.
    FirstDoubts,
}

enum Examined {
    Labels(Vec<(String, LabelRows)>),
    Verdicts(Vec<VerdictsRow>),
}

/// Held for one chunk, so that two callers do not examine the same samples.
#[derive(Default)]
struct Turn(tokio::sync::Mutex<()>);

impl Subject {
    /// What has to be examined before this queue can be ranked.
    pub fn of(queue: Queue) -> Option<Self> {
        match queue {
            Queue::Suspects => Some(Self::Labels),
            Queue::Verdicts => Some(Self::Verdicts),
            _ => None,
        }
    }
}

impl Workspace {
    /// Examines the samples that pass a filter and have changed since they were last examined. It gives how many are
    /// left. In a workspace that is open for reading only it does nothing.
    pub async fn examine(&self, subject: Subject, filter: &Filter, until: Until, job: &Job) -> Result<usize> {
        if self.read_only_notice().is_some() {
            return Ok(0);
        }
        self.note_changes(subject, job).await?;
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let mut total = subject.count_unexamined(&mut db).await?;
        let (mut scope, mut wanted) = (None, None);
        if total > 0 && *filter != Filter::default() {
            let query = Query { filter: filter.clone(), ..Query::default() };
            let ids = Vec::from_iter(
                matching_samples(&mut db, &catalog, &query, job).await?.into_iter().map(|found| found.id),
            );
            let unexamined = subject.unexamined_of(&mut db, &ids).await?;
            (total, scope, wanted) = (unexamined.len(), Some(ids), Some(unexamined));
        }
        drop(db);
        if total == 0 {
            return Ok(0);
        }

        let (mut done, mut size, mut deadline) = (0, FIRST_CHUNK, None);
        loop {
            job.begin(localised!("Looking for doubts", "正在查找疑点"), total.max(done));
            job.count(done);
            let started = Instant::now();
            let chunk = wanted.as_ref().map(|ids| &ids[done..total.min(done + size)]);
            done += self.examine_chunk(subject, chunk, size, job).await?;
            let fitting = size as f64 * CHUNK_TIME.div_duration_f64(started.elapsed());
            size = (fitting as usize).min(2 * size).clamp(CHUNK_SIZES[0], CHUNK_SIZES[1]);

            let mut db = self.begin_read().await?;
            let is_done = if wanted.is_some() { done == total } else { subject.next(&mut db, 1).await?.is_empty() };
            if is_done {
                return Ok(0);
            }
            let is_late = Instant::now() > *deadline.get_or_insert(Instant::now() + PATIENCE);
            if until == Until::FirstDoubts && is_late && subject.has_doubts(&mut db, scope.as_deref()).await? {
                return if wanted.is_some() { Ok(total - done) } else { subject.count_unexamined(&mut db).await };
            }
        }
    }

    /// Examines what a query's queue is ranked by, if anything.
    pub(super) async fn examine_for(&self, query: &Query, until: Until, job: &Job) -> Result<usize> {
        match Subject::of(query.queue) {
            Some(subject) => self.examine(subject, &query.filter, until, job).await,
            None => Ok(0),
        }
    }

    async fn note_changes(&self, subject: Subject, job: &Job) -> Result<()> {
        let (mut db, catalog) = self.rederived_snapshot(job).await?;
        if !subject.has_unnoted_changes(&mut db, &catalog).await? {
            return Ok(());
        }
        drop(db);
        let mut db = self.begin_write().await?;
        let catalog = self.catalog(&mut db).await?;
        subject.note_changes(&mut db, &catalog).await?;
        db.commit().await
    }

    /// Examines these samples, or with None the next `size` that need it. It gives how many it has dealt with.
    async fn examine_chunk(&self, subject: Subject, ids: Option<&[String]>, size: usize, job: &Job) -> Result<usize> {
        let turn = self.cache::<Turn>();
        let _turn = turn.0.lock().await;
        self.note_changes(subject, job).await?;
        let (mut db, catalog) = self.snapshot_for(job).await?;
        let noted = subject.noted_up_to(&mut db).await?;
        let ids = match ids {
            Some(ids) => ids.to_vec(),
            None => subject.next(&mut db, size).await?,
        };
        let examined = match subject {
            Subject::Labels => Examined::Labels(self.examine_labels(&mut db, &catalog, &ids, job).await?),
            Subject::Verdicts => Examined::Verdicts(examine_verdicts(&mut db, &catalog, &ids, job).await?),
        };
        drop(db);

        let mut db = self.begin_write().await?;
        // Someone else has meanwhile listed changed samples, and these results may be older than those changes.
        if subject.noted_up_to(&mut db).await? != noted {
            return Ok(0);
        }
        match &examined {
            Examined::Labels(rows) => store_labels(&mut db, rows).await?,
            Examined::Verdicts(rows) => doubtful_verdicts::replace(&mut db, &ids, rows).await?,
        }
        subject.mark_examined(&mut db, &ids).await?;
        db.commit().await?;
        Ok(ids.len())
    }
}
