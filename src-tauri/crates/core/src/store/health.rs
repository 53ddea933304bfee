//! Integrity checks. Once one has found the workspace damaged, nothing more is written to it.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::Ordering;

use super::Workspace;
use super::migration::require_known_format;
use super::write_ahead::{has_write_ahead, write_ahead_path};
use crate::base::error::{AtPath, Error, ErrorCode, Result, input_error};
use crate::files::live_files::{is_live, open_file};

const APPLICATION_ID: &[u8] = b"Errt";
/// The length of SQLite's header up to the end of the application id.
const HEADER_BYTES: usize = 72;
// Where the header has these big-endian numbers.
const PAGE_SIZE: Range<usize> = 16..18;
const PAGE_COUNT: Range<usize> = 28..32;
const USER_VERSION: Range<usize> = 60..64;
/// The largest file that is checked before the first write. A larger one would take too long.
const CHECKED_BEFORE_WRITING_BYTES: u64 = 16 << 20;
/// How many of SQLite's steps pass between two tests of whether the workspace is closing.
const STEPS_BETWEEN_TESTS: i32 = 10_000;

#[derive(Default)]
pub(super) enum Health {
    #[default]
    Unchecked,
    Undamaged,
    Damaged(Error),
}

impl Workspace {
    /// Checks the integrity of the whole file, and remembers the result.
    pub async fn verify(&self) -> Result<()> {
        let checked = match self.check_integrity().await {
            Ok(()) => Ok(()),
            Err(error) => Err(self.blame_write_ahead(error).await.at(self.path.display())),
        };
        let mut health = self.health.lock().expect("health is only swapped under the lock");
        match &checked {
            Ok(()) => *health = Health::Undamaged,
            Err(error) if error.code == ErrorCode::Damaged => *health = Health::Damaged(error.clone()),
            Err(_) => {}
        }
        checked
    }

    /// Starts checking a file that was too large to check on opening. `damage` then has what it finds.
    pub fn verify_in_background(&self) {
        if self.known_health().is_none() {
            let workspace = self.clone();
            tokio::spawn(async move { workspace.verify().await });
        }
    }

    /// The damage that an integrity check has found, if any.
    pub fn damage(&self) -> Option<Error> {
        self.known_health()?.err()
    }

    /// Gives the error to show for a failed operation. An error about damage may be about another copy, so this file is
    /// checked, and its own damage is reported if it has any.
    pub async fn diagnose(&self, error: Error) -> Error {
        if error.code != ErrorCode::Damaged {
            return error;
        }
        match self.known_health() {
            Some(Err(damage)) => damage,
            _ => self.verify().await.err().unwrap_or(error),
        }
    }

    /// Fails if the file is damaged. A small file is checked now if it has not been yet.
    pub async fn require_sound(&self) -> Result<()> {
        match self.known_health() {
            Some(known) => known,
            None if size_of_file(&self.path) <= CHECKED_BEFORE_WRITING_BYTES => self.verify().await,
            None => Ok(()),
        }
    }

    fn known_health(&self) -> Option<Result<()>> {
        match &*self.health.lock().expect("health is only swapped under the lock") {
            Health::Unchecked => None,
            Health::Undamaged => Some(Ok(())),
            Health::Damaged(error) => Some(Err(error.clone())),
        }
    }

    pub(super) async fn check_integrity(&self) -> Result<()> {
        let mut db = self.begin_read().await?;
        let is_closing = self.is_closing.clone();
        db.connection()
            .lock_handle()
            .await?
            .set_progress_handler(STEPS_BETWEEN_TESTS, move || !is_closing.load(Ordering::Relaxed));
        let found: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(db.connection()).await?;
        if found != "ok" {
            return Err(Error::damaged(found.lines().next_back().unwrap_or_default()));
        }
        // SQLite checks the pages' structure, and not the texts in them.
        let garbled = "SELECT seq FROM edit WHERE NOT json_valid(value) LIMIT 1";
        match sqlx::query_scalar::<_, i64>(garbled).fetch_optional(db.connection()).await? {
            Some(edit) => Err(Error::damaged(format!("edit {edit} is garbled"))),
            None => Ok(()),
        }
    }
}

fn size_of_file(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// The file's header, if it is a workspace's. It is read without SQLite, which would recover or checkpoint
/// another program's database on opening it.
fn our_header(path: &Path) -> Result<Option<[u8; HEADER_BYTES]>> {
    let mut header = Vec::new();
    if path.is_file() {
        let file = open_file(path).at_path(path)?;
        file.take(HEADER_BYTES as u64).read_to_end(&mut header).at_path(path)?;
    }
    let is_ours = header.starts_with(b"SQLite format 3\0") && header.ends_with(APPLICATION_ID);
    Ok(if is_ours { header.try_into().ok() } else { None })
}

pub(crate) fn has_our_header(path: &Path) -> Result<bool> {
    Ok(is_live(path) || our_header(path)?.is_some())
}

/// Checks what the header alone shows: that the file is a workspace, is of a known format, and is not cut short.
pub(super) fn check_header(path: &Path) -> Result<()> {
    if is_live(path) {
        return Ok(());
    }
    let Some(header) = our_header(path)? else {
        let error = input_error!(
            "this is not an Errata workspace, or its start is damaged. Choose a .errata file or a backup, or import to make one.",
            "这不是 Errata 工作区，或其开头已损坏。请选择 .errata 文件或备份，或通过导入来创建。"
        );
        return Err(error.at(path.display()));
    };
    let number = |at: Range<usize>| header[at].iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte));
    require_known_format(number(USER_VERSION) as i64).map_err(|error| error.at(path.display()))?;
    let whole = number(PAGE_SIZE) * number(PAGE_COUNT);
    let resolved = dunce::canonicalize(path).at_path(path)?;
    if !has_write_ahead(&resolved) && size_of_file(path) < whole {
        let cause = format!("only {} of its {whole} bytes are there", size_of_file(path));
        return Err(Error::damaged(cause).at(path.display()));
    }
    Ok(())
}

/// Fails unless a new workspace can be made at this path. A write-ahead log that an earlier workspace left is in the
/// way too, since SQLite would apply it to the new file and corrupt that.
pub(crate) fn require_vacant(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        let error = input_error!("a file of this name is there. Choose another name.", "已有同名文件，请换一个名字。");
        return Err(error.at(path.display()));
    }
    if has_write_ahead(path) {
        let error = input_error!(
            "this holds the last edits of an earlier workspace of that name. Put it beside that workspace or delete it, or choose another name.",
            "其中保存着此前同名工作区的最后修改。请将它放到那个工作区旁边或删除它，或换一个名字。"
        );
        return Err(error.at(write_ahead_path(path).display()));
    }
    Ok(())
}
