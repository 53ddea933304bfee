//! The export in the Benchmark v5 format.

use errata_core::export::{ExportReport, ExportRequest};
use errata_core::import::AddRunRequest;
use errata_core::report::ReportRequest;
use errata_core::{ErrorCode, Job};
use serde_json::{Value, json};

use crate::support::*;

/// Exports to `out/` after a mark of s0 is overridden, the label of s1 is corrected and s2 is rejected.
async fn exported_after_three_edits() -> (Folder, TestWorkspace, ExportReport) {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": "a", "dimension_scores": {SYMBOLS: 3}})).await;
    workspace.set(json!({"sample": "s1", "label": "新"})).await;
    workspace.set(json!({"sample": "s2", "label": "withdrawn-text", "status": "rejected"})).await;
    let report = workspace.export_to(&folder, "out").await.unwrap();
    (folder, workspace, report)
}

#[tokio::test(flavor = "multi_thread")]
async fn the_report_counts_what_was_rejected_overridden_and_stale() {
    let (_folder, _workspace, report) = exported_after_three_edits().await;
    assert_eq!(report.samples, 2);
    assert_eq!(report.rejected, 1);
    assert_eq!(report.overridden, 1);
    assert_eq!(report.stale, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn overrides_are_applied_with_the_judges_own_marks_beside_them() {
    let (folder, _workspace, _) = exported_after_three_edits().await;
    let verdicts = folder.read_rows("out/runs/a/judge.jsonl");
    assert_eq!(
        [
            &verdicts[0]["dimension_scores"][SYMBOLS],
            &verdicts[0]["judge_dimension_scores"][SYMBOLS],
            &verdicts[0]["score_0_100"]
        ],
        [3, 9, 82]
    );
    assert_eq!((&verdicts[1]["label_chars"], &verdicts[1]["ned"]), (&json!(1), &json!(1.0)));
}

#[tokio::test(flavor = "multi_thread")]
async fn every_file_of_labels_has_the_corrected_ones() {
    let (folder, _workspace, _) = exported_after_three_edits().await;
    assert_eq!(folder.read_rows("out/runs/a/predictions.jsonl")[1]["label"], "新");
    assert_eq!(folder.read("out/annotations/s0.txt"), label(0));
    assert_eq!(
        serde_json::from_str::<Vec<Value>>(&folder.read("out/test.json")).unwrap(),
        folder.read_rows("out/test.jsonl")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_list_of_changes_has_each_edit() {
    let (folder, _workspace, _) = exported_after_three_edits().await;
    let changes: Vec<_> = folder
        .read_rows("out/changes.jsonl")
        .iter()
        .map(|row| json!([row["sample"], row["before"], row["after"]]))
        .collect();
    assert_eq!(changes, [json!(["s0", 9, 3]), json!(["s1", null, "新"]), json!(["s2", "unreviewed", "rejected"])]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rejected_sample_is_in_no_file() {
    let (folder, _workspace, _) = exported_after_three_edits().await;
    for (path, bytes) in folder.files("out") {
        assert!(!path.ends_with("s2.png"), "{path:?}");
        assert!(!String::from_utf8_lossy(&bytes).contains("withdrawn-text"), "{path:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn stale_verdicts_are_left_out_on_request() {
    let (folder, workspace, _) = exported_after_three_edits().await;
    let request = ExportRequest { folder: folder.text_path("out"), without_stale: true, ..ExportRequest::default() };
    workspace.export(&request, &Job::default()).await.unwrap();
    assert_eq!(folder.read_rows("out/runs/a/judge.jsonl").len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn importing_an_export_into_its_own_workspace_changes_no_score() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "label": "new", "attributes": {"theme": "=dark"}})).await;
    workspace.set(json!({"sample": "s1", "run": "a", "dimension_scores": {SYMBOLS: 3}, "confirm": true})).await;
    workspace.export_to(&folder, "out").await.unwrap();
    assert!(folder.read("out/tags.tsv").contains("\t'=dark"));
    let before = workspace.figures().await;
    assert_eq!(workspace.reimport(&folder, "out").await.new_samples, 0);
    assert_eq!(workspace.figures().await, before);
    assert_eq!(workspace.overview().await.unwrap().counts.conflicts, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_awkward_name_imports_and_exports_as_it_is() {
    let folder = Folder::new();
    folder.image("plain/测试 集/C# écran 100%.png", 0);
    folder.write("plain/测试 集/C# écran 100%.txt", "<script>x</script>");
    let workspace = folder.open("plain").await;
    assert!(workspace.picture("C# écran 100%", true).await.is_ok());
    workspace.export_to(&folder, "out").await.unwrap();
    assert!(folder.path("out/images/测试 集/C# écran 100%.png").is_file());
    assert_eq!(folder.open("out").await.label("C# écran 100%").await.as_deref(), Some("<script>x</script>"));
}

#[tokio::test(flavor = "multi_thread")]
async fn unknown_fields_come_back_without_paths_addresses_or_keys() {
    let folder = Folder::with_set(1);
    let here = folder.text_path("");
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[0]["dpi"] = json!({"x": 0.1});
        rows[0]["origin"] = format!("{here}raw/1.png").into();
    });
    let workspace = folder.open("set").await;
    let row = json!({"image": format!("{here}set/images/s0.png"), "prediction": "x", "model": format!("{here}vl-2b"), "base_url": "http://gpu:8000/v1", "api_key": "sk-1", "usage": {"total_tokens": 7}});
    folder.rows("c.jsonl", &[row]);
    workspace
        .add_run(
            "a",
            &AddRunRequest { name: "../c".into(), predictions: folder.text_path("c.jsonl"), ..Default::default() },
            &Job::default(),
        )
        .await
        .unwrap();
    assert!(has_notice(&workspace.export_to(&folder, "out").await.unwrap().notices, "cut", "origin"));

    assert_eq!(folder.read_rows("out/manifest.jsonl")[0]["dpi"], json!({"x": 0.1}));
    let written = &folder.read_rows("out/runs/_.._c/predictions.jsonl")[0];
    assert_eq!((&written["model"], &written["usage"]["total_tokens"]), (&json!("vl-2b"), &json!(7)));
    for (path, bytes) in folder.files("out") {
        assert!(
            [&*here, "gpu:8000", "sk-1"].iter().all(|private| !String::from_utf8_lossy(&bytes).contains(private)),
            "{path:?}"
        );
    }
    workspace.close().await;
    assert!(!String::from_utf8_lossy(&std::fs::read(folder.path("set.errata")).unwrap()).contains("sk-1"));
}

#[tokio::test(flavor = "multi_thread")]
async fn other_content_is_never_touched_unless_told_to() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.export_to(&folder, "deep/out").await.unwrap();
    workspace.set(json!({"sample": "s1", "status": "rejected"})).await;
    workspace.export_to(&folder, "deep/out").await.unwrap();
    assert!(!folder.path("deep/out/images/s1.png").exists());

    folder.write("deep/out/images/mine.txt", "mine");
    folder.write("deep/out/test.jsonl", "changed by hand");
    let before = folder.files("deep");
    assert_eq!(workspace.export_to(&folder, "deep/out").await.unwrap_err().code, ErrorCode::FolderNotEmpty);
    let request = ExportRequest { folder: folder.text_path("deep/out"), overwrite: true, ..Default::default() };
    let cancelled = Job::default();
    assert_eq!(workspace.preview_export(&request, &Job::default()).await.unwrap().other_files, 2);
    cancelled.cancel();
    assert!(workspace.export(&request, &cancelled).await.is_err());
    assert!(folder.files("deep") == before);

    workspace.export(&request, &Job::default()).await.unwrap();
    assert_eq!((&*folder.read("deep/out/images/mine.txt"), folder.read_rows("deep/out/test.jsonl").len()), ("mine", 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn source_files_are_never_written_over() {
    let folder = Folder::with_set(1);
    folder.image("above/images/1.png", 7);
    let workspace = folder.open("set").await;
    workspace.reimport(&folder, "above/images").await;
    for name in ["set", "above"] {
        let before = folder.files(name);
        let request = ExportRequest { folder: folder.text_path(name), overwrite: true, ..Default::default() };
        assert!(workspace.export(&request, &Job::default()).await.unwrap_err().to_string().contains("never writes"));
        assert!(folder.files(name) == before);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_says_what_it_leaves_in_the_workspace() {
    let folder = Folder::with_set(4);
    let workspace = folder.open("set").await;
    assert!(workspace.export_to(&folder, "out").await.unwrap().notices.is_empty());
    workspace
        .draw_audit(
            "a",
            &serde_json::from_value(json!({"runs": ["b"], "size": 2, "seed": 1})).unwrap(),
            &Job::default(),
        )
        .await
        .unwrap();
    workspace
        .draw_spot_check("a", serde_json::from_value(json!({"size": 2, "seed": 1})).unwrap(), &Job::default())
        .await
        .unwrap();
    let report = ReportRequest { folder: folder.text_path("report"), private: Some(true), ..Default::default() };
    workspace.report("a", &report, &Job::default()).await.unwrap();
    let notices = workspace.export_to(&folder, "out").await.unwrap().notices;
    for (words, example) in [("is private", "set"), ("Random draws", "b"), ("Random draws", "set")] {
        assert!(has_notice(&notices, words, example), "{words} {example}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_set_of_many_chunks_is_written_whole_and_in_order() {
    let folder = Folder::with_set(300);
    let workspace = folder.open("set").await;
    for (format, file) in [("v5", "manifest.jsonl"), ("imagefolder", "train/metadata.jsonl")] {
        let request = ExportRequest {
            folder: folder.text_path("out"),
            format: format.parse().unwrap(),
            overwrite: true,
            ..Default::default()
        };
        workspace.export(&request, &Job::default()).await.unwrap();
        let ids = folder.read_rows(&format!("out/{file}")).into_iter().map(|mut row| row["id"].take());
        assert!(ids.eq((0..300).map(|number| json!(format!("s{number}")))), "{format}");
    }
}
