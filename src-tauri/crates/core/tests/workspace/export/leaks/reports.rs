//! What a report holds.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_default_report_shows_a_tenth_of_the_labels_at_most() {
    let folder = Folder::with_set(20);
    let workspace = folder.open("set").await;
    let shown =
        |name: &str| (0..20).filter(|n| !files_containing(&folder, name, &format!("配置[{n}]")).is_empty()).count();
    report(&workspace, &folder, "default", Default::default()).await;
    report(&workspace, &folder, "all", ReportRequest { with_texts: true, ..Default::default() }).await;
    assert_eq!((shown("default"), shown("all")), (2, 20));
    assert_eq!(files_containing(&folder, "default", "label_sha256"), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_private_report_has_nothing_that_a_judge_wrote_in_words() {
    let folder = Folder::with_set(2);
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        rows[0]["error_tags"] = json!([MARKER]);
        rows[0]["brief_reason"] = json!(MARKER);
        rows[0]["dimension_scores"][MARKER] = json!(1);
    });
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": "a", "dimension_scores": {SYMBOLS: 3}})).await;
    report(&workspace, &folder, "out", ReportRequest { private: Some(true), ..Default::default() }).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_that_fails_leaves_a_private_set_private() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    report(&workspace, &folder, "first", ReportRequest { private: Some(true), ..Default::default() }).await;
    let asked = ReportRequest { folder: folder.text_path("out"), ..Default::default() };
    let unknown_version = ReportRequest { private: Some(false), version: Some("none".into()), ..asked.clone() };
    for request in [unknown_version, ReportRequest { with_texts: true, ..asked }] {
        assert!(workspace.report("a", &request, &Job::default()).await.is_err());
    }
    assert!(workspace.is_private().await.unwrap());
}
