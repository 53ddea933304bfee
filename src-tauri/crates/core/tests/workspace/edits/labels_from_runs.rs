use errata_core::Job;
use serde_json::{Value, json};

use crate::support::*;

/// Takes a model's text into s0, after giving it this label and approving it.
async fn take_into(workspace: &TestWorkspace, label: Value) -> bool {
    workspace.set(json!({"sample": "s0", "label": label, "status": "approved"})).await;
    workspace.take_content("a", ("s0", None), "read by a model", label.as_str(), Default::default()).await.unwrap();
    assert_eq!(workspace.label("s0").await.unwrap(), "read by a model");
    workspace.sample("s0").await.unwrap().model_made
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
    let workspace = folder.open("set").await;
    take_into(&workspace, json!(null)).await;
    workspace.undo("a", &Job::default()).await.unwrap();
    workspace.set(json!({"sample": "s0", "label": "typed", "status": "unreviewed"})).await;
    assert!(!workspace.sample("s0").await.unwrap().model_made);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_line_can_say_that_its_label_is_a_model_s() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
    workspace.set(json!({"sample": "s0", "label": "read by a model", "model_made": true})).await;
    assert_eq!(workspace.ids("is:model_made").await, ["s0"]);
}
