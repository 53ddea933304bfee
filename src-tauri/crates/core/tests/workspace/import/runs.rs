//! Adding and extending runs.

use errata_core::edits::RunChange;
use errata_core::import::{AddRunRequest, ImportReport};
use errata_core::scores::ScoreRequest;
use errata_core::{Job, Result, TextMetric};
use serde_json::json;

use crate::support::*;

async fn add(
    workspace: &TestWorkspace,
    folder: &Folder,
    name: &str,
    predictions: &str,
    judge: Option<&str>,
) -> Result<ImportReport> {
    let predictions = folder.text_path(predictions);
    let judge = judge.map(|file| folder.text_path(file));
    workspace
        .add_run(
            "importer",
            &AddRunRequest { name: name.into(), predictions, judge, ..AddRunRequest::default() },
            &Job::default(),
        )
        .await
}

async fn boards(workspace: &TestWorkspace) -> Vec<String> {
    let boards = workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap().boards;
    let line = |board: &errata_core::scores::Board| {
        let runs: Vec<_> = board.runs.iter().map(|run| run.run_name.as_str()).collect();
        format!("{} {}: {}", board.prompt_group, board.judge.as_ref().map_or("-", |judge| &judge.model), runs.join(" "))
    };
    boards.iter().map(line).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_comes_from_text_files_and_can_be_extended() {
    let folder = Folder::with_set(4);
    let workspace = folder.open("set").await;
    folder.write("c/s0.txt", label(0));
    folder.write("c/s9.txt", "of no sample");
    assert_eq!(add(&workspace, &folder, "c", "c", None).await.unwrap().runs[0].unmatched, 1);
    let text = workspace.run("c").await.text;
    assert_eq!(text.predicted, 1);
    assert_eq!(text.ned, 0.75);
    assert_eq!(text.exact, 0.25);

    folder.rows(
        "more.jsonl",
        &[json!({"image": "s1.png", "prediction": label(1)}), json!({"image": "s2.png", "prediction": null})],
    );
    assert!(!add(&workspace, &folder, "c", "more.jsonl", None).await.unwrap().runs[0].is_new);
    assert_eq!(workspace.run("c").await.text.ned, 0.5);
    let common = ScoreRequest { common: true, metric: Some(TextMetric::Exact), ..ScoreRequest::default() };
    let board = workspace.scores(&common, &Job::default()).await.unwrap().boards.pop().unwrap();
    assert_eq!((board.samples, board.runs[0].score), (2, 1.0));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_wrong_file_is_refused_and_adds_no_run() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.rows("foreign.jsonl", &[json!({"image": "elsewhere/x.png", "prediction": "x"})]);
    let predictions = "set/runs/a/predictions.jsonl";
    let verdicts = "set/runs/a/judge.jsonl";
    for (first, second, cause) in [
        ("foreign.jsonl", None, "elsewhere/x.png"),
        (verdicts, None, "`prediction`"),
        (predictions, Some(predictions), "`dimension_scores`"),
    ] {
        let error = add(&workspace, &folder, "c", first, second).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(workspace.overview().await.unwrap().runs.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_rank_only_beside_the_same_prompt_and_judge() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder
        .rows("long.jsonl", &[json!({"image": "images/s0.png", "prediction": "x", "request_prompt": "Read it all."})]);
    add(&workspace, &folder, "c", "long.jsonl", None).await.unwrap();
    workspace.judge_by_rules("a", "b", &Job::default()).await.unwrap();
    let found = boards(&workspace).await;
    assert_eq!([&*found[0], &found[1][..7], &found[2]], ["short_prompt j: a b", "prompt_", "short_prompt rules: b"]);

    let change = async |change: RunChange| workspace.change_run("a", &change, &Job::default()).await.unwrap();
    change(RunChange { run: "c".into(), hidden: Some(true), ..RunChange::default() }).await;
    change(RunChange {
        run: "a".into(),
        name: Some("甲".into()),
        reasoning: Some("high".into()),
        ..RunChange::default()
    })
    .await;
    assert_eq!(boards(&workspace).await, ["short_prompt j: 甲", "short_prompt j: b", "short_prompt rules: b"]);
    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_built_in_judge_follows_the_label_at_once() {
    let folder = Folder::with_set(1);
    folder.remove("set/runs/a/judge.jsonl");
    let workspace = folder.open("set").await;
    workspace.judge_by_rules("a", "a", &Job::default()).await.unwrap();
    assert_eq!(workspace.result("s0", "a").await.score, Some(100.0));
    workspace.set(json!({"sample": "s0", "label": label(0).replace("():", "[];")})).await;
    let result = workspace.result("s0", "a").await;
    assert!(!result.stale);
    assert!(result.dimension_scores.unwrap()[SYMBOLS] <= 7);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_verdict_is_stale_when_its_file_says_it_was_for_another_label() {
    let folder = Folder::with_set(3);
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| {
        rows[0]["label"] = "older".into();
        rows[1]["label"] = label(1).into();
    });
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows[2]["label_sha256"] = "0".repeat(64).into());
    assert_eq!(folder.open("set").await.ids("run:a is:stale").await, ["s0", "s2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unchanged_folder_does_not_take_back_what_came_later() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let workspace = folder.open("set").await;
    folder.rows("newer.jsonl", &[json!({"image": "s0.png", "prediction": "newer"})]);
    assert!(has_notice(&add(&workspace, &folder, "a", "newer.jsonl", None).await.unwrap().notices, "replace", "s0"));
    workspace
        .change_run("a", &RunChange { run: "b".into(), name: Some("old".into()), ..RunChange::default() }, &job)
        .await
        .unwrap();
    add(&workspace, &folder, "b", "newer.jsonl", None).await.unwrap();
    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0);
    assert!(workspace.undo("a", &job).await.unwrap_err().to_string().contains("two runs"));

    folder.change_rows("set/runs/a/predictions.jsonl", |rows| rows[0]["prediction"] = "newest".into());
    workspace.reimport(&folder, "set").await;
    assert_eq!(workspace.result("s0", "a").await.prediction.unwrap(), "newest");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_name_that_two_sets_share_is_told_by_where_its_file_lies() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    folder.image("second/images/s0.png", 50);
    workspace.reimport(&folder, "second").await;
    folder.write("second/images/s0.md", "beside it");
    folder.rows("second/out/p.jsonl", &[json!({"image": "images/s0.png", "prediction": "within its set"})]);
    for (run, path) in [("c", "second/images"), ("d", "second/out/p.jsonl")] {
        add(&workspace, &folder, run, path, None).await.unwrap();
        assert_eq!(workspace.ids(&format!("run:{run} is:unpredicted")).await, ["s0"]);
    }
    folder.write("nowhere/s0.txt", "whose?");
    assert!(add(&workspace, &folder, "e", "nowhere", None).await.is_err());
}
