//! The delay that a server asks for before a retry, read from a `Retry-After` header or from the body of its refusal.

use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use regex::Regex;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use super::faults::pattern;

/// As in `try again in 1m2.5s`, `retry after 20 seconds`, `"retryDelay": "26s"`, `"retry_after": 3` and `请 20 秒后重试`.
static DELAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"(?:(?:again|retry) (?:in|after) |retry_?(?:delay|after)(?:_seconds)?\\?":\s*\\?"?)((?:[0-9.]+ ?[a-z]* ?)+)"#,
        r"|([0-9.]+ ?(?:毫秒|秒|分钟|小时))钟?之?后",
    ))
});
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9]+(?:\.[0-9]+)?) ?(ms|milli|毫|m|分|h|小|d)?"));

/// None if the server names no delay, or a delay of zero.
pub(super) fn requested(headers: &HeaderMap, body: &str) -> Option<Duration> {
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let precise = header("retry-after-ms").and_then(|written| seconds(written.parse::<f64>().ok()? / 1000.0));
    let standard = header(RETRY_AFTER.as_str()).and_then(|written| match written.parse() {
        Ok(number) => seconds(number),
        Err(_) => httpdate::parse_http_date(written).ok()?.duration_since(SystemTime::now()).ok(),
    });
    precise.or(standard).or_else(|| in_body(body))
}

fn seconds(number: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(number).ok().filter(|delay| !delay.is_zero())
}

fn in_body(body: &str) -> Option<Duration> {
    let found = DELAY.captures(body)?;
    let written = found.get(1).or(found.get(2))?.as_str().to_lowercase();
    let amounts = AMOUNT.captures_iter(&written).map(|amount| {
        let unit = match amount.get(2).map(|unit| unit.as_str()) {
            Some("ms" | "milli" | "毫") => 0.001,
            Some("m" | "分") => 60.0,
            Some("h" | "小") => 3600.0,
            Some("d") => 86400.0,
            _ => 1.0,
        };
        amount[1].parse().unwrap_or(0.0) * unit
    });
    seconds(amounts.sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn from_headers(headers: &[(&'static str, &str)]) -> Option<Duration> {
        let header = |(name, value): &(&str, &str)| (name.parse().unwrap(), value.parse().unwrap());
        requested(&headers.iter().map(header).collect(), "")
    }

    #[test]
    fn the_header_in_milliseconds_comes_before_the_one_in_seconds() {
        assert_eq!(from_headers(&[("retry-after", "1.5")]), Some(Duration::from_millis(1500)));
        assert_eq!(from_headers(&[("retry-after", "1"), ("retry-after-ms", "250")]), Some(Duration::from_millis(250)));
    }

    #[test]
    fn a_date_is_a_delay_until_it_has_passed() {
        assert!(from_headers(&[("retry-after", "Fri, 01 Jan 2100 00:00:00 GMT")]).unwrap().as_secs() > 86400);
        for written in ["Wed, 21 Oct 2015 07:28:00 GMT", "0", "-1", "soon"] {
            assert_eq!(from_headers(&[("retry-after", written)]), None, "{written}");
        }
    }

    #[test]
    fn the_body_names_a_delay_in_words_or_in_a_field() {
        for (body, milliseconds) in [
            ("Please try again in 1m2.5s. Visit us.", 62_500),
            ("Please try again in 250ms.", 250),
            ("Please retry after 20 seconds.", 20_000),
            ("Retry in 2 minutes", 120_000),
            (r#"{"details": [{"retryDelay": "26s"}]}"#, 26_000),
            (r#"{"raw": "{\"retryDelay\": \"7s\"}"}"#, 7_000),
            (r#"{"retry_after": 3}"#, 3_000),
            ("请求过于频繁，请 20 秒后重试", 20_000),
        ] {
            assert_eq!(in_body(body), Some(Duration::from_millis(milliseconds)), "{body}");
        }
        assert_eq!(in_body("Limit 30000. Try again later."), None);
    }
}
