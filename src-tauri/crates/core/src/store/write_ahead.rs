//! SQLite's write-ahead log, the `-wal` file: folding it into the workspace, and telling whether it belongs there.
//!
//! SQLite applies whatever log lies beside a file, even one that a crash left for the file that had the name before.
//! So the first write to an empty log gives it an id, beside the id that the file has without it.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::{Snapshot, Workspace, WriteTransaction, read_local};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::files::staging::with_ending;
use crate::model::stored::WRITE_AHEAD_KEY;

/// Its first column is true where another connection kept it from finishing.
pub(super) const CHECKPOINT: &str = "PRAGMA wal_checkpoint(TRUNCATE)";
/// Long enough for a burst of writes to share one checkpoint.
const CHECKPOINT_DELAY: Duration = Duration::from_millis(300);

pub(super) fn write_ahead_path(workspace: &Path) -> PathBuf {
    with_ending(workspace, "-wal")
}

/// Whether edits lie in the log, because they were just made or their program was killed.
pub(super) fn has_write_ahead(workspace: &Path) -> bool {
    write_ahead_path(workspace).metadata().is_ok_and(|log| log.len() > 0)
}

/// Whether a program has the workspace open, or had when it was killed.
pub(super) fn may_be_open(workspace: &Path) -> bool {
    has_write_ahead(workspace) || with_ending(workspace, "-shm").exists()
}

/// The last connection to close folds the log into the workspace, unless it is read-only. So one such stays open
/// until `work` has ended.
pub(super) async fn without_checkpoint<T>(path: &Path, work: impl Future<Output = T>) -> T {
    let mut last = None;
    if has_write_ahead(path) {
        last = SqliteConnectOptions::new().filename(path).read_only(true).connect().await.ok();
    }
    if let Some(last) = &mut last {
        // It takes its lock even where the reading fails.
        let _ = sqlx::query("PRAGMA schema_version").execute(last).await;
    }
    let outcome = work.await;
    if let Some(last) = last {
        let _ = last.close().await;
    }
    outcome
}

impl Workspace {
    /// Gives an empty log its id. `db` holds the write lock.
    pub(super) async fn identify_write_ahead(&self, db: &mut WriteTransaction) -> Result<()> {
        // The pragma changes nothing, but puts the page that locates the tables in the log. The ids can then be read
        // through the log whichever file it lies beside.
        let renew = r#"PRAGMA application_id = 1165128308;
                       INSERT INTO local VALUES (?, json_quote(hex(randomblob(8))))
                       ON CONFLICT DO UPDATE SET value = json_quote(hex(randomblob(8)) || ' ' || substr(value, 2, 16))"#;
        if !has_write_ahead(&self.path) {
            sqlx::query(renew).bind(WRITE_AHEAD_KEY).execute(db.connection()).await?;
        }
        Ok(())
    }

    /// Folds the log into the file shortly, so that after a crash the one file is whole.
    pub(super) fn schedule_checkpoint(&self) {
        if self.is_checkpoint_due.swap(true, Ordering::Relaxed) {
            return;
        }
        let workspace = self.clone();
        tokio::spawn(async move {
            tokio::time::sleep(CHECKPOINT_DELAY).await;
            workspace.is_checkpoint_due.store(false, Ordering::Relaxed);
            if workspace.damage().is_some() {
                return;
            }
            // After an error, such as a full disk, the next write or the close tries again.
            let was_blocked = sqlx::query_scalar(CHECKPOINT).fetch_one(&workspace.writer).await.unwrap_or(false);
            if was_blocked {
                workspace.schedule_checkpoint();
            }
        });
    }

    /// The same for what another program has left in the log.
    pub fn checkpoint_leftovers(&self) {
        if has_write_ahead(&self.path) {
            self.schedule_checkpoint();
        }
    }

    /// Refuses a log that was written for another file.
    pub(super) async fn require_own_write_ahead(&self) -> Result<()> {
        if !has_write_ahead(&self.path) {
            return Ok(());
        }
        // While this snapshot lasts, no checkpoint can take the file past it.
        let mut db = self.begin_read().await?;
        let [id, previous] = ids(&mut db).await?;
        let alone = Self::connect_immutable(&self.path)?;
        let stored = async { ids(&mut alone.begin_read().await?).await }.await;
        alone.disconnect().await;
        let differs = stored.is_ok_and(|[stored, _]| stored != id && stored != previous);
        // A crash in a checkpoint leaves a file that is unsound alone, and needs its log whatever the ids say.
        if differs && self.is_sound_alone().await { Err(self.foreign_write_ahead()) } else { Ok(()) }
    }

    /// An error about damage names the log instead, if the file is sound without it.
    pub(super) async fn blame_write_ahead(&self, error: Error) -> Error {
        let is_the_cause =
            error.code == ErrorCode::Damaged && has_write_ahead(&self.path) && self.is_sound_alone().await;
        if is_the_cause { self.foreign_write_ahead() } else { error }
    }

    async fn is_sound_alone(&self) -> bool {
        let Ok(alone) = Self::connect_immutable(&self.path) else { return false };
        let checked = alone.read_whole().await;
        alone.disconnect().await;
        checked.is_ok()
    }

    fn foreign_write_ahead(&self) -> Error {
        let log = write_ahead_path(&self.path);
        let name = log.file_name().unwrap_or_default().display();
        input_error!(
            "{name} beside it does not fit this file, which is sound by itself. A crash probably left it for the file that had this name before. Move {name} away, and open the workspace again.",
            "旁边的 {name} 与该文件不匹配，而该文件本身完好。它很可能是此前同名文件在崩溃后留下的。请将 {name} 移走，再重新打开工作区。"
        )
        .coded(ErrorCode::Damaged)
    }
}

async fn ids(db: &mut Snapshot) -> Result<[Option<String>; 2]> {
    let stored: String = read_local(db, WRITE_AHEAD_KEY).await?.unwrap_or_default();
    let mut ids = stored.split_whitespace().map(str::to_owned);
    Ok([ids.next(), ids.next()])
}
