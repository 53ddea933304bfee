//! Simulated camera captures, and the comparison of runs on them.

use errata_core::export::ExportRequest;
use errata_core::import::{AddRunRequest, SourceFormat};
use errata_core::training::{CaptureOptions, CapturePreviewRequest, CaptureRequest, GeneratedSetReport};
use errata_core::{Job, Kind, Result, TextMetric};
use serde_json::{Value, json};

use crate::support::exports::{noise, request, save, write};
use crate::support::*;

fn options(filter: &str) -> CaptureOptions {
    CaptureOptions { filter: filter.parse().unwrap(), seed: 7, ..CaptureOptions::default() }
}

async fn capture(
    folder: &Folder,
    workspace: &TestWorkspace,
    name: &str,
    filter: &str,
    copies: u32,
) -> Result<GeneratedSetReport> {
    let request = CaptureRequest { folder: folder.text_path(name), overwrite: false, copies, options: options(filter) };
    workspace.write_captures(&request, &Job::default()).await
}

async fn add_run(folder: &Folder, workspace: &TestWorkspace, name: &str, predictions: &str, judge: Option<&str>) {
    let predictions = folder.text_path(predictions);
    let judge = judge.map(|file| folder.text_path(file));
    let request = AddRunRequest { name: name.into(), predictions, judge, ..AddRunRequest::default() };
    workspace.add_run("a", &request, &Job::default()).await.unwrap();
}

fn pages(folder: &Folder, file: &str) -> Vec<Value> {
    serde_json::from_str(&folder.read(file)).unwrap()
}

/// The page `p`, whose one paragraph is in two regions, and which run `r` has read rightly.
async fn with_a_page() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    let block = |id: u32, text: &str| {
        let poly = json!([4, id * 4, 60, id * 4, 60, id * 4 + 12, 4, id * 4 + 12]);
        json!({"category_type": "text_block", "poly": poly, "order": id, "anno_id": id, "text": text, "line_with_spans": [{"poly": poly}]})
    };
    let page = json!({
        "layout_dets": [block(3, "Rivers carry"), block(8, "silt to the plain")],
        "extra": {"relation": [{"source_anno_id": 3, "target_anno_id": 8, "relation_type": "truncated"}]},
        "page_info": {"image_path": "p.png", "page_attribute": {"language": "english"}},
    });
    folder.write("set/pages.json", json!([page]).to_string());
    folder.write("set/runs/r/p.md", "Rivers carry silt to the plain");
    save(&folder, "set/images/p.png", &noise(0));
    let workspace = folder.open("set").await;
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_captured_page_keeps_its_record_with_its_outlines_moved() {
    let (folder, workspace) = with_a_page().await;
    workspace.set(json!({"sample": "p", "region": "3", "content": "Rivers carry."})).await;
    capture(&folder, &workspace, "out", "", 1).await.unwrap();
    let source = pages(&folder, "set/pages.json").remove(0);
    let page = pages(&folder, "out/captured_pages.json").remove(0);
    let preview = workspace
        .preview_capture(&CapturePreviewRequest { options: options(""), place: 9 }, &Job::default())
        .await
        .unwrap();
    let [_, shown] = preview.sides.unwrap();
    let block = &page["layout_dets"][1];
    assert_eq!((&page["layout_dets"][0]["text"], &page["extra"]), (&json!("Rivers carry."), &source["extra"]));
    assert_eq!([&block["poly"], &block["line_with_spans"][0]["poly"]], [&json!(shown.outlines[1].as_flattened()); 2]);
    assert_eq!(page["control_points"]["points"], json!(shown.control_points));
    let size = image::image_dimensions(folder.path("out/images/p-medium-7-1.jpg")).unwrap();
    assert_eq!(json!([page["page_info"]["width"], page["page_info"]["height"]]), json!(size));

    assert_eq!(workspace.reimport(&folder, "out").await.new_samples, 1);
    assert_eq!(
        workspace.ids("attribute.source_id:p attribute.capture_surface:paper attribute.language:english").await,
        ["p-medium-7-1"]
    );
    write(&workspace, request(&folder, "again", SourceFormat::Omnidocbench)).await.unwrap();
    assert_eq!(pages(&folder, "again/captured_pages.json"), [page]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_captured_page_is_compared_with_its_source() {
    let (folder, workspace) = with_a_page().await;
    workspace.set(json!({"sample": "p", "region": "3", "content": "Rivers carry."})).await;
    capture(&folder, &workspace, "out", "", 1).await.unwrap();
    workspace.reimport(&folder, "out").await;
    let unread = workspace.compare_captures(None, &Job::default()).await.unwrap();
    assert_eq!((unread.captures, unread.runs.len()), (1, 0));
    folder.write("more/p-medium-7-1.md", "Rivers carry salt to the plane");
    add_run(&folder, &workspace, "r", "more", None).await;
    let [row] = &workspace.compare_captures(None, &Job::default()).await.unwrap().runs[..] else {
        panic!("one run has one row")
    };
    assert!(row.metric.is_none());
    assert!(row.clean > row.captured);
    assert!((row.clean - row.captured - row.drop).abs() < 1e-6);
}

#[tokio::test(flavor = "multi_thread")]
async fn pages_and_other_samples_come_back_in_one_import() {
    let (folder, workspace) = with_a_page().await;
    folder.image("loose/a.png", 1);
    workspace.reimport(&folder, "loose").await;
    assert_eq!(capture(&folder, &workspace, "out", "", 1).await.unwrap().samples, 2);
    let report = workspace.reimport(&folder, "out").await;
    assert_eq!(report.new_samples, 2, "{report:?}");
    assert!(report.notices.is_empty(), "{report:?}");
    let [page, other] =
        [workspace.sample("p-medium-7-1").await.unwrap(), workspace.sample("a-medium-7-1").await.unwrap()];
    assert_eq!(page.kind, Kind::Page);
    assert_eq!(other.kind, Kind::Text);
    assert_eq!(other.label, None);
    for (filter, sources) in [("", 2), ("attribute.capture_surface:screen", 1)] {
        assert_eq!(capture(&folder, &workspace, &format!("again{sources}"), filter, 1).await.unwrap().samples, sources);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_capture_depends_on_its_sample_and_its_number_and_not_on_the_filter() {
    let folder = Folder::with_set(6);
    (0..6).for_each(|n| save(&folder, &format!("set/images/s{n}.png"), &noise(n)));
    let workspace = folder.open("set").await;
    assert_eq!(capture(&folder, &workspace, "out", "", 2).await.unwrap().samples, 12);
    capture(&folder, &workspace, "one", "category:P04", 1).await.unwrap();
    let bytes = |name: &str| std::fs::read(folder.path(name)).unwrap();
    assert_eq!(bytes("one/images/s3-medium-7-1.jpg"), bytes("out/images/s3-medium-7-1.jpg"));
    assert_ne!(bytes("out/images/s3-medium-7-2.jpg"), bytes("out/images/s3-medium-7-1.jpg"));
}

#[tokio::test(flavor = "multi_thread")]
async fn captures_keep_labels_and_control_points_and_stay_in_their_sources_split() {
    let folder = Folder::with_set(6);
    (0..6).for_each(|n| save(&folder, &format!("set/images/s{n}.png"), &noise(n)));
    let workspace = folder.open("set").await;
    assert_eq!(capture(&folder, &workspace, "out", "", 2).await.unwrap().samples, 12);
    workspace.reimport(&folder, "out").await;
    assert_eq!(workspace.label("s3-medium-7-2").await, Some(label(3)));
    let shares = "1,1,1".parse().ok();
    write(&workspace, ExportRequest { shares, ..request(&folder, "split", SourceFormat::Imagefolder) }).await.unwrap();
    for split in ["train", "validation", "test"] {
        let rows = folder.read_rows(&format!("split/{split}/metadata.jsonl"));
        let sources = Vec::from_iter(rows.iter().map(|row| &row["attributes"]["source_id"]).filter(|id| *id != ""));
        assert_eq!(sources.len(), 4);
        assert!(sources.iter().all(|id| rows.iter().any(|row| row["id"] == **id)));
    }
    workspace.export_to(&folder, "v5").await.unwrap();
    let points = &folder.read_rows("v5/manifest.jsonl")[6]["control_points"];
    assert_eq!(points, &folder.read_rows("out/metadata.jsonl")[0]["control_points"]);
    assert_eq!(points["points"].as_array().unwrap().len(), 32 * 32);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_is_compared_over_the_pairs_that_it_has_both_halves_of() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    capture(&folder, &workspace, "out", "", 1).await.unwrap();
    workspace.reimport(&folder, "out").await;
    let image = |n: usize| format!("images/s{n}-medium-7-1.jpg");
    let read = [(0, label(0)), (1, String::new())].map(|(n, text)| json!({"image": image(n), "prediction": text}));
    folder.rows("more.jsonl", &read);
    folder.rows("marks.jsonl", &[verdict_row(&image(0), [8; 6])]);
    add_run(&folder, &workspace, "a", "more.jsonl", Some("marks.jsonl")).await;
    add_run(&folder, &workspace, "b", "more.jsonl", None).await;

    let comparison = workspace.compare_captures(Some(TextMetric::Ned), &Job::default()).await.unwrap();
    let [text, judged, other] = &comparison.runs[..] else { panic!("{comparison:?}") };
    assert_eq!(comparison.captures, 3);
    assert_eq!(text.pairs, 2);
    assert_eq!([text.clean, text.captured, text.drop], [0.0, 0.5, 0.5]);
    assert!(judged.judge.is_some());
    assert_eq!(judged.pairs, 1);
    assert!(judged.drop > 0.0);
    assert!(judged.clean > judged.captured);
    assert_eq!(other.run_name, "b");
    assert_eq!(other.pairs, 1);
    assert!(other.drop < 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_cannot_be_captured_is_named_with_the_reason() {
    let folder = Folder::with_set(4);
    save(&folder, "set/images/s1.png", &image::RgbImage::new(2, 27_136));
    folder.write("set/images/s3.png", "no image");
    let workspace = folder.open("set").await;
    folder.remove("set/images/s2.png");
    let report = capture(&folder, &workspace, "out", "", 1).await.unwrap();
    assert_eq!(report.samples, 1);
    for (words, id) in [("12000 pixels", "s1"), ("missing", "s2"), ("broken", "s3")] {
        assert!(has_notice(&report.notices, words, id), "{words}");
    }
    for (filter, copies, words) in
        [("category:P03", 1, "s2: Passed over"), ("category:P09", 1, "filter"), ("", 0, "copies")]
    {
        let error = capture(&folder, &workspace, "none", filter, copies).await.unwrap_err();
        assert!(error.message.en.contains(words), "{error}");
        assert!(!folder.path("none").exists(), "{error}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unlabelled_page_does_not_become_a_blank_one() {
    let (folder, workspace) = with_a_page().await;
    folder.image("scans/new.png", 9);
    let pages = errata_core::import::ImportRequest { kind: Some(Kind::Page), ..folder.request("scans") };
    workspace.import("a", &pages, &Job::default()).await.unwrap();
    let report = capture(&folder, &workspace, "out", "", 1).await.unwrap();
    assert_eq!(report.samples, 1);
    assert!(has_notice(&report.notices, "no regions yet", "new"));
}
