//! The everyday commands, on the demo benchmark.

use serde_json::{Value, json};

use crate::shell::{DEMO, Shell};

#[test]
fn a_tables_columns_become_runs_by_flags() {
    let shell = Shell::with_demo();
    shell.write("t.csv", "s001;x;y\ns002;x;y\n");
    let flags = "import w.errata t.csv --format CSV --no-header --prediction-column 2=one --prediction-column 3=two";
    let report = shell.json(&flags.split(' ').collect::<Vec<_>>());
    assert_eq!((&report["format"], &report["new_samples"]), (&json!("table"), &json!(0)));
    let runs = &shell.json(&["show", "w.errata", "s002"])["runs"];
    assert_eq!([&runs["one"]["prediction"], &runs["two"]["prediction"]], ["x", "y"]);
}

#[test]
fn correcting_a_label_moves_the_scores_and_reaches_the_export() {
    let shell = Shell::with_demo();
    let score = |arguments: &[&str]| {
        let runs = shell.json(arguments)["boards"][0]["runs"].as_array().unwrap().clone();
        runs.iter().find(|run| run["run_name"] == "tesseract").unwrap()["final_score_v5"].as_f64().unwrap()
    };
    let before = score(&["score", "w.errata"]);
    let label = shell.json(&["show", "w.errata", "s001"])["label"].as_str().unwrap().replace("se1f", "self");
    shell.text(&["edit", "w.errata", "--author", "甲"], &json!({"sample": "s001", "label": label}).to_string());
    let after = score(&["score", "w.errata"]);
    assert!(after > before);
    assert_eq!(score(&["score", "w.errata", "--original"]), before);
    assert_eq!(shell.json(&["show", "w.errata", "s001"])["history"][0]["author"], "甲");

    shell.json(&["export", "w.errata", "out", "--format", "v5"]);
    shell.json(&["import", "again.errata", "out"]);
    assert_eq!(score(&["score", "again.errata"]), after);
    for (command, expected) in [("undo", before), ("redo", after)] {
        shell.json(&[command, "w.errata", "--author", "甲"]);
        assert_eq!(score(&["score", "w.errata"]), expected);
    }
}

#[test]
fn a_list_has_each_samples_id_reason_and_status() {
    let shell = Shell::with_demo();
    assert_eq!(
        shell.json(&["list", "w.errata", "--limit", "1"]),
        json!([{"id": "s001", "reason": "", "status": "unreviewed"}])
    );
}

#[test]
fn the_demos_verdicts_are_what_the_built_in_judge_gives() {
    let shell = Shell::with_demo();
    shell.json(&["export", "w.errata", "out"]);
    for run in shell.json(&["run", "w.errata"]).as_array().unwrap() {
        let file = format!("runs/{}/judge.jsonl", run["name"].as_str().unwrap());
        let [kept, fresh] =
            [DEMO.as_ref(), &*shell.path("out")].map(|folder| std::fs::read(folder.join(&file)).unwrap());
        assert!(kept == fresh, "{file} is out of date; data/README.md says how to make it again");
    }
}

#[test]
fn a_dry_run_says_when_the_export_would_be_refused() {
    let shell = Shell::with_demo();
    shell.text(&["export", "w.errata", "out", "--filter", "id:s001"], "");
    let is_refused = |flags: &[&str]| {
        shell.text(&[&["export", "w.errata", "--dry-run"], flags].concat(), "").contains("refused without --overwrite")
    };
    let cases: [&[&str]; 4] = [&["out", "--filter", "id:s001"], &["out"], &["."], &[".", "--overwrite"]];
    assert_eq!(cases.map(is_refused), [false, true, true, false]);
}

#[test]
fn the_demo_pages_leave_as_they_came() {
    let shell = Shell::new();
    let source = format!("{DEMO}-pages/pages.json");
    shell.json(&["import", "w.errata", &source]);
    assert!(shell.text(&["score", "w.errata", "--breakdown"], "").contains("CDM (approx.)"));
    shell.json(&["export", "w.errata", "out", "--format", "omnidocbench"]);
    let read = |file: std::path::PathBuf| serde_json::from_slice::<Value>(&std::fs::read(file).unwrap()).unwrap();
    assert_eq!(read(shell.path("out/pages.json")), read(source.into()));
}
