//! The parser of a chat completion's body: its text, and whether it ended in a way that leaves a usable answer.

use serde_json::Value;

use super::faults::shorten;
use super::task::Reply;
use super::{Tokens, non_blank, thinking};
use crate::base::error::{Error, input_error};

/// What servers call a normal end: OpenAI and most others, Together, TGI, and relays of Claude.
const NORMAL_ENDS: [&str; 5] = ["stop", "eos", "eos_token", "stop_sequence", "end_turn"];
const TOKEN_LIMIT_ENDS: [&str; 3] = ["length", "model_length", "max_tokens"];
const REASONING_FIELDS: [&str; 2] = ["reasoning", "reasoning_content"];
const REASONING_PARTS: [&str; 2] = ["reasoning", "thinking"];

pub(super) fn read(json: &Value) -> Reply {
    let choice = &json["choices"][0];
    let usage = &json["usage"];
    let text = match &choice["message"]["content"] {
        Value::Array(parts) => {
            Some(parts.iter().filter(|part| !is_reasoning(part)).filter_map(|part| part["text"].as_str()).collect())
        }
        content => content.as_str().map(str::to_owned),
    };
    let end = finish_reason(choice);
    let cut_off = end.as_deref().is_some_and(|end| TOKEN_LIMIT_ENDS.contains(&end));
    let problem = match end {
        Some(end) if !cut_off && !NORMAL_ENDS.contains(&end.as_str()) => Some(ended_early(&end)),
        _ => missing_answer(&choice["message"], text.as_deref(), cut_off),
    };
    let record = [("finish_reason", &choice["finish_reason"]), ("usage", usage)];
    let record = record.into_iter().filter(|(_, value)| !value.is_null());
    let count = |name| usage[name].as_u64().unwrap_or(0);
    Reply {
        text: text.unwrap_or_default(),
        problem,
        cut_off,
        tokens: Tokens { prompt: count("prompt_tokens"), completion: count("completion_tokens") },
        record: record.map(|(name, value)| (name.into(), value.clone())).collect(),
        ..Reply::default()
    }
}

/// The finish reason, in lower case. None if there is none, as with many small servers.
fn finish_reason(choice: &Value) -> Option<String> {
    match &choice["finish_reason"] {
        Value::Null => None,
        Value::String(reason) => non_blank(Some(reason)).map(str::to_lowercase),
        other => Some(other.to_string()),
    }
}

fn is_reasoning(part: &Value) -> bool {
    REASONING_PARTS.iter().any(|kind| part["type"] == *kind)
}

fn ended_early(reason: &str) -> Error {
    let reason = shorten(reason);
    input_error!(
        "the reply did not end normally (the server gave the reason `{reason}`).",
        "回复没有正常结束（服务器给出的原因是 `{reason}`）。"
    )
}

pub(super) fn cut_off_before_answer() -> Error {
    input_error!(
        "the reply was cut off before its answer ended. Raise max_tokens, or lower the reasoning effort.",
        "回复在答案结束前被截断。请调高 max_tokens，或降低推理强度。"
    )
}

/// Why the message holds no answer. An empty text with no refusal or reasoning is an answer, as the image may be blank.
fn missing_answer(message: &Value, text: Option<&str>, cut_off: bool) -> Option<Error> {
    let written = text.unwrap_or_default();
    if thinking::is_unfinished(written) {
        return Some(cut_off_before_answer());
    }
    if !thinking::strip(written).trim().is_empty() {
        return None;
    }
    if let Some(said) = non_blank(message["refusal"].as_str()).map(shorten) {
        return Some(input_error!(
            "the model declined (the server said: {said}).",
            "模型拒绝回答（服务器返回：{said}）。"
        ));
    }
    if cut_off {
        return Some(cut_off_before_answer());
    }
    let has_reasoning = REASONING_FIELDS.iter().any(|field| non_blank(message[field].as_str()).is_some())
        || message["content"].as_array().is_some_and(|parts| parts.iter().any(is_reasoning))
        || thinking::is_all_reasoning(written);
    if has_reasoning {
        return Some(input_error!(
            "the reply has reasoning, and no answer. Check the server's reasoning parser, or turn reasoning off.",
            "回复只有推理过程，没有答案。请检查服务器的推理解析设置，或关闭推理。"
        ));
    }
    text.is_none().then(|| input_error!("the reply has no content.", "回复没有内容。"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reply(message: Value, finish_reason: Value) -> Reply {
        read(&json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
    }

    #[test]
    fn a_normal_end_or_the_token_limit_gives_an_answer() {
        for end in [json!("stop"), json!("STOP"), json!("eos_token"), json!("length"), json!(""), Value::Null] {
            assert!(reply(json!({"content": "one"}), end.clone()).problem.is_none(), "{end}");
        }
    }

    #[test]
    fn any_other_end_is_a_failure_that_names_it() {
        for end in ["abort", "content_filter", "sensitive", "tool_calls", "insufficient_system_resource"] {
            let problem = reply(json!({"content": "half of the ans"}), json!(end)).problem.unwrap();
            assert!(problem.to_string().contains(end), "{problem}");
        }
    }

    #[test]
    fn reasoning_alone_is_a_failure() {
        for message in [
            json!({"content": "", "reasoning": "It says one."}),
            json!({"content": "\n", "reasoning_content": "It says one."}),
            json!({"content": "<thought>It says one.</thought>"}),
            json!({"content": [{"type": "thinking", "text": "It says one."}]}),
        ] {
            let problem = reply(message.clone(), json!("stop")).problem;
            assert!(problem.is_some_and(|problem| problem.to_string().contains("has reasoning")), "{message}");
        }
    }

    #[test]
    fn an_empty_answer_by_itself_is_an_answer() {
        assert!(reply(json!({"content": "", "reasoning": ""}), json!("stop")).problem.is_none());
    }

    #[test]
    fn no_answer_is_left_by_the_token_limit_within_reasoning() {
        for content in ["", "<think>still going", "<thought>done</thought>"] {
            assert!(reply(json!({"content": content}), json!("length")).problem.is_some(), "{content}");
        }
    }
}
