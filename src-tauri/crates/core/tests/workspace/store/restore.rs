//! Putting a backup in a workspace's place.

use errata_core::{ErrorCode, Job, Restored, Result, back_up, restore};
use serde_json::json;

use crate::store::write_ahead::crash_after_edit;
use crate::support::*;

async fn backed_up_set() -> Folder {
    let folder = closed_set(3).await;
    back_up(&folder.path("set.errata"), Some(&folder.path("old/monday.errata")), &Job::default()).await.unwrap();
    folder
}

async fn restore_from(folder: &Folder, backup: &str) -> Result<Restored> {
    restore(&folder.path("set.errata"), &folder.path(backup), &Job::default()).await
}

async fn label_in(folder: &Folder, file: &str) -> String {
    let workspace = TestWorkspace::open(&folder.path(file)).await;
    let label = workspace.label("s1").await.unwrap();
    workspace.close().await;
    label
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restore_after_a_crash_keeps_the_last_edit_in_the_replaced_file() {
    let folder = backed_up_set().await;
    crash_after_edit(&folder, "tuesday").await;
    let backups = folder.files("old");
    restore_from(&folder, "old/monday.errata").await.unwrap();
    assert_eq!(label_in(&folder, "set.errata").await, label(1));
    assert_eq!(label_in(&folder, "set.before-restore.errata").await, "tuesday");
    assert!(folder.files("old") == backups);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_restore_keeps_what_the_first_one_replaced() {
    let folder = backed_up_set().await;
    folder.write("set.errata", "all but gone");
    let first = restore_from(&folder, "old/monday.errata").await.unwrap();
    let second = restore_from(&folder, "old/monday.errata").await.unwrap();
    assert_ne!(first.kept, second.kept);
    assert_eq!(folder.read("set.before-restore.errata"), "all but gone");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_workspace_comes_back() {
    let folder = backed_up_set().await;
    folder.remove("set.errata");
    assert_eq!(restore_from(&folder, "old/monday.errata").await.unwrap().kept, None);
    assert_eq!(label_in(&folder, "set.errata").await, label(1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_backup_is_refused_and_changes_nothing() {
    let folder = backed_up_set().await;
    folder.import("other.errata", &folder.request("set")).await.unwrap();
    folder.write("cut.errata", &std::fs::read(folder.path("old/monday.errata")).unwrap()[..10_000]);
    let before = folder.files("");
    for (backup, cause) in [("other.errata", "another workspace"), ("cut.errata", "damaged"), ("set.errata", "itself")]
    {
        let refused = restore_from(&folder, backup).await.unwrap_err();
        assert!(refused.to_string().contains(cause), "{refused}");
    }
    assert!(folder.files("") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_workspace_that_is_open_elsewhere_is_not_replaced() {
    let folder = backed_up_set().await;
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
    assert_eq!(restore_from(&folder, "old/monday.errata").await.unwrap_err().code, ErrorCode::Busy);
    workspace.set(json!({"sample": "s1", "label": "still saved"})).await;
    workspace.close().await;
    assert_eq!(label_in(&folder, "set.errata").await, "still saved");
}
