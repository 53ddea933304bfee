//! Classifying a failed request: whether to try again, slow down, skip the sample or stop the job.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use serde_json::Value;

use crate::base::error::{Error, input_error};

/// A longer delay than this usually means that a daily quota is used up, so the job stops.
const MAX_WAIT: Duration = Duration::from_secs(600);

/// OpenRouter sends this with status 402 while too much is being spent at once. It is temporary.
const IN_FLIGHT: &str = "in_flight_budget";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RetryPolicy {
    /// The problem is with this one reply, so the question is sent again at once.
    Retry,
    /// The server is overloaded, and may have said for how long.
    SlowDown(Option<Duration>),
    /// A rate limit was reached. The server may have said how long to wait.
    RateLimit(Option<Duration>),
    /// Nothing answers at the address.
    Reconnect,
    /// No attempt at this sample can succeed.
    Skip,
    /// No request can succeed.
    Stop,
}

/// A failed request, with what to do about it.
#[derive(Debug)]
pub(super) struct Fault {
    pub policy: RetryPolicy,
    pub error: Error,
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        RetryPolicy::Skip.for_error(error)
    }
}

impl RetryPolicy {
    pub fn for_error(self, error: Error) -> Fault {
        Fault { policy: self, error }
    }

    pub fn is_busy(self) -> bool {
        matches!(self, Self::SlowDown(_) | Self::RateLimit(_))
    }
}

/// Compiles a case-insensitive pattern.
pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){source}")).expect("the pattern is valid")
}

static NO_QUOTA: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "insufficient.{0,12}(quota|balance|credit|fund)|balance is (insufficient|too low)|arrearage|余额不足|欠费|额度已?(不足|用[尽完])",
    )
});
static TOO_OFTEN: LazyLock<Regex> =
    LazyLock::new(|| pattern("rate.?limit|too many requests|in_flight_budget|[rt]pm limit|频繁|限流|频率"));
/// Alibaba's services give their per-minute limit on tokens the code of a spent quota, with these words.
static PER_MINUTE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"token-limit|^allocated quota|per.?min|\b[rt]pm\b|throttling|每分钟"));
/// One request that is larger than the whole allowance of a minute.
static TOO_LARGE: LazyLock<Regex> = LazyLock::new(|| pattern("request too large"));
static BAD_KEY: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(invalid|incorrect|valid).api.?key|api.?key.(is.)?(not valid|invalid)|令牌.{0,6}(无效|过期)")
});
static NO_MODEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"model.{0,120}(not.found|not.exist)|(unknown|invalid|no such|not a valid).model|模型.{0,60}(不存在|无可用渠道)",
    )
});
static BAD_REQUEST: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "unsupported.(parameter|value)|(unrecognized|unknown).(request argument|parameter)|image input is not supported|not a multimodal|not support (image|vision|multimodal)",
    )
});
static THIS_CONTENT: LazyLock<Regex> =
    LazyLock::new(|| pattern("moderation|guardrail|flagged|content.(policy|filter)|敏感"));

/// The parsed body of a server's error.
pub(super) struct ErrorBody {
    /// The message to show to people.
    reason: String,
    /// Every text in the body, to match patterns against. It leaves out the request, which some servers echo.
    pub words: String,
    /// The field of the request that it blames.
    pub parameter: Option<String>,
}

impl ErrorBody {
    /// Looks for the message in several places, because servers differ in where they put it.
    pub fn read(body: &str) -> Self {
        let Ok(json) = serde_json::from_str::<Value>(body) else {
            return Self { reason: shorten(body), words: body.to_owned(), parameter: None };
        };
        let json = json.get(0).unwrap_or(&json);
        let first_of = |places: &[&str]| places.iter().find_map(|place| json.pointer(place)?.as_str());
        let said = first_of(&["/error/message", "/error", "/message", "/detail", "/msg"]);
        let upstream = first_of(&["/error/metadata/raw"]).unwrap_or_default();
        Self {
            reason: shorten(&format!("{} {upstream}", said.unwrap_or(body))),
            words: said.into_iter().chain(texts_in(json)).collect::<Vec<_>>().join(" "),
            parameter: first_of(&["/error/param", "/param"]).map(str::to_owned),
        }
    }

    /// Whether it is about how the request was made, and not about the account, the load or the address.
    pub fn is_about_the_request(&self, status: u16) -> bool {
        (matches!(status, 400 | 422) && !TOO_OFTEN.is_match(&self.words)) || BAD_REQUEST.is_match(&self.words)
    }
}

fn texts_in(json: &Value) -> Vec<&str> {
    match json {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(fields) => {
            fields.iter().filter(|(name, _)| *name != "input").flat_map(|(_, value)| texts_in(value)).collect()
        }
        _ => Vec::new(),
    }
}

/// Makes a server's text one line of at most 400 characters.
pub(super) fn shorten(said: &str) -> String {
    said.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(400).collect()
}

/// Classifies a refusal. Its text takes precedence over its status, which relays and hosted services use loosely.
pub(super) fn refusal(status: u16, error_body: &ErrorBody, wait: Option<Duration>) -> Fault {
    let said = format!("{status} {}", error_body.reason).trim_end().to_owned();
    let says = |pattern: &Regex| pattern.is_match(&error_body.words);
    let server_said = || input_error!("the server said: {said}", "服务器返回：{said}");
    let is_temporary = error_body.words.contains(IN_FLIGHT) || (status == 429 && (wait.is_some() || says(&PER_MINUTE)));
    let (policy, error) = if (status == 402 || says(&NO_QUOTA)) && !is_temporary {
        (
            RetryPolicy::Stop,
            input_error!(
                "the account has no quota left (the server said: {said}).",
                "账户额度已用尽（服务器返回：{said}）。"
            ),
        )
    } else if status == 413 || says(&TOO_LARGE) {
        (RetryPolicy::Skip, server_said())
    } else if wait.is_some_and(|wait| wait > MAX_WAIT) {
        let minutes = wait.unwrap_or_default().as_secs().div_ceil(60);
        let error = input_error!(
            "the server asks to wait {minutes} minutes (it said: {said}). Run the job again then.",
            "服务器要求等待 {minutes} 分钟（返回：{said}），请届时重新运行。"
        );
        (RetryPolicy::Stop, error)
    } else if status == 429 || (!matches!(status, 401 | 422) && says(&TOO_OFTEN)) {
        (
            RetryPolicy::RateLimit(wait),
            input_error!("the server limits the rate (it said: {said}).", "服务器限制了请求频率（返回：{said}）。"),
        )
    } else if says(&NO_MODEL) {
        let error = input_error!(
            "the server does not have this model (it said: {said}). Check the model's name.",
            "服务器上没有这个模型（返回：{said}），请检查模型名。"
        );
        (RetryPolicy::Stop, error)
    } else if matches!(status, 401 | 407) || (status == 403 && !says(&THIS_CONTENT)) || says(&BAD_KEY) {
        let error = input_error!(
            "the server refused access (it said: {said}). Check the key.",
            "服务器拒绝了访问（返回：{said}），请检查密钥。"
        );
        (RetryPolicy::Stop, error)
    } else if matches!(status, 300..=399 | 404 | 405) {
        let error = input_error!(
            "there is no such model or endpoint at this address (the server said: {said}). Check both.",
            "该地址上没有这个模型或接口（服务器返回：{said}），请检查两者。"
        );
        (RetryPolicy::Stop, error)
    } else if says(&BAD_REQUEST) {
        let error = input_error!(
            "the model cannot take this request (the server said: {said}). Change the parameter or the model.",
            "模型无法接受该请求（服务器返回：{said}），请修改参数或更换模型。"
        );
        (RetryPolicy::Stop, error)
    } else {
        let policy = match status {
            408 | 500.. => RetryPolicy::SlowDown(wait),
            400 | 415 | 422 => RetryPolicy::Skip,
            _ => RetryPolicy::Retry,
        };
        (policy, server_said())
    };
    policy.for_error(error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_takes_precedence_over_the_status() {
        let slow = RetryPolicy::RateLimit(None);
        for (status, body, policy) in [
            (429, r#"{"error": {"message": "slow down"}}"#, slow),
            (403, r#"{"message": "\u8bbf\u95ee\u8fc7\u4e8e\u9891\u7e41"}"#, slow),
            (502, "<html>Bad Gateway</html>", RetryPolicy::SlowDown(None)),
            (429, r#"{"error": {"message": "Check your plan", "code": "insufficient_quota"}}"#, RetryPolicy::Stop),
            (429, r#"{"error": {"code": "1113", "message": "余额不足，请充值"}}"#, RetryPolicy::Stop),
            (402, "", RetryPolicy::Stop),
            (402, r#"{"error": {"metadata": {"limit_source": "openrouter_in_flight_budget"}}}"#, slow),
            (401, "", RetryPolicy::Stop),
            (403, "Forbidden", RetryPolicy::Stop),
            (400, r#"[{"error": {"message": "API key not valid."}}]"#, RetryPolicy::Stop),
            (400, r#"{"error": {"message": "x/y is not a valid model ID"}}"#, RetryPolicy::Stop),
            (503, r#"{"error": {"message": "none", "code": "model_not_found"}}"#, RetryPolicy::Stop),
            (404, "404 page not found", RetryPolicy::Stop),
            (400, r#"{"error": {"message": "Unsupported parameter: 'max_tokens'"}}"#, RetryPolicy::Stop),
            (403, r#"{"error": {"message": "the input was flagged"}}"#, RetryPolicy::Retry),
            (400, r#"{"message": "This model's maximum context length is 4096"}"#, RetryPolicy::Skip),
            (422, r#"{"detail": [{"msg": "too long", "input": "a label about a rate limit"}]}"#, RetryPolicy::Skip),
            (413, r#"{"error": {"message": "over the limit", "code": "rate_limit_exceeded"}}"#, RetryPolicy::Skip),
            (429, r#"{"error": {"message": "Request too large: tokens per min"}}"#, RetryPolicy::Skip),
            (429, r#"{"error": {"message": "Allocated quota exceeded", "code": "insufficient_quota"}}"#, slow),
        ] {
            assert_eq!(refusal(status, &ErrorBody::read(body), None).policy, policy, "{status} {body}");
        }
    }

    #[test]
    fn a_quota_that_names_a_delay_is_temporary_unless_the_delay_is_long() {
        let policy = |seconds| refusal(429, &ErrorBody::read("insufficient_quota"), Some(seconds)).policy;
        let short = Duration::from_secs(30);
        let long = Duration::from_secs(86400);
        assert_eq!([policy(short), policy(long)], [RetryPolicy::RateLimit(Some(short)), RetryPolicy::Stop]);
    }
}
