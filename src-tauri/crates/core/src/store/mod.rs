//! The store: the workspace's SQLite file, and all the SQL.
//!
//! Features read through a [`Snapshot`] and the named [`queries`], and append to the log through `Workspace::write`.
//! This file creates, opens and closes the workspace.

pub(crate) mod after_merge;
mod background_writer;
mod backup;
mod batch_order;
mod batch_rows;
mod catalog_cache;
mod columns;
mod derive;
pub(crate) mod doubtful_verdicts;
pub(crate) mod doubts;
mod errors;
mod feature_caches;
mod first_batch;
mod health;
mod inserts;
mod local;
mod merge;
mod migration;
pub(crate) mod partial_draws;
pub(crate) mod queries;
mod races;
mod read;
pub(crate) mod readings;
mod rederive;
mod restore;
mod revision;
mod roots;
mod rows;
mod transaction;
pub(crate) mod typed_ids;
mod unexamined;
pub(crate) mod version_digest;
pub(crate) mod version_view;
mod write;
mod write_ahead;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use backup::{Backup, back_up};
pub(crate) use batch_rows::heads;
use catalog_cache::CatalogCache;
pub(crate) use derive::{attributes_of, cell_of, sample_flags, sample_tally_of, unattempted_flags, verdict_tally};
pub(crate) use first_batch::NewWorkspace;
#[cfg(test)]
pub(crate) use first_batch::dump_tables;
use health::{Health, check_header};
pub(crate) use health::{has_our_header, require_vacant};
pub(crate) use local::{read_local, write_local};
pub(crate) use merge::{MergeWriter, MissingBatches, headers};
pub(crate) use queries::samples::{sample_ids, sample_ids_ever};
pub(crate) use read::{CHUNK, last_published, read_log, read_logs, scan};
pub(crate) use rederive::lagging;
pub use restore::{Restore, Restored, restore};
pub use revision::Revision;
pub use roots::keep_chosen_folders_in;
pub(crate) use roots::{ImageFault, ImageFile, Roots, is_read_by_another};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection, SqlitePool};
pub(crate) use transaction::{Snapshot, WriteTransaction};
pub use unexamined::Subject;
pub use write::Applied;
pub(crate) use write::NewBatch;
use write_ahead::{CHECKPOINT, has_write_ahead, may_be_open, without_checkpoint};

use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::files::live_files::LiveFile;

/// The size of a database page. Rows of a kilobyte or two waste less of these than of SQLite's usual 4 KB, and larger
/// pages make a save slower.
const PAGE_BYTES: u32 = 8192;
/// How long to wait for another program's write.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// An open workspace. Clones share its connections.
#[derive(Clone)]
pub struct Workspace {
    path: Arc<Path>,
    readers: SqlitePool,
    /// One connection, so that writers in this process queue in turn.
    writer: SqlitePool,
    catalog: Arc<CatalogCache>,
    feature_caches: Arc<feature_caches::FeatureCaches>,
    compared_places: Arc<roots::ComparedPlaces>,
    health: Arc<Mutex<Health>>,
    live: Arc<LiveFile>,
    is_checkpoint_due: Arc<AtomicBool>,
    /// Set on closing, to stop an integrity check that would otherwise delay it.
    is_closing: Arc<AtomicBool>,
    /// Why it could be opened only for reading, if so.
    unwritable: Option<Arc<Error>>,
    migration_backup: Option<Arc<PathBuf>>,
}

impl Workspace {
    /// Opens a workspace, migrates it if its format is older, and finishes any work that was interrupted.
    ///
    /// Refuses, without touching it, a file that is not a workspace, is damaged, or that a newer Errata wrote.
    pub async fn open(path: &Path) -> Result<Self> {
        let mut workspace = Self::open_unmigrated(path).await?;
        let error = match workspace.prepare().await {
            Ok(()) => return Ok(workspace),
            Err(error) if error.code == ErrorCode::Storage && workspace.unwritable.is_some() => input_error!(
                "it has to be brought up to date before it is read, and it is read-only or its disk is full. Copy it to another folder, with any file beside it whose name ends in -wal, and open the copy.",
                "需要先更新才能读取，但它是只读的，或其所在磁盘已满。请将它复制到其他文件夹（旁边如有以 -wal 结尾的文件，请一并复制），再打开副本。"
            )
            .on_command_line(localised!(
                "it has to be brought up to date before it is read, and it is read-only or its disk is full. Copy it to another folder with `errata backup`, and open that.",
                "需要先更新才能读取，但它是只读的，或其所在磁盘已满。请用 `errata backup` 复制到其他文件夹，再打开副本。"
            ))
            .coded(ErrorCode::Storage),
            Err(error) => error,
        };
        Err(workspace.close_after(error.at(path.display())).await)
    }

    /// Closes the workspace after an error on opening it. The error that this gives back also tells of any migration,
    /// since the user will see no other notice.
    pub async fn close_after(&self, error: Error) -> Error {
        let mut error = self.diagnose(error).await;
        self.close().await;
        if let Some(notice) = self.migration_notice() {
            error.message = error.message.then(notice);
        }
        error
    }

    /// Opens a workspace without migrating it. If SQLite cannot write its side files, and no program has the workspace
    /// open, it is opened for reading only.
    async fn open_unmigrated(path: &Path) -> Result<Self> {
        let workspace = Self::connect(path, |options| options)?;
        let is_closed = !has_write_ahead(&workspace.path);
        // SQLite would leave read-only files beside a read-only one, which go on refusing edits once it is writable.
        let reached = if is_closed && path.metadata().at_path(path)?.permissions().readonly() {
            Err(Error::read_only().at(path.display()))
        } else {
            workspace.first_read(path).await
        };
        match reached {
            Err(cause) if is_closed && cause.code == ErrorCode::Storage => {
                let next = localised!(
                    "It is open for reading only, so open it again afterwards.",
                    "工作区目前以只读方式打开，处理之后请重新打开。"
                );
                let unwritable = Some(Arc::new(Error { message: cause.message.then(next), ..cause }));
                Ok(Self { unwritable, ..Self::connect_immutable(path)?.first_read(path).await? })
            }
            reached => reached,
        }
    }

    /// Why no edit can be saved, if it could be opened only for reading.
    pub fn read_only_notice(&self) -> Option<Localised> {
        self.unwritable.as_ref().map(|error| error.message.clone())
    }

    /// Opens another copy to read its log, which every format so far stores alike. Nothing is written to it or beside
    /// it.
    pub(crate) async fn open_untouched(path: &Path) -> Result<Self> {
        // A file that nobody has open is complete by itself. Opening it as immutable leaves no side files behind.
        let workspace = match may_be_open(&dunce::canonicalize(path).at_path(path)?) {
            true => Self::connect(path, |options| options.read_only(true))?,
            false => Self::connect_immutable(path)?,
        };
        workspace.first_read(path).await
    }

    /// Reads the file for the first time. If that fails, this disconnects and leaves the write-ahead log as it is.
    async fn first_read(&self, path: &Path) -> Result<Self> {
        without_checkpoint(&self.path, async {
            let read = async {
                self.require_own_write_ahead().await?;
                self.has_newest_format().await
            };
            let Err(error) = read.await else { return Ok(self.clone()) };
            let error = self.blame_write_ahead(error).await;
            self.disconnect().await;
            Err(error.at(path.display()))
        })
        .await
    }

    /// Reads the file alone, with no locks and without its write-ahead log.
    fn connect_immutable(path: &Path) -> Result<Self> {
        Self::connect(path, |options| options.read_only(true).immutable(true))
    }

    fn connect(path: &Path, adjust: impl Fn(SqliteConnectOptions) -> SqliteConnectOptions) -> Result<Self> {
        let name = path.display();
        if !path.exists() {
            let error = input_error!(
                "there is no such workspace. Check the path, or import to make one.",
                "该工作区不存在。请检查路径，或通过导入来创建。"
            );
            return Err(error.coded(ErrorCode::NotFound).at(name));
        }
        check_header(path)?;
        let path = dunce::canonicalize(path).at_path(path)?;
        let pool = |size, wait| {
            let pool = SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
            pool.acquire_timeout(BUSY_TIMEOUT).connect_lazy_with(adjust(options(&path)).busy_timeout(wait))
        };
        let readers = pool(4, BUSY_TIMEOUT);
        // `begin_write` does its own waiting.
        let writer = pool(1, Duration::from_millis(1));
        Ok(Self {
            live: Arc::new(LiveFile::new(&path)),
            path: path.into(),
            readers,
            writer,
            catalog: Arc::default(),
            feature_caches: Arc::default(),
            compared_places: Arc::default(),
            health: Arc::default(),
            is_checkpoint_due: Arc::default(),
            is_closing: Arc::default(),
            unwritable: None,
            migration_backup: None,
        })
    }

    /// Makes an empty workspace at an absolute path where no file is.
    pub(crate) async fn create(path: &Path) -> Result<Self> {
        make_file(path, SqliteJournalMode::Wal).await?;
        Self::open(path).await
    }

    /// Closes the workspace, leaving one complete file that can be copied as a backup. A damaged one is left as it is.
    pub async fn close(&self) {
        if self.damage().is_some() {
            return without_checkpoint(&self.path, self.disconnect()).await;
        }
        // The checkpoint fails while another program has it open or the disk is full. A later close then makes it.
        let _ = self.checkpoint_and_close().await;
    }

    /// Closes the workspace, and fails if the checkpoint does. A file that is about to be moved needs this, since it
    /// must leave no edit behind in the write-ahead log.
    pub(crate) async fn checkpoint_and_close(&self) -> Result<()> {
        self.close_readers().await;
        let written = sqlx::query(CHECKPOINT).execute(&self.writer).await;
        self.disconnect().await;
        Ok(written.map(drop)?)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn name(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The same workspace with a pool of readers of its own, which long work on the original cannot use up.
    pub fn with_own_readers(&self) -> Self {
        let options = (*self.readers.connect_options()).clone();
        Self { readers: self.readers.options().clone().connect_lazy_with(options), ..self.clone() }
    }

    /// Call this before closing the original, which leaves one complete file only if its connections are the last.
    pub async fn close_own_readers(&self) {
        self.readers.close().await;
    }

    /// Closes every connection, with no checkpoint of its own.
    pub(crate) async fn disconnect(&self) {
        self.close_readers().await;
        self.writer.close().await;
        self.live.release();
    }

    async fn close_readers(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
        self.readers.close().await;
    }

    async fn prepare(&mut self) -> Result<()> {
        if !self.has_newest_format().await? {
            self.migration_backup = self.migrate().await?.map(Arc::new);
        }
        self.catch_up(&Job::default()).await
    }
}

async fn make_file(path: &Path, journal: SqliteJournalMode) -> Result<()> {
    let mut db = options(path).create_if_missing(true).page_size(PAGE_BYTES).journal_mode(journal).connect().await?;
    let migrated = migration::apply_migrations(&mut db).await;
    let checkpointed = sqlx::query(CHECKPOINT).execute(&mut db).await;
    // The connection is closed even after an error, so that the file can be deleted.
    let closed = db.close().await;
    migrated?;
    checkpointed?;
    Ok(closed?)
}

fn options(path: &Path) -> SqliteConnectOptions {
    // Set no pragma here that reads the file. If the file is damaged, sqlx would close that connection in the
    // background, at a moment that we do not control.
    let options = SqliteConnectOptions::new().filename(path);
    // On macOS, only this makes a flush reach the disk itself. Other systems ignore it.
    let options = options.pragma("fullfsync", "ON");
    let options = options.with_regexp().collation("natural_order", natord::compare);
    options.busy_timeout(BUSY_TIMEOUT).row_buffer_size(1024).disable_statement_logging()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// SQLite's default, FULL, makes a commit survive a power cut, which is what "saved" has to mean.
    #[tokio::test(flavor = "multi_thread")]
    async fn a_commit_is_flushed_to_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::create(&folder.path().join("new.errata")).await.unwrap();
        let mut db = workspace.begin_write().await.unwrap();
        assert_eq!(sqlx::query_scalar::<_, i64>("PRAGMA synchronous").fetch_one(db.connection()).await.unwrap(), 2);
        assert_eq!(sqlx::query_scalar::<_, i64>("PRAGMA fullfsync").fetch_one(db.connection()).await.unwrap(), 1);
    }
}
