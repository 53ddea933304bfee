//! The flags `private` and `model_made`, which survive every export and import.

use errata_core::Job;
use errata_core::export::ExportRequest;
use errata_core::import::SourceFormat;
use errata_core::report::ReportRequest;
use errata_core::team::{PatchRequest, ShareRequest};
use serde_json::json;

use crate::support::exports::*;
use crate::support::*;

/// The samples `s0` and `s1`, of which a model labelled `s1`.
fn with_a_model_made_label() -> Folder {
    let folder = Folder::with_set(2);
    folder.remove("set/test.jsonl");
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[0]["label"] = json!("one");
        rows[1]["label"] = json!("two");
        rows[1]["label_source"] = json!("model");
    });
    folder
}

async fn set_private(workspace: &TestWorkspace, folder: &Folder, private: bool) {
    let request = ReportRequest { private: Some(private), overwrite: true, ..Default::default() };
    workspace
        .report("a", &ReportRequest { folder: folder.text_path("report"), ..request }, &Job::default())
        .await
        .unwrap();
}

async fn model_made(workspace: &TestWorkspace) -> Vec<String> {
    workspace.ids("is:model_made").await
}

#[tokio::test(flavor = "multi_thread")]
async fn private_and_model_made_come_back_from_every_format() {
    let folder = with_a_model_made_label();
    let workspace = folder.open("set").await;
    set_private(&workspace, &folder, true).await;
    for (number, choice) in formats_of_the_set().filter(|choice| !choice.needs_pages).enumerate() {
        let name = format!("out{number}");
        let request = ExportRequest { folder: folder.text_path(&name), format: choice.format, ..Default::default() };
        write(&workspace, request).await.unwrap();
        let back = folder.open(&name).await;
        assert!(back.is_private().await.unwrap(), "{choice:?}");
        assert_eq!(model_made(&back).await, ["s1"], "{choice:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn both_flags_come_back_from_one_file_of_an_export() {
    let folder = with_a_model_made_label();
    let workspace = folder.open("set").await;
    set_private(&workspace, &folder, true).await;
    write(&workspace, request(&folder, "out", SourceFormat::PaddleRec)).await.unwrap();
    folder.import("back.errata", &folder.request("out/train/rec_gt.txt")).await.unwrap();
    let back = TestWorkspace::open(&folder.path("back.errata")).await;
    assert!(back.is_private().await.unwrap());
    assert_eq!(model_made(&back).await, ["s1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn both_flags_come_back_from_captures() {
    let folder = with_a_model_made_label();
    (0..2).for_each(|n| save(&folder, &format!("set/images/s{n}.png"), &noise(n)));
    let workspace = folder.open("set").await;
    set_private(&workspace, &folder, true).await;
    let options = json!({"filter": {}, "seed": 1, "strength": "medium", "surface": null});
    let request = json!({"folder": folder.text_path("out"), "overwrite": false, "copies": 1, "options": options});
    workspace.write_captures(&serde_json::from_value(request).unwrap(), &Job::default()).await.unwrap();
    let back = folder.open("out").await;
    assert!(back.is_private().await.unwrap());
    assert_eq!(model_made(&back).await, ["s1-medium-1-1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_has_both_flags() {
    let folder = with_a_model_made_label();
    let workspace = folder.open("set").await;
    set_private(&workspace, &folder, true).await;
    let request = ShareRequest { folder: folder.text_path("out"), names: vec!["one".into()], ..Default::default() };
    workspace.cut_shares("a", &request, &Job::default()).await.unwrap();
    let share = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    assert!(share.is_private().await.unwrap());
    assert_eq!(model_made(&share).await, ["s1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_persons_patch_says_that_another_made_the_set_private() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    set_private(&ours, &folder, true).await;
    ours.try_edit("b", &[json!({"sample": "s0", "label": "new"})]).await.unwrap();
    let request = PatchRequest { path: folder.text_path("b.patch"), author: Some("b".into()), ..Default::default() };
    ours.write_patch(&request, &Job::default()).await.unwrap();
    theirs.merge_from(&folder, "b.patch").await.unwrap();
    assert!(theirs.is_private().await.unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn where_copies_disagree_the_set_is_private_until_someone_says_otherwise() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    set_private(&ours, &folder, true).await;
    set_private(&ours, &folder, false).await;
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    let before = ours.is_private().await.unwrap();
    set_private(&theirs, &folder, true).await;
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    assert!(!before);
    assert!(ours.is_private().await.unwrap());
    set_private(&ours, &folder, false).await;
    assert!(!ours.is_private().await.unwrap());
}
