//! Which rows an export has: filters, splits, pairs and regions.

use std::collections::BTreeMap;

use errata_core::export::{ExportRequest, Pairs, SplitRatios};
use errata_core::import::SourceFormat::{Imagefolder, Labelme, Messages, Omnidocbench, PaddleRec, V5};
use image::{ImageEncoder, Rgb, RgbImage};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::exports::*;
use crate::support::*;

/// The split of each id.
async fn splits_by_id(workspace: &TestWorkspace, folder: &Folder, seed: u32) -> BTreeMap<String, &'static str> {
    let shares = Some("60,20,20".parse().unwrap());
    write(workspace, ExportRequest { shares, seed, overwrite: true, ..request(folder, "out", Imagefolder) })
        .await
        .unwrap();
    let ids = |split| {
        let rows = folder.read_rows(&format!("out/{split}/metadata.jsonl"));
        rows.into_iter().map(move |row| (row["id"].as_str().unwrap().to_owned(), split))
    };
    ["train", "validation", "test"].into_iter().flat_map(ids).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn splits_keep_related_images_together_whatever_the_order() {
    let folder = Folder::new();
    let mut rows = Vec::new();
    for number in 0..30 {
        let image = match number {
            1 => noise(0),
            3 => image::imageops::resize(&noise(2), 128, 128, image::imageops::FilterType::Nearest),
            _ => noise(number),
        };
        ["set", "reversed"].iter().for_each(|set| save(&folder, &format!("{set}/s{number}.png"), &image));
        rows.push(json!({"image": format!("s{number}.png"), "label": "x"}));
    }
    folder.rows("set/manifest.jsonl", &rows);
    rows.reverse();
    folder.rows("reversed/manifest.jsonl", &rows);
    let workspaces = [folder.open("set").await, folder.open("reversed").await];
    let source = hex::encode(Sha256::digest(std::fs::read(folder.path("set/s4.png")).unwrap()));
    for workspace in &workspaces {
        for (id, source) in [("s5", &*source), ("s6", "abc"), ("s7", "ABC")] {
            workspace.set(json!({"sample": id, "attributes": {"source_sha256": source}})).await;
        }
    }

    let mut earlier_splits = Vec::new();
    for seed in 0..6 {
        let splits = splits_by_id(&workspaces[0], &folder, seed).await;
        for [one, other] in [["s0", "s1"], ["s2", "s3"], ["s4", "s5"], ["s6", "s7"]] {
            assert_eq!(splits[one], splits[other], "{one} with seed {seed}");
        }
        let count = |wanted| splits.values().filter(|split| **split == wanted).count();
        assert_eq!(splits.len(), 30);
        assert!(count("train").abs_diff(18) <= 1);
        assert!(count("test").abs_diff(6) <= 1);
        assert!(!earlier_splits.contains(&splits));
        earlier_splits.push(splits);
    }
    assert_eq!(splits_by_id(&workspaces[1], &folder, 0).await, earlier_splits[0]);
}

#[test]
fn wrong_split_ratios_are_refused() {
    for written in ["80", "0,0,0", "-1,1,1", "a,b", "inf,1", "nan,1", "1,1,1,1"] {
        assert!(written.parse::<SplitRatios>().is_err(), "{written}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pair_needs_a_wrong_answer() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "label": "corrected"})).await;
    let paired = |run: Option<&str>, format| ExportRequest {
        pairs: Some(Pairs { run: run.map(Into::into) }),
        ..request(&folder, "out", format)
    };
    let pairs = || {
        let pair = |row: &Value| json!([row["chosen"], row["rejected"]]);
        folder.read_rows("out/train/metadata.jsonl").iter().map(pair).collect::<Vec<_>>()
    };

    let report = write(&workspace, paired(None, Imagefolder)).await.unwrap();
    let right = "The run's answer is right";
    let none = "The run has no answer";
    assert_eq!(skipped(&report), [format!("s0@a: {right}"), format!("s1@a: {right}"), format!("s1@b: {none}")]);
    assert_eq!(report.total, 6);
    assert_eq!(report.written, 3);
    assert_eq!(report.samples, 2);
    assert_eq!(pairs()[0], json!([label(0), "def f0(): 返回"]));
    write(&workspace, ExportRequest { overwrite: true, ..paired(Some("a"), Imagefolder) }).await.unwrap();
    assert_eq!(pairs(), [json!(["corrected", label(2)])]);
    let unknown = ExportRequest { overwrite: true, ..paired(Some("c"), Imagefolder) };
    assert!(write(&workspace, unknown).await.unwrap_err().to_string().contains("no run"));
    assert!(write(&workspace, paired(None, PaddleRec)).await.unwrap_err().to_string().contains("no preference pairs"));
}

#[tokio::test(flavor = "multi_thread")]
async fn every_row_is_written_or_listed() {
    let folder = Folder::with_set(6);
    folder.change_rows("set/test.jsonl", |rows| _ = rows.remove(1));
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[4]["label_source"] = "model".into();
        rows[5]["made_by"] = folder.text_path("tool.py").into();
    });
    folder.remove("set/runs");
    folder.write("set/images/s3.png", b"\x89PNG\r\n\x1a\n cut short");
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "status": "rejected"})).await;
    folder.remove("set/images/s2.png");

    let asked = ExportRequest { prompt: Some("Read it.".into()), ..request(&folder, "out", Messages) };
    let report = write(&workspace, asked).await.unwrap();
    let reasons = [
        "s0: The sample is excluded",
        "s1: It has no label",
        "s2: The image is missing",
        "s3: The image cannot be read",
    ];
    assert_eq!(skipped(&report), reasons.map(String::from).to_vec());
    assert_eq!(report.written, 2);
    assert_eq!(report.total, 6);
    assert_eq!(folder.read("out/skipped.tsv").lines().nth(3), Some("s2\ts2\tThe image is missing"));
    assert!(has_notice(&report.notices, "a model made", "s4"));
    assert!(has_notice(&report.notices, "folders", "made_by"));
    let rows = report.files.iter().find(|file| file.path.ends_with(".jsonl")).unwrap();
    let text = folder.read(&format!("out/{}", rows.path));
    assert!(text.contains("<image>Read it."), "{text}");
    assert!(text.contains("label_source"), "{text}");
    assert!(!text.contains("/home/a"), "{text}");
    assert_eq!(rows.start, Some(text));
    let by_people = ExportRequest { without_model_made: true, ..request(&folder, "by-people", Messages) };
    assert_eq!(write(&workspace, by_people).await.unwrap().written, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filter_sees_the_version_that_is_written() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "category": "P01", "label": "新", "attributes": {"theme": "a|b"}})).await;
    let cases = [
        ("category:p01", "current", vec!["s0", "s1"]),
        ("category:p01", "original", vec!["s0"]),
        ("label:新 attribute.theme:b is:labelled status:unreviewed", "current", vec!["s1"]),
        ("run:b is:unpredicted", "original", vec!["s1"]),
    ];
    let filtered = |filter: &str, version: &str| ExportRequest {
        filter: filter.parse().unwrap(),
        version: Some(version.into()),
        overwrite: true,
        ..request(&folder, "out", V5)
    };
    for (filter, version, ids) in cases {
        write(&workspace, filtered(filter, version)).await.unwrap();
        let written: Vec<Value> = folder.read_rows("out/manifest.jsonl").iter().map(|row| row["id"].clone()).collect();
        assert_eq!(written, ids, "{filter} at {version}");
    }
    assert!(
        write(&workspace, filtered("label:新", "original")).await.unwrap_err().to_string().contains("no sample passes")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn regions_are_cut_from_the_upright_page() {
    const RED: Rgb<u8> = Rgb([200, 0, 0]);
    const GREY: Rgb<u8> = Rgb([90; 3]);
    let folder = Folder::new();
    let upright = RgbImage::from_fn(60, 40, |x, y| if x >= 50 && y < 5 { RED } else { GREY });
    // EXIF orientation 6: the stored picture has to be turned clockwise.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut stored = Vec::new();
    let mut encoder = image::codecs::png::PngEncoder::new(&mut stored);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&image::imageops::rotate270(&upright), 40, 60, image::ExtendedColorType::Rgb8).unwrap();
    folder.write("set/images/p.png", stored);
    let blocks = json!([
        {"anno_id": 0, "category_type": "title", "poly": [50, 0, 60, 30], "text": "turned", "attribute": {"text_rotate": "rotate90"}},
        {"anno_id": 1, "category_type": "text_block", "poly": [0, 0, 20, 0, 0, 20], "text": "uncorrected"},
        {"anno_id": 2, "category_type": "figure", "poly": [0, 0, 9, 9]},
        {"anno_id": 3, "category_type": "text_block", "poly": [70, 0, 90, 9], "text": "beyond"},
    ]);
    folder.write("set/pages.json", json!([{"layout_dets": blocks, "page_info": {"image_path": "p.png"}}]).to_string());
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "p", "region": "1", "content": "corner"})).await;
    let picture = |name: &str| image::open(folder.path(&format!("out/train/{name}.png"))).unwrap().into_rgb8();

    let report =
        write(&workspace, ExportRequest { regions: true, ..request(&folder, "out", PaddleRec) }).await.unwrap();
    assert_eq!(folder.read("out/train/rec_gt.txt"), "crop_img/p_0.png\tturned\ncrop_img/p_1.png\tcorner\n");
    assert_eq!((report.total, report.skipped), (4, 2));
    let turned = picture("crop_img/p_0");
    let corner = picture("crop_img/p_1");
    assert_eq!(turned.dimensions(), (30, 10));
    assert_eq!(turned[(0, 0)], RED);
    assert_eq!(turned[(29, 0)], GREY);
    assert_eq!((corner[(2, 2)], corner[(18, 18)]), (GREY, Rgb([255; 3])));

    let report =
        write(&workspace, ExportRequest { overwrite: true, ..request(&folder, "out", Labelme) }).await.unwrap();
    assert!(picture("p") == upright);
    assert!(has_notice(&report.notices, "EXIF", "p"));
    assert!(!folder.read("out/train/p.json").contains("uncorrected"));

    // A page that came from another tool gets a record that the benchmark's reader takes.
    let back = folder.open("out").await;
    write(&back, request(&folder, "pages", Omnidocbench)).await.unwrap();
    assert_eq!(folder.open("pages").await.label("p").await, workspace.label("p").await);
}
