//! SQLite's write-ahead log: it is checkpointed, another file's log is refused, and our locks on the file hold.

use errata_core::{ErrorCode, Job, Workspace, back_up};
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use crate::support::*;

/// Starts a read transaction, which keeps later writes from being checkpointed.
async fn long_read(folder: &Folder) -> SqliteConnection {
    let mut db = SqliteConnectOptions::new().filename(folder.path("set.errata")).connect().await.unwrap();
    sqlx::query("BEGIN; SELECT count(*) FROM edit").execute(&mut db).await.unwrap();
    db
}

/// Leaves `set.errata` as a crash would just after `s1` got this label: with the edit in its `-wal` alone.
pub async fn crash_after_edit(folder: &Folder, label: &str) {
    let reader = long_read(folder).await;
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
    workspace.set(json!({"sample": "s1", "label": label})).await;
    let files = ["set.errata", "set.errata-wal"].map(|name| (name, std::fs::read(folder.path(name)).unwrap()));
    reader.close().await.unwrap();
    workspace.close().await;
    files.into_iter().for_each(|(name, bytes)| folder.write(name, bytes));
}

async fn label_in_a_copy_once_the_log_is_empty(folder: &Folder) -> Option<String> {
    while folder.path("set.errata-wal").metadata().unwrap().len() > 0 {
        tokio::time::sleep(std::time::Duration::from_millis(20)).await;
    }
    std::fs::copy(folder.path("set.errata"), folder.path("copy.errata")).unwrap();
    TestWorkspace::open(&folder.path("copy.errata")).await.label("s1").await
}

#[tokio::test(flavor = "multi_thread")]
async fn the_log_is_checkpointed_while_the_workspace_is_open() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "label": "saved"})).await;
    assert_eq!(label_in_a_copy_once_the_log_is_empty(&folder).await.unwrap(), "saved");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_log_is_checkpointed_after_a_long_read_has_ended() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let reader = long_read(&folder).await;
    workspace.set(json!({"sample": "s1", "label": "saved"})).await;
    tokio::time::sleep(std::time::Duration::from_millis(500)).await;
    reader.close().await.unwrap();
    assert_eq!(label_in_a_copy_once_the_log_is_empty(&folder).await.unwrap(), "saved");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_log_that_a_crash_left_is_applied_to_its_own_file() {
    let folder = closed_set(2).await;
    for label in ["first", "second"] {
        crash_after_edit(&folder, label).await;
        let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
        assert_eq!(workspace.label("s1").await.unwrap(), label);
        workspace.close().await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_crashs_log_beside_an_older_file_is_named_and_changes_nothing() {
    let folder = closed_set(30).await;
    let path = folder.path("set.errata");
    std::fs::copy(&path, folder.path("by-hand.errata")).unwrap();
    let workspace = TestWorkspace::open(&path).await;
    workspace.set(json!({"sample": "s2", "label": "monday"})).await;
    workspace.close().await;
    back_up(&path, Some(&folder.path("backup.errata")), &Job::default()).await.unwrap();
    crash_after_edit(&folder, "tuesday").await;

    for older in ["backup.errata", "by-hand.errata"] {
        std::fs::copy(folder.path(older), &path).unwrap();
        let refused = Workspace::open(&path).await.err().expect(older);
        assert_eq!(refused.code, ErrorCode::Damaged);
        assert!(refused.to_string().contains("Move set.errata-wal away"), "{refused}");
        assert!(std::fs::read(&path).unwrap() == std::fs::read(folder.path(older)).unwrap());
    }
    folder.remove("set.errata-wal");
    assert_eq!(TestWorkspace::open(&path).await.label("s1").await.unwrap(), label(1));
}

#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn naming_the_open_workspace_as_another_file_keeps_our_lock_on_it() {
    use std::os::unix::fs::MetadataExt;

    let folder = closed_set(2).await;
    let home = Folder::new();
    let path = folder.path("set.errata");
    let link = folder.path("link.errata");
    let caller = caller(&home);
    std::os::unix::fs::symlink(&path, &link).unwrap();
    caller.session.open(&path).await.unwrap();
    let inode = format!(":{} ", path.metadata().unwrap().ino());
    // The list is long while other tests run, and a reading can miss a line that moves.
    let is_locked = || (0..20).any(|_| std::fs::read_to_string("/proc/locks").unwrap().contains(&inode));
    for (operation, request) in [
        ("preview_merge", json!({"path": path})),
        ("merge", json!({"path": link})),
        ("open", json!({"path": link})),
        ("preview_import", json!({"path": path})),
        ("preview_import", json!({"path": folder.path("")})),
        ("preview_import", json!({"path": folder.path("set"), "scheme": path})),
        ("preview_import", json!({"path": path, "format": "parquet"})),
        ("relink", json!({"path": folder.path("")})),
        ("preview_table", json!({"path": path})),
        ("add_run", json!({"name": "new", "predictions": path})),
        ("read_prompt", json!({"path": path})),
        ("write_patch", json!({"path": folder.path("new.patch"), "since": path})),
        ("write_patch", json!({"path": path})),
        ("restore_backup", json!({"workspace": folder.path("new.errata"), "backup": path})),
    ] {
        // Most are refused, and that is not what is tested.
        let _ = caller.call(operation, request.clone()).await;
        assert!(is_locked(), "{operation} {request}");
    }
}
