//! The suspects queue: labels that the runs agree are wrong.

use errata_core::Job;
use errata_core::review::{Query, Queue};
use serde_json::json;

use super::{truth, with_readers};
use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_word_heads_the_queue_until_it_is_accepted_or_dismissed() {
    let wrong = truth(5).replace("self.", "se1f.");
    let folder = with_readers(|n| Some(if n == 5 { wrong.clone() } else { truth(n) }));
    let workspace = folder.open("set").await;
    let top = workspace
        .list(&Query { queue: Queue::Suspects, limit: Some(1), ..Query::default() }, &Job::default())
        .await
        .unwrap()
        .remove(0);
    assert_eq!(top.id, "s5", "{top:?}");
    assert!(top.reason.as_ref().unwrap().en.starts_with("3 of 3 runs read `self"), "{top:?}");

    let doubt = workspace.doubts("s5", None, &Job::default()).await.unwrap().remove(0);
    let mut units: Vec<u16> = wrong.encode_utf16().collect();
    units.splice(doubt.from..doubt.to, doubt.alternative.encode_utf16());
    assert_eq!(String::from_utf16(&units).unwrap(), truth(5));
    assert!(workspace.doubts("s5", Some(&truth(5)), &Job::default()).await.unwrap().iter().all(|doubt| !doubt.strong));

    workspace.set(json!({"sample": "s5", "dismiss": doubt.key, "label": wrong.replace("def ", "def  ")})).await;
    assert!(
        workspace
            .doubts("s5", None, &Job::default())
            .await
            .unwrap()
            .iter()
            .all(|other| other.alternative != doubt.alternative)
    );
    workspace.set(json!({"sample": "s5", "label": truth(5).replace("self,", "seIf,"), "status": "approved"})).await;
    assert!(!workspace.queue(Queue::Suspects).await.contains(&"s5".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn swapped_labels_name_each_other() {
    let folder = with_readers(|n| Some(truth(n)));
    let prose = "The quick release went out on a wet Tuesday,\nand nobody noticed.";
    folder.write("set/s0.txt", prose);
    folder.write("set/s1.txt", truth(0));
    for run in ["a", "b", "c"] {
        folder.change_rows(&format!("set/runs/{run}/predictions.jsonl"), |rows| rows[1]["prediction"] = prose.into());
    }
    let workspace = folder.open("set").await;
    let listed = workspace.list(&Query { queue: Queue::Suspects, ..Query::default() }, &Job::default()).await.unwrap();
    assert!(
        listed[..2].iter().any(|row| row.id == "s0" && row.reason.as_ref().unwrap().en.contains("label of s1")),
        "{listed:?}"
    );
    assert_eq!(workspace.doubts("s0", None, &Job::default()).await.unwrap()[0].alternative, truth(0));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_persons_approval_takes_a_sample_off_the_queue() {
    let folder = with_readers(|n| Some(truth(n)));
    folder.rows(
        "set/manifest.jsonl",
        &[json!({"image": "s0.png", "label": truth(0).replace("self.", "se1f."), "review_status": "approved"})],
    );
    let workspace = folder.open("set").await;
    assert_eq!(workspace.queue(Queue::Suspects).await, ["s0"]);
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
    assert!(workspace.queue(Queue::Suspects).await.is_empty());
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(workspace.queue(Queue::Suspects).await, ["s0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_queue_follows_edits_undos_and_other_programs() {
    let folder = with_readers(|n| Some(truth(n)));
    let workspace = folder.open("set").await;
    let suspects = async || {
        json!(workspace.list(&Query { queue: Queue::Suspects, ..Query::default() }, &Job::default()).await.unwrap())
    };
    let before = suspects().await;
    let other = TestWorkspace::open(&folder.path("set.errata")).await;
    other.set(json!({"sample": "s5", "label": truth(5).replace("self.", "se1f.")})).await;
    assert_eq!(suspects().await[0]["id"], "s5");
    assert_ne!(suspects().await, before);
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(suspects().await, before);
}
