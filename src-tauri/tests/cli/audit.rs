//! `audit`, and its figures in a report.

use serde_json::{Value, json};

use crate::shell::Shell;

/// The demo, with 12 verdicts of `rapidocr` drawn and answered with the judge's own marks.
fn with_an_answered_audit() -> Shell {
    let shell = Shell::with_demo();
    let drawn = shell.json(&["audit", "w.errata", "rapidocr", "--draw", "12", "--seed", "3"])["drawn"].clone();
    let answer = |id: &Value| {
        let judged = &shell.json(&["show", "w.errata", id.as_str().unwrap()])["runs"]["rapidocr"]["dimension_scores"];
        format!("{}\n", json!({"sample": id, "run": "rapidocr", "dimension_scores": judged}))
    };
    shell.text(&["edit", "w.errata"], &drawn.as_array().unwrap().iter().map(answer).collect::<String>());
    shell
}

#[test]
fn an_audit_that_agrees_with_the_judge_leaves_its_score() {
    let shell = with_an_answered_audit();
    let audit = shell.json(&["audit", "w.errata", "rapidocr"]);
    assert_eq!(audit["corrected_score"]["estimate"], audit["judge_score"]);
    assert!(shell.text(&["audit", "w.errata", "rapidocr"], "").contains("12 answered, 0 waiting"));
    assert!(shell.text(&["audit", "w.errata", "rapidocr"], "").contains("as on the audited runs, which puts it at"));
}

#[test]
fn a_report_has_the_corrected_score_and_the_interval() {
    let shell = with_an_answered_audit();
    let audit = shell.json(&["audit", "w.errata", "rapidocr"]);
    shell.json(&["report", "w.errata", "out"]);
    let summary: Value =
        serde_json::from_slice(&std::fs::read(shell.path("out/runs/rapidocr/summary.json")).unwrap()).unwrap();
    let scored = shell.json(&["score", "w.errata", "--intervals"])["boards"][0]["runs"].as_array().unwrap().clone();
    assert_eq!(summary["corrected_score"], audit["corrected_score"]);
    assert_eq!(summary["interval"], scored.iter().find(|run| run["run_name"] == "rapidocr").unwrap()["interval"]);
}
