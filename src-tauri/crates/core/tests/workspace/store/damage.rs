//! Workspaces that are damaged or read-only.

use errata_core::{ErrorCode, Job, Workspace, back_up};
use serde_json::{Value, json};

use super::{FIRST_FORMAT, bytes_of};
use crate::store::write_ahead::crash_after_edit;
use crate::support::*;

const PAGE: usize = 4096;

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_workspace_is_named_and_keeps_its_bytes() {
    let folder = closed_set(9).await;
    let home = Folder::new();
    let sound = bytes_of(&folder, "set.errata");
    // The last, since a page that was split keeps dead copies of its rows.
    let label_at = sound.windows(10).rposition(|bytes| bytes == b"\"def f3():").unwrap();
    let overwritten = |at: usize, length: usize| [&sound[..at], &vec![0xa5; length], &sound[at + length..]].concat();
    let damages = [
        ("half", sound[..sound.len() / 2].to_vec()),
        ("short by a byte", sound[..sound.len() - 1].to_vec()),
        ("schema", overwritten(100, PAGE - 100)),
        ("all but the first page", overwritten(PAGE, sound.len() - PAGE)),
        ("a page of the log", overwritten(label_at / PAGE * PAGE, PAGE)),
        ("a text", overwritten(label_at, 4)),
    ];
    for (name, damaged) in damages {
        folder.write("bad.errata", damaged);
        let path = folder.path("bad.errata");
        let before = folder.files("");
        let errors = [
            caller(&home).session.open(&path).await.expect_err(name),
            back_up(&path, None, &Job::default()).await.unwrap_err(),
            folder.import("bad.errata", &folder.request("set")).await.unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.code == ErrorCode::Damaged), "{name}: {errors:?}");
        assert!(errors[..2].iter().all(|error| error.to_string().contains("bad.errata: ")), "{name}: {errors:?}");
        assert!(folder.files("") == before, "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn damage_after_a_crash_leaves_the_write_ahead_file_too() {
    let folder = closed_set(40).await;
    let home = Folder::new();
    crash_after_edit(&folder, "only in the write-ahead file").await;
    let [sound, write_ahead] = ["set.errata", "set.errata-wal"].map(|name| bytes_of(&folder, name));
    for damaged in [sound[..PAGE * 2].to_vec(), [&sound[..PAGE], &vec![0; sound.len() - PAGE]].concat()] {
        folder.write("bad.errata", &damaged);
        folder.write("bad.errata-wal", &write_ahead);
        assert_eq!(caller(&home).session.open(&folder.path("bad.errata")).await.unwrap_err().code, ErrorCode::Damaged);
        assert!(bytes_of(&folder, "bad.errata") == damaged);
        assert!(bytes_of(&folder, "bad.errata-wal") == write_ahead);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn damage_that_shows_later_stops_the_writing_but_that_of_another_copy_does_not() {
    let folder = closed_set(3).await;
    let home = Folder::new();
    let caller = caller(&home);
    let sound = bytes_of(&folder, "set.errata");
    folder.write("other.errata", &sound[..sound.len() / 2]);
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    let approve = |id| caller.call("edit", json!({"edits": [{"sample": id, "status": "approved"}]}));
    let refused = caller.call("merge", json!({"path": folder.path("other.errata")})).await.unwrap_err();
    assert!(refused.to_string().contains("other.errata: the workspace is damaged"), "{refused}");
    approve("s0").await.unwrap();

    let garble = "DROP TRIGGER edit_is_never_changed; UPDATE edit SET value = '\"cut' WHERE sample = 's1'";
    run_sql(&folder, "set.errata", garble).await.unwrap();
    assert_eq!(caller.call("sample", json!({"id": "s1"})).await.unwrap_err().code, ErrorCode::Damaged);
    assert_eq!(approve("s2").await.unwrap_err().code, ErrorCode::Damaged);
    caller.call("sample", json!({"id": "s2"})).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_read_only_workspace_is_read_and_backed_up_and_says_why_it_takes_no_edit() {
    let folder = closed_set(2).await;
    let home = Folder::new();
    folder.write("old.errata", FIRST_FORMAT);
    for name in ["set.errata", "old.errata"] {
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
    }
    let caller = caller(&home);
    let before = folder.files("");
    let state = caller.call("open", json!({"path": folder.path("set.errata")})).await.unwrap();
    let state: Value = serde_json::from_str(state.get()).unwrap();
    assert!(state["notice"]["en"].as_str().unwrap().contains("read-only"));
    let workspace = TestWorkspace(caller.session.workspace().unwrap());
    assert_eq!(workspace.label("s1").await.unwrap(), label(1));
    let refused = workspace.try_edit("a", &[json!({"sample": "s1", "label": "x"})]).await.unwrap_err();
    assert!(refused.to_string().contains("read-only"), "{refused}");
    caller.session.close().await;

    let refused = Workspace::open(&folder.path("old.errata")).await.err().unwrap();
    assert!(refused.to_string().contains("Copy it to another folder"), "{refused}");
    back_up(&folder.path("old.errata"), Some(&home.path("copy.errata")), &Job::default()).await.unwrap();
    assert!(TestWorkspace::open(&home.path("copy.errata")).await.migration_notice().is_some());
    assert!(folder.files("") == before);
}
