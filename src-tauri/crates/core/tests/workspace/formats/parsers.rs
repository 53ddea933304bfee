//! The output of document parsers for a PDF of two pages. Each file says that the second page has the text "Two" in its
//! top left quarter.

use errata_core::Job;
use errata_core::import::{AddRunRequest, ImportRequest, SourceFormat};
use serde_json::{Value, json};

use crate::support::found::{pdf_of, roles_in, set_of};
use crate::support::{Folder, has_notice};

fn middle_block(lines: &[&str], bbox: Value) -> Value {
    let lines = Vec::from_iter(lines.iter().map(|text| json!({"spans": [{"type": "text", "content": text}]})));
    json!({"type": "text", "bbox": bbox, "lines": lines})
}

fn outputs() -> Vec<(&'static str, String)> {
    let middle = |index: u32, lines: &[&str]| {
        let footer = json!({"type": "discarded", "bbox": [0, 90, 9, 99], "lines": [{"spans": [{"content": "foot"}]}]});
        json!({"page_idx": index, "page_size": [200, 100], "preproc_blocks": [middle_block(lines, json!([0, 0, 100, 50]))],
            "para_blocks": [middle_block(&["moved here"], json!([0, 0, 1, 1]))], "discarded_blocks": [footer]})
    };
    let place = |page: u32, span: [u32; 2]| json!({"page_no": page, "charspan": span, "bbox": {"l": 0, "t": 100, "r": 100, "b": 50, "coord_origin": "BOTTOMLEFT"}});
    let size = |page: u32| json!({"page_no": page, "size": {"width": 200, "height": 100}});
    let docling = json!({"schema_name": "DoclingDocument", "body": {"children": [{"$ref": "#/texts/0"}]}, "pages": {"1": size(1), "2": size(2)},
        "texts": [{"label": "text", "text": "Oné Two", "prov": [place(1, [0, 3]), place(2, [4, 7])]}]});
    let block = json!({"block_label": "text", "block_content": "Two", "block_bbox": [0, 0, 200, 100]});
    let tagged = |text: &str| {
        format!("<|ref|>text<|/ref|><|det|>[[0, 0, 499.5, 499.5]]<|/det|>\n{text}\n\n<--- Page Split --->\n")
    };
    vec![
        (
            "mineru/doc/auto/doc_middle.json",
            json!({"pdf_info": [middle(0, &["bro-", "ken 中", "文"]), middle(1, &["Two"])]}).to_string(),
        ),
        ("mineru/doc/auto/doc.md", "broken 中文\n\nTwo".into()),
        ("mineru/doc/auto/doc_layout.pdf", pdf_of(&["boxes"])),
        (
            "list/doc_content_list.json",
            json!([{"type": "text", "text": "Two", "bbox": [0, 0, 500, 500], "page_idx": 1}]).to_string(),
        ),
        (
            "paddle/doc_1_res.json",
            format!("{:#}", json!({"input_path": "/in/doc.pdf", "page_index": 1, "parsing_res_list": [block]})),
        ),
        (
            "dots/doc/doc_page_1.json",
            json!([{"bbox": [0, 0, 277.5, 138.5], "category": "Text", "text": "Two"}]).to_string(),
        ),
        ("docling/doc.json", docling.to_string()),
        ("deepseek/doc_det.mmd", tagged("One") + &tagged("Two")),
        ("deepseek/doc.mmd", "One\n<--- Page Split --->\nTwo\n<--- Page Split --->\n".into()),
    ]
}

fn olmocr_line() -> String {
    let pages = json!({"pdf_page_numbers": [[0, 4, 1], [4, 7, 2]]});
    json!({"text": "On𠀀\nTwo", "metadata": {"Source-File": "s3://b/doc.pdf"}, "attributes": pages}).to_string()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_parsers_pages_get_their_text_and_boxes_at_import_or_later() {
    let runs = ["deepseek", "docling", "dots", "list", "mineru", "paddle"];
    for is_added_later in [false, true] {
        let folder = set_of(&[], &[("doc.pdf", &pdf_of(&["One", "Two"]))]);
        let parent = if is_added_later { "parsed" } else { "set/parsed" };
        outputs().iter().for_each(|(file, text)| folder.write(&format!("{parent}/{file}"), text));
        folder.write(&format!("{parent}/olmocr/results/output_1.jsonl"), olmocr_line());
        let (workspace, mut report) =
            folder.import_new(ImportRequest { dpi: Some(100), ..folder.request("set") }).await;
        if is_added_later {
            let request = AddRunRequest { predictions: folder.text_path(parent), ..Default::default() };
            report = workspace.add_run("a", &request, &Job::default()).await.unwrap();
        }
        assert_eq!(workspace.ids("").await, ["doc_p1", "doc_p2"]);
        assert!(report.runs.len() == 7 && report.runs.iter().all(|run| run.unmatched == 0), "{report:?}");
        assert_eq!(workspace.prediction_of("doc_p1", "mineru").await, "broken 中文");
        assert_eq!(workspace.prediction_of("doc_p2", "olmocr").await, "Two");

        workspace.set(json!({"sample": "doc_p2", "region": "new", "class": "text_block", "outline": [[0, 0], [9, 9]], "content": "x"})).await;
        workspace.export_as(&folder, SourceFormat::Omnidocbench).await;
        for run in runs {
            assert_eq!(workspace.prediction_of("doc_p2", run).await, "Two", "{run}");
            let line = folder.read(&format!("out/runs/{run}/doc_p2.txt"));
            let numbers =
                Vec::from_iter(line.split([':', ' ', '>']).skip(1).take(4).map(|it| it.parse::<i32>().unwrap()));
            assert!(
                numbers.iter().zip([0, 0, 500, 500]).all(|(found, expected)| found.abs_diff(expected) < 5),
                "{run}: {line}"
            );
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn images_of_pages_are_found_whether_they_count_from_zero_or_one() {
    for (images, second) in [(["doc_0.png", "doc_1.png"], "doc_1"), (["doc-01.png", "doc-02.png"], "doc-02")] {
        let folder = set_of(&images, &[("out/olm.jsonl", &olmocr_line())]);
        let (workspace, report) = folder.import_new(folder.request("set")).await;
        assert_eq!(roles_in(&report.plan), ["Images ./", "Run out/"]);
        assert_eq!(workspace.prediction_of(second, &report.runs[0].name).await, "Two");
    }
    let folder = set_of(&["doc_page_2.png"], &[("out/olm.jsonl", &olmocr_line())]);
    let (_, report) = folder.import_new(folder.request("set")).await;
    assert!(has_notice(&report.notices, "count pages from 1", "doc_page_2.png"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_text_that_no_longer_fits_its_pages_is_not_cut_to_them() {
    let folder = set_of(&["doc_1.png", "doc_2.png"], &[]);
    let workspace = folder.open("set").await;
    folder.write("olm.jsonl", olmocr_line().replace("On", "Edited on"));
    let request = AddRunRequest { predictions: folder.text_path("olm.jsonl"), ..Default::default() };
    let refusal = workspace.add_run("a", &request, &Job::default()).await.unwrap_err();
    assert!(refusal.to_string().contains("pdf_page_numbers"), "{refusal}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_that_was_cut_short_keeps_its_whole_blocks() {
    let whole = r#"[{"bbox": [0, 0, 9, 9], "category": "Text", "text": "One"}"#;
    for rest in ["\n", r#", {"bbox": [0, 9, 9, 19], "category": "Formula", "text": "x^{2} + {"#] {
        let folder = set_of(&["a.png"], &[("dots/a.json", &format!("{whole}{rest}"))]);
        let (workspace, report) = folder.import_new(folder.request("set")).await;
        assert_eq!(workspace.prediction_of("a", "dots").await, "One");
        assert!(has_notice(&report.notices, "cut short", "a.json"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_markdown_of_a_whole_document_is_given_to_no_page() {
    let folder = Folder::new();
    folder.write("doc.pdf", pdf_of(&["One", "Two"]));
    folder.write("marker/doc.md", "One Two");
    let workspace = folder.open("doc.pdf").await;
    let request = AddRunRequest { name: "m".into(), predictions: folder.text_path("marker"), ..Default::default() };
    let refusal = workspace.add_run("a", &request, &Job::default()).await.unwrap_err();
    assert!(refusal.to_string().contains("do not say where each page starts"), "{refusal}");
}
