//! The headers of a job's requests: the key, and those that the person added.

use std::sync::LazyLock;

use regex::Regex;
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};

use super::faults::pattern;
use super::{KeySource, Server, keys};
use crate::base::error::{Result, input_error};

const KEY: &str = "{key}";
/// A shorter key is a dummy such as `EMPTY` or `ollama`. It is not redacted, since a reply may have it as a word.
const MIN_SECRET_LENGTH: usize = 8;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{key\}|\{env:([^}]*)\}"));
static CREDENTIAL_NAME: LazyLock<Regex> = LazyLock::new(|| pattern("key|token|secret|auth|cookie|password"));

pub(super) struct Headers {
    pub map: HeaderMap,
    secrets: Vec<String>,
}

impl Headers {
    pub fn new(server: &Server) -> Result<Self> {
        let key = keys::find(&server.key, &server.url)?;
        let mut headers = Self { map: HeaderMap::new(), secrets: Vec::from_iter(key.clone()) };
        headers.map.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        let lines = server.headers.iter().filter(|line| !line.trim().is_empty());
        if key.is_some() && !server.headers.iter().any(|line| line.contains(KEY)) {
            headers.add(&format!("{AUTHORIZATION}: Bearer {KEY}"), key.as_deref())?;
        }
        for line in lines {
            headers.add(line, key.as_deref())?;
        }
        Ok(headers)
    }

    /// The text with every key redacted, since a server may repeat one in its reply.
    pub fn without_secrets(&self, text: String) -> String {
        let secrets = self.secrets.iter().filter(|secret| secret.len() >= MIN_SECRET_LENGTH);
        secrets.fold(text, |text, secret| text.replace(secret, "[key]").replace(&secret.replace('/', "\\/"), "[key]"))
    }

    fn add(&mut self, line: &str, key: Option<&str>) -> Result<()> {
        // The line is never repeated in a message, since it may hold a key.
        let malformed =
            || input_error!("write each header as `Name: value`.", "请按 `名称: 值` 的格式填写每个请求头。");
        let (name, written) = line.split_once(':').ok_or_else(malformed)?;
        let name: HeaderName = name.trim().parse().map_err(|_| malformed())?;
        if CREDENTIAL_NAME.is_match(name.as_str()) && !PLACEHOLDER.is_match(written) {
            return Err(input_error!(
                "the header `{name}` holds a key, and headers are saved in your settings. Write {KEY} for the job's key, or {{env:NAME}} for an environment variable.",
                "请求头 `{name}` 含有密钥，而请求头会保存在设置中。请用 {KEY} 代表该任务的密钥，或用 {{env:NAME}} 代表环境变量。"
            ));
        }
        let mut value = written.trim().to_owned();
        for placeholder in PLACEHOLDER.captures_iter(written) {
            let secret = match placeholder.get(1) {
                Some(variable) => keys::find(&KeySource::Environment { variable: variable.as_str().into() }, "")?,
                None => key.map(str::to_owned),
            };
            let secret = secret.ok_or_else(|| {
                input_error!(
                    "the header `{name}` has {KEY}, and the job has no key. Say where the key is.",
                    "请求头 `{name}` 使用了 {KEY}，但该任务没有密钥。请指定密钥的来源。"
                )
            })?;
            value = value.replace(&placeholder[0], &secret);
            self.secrets.push(secret);
        }
        self.map.insert(name, value.parse().map_err(|_| malformed())?);
        Ok(())
    }
}
