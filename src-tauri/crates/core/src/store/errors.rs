//! Turning the database's errors into messages that say what to do next.

use sqlx::migrate::MigrateError;

use crate::base::error::{Error, ErrorCode, input_error};

// SQLite's primary result codes.
const BUSY: u32 = 5;
const READ_ONLY: u32 = 8;
const CORRUPT: u32 = 11;
const FULL: u32 = 13;
const NOT_A_DATABASE: u32 = 26;

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        let error = match error {
            sqlx::Error::Migrate(failure) => match *failure {
                MigrateError::Execute(error) | MigrateError::ExecuteMigration(error, _) => error,
                other => other.into(),
            },
            sqlx::Error::ColumnDecode { source, .. } => return Self::damaged(source),
            error => error,
        };
        let database = error.as_database_error();
        let cause = database.map_or_else(|| error.to_string(), |error| error.message().to_owned());
        let extended_code = database.and_then(|error| error.code()?.parse::<u32>().ok());
        match extended_code.map(|code| code & 0xff) {
            Some(BUSY) => input_error!(
                "another program is writing to the workspace. Try again when it has finished.",
                "另一个程序正在写入工作区，请等它结束后重试。"
            )
            .coded(ErrorCode::Busy),
            Some(READ_ONLY) => Self::read_only(),
            Some(FULL) => Self::disk_full(),
            Some(CORRUPT | NOT_A_DATABASE) => Self::damaged(cause),
            _ => input_error!(
                "the workspace could not be read or written ({cause}). Check the free space and the folder's permissions.",
                "无法读写工作区（{cause}）。请检查磁盘空间和文件夹权限。"
            )
            .coded(ErrorCode::Storage),
        }
    }
}
