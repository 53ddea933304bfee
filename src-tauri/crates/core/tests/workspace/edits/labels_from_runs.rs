//! Taking a model's text as a label, and when that makes the label model-made.

use errata_core::Job;
use serde_json::{Value, json};

use crate::support::*;

/// Gives s0 this label, approves it and takes a model's text into it. Returns whether it is then model-made.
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
async fn undoing_a_taken_text_clears_model_made_too() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    take_into(&workspace, json!(null)).await;
    workspace.undo("a", &Job::default()).await.unwrap();
    workspace.set(json!({"sample": "s0", "label": "typed", "status": "unreviewed"})).await;
    assert!(!workspace.sample("s0").await.unwrap().model_made);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_edit_line_can_mark_its_label_as_model_made() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
    workspace.set(json!({"sample": "s0", "label": "read by a model", "model_made": true})).await;
    assert_eq!(workspace.ids("is:model_made").await, ["s0"]);
}
