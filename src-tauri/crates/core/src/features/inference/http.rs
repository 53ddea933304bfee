//! The faults of a failed connection.

use reqwest::Url;

use super::faults::{Fault, RetryPolicy};
use crate::base::error::input_error;
use crate::base::http::root_cause;

/// The fault of a request that got no complete reply.
pub(super) fn failure(url: &Url, error: &reqwest::Error) -> Fault {
    let server = url.origin().ascii_serialization();
    let cause = root_cause(error);
    if !error.is_connect() {
        return RetryPolicy::SlowDown(None)
            .for_error(input_error!("the connection broke ({cause}).", "连接中断（{cause}）。"));
    }
    if cause.contains("certificate") {
        return RetryPolicy::Stop.for_error(input_error!(
            "the certificate of {server} is not accepted ({cause}). If a private authority issued it, add that to the system's certificates, or name its file in SSL_CERT_FILE.",
            "{server} 的证书未被接受（{cause}）。如果它由私有机构签发，请将该机构加入系统证书，或在 SSL_CERT_FILE 中指定其证书文件。"
        ));
    }
    RetryPolicy::Reconnect.for_error(input_error!(
        "{server} cannot be reached ({cause}). Check the address, and that the server is running.",
        "无法连接 {server}（{cause}）。请检查地址，并确认服务器已启动。"
    ))
}
