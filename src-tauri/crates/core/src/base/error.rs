//! The one error type: a code for programs to branch on, and a message for people.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use ts_rs::TS;

use crate::base::message::Localised;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    BadInput,
    /// Some lines of the input are invalid. Skipping them would let the import go on.
    BrokenLines,
    NotFound,
    /// The output folder has other content. Allowing overwriting would let the work go on.
    FolderNotEmpty,
    /// The output file exists. Allowing overwriting would let the work go on.
    FileExists,
    /// An import names a file in a folder that the user has not allowed.
    OutsideFolder,
    /// A share would show ids that are paths. Allowing that would let the work go on.
    PathIds,
    /// Something has to be resolved before a version can be frozen.
    Blocked,
    /// The built-in reader's models are missing or damaged. Fetching them would let the work go on.
    NoModels,
    /// The caller's role does not allow it.
    Forbidden,
    Cancelled,
    /// Another program is writing to the workspace.
    Busy,
    /// A file could not be read or written.
    Storage,
    /// The workspace file is corrupt.
    Damaged,
}

/// The error of any operation. The message names the file and line, the cause and the next step.
#[derive(Clone, Debug, Serialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: Localised,
}

/// An error about the user's input, in English and then in Simplified Chinese.
macro_rules! input_error {
    ($en:literal, $zh:literal) => {
        $crate::base::error::Error {
            code: $crate::base::error::ErrorCode::BadInput,
            message: $crate::base::message::localised!($en, $zh),
        }
    };
}
pub(crate) use input_error;

impl Error {
    /// Starts the message with the file, line or sample that it is about.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: self.message.at(place), ..self }
    }

    /// See [`Localised::on_command_line`].
    pub(crate) fn on_command_line(self, wording: Localised) -> Self {
        Self { message: self.message.on_command_line(wording), ..self }
    }

    pub(crate) fn coded(self, code: ErrorCode) -> Self {
        Self { code, ..self }
    }

    pub(crate) fn damaged(cause: impl fmt::Display) -> Self {
        input_error!(
            "the workspace is damaged ({cause}). Open a backup or another copy.",
            "工作区已损坏（{cause}）。请打开备份或其他副本。"
        )
        .coded(ErrorCode::Damaged)
    }

    pub(crate) fn read_only() -> Self {
        input_error!(
            "the file or its folder is read-only. Change the permissions, or use another folder.",
            "文件或其所在文件夹是只读的。请修改权限，或改用其他文件夹。"
        )
        .coded(ErrorCode::Storage)
    }

    pub(crate) fn disk_full() -> Self {
        input_error!("the disk is full. Free some space, and try again.", "磁盘已满。请释放一些空间后重试。")
            .coded(ErrorCode::Storage)
    }
}

pub trait AtPath<T> {
    /// Names the file that an operating-system error is about.
    fn at_path(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<std::io::Error>> AtPath<T> for Result<T, E> {
    fn at_path(self, path: &Path) -> Result<T> {
        self.map_err(|error| {
            let error = error.into();
            let error = match error.kind() {
                std::io::ErrorKind::NotFound => {
                    input_error!("no such file or folder. Check the path.", "找不到该文件或文件夹，请检查路径。")
                        .coded(ErrorCode::NotFound)
                }
                std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => Error::disk_full(),
                std::io::ErrorKind::ReadOnlyFilesystem => Error::read_only(),
                // `open_file` returns this kind, without an operating-system code, for the open workspace's file.
                std::io::ErrorKind::ResourceBusy if error.raw_os_error().is_none() => input_error!(
                    "this is the open workspace itself. Choose another file.",
                    "这就是当前打开的工作区。请选择其他文件。"
                ),
                std::io::ErrorKind::PermissionDenied => input_error!(
                    "permission is denied. Change the permissions, or use another folder.",
                    "没有访问权限。请修改权限，或改用其他文件夹。"
                )
                .coded(ErrorCode::Storage),
                _ => Error { code: ErrorCode::Storage, message: Localised::same(error.to_string()) },
            };
            error.at(path.display())
        })
    }
}
