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

pub(crate) fn forbidden(needed: crate::Role) -> Error {
    match needed {
        crate::Role::Owner => {
            error!(Forbidden, "only the workspace's owner can do that.", "只有工作区的所有者才能执行此操作。")
        }
        _ => error!(Forbidden, "only a curator or the owner can do that.", "只有管理员或所有者才能执行此操作。"),
    }
}

pub(crate) fn is_served() -> Error {
    error!(
        BadInput,
        "a server keeps to one workspace. Stop it, and serve another.",
        "一个服务只能使用一个工作区。请先停止，再启动另一个。"
    )
}

pub(crate) fn too_long(most: usize) -> Error {
    error!(BadInput, "a text is over the limit of {most} bytes.", "文本超过了 {most} 字节的上限。")
}

pub(crate) fn bad_guest_name(most: usize) -> Error {
    error!(
        BadInput,
        "give a name on one line, of at most {most} characters.", "请填写单行的名字，且不超过 {most} 个字符。"
    )
}

pub(crate) fn owner_invited() -> Error {
    error!(
        BadInput,
        "the owner needs no invitation. Invite someone of another name, as a reviewer or a curator.",
        "所有者无需邀请。请使用其他名字，并以审核员或管理员的身份邀请。"
    )
}

pub(crate) fn not_invited(name: &str, invited: &str) -> Error {
    error!(
        NotFound,
        "`{name}` has no invitation. These have one: [{invited}].", "`{name}` 没有邀请。已邀请：[{invited}]。"
    )
}
