//! Labels by the vote of the runs, and how alike the runs are.

use errata_core::Job;
use errata_core::doubts::{ConsensusRequest, VoteMethod};
use errata_core::review::Queue;
use serde_json::json;

use super::{truth, with_readers};

#[tokio::test(flavor = "multi_thread")]
async fn voted_labels_are_model_made_until_approved_in_exports_too() {
    let folder = with_readers(|n| (n == 0).then(|| "a person's".into()));
    for run in ["a", "b"] {
        folder.change_rows(&format!("set/runs/{run}/predictions.jsonl"), |rows| drop(rows.pop()));
    }
    let workspace = folder.open("set").await;
    let request = ConsensusRequest { method: VoteMethod::Spans, threshold: 0.0, filter: Default::default() };
    let preview = workspace.preview_consensus(&request, &Job::default()).await.unwrap();
    assert_eq!((preview.unlabelled, preview.passing), (7, 6));
    workspace.label_by_consensus("a", &request, &Job::default()).await.unwrap();
    assert_eq!(workspace.label("s0").await.unwrap(), "a person's");
    assert_eq!(workspace.label("s3").await.unwrap(), truth(3));
    assert_eq!(workspace.queue(Queue::Unlabelled).await, ["s7"]);

    workspace.set(json!({"sample": "s1", "status": "approved"})).await;
    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read_rows("out/test.jsonl")[2]["label_source"], "model");
    for workspace in [&workspace, &folder.open("out").await] {
        assert_eq!(workspace.ids("is:model_made").await, ["s2", "s3", "s4", "s5", "s6"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn agreement_compares_the_runs_with_each_other_and_with_their_vote() {
    let folder = with_readers(|n| Some(truth(n)));
    let workspace = folder.open("set").await;
    let agreement = workspace.agreement(&Job::default()).await.unwrap();
    assert_eq!(agreement.matrix[0][0], Some(1.0));
    assert!(agreement.matrix[0][2] > agreement.matrix[0][1]);
    assert_eq!((agreement.contenders[0].vote, agreement.contenders[0].ned), (Some(VoteMethod::Spans), 0.0));
}

#[tokio::test(flavor = "multi_thread")]
async fn confusions_lead_with_what_each_run_misreads_most() {
    let folder = with_readers(|n| Some(truth(n)));
    let workspace = folder.open("set").await;
    let commonest: Vec<_> = workspace
        .confusions(&Job::default())
        .await
        .unwrap()
        .iter()
        .map(|run| &run.confusions[0])
        .map(|top| json!([top.label, top.read, top.samples.len()]))
        .collect();
    assert_eq!(commonest, [json!(["f", "t", 8]), json!(["rn", "m", 8]), json!([":", ";", 8])]);
}
