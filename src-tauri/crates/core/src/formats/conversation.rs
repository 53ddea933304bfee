//! Conversations whose last answer is the label, in the forms that training frameworks use.

use serde_json::{Value, json};

use super::columns::key_named;
use super::reading::Entry;
use crate::base::error::{Result, input_error};
use crate::files::values::{Row, take, text, wrong_type};
use crate::model::{Fields, Prediction};

pub(crate) const IMAGE_TAG: &str = "<image>";
pub(super) const COLUMNS: [&str; 3] = ["messages", "conversations", "conversation"];
/// The columns in which LLaMA-Factory gets its own copy of a preference pair, so that ms-swift can read the same row.
pub(super) const PAIR_COLUMNS: [&str; 3] = ["pair_messages", "pair_chosen", "pair_rejected"];
/// The name of the run that the wrong answers of preference rows are imported as.
const REJECTED: &str = "rejected";

pub(crate) fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

pub(super) fn question(prompt: &str) -> Value {
    message("user", &format!("{IMAGE_TAG}{prompt}"))
}

/// Whether the row has a conversation.
pub(super) fn is_in(row: &Row) -> bool {
    COLUMNS.iter().any(|column| key_named(row, column).is_some())
}

/// The text of a value that is a text, a message, or a list of either.
pub(super) fn text_of(column: &str, value: Value) -> Result<String> {
    match value {
        Value::Object(mut fields) => match ["content", "value", "text"].iter().find_map(|key| take(&mut fields, key)) {
            Some(content) => text_of(column, content),
            None if fields.get("type").and_then(Value::as_str).is_some_and(|part| part.starts_with("image")) => {
                Ok(IMAGE_TAG.into())
            }
            None => Err(wrong_type(column, &fields.into())),
        },
        Value::Array(parts) => {
            text(column, parts.into_iter().map(|part| text_of(column, part)).collect::<Result<String>>()?.into())
        }
        other => text(column, other),
    }
}

/// One turn as a `message`. None if it has no content yet.
fn turn(written: Value) -> Result<Option<Value>> {
    let Value::Object(mut fields) = written else { return Err(wrong_type("messages", &written)) };
    let role = take(&mut fields, "role").or_else(|| take(&mut fields, "from")).ok_or_else(|| {
        input_error!(
            "a message has neither `role` nor `from`. Correct the line.",
            "有消息既没有 `role` 也没有 `from`，请修正该行。"
        )
    })?;
    let role = text("role", role)?.trim().to_lowercase();
    let role = match role.as_str() {
        "human" => "user",
        "gpt" => "assistant",
        other => other,
    };
    let content = take(&mut fields, "content").or_else(|| take(&mut fields, "value"));
    content.map(|content| Ok(message(role, &text_of("content", content)?))).transpose()
}

/// Moves a row's conversation into the entry. The label is the assistant's closing message, or else the `chosen`
/// answer.
pub(super) fn read(row: &mut Row, entry: &mut Entry) -> Result<()> {
    let turns = match COLUMNS.iter().find_map(|column| take(row, column)) {
        Some(Value::Array(turns)) => turns,
        Some(other) => return Err(wrong_type("messages", &other)),
        None => {
            return Err(input_error!(
                "the row has no `messages` or `conversations`. Correct the line.",
                "该行没有 `messages` 或 `conversations`，请修正该行。"
            ));
        }
    };
    let mut messages: Vec<Value> =
        turns.into_iter().filter_map(|each| turn(each).transpose()).collect::<Result<_>>()?;
    let answer = messages.pop_if(|last| last["role"] == "assistant").or_else(|| take(row, "chosen"));
    entry.label = answer.map(|answer| text_of("chosen", answer)).transpose()?;
    entry.messages = Some(messages);
    row.retain(|key, _| !PAIR_COLUMNS.contains(&key.as_str()));
    read_pair(row, entry)
}

/// Moves a preference row's prompt and wrong answer into the entry.
pub(super) fn read_pair(row: &mut Row, entry: &mut Entry) -> Result<()> {
    if entry.messages.is_none() {
        let prompt = take(row, "prompt").map(|prompt| text_of("prompt", prompt)).transpose()?;
        entry.messages = prompt.map(|prompt| vec![question(&prompt.replace(IMAGE_TAG, ""))]);
    }
    if let Some(rejected) = take(row, "rejected_response").or_else(|| take(row, REJECTED)) {
        let text = text_of(REJECTED, rejected)?;
        let prediction = Prediction { text, image: None, regions: Vec::new(), fields: Fields::default() };
        entry.predictions.insert(REJECTED.into(), prediction);
    }
    Ok(())
}
