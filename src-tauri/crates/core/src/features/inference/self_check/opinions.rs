//! The schema and the parser of a checker's reply.

use serde_json::{Value, json};

use crate::base::error::{Result, input_error};
use crate::features::inference::replies;
use crate::features::inference::task::Reply;
use crate::features::training::{Element, NO_ERROR, check_errors};
use crate::files::values::{Row, take, take_name, take_text};
use crate::model::stored::CheckError;
use crate::model::{Decision, Opinion};

const DECISION: &str = "decision";

/// The JSON schema of a reply. The reason comes first, so that a model reasons before it decides.
pub(super) fn schema(element: Element) -> Value {
    let correction = if element == Element::Layout { json!("null") } else { json!(["string", "null"]) };
    replies::object_schema([
        ("reason".into(), json!({"type": "string"})),
        (DECISION.into(), json!({"type": "string", "enum": [Decision::Pass, Decision::Fail, Decision::Doubt]})),
        ("error".into(), json!({"type": "string", "enum": check_errors(element)})),
        ("correction".into(), json!({"type": correction})),
    ])
}

pub(super) fn read(reply: &Reply, element: Element, label: &str) -> Result<Opinion> {
    let mut row = replies::answer(reply, &[label], |row: &Row| take(&mut row.clone(), DECISION).is_some())?;
    let written = take_name(&mut row, &[DECISION])?.unwrap_or_default();
    let decision = serde_json::from_value(written.to_lowercase().into()).map_err(|_| {
        input_error!(
            "the reply's decision is `{written}`, not pass, fail or doubt.",
            "回复中的结论是 `{written}`，不是 pass、fail 或 doubt。"
        )
    })?;
    let reason = take_text(&mut row, &["reason"]).ok().flatten().unwrap_or_default();
    let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
    if decision == Decision::Pass {
        return Ok(Opinion { decision, error: None, reason, correction: None });
    }
    let error = take_name(&mut row, &["error"]).ok().flatten().map(|name| name.to_lowercase().replace([' ', '-'], "_"));
    let error = error.filter(|name| name != NO_ERROR);
    let error = error.map(|name| serde_json::from_value(name.into()).unwrap_or(CheckError::Other));
    let correction = match take_text(&mut row, &["correction"]) {
        Ok(Some(proposed)) if element != Element::Layout => correction(label, &proposed),
        _ => None,
    };
    Ok(Opinion { decision, error, reason, correction })
}

/// The proposed text with the label's own line ends and trailing white space, which no picture shows. None if the
/// result is the label itself.
fn correction(label: &str, proposed: &str) -> Option<String> {
    let body = proposed.trim_end();
    let is_crlf = label.contains("\r\n") && !body.contains('\r');
    let whole = if is_crlf { body.replace('\n', "\r\n") } else { body.to_owned() } + &label[label.trim_end().len()..];
    (!matches!(body, "" | "null") && whole != label).then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correction_changes_only_what_can_be_seen() {
        assert_eq!(correction("a\r\nse1f \n", "a\nself").as_deref(), Some("a\r\nself \n"));
        for nothing in ["a\nb", "", "null"] {
            assert_eq!(correction("a\r\nb\n", nothing), None);
        }
    }
}
