//! Read and write transactions. They hide their connection, so only the store can run a statement.

use std::ops::{Deref, DerefMut};
use std::time::Instant;

use sqlx::{Sqlite, SqliteConnection};

use super::{BUSY_TIMEOUT, Workspace};
use crate::base::error::{Error, ErrorCode, Result};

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

    /// Waits for the write lock. It polls, because SQLite's own waiting backs off so far that a job in another
    /// process would starve an edit.
    pub(crate) async fn begin_write(&self) -> Result<WriteTransaction> {
        if let Some(error) = &self.unwritable {
            return Err(Error::clone(error));
        }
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
