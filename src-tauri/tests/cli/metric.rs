//! `metric`, which answers lines of JSON.

use serde_json::{Value, json};

use crate::shell::Shell;

#[test]
fn a_metric_answers_every_line_in_order_and_a_bad_one_gets_the_worst_score() {
    let shell = Shell::new();
    let answers = |metric: &str, lines: Vec<String>| -> Vec<Value> {
        let text = shell.text(&["metric", metric], &lines.join("\r\n"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let pair = |gt: &str, pred: &str| json!({"gt": gt, "pred": pred}).to_string();
    let distances = answers("ned", (0..=200).map(|kept| pair(&"字".repeat(200), &"字".repeat(kept))).collect());
    assert_eq!(distances, Vec::from_iter((0..=200).map(|kept| json!({"ned": f64::from(200 - kept) / 200.0}))));

    let table = "<table><tr><td>a</td></tr></table>";
    let wide = "<table><tr><td colspan=1000000>a</td></tr></table>";
    let tables = answers("teds", vec!["{".into(), pair(table, wide), pair(table, table)]);
    assert_eq!(tables[2], json!({"teds": 1.0, "teds_s": 1.0}));
    for answer in &tables[..2] {
        assert_eq!(answer["teds"], 0.0);
        assert!(answer["error"].is_string(), "{answer}");
    }
    assert_eq!(answers("cdm", vec![pair(r"\frac12", r"\frac{1}{2}")]), [json!({"cdm": 1.0})]);
    assert_eq!(answers("otsl", vec![json!({"otsl": "<fcel>a<nl>"}).to_string()]), [json!({"html": table})]);
}
