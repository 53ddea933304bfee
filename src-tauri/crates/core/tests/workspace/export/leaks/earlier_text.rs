//! What labels said before they were changed.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn removed_text_leaves_only_with_the_history() {
    let folder = Folder::with_set(3);
    let label = format!("token = {MARKER}");
    folder.change_rows("set/test.jsonl", |rows| rows[0] = test_row("images/s0.png", &label));
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[0]["raw_text"] = json!(label);
        rows[0]["words"] = json!(["token", "=", MARKER]);
        rows[0]["review_note"] = json!(format!("is {MARKER} real?"));
    });
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| rows[0]["label"] = json!(label));
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows[0]["brief_reason"] = json!(format!("misses {MARKER}")));
    let workspace = folder.open("set").await;
    redact(&workspace).await;
    write_everything(&workspace, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    write(&workspace, ExportRequest { with_history: true, ..request(&folder, "all", SourceFormat::V5) }).await.unwrap();
    assert_eq!(folder.read_rows("all/changes.jsonl")[0]["before"], label);
    assert_eq!(files_containing(&folder, "all", MARKER), ["changes.jsonl", "manifest.jsonl", "runs/a/judge.jsonl"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_regions_removed_text_is_not_in_its_spans_or_the_changes() {
    let block = json!({"text": format!("by {MARKER}"), "line_with_spans": [{"text": MARKER}], "merge_list": [{"text": MARKER}]});
    let folder = with_a_page(block, json!({"markdown": format!("by {MARKER}\n\ntwo")}));
    let workspace = folder.open("set").await;
    redact(&workspace).await;
    workspace.set(json!({"sample": "p", "region": "2", "content": MARKER})).await;
    workspace.set(json!({"sample": "p", "region": "2", "deleted": true})).await;
    write_everything(&workspace, &folder, true).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_that_comes_back_takes_away_no_reason_that_it_left_out() {
    let folder = Folder::with_set(1);
    folder.change_rows("set/test.jsonl", |rows| rows[0] = test_row("images/s0.png", MARKER));
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows[0]["brief_reason"] = json!(MARKER));
    let workspace = folder.open("set").await;
    redact(&workspace).await;
    workspace.export_to(&folder, "out").await.unwrap();
    workspace.reimport(&folder, "out").await;
    assert!(json!(workspace.result("s0", "a").await).to_string().contains(MARKER));
}
