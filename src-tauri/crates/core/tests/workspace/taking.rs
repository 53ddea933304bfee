use errata_core::Job;
use serde_json::{Value, json};

use crate::support::*;

/// Takes a model's text into s0, after giving it this label and approving it.
async fn take_into(desk: &Desk, label: Value) -> bool {
    desk.set(json!({"sample": "s0", "label": label, "status": "approved"})).await;
    desk.take_content("a", ("s0", None), "read by a model", label.as_str(), Default::default()).await.unwrap();
    assert_eq!(desk.label("s0").await.unwrap(), "read by a model");
    desk.sample("s0").await.unwrap().model_made
}

#[tokio::test(flavor = "multi_thread")]
async fn text_taken_is_model_made_only_where_there_was_none() {
    for (label, is_model_made) in [(json!(null), true), (json!(" \n"), true), (json!("read by a person"), false)] {
        let folder = Folder::with_set(2);
        assert_eq!(take_into(&folder.open("set").await, label.clone()).await, is_model_made, "{label}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn undoing_it_takes_the_mark_back_too() {
    let folder = Folder::with_set(2);
    let desk = folder.open("set").await;
    take_into(&desk, json!(null)).await;
    desk.undo("a", &Job::default()).await.unwrap();
    desk.set(json!({"sample": "s0", "label": "typed", "status": "unreviewed"})).await;
    assert!(!desk.sample("s0").await.unwrap().model_made);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_line_can_say_that_its_label_is_a_model_s() {
    let folder = Folder::with_set(2);
    let desk = folder.open("set").await;
    desk.set(json!({"sample": "s0", "status": "approved"})).await;
    desk.set(json!({"sample": "s0", "label": "read by a model", "model_made": true})).await;
    assert_eq!(desk.ids("is:model_made").await, ["s0"]);
}
