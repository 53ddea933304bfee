//! What the overview shows: progress by day, whether the labels are prose, failed predictions and moved scores.

use errata_core::Job;
use errata_core::review::WorkRequest;
use serde_json::json;

use crate::support::*;

const LETTER: &str = "Dear Sir, the river rose on the ninth, and the lower mill has been idle ever since that morning.";

/// Three letters with no runs.
async fn letters() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    for (shade, id) in ["a", "b", "c"].into_iter().enumerate() {
        folder.image(&format!("set/{id}.png"), shade);
        folder.write(&format!("set/{id}.txt"), LETTER.repeat(if id == "c" { 400 } else { 1 }));
    }
    let workspace = folder.open("set").await;
    (folder, workspace)
}

async fn add_run(workspace: &TestWorkspace, folder: &Folder, name: &str, predictions: [&str; 3]) {
    let rows = ["a", "b", "c"]
        .iter()
        .zip(predictions)
        .map(|(id, text)| json!({"image": format!("{id}.png"), "prediction": text}));
    workspace.add_run_from_rows(folder, name, &Vec::from_iter(rows)).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn progress_counts_each_sample_once_and_nothing_that_was_taken_back() {
    let (_folder, workspace) = letters().await;
    let job = Job::default();
    let totals = async || {
        let days = workspace.days_of_work(0, &job).await.unwrap();
        days.iter().fold((0, 0), |(reviewed, changed), day| (reviewed + day.reviewed, changed + day.changed))
    };
    let edit = async |line| workspace.try_edit("mei", &[line]).await.unwrap();
    assert_eq!(totals().await, (0, 0));
    edit(json!({"sample": "a", "label": "one"})).await;
    edit(json!({"sample": "a", "label": "two", "status": "approved"})).await;
    edit(json!({"sample": "c", "status": "rework"})).await;
    edit(json!({"sample": "c", "status": "unreviewed"})).await;
    edit(json!({"sample": "b", "label": "three"})).await;
    assert_eq!(totals().await, (1, 2));
    workspace.undo_by("mei").await.unwrap();
    assert_eq!(totals().await, (1, 1));
    workspace.redo("mei", &job).await.unwrap();
    let changed = WorkRequest { minutes_ahead_of_utc: 0, is_review: false, day: None };
    assert_eq!(workspace.samples_worked_on(&changed, &job).await.unwrap().len(), 2);

    let first_day = async |minutes| workspace.days_of_work(minutes, &job).await.unwrap()[0].day.clone();
    assert!(first_day(-720).await < first_day(720).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn letters_are_prose_and_code_is_not() {
    let (_folder, workspace) = letters().await;
    assert!(workspace.overview().await.unwrap().is_prose);
    for id in ["a", "b"] {
        workspace.set(json!({"sample": id, "label": "total = sum(prices)"})).await;
    }
    assert!(!workspace.overview().await.unwrap().is_prose);
}

#[tokio::test(flavor = "multi_thread")]
async fn failed_predictions_are_filters_that_follow_the_label() {
    let (folder, workspace) = letters().await;
    let looping = format!("Dear {}", "Sir, the ".repeat(80));
    add_run(&workspace, &folder, "x", ["I'm sorry, I can't help with that.", &looping, ""]).await;
    add_run(&workspace, &folder, "y", [LETTER, &LETTER[..50], &LETTER.repeat(400)]).await;
    for (filter, expected) in [("is:refusal", "a"), ("is:loop", "b"), ("is:empty", "c"), ("run:y is:cut_short", "b")] {
        assert_eq!(workspace.ids(filter).await, [expected], "{filter}");
    }
    assert_eq!(json!(workspace.result("a", "x").await.fault), "refusal");
    workspace.set(json!({"sample": "b", "label": &LETTER[..50]})).await;
    assert!(workspace.ids("is:cut_short").await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn one_corrected_letter_moves_the_score_and_equal_runs_share_a_rank() {
    let (folder, workspace) = letters().await;
    let long = LETTER.repeat(400);
    for (name, first) in [("x", LETTER), ("y", LETTER), ("z", "Dear Sir")] {
        add_run(&workspace, &folder, name, [first, LETTER, &long]).await;
    }
    workspace.set(json!({"sample": "c", "label": long.replacen("Dear", "Deer", 1)})).await;
    let x = workspace.run("x").await;
    assert_eq!(x.change, Some(0.0));
    assert!((x.fine_change.unwrap() - 1.0 / (3.0 * long.len() as f64)).abs() < 1e-7, "{:?}", x.fine_change);
    let ranks = [x, workspace.run("y").await, workspace.run("z").await].map(|run| run.shown_rank.unwrap());
    assert_eq!(ranks, ["=1", "=1", "3"]);
}
