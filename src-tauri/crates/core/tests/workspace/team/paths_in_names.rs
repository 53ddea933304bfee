//! Judges, runs and samples that are named by a path, which a share must not give away.

use errata_core::Job;
use errata_core::import::AddRunRequest;
use errata_core::inference::{JudgeTask, Task};
use errata_core::team::{ShareRequest, SharesReport};
use serde_json::json;

use crate::support::mock_server::{MockServer, reply};
use crate::support::*;

const SECRET: &str = "/srv/MARKER-7781";
const SHARE: &str = "out/set-one.errata";

/// Cuts one share, and checks that the secret folder is not in it.
async fn share_without_the_secret(workspace: &TestWorkspace, folder: &Folder) -> SharesReport {
    let request = ShareRequest { folder: folder.text_path("out"), names: vec!["one".into()], ..Default::default() };
    let report = workspace.cut_shares("a", &request, &Job::default()).await.unwrap();
    let bytes = std::fs::read(folder.path(SHARE)).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains(SECRET));
    report
}

fn name_the_judge(folder: &Folder, model: &str) {
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        for row in rows {
            row["judge_model"] = json!(model);
        }
    });
}

/// Has a model judge run `a`.
async fn judge(workspace: &TestWorkspace, model: &str) {
    let verdict = json!({"dimension_scores": marks([2; 6]), "error_tags": []}).to_string();
    let server = MockServer::start(move |_, _| reply(verdict.clone()));
    let prompt = Some("__REFERENCE__\n__PREDICTION__".into());
    let task = JudgeTask { run: "a".into(), prompt_version: Some("v1".into()), prompt, ..Default::default() };
    let calls = workspace.prepare_calls(&server.request(model, Task::Judge(task)), &Job::default()).await.unwrap();
    calls.run("job", &Job::default()).await;
    assert_eq!(server.received()[0].body["model"], model);
}

async fn judge_keys(workspace: &TestWorkspace) -> Vec<String> {
    let run = workspace.overview().await.unwrap().runs.remove(0);
    run.judges.into_iter().map(|judge| judge.key).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn verdicts_given_in_a_share_come_back_to_the_judge_that_is_named_by_a_folder() {
    let folder = Folder::with_set(2);
    let model = format!("{SECRET}/judge");
    name_the_judge(&folder, &model);
    let workspace = folder.open("set").await;
    share_without_the_secret(&workspace, &folder).await;

    let share = TestWorkspace::open(&folder.path(SHARE)).await;
    share.set(json!({"sample": "s0", "label": "corrected"})).await;
    judge(&share, &model).await;
    assert_eq!(workspace.merge(&folder.path(SHARE), &Job::default()).await.unwrap().conflicts, 0);
    assert_eq!(judge_keys(&workspace).await, ["judge@v1"]);
    assert_eq!(workspace.result("s0", "a").await.dimension_scores.unwrap()[SYMBOLS], 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn judges_whose_folders_end_alike_stay_apart() {
    let folder = Folder::with_set(2);
    name_the_judge(&folder, &format!("{SECRET}/one/final"));
    let workspace = folder.open("set").await;
    judge(&workspace, &format!("{SECRET}/two/final")).await;
    name_the_judge(&folder, &format!("{SECRET}/three/final"));
    for _ in 0..2 {
        workspace.reimport(&folder, "set").await;
        assert_eq!(judge_keys(&workspace).await, ["final@v1", "final@v1-2", "final@v1-3"]);
    }
    assert_eq!(workspace.result("s0", "a").await.dimension_scores.unwrap()[SYMBOLS], 9);
    share_without_the_secret(&workspace, &folder).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn work_comes_back_to_a_sample_whose_source_names_it_by_a_path() {
    let folder = Folder::with_set(2);
    let id = format!("{SECRET}/s0.png");
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["id"] = json!(id));
    let workspace = folder.open("set").await;
    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0);
    share_without_the_secret(&workspace, &folder).await;

    let share = TestWorkspace::open(&folder.path(SHARE)).await;
    share.set(json!({"sample": share.ids("").await[0], "label": "corrected"})).await;
    workspace.merge(&folder.path(SHARE), &Job::default()).await.unwrap();
    let stored = workspace.stored_id(&id).await.unwrap();
    assert_eq!(workspace.label(&stored).await.unwrap(), "corrected");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_is_named_by_a_path_is_left_out() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let predictions = folder.text_path("set/runs/a/predictions.jsonl");
    let request = AddRunRequest { name: format!("{SECRET}/model"), predictions, ..Default::default() };
    workspace.add_run("importer", &request, &Job::default()).await.unwrap();
    assert!(has_notice(&share_without_the_secret(&workspace, &folder).await.notices, "left out", "model"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_whose_judges_key_is_a_path_is_shared_once_it_is_added_again() {
    let folder = Folder::with_set(2);
    let job = Job::default();
    name_the_judge(&folder, &format!("{SECRET}/judge"));
    folder.open("set").await.close().await;
    // The key is written as the first release had it.
    let stored = r#"DROP TRIGGER edit_is_never_changed;
        UPDATE edit SET field = replace(field, 'judge@v1', '/srv/MARKER-7781/judge@v1'),
            value = replace(value, 'judge@v1', '/srv/MARKER-7781/judge@v1');
        CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
        DELETE FROM local WHERE key = 'derivation';"#;
    run_sql(&folder, "set.errata", stored).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
    workspace.reimport(&folder, "set").await;
    assert_eq!(judge_keys(&workspace).await, [format!("{SECRET}/judge@v1")]);
    assert!(has_notice(&share_without_the_secret(&workspace, &folder).await.notices, "left out", "a"));

    folder.remove("out");
    workspace.export_to(&folder, "export").await.unwrap();
    workspace.remove_run("a", "a", &job).await.unwrap();
    let predictions = folder.text_path("export/runs/a");
    let request = AddRunRequest { name: "a".into(), predictions, ..Default::default() };
    workspace.add_run("importer", &request, &job).await.unwrap();
    share_without_the_secret(&workspace, &folder).await;
    let share = TestWorkspace::open(&folder.path(SHARE)).await;
    assert_eq!(share.result("s0", "a").await.dimension_scores.unwrap()[SYMBOLS], 9);
}
