//! The normal forms and the splitting of Markdown, against the reference's vectors.

mod vectors;

use errata_metrics::document::markdown::{self, Category, Element, Subtype};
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

fn written(element: &Element) -> Value {
    let category = match element.category {
        Category::Text => "text_all",
        Category::Formula => "equation_isolated",
        Category::FormulaRescue => "formula_rescue",
        Category::HtmlTable => "html_table",
        Category::LatexTable => "latex_table",
    };
    let subtype = element.subtype.map(|subtype| match subtype {
        Subtype::TextBlock => "text_block",
        Subtype::Code => "code",
        Subtype::EquationCaption => "equation_caption",
        Subtype::EquationInline => "equation_inline",
        Subtype::ImageFormula => "image_formula",
        Subtype::TextFormula => "text_formula",
        Subtype::TableFormula => "table_formula_rescue",
        Subtype::PipeTable => "md2html_table",
    });
    json!({"category": category, "fine": subtype, "start": element.start, "end": element.end, "content": element.content})
}

/// The vectors group the elements by category, in the order in which the categories first occur.
fn grouped_elements(page: &str) -> Value {
    let elements = markdown::split(page);
    let mut grouped: Vec<_> = elements.iter().collect();
    grouped.sort_by_key(|element| elements.iter().position(|other| other.category == element.category));
    grouped.into_iter().map(written).collect()
}

#[test]
#[ignore = "needs the reference's vectors"]
fn formulas_are_told_from_prose() {
    assert_all(cases("formula_like"), |input| json!(markdown::bare_formula(input).is_some()));
}

#[test]
#[ignore = "needs the reference's vectors"]
fn pipe_tables_become_html() {
    assert_all(cases("pipe_to_html"), |input| json!(markdown::pipe_tables_to_html(input)));
}

#[test]
#[ignore = "needs the reference's vectors"]
fn small_pages_have_their_elements() {
    assert_all(cases("split_markdown"), grouped_elements);
}

#[test]
#[ignore = "needs the reference's vectors"]
fn demo_predictions_have_their_elements() {
    let lines = vectors::golden("demo_elements.jsonl");
    assert_eq!(lines.len(), 18);
    let cases = lines.into_iter().map(|line| {
        let path = vectors::path("pages/predictions").join(line["file"].as_str().unwrap());
        (std::fs::read_to_string(path).unwrap(), line["elements"].clone())
    });
    assert_all(cases.collect(), grouped_elements);
}
