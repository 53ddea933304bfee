//! Which files and records are read, and what is said of the others.

use errata_core::Job;
use errata_core::export::ExportRequest;
use errata_core::import::{ImportRequest, SourceFormat};
use serde_json::json;

use super::small_sets::*;
use crate::support::*;

const TWO: [(&str, &str); 2] = [("1", "one"), ("2", "two")];

#[tokio::test(flavor = "multi_thread")]
async fn numbers_keep_their_digits_through_to_the_export() {
    let folder = Folder::new();
    write_image_of(&folder, "d/a.png", "a");
    let row = r#"{"id": 1.10, "image": "a.png", "label": 12.50, "serial": [92612901234567890123456, 1e-05]}"#;
    folder.write("d/manifest.jsonl", row);
    folder.write("d/runs/m/predictions.jsonl", r#"{"id": 1.10, "prediction": 89860012345678901234}"#);
    let workspace = folder.open("d").await;
    assert_eq!(workspace.label("1.10").await.unwrap(), "12.50");
    assert_eq!(prediction(&workspace, "1.10").await.unwrap(), "89860012345678901234");
    for (format, file) in [(SourceFormat::V5, "manifest.jsonl"), (SourceFormat::Imagefolder, "train/metadata.jsonl")] {
        let out = format.name();
        let request = ExportRequest { folder: folder.text_path(out), format: format.into(), ..Default::default() };
        workspace.export(&request, &Job::default()).await.unwrap();
        let written = folder.read(&format!("{out}/{file}"));
        assert!(written.contains("[92612901234567890123456,1e-05]"), "{written}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_better_fitting_folder_counts_in_either_order() {
    for reverse in [false, true] {
        let (folder, workspace) = with_plain(&TWO).await;
        let mut rows = [
            prediction_row("/data/d/1.png", "ours"),
            prediction_row("/data/train/1.png", "no"),
            prediction_row("/data/train/2.png", "no"),
        ];
        rows.rotate_left(usize::from(reverse));
        assert_eq!(add_run(&folder, &workspace, &rows).await.unwrap().runs[0].unmatched, 2);
        assert_eq!(prediction(&workspace, "1").await, Some("ours".into()));
        assert_eq!(prediction(&workspace, "2").await, None);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn two_folders_that_fit_equally_well_are_refused() {
    let (folder, workspace) = with_plain(&TWO).await;
    let error = add_run(&folder, &workspace, &[prediction_row("/x/1.png", "a"), prediction_row("/y/1.png", "b")])
        .await
        .unwrap_err();
    assert!(error.to_string().contains("`/x`"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_path_that_leads_to_another_image_matches_nothing() {
    let (folder, workspace) = with_plain(&TWO).await;
    write_plain_set(&folder, "train", &[("1", "other")]);
    assert!(add_run(&folder, &workspace, &[prediction_row(&folder.text_path("train/1.png"), "other")]).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_names_two_models_is_refused() {
    let (folder, workspace) = with_plain(&TWO).await;
    let rows = ["small", "large"].map(|model| json!({"image": "1.png", "prediction": model, "model": model}));
    assert!(add_run(&folder, &workspace, &rows).await.unwrap_err().to_string().contains("two models"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_inside_the_source_is_not_data() {
    let (folder, workspace) = with_plain(&TWO).await;
    workspace.export_to(&folder, "d/corrected").await.unwrap();
    let report = workspace.reimport(&folder, "d").await;
    assert_eq!(report.changes, 0, "{report:?}");
    assert!(has_notice(&report.notices, "Errata wrote", "corrected/"), "{report:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn every_file_that_is_passed_over_is_named() {
    let folder = Folder::with_set(3);
    let others = ["images/photo.HEIC", "images/unlisted.png", "notes.docx", "runs/a/errors.jsonl"];
    others.iter().for_each(|file| folder.write(&format!("set/{file}"), "x"));
    let notices = folder.import("w.errata", &folder.request("set")).await.unwrap().notices;
    assert_eq!(
        Vec::from_iter(notices.iter().flat_map(|notice| &notice.examples).collect::<std::collections::BTreeSet<_>>()),
        others
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_better_fitting_path_gives_the_label_in_a_manifest_and_in_a_table() {
    for (format, reverse) in
        [SourceFormat::V5, SourceFormat::Table].into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let folder = Folder::new();
        write_image_of(&folder, "test/1.png", "one");
        let mut rows = ["test", "train"].map(|split| json!({"image": format!("/data/{split}/1.png"), "label": split}));
        rows.rotate_left(usize::from(reverse));
        folder.rows("test/rows.jsonl", &rows);
        let request = ImportRequest { format: Some(format), ..folder.request("test/rows.jsonl") };
        folder.import("w.errata", &request).await.unwrap();
        assert_eq!(TestWorkspace::open(&folder.path("w.errata")).await.label("1").await.unwrap(), "test", "{format:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_that_names_two_models_for_one_run_is_refused() {
    let (folder, workspace) = with_plain(&TWO).await;
    folder.write("t.csv", "image,model,prediction\n1.png,small,a\n2.png,large,b\n");
    let request = ImportRequest { format: Some(SourceFormat::Table), ..folder.request("t.csv") };
    assert!(workspace.import("a", &request, &Job::default()).await.unwrap_err().to_string().contains("two models"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rendering_inside_the_source_is_not_data() {
    let (folder, workspace) = with_plain(&TWO).await;
    let part = serde_json::from_value(json!({"sample": "1"})).unwrap();
    workspace.save_rendering(&part, &folder.path("d/drawn.png"), false).await.unwrap();
    let report = workspace.reimport(&folder, "d").await;
    assert_eq!(report.changes, 0, "{report:?}");
    assert!(has_notice(&report.notices, "Errata drew", "drawn.png"), "{report:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_named_like_a_sets_own_folder_is_not_data() {
    for name in ["testset", "测试集"] {
        let (folder, workspace) = with_plain(&TWO).await;
        workspace.export_to(&folder, &format!("d/{name}")).await.unwrap();
        folder.write("d/1.txt", "One");
        let report = workspace.reimport(&folder, "d").await;
        assert_eq!(report.format, SourceFormat::Images);
        assert!(has_notice(&report.notices, "Errata wrote", name), "{report:?}");
        assert_eq!(workspace.label("1").await.unwrap(), "One");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_verdict_with_a_null_mark_is_refused_or_counts_as_missing() {
    let folder = Folder::with_set(3);
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows[1]["dimension_scores"][SYMBOLS] = json!(null));
    let error = folder.import("w.errata", &folder.request("set")).await.unwrap_err().to_string();
    assert!(error.contains("judge.jsonl:2"), "{error}");
    assert!(error.contains("is null"), "{error}");

    let skipping = ImportRequest { skip_invalid: true, ..folder.request("set") };
    let report = folder.import("w.errata", &skipping).await.unwrap();
    assert!(has_notice(&report.notices, "skipped", "is null"), "{report:?}");
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    assert_eq!(workspace.run("a").await.coverage.answered, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_absent_mark_counts_as_0_and_a_line_with_no_mark_as_missing() {
    let folder = Folder::with_set(3);
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        rows[0]["dimension_scores"] = json!({DIMENSIONS[0]: 9});
        rows[1]["dimension_scores"] = json!({});
    });
    let report = folder.import("w.errata", &folder.request("set")).await.unwrap();
    assert!(has_notice(&report.notices, "counts as 0", "judge.jsonl:1"), "{report:?}");
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    assert_eq!(workspace.run("a").await.coverage.answered, 2);
}
