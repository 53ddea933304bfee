//! Validation before a release: its findings, waivers and repairs.

use errata_core::Job;
use errata_core::images::ImageState;
use errata_core::import::{ImportRequest, SourceFormat};
use errata_core::validation::FindingKind::*;
use errata_core::validation::{FindingKind, ValidationReport, ValidationRequest};
use serde_json::json;

use crate::support::*;

const DEMO_IMAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../data/demo/images");

fn of_kind(report: &ValidationReport, kind: FindingKind) -> Vec<String> {
    report.findings.iter().filter(|finding| finding.kind == kind).map(|finding| finding.samples.join(" ")).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_fault_is_found_on_its_sample() {
    let folder = Folder::with_set(9);
    folder.write("set/images/s1.png", "not an image");
    folder.image("set/images/s4.png", 3);
    folder.write("set/audit/checksums.tsv", format!("path\tsha256\r\n./images/s7.png\t{}\r\n", "A".repeat(64)));
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[5]["image_sha256"] = "0".repeat(64).into();
        rows[6]["annotation_sha256"] = "0".repeat(64).into();
        rows[8]["id"] = "s7".into();
    });
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        rows[0]["judge_model"] = "another".into();
        rows.push(verdict_row("images/gone.png", [5; 6]));
    });
    let workspace = folder.open("set").await;
    folder.remove("set/images/s0.png");
    folder.image("set/images/s2.png", 99);
    folder.image("train/x/seen.png", 7);
    workspace.set(json!({"sample": "s3", "label": " \n"})).await;

    let report = workspace
        .validate(&ValidationRequest { train: Some(folder.text_path("train")) }, &Job::default())
        .await
        .unwrap();
    let expected: [(FindingKind, &[&str]); 11] = [
        (MissingImage, &["s0"]),
        (UnreadableImage, &["s1"]),
        (ChangedImage, &["s2"]),
        (EmptyLabel, &["s3"]),
        (DuplicateImage, &["s3 s4"]),
        (HashMismatch, &["s5", "s7", "s6"]),
        (TrainOverlap, &["s7"]),
        (DuplicateId, &["s7 images/s8.png"]),
        (MissingRecords, &["s0", "s1", "s0"]),
        (SurplusRecords, &[""]),
        (MixedJudges, &[""]),
    ];
    for (kind, samples) in expected {
        assert_eq!(of_kind(&report, kind), samples, "{kind:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_resaved_image_only_warns_and_other_screenshots_pass() {
    let folder = Folder::new();
    for number in 1..=5 {
        folder.write(&format!("plain/{number}.png"), std::fs::read(format!("{DEMO_IMAGES}/s00{number}.png")).unwrap());
    }
    let first = image::open(folder.path("plain/1.png")).unwrap();
    first.thumbnail(first.width() * 2 / 3, first.height()).into_rgb8().save(folder.path("plain/6.jpg")).unwrap();
    (1..=6).for_each(|number| folder.write(&format!("plain/{number}.txt"), "text"));
    let report = folder.open("plain").await.validation_report().await;
    assert_eq!((of_kind(&report, NearDuplicateImage), report.blockers.findings), (vec!["1 6".into()], 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn images_that_look_alike_are_no_duplicates_when_their_labels_differ() {
    let folder = Folder::new();
    let picture = image::open(format!("{DEMO_IMAGES}/s001.png")).unwrap();
    for (number, label) in [(1, "total: 17"), (2, "total: 71"), (3, "total: 17\n")] {
        folder.write(&format!("plain/{number}.txt"), label);
        let smaller = picture.thumbnail(picture.width() - 20 * number, picture.height());
        smaller.save(folder.path(&format!("plain/{number}.png"))).unwrap();
    }
    assert_eq!(of_kind(&folder.open("plain").await.validation_report().await, NearDuplicateImage), ["1 3"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_image_with_different_labels_only_warns() {
    let folder = Folder::new();
    for (name, label) in [("a", "caf\u{e9}"), ("b", "other"), ("c", "cafe\u{301}")] {
        folder.image(&format!("plain/{name}.png"), 1);
        folder.write(&format!("plain/{name}.txt"), label);
    }
    let report = folder.open("plain").await.validation_report().await;
    assert_eq!([of_kind(&report, DuplicateImage), of_kind(&report, DifferentLabels)], [["a c"], ["a b c"]]);
    assert_eq!(report.blockers.findings, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn ids_made_from_file_names_are_no_finding() {
    let folder = Folder::new();
    for (shade, image) in ["one/1.png", "one/1.bmp", "two/1.png", "listed/a/1.png", "listed/b/1.png"].iter().enumerate()
    {
        folder.image(image, shade);
    }
    ["one", "two"].iter().for_each(|set| folder.write(&format!("{set}/1.txt"), set));
    folder.rows("listed/test.jsonl", &["a/1.png", "b/1.png"].map(|image| test_row(image, image)));
    let workspace = folder.open("one").await;
    workspace.reimport(&folder, "two").await;
    workspace.reimport(&folder, "listed").await;
    let report = workspace.validation_report().await;
    assert_eq!((report.samples, of_kind(&report, DuplicateId)), (5, Vec::new()));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_that_a_file_gives_twice_blocks_though_the_images_are_named_after_it() {
    let rows = ["a/1.png", "b/1.png"].map(|image| json!({"id": "1", "image": image, "label": image}));
    let manifest = format!("{}\n{}\n", rows[0], rows[1]);
    for (file, text) in [("manifest.jsonl", &*manifest), ("labels.csv", "id,image,label\n1,a/1.png,x\n1,b/1.png,y\n")] {
        let folder = Folder::new();
        folder.image("set/a/1.png", 1);
        folder.image("set/b/1.png", 2);
        folder.write(&format!("set/{file}"), text);
        let format = (file == "labels.csv").then_some(SourceFormat::Table);
        let request = ImportRequest { format, ..folder.request(&format!("set/{file}")) };
        folder.import("set.errata", &request).await.unwrap();
        let report = TestWorkspace::open(&folder.path("set.errata")).await.validation_report().await;
        assert_eq!(of_kind(&report, DuplicateId), ["1 b/1.png"], "{file}");
        assert_eq!(report.blockers.findings, 1, "{file}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_made_id_that_a_file_has_given_to_another_image_is_no_finding() {
    let folder = Folder::with_set(1);
    folder.image("more/s1.png", 50);
    folder.write("more/s1.txt", "text");
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["id"] = "s1".into());
    let workspace = folder.open("set").await;
    workspace.reimport(&folder, "more").await;
    let report = workspace.validation_report().await;
    assert_eq!((report.samples, of_kind(&report, DuplicateId)), (2, Vec::new()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_waiver_covers_only_what_was_seen() {
    let folder = Folder::with_set(1);
    folder.remove("set/runs/b");
    let workspace = folder.open("set").await;
    folder.image("set/images/s0.png", 50);
    let keys = [workspace.validation_report().await.findings[0].key.clone()];
    assert!(workspace.waive("a", &keys, Some(" ")).await.is_err());
    workspace.waive("a", &keys, Some("cropped")).await.unwrap();
    assert_eq!(workspace.validation_report().await.blockers.findings, 0);
    folder.image("set/images/s0.png", 51);
    assert_eq!(workspace.validation_report().await.blockers.findings, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn moved_and_renamed_images_are_found_by_content() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.rename("set/images/s0.png", "elsewhere/deep/renamed.png");
    folder.remove("set/images/s1.png");
    folder.image("elsewhere/s1.png", 77);
    let relinked = workspace.relink(&folder.path("elsewhere"), &Job::default()).await.unwrap();
    assert_eq!((relinked.found, relinked.still_lost), (1, 1));
    let image = workspace.sample("s0").await.unwrap().image;
    assert_eq!((image.state, &*image.path), (ImageState::Ok, "images/s0.png"));
    assert_eq!(of_kind(&workspace.validation_report().await, MissingImage), ["s1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn accepting_a_changed_image_makes_its_predictions_stale() {
    let folder = Folder::with_set(3);
    folder.remove("set/runs/b/judge.jsonl");
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "run": "a", "confirm": true})).await;
    folder.image("set/images/s2.png", 99);
    workspace.accept_images("a", &["s2".into()], &Job::default()).await.unwrap();
    workspace.reimport(&folder, "set").await;
    workspace.export_to(&folder, "out").await.unwrap();
    for workspace in [&workspace, &folder.open("out").await] {
        let report = workspace.validation_report().await;
        assert_eq!((of_kind(&report, ChangedImage).len(), report.blockers.stale_verdicts), (0, 2));
    }
    for run in ["a", "b"] {
        workspace.set(json!({"sample": "s2", "run": run, "confirm": true})).await;
    }
    workspace.export_to(&folder, "confirmed").await.unwrap();
    for workspace in [&workspace, &folder.open("confirmed").await] {
        assert_eq!(workspace.validation_report().await.blockers.stale_verdicts, 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_to_a_file_stays_in_sight_through_an_export() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.image("set/images/s0.png", 99);
    assert!(has_notice(&workspace.export_to(&folder, "out").await.unwrap().notices, "changed", "s0"));
    folder.write("out/annotations/s1.txt", "changed by hand");
    let report = folder.open("out").await.validation_report().await;
    assert_eq!([of_kind(&report, MissingImage), of_kind(&report, HashMismatch)], [["s0"], ["s1"]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn findings_are_named_by_their_key_or_by_their_kind() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.remove("set/images/s0.png");
    folder.remove("set/images/s1.png");
    let report = workspace.validation_report().await;
    let missing = report.findings.iter().filter(|finding| finding.kind == MissingImage);
    let keys: Vec<String> = missing.map(|finding| finding.key.clone()).collect();
    assert_eq!(keys.len(), 2);
    assert_eq!(report.keys_named(&["missing_image".into()]).unwrap(), keys);
    assert_eq!(report.keys_named(&keys[1..]).unwrap(), keys[1..]);
    assert!(report.keys_named(&["empty_label".into()]).unwrap_err().to_string().contains("no finding `empty_label`"));
}
