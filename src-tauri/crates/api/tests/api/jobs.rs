//! The poll lists each running job, and each is cancelled by its id.

use errata_api::Caller;
use errata_core::{ErrorCode, Result};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::support::{DemoSession, call, label};

type Call<'a> = BoxFuture<'a, Result<Box<RawValue>>>;

/// Runs an operation up to its first wait. It goes no further until the test awaits it.
fn start<'a>(caller: &'a Caller, operation: &'a str, request: Value) -> Call<'a> {
    // With the task's budget used up, the first step waits even where the database would answer at once.
    while tokio::task::coop::consume_budget().now_or_never().is_some() {}
    let mut call = caller.call(operation, request).boxed();
    assert!(call.as_mut().now_or_never().is_none(), "{operation} ended without waiting");
    call
}

fn start_export<'a>(demo: &'a DemoSession, folder: &str) -> Call<'a> {
    start(&demo.owner, "export", json!({"folder": demo.folder.path().join(folder)}))
}

async fn running_ids(caller: &Caller) -> Vec<Value> {
    let poll = call(caller, "pulse", Value::Null).await;
    poll["jobs"].as_array().unwrap().iter().map(|job| job["id"].clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_is_listed_until_it_ends() {
    let demo = DemoSession::open().await;
    let export = start_export(&demo, "out");
    assert_eq!(running_ids(&demo.owner).await.len(), 1);
    export.await.unwrap();
    assert_eq!(running_ids(&demo.owner).await.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn cancelling_one_job_lets_another_finish() {
    let demo = DemoSession::open().await;
    let first = start_export(&demo, "first");
    let second = start_export(&demo, "second");
    let ids = running_ids(&demo.owner).await;
    assert_eq!(ids.len(), 2);

    call(&demo.owner, "cancel_job", json!({"id": ids[0]})).await;
    let (first, second) = tokio::join!(first, second);
    assert_eq!(first.unwrap_err().code, ErrorCode::Cancelled);
    second.unwrap();
    assert!(!demo.folder.path().join("first").exists());
    assert!(demo.folder.path().join("second").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_write_is_not_listed() {
    let demo = DemoSession::open().await;
    let edit = start(&demo.owner, "edit", json!({"edits": [{"sample": "s001", "label": "new"}]}));
    assert_eq!(running_ids(&demo.owner).await.len(), 0);
    edit.await.unwrap();
    assert_eq!(label(&demo.owner, "s001").await, "new");
}
