//! Recognising a format from its files, and finding or unpacking its images.

use base64::Engine;
use errata_core::Job;
use errata_core::import::{ImportRequest, SourceFormat, preview};
use serde_json::{Value, json};

use crate::support::{Folder, TestWorkspace, has_notice};

fn rows(folder: &Folder, rows: &[Value]) -> ImportRequest {
    folder.rows("set/t.jsonl", rows);
    ImportRequest { format: Some(SourceFormat::Table), ..folder.request("set") }
}

#[test]
fn a_format_has_its_name_and_the_obvious_others() {
    let names =
        ["Label-Studio", "labelstudio", "HF", "rec_gt", "CSV"].map(|name| name.parse::<SourceFormat>().unwrap());
    assert_eq!(names.map(SourceFormat::name), ["label_studio", "label_studio", "imagefolder", "paddle_rec", "table"]);
    assert!("coco".parse::<SourceFormat>().unwrap_err().message.en.contains("page_xml, alto"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_text_beside_an_image_does_not_outweigh_a_file_of_pages() {
    let folder = Folder::new();
    folder.image("set/a.png", 0);
    folder.write("set/pages.json", json!([{"layout_dets": [], "page_info": {"image_path": "a.png"}}]).to_string());
    let found = async || preview(None, &folder.request("set"), &Job::default()).await.unwrap();
    assert_eq!(found().await.format, SourceFormat::Omnidocbench);
    folder.write("set/a.txt", "x");
    let report = found().await;
    assert_eq!(report.format, SourceFormat::Omnidocbench);
    assert!(has_notice(&report.notices, "not read", "a.txt"));
}

#[tokio::test(flavor = "multi_thread")]
async fn images_elsewhere_are_reported_and_never_fetched() {
    let folder = Folder::new();
    ["set/images/a b.png", "outside.png"].iter().zip(0..).for_each(|(name, shade)| folder.image(name, shade));
    let images = [
        "s3://bucket/x/a%20b.png?key=1",
        "s3://me:word@bucket/c.png?key=1",
        "../outside.png",
        "gone.png",
        "./gone.png",
    ];
    let request = rows(&folder, &images.map(|image| json!({"image": image, "label": image})));
    let request = ImportRequest { allowed_folders: vec![folder.text_path("")], ..request };
    let report = folder.import("w.errata", &request).await.unwrap();
    let expected = [("not fetched", "bucket/c.png"), ("missing", "gone.png"), ("more than once", ":5")];
    assert!(expected.iter().all(|(words, example)| has_notice(&report.notices, words, example)), "{report:?}");
    assert!(!has_notice(&report.notices, "", "word"));
    assert!(!has_notice(&report.notices, "", "key"));
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    assert!(workspace.picture("a b", false).await.is_ok());
    assert_eq!(report.samples, 4);
    assert_eq!(workspace.label("gone").await.as_deref(), Some("./gone.png"));
}

#[tokio::test(flavor = "multi_thread")]
async fn embedded_images_are_unpacked_beside_the_workspace_by_a_successful_import_alone() {
    let folder = Folder::new();
    let row = |(id, shade): (&str, usize)| {
        folder.image("drawn.png", shade);
        let bytes = base64::prelude::BASE64_STANDARD.encode(std::fs::read(folder.path("drawn.png")).unwrap());
        json!({"id": id, "image": format!("data:image/png;base64,{bytes}"), "label": id})
    };
    let good = [("../../up", 0), ("x/up", 1), ("con", 1)].map(row);
    let broken = rows(&folder, &[good[0].clone(), json!({"label": "no image"})]);
    assert!(folder.import("out/w.errata", &broken).await.is_err());
    let request = rows(&folder, &good);
    assert!(folder.import("set/w.errata", &request).await.unwrap_err().message.en.contains("outside this folder"));
    assert_eq!(preview(None, &request, &Job::default()).await.unwrap().samples, 3);
    assert_eq!(folder.files("").len(), 2);

    folder.import("out/w.errata", &request).await.unwrap();
    let unpacked = folder.files("out/w.images");
    assert_eq!(Vec::from_iter(unpacked.keys().filter_map(|file| file.file_name())), ["_con.png", "up-2.png", "up.png"]);
    assert_eq!(folder.files("").len(), 2 + 1 + 3);
    assert_eq!(folder.import("out/w.errata", &request).await.unwrap().changes, 0);
    assert_eq!(folder.files("out/w.images"), unpacked);
    folder.rename("out", "moved");
    assert!(TestWorkspace::open(&folder.path("moved/w.errata")).await.picture("x/up", false).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_single_file_that_v5_cannot_make_sense_of_is_read_or_named_for_what_it_is() {
    let folder = Folder::new();
    folder.image("a.png", 0);
    let turns = json!([{"from": "human", "value": "<image>OCR"}, {"from": "gpt", "value": "text"}]);
    folder.rows("talk.jsonl", &[json!({"conversations": turns, "images": ["a.png"]})]);
    assert_eq!(folder.open("talk.jsonl").await.label("a").await.unwrap(), "text");
    for texts in [json!({"a.png": "text"}).to_string(), format!("{:#}", json!({"a.png": "text"}))] {
        folder.write("texts.json", texts);
        assert_eq!(folder.import_new(folder.request("texts.json")).await.0.label("a").await.unwrap(), "text");
    }
}
