//! Two callers on one session each have their own author, undo, queue, bookmark and tickets.

use errata_api::Caller;
use errata_core::ErrorCode;
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::support::{DemoSession, call, error_code, label, set_label};

/// The author of the edit that gave the sample this label.
async fn author_of(caller: &Caller, sample: &str, label: &str) -> Value {
    let view = call(caller, "sample", json!({"id": sample})).await;
    let history = view["history"].as_array().unwrap();
    history.iter().find(|change| change["after"] == label).unwrap()["author"].clone()
}

/// Returns the request for the queue's first entry.
async fn open_queue(caller: &Caller, query: Value) -> Value {
    let opened = call(caller, "open_queue", json!({"query": query, "sample": null, "page_size": 1})).await;
    json!({"queue": opened["queue"], "start": 0, "count": 1})
}

async fn set_bookmark(caller: &Caller, sample: &str) {
    call(caller, "set_bookmark", json!({"query": {}, "sample": sample})).await;
}

async fn bookmark(caller: &Caller) -> Value {
    call(caller, "bookmark", Value::Null).await["sample"].clone()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_edit_has_its_caller_as_author() {
    let demo = DemoSession::open().await;
    let bob = demo.guest("bob");
    set_label(&demo.owner, "s001", "first").await;
    set_label(&bob, "s002", "second").await;
    assert_eq!(author_of(&bob, "s001", "first").await, "ann");
    assert_eq!(author_of(&bob, "s002", "second").await, "bob");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_owners_name_follows_the_settings() {
    let demo = DemoSession::open().await;
    let bob = demo.guest("bob");
    call(&demo.owner, "set_preferences", json!({"author": "Ann Lee"})).await;
    set_label(&demo.owner, "s001", "first").await;
    set_label(&bob, "s002", "second").await;
    assert_eq!(author_of(&bob, "s001", "first").await, "Ann Lee");
    assert_eq!(author_of(&bob, "s002", "second").await, "bob");
    assert_eq!(call(&bob, "session", Value::Null).await["preferences"]["author"], "bob");
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_takes_back_only_the_callers_own_edit() {
    let demo = DemoSession::open().await;
    let bob = demo.guest("bob");
    let original = label(&bob, "s001").await;
    set_label(&demo.owner, "s001", "first").await;
    set_label(&bob, "s002", "second").await;

    call(&demo.owner, "undo", Value::Null).await;
    assert_eq!(label(&bob, "s001").await, original);
    assert_eq!(label(&bob, "s002").await, "second");
    assert_eq!(error_code(&bob, "redo", Value::Null).await, ErrorCode::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn opening_a_queue_leaves_another_callers_open() {
    let demo = DemoSession::open().await;
    let bob = demo.guest("bob");
    let owners_queue = open_queue(&demo.owner, json!({"filter": {"ids": ["s001"]}})).await;
    let bobs_queue = open_queue(&bob, json!({"filter": {"ids": ["s002"]}})).await;
    assert_eq!(call(&demo.owner, "queue_page", owners_queue).await["entries"][0]["id"], "s001");
    assert_eq!(call(&bob, "queue_page", bobs_queue).await["entries"][0]["id"], "s002");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_caller_cannot_read_another_callers_queue() {
    let demo = DemoSession::open().await;
    let owners_queue = open_queue(&demo.owner, json!({})).await;
    assert_eq!(error_code(&demo.guest("bob"), "queue_page", owners_queue).await, ErrorCode::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_queue_is_closed_with_its_workspace() {
    let demo = DemoSession::open().await;
    let bob = demo.guest("bob");
    let queue = open_queue(&bob, json!({})).await;
    call(&demo.owner, "close", Value::Null).await;
    call(&demo.owner, "open_demo", json!({"fresh": false})).await;
    assert_eq!(error_code(&bob, "queue_page", queue).await, ErrorCode::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_person_has_their_own_bookmark() {
    let demo = DemoSession::open().await;
    set_bookmark(&demo.owner, "s001").await;
    assert_eq!(bookmark(&demo.guest("bob")).await, Value::Null);
    set_bookmark(&demo.guest("bob"), "s002").await;
    assert_eq!(bookmark(&demo.owner).await, "s001");
    assert_eq!(bookmark(&demo.guest("bob")).await, "s002");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_owner_keeps_their_bookmark_under_a_new_name() {
    let demo = DemoSession::open().await;
    set_bookmark(&demo.owner, "s003").await;
    call(&demo.owner, "set_preferences", json!({"author": "Ann Lee"})).await;
    assert_eq!(bookmark(&demo.owner).await, "s003");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ticket_abandons_only_its_callers_read() {
    let demo = DemoSession::open().await;
    let bob = demo.guest("bob");
    // So small a read may end without ever waiting, and then there is nothing to abandon.
    let waiting_read = |caller| {
        let mut reads = (0..1000).map(|_| Box::pin(Caller::call_with_ticket(caller, "list", json!({}), Some(7))));
        reads.find_map(|mut read| read.as_mut().now_or_never().is_none().then_some(read)).unwrap()
    };
    let owners_read = waiting_read(&demo.owner);
    let bobs_read = waiting_read(&bob);
    call(&demo.owner, "abandon", json!({"ticket": 7})).await;
    assert_eq!(owners_read.await.unwrap_err().code, ErrorCode::Cancelled);
    assert!(bobs_read.await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_sample_of_the_launch_comes_before_the_bookmark_once() {
    let DemoSession { owner, folder: _folder, .. } = DemoSession::open().await;
    set_bookmark(&owner, "s002").await;
    assert_eq!(owner.session.start_on("nothing").await.unwrap_err().code, ErrorCode::NotFound);
    owner.session.start_on("s007").await.unwrap();
    assert_eq!([bookmark(&owner).await, bookmark(&owner).await], ["s007", "s002"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_what_the_session_wrote_can_be_opened() {
    let demo = DemoSession::open().await;
    assert_eq!(error_code(&demo.owner, "open_output", json!(demo.folder.path())).await, ErrorCode::BadInput);
}
