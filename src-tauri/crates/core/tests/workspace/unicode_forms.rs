//! Unicode forms: NFC and NFD are the same to scores, searches, ids and names, and a label keeps its bytes.

use errata_core::Job;
use errata_core::audit::AuditDraw;
use errata_core::edits::{Replacement, RunChange};
use errata_core::review::Queue;
use errata_metrics::canonical::decomposed;
use serde_json::json;

use crate::support::*;

const TEXT: &str = "여객선 legt früh an der Brücke an";

/// The sample `brücke`, whose id and label are in NFD. Three runs read it in NFC, and `a` has a verdict.
async fn decomposed_set() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    let id = decomposed("brücke");
    folder.image("set/one.png", 0);
    folder.rows("set/manifest.jsonl", &[json!({"id": id, "image": "one.png", "label": decomposed(TEXT)})]);
    for run in ["a", "b", "c"] {
        folder.rows(&format!("set/runs/{run}/predictions.jsonl"), &[json!({"image": "one.png", "prediction": TEXT})]);
    }
    folder.rows("set/runs/a/judge.jsonl", &[verdict_row("one.png", [10; 6])]);
    let workspace = folder.open("set").await;
    (folder, workspace)
}

async fn only_label(workspace: &TestWorkspace) -> String {
    workspace.label(&workspace.ids("").await[0]).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_in_the_other_form_is_exact_and_raises_no_doubt() {
    let (_folder, workspace) = decomposed_set().await;
    let text = workspace.run("b").await.text;
    assert_eq!([text.ned, text.cer, text.wer, text.exact], [0.0, 0.0, 0.0, 1.0]);
    assert!(workspace.ids("is:inexact").await.is_empty());
    assert!(workspace.queue(Queue::Suspects).await.is_empty());
    assert_eq!(only_label(&workspace).await, decomposed(TEXT));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_benchmarks_ned_still_counts_code_points() {
    let (_folder, workspace) = decomposed_set().await;
    assert!(workspace.run("a").await.judged.unwrap().avg_ned > 0.0);
    assert_eq!(workspace.result(&workspace.ids("").await[0], "a").await.ned, Some(0.0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filter_finds_either_form_and_no_half_of_a_letter() {
    let (_folder, workspace) = decomposed_set().await;
    workspace.set(json!({"sample": "brücke", "attributes": {"größe": decomposed("früh")}})).await;
    for filter in ["label:여객", "label:FRÜH", "prediction:früh", "id:brücke", "attribute.größe:früh"] {
        for form in [filter.to_owned(), decomposed(filter)] {
            assert_eq!(workspace.ids(&form).await.len(), 1, "{form:?}");
        }
    }
    assert!(workspace.ids("label:fru,여개").await.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_finds_either_form_and_leaves_the_other_bytes() {
    let (_folder, workspace) = decomposed_set().await;
    for (find, replace, regex) in [("früh", "spät", false), ("u", "x", false), (r"(\w+) (legt)", "$2 $1", true)] {
        let request = Replacement { find: find.into(), replace: replace.into(), regex, ..Replacement::default() };
        workspace.replace("a", &request, &Job::default()).await.unwrap();
    }
    assert_eq!(
        only_label(&workspace).await,
        format!("legt {} spät an der {} an", decomposed("여객선"), decomposed("Brücke"))
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_can_be_typed_in_either_form() {
    let (_folder, workspace) = decomposed_set().await;
    for typed in ["brücke".to_owned(), decomposed("brücke")] {
        assert_eq!(workspace.stored_id(&typed).await.unwrap(), workspace.ids("").await[0]);
        workspace.set(json!({"sample": typed, "label": typed})).await;
        assert_eq!(only_label(&workspace).await, typed);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_image_is_accepted_by_an_id_in_the_other_form() {
    let (folder, workspace) = decomposed_set().await;
    folder.image("set/one.png", 1);
    let applied = workspace.accept_images("a", &["brücke".into()], &Job::default()).await.unwrap();
    assert_eq!(applied.samples, [decomposed("brücke")]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_is_described_and_audited_by_its_name_in_the_other_form() {
    let (_folder, workspace) = decomposed_set().await;
    let rename = RunChange { run: "a".into(), name: Some("müde".into()), ..RunChange::default() };
    workspace.change_run("a", &rename, &Job::default()).await.unwrap();
    let typed = decomposed("müde");
    assert_eq!(workspace.run_info(&typed).await.unwrap().name, "müde");

    workspace
        .draw_audit("a", &AuditDraw { runs: vec![typed.clone()], size: 1, seed: 0 }, &Job::default())
        .await
        .unwrap();
    assert_eq!(workspace.run_audit(&typed, &Job::default()).await.unwrap().run.drawn, [decomposed("brücke")]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conflict_is_settled_by_an_id_and_a_run_name_in_the_other_form() {
    let (folder, ours) = decomposed_set().await;
    let rename = RunChange { run: "a".into(), name: Some("müde".into()), ..RunChange::default() };
    ours.change_run("a", &rename, &Job::default()).await.unwrap();
    ours.back_up(Some(&folder.path("theirs.errata")), &Job::default()).await.unwrap();
    let theirs = TestWorkspace::open(&folder.path("theirs.errata")).await;
    for (workspace, author, mark) in [(&ours, "a", 1), (&theirs, "b", 2)] {
        let line = json!({"sample": "brücke", "run": "müde", "dimension_scores": {SYMBOLS: mark}});
        workspace.try_edit(author, &[line]).await.unwrap();
    }
    theirs.close().await;
    assert_eq!(ours.merge(&folder.path("theirs.errata"), &Job::default()).await.unwrap().conflicts, 1);

    let settlement = json!({"sample": "brücke", "run": decomposed("müde"), "take": {"side": 1}});
    ours.settle("a", &serde_json::from_value(settlement).unwrap(), &Job::default()).await.unwrap();
    assert_eq!(ours.queue(Queue::Conflicts).await, [""; 0]);
}
