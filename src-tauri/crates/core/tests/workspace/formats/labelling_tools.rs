//! Label Studio and LabelMe.

use base64::Engine;
use errata_core::import::{ImportRequest, SourceFormat};
use image::ImageEncoder;
use serde_json::{Value, json};

use crate::support::{Folder, has_notice};

fn whole_text(text: &str) -> Value {
    json!([{"from_name": "answer", "to_name": "photo", "type": "textarea", "value": {"text": [text]}}])
}

#[tokio::test(flavor = "multi_thread")]
async fn label_studio_gives_the_annotation_that_counts_and_whole_predictions() {
    let folder = Folder::new();
    folder.scan("set/images/截图 1.png", 0);
    folder.scan("set/shots/100% b.png", 1);
    let at = |hour: u8, text| json!({"updated_at": format!("2026-01-01T0{hour}:00:00Z"), "result": whole_text(text)});
    let tasks = json!([
        {"data": {"photo": "/data/upload/7/b579fb66-%E6%88%AA%E5%9B%BE_1.png"}, "predictions": [3],
         "annotations": [at(2, "latest"), at(1, "earlier"), {"was_cancelled": true, "ground_truth": true, "result": []}]},
        {"data": {"photo": "/data/local-files/?d=mount/shots/100%25%20b.png"},
         "annotations": [{"ground_truth": true, "result": whole_text("true one")}, at(3, "later")],
         "predictions": [{"model_version": "model-a", "score": 0.9, "result": whole_text("tru one")}]},
        {"data": {"photo": "s3://bucket/c.jpg?signature=1"}, "annotations": [{"was_cancelled": true, "result": []}]},
    ]);
    folder.write("set/project.json", format!("{tasks:#}"));
    let (workspace, report) = folder.import_new(folder.request("set")).await;

    assert_eq!((report.format, report.samples), (SourceFormat::LabelStudio, 3));
    let first = workspace.sample("截图_1").await.unwrap();
    assert_eq!((first.label.as_deref(), first.image.width), (Some("latest"), 200));
    assert_eq!(workspace.label("100% b").await.as_deref(), Some("true one"));
    assert_eq!(workspace.label("c").await, None);
    assert_eq!(workspace.prediction_of("100% b", "model-a").await, "tru one");
    for words in ["only ids", "several annotations", "Cancelled"] {
        assert!(has_notice(&report.notices, words, "project.json:2"), "{words}");
    }
    workspace.export_as(&folder, SourceFormat::LabelStudio).await;
    let written: Value = serde_json::from_str(&folder.read("out/tasks.json")).unwrap();
    let prediction = &written[1]["predictions"][0];
    assert_eq!((&prediction["model_version"], &prediction["score"]), (&json!("model-a"), &json!(0.9)));
}

#[tokio::test(flavor = "multi_thread")]
async fn label_studios_json_min_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("min.json", json!([{"ocr": "/data/upload/1/a.png", "annotator": 1}]).to_string());
    assert!(folder.import_error("min.json").await.contains("JSON-MIN"));
}

#[tokio::test(flavor = "multi_thread")]
async fn label_studio_results_with_one_id_are_a_region_turned_in_pixels() {
    let folder = Folder::new();
    let result = |kind: &str, key: &str, content: Value| {
        let value = json!({"x": 50, "y": 10, "width": 20, "height": 10, "rotation": 90, key: content});
        json!({"id": "r", "from_name": kind, "type": kind, "original_width": 200, "original_height": 100, "value": value})
    };
    let results = json!([
        result("textarea", "text", json!(["a", "b"])),
        {"id": "p", "type": "polygonlabels", "value": {"points": [[0, 0], [50, 0], [25, 50]], "polygonlabels": ["Image"]}},
        result("labels", "labels", json!(["Handwriting"])),
        {"type": "relation", "from_id": "r", "to_id": "p"},
    ]);
    folder.write("a.json", json!([{"data": {"ocr": "a.png"}, "annotations": [{"result": results}]}]).to_string());
    let (workspace, report) = folder.import_new(folder.request("a.json")).await;
    let regions = workspace.regions_of("a").await;
    assert_eq!(workspace.contents_of("a").await, ["text_block: a\nb", "figure: "]);
    assert_eq!(regions[0].outline, [[100.0, 10.0], [100.0, 50.0], [90.0, 50.0], [90.0, 10.0]]);
    assert_eq!(regions[0].attributes["source_class"], "Handwriting");
    assert_eq!(regions[1].outline, [[0.0, 0.0], [100.0, 0.0], [50.0, 50.0]]);
    assert!(has_notice(&report.notices, "Results other than", "relation"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_comes_back_whole_from_each_tool() {
    let folder = Folder::new();
    folder.scan("set/p.png", 0);
    folder.scan("set/whole.png", 1);
    let blocks = json!([
        {"anno_id": "a#1", "category_type": "text_block", "poly": [3, 7, 90, 5, 93, 31, 9, 33, 1, 20], "order": 2,
         "text": " a\t\r\n", "attribute": {"text_rotate": "rotate90"}},
        {"category_type": "title", "poly": [7, 40, 190, 60], "order": 1, "text": ""},
        {"category_type": "figure", "poly": [7, 70, 90, 99], "order": 3},
        {"category_type": "$mask \"<", "poly": [100, 70, 190, 99], "ignore": true, "text": "x"},
    ]);
    let whole = json!([{"category_type": "text_block", "poly": [0, 0, 200, 100], "order": 1, "text": "all"}]);
    let page = |image: &str, blocks| json!({"layout_dets": blocks, "page_info": {"image_path": image}});
    folder.write("set/pages.json", json!([page("p.png", blocks), page("whole.png", whole)]).to_string());
    let (workspace, _) = folder.import_new(folder.request("set/pages.json")).await;

    for format in [SourceFormat::Labelme, SourceFormat::PaddleLabel, SourceFormat::LabelStudio] {
        assert_eq!(workspace.export_as(&folder, format).await.written, 2);
        let (back, report) = folder.import_new(folder.request("out")).await;
        assert_eq!(report.format, format);
        assert_eq!(back.contents_of("whole").await, ["text_block: all"]);
        match format {
            SourceFormat::PaddleLabel => {
                assert_eq!(
                    back.contents_of("p").await,
                    ["title: ", "text_block:  a\t\r\n", "figure: ", "text_block: ###"]
                )
            }
            _ => assert_eq!(json!(back.regions_of("p").await), json!(workspace.regions_of("p").await), "{format:?}"),
        }
    }
    let config = folder.read("out/labeling_config.xml");
    let config = roxmltree::Document::parse(&config).unwrap();
    let values = Vec::from_iter(config.descendants().filter_map(|node| node.attribute("value")));
    assert_eq!(values, ["$ocr", "title", "text_block", "figure", "＄mask \"<"]);
}

/// Writes `set/a.json` with its image embedded, and returns its shapes too.
fn with_a_labelme_file() -> (Folder, Value) {
    let folder = Folder::new();
    folder.scan("elsewhere.png", 0);
    let shapes = json!([
        {"label": "text", "description": "  总数", "shape_type": "rectangle", "points": [[8, 4], [99, 4], [99, 28], [8, 28]],
         "group_id": 3, "flags": null, "score": 0.5, "kie_linking": [[3, 4]]},
        {"label": "印章", "description": "b", "shape_type": "rectangle", "points": [[90.5, 80], [10, 40]], "group_id": null, "flags": {}},
    ]);
    let data = base64::prelude::BASE64_STANDARD.encode(std::fs::read(folder.path("elsewhere.png")).unwrap());
    let file =
        json!({"version": "2.4.0", "shapes": shapes, "imagePath": r"..\..\a.png", "imageData": data, "checked": true});
    folder.write("set/a.json", format!("{file:#}"));
    (folder, shapes)
}

#[tokio::test(flavor = "multi_thread")]
async fn labelme_keeps_unknown_keys_and_unpacks_its_image() {
    let (folder, mut shapes) = with_a_labelme_file();
    let (workspace, _) = folder.import_new(folder.request("set")).await;
    assert_eq!(workspace.sample("a").await.unwrap().image.width, 200);
    assert_eq!(workspace.regions_of("a").await[1].outline, [[10.0, 40.0], [90.5, 40.0], [90.5, 80.0], [10.0, 80.0]]);

    workspace.export_as(&folder, SourceFormat::Labelme).await;
    let mut written: Value = serde_json::from_str(&folder.read("out/train/a.json")).unwrap();
    written["shapes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|it| _ = it.as_object_mut().unwrap().remove("errata"));
    // LabelMe refuses a rectangle of four points.
    shapes[0]["points"] = json!([[8, 4], [99, 28]]);
    assert_eq!([&written["shapes"], &written["checked"]], [&shapes, &json!(true)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn labelme_text_comes_from_the_field_that_is_named() {
    let (folder, _) = with_a_labelme_file();
    let with_field = |name: &str| ImportRequest { text_field: Some(name.into()), ..folder.request("set/a.json") };
    assert_eq!(
        folder.import_new(with_field("label")).await.0.contents_of("a").await,
        ["text_block: text", "text_block: 印章"]
    );
    assert!(has_notice(&folder.import_new(with_field("words")).await.1.notices, "No shape has text", "words"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_labelme_file_in_another_encoding_is_refused_with_its_line() {
    let (folder, _) = with_a_labelme_file();
    folder.write("set/b.json", b"{\"version\": \"4\", \"shapes\": [\n{\"label\": \"\xd7\xdc\xca\xfd\"}]}");
    assert!(folder.import_error("set").await.contains("b.json:2: the text is neither UTF-8"));
}

#[tokio::test(flavor = "multi_thread")]
async fn labelme_points_reach_the_upright_image_from_either_frame() {
    for (orientation, turned) in [(5, [10.0, 20.0]), (6, [90.0, 20.0]), (7, [90.0, 180.0]), (8, [10.0, 180.0])] {
        let folder = Folder::new();
        let mut jpeg = Vec::new();
        let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation], &[0; 7]].concat();
        encoder.set_exif_metadata(exif).unwrap();
        encoder.write_image(&[0; 200 * 100], 200, 100, image::ExtendedColorType::L8).unwrap();
        folder.write("set/a.jpg", jpeg);
        for ([width, height], expected) in [([100, 200], [20.0, 10.0]), ([200, 100], turned), ([50, 100], [40.0, 20.0])]
        {
            let shapes = json!([{"label": "text", "description": "a", "points": [[20, 10], [40, 10], [30, 30]]}]);
            let file = json!({"shapes": shapes, "imagePath": "a.jpg", "imageWidth": width, "imageHeight": height});
            folder.write("set/a.json", file.to_string());
            assert_eq!(folder.import_new(folder.request("set")).await.0.regions_of("a").await[0].outline[0], expected);
        }
    }
}
