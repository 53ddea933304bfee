//! The errors that this crate raises itself.

use errata_core::{Error, ErrorCode, Localised};

/// An error with a code, and a message in English and then in Simplified Chinese.
macro_rules! error {
    ($code:ident, $en:literal, $zh:literal) => {
        Error { code: ErrorCode::$code, message: Localised { en: format!($en), zh: format!($zh) } }
    };
}

pub(crate) fn no_workspace() -> Error {
    error!(NotFound, "no workspace is open.", "没有打开的工作区。")
}

pub(crate) fn unknown_operation(name: &str) -> Error {
    error!(BadInput, "there is no operation `{name}`.", "没有 `{name}` 这个操作。")
}

pub(crate) fn malformed_request(cause: serde_json::Error) -> Error {
    error!(BadInput, "the request is malformed ({cause}).", "请求格式有误（{cause}）。")
}

pub(crate) fn queue_closed() -> Error {
    error!(NotFound, "that queue is closed. Refresh it.", "该队列已关闭，请刷新。")
}

pub(crate) fn never_called(model: &str) -> Error {
    error!(
        NotFound,
        "you have not called `{model}` before. Give its server once.", "尚未调用过 `{model}`，请先指定一次服务器。"
    )
}

pub(crate) fn already_reading() -> Error {
    error!(BadInput, "the reader is at work already. Wait for it, or stop it.", "识别器正在工作，请等待或先停止。")
}

pub(crate) fn not_an_output() -> Error {
    error!(BadInput, "only an export or a report that was just written can be opened.", "只能打开刚写出的导出或报告。")
}

pub(crate) fn cannot_open(path: &std::path::Path, cause: &std::io::Error) -> Error {
    let path = path.display();
    error!(
        NotFound,
        "the system could not open {path} ({cause}). Open it yourself.", "系统无法打开 {path}（{cause}），请手动打开。"
    )
}
