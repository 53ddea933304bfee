//! Reports on the leaderboard and its runs.

use errata_core::report::{ReportRequest, WrittenReport};
use errata_core::{ErrorCode, Job, Language, Result};
use serde_json::{Value, json};

use crate::support::*;

async fn report(
    workspace: &TestWorkspace,
    folder: &Folder,
    name: &str,
    request: ReportRequest,
) -> Result<WrittenReport> {
    workspace.report("a", &ReportRequest { folder: folder.text_path(name), ..request }, &Job::default()).await
}

/// Reports to `out/` on 18 samples, after a label is changed, a mark of run `b` is overridden and a sample is rejected.
async fn reported_after_three_edits() -> (Folder, TestWorkspace) {
    let folder = Folder::with_set(18);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "label": "changed"})).await;
    workspace.set(json!({"sample": "s3", "run": "b", "dimension_scores": {SYMBOLS: 0}})).await;
    workspace.set(json!({"sample": "s17", "status": "rejected"})).await;
    report(&workspace, &folder, "out", Default::default()).await.unwrap();
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_runs_summary_has_the_boards_figures() {
    let (folder, workspace) = reported_after_three_edits().await;
    let summary: Value = serde_json::from_str(&folder.read("out/runs/b/summary.json")).unwrap();
    let score = workspace.run("b").await;
    let figures = ["final_score_v5", "missing_records", "stale_verdicts", "overridden_verdicts"]
        .map(|key| summary[key].as_f64().unwrap());
    assert_eq!(figures, [score.judged.as_ref().unwrap().final_score_v5, 2.0, 1.0, 1.0]);
    assert_eq!(summary["partial"], true);
    assert!(folder.read("out/leaderboard.md").contains("covers 15 of 17 samples"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_has_a_line_for_each_sample() {
    let (folder, workspace) = reported_after_three_edits().await;
    let score = workspace.run("b").await;
    let rows = folder.read_rows("out/runs/b/samples.jsonl");
    assert_eq!(rows.len(), 17);
    assert_eq!(&rows[0]["error_tags"], &json!(["missing_record"]));
    assert_eq!(&rows[3]["severe_badcase_v5"], &json!(true));
    let mean = rows.iter().map(|row| row["sample_score_v5"].as_f64().unwrap()).sum::<f64>() / 15.0;
    assert!((mean - score.judged.unwrap().global_sample_mean_score_v5).abs() < 1e-4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reports_pages_hold_their_images_and_load_nothing() {
    let (folder, workspace) = reported_after_three_edits().await;
    let score = workspace.run("b").await;
    let page = folder.read("out/runs/b/report.md");
    let html = folder.read("out/runs/b/report.html");
    assert!(page.contains("### 1. s3"));
    assert!(page.contains("(images/1.jpg)"));
    assert!(folder.path("out/runs/b/images/1.jpg").is_file());
    assert!(html.contains("data:image/jpeg;base64,"));
    assert!(!html.contains("http:"));
    assert!(!html.contains("https:"));
    assert!(folder.read("out/leaderboard.md").contains(&format!("| – | b | {:.2} |", score.score)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_can_be_on_the_original_set_and_in_chinese() {
    let (folder, workspace) = reported_after_three_edits().await;
    let first = ReportRequest {
        version: Some("original".into()),
        language: Language::Zh,
        overwrite: true,
        ..Default::default()
    };
    report(&workspace, &folder, "out", first).await.unwrap();
    assert_eq!(folder.read_rows("out/runs/b/samples.jsonl").len(), 18);
    assert!(folder.read("out/leaderboard.html").contains("排行榜"));
}

#[tokio::test(flavor = "multi_thread")]
async fn users_text_becomes_no_markup_formula_or_path() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "label": "=1+1</pre><script>"})).await;
    let renaming =
        errata_core::edits::RunChange { run: "b".into(), name: Some("@x/../<b>|".into()), ..Default::default() };
    workspace.change_run("a", &renaming, &Job::default()).await.unwrap();
    report(&workspace, &folder, "out", ReportRequest { with_texts: true, ..Default::default() }).await.unwrap();
    for (path, bytes) in folder.files("out") {
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("html") => {
                assert!(!["<script", "<b>"].iter().any(|tag| String::from_utf8_lossy(&bytes).contains(tag)))
            }
            Some("csv") => {
                let cells: Vec<_> = csv::Reader::from_reader(&*bytes).records().map(Result::unwrap).collect();
                let is_safe = |cell: &str| !cell.starts_with(['=', '+', '-', '@']) || cell.parse::<f64>().is_ok();
                assert!(!cells.is_empty(), "{path:?}");
                assert!(cells.iter().flatten().all(is_safe), "{path:?}");
            }
            _ => {}
        }
    }
    assert!(folder.read("out/runs/@x_..__b__/samples.csv").contains("\"'=1+1"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_private_set_stays_out_of_every_later_report() {
    let folder = Folder::with_set(4);
    folder.change_rows("set/runs/b/judge.jsonl", |rows| {
        rows[0]["brief_reason"] = json!("配置");
        rows[0]["quote"] = json!("配置");
    });
    let workspace = folder.open("set").await;
    let leaks = || {
        let files = folder.files("out").into_values().map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        files.filter(|text| ["def f", "\"配置\"", "JFIF", "base64"].iter().any(|part| text.contains(part))).count()
    };
    report(&workspace, &folder, "out", Default::default()).await.unwrap();
    assert!(leaks() > 0);
    report(&workspace, &folder, "out", ReportRequest { private: Some(true), ..Default::default() }).await.unwrap();
    assert!(workspace.undo("a", &Job::default()).await.is_err());
    assert!(report(&workspace, &folder, "out", Default::default()).await.unwrap().private);
    assert_eq!(leaks(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_never_takes_the_place_of_an_export_or_a_source() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.export_to(&folder, "out").await.unwrap();
    let exported = folder.files("out");
    let forced = ReportRequest { overwrite: true, ..Default::default() };
    assert_eq!(
        report(&workspace, &folder, "out", Default::default()).await.unwrap_err().code,
        ErrorCode::FolderNotEmpty
    );
    report(&workspace, &folder, "out", forced.clone()).await.unwrap();
    assert!(exported.iter().all(|(path, bytes)| folder.files("out").get(path) == Some(bytes)));
    assert!(report(&workspace, &folder, "set", forced).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_or_a_second_opinion_on_a_few_is_not_published_as_the_whole_run() {
    let folder = Folder::with_set(3);
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| {
        rows.iter_mut().zip(["retried", "usual", "usual"]).for_each(|(row, model)| row["model"] = json!(model))
    });
    folder.write("set/runs/a/run.json", r#"{"name": "a"}"#);
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        let by = |model: &str, row: &Value| {
            let mut row = row.clone();
            row["judge_model"] = json!(model);
            row
        };
        let others: Vec<Value> = rows.iter().map(|row| by("thorough", row)).chain([by("cursory", &rows[0])]).collect();
        rows.extend(others);
    });
    report(&folder.open("set").await, &folder, "out", Default::default()).await.unwrap();
    assert!(folder.read("out/runs/a/report.md").contains("usual (2 of 3 predictions)"));
    let page = folder.read("out/leaderboard.md");
    let table = folder.read("out/leaderboard.csv");
    assert!(page.contains("thorough"), "{page}");
    assert!(page.contains("For a this is a second opinion"), "{page}");
    assert!(!page.contains("cursory"));
    assert!(!table.contains("cursory"));
}
