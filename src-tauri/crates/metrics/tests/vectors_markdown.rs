//! The normal forms and the splitting of Markdown, against the reference's vectors.

mod vectors;

use errata_metrics::document::normalise;
use serde_json::{Value, json};

/// Each case is an input and the output expected of it.
fn assert_all(cases: Vec<(String, Value)>, function: impl Fn(&str) -> Value) {
    assert!(!cases.is_empty());
    let results = cases.iter().map(|(input, expected)| (input, expected, function(input)));
    let wrong: Vec<_> = results
        .filter(|(_, expected, found)| found != *expected)
        .map(|(input, expected, found)| format!("{input:?}\n  expected {expected}\n  found    {found}"))
        .collect();
    assert!(wrong.is_empty(), "{} of {} differ:\n{}", wrong.len(), cases.len(), wrong.join("\n"));
}

fn cases(kind: &str) -> Vec<(String, Value)> {
    let lines = vectors::golden("normalise.jsonl").into_iter().filter(|line| line["kind"] == kind);
    lines.map(|line| (line["input"].as_str().unwrap().to_owned(), line["output"].clone())).collect()
}

#[test]
#[ignore = "needs the reference's vectors"]
fn inline_formulas_become_unicode() {
    assert_all(cases("inline_to_unicode"), |input| json!(normalise::inline_to_unicode(input)));
}

#[test]
#[ignore = "needs the reference's vectors"]
fn texts_have_their_norms() {
    assert_all(cases("text"), |input| json!(normalise::text(input)));
}

#[test]
#[ignore = "needs the reference's vectors"]
fn formulas_have_their_norms() {
    assert_all(cases("formula"), |input| json!(normalise::formula(input)));
}

#[test]
#[ignore = "needs the reference's vectors"]
fn commands_have_their_texts() {
    let probe = vectors::json("pages/golden/latex_to_text_probe.json");
    // These two print the date, which would make a score depend on the day.
    let undated = probe.as_object().unwrap().iter().filter(|(name, _)| !matches!(name.as_str(), "today" | "maketitle"));
    let cases = undated.map(|(name, text)| (format!("\\{name}{{x}}{{y}}"), text.clone())).collect();
    assert_all(cases, |input| json!(normalise::latex_to_text(input)));
}
