//! PaddleOCR's `Label.txt` and `rec_gt.txt`.

use errata_core::import::{ImportRequest, SourceFormat};
use serde_json::{Value, json};

use crate::support::{Folder, has_notice};

fn line(key: &str, texts: &[&str]) -> String {
    let region = |text: &&str| json!({"transcription": text, "points": [[8, 4], [120, 4], [120, 28], [8, 28]]});
    format!("{key}\t{}\n", Value::from_iter(texts.iter().map(region)))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_renamed_ppocrlabel_folder_keeps_labels_and_model_output_apart() {
    let folder = Folder::new();
    ["a", "b", "c"].iter().zip(0..).for_each(|(name, shade)| folder.scan(&format!("new/{name}.png"), shade));
    let labels = line("截图 01/a.png", &["    总数 = 0", "###", "x = None"]) + "\n" + &line(r"截图 01\B.PNG", &["b"]);
    folder.write("new/label.TXT", format!("\u{feff}{}", labels.replace('\n', "\r\n")));
    folder.write("new/Cache.cach", line("截图 01/a.png", &["总数 = O"]) + &line("截图 01/c.png", &["c"]));
    folder.write("new/fileState.txt", "E:\\截图 01\\a.png\t1\n");
    folder.write("new/rec_gt.txt", "crop_img/a_crop_0.jpg\tother\n");
    folder.write("new/a.json", r#"{"version": "4", "shapes": []}"#);
    assert!(folder.import_error("new/fileState.txt").await.contains("which images are confirmed"));
    let (workspace, report) = folder.import_new(folder.request("new")).await;
    assert!(has_notice(&report.notices, "also has files", "labelme"));

    assert_eq!(report.format, SourceFormat::PaddleLabel);
    assert_eq!(report.samples, 3);
    assert_eq!(report.labelled, 2);
    assert_eq!(
        workspace.contents_of("a").await,
        ["text_block:     总数 = 0", "text_block: ###", "text_block: x = None"]
    );
    assert_eq!(Vec::from_iter(workspace.regions_of("a").await.iter().map(|it| it.ignore)), [false, true, false]);
    assert_eq!(workspace.prediction_of("a", "ppocrlabel-cache").await, "总数 = O");
    assert_eq!(workspace.label("c").await, None);
    assert_eq!(workspace.prediction_of("c", "ppocrlabel-cache").await, "c");
    for (words, example) in
        [("True, False", "label.TXT:1"), ("not confirm", "b.png"), ("Other PaddleOCR", "rec_gt.txt")]
    {
        assert!(has_notice(&report.notices, words, example), "{words}: {:?}", report.notices);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn ppocrlabel_cannot_respell_an_exported_text() {
    let folder = Folder::new();
    let text = "if (p == null) return true; \true \null \u{c}alse \\false \"true\"";
    folder.scan("set/a.png", 0);
    let region = json!({"transcription": text, "points": [[1, 2], [30, 2], [9, 9]], "difficult": true, "key_cls": "total", "id": 7});
    folder.write("set/Label.txt", format!("set/a.png\t[{region}]"));
    folder.open("set").await.export_as(&folder, SourceFormat::PaddleLabel).await;

    let written = folder.read("out/train/Label.txt");
    let json = written.strip_prefix("train/a.png\t").unwrap();
    assert_eq!(["true", "false", "null"].map(|word| json.matches(word).count()), [0, 1, 0]);
    let mut expected = region;
    expected["difficult"] = false.into();
    assert_eq!(serde_json::from_str::<Value>(json).unwrap(), json!([expected]));
    assert_eq!(folder.read("out/train/fileState.txt"), "train/a.png\t1\n");
}

#[tokio::test(flavor = "multi_thread")]
async fn rec_gt_is_read_as_written() {
    let folder = Folder::new();
    let lines = "crop_img/a.jpg\t  a \r\n\r\n[\"b.jpg\", \"c.jpg\"]\tx\ty\r\nd.jpg\t\r\n";
    folder.write("set/rec_gt_val.txt", lines);
    let (workspace, report) = folder.import_new(folder.request("set/rec_gt_val.txt")).await;
    for (id, label) in [("a", "  a "), ("b", "x\ty"), ("c", "x\ty"), ("d", "")] {
        assert_eq!(workspace.label(id).await.as_deref(), Some(label));
    }
    assert_eq!(workspace.sample("a").await.unwrap().attributes["split"], "validation");
    assert!(has_notice(&report.notices, "with a tab", "rec_gt_val.txt:3"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_line_of_rec_gt_is_named_or_skipped() {
    let folder = Folder::new();
    let lines = "crop_img/a.jpg\t  a \r\n\r\n[\"b.jpg\", \"c.jpg\"]\tx\ty\r\nd.jpg\t\r\n";
    for (broken, cause) in [("the rest of a label", "no tab"), ("image\tlabel", "not the path of an image")] {
        folder.write("set/rec_gt_val.txt", format!("{lines}{broken}"));
        let error = folder.import_error("set").await;
        assert!(error.contains("rec_gt_val.txt:5"), "{error}");
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(folder.import_new(ImportRequest { skip_invalid: true, ..folder.request("set") }).await.1.samples, 4);
}
