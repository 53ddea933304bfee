//! Errata's default fields of a request, and finding which of them a server's refusal is about.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::faults::{ErrorBody, pattern};
use super::task::Question;
use crate::base::message::{Localised, localised};

const MAX_TOKENS: u32 = 4096;
/// The one default that is a field of each image, and not of the request itself.
pub(super) const IMAGE_DETAIL: &str = "detail";

pub(super) type Names = BTreeSet<String>;

/// The default fields for a question. A null leaves that field out.
pub(super) fn for_question(question: &Question) -> Map<String, Value> {
    let mut fields = Map::from_iter([("temperature".into(), json!(0.0)), ("max_tokens".into(), json!(MAX_TOKENS))]);
    fields.extend(question.parameters.clone());
    fields
}

/// The defaults, among those that were `sent`, which the server's error names.
pub(super) fn named_in(error_body: &ErrorBody, sent: Names) -> Names {
    if let Some(name) = error_body.parameter.as_ref().filter(|name| sent.contains(*name)) {
        return Names::from([name.clone()]);
    }
    let is_named = |name: &String| {
        let words = match name.as_str() {
            "max_tokens" => r"max[_ ]?(new|output|completion)?[_ ]?tokens|(in|for) the (completion|output)",
            name => name,
        };
        pattern(&format!(r"(^|[^a-z_])({words})($|[^a-z_])")).is_match(&error_body.words)
    };
    sent.into_iter().filter(is_named).collect()
}

pub(super) fn left_out_notice(name: &str) -> Localised {
    localised!(
        "The model refuses Errata's default for `{name}`, so that was left out, and the server's own applies.",
        "模型不接受 Errata 默认的 `{name}`，因此未发送该字段，改用服务器自己的默认值。"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(body: Value) -> Vec<String> {
        let sent = ["temperature", "max_tokens", "top_k", IMAGE_DETAIL].map(str::to_owned);
        named_in(&ErrorBody::read(&body.to_string()), sent.into()).into_iter().collect()
    }

    #[test]
    fn a_default_is_named_by_its_field_or_in_words() {
        assert_eq!(named(json!({"error": {"message": "not with top_k", "param": "temperature"}})), ["temperature"]);
        assert_eq!(named(json!({"message": "参数top_k不合法"})), ["top_k"]);
        assert_eq!(named(json!({"message": "You asked for 4500 (404 sent, 4096 in the completion)"})), ["max_tokens"]);
        assert_eq!(named(json!({"error": "`max_new_tokens` must be <= 1024"})), ["max_tokens"]);
    }

    #[test]
    fn the_request_that_a_server_echoes_names_nothing() {
        let echo = json!({"loc": ["body", "top_k"], "msg": "not permitted", "input": {"text": "temperature"}});
        assert_eq!(named(json!({"detail": [echo]})), ["top_k"]);
    }
}
