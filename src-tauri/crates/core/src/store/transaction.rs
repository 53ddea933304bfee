//! Read and write transactions. They hide their connection, so only the store can run a statement.

use std::ops::{Deref, DerefMut};
use std::time::Instant;

use sqlx::{Sqlite, SqliteConnection};
use std::sync::Arc;

use super::rederive::OnCancel;
use super::{BUSY_TIMEOUT, Workspace, lagging};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::job::Job;
use crate::model::Catalog;

/// A read transaction. Nothing that others write after its first query shows in it.
pub(crate) struct Snapshot(sqlx::Transaction<'static, Sqlite>);

impl Snapshot {
    pub(super) fn connection(&mut self) -> &mut SqliteConnection {
        &mut self.0
    }
}

/// A transaction that holds the write lock. It can be read like a snapshot, and is rolled back if it is dropped.
pub(crate) struct WriteTransaction(Snapshot);

impl WriteTransaction {
    pub async fn commit(self) -> Result<()> {
        let Self(Snapshot(transaction)) = self;
        Ok(transaction.commit().await?)
    }

    pub(super) async fn rollback(self) -> Result<()> {
        let Self(Snapshot(transaction)) = self;
        Ok(transaction.rollback().await?)
    }
}

impl Deref for WriteTransaction {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.0
    }
}

impl DerefMut for WriteTransaction {
    fn deref_mut(&mut self) -> &mut Snapshot {
        &mut self.0
    }
}

impl Workspace {
    /// Starts a snapshot. `snapshot` also gives its catalog.
    pub(crate) async fn begin_read(&self) -> Result<Snapshot> {
        Ok(Snapshot(self.readers.begin().await?))
    }

    /// Starts a snapshot, and reads its catalog.
    pub(crate) async fn snapshot(&self) -> Result<(Snapshot, Arc<Catalog>)> {
        let mut db = self.begin_read().await?;
        let catalog = self.catalog(&mut db).await?;
        Ok((db, catalog))
    }

    /// Like `snapshot`, for a read of the whole set. It fails if the job was cancelled while it waited for a connection.
    pub(crate) async fn snapshot_for(&self, job: &Job) -> Result<(Snapshot, Arc<Catalog>)> {
        let snapshot = self.snapshot().await?;
        job.fail_if_cancelled()?;
        Ok(snapshot)
    }

    /// Like `snapshot_for`, but first brings the derived tables up to the log, for work that must leave no sample out.
    pub(crate) async fn rederived_snapshot(&self, job: &Job) -> Result<(Snapshot, Arc<Catalog>)> {
        self.finish_merges().await?;
        loop {
            let (mut db, catalog) = self.snapshot_for(job).await?;
            if lagging(&mut db).await? == 0 {
                return Ok((db, catalog));
            }
            drop(db);
            self.catch_up_or_stop(OnCancel::Stop, job).await?;
        }
    }

    pub(crate) fn require_writable(&self) -> Result<()> {
        self.unwritable.as_ref().map_or(Ok(()), |error| Err(Error::clone(error)))
    }

    /// Waits for the write lock. It polls, because SQLite's own waiting backs off so far that a job in another
    /// process would starve an edit.
    pub(crate) async fn begin_write(&self) -> Result<WriteTransaction> {
        self.require_writable()?;
        self.require_sound().await?;
        let started = Instant::now();
        let transaction = loop {
            match self.writer.begin_with("BEGIN IMMEDIATE").await.map_err(Error::from) {
                Err(error) if error.code == ErrorCode::Busy && started.elapsed() < BUSY_TIMEOUT => {}
                outcome => break outcome?,
            }
        };
        let mut db = WriteTransaction(Snapshot(transaction));
        self.identify_write_ahead(&mut db).await?;
        // The checkpoint needs the one writing connection, and so waits for this transaction to end.
        self.schedule_checkpoint();
        Ok(db)
    }
}
