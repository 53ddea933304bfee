//! Migrating a workspace of an earlier format, after making a backup.

use std::path::PathBuf;

use sqlx::SqliteConnection;
use sqlx::migrate::Migrator;

use super::Workspace;
use super::backup::vacant_name;
use crate::base::error::{Result, input_error};
use crate::base::job::Job;
use crate::base::message::{Localised, localised};

static MIGRATIONS: Migrator = sqlx::migrate!();

fn newest_format() -> i64 {
    MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or_default()
}

pub(super) fn require_known_format(found: i64) -> Result<()> {
    let newest = newest_format();
    if found > newest {
        return Err(input_error!(
            "a newer Errata wrote this workspace (format {found}; this one reads up to {newest}). Update Errata.",
            "该工作区由更新版本的 Errata 创建（格式 {found}，当前最高支持 {newest}）。请升级 Errata。"
        ));
    }
    Ok(())
}

pub(super) async fn apply_migrations(db: &mut SqliteConnection) -> Result<()> {
    Ok(MIGRATIONS.run_direct(None, db, false).await.map_err(sqlx::Error::from)?)
}

async fn format_of(db: &mut SqliteConnection) -> Result<i64> {
    let format = "SELECT max(user_version, (SELECT max(version) FROM _sqlx_migrations)) FROM pragma_user_version";
    let found = sqlx::query_scalar(format).fetch_one(db).await?;
    require_known_format(found)?;
    Ok(found)
}

impl Workspace {
    /// Says where the file was backed up, if opening it changed its format.
    pub fn migration_notice(&self) -> Option<Localised> {
        let backup = self.migration_backup.as_ref()?.display();
        Some(localised!(
            "The workspace was updated to this Errata's format, which earlier versions cannot open. A backup from before is at {backup}",
            "工作区已升级为当前 Errata 的格式，旧版本将无法打开。升级前的备份位于 {backup}"
        ))
    }

    /// Whether it has the newest format that this Errata knows.
    pub(super) async fn has_newest_format(&self) -> Result<bool> {
        Ok(format_of(&mut *self.readers.acquire().await?).await? == newest_format())
    }

    /// Backs up and migrates the file, and returns the backup's path. Both happen in one transaction, so the backup
    /// lacks no edit, and a failure leaves the old format whole.
    pub(super) async fn migrate(&self) -> Result<Option<PathBuf>> {
        let mut db = self.begin_write().await?;
        let format = format_of(db.connection()).await?;
        // Another program may have done it meanwhile.
        if format == newest_format() {
            return Ok(None);
        }
        let backup = vacant_name(&self.path, self.folder(), &format!("format-{format}"));
        self.copy_to(&backup, &Job::default()).await?;
        if let Err(error) = apply_migrations(db.connection()).await {
            let _ = std::fs::remove_file(&backup);
            return Err(error);
        }
        db.commit().await?;
        Ok(Some(backup))
    }
}
