//! What a window's session keeps, and what it does on opening a workspace.

use std::sync::Arc;

use errata_api::Caller;
use errata_core::ErrorCode;
use serde_json::{Value, json};

use crate::support::*;

async fn call(caller: &Caller, operation: &str, request: Value) -> Value {
    serde_json::from_str(caller.call(operation, request).await.unwrap().get()).unwrap()
}

fn home_with_newer_settings() -> Folder {
    let home = Folder::new();
    let preferences = json!({"author": "ann", "theme": "sepia", "language": "zh", "layout": {"a": "1", "b": 2}});
    let settings = json!({"preferences": preferences, "recent": [7, ["w.errata", "today"]], "later": true});
    home.write("config/settings.json", format!("\u{feff}{settings}"));
    home
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_setting_does_not_hide_the_others() {
    let home = home_with_newer_settings();
    let state = call(&caller(&home), "session", Value::Null).await;
    assert_eq!(
        state["preferences"],
        json!({"author": "ann", "language": "zh", "theme": "system", "layout": {"a": "1"}})
    );
    assert_eq!(state["recent"][0]["path"], "w.errata");
}

#[tokio::test(flavor = "multi_thread")]
async fn unknown_settings_outlast_a_change_of_another() {
    let home = home_with_newer_settings();
    call(&caller(&home), "set_preferences", json!({"language": "en"})).await;
    let stored: Value = serde_json::from_str(&home.read("config/settings.json")).unwrap();
    assert_eq!(
        stored["preferences"],
        json!({"author": "ann", "theme": "sepia", "language": "en", "layout": {"a": "1", "b": 2}})
    );
    assert_eq!(stored["later"], true);
}

#[tokio::test(flavor = "multi_thread")]
async fn settings_that_are_not_json_are_kept_in_another_file() {
    let home = Folder::new();
    home.write("config/settings.json", r#"{"preferences": {"author": "ann",}}"#);
    call(&caller(&home), "set_preferences", json!({"theme": "dark"})).await;
    assert!(home.read("config/settings.broken.json").contains("ann"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_owner_finds_the_bookmark_that_an_earlier_errata_stored() {
    let folder = closed_set(3).await;
    let store_bookmark = r#"INSERT INTO local VALUES ('place', '{"query": {"queue": "all"}, "sample": "s2"}')"#;
    run_sql(&folder, "set.errata", store_bookmark).await.unwrap();
    let caller = caller(&folder);
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    assert_eq!(call(&caller, "bookmark", Value::Null).await["sample"], "s2");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_workspace_is_checked_after_it_has_opened() {
    let folder = closed_set(3).await;
    let home = Folder::new();
    let enlarge_and_garble = "CREATE TABLE padding AS SELECT zeroblob(17 << 20);
                              DROP TRIGGER edit_is_never_changed; UPDATE edit SET value = '\"cut' WHERE sample = 's1'";
    run_sql(&folder, "set.errata", enlarge_and_garble).await.unwrap();
    let caller = caller(&home);
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    while call(&caller, "pulse", Value::Null).await["damage"].is_null() {
        tokio::task::yield_now().await;
    }
    let refused = caller.call("edit", json!({"edits": [{"sample": "s2", "status": "approved"}]})).await.unwrap_err();
    assert_eq!(refused.code, ErrorCode::Damaged);
}

#[tokio::test(flavor = "multi_thread")]
async fn opening_another_workspace_cancels_the_jobs_of_the_first() {
    use sqlx::{ConnectOptions, Connection};

    let folder = closed_set(3).await;
    let other = closed_set(1).await;
    let home = Folder::new();
    let caller = Arc::new(caller(&home));
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    // The job waits for this lock, so it is still under way when the other workspace is opened.
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(folder.path("set.errata"));
    let mut writer = options.connect().await.unwrap();
    sqlx::query("BEGIN IMMEDIATE").execute(&mut writer).await.unwrap();
    let spawn = |operation: &'static str, request: Value| {
        let caller = caller.clone();
        tokio::spawn(async move { caller.call(operation, request).await })
    };
    let job = spawn(
        "replace",
        json!({"find": "def", "replace": "fn", "regex": false, "ignore_case": false, "filter": {}, "except": []}),
    );
    while call(&caller, "pulse", Value::Null).await["jobs"][0].is_null() {
        assert!(!job.is_finished(), "{:?}", job.await);
    }

    let opening = spawn("open", json!({"path": other.path("set.errata")}));
    while call(&caller, "session", Value::Null).await["recent"].as_array().unwrap().len() < 2 {}
    tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    writer.close().await.unwrap();
    opening.await.unwrap().unwrap();
    assert_eq!(job.await.unwrap().unwrap_err().code, ErrorCode::Cancelled);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_edit_is_listed_as_a_job_and_can_be_cancelled() {
    use sqlx::{ConnectOptions, Connection};

    const SAMPLES: usize = 1001;
    let folder = closed_set(SAMPLES).await;
    let caller = Arc::new(caller(&folder));
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    // The edit waits for this lock, so it is still under way when it is cancelled.
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(folder.path("set.errata"));
    let mut writer = options.connect().await.unwrap();
    sqlx::query("BEGIN IMMEDIATE").execute(&mut writer).await.unwrap();
    let edits: Vec<Value> = (0..SAMPLES).map(|n| json!({"sample": format!("s{n}"), "status": "approved"})).collect();
    let editing = tokio::spawn({
        let caller = caller.clone();
        async move { caller.call("edit", json!({"edits": edits})).await }
    });
    let job = loop {
        let job = call(&caller, "pulse", Value::Null).await["jobs"][0].clone();
        if !job.is_null() {
            break job;
        }
        assert!(!editing.is_finished(), "{:?}", editing.await);
    };
    assert_eq!(job["progress"]["total"], SAMPLES);

    call(&caller, "cancel_job", json!({"id": job["id"]})).await;
    writer.close().await.unwrap();
    assert_eq!(editing.await.unwrap().unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(call(&caller, "overview", Value::Null).await["counts"]["approved"], 0);
}
