//! The metrics and rewards that a script asks for, one JSON line at a time.

use std::io::BufRead;

use errata_core::pages::{Metric, answer_lines};
use serde_json::{Value, json};

#[test]
fn a_reward_is_from_0_to_1_and_a_malformed_rollout_scores_low() {
    let table = "<table><tr><td>a</td><td>b</td></tr></table>";
    let cases = [
        (json!({"task": "text", "gt": "abcd", "pred": "abcx"}), 0.75..=0.75),
        (json!({"task": "table", "gt": table, "pred": "<fcel>a<fcel>b<nl>"}), 1.0..=1.0),
        (json!({"task": "Table", "gt": "<fcel>a<fcel>b<nl>", "pred": "<fcel>a<fcel>x<nl>"}), 0.5..=0.9),
        (json!({"task": "table", "gt": table, "pred": "I cannot see a table."}), 0.0..=0.0),
        (json!({"task": "table", "gt": table, "pred": "<fcel>x<nl>".repeat(50)}), 0.0..=0.1),
        (json!({"task": "formula", "gt": "x^{2}+1", "pred": "$$x^2 + 1$$"}), 1.0..=1.0),
        (json!({"task": "formula", "gt": "x^{2}+1", "pred": "\\frac{\\begin{"}), 0.0..=0.1),
        (json!({"task": "text", "gt": "a", "pred": null}), 0.0..=0.0),
        (json!({"task": "song", "gt": "a", "pred": "a"}), 0.0..=0.0),
        (json!("no object"), 0.0..=0.0),
    ];
    let lines = cases.iter().map(|(line, _)| format!("{line}\n")).collect::<String>();
    let mut output = Vec::new();
    answer_lines(Metric::Reward, lines.as_bytes(), &mut output).unwrap();
    let answers: Vec<Value> = output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(answers.len(), cases.len());
    for (answer, (line, expected)) in answers.iter().zip(&cases) {
        assert!(expected.contains(&answer["reward"].as_f64().unwrap()), "{line}: {answer}");
    }
    assert!(answers[8]["error"].as_str().unwrap().contains("song"));
}

#[test]
fn the_cdm_of_a_line_comes_with_why_it_gave_up_or_left_something_out() {
    let pairs = [("α", "α"), ("x+α", "x+β"), ("x^2", "x_2")];
    let lines = pairs.map(|(gt, pred)| format!("{}\n", json!({"gt": gt, "pred": pred}))).concat();
    let mut output = Vec::new();
    answer_lines(Metric::Cdm, lines.as_bytes(), &mut output).unwrap();
    let answers: Vec<Value> = output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(answers[0]["cdm"], 0.0);
    assert!(answers[0]["error"].as_str().unwrap().contains("cannot be typeset"));
    assert_eq!(answers[1]["cdm"], 1.0);
    assert!(answers[1]["warning"].as_str().unwrap().contains('β'));
    assert_eq!(answers[2], json!({"cdm": 1.0}));
}
