//! Finding the answer in what a model wrote.

use serde_json::{Deserializer, Map, Value, json};

use super::completion::cut_off_before_answer;
use super::errand::Reply;
use super::thinking;
use crate::base::error::{Result, input_error};
use crate::files::values::Row;

const FENCE: &str = "```";
/// No answer lies within more objects than this, and each of them would hold a copy of it.
const DEEPEST_ANSWER: usize = 8;

/// As the benchmark cleans a prediction: no thinking, no outer fence, no outer white space.
pub(super) fn transcription(reply: &str) -> &str {
    let text = thinking::strip(reply).trim();
    let Some(fenced) = text.strip_prefix(FENCE) else { return text };
    let inside = fenced.split_once('\n').map_or(fenced, |(_language, inside)| inside);
    let unclosed = inside.trim_end_matches('`');
    if inside.ends_with(FENCE) { unclosed } else { inside }.trim()
}

/// The JSON objects in a text, nested ones too, each with where it ends; and where the first that the text cuts short
/// begins.
fn objects(text: &str) -> (Vec<(std::ops::Range<usize>, Row)>, Option<usize>) {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (start, _) in text.match_indices('{').filter(|(start, _)| text[start + 1..].trim_start().starts_with('"')) {
        open.retain(|&end| end > start);
        if open.len() > DEEPEST_ANSWER {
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

/// The last object in a reply that is whole, and that the model did not merely copy out of `data`.
pub(super) fn answer(reply: &Reply, data: &[&str], is_whole: impl Fn(&Row) -> bool) -> Result<Row> {
    if thinking::is_unfinished(&reply.text) {
        return Err(cut_off_before_answer());
    }
    crate::base::limits::check_text(&reply.text)?;
    let thoughts = thinking_end(&reply.text);
    let text = &reply.text[thoughts..];
    let (mut found, unfinished) = objects(text);
    if unfinished.is_some() {
        return Err(cut_off_before_answer());
    }
    // The marks alone, out of a verdict that is broken further on, would lose its tags.
    let is_a_part = |start: usize| text[..start].trim_end().trim_end_matches(':').trim_end().ends_with("_scores\"");
    found.retain(|(span, row)| is_whole(row) && !is_a_part(span.start));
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

/// Where the answer begins. A `</think>` that its reason quotes from a screenshot ends no thinking.
fn thinking_end(text: &str) -> usize {
    let ends = thinking::closing_tag_ends(text);
    let spans = if ends.is_empty() { Vec::new() } else { objects(text).0 };
    ends.into_iter().filter(|end| !spans.iter().any(|(span, _)| span.contains(end))).max().unwrap_or(0)
}

/// Strict mode wants every property required, and no others allowed.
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
