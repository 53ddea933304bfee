//! Backups, migrations, and workspaces that are damaged or read-only.

use errata_api::{Caller, UserSettings};
use errata_core::images::ImageState;
use errata_core::{ErrorCode, Job, Workspace, back_up};
use serde_json::{Value, json};

use crate::store::write_ahead::crash_after_edit;
use crate::support::*;

const PAGE: usize = 4096;
const FIRST_FORMAT: &[u8] = include_bytes!("../../fixtures/format-1.errata");

fn bytes_of(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

fn names_in(folder: &Folder) -> Vec<String> {
    let names = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

pub fn caller(home: &Folder) -> Caller {
    Caller::with_new_session(UserSettings { config: home.path("config"), data: home.path("data"), user: "a".into() })
}

pub async fn closed_set(samples: usize) -> Folder {
    let folder = Folder::with_set(samples);
    folder.open("set").await.close().await;
    folder
}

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
    let (folder, job) = (closed_set(1).await, Job::default());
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

#[tokio::test(flavor = "multi_thread")]
async fn a_migration_is_backed_up_once_however_many_programs_open_the_file() {
    let folder = Folder::new();
    folder.write("old.errata", FIRST_FORMAT);
    let path = folder.path("old.errata");
    let (one, other) = tokio::join!(TestWorkspace::open(&path), TestWorkspace::open(&path));
    let notices = Vec::from_iter([&one, &other].into_iter().filter_map(|workspace| workspace.migration_notice()));
    assert!(matches!(&notices[..], [notice] if notice.en.ends_with("old.format-1.errata")), "{notices:?}");
    let figures = one.figures().await;
    one.close().await;
    other.close().await;
    assert_eq!(names_in(&folder), ["old.errata", "old.format-1.errata"]);
    assert_eq!(bytes_of(&folder, "old.format-1.errata")[60..64], [0, 0, 0, 1]);
    assert_eq!(TestWorkspace::open(&folder.path("old.format-1.errata")).await.figures().await, figures);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_migration_that_fails_leaves_the_old_format() {
    let folder = Folder::new();
    folder.write("old.errata", FIRST_FORMAT);
    run_sql(&folder, "old.errata", "ALTER TABLE sample ADD COLUMN kind TEXT").await.unwrap();
    let before = folder.files("");
    assert!(Workspace::open(&folder.path("old.errata")).await.is_err());
    assert!(folder.files("") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_damaged_workspace_is_named_and_keeps_its_bytes() {
    let (folder, home) = (closed_set(9).await, Folder::new());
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
        let (path, before) = (folder.path("bad.errata"), folder.files(""));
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
    let (folder, home) = (closed_set(40).await, Folder::new());
    crash_after_edit(&folder, "only in the write-ahead file").await;
    let [sound, write_ahead] = ["set.errata", "set.errata-wal"].map(|name| bytes_of(&folder, name));
    for damaged in [sound[..PAGE * 2].to_vec(), [&sound[..PAGE], &vec![0; sound.len() - PAGE]].concat()] {
        folder.write("bad.errata", &damaged);
        folder.write("bad.errata-wal", &write_ahead);
        assert_eq!(caller(&home).session.open(&folder.path("bad.errata")).await.unwrap_err().code, ErrorCode::Damaged);
        assert!(bytes_of(&folder, "bad.errata") == damaged && bytes_of(&folder, "bad.errata-wal") == write_ahead);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn damage_that_shows_later_stops_the_writing_but_that_of_another_copy_does_not() {
    let (folder, home) = (closed_set(3).await, Folder::new());
    let (caller, sound) = (caller(&home), bytes_of(&folder, "set.errata"));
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
    let (folder, home) = (closed_set(2).await, Folder::new());
    folder.write("old.errata", FIRST_FORMAT);
    for name in ["set.errata", "old.errata"] {
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(folder.path(name), permissions).unwrap();
    }
    let (caller, before) = (caller(&home), folder.files(""));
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
