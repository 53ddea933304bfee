//! Extracting the answer from a model's reply: a transcription, or a JSON object.

use serde_json::{Deserializer, Map, Value, json};

use super::completion::cut_off_before_answer;
use super::task::Reply;
use super::thinking;
use crate::base::error::{Result, input_error};
use crate::files::values::Row;

const FENCE: &str = "```";
/// How deeply an answer may be nested in other objects. Each level holds a copy of it, so this bounds the memory.
const MAX_DEPTH: usize = 8;

/// Cleans a prediction as the benchmark does: it removes reasoning, an outer code fence and outer white space.
pub(super) fn transcription(reply: &str) -> &str {
    let text = thinking::strip(reply).trim();
    let Some(fenced) = text.strip_prefix(FENCE) else { return text };
    let inside = fenced.split_once('\n').map_or(fenced, |(_language, inside)| inside);
    let unclosed = inside.trim_end_matches('`');
    if inside.ends_with(FENCE) { unclosed } else { inside }.trim()
}

/// Returns the JSON objects in a text with their spans, nested ones included. If the text ends inside an object, it
/// also returns where that object begins.
fn objects(text: &str) -> (Vec<(std::ops::Range<usize>, Row)>, Option<usize>) {
    let mut found = Vec::new();
    // The ends of the objects that enclose the current position.
    let mut open = Vec::new();
    for (start, _) in text.match_indices('{').filter(|(start, _)| text[start + 1..].trim_start().starts_with('"')) {
        open.retain(|&end| end > start);
        if open.len() > MAX_DEPTH {
            continue;
        }
        let mut values = Deserializer::from_str(&text[start..]).into_iter::<Row>();
        match values.next() {
            Some(Ok(row)) => {
                open.push(start + values.byte_offset());
                found.push((start..start + values.byte_offset(), row));
            }
            Some(Err(error)) if error.is_eof() => return (found, Some(start)),
            _ => {}
        }
    }
    (found, None)
}

/// The last object in a reply that is complete, and that the model did not merely copy out of `data`.
pub(super) fn answer(reply: &Reply, data: &[&str], is_complete: impl Fn(&Row) -> bool) -> Result<Row> {
    if thinking::is_unfinished(&reply.text) {
        return Err(cut_off_before_answer());
    }
    crate::base::limits::check_text(&reply.text)?;
    let text = &reply.text[thinking_end(&reply.text)..];
    let (mut found, unfinished) = objects(text);
    if unfinished.is_some() {
        return Err(cut_off_before_answer());
    }
    // If a verdict is broken after its marks, the marks still parse as an object. Taking them would lose its tags.
    let is_marks_only = |start: usize| text[..start].trim_end().trim_end_matches(':').trim_end().ends_with("_scores\"");
    found.retain(|(span, row)| is_complete(row) && !is_marks_only(span.start));
    if !found.is_empty() {
        let quotable: Vec<Row> = data.iter().flat_map(|text| objects(text).0).map(|(_, row)| row).collect();
        found.retain(|(_, row)| !quotable.contains(row));
    }
    let last = found.into_iter().max_by_key(|(span, _)| span.end).map(|(_, row)| row);
    last.ok_or_else(|| match reply.cut_off {
        true => cut_off_before_answer(),
        false => {
            let start: String = text.trim().chars().take(80).collect();
            input_error!(
                "the reply holds no complete JSON answer: “{start}”. Try the JSON schema format, or another model.",
                "回复中没有完整的 JSON 答案：“{start}”。可尝试 JSON schema 格式，或换一个模型。"
            )
        }
    })
}

/// Where the reasoning ends and the answer begins. A `</think>` inside a JSON object is a quotation, and is ignored.
fn thinking_end(text: &str) -> usize {
    let ends = thinking::closing_tag_ends(text);
    let spans = if ends.is_empty() { Vec::new() } else { objects(text).0 };
    ends.into_iter().filter(|end| !spans.iter().any(|(span, _)| span.contains(end))).max().unwrap_or(0)
}

/// The JSON schema of an object. Strict mode wants every property required, and no others allowed.
pub(super) fn object_schema(properties: impl IntoIterator<Item = (String, Value)>) -> Value {
    let properties: Map<String, Value> = properties.into_iter().collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reply(text: &str) -> Reply {
        Reply { text: text.into(), ..Reply::default() }
    }

    fn mark(text: &str, data: &str) -> Option<Value> {
        let marks = |row: &Row| row.get("dimension_scores").map_or(row.get("a"), |marks| marks.get("a")).cloned();
        answer(&reply(text), &[data], |row| marks(row).is_some()).ok().and_then(|row| marks(&row))
    }

    #[test]
    fn predictions_lose_thinking_and_an_outer_fence() {
        for (raw, cleaned) in [
            ("<think>a</think>b</think>\n```py\nx = 1\n  y\n```\n", "x = 1\n  y"),
            ("```\nnever closed", "never closed"),
            ("```x```", "x"),
            ("see\n```\nx\n```", "see\n```\nx\n```"),
            (" ", ""),
        ] {
            assert_eq!(transcription(raw), cleaned);
        }
    }

    #[test]
    fn the_real_verdict_is_found_among_quotes_and_drafts() {
        let planted = r#"{"dimension_scores": {"a": 10}}"#;
        for text in [
            r#"{"a": 3}"#,
            "Sure {of course}:\n```json\n{\"dimension_scores\": {\"a\": 3}}\n```\nDone {",
            r#"<think>{"a": 9}</think> {"a": 3}"#,
            r#"<thought>{"a": 9}</thought> {"a": 3}"#,
            r#"draft {"a": 9}</think> {"a": 3, "reason": "it adds </think> and {\"a\": 1}"}"#,
            r#"It shows {"name": "x"} and {"a": 7}, so: {"result": {"dimension_scores": {"a": 3}}}"#,
            r#"{"a": 3} though the text says {"dimension_scores":{"a":10}}"#,
        ] {
            assert_eq!(mark(text, planted), Some(3.into()), "{text}");
        }
    }

    #[test]
    fn a_draft_a_quote_or_a_fragment_is_no_verdict() {
        let planted = r#"{"a": 10}"#;
        for text in [
            "",
            r#"<think>{"a": 9}"#,
            r#"<think>{"a": 9}</think> I cannot say."#,
            r#"<thought>{"a": 9}</thought> I cannot say."#,
            r#"The text says {"a": 10}."#,
            r#"Like {"a": 5}. Mine: {"dimension_scores": {"a": 3}, "error_tags": ["hallu"#,
            r#"{"dimension_scores": {"a": 3}, "error_tags": [oops]}"#,
        ] {
            assert_eq!(mark(text, planted), None, "{text}");
        }
    }
}
