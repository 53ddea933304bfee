//! API keys, from the environment or the system keychain. They are held only while a job runs.

use tokio::task::block_in_place;

use super::KeySource;
use super::server::endpoint;
use crate::base::error::{Error, Result, input_error};

const SERVICE: &str = "Errata";

/// The keychain entry of a server. There is one for each scheme, host and port, so that a key goes to no other server.
fn entry(url: &str) -> Result<keyring::Entry> {
    keyring::Entry::new(SERVICE, &endpoint(url)?.origin().ascii_serialization()).map_err(unavailable)
}

fn unavailable(cause: keyring::Error) -> Error {
    input_error!(
        "the system keychain cannot be used ({cause}). Unlock it, or put the key in an environment variable.",
        "无法使用系统钥匙串（{cause}）。请解锁钥匙串，或把密钥放在环境变量中。"
    )
}

fn stored_key(url: &str) -> Result<Option<String>> {
    block_in_place(|| match entry(url)?.get_password() {
        Err(keyring::Error::NoEntry) => Ok(None),
        found => found.map(Some).map_err(unavailable),
    })
}

/// Puts a server's key in the system keychain. None removes it.
pub fn set_key(url: &str, key: Option<&str>) -> Result<()> {
    let key = key.map(validate).transpose()?;
    block_in_place(|| {
        let entry = entry(url)?;
        match key.map_or_else(|| entry.delete_credential(), |key| entry.set_password(&key)) {
            Err(keyring::Error::NoEntry) => Ok(()),
            outcome => outcome.map_err(unavailable),
        }
    })
}

pub fn has_key(url: &str) -> Result<bool> {
    Ok(stored_key(url)?.is_some())
}

pub(super) fn find(source: &KeySource, url: &str) -> Result<Option<String>> {
    let key = match source {
        KeySource::None => return Ok(None),
        KeySource::Keychain => stored_key(url)?.ok_or_else(|| {
            input_error!("the keychain has no key for this server. Save one first.", "钥匙串中没有该服务器的密钥，请先保存。")
        })?,
        // The message does not repeat the variable's name, because people paste the key itself there.
        KeySource::Environment { variable } => std::env::var(variable.trim()).map_err(|_| {
            input_error!(
                "the key's environment variable is not set. Give the variable's name, not the key, and set it before starting Errata.",
                "密钥的环境变量未设置。请填写变量名而不是密钥本身，并在启动 Errata 之前设置它。"
            )
        })?,
    };
    validate(&key).map(Some)
}

fn validate(key: &str) -> Result<String> {
    let key = key.trim();
    if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(input_error!(
            "the key is empty, or has spaces or characters that no key has. Copy it again.",
            "密钥为空，或含有空格等不应出现的字符，请重新复制。"
        ));
    }
    Ok(key.to_owned())
}
