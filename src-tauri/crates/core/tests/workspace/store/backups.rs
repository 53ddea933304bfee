//! Backups.

use errata_core::images::ImageState;
use errata_core::{ErrorCode, Job, back_up};
use serde_json::json;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_an_open_workspace_has_its_last_edit_and_finds_its_images() {
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "label": "just saved"})).await;
    let backup = back_up(workspace.path(), Some(&folder.path("old/copies/b.errata")), &Job::default()).await.unwrap();
    assert_eq!(Vec::from_iter(folder.files("old/copies").into_values().map(|file| file.len())), [backup.bytes]);
    let figures = workspace.figures().await;
    workspace.close().await;

    folder.rename("set", "moved/set");
    folder.rename("old", "moved/old");
    let copy = TestWorkspace::open(&folder.path("moved/old/copies/b.errata")).await;
    let sample = copy.sample("s1").await.unwrap();
    assert_eq!((sample.label.as_deref(), sample.image.state), (Some("just saved"), ImageState::Ok));
    assert_eq!(copy.figures().await, figures);
    copy.undo("a", &Job::default()).await.unwrap();
    assert_eq!(copy.label("s1").await.unwrap(), label(1));
    assert!(folder.path("moved/old/copies/b.errata-wal").exists(), "readers would block its writer");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_replaces_no_file_and_a_cancelled_one_leaves_none() {
    let folder = closed_set(1).await;
    let job = Job::default();
    folder.write("gone.errata-wal", "the last edits of a workspace that was moved");
    let before = folder.files("");
    for (taken, cause) in [("set.errata", "is there"), ("set/test.jsonl", "is there"), ("gone.errata", "last edits")] {
        let error = back_up(&folder.path("set.errata"), Some(&folder.path(taken)), &job).await.unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(folder.import("gone.errata", &folder.request("set")).await.unwrap_err().to_string().contains("last edits"));
    job.cancel();
    assert_eq!(back_up(&folder.path("set.errata"), None, &job).await.unwrap_err().code, ErrorCode::Cancelled);
    assert!(folder.files("") == before);

    let beside = async || back_up(&folder.path("set.errata"), None, &Job::default()).await.unwrap().path;
    assert_ne!(beside().await, beside().await);
}
