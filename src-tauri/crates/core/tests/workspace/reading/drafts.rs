//! Labels drafted from the reader or from one run.

use errata_core::doubts::{DraftReport, DraftRequest};
use errata_core::review::Queue;
use serde_json::json;

use super::*;

async fn draft(folder: &Folder, workspace: &TestWorkspace, run: Option<&str>) -> errata_core::Result<DraftReport> {
    let request = DraftRequest { run: run.map(str::to_owned), ..Default::default() };
    workspace.draft_labels("a", &request, || Reader::load(&folder.path("models")), &Job::default()).await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_reader_drafts_only_the_unlabelled_and_one_undo_takes_them_back() {
    let (folder, workspace) =
        set_of(&[("blank", " ", None), ("kept", "rgb", Some("typed")), ("new", "grb\nbrg", None)]).await;
    let report = draft(&folder, &workspace, None).await.unwrap();
    assert_eq!([report.drafted, report.left], [1, 1]);
    assert!(has_notice(&report.notices, "no text", "blank"));
    assert_eq!(workspace.label("new").await.unwrap(), "grb\nbrg");
    assert_eq!(workspace.label("kept").await.unwrap(), "typed");
    assert_eq!(workspace.queue(Queue::Drafts).await, ["new"]);
    assert_eq!(draft(&folder, &workspace, None).await.unwrap().drafted, 0);

    workspace.undo_by("a").await.unwrap();
    assert_eq!(workspace.label("new").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn without_models_a_draft_by_the_reader_changes_nothing() {
    let (folder, workspace) = set_of(&[("new", "grb", None)]).await;
    folder.remove("models/tiny_rec/inference.onnx");
    assert_eq!(draft(&folder, &workspace, None).await.unwrap_err().code, errata_core::ErrorCode::NoModels);
    assert_eq!(workspace.label("new").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_run_is_enough_and_the_draft_that_the_image_doubts_most_comes_first() {
    let (folder, workspace) = set_of(&[("a", "rgbgrbgr", None), ("b", "grbgbrgb", None), ("c", "bbb", None)]).await;
    let predictions =
        [json!({"image": "a.png", "prediction": "rgbgrbgr"}), json!({"image": "b.png", "prediction": "grbgbrxx"})];
    workspace.add_run_from_rows(&folder, "only", &predictions).await;
    let report = draft(&folder, &workspace, Some("only")).await.unwrap();
    assert!(has_notice(&report.notices, "no prediction", "c"));
    assert_eq!(workspace.label("b").await.unwrap(), "grbgbrxx");

    read(&folder, &workspace, "").await;
    assert_eq!(workspace.queue(Queue::Drafts).await, ["b", "a"]);
    workspace.set(json!({"sample": "b", "status": "approved"})).await;
    assert_eq!(workspace.queue(Queue::Drafts).await, ["a"]);
}
