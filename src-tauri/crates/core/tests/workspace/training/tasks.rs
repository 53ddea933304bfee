//! Training targets for each task.

use errata_core::export::{ExportReport, ExportRequest};
use errata_core::import::{ImportRequest, SourceFormat};
use errata_core::{Job, Task};
use serde_json::{Value, json};

use crate::support::*;

async fn with_a_page() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    let boxed = |[left, top, right, bottom]: [u32; 4]| json!([left, top, right, top, right, bottom, left, bottom]);
    let blocks = [
        ("text_block", json!([20, 10, 180, 10, 180, 50, 100, 50, 20, 30]), "text", "河流 $x$"),
        ("equation_isolated", boxed([20, 60, 140, 100]), "latex", "$$\n\\frac{a}{b}=c\n$$"),
        ("equation_caption", boxed([160, 70, 180, 90]), "text", "(2.1)"),
        (
            "table",
            boxed([20, 110, 180, 150]),
            "html",
            "<table><tr><td colspan=\"2\">a &amp; b</td></tr><tr><td></td><td>\\(x\\)</td></tr></table>",
        ),
        ("code_txt", boxed([20, 160, 180, 174]), "text", "print('```')"),
    ];
    let block = |(order, (class, poly, key, content)): (usize, (&str, Value, &str, &str))| json!({"category_type": class, "poly": poly, "order": order, "anno_id": order, key: content, "attribute": {"code_language": "Python"}});
    let blocks: Vec<Value> = blocks.into_iter().enumerate().map(block).collect();
    folder.write("set/pages.json", json!([{"layout_dets": blocks, "page_info": {"image_path": "p.png"}}]).to_string());
    image::RgbImage::from_pixel(200, 200, image::Rgb([200; 3])).save(folder.path("set/p.png")).unwrap();
    let workspace = folder.open("set").await;
    (folder, workspace)
}

async fn export(folder: &Folder, workspace: &TestWorkspace, format: SourceFormat, task: Task) -> ExportReport {
    let request = ExportRequest {
        folder: folder.text_path("out"),
        format: format.into(),
        task: Some(task),
        overwrite: true,
        ..Default::default()
    };
    workspace.export(&request, &Job::default()).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_task_gets_its_regions_its_prompt_and_its_syntax() {
    let (folder, workspace) = with_a_page().await;
    let rest = "\n<box:100 300 900 500><label:equation><up>\n<box:100 550 900 750><label:table><up>\n<box:100 800 900 870><label:code><up>";
    let boxes = format!("<box:100 50 900 250><label:text><up>{rest}");
    let polygons = format!("<box:100 50 900 50 900 250 500 250 100 150><label:text><up>{rest}");
    let cases = [
        (Task::Layout, "Analyze the image layout.", &*boxes, (1036, 1036)),
        (Task::Segmentation, "Multi-point", &polygons, (1036, 1036)),
        (Task::Text, "Please output the text", "河流 $x$", (161, 41)),
        (Task::Formula, "Please write out", r"\frac{a}{b}=c \tag{2.1}", (160, 40)),
        (Task::FormulaStructure, "Formula Recognition:", r"\frac{}{}\tag{}", (160, 40)),
        (Task::Table, "This is the image of a table.", "<fcel>a & b<lcel><nl><ecel><fcel>$x$<nl>", (160, 40)),
        (Task::TableStructure, "Table Recognition:", "<fcel><lcel><nl><ecel><fcel><nl>", (160, 40)),
        (Task::Code, "The image contains a code", "````python\nprint('```')\n````", (320, 28)),
    ];
    for (task, prompt, target, size) in cases {
        export(&folder, &workspace, SourceFormat::Messages, task).await;
        let [row] = &folder.read_rows("out/messages_train.jsonl")[..] else { panic!("{task:?} has one row") };
        let turns: Vec<&str> =
            row["messages"].as_array().unwrap().iter().map(|it| it["content"].as_str().unwrap()).collect();
        assert_eq!([turns[0], turns[2]], ["You are a helpful assistant.", target]);
        assert!(turns[1].starts_with(&format!("<image>\n{prompt}")), "{}", turns[1]);
        let piece =
            image::open(folder.path(&format!("out/{}", row["images"][0].as_str().unwrap()))).unwrap().into_rgb8();
        assert_eq!(piece.dimensions(), size, "{task:?}");
        assert_eq!(piece.get_pixel(2, size.1 - 3).0, [if task == Task::Text { 0 } else { 200 }; 3]);
        assert_eq!(workspace.task_examples(task, &Job::default()).await.unwrap().examples[0].target, target);

        export(&folder, &workspace, SourceFormat::Erniekit, task).await;
        assert_eq!(folder.read_rows("out/erniekit_train.jsonl")[0]["text_info"][1]["text"], target);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_with_no_region_or_no_text_for_the_task_is_skipped() {
    let (folder, workspace) = with_a_page().await;
    let report = export(&folder, &workspace, SourceFormat::Messages, Task::Seal).await;
    assert_eq!((report.written, report.skipped), (0, 1));
    workspace.set(json!({"sample": "p", "region": "0", "content": ""})).await;
    assert_eq!(
        export(&folder, &workspace, SourceFormat::Messages, Task::Text).await.left_out[0].reason.en,
        "The label is empty"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_serves_the_task_of_its_kind() {
    for (kind, task, label, target) in [
        ("chart", Task::Chart, "| 年 | n |\n|---|---|\n| 1 | 2 |\n", "<fcel>年<fcel>n<nl><fcel>1<fcel>2<nl>"),
        ("seal", Task::Seal, "财务专用章", "财务专用章"),
        ("code", Task::Code, "\tx = 1\r\n", "```\n\tx = 1\r\n```"),
    ] {
        let folder = Folder::new();
        folder.image("set/a.png", 0);
        folder.write("set/a.txt", label);
        let request = ImportRequest { kind: serde_json::from_value(kind.into()).unwrap(), ..folder.request("set") };
        folder.import("w.errata", &request).await.unwrap();
        let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
        assert_eq!(export(&folder, &workspace, SourceFormat::Parquet, Task::Text).await.skipped, 1);
        assert_eq!(
            export(&folder, &workspace, SourceFormat::Imagefolder, task).await.first_rows[0].label.as_deref(),
            Some(target)
        );
    }
}
