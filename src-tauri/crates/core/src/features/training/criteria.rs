//! The prompt that a checker model gets about a rendering, and the form of its answer. Both are the same in training and in use.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::Element;
use crate::base::hash::sha256;
use crate::base::json::to_json;
use crate::base::template::{Delimiters, fill};
use crate::model::stored::CheckError;

const PROMPT: &str = include_str!("../../../../../../labels/prompts/self_check.txt");
const PARTS: &str = include_str!("../../../../../../labels/prompts/self_check.toml");
const LABEL: &str = "__LABEL__";
pub(crate) const NO_ERROR: &str = "none";

static WORDING: LazyLock<CriteriaWording> =
    LazyLock::new(|| toml::from_str(PARTS).expect("the built-in criteria are valid"));
static DELIMITERS: LazyLock<Delimiters> = LazyLock::new(|| Delimiters::around(&WORDING.label, &[LABEL]));

#[derive(Deserialize)]
struct CriteriaWording {
    label: String,
    correction: String,
    layout: Criteria,
    text: Criteria,
    table: Criteria,
    formula: Criteria,
}

#[derive(Deserialize)]
struct Criteria {
    criteria: String,
    errors: IndexMap<String, String>,
}

fn criteria(element: Element) -> &'static Criteria {
    match element {
        Element::Layout => &WORDING.layout,
        Element::Text => &WORDING.text,
        Element::Table => &WORDING.table,
        Element::Formula => &WORDING.formula,
    }
}

/// What a reply may give as its `error`.
pub(crate) fn check_errors(element: Element) -> Vec<&'static str> {
    criteria(element).errors.keys().map(String::as_str).chain(["other", NO_ERROR]).collect()
}

/// The prompt, which is sent after the original and the rendering. For a layout it holds no label, since the rendering is all
/// there is.
pub(crate) fn check_question(element: Element, class: &str, label: &str) -> String {
    let Criteria { criteria, errors } = criteria(element);
    let errors = errors.iter().map(|(id, meaning)| format!("\n- {id}: {meaning}"));
    let criteria: String = std::iter::once(criteria.clone()).chain(errors).collect();
    // The label's hash marks where it starts and ends, since no text can contain its own hash.
    let hash = sha256(label);
    let [class, label] = [class, label].map(|text| DELIMITERS.escape(text));
    let data = fill(&WORDING.label, &[("__BOUNDARY__", &hash[..16]), ("__CLASS__", &class), (LABEL, &label)]);
    let (data, correction) = if element == Element::Layout { ("", "null") } else { (&*data, &*WORDING.correction) };
    fill(PROMPT.trim(), &[("__CRITERIA__", &criteria), ("__LABEL_PART__", data), ("__CORRECTION__", correction)])
}

/// The right reply. `found` is the error, if there is one, with its reason and the right label.
pub(crate) fn check_answer(found: Option<(CheckError, &str, Option<&str>)>) -> String {
    to_json(&match found {
        Some((error, reason, correction)) => {
            serde_json::json!({"reason": reason, "decision": "fail", "error": error, "correction": correction})
        }
        None => {
            let reason = "The label matches the original.";
            serde_json::json!({"reason": reason, "decision": "pass", "error": NO_ERROR, "correction": null})
        }
    })
}
