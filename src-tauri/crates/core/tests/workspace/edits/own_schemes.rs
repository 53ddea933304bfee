//! A user's own scheme, and what can be added to it.

use errata_core::Job;
use errata_core::edits::{NewCategory, NewTag};
use serde_json::json;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_scheme_can_be_ones_own() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    let job = Job::default();
    folder.write("own.toml", "id = \"own\"\nname = \"Own\"\nextends = \"general\"\nexponent = 1\n");
    workspace.set_scheme("a", &folder.text_path("own.toml"), &job).await.unwrap();
    assert_eq!(workspace.run("a").await.score, 91.2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_added_tag_and_category_can_be_used_at_once() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    let job = Job::default();
    folder.write("own.toml", "id = \"own\"\nname = \"Own\"\nextends = \"general\"\nexponent = 1\n");
    workspace.set_scheme("a", &folder.text_path("own.toml"), &job).await.unwrap();
    workspace.add_tag("a", &NewTag { id: "blurred".into(), name: "模糊".into(), severe: true }, &job).await.unwrap();
    workspace
        .add_category("a", &NewCategory { id: "P10".into(), name: String::new(), weight: 0.0 }, &job)
        .await
        .unwrap();
    workspace
        .try_edit(
            "a",
            &[
                json!({"sample": "s0", "category": "p10"}),
                json!({"sample": "s0", "run": "a", "error_tags": ["blurred"]}),
            ],
        )
        .await
        .unwrap();
    assert_eq!(workspace.ids("category:P10 run:a is:severe").await, ["s0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_misspelt_key_in_a_scheme_is_named() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    let job = Job::default();
    folder.write("own.toml", "id = \"own\"\nname = \"Own\"\nextends = \"general\"\nexponnet = 1\n");
    assert!(
        workspace
            .set_scheme("a", &folder.text_path("own.toml"), &job)
            .await
            .unwrap_err()
            .to_string()
            .contains("exponnet")
    );
}
