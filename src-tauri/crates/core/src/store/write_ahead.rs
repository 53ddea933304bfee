//! SQLite's write-ahead log, the `-wal` file: checkpointing it, and telling whether it belongs to this file.
//!
//! SQLite applies whatever log lies beside a file, even one that a crash left for the file that had the name before.
//! So the first write to an empty log stores a new random id, together with the one before it. The log belongs to the
//! file if the file, read without the log, has either of the two.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::{Snapshot, Workspace, WriteTransaction, read_local};
use crate::base::error::{Error, ErrorCode, Result, input_error};
use crate::files::staging::with_ending;
use crate::model::stored::WRITE_AHEAD_KEY;

/// Moves the log into the file, and empties it. Its first column is true if another connection kept it from finishing.
pub(super) const CHECKPOINT: &str = "PRAGMA wal_checkpoint(TRUNCATE)";
/// How long after a write the checkpoint comes, so that a burst of writes needs only one.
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

/// Runs `work`, which may close connections, without a checkpoint. SQLite makes one when the last connection closes,
/// unless that is read-only, so a read-only one is kept open until `work` has ended.
pub(super) async fn without_checkpoint<T>(path: &Path, work: impl Future<Output = T>) -> T {
    let mut last = None;
    if has_write_ahead(path) {
        last = SqliteConnectOptions::new().filename(path).read_only(true).connect().await.ok();
    }
    if let Some(last) = &mut last {
        // The read makes the connection take its lock, even if the read fails.
        let _ = sqlx::query("PRAGMA schema_version").execute(last).await;
    }
    let outcome = work.await;
    if let Some(last) = last {
        let _ = last.close().await;
    }
    outcome
}

impl Workspace {
    /// Gives the log a new id if it is empty.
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

    /// Makes a checkpoint soon, so that after a crash the file is complete without its log.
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

    /// Makes a checkpoint soon if another program has left edits in the log.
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
        // A crash in a checkpoint leaves a file that is damaged by itself, and that needs its log whatever the ids say.
        if differs && self.is_undamaged_alone().await { Err(self.foreign_write_ahead()) } else { Ok(()) }
    }

    /// Replaces an error about damage with one about the log, if the file is undamaged without its log.
    pub(super) async fn blame_write_ahead(&self, error: Error) -> Error {
        let is_the_cause =
            error.code == ErrorCode::Damaged && has_write_ahead(&self.path) && self.is_undamaged_alone().await;
        if is_the_cause { self.foreign_write_ahead() } else { error }
    }

    async fn is_undamaged_alone(&self) -> bool {
        let Ok(alone) = Self::connect_immutable(&self.path) else { return false };
        let checked = alone.check_integrity().await;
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

/// The log's id and the one before it.
async fn ids(db: &mut Snapshot) -> Result<[Option<String>; 2]> {
    let stored: String = read_local(db, WRITE_AHEAD_KEY).await?.unwrap_or_default();
    let mut ids = stored.split_whitespace().map(str::to_owned);
    Ok([ids.next(), ids.next()])
}
