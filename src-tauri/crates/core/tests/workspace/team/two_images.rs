//! Copies that gave one id to different images.

use errata_core::Job;
use errata_core::import::ImportRequest;
use serde_json::json;

use crate::support::*;

/// Writes a folder with one labelled image, `9.png`.
fn write_nine(folder: &Folder, name: &str, shade: usize) {
    folder.image(&format!("{name}/9.png"), shade);
    folder.write(&format!("{name}/9.txt"), format!("label {shade}"));
}

/// Each copy has imported its own `9.png`, and ours has corrected its label.
async fn with_two_nines() -> (Folder, [TestWorkspace; 2]) {
    let folder = Folder::with_set(3);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    write_nine(&folder, "here", 100);
    write_nine(&folder, "there", 200);
    ours.reimport(&folder, "here").await;
    theirs.reimport(&folder, "there").await;
    ours.set(json!({"sample": "9", "label": "corrected", "status": "approved"})).await;
    (folder, [ours, theirs])
}

/// The labels that an export writes for the image `9.png` of a folder.
async fn exported_labels(workspace: &TestWorkspace, folder: &Folder, source: &str) -> Vec<String> {
    let out = format!("out-{source}");
    workspace.export_to(folder, &out).await.unwrap();
    let bytes = |name: String| std::fs::read(folder.path(&name)).unwrap();
    let mut rows = folder.read_rows(&format!("{out}/manifest.jsonl"));
    rows.retain(|row| bytes(format!("{out}/{}", row["image"].as_str().unwrap())) == bytes(format!("{source}/9.png")));
    rows.iter().map(|row| folder.read(&format!("{out}/{}", row["annotation"].as_str().unwrap()))).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_merge_and_its_preview_are_refused_and_change_nothing() {
    let (folder, [ours, theirs]) = with_two_nines().await;
    theirs.set(json!({"sample": "s0", "label": "theirs"})).await;
    theirs.patch(&folder, "p", None).await;
    let state = ours.state().await;
    for file in ["theirs.errata", "p"] {
        let previewed = ours.preview_merge(&folder.path(file), &Job::default()).await.unwrap_err().to_string();
        assert!(previewed.contains("same id (1: 9)"), "{previewed}");
        assert_eq!(ours.merge(&folder.path(file), &Job::default()).await.unwrap_err().to_string(), previewed);
    }
    assert_eq!(ours.state().await, state);
}

#[tokio::test(flavor = "multi_thread")]
async fn undoing_one_import_lets_the_copies_merge_and_keep_both_images() {
    let (folder, [ours, theirs]) = with_two_nines().await;
    let job = Job::default();
    theirs.set(json!({"sample": "9", "label": "taken back"})).await;
    theirs.undo("a", &job).await.unwrap();
    theirs.undo("importer", &job).await.unwrap();
    assert_eq!(ours.merge(&folder.path("theirs.errata"), &job).await.unwrap().conflicts, 0);
    ours.reimport(&folder, "there").await;
    assert_eq!(theirs.merge(&folder.path("ours.errata"), &job).await.unwrap().conflicts, 0);
    assert_eq!(exported_labels(&theirs, &folder, "here").await, ["corrected"]);
    assert_eq!(exported_labels(&theirs, &folder, "there").await, ["label 200"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn importing_the_other_copys_export_keeps_both_images() {
    let (folder, [ours, theirs]) = with_two_nines().await;
    ours.export_to(&folder, "sent").await.unwrap();
    theirs.reimport(&folder, "sent").await;
    assert_eq!(exported_labels(&theirs, &folder, "here").await, ["corrected"]);
    assert_eq!(exported_labels(&theirs, &folder, "there").await, ["label 200"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn work_on_an_undone_image_does_not_pass_to_the_next_image_of_its_id() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    write_nine(&folder, "here", 100);
    ours.reimport(&folder, "here").await;
    theirs.merge(&folder.path("ours.errata"), &job).await.unwrap();
    theirs.set(json!({"sample": "9", "label": "corrected"})).await;
    ours.undo("importer", &job).await.unwrap();
    write_nine(&folder, "there", 200);
    ours.reimport(&folder, "there").await;
    let error = ours.merge(&folder.path("theirs.errata"), &job).await.unwrap_err();
    assert!(error.to_string().contains("same id (1: 9)"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_image_that_was_saved_again_in_one_copy_still_merges() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    write_nine(&folder, "here", 100);
    ours.reimport(&folder, "here").await;
    theirs.reimport(&folder, "here").await;
    folder.image("here/9.png", 101);
    ours.import("importer", &ImportRequest { match_names: true, ..folder.request("here") }, &job).await.unwrap();
    assert_eq!(theirs.merge(&folder.path("ours.errata"), &job).await.unwrap().conflicts, 0);
    assert_eq!(exported_labels(&theirs, &folder, "here").await, ["label 100"]);
}
