//! A request that is refused or has failed, as a status with core's error for its body.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use errata_core::{Error, ErrorCode, Localised};

pub(crate) struct Refusal(StatusCode, Error);

impl Refusal {
    fn new(status: StatusCode, code: ErrorCode, en: &str, zh: &str) -> Self {
        Self(status, Error { code, message: Localised { en: en.into(), zh: zh.into() } })
    }

    pub fn not_signed_in() -> Self {
        Self::new(
            StatusCode::UNAUTHORIZED,
            ErrorCode::Forbidden,
            "you are not signed in. Open your link again, or ask the owner for a new one.",
            "你尚未登录。请重新打开你的链接，或向所有者索取新链接。",
        )
    }

    pub fn from_elsewhere() -> Self {
        Self::new(
            StatusCode::FORBIDDEN,
            ErrorCode::Forbidden,
            "the request came from another site, or used a name that this server was not given with --url.",
            "请求来自其他网站，或使用了未通过 --url 指定的名称。",
        )
    }

    pub fn too_many() -> Self {
        Self::new(
            StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::Busy,
            "there are too many requests. Try again in a moment.",
            "请求过多，请稍后再试。",
        )
    }

    pub fn too_large(most_bytes: usize) -> Self {
        let most = most_bytes >> 20;
        let [en, zh] =
            [format!("the request is over the limit of {most} MB."), format!("请求超过了 {most} MB 的上限。")];
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, ErrorCode::BadInput, &en, &zh)
    }

    pub fn malformed(cause: impl std::fmt::Display) -> Self {
        let [en, zh] = [format!("the request is malformed ({cause})."), format!("请求格式有误（{cause}）。")];
        Self::new(StatusCode::BAD_REQUEST, ErrorCode::BadInput, &en, &zh)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error.code {
            ErrorCode::Forbidden => StatusCode::FORBIDDEN,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Busy => StatusCode::CONFLICT,
            ErrorCode::Storage | ErrorCode::Damaged => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        Self(status, error)
    }
}

impl From<tokio::task::JoinError> for Refusal {
    fn from(panic: tokio::task::JoinError) -> Self {
        Error { code: ErrorCode::Storage, message: Localised::same(panic.to_string()) }.into()
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let retry = (self.0 == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, "1")]);
        (self.0, retry, Json(self.1)).into_response()
    }
}
