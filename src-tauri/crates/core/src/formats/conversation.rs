//! Conversations whose last answer is the label, in the forms that training frameworks use.

use serde_json::{Value, json};

use super::columns::key_named;
use super::reading::Entry;
use crate::base::error::{Result, input_error};
use crate::files::values::{Row, take, take_text, text, wrong_type};
use crate::model::{Fields, Prediction};

pub(crate) const IMAGE_TAG: &str = "<image>";
pub(super) const COLUMNS: [&str; 3] = ["messages", "conversations", "conversation"];
/// The columns of a row that is one question and its answer: Alpaca's, and those that ms-swift also takes.
pub(super) const EXCHANGE_COLUMNS: [[&str; 2]; 2] = [["instruction", "output"], ["query", "response"]];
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

/// The two turns of `{"human": …, "assistant": …}`. Any other item of a conversation is one turn already.
fn turns_in(item: Value) -> Vec<Value> {
    match item.get("human") {
        Some(asked) => {
            vec![json!({"role": "user", "content": asked}), json!({"role": "assistant", "content": item["assistant"]})]
        }
        None => vec![item],
    }
}

/// Takes the turns of a row that is one question and its answer. None if the row is not.
fn take_exchange(row: &mut Row) -> Result<Option<Value>> {
    let Some([asked, answer]) = EXCHANGE_COLUMNS.into_iter().find(|[asked, _]| key_named(row, asked).is_some()) else {
        return Ok(None);
    };
    let parts = [take_text(row, &[asked])?, take_text(row, &["input"])?];
    let asked = Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join("\n");
    let system = take_text(row, &["system"])?.filter(|system| !system.is_empty());
    let turns = [
        system.map(|system| message("system", &system)),
        Some(if asked.contains(IMAGE_TAG) { message("user", &asked) } else { question(&asked) }),
        take_text(row, &[answer])?.map(|answer| message("assistant", &answer)),
    ];
    Ok(Some(turns.into_iter().flatten().collect()))
}

/// Moves a row's conversation into the entry. The label is the assistant's closing message, or else the `chosen`
/// answer. An answer that the row marks as wrong, with `"label": false`, is a prediction and no label.
pub(super) fn read(row: &mut Row, entry: &mut Entry) -> Result<()> {
    let written = match COLUMNS.iter().find_map(|column| take(row, column)) {
        None => take_exchange(row)?,
        found => found,
    };
    let turns = match written {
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
        turns.into_iter().flat_map(turns_in).filter_map(|each| turn(each).transpose()).collect::<Result<_>>()?;
    let answer = messages.pop_if(|last| last["role"] == "assistant").or_else(|| take(row, "chosen"));
    entry.label = answer.map(|answer| text_of("chosen", answer)).transpose()?;
    if let Some(&Value::Bool(is_right)) = row.get("label") {
        row.shift_remove("label");
        if let Some(wrong) = entry.label.take_if(|_| !is_right) {
            entry.predictions.insert(REJECTED.into(), prediction_of(wrong));
        }
    }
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
        entry.predictions.insert(REJECTED.into(), prediction_of(text_of(REJECTED, rejected)?));
    }
    Ok(())
}

fn prediction_of(text: String) -> Prediction {
    Prediction { text, image: None, regions: Vec::new(), fields: Fields::default() }
}
