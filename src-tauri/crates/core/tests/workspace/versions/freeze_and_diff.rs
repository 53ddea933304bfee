//! Freezing a version, releasing it, and the differences between versions.

use errata_core::edits::Gesture;
use errata_core::export::{ExportReport, ExportRequest};
use errata_core::scores::{ScoreRequest, Scores};
use errata_core::versions::{DiffRequest, Difference, FreezeRequest, Presence, RevertRequest, Version};
use errata_core::{ErrorCode, Job, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::*;

async fn freeze(workspace: &TestWorkspace, name: &str) -> Result<Version> {
    workspace.freeze("a", &FreezeRequest { name: name.into(), ..FreezeRequest::default() }, &Job::default()).await
}

async fn waive_all(workspace: &TestWorkspace) {
    let keys: Vec<String> =
        workspace.validation_report().await.findings.into_iter().map(|finding| finding.key).collect();
    workspace.waive("a", &keys, Some("known")).await.unwrap();
}

async fn release(workspace: &TestWorkspace, folder: &Folder, version: &str, name: &str) -> Result<ExportReport> {
    let request = ExportRequest {
        folder: folder.text_path(name),
        version: Some(version.into()),
        by_slice: true,
        ..Default::default()
    };
    workspace.export(&request, &Job::default()).await
}

async fn scores(workspace: &TestWorkspace, version: &str) -> Scores {
    workspace
        .scores(&ScoreRequest { version: Some(version.into()), ..ScoreRequest::default() }, &Job::default())
        .await
        .unwrap()
}

async fn diff(workspace: &TestWorkspace, from: &str, to: &str) -> Difference {
    workspace.diff(&DiffRequest { from: from.into(), to: to.into() }, &Job::default()).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn findings_stale_verdicts_and_rework_each_block_a_freeze() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let blocked_by = async |cause: &str| {
        let error = freeze(&workspace, "1").await.unwrap_err();
        assert_eq!(error.code, ErrorCode::Blocked, "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    };
    blocked_by("findings (2)").await;
    waive_all(&workspace).await;
    workspace.set(json!({"sample": "s0", "label": "new", "status": "rework"})).await;
    blocked_by("stale verdicts (1)").await;
    workspace.set(json!({"sample": "s0", "run": "a", "confirm": true})).await;
    blocked_by("rework (1)").await;
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
    assert_eq!(freeze(&workspace, "1").await.unwrap().dataset_id, "set");
    for name in ["1", "current", " "] {
        assert_eq!(freeze(&workspace, name).await.unwrap_err().code, ErrorCode::BadInput);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_comes_later_changes_a_version() {
    let folder = Folder::with_set(9);
    let job = Job::default();
    folder.write("set/LICENSE", "as frozen");
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "category": "P09", "attributes": {"theme": "dark"}})).await;
    waive_all(&workspace).await;
    freeze(&workspace, "1").await.unwrap();
    let then = scores(&workspace, "current").await;
    release(&workspace, &folder, "1", "first").await.unwrap();

    workspace.undo("a", &job).await.unwrap();
    workspace.set(json!({"sample": "s2", "label": "later", "status": "rejected", "attributes": {"size": "big"}})).await;
    workspace.set_scheme("a", "general", &job).await.unwrap();
    workspace.judge_by_rules("a", "a", &job).await.unwrap();
    folder.write("set/LICENSE", "rewritten");
    folder.image("more/new.png", 99);
    workspace.reimport(&folder, "more").await;
    assert_eq!(scores(&workspace, "1").await, then);
    release(&workspace, &folder, "1", "second").await.unwrap();
    assert!(folder.files("first") == folder.files("second"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_has_its_licence_a_summary_and_a_checksum_of_each_file() {
    let folder = Folder::with_set(9);
    folder.write("set/LICENSE", "as frozen");
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "category": "P09", "attributes": {"theme": "dark"}})).await;
    waive_all(&workspace).await;
    freeze(&workspace, "1").await.unwrap();
    release(&workspace, &folder, "1", "first").await.unwrap();
    assert!(folder.path("first/images/hard/P09/s2.png").is_file());
    assert_eq!(folder.read("first/LICENSE"), "as frozen");
    let summary: Value = serde_json::from_str(&folder.read("first/audit/freeze_summary.json")).unwrap();
    assert_eq!((&summary["content_version"], &summary["category_counts"]["P09"]), (&json!("1"), &json!(2)));
    let checksums = folder.read("first/audit/checksums.tsv");
    let rows: Vec<_> = checksums.lines().skip(1).filter_map(|row| row.split_once('\t')).collect();
    assert_eq!(rows.len(), folder.files("first").len() - 2);
    for (path, sha256) in rows {
        assert_eq!(hex::encode(Sha256::digest(std::fs::read(folder.path("first").join(path)).unwrap())), sha256);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_is_refused_rather_than_written_with_another_image() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    waive_all(&workspace).await;
    freeze(&workspace, "1").await.unwrap();
    folder.rename("set/images/s1.png", "kept/old.png");
    folder.image("set/images/s1.png", 99);
    workspace.accept_images("a", &["s1".into()], &Job::default()).await.unwrap();
    assert!(release(&workspace, &folder, "1", "out").await.unwrap_err().to_string().contains("s1.png"));
    assert!(!folder.path("out").exists());
    workspace.relink(&folder.path("kept"), &Job::default()).await.unwrap();
    release(&workspace, &folder, "1", "out").await.unwrap();
    assert_eq!(
        std::fs::read(folder.path("out/images/medium/P02/s1.png")).unwrap(),
        std::fs::read(folder.path("kept/old.png")).unwrap()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_diff_says_who_changed_what_and_why_and_each_change_can_be_reverted() {
    let folder = Folder::with_set(9);
    let job = Job::default();
    let workspace = folder.open("set").await;
    waive_all(&workspace).await;
    freeze(&workspace, "1").await.unwrap();
    let line = serde_json::from_value(json!({"sample": "s1", "label": "fixed"})).unwrap();
    workspace.edit("甲", &[line], Gesture { id: None, reason: "typo" }, &job).await.unwrap();
    workspace.set(json!({"sample": "s2", "run": "a", "dimension_scores": {SYMBOLS: 1}, "note": "misread"})).await;
    workspace.set(json!({"sample": "s3", "label": "and back"})).await;
    workspace.undo("a", &job).await.unwrap();

    let found = diff(&workspace, "1", "current").await;
    assert_eq!(json!(found.samples), json!(diff(&workspace, "original", "current").await.samples));
    let changes = found.samples.iter().flat_map(|sample| sample.changes.iter().filter(|change| change.field != "note"));
    let described: Vec<_> =
        changes.map(|change| json!([change.before, change.after, change.authors, change.why])).collect();
    assert_eq!(described, [json!([label(1), "fixed", ["甲"], ["typo"]]), json!([9, 1, ["a"], ["misread"]])]);
    let effect = &found.samples[1].effects[0];
    let run = &found.runs[0];
    assert!(effect.after < effect.before);
    assert_eq!(run.after.as_ref().unwrap().score, workspace.run("a").await.score);

    for change in found.samples.iter().flat_map(|sample| &sample.changes) {
        workspace
            .revert("b", &RevertRequest { edit: change.edit.clone(), to: "1".into() }, &Job::default())
            .await
            .unwrap();
    }
    assert_eq!(scores(&workspace, "current").await, scores(&workspace, "1").await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_diff_lists_a_sample_as_added_one_way_and_as_removed_the_other() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    waive_all(&workspace).await;
    freeze(&workspace, "1").await.unwrap();
    folder.image("more/new.png", 99);
    workspace.reimport(&folder, "more").await;
    for (from, to, presence) in [("1", "current", Presence::Added), ("current", "1", Presence::Removed)] {
        assert_eq!(
            Vec::from_iter(diff(&workspace, from, to).await.samples.iter().map(|sample| sample.presence)),
            [presence]
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_diff_gives_no_reason_that_was_taken_back_and_no_score_that_never_was() {
    let folder = Folder::with_set(2);
    let job = Job::default();
    for file in ["set/test.jsonl", "set/runs/a/judge.jsonl", "set/runs/b"] {
        folder.remove(file);
    }
    let workspace = folder.open("set").await;
    assert_eq!(workspace.run("a").await.rank, None);
    for (text, reason) in [("first", "kept"), ("second", "taken back")] {
        let line = serde_json::from_value(json!({"sample": "s0", "label": text})).unwrap();
        workspace.edit("a", &[line], Gesture { id: None, reason }, &job).await.unwrap();
    }
    workspace.undo("a", &job).await.unwrap();
    // What is undone and redone keeps its reason.
    workspace.undo("a", &job).await.unwrap();
    workspace.redo("a", &job).await.unwrap();
    let regrouped =
        errata_core::edits::RunChange { run: "a".into(), prompt_group: Some("long".into()), ..Default::default() };
    workspace.change_run("a", &regrouped, &job).await.unwrap();

    let found = diff(&workspace, "original", "current").await;
    assert_eq!(found.samples[0].changes[0].why, ["kept"]);
    assert!(found.runs[0].before.is_none());
    assert!(found.runs[0].after.is_some());
    workspace
        .revert("a", &RevertRequest { edit: found.settings[0].edit.clone(), to: "original".into() }, &Job::default())
        .await
        .unwrap();
    assert_eq!(workspace.overview().await.unwrap().runs[0].prompt_group, "short_prompt");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_version_scores_alike_when_only_some_samples_have_changed_since() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s4", "status": "rejected"})).await;
    waive_all(&workspace).await;
    freeze(&workspace, "1").await.unwrap();
    let then = scores(&workspace, "current").await;
    assert_eq!(scores(&workspace, "1").await, then);

    workspace.set(json!({"sample": "s2", "label": "later", "category": "P09"})).await;
    workspace.set(json!({"sample": "s4", "status": "approved"})).await;
    folder.image("more/new.png", 99);
    workspace.reimport(&folder, "more").await;
    assert_ne!(scores(&workspace, "current").await, then);
    assert_eq!(scores(&workspace, "1").await, then);
    let changed = diff(&workspace, "1", "current").await.samples.into_iter().map(|changes| changes.sample);
    assert_eq!(Vec::from_iter(changed), ["s2", "s4", "new"]);
}
