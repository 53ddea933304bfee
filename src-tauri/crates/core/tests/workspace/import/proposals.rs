//! Revised labels that are imported as proposals.

use errata_core::Job;
use errata_core::import::ProposeRequest;
use errata_core::review::Queue;
use serde_json::json;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn proposals_change_nothing_until_accepted_and_do_not_come_back() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.rows(
        "revised.jsonl",
        &[
            json!({"id": "s0", "label": "zero"}),
            test_row("images/s1.png", "one"),
            json!({"sample": "s2", "text": label(2)}),
        ],
    );
    folder.write("texts/s0.txt", "null\nvoid");
    folder.write("texts/s2.txt", label(2).replace("\r\n", "\n").trim_end_matches('\n'));
    let propose = async |path: &str| {
        workspace
            .propose("a", &ProposeRequest { path: folder.text_path(path), ..Default::default() }, &Job::default())
            .await
            .unwrap()
            .proposed
    };
    assert_eq!([propose("revised.jsonl").await, propose("texts").await, propose("set").await], [2, 1, 0]);
    assert_eq!(workspace.queue(Queue::Proposals).await.len(), 2);
    assert_eq!(workspace.label("s0").await, Some(label(0)));

    assert_eq!(workspace.sample("s0").await.unwrap().proposals["texts"], "null\r\nvoid\r\n");
    workspace.set(json!({"sample": "s0", "accept": "revised.jsonl", "reject": "texts"})).await;
    workspace.set(json!({"sample": "s1", "reject": "revised.jsonl"})).await;
    assert_eq!(propose("revised.jsonl").await, 0);
    assert_eq!(workspace.queue(Queue::Proposals).await.len(), 0);
    assert_eq!(workspace.label("s0").await.unwrap(), "zero");
    assert_eq!(workspace.label("s1").await.unwrap(), label(1));
}
