//! The workspace file: making, opening and closing it, and the transactions on it.

pub(crate) mod after_merge;
mod background_writer;
mod backup;
mod columns;
mod derive;
mod errors;
mod first_batch;
mod following;
mod health;
mod inserts;
mod local;
mod merge;
mod migration;
mod order;
pub(crate) mod partial_draws;
pub(crate) mod queries;
mod races;
mod read;
mod rederive;
mod restore;
mod roots;
mod rows;
mod transaction;
pub(crate) mod typed_ids;
pub(crate) mod version_digest;
pub(crate) mod version_view;
mod write;
mod write_ahead;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use backup::{Backup, back_up};
pub(crate) use derive::{attributes_of, sample_flags, sample_tally_of, unattempted_flags, verdict_tally};
pub(crate) use first_batch::NewWorkspace;
pub(crate) use following::Revision;
use health::{Health, check_header};
pub(crate) use health::{has_our_header, require_vacant};
pub(crate) use local::{read_local, write_local};
pub(crate) use merge::{MergeWriter, MissingBatches, headers};
pub(crate) use queries::samples::{sample_ids, sample_ids_ever};
pub(crate) use read::{CHUNK, last_published, read_log, read_logs, scan};
pub(crate) use rederive::lagging;
pub use restore::{Restore, Restored, restore};
pub use roots::keep_chosen_folders_in;
pub(crate) use roots::{ImageFault, ImageFile, Roots, is_read_by_another};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use sqlx::{ConnectOptions, Connection, SqlitePool};
pub(crate) use transaction::{Snapshot, WriteTransaction};
pub use write::Applied;
pub(crate) use write::{NewBatch, heads};
use write_ahead::{CHECKPOINT, has_write_ahead, may_be_open, without_checkpoint};

use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};
use crate::files::live_files::LiveFile;
use crate::model::Catalog;

/// With the id of the last batch that changed it, and its count of edits.
type KeptCatalog = ((Option<String>, i64), Arc<Catalog>);

/// Rows of a kilobyte or two leave less of these empty than of SQLite's usual 4 KB. Larger ones make a save slower.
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
    catalog: Arc<Mutex<Option<KeptCatalog>>>,
    pub(crate) learned: Arc<crate::features::doubts::SuspectCache>,
    compared_places: Arc<roots::ComparedPlaces>,
    health: Arc<Mutex<Health>>,
    live: Arc<LiveFile>,
    is_checkpoint_due: Arc<AtomicBool>,
    /// Ends a check of the whole file, which would hold up the closing.
    is_closing: Arc<AtomicBool>,
    /// Why it could be opened only for reading.
    unwritable: Option<Arc<Error>>,
    migration_backup: Option<Arc<PathBuf>>,
}

impl Workspace {
    /// Refuses, without touching it, a file that is not a workspace, is damaged, or that a newer Errata wrote.
    pub async fn open(path: &Path) -> Result<Self> {
        let mut workspace = Self::open_as_it_is(path).await?;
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

    /// Closes a workspace that its user will not get to see, so the error also tells of any migration.
    pub async fn close_after(&self, error: Error) -> Error {
        let error = self.diagnose(error).await;
        self.close().await;
        Error { message: self.migration_notice().into_iter().fold(error.message, Localised::then), ..error }
    }

    /// With no migration. A closed workspace that SQLite can write nothing beside is still read.
    async fn open_as_it_is(path: &Path) -> Result<Self> {
        let workspace = Self::connect(path, |options| options)?;
        let is_closed = !has_write_ahead(&workspace.path);
        // SQLite would leave read-only files beside a read-only one, which go on refusing edits once it is writable.
        let reached = if is_closed && path.metadata().at_path(path)?.permissions().readonly() {
            Err(Error::read_only().at(path.display()))
        } else {
            workspace.or_disconnect(path).await
        };
        match reached {
            Err(cause) if is_closed && cause.code == ErrorCode::Storage => {
                let next = localised!(
                    "It is open for reading only, so open it again afterwards.",
                    "工作区目前以只读方式打开，处理之后请重新打开。"
                );
                let unwritable = Some(Arc::new(Error { message: cause.message.then(next), ..cause }));
                Ok(Self { unwritable, ..Self::connect_immutable(path)?.or_disconnect(path).await? })
            }
            reached => reached,
        }
    }

    /// Why no edit can be saved, if it could be opened only for reading.
    pub fn read_only_notice(&self) -> Option<Localised> {
        self.unwritable.as_ref().map(|error| error.message.clone())
    }

    /// For reading another copy's log, which every format so far holds alike. Nothing is written to it or beside it.
    pub(crate) async fn open_untouched(path: &Path) -> Result<Self> {
        // A file that nobody has open is whole, and SQLite would otherwise leave side files behind.
        let workspace = match may_be_open(&dunce::canonicalize(path).at_path(path)?) {
            true => Self::connect(path, |options| options.read_only(true))?,
            false => Self::connect_immutable(path)?,
        };
        workspace.or_disconnect(path).await
    }

    /// The first reading of the file. If that fails, its write-ahead log stays as it is.
    async fn or_disconnect(&self, path: &Path) -> Result<Self> {
        without_checkpoint(&self.path, async {
            let read = async {
                self.require_own_write_ahead().await?;
                self.is_current().await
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
        let (readers, writer) = (pool(4, BUSY_TIMEOUT), pool(1, Duration::from_millis(1)));
        Ok(Self {
            live: Arc::new(LiveFile::new(&path)),
            path: path.into(),
            readers,
            writer,
            catalog: Arc::default(),
            learned: Arc::default(),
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

    /// Leaves one whole file, which can be copied as a backup. A damaged one is left as it is.
    pub async fn close(&self) {
        if self.damage().is_some() {
            return without_checkpoint(&self.path, self.disconnect()).await;
        }
        // While another program has it open or the disk is full, this fails, and a later close does the same.
        let _ = self.close_whole().await;
    }

    /// For a new file that is about to be moved, and so must leave no edit behind in the write-ahead file.
    pub(crate) async fn close_whole(&self) -> Result<()> {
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
        if !self.is_current().await? {
            self.migration_backup = self.migrate().await?.map(Arc::new);
        }
        self.catch_up(&Job::default()).await
    }
}

async fn make_file(path: &Path, journal: SqliteJournalMode) -> Result<()> {
    let mut db = options(path).create_if_missing(true).page_size(PAGE_BYTES).journal_mode(journal).connect().await?;
    let made = migration::apply_migrations(&mut db).await;
    let made = made.and(sqlx::query(CHECKPOINT).execute(&mut db).await.map_err(Error::from));
    made.and(db.close().await.map_err(Error::from))
}

fn options(path: &Path) -> SqliteConnectOptions {
    // No pragma that reads the file: where it is damaged, sqlx would close that connection at a moment of its own.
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
