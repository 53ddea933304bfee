//! Runs that are hidden or removed.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_run_is_in_no_export_report_or_share() {
    let folder = with_a_marked_run();
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": MARKER, "error_tags": ["wrong_code_symbol"]})).await;
    hide(&workspace, MARKER).await;
    write_everything(&workspace, &folder, false).await;
    write(&workspace, ExportRequest { with_history: true, ..request(&folder, "out/history", SourceFormat::V5) })
        .await
        .unwrap();
    share(&workspace, &folder, "out/shares", "", true).await.unwrap();
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_hidden_after_a_freeze_is_not_in_the_release_or_its_report() {
    let folder = with_a_marked_run();
    let workspace = folder.open("set").await;
    freeze(&workspace).await;
    hide(&workspace, MARKER).await;
    let release = ExportRequest { version: Some("1".into()), ..request(&folder, "out/release", SourceFormat::V5) };
    assert!(has_notice(&write(&workspace, release).await.unwrap().notices, "Hidden runs", MARKER));
    report(&workspace, &folder, "out/report", ReportRequest { version: Some("1".into()), ..Default::default() }).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_removed_after_a_freeze_is_not_in_the_release_or_its_report() {
    let folder = with_a_marked_run();
    let workspace = folder.open("set").await;
    freeze(&workspace).await;
    workspace.remove_run("a", MARKER, &Job::default()).await.unwrap();
    let release = ExportRequest { version: Some("1".into()), ..request(&folder, "out/release", SourceFormat::V5) };
    assert!(has_notice(&write(&workspace, release).await.unwrap().notices, "removed after the freeze", MARKER));
    report(&workspace, &folder, "out/report", ReportRequest { version: Some("1".into()), ..Default::default() }).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}
