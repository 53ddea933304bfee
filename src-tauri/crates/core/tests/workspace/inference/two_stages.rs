//! Two-stage parsing: a model gives a page's layout, and then reads each region.

use base64::prelude::{BASE64_STANDARD, Engine};
use errata_core::import::ImportRequest;
use errata_core::inference::{CallProgress, CallRequest, LayoutMode, PredictTask, Task};
use errata_core::{Job, Kind};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::mock_server::{MockServer, ReceivedRequest, error_reply, reply, request};
use crate::support::*;

const TEXT: &str = "\nPlease output the text content from the image.";
const TABLE: &str = "\nThis is the image of a table. Please output the table in OTSL format.";
const FORMULA: &str = "\nPlease write out the expression of the formula in the image using LaTeX format.";
const CODE: &str = "\nThe image contains a code snippet, please output the parsing result.";
const CHART: &str = "\nThis is a scientific figure. Please extract the table implied by this figure.";
const LAYOUT: &str = "<box:0 0 500 200><label:title><up>
<box:0 250 500><label:text><up>
<box:0 250 250 250 0 500><label:text><up>
<box:500 0 750 500><label:table><right>
<box:0 500 125 550><label:equation><up>
<box:0 750 500 875><label:code><down>
<box:500 500 1000 750><label:image><up>
<box:500 750 750 950><label:char><up>
<box:750 750 875 950><label:seal><up>
<box:900 900 800 800><label:text><up>
<box:0 990 1000 1000><label:footer><up>";

/// The colour of the page at a point, from which the point can be told in a crop.
fn at(x: u32, y: u32) -> Rgb<u8> {
    Rgb([(x / 4) as u8, (y / 2) as u8, 200])
}

/// Images of 800 × 400, with no labels.
pub async fn with_images(names: &[&str], kind: Kind) -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    for name in names {
        folder.write(&format!("set/{name}.png"), "");
        RgbImage::from_fn(800, 400, at).save(folder.path(&format!("set/{name}.png"))).unwrap();
    }
    folder.import("w.errata", &ImportRequest { kind: Some(kind), ..folder.request("set") }).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    (folder, workspace)
}

pub fn parse(run: &str, two_stage: Option<LayoutMode>) -> Task {
    Task::Predict(PredictTask { run: run.into(), two_stage, ..PredictTask::default() })
}

pub async fn run(workspace: &TestWorkspace, request: &CallRequest) -> CallProgress {
    workspace.prepare_calls(request, &Job::default()).await.unwrap().run("job", &Job::default()).await
}

pub fn prompt(received: &ReceivedRequest) -> &str {
    received.content()[1]["text"].as_str().unwrap()
}

fn picture(received: &ReceivedRequest) -> RgbImage {
    let (_, encoded) = received.content()[0]["image_url"]["url"].as_str().unwrap().split_once(',').unwrap();
    image::load_from_memory(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap().into_rgb8()
}

/// A mock model, which answers only for a crop that has the right prompt, size, mask and rotation.
fn parser(received: &ReceivedRequest) -> (u16, Value) {
    let crop = picture(received);
    let has = |x, y, colour| *crop.get_pixel(x, y) == colour;
    let is_masked = || has(0, 0, at(0, 100)) && has(0, 100, at(0, 200)) && has(150, 80, Rgb([0; 3]));
    reply(match (prompt(received), crop.dimensions()) {
        ("\nMulti-point Layout Segmentation Analysis.", (1036, 1036)) => LAYOUT,
        (TEXT, (400, 80)) if has(399, 79, at(399, 79)) => "Ｒivers\nand silt",
        (TEXT, (201, 101)) if is_masked() => "It flows at$ v $now.",
        (TABLE, (200, 200)) if has(0, 0, at(599, 0)) => "<fcel>a<fcel>b<nl><|im_end|>",
        (FORMULA, (140, 28)) => "\\[α+\\frac{1}{2\\]",
        (CODE, (400, 50)) if has(0, 0, at(399, 349)) => "```python\nx = 1\n```",
        (CHART, (200, 80)) => "<fcel>x<fcel>1<nl>",
        ("\nSeal Recognition:", (100, 80)) => "公章",
        (TEXT, (1399, 28)) if has(700, 0, Rgb([255; 3])) => "The end",
        (prompt, size) => return error_reply(400, &format!("{prompt:?} came with {size:?}")),
    })
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_is_assembled_from_its_crops_and_survives_a_broken_line() {
    let (_folder, workspace) = with_images(&["p"], Kind::Page).await;
    let server = MockServer::start(
        |number, received| if number == 3 { error_reply(429, "slow down") } else { parser(received) },
    );
    let mut asked = server.request("m", parse("navi", Some(LayoutMode::Polygons)));
    asked.pace.workers = 3;
    let done = run(&workspace, &asked).await;
    assert_eq!(done.stored, 1, "{done:?}");
    assert_eq!(done.retries, 1, "{done:?}");
    assert_eq!(done.tokens.prompt, 90, "{done:?}");
    assert_eq!(server.received().len(), 10, "{done:?}");

    let result = workspace.result("p", "navi").await;
    let blocks = [
        "# Rivers and silt",
        "It flows at $v$ now.",
        r#"<table border="1"><tr><td>a</td><td>b</td></tr></table>"#,
        r"$$\alpha +\frac{1}2$$",
        "```python\nx = 1\n```",
        "![](images/6.png)",
        "<fcel>x<fcel>1<nl>",
        "The end",
    ];
    assert_eq!(result.prediction.unwrap(), blocks.join("\n\n"));
    assert_eq!((result.warnings.len(), done.warnings.len()), (2, 2));
    assert!(result.warnings[0].en.starts_with("line 2 "));
    assert!(result.warnings[1].en.starts_with("region 9 "));
    let regions = &workspace.page_results("p", &Job::default()).await.unwrap().runs["navi"].regions;
    assert_eq!(regions.len(), 10);
    assert_eq!(regions[2].rotation, Some(90));
    assert_eq!(regions[7].content.as_deref(), Some("公章"));

    let table = server.received().into_iter().find(|received| prompt(received) == TABLE).unwrap().body;
    assert_eq!(table["messages"][0], json!({"role": "system", "content": "You are a helpful assistant."}));
    let settings = ["top_k", "presence_penalty", "frequency_penalty", "skip_special_tokens", "max_tokens"];
    assert_eq!(json!(settings.map(|name| &table[name])), json!([1, 1.0, 0.005, false, null]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_of_one_kind_is_one_request_and_a_run_keeps_its_mode() {
    let (_folder, workspace) = with_images(&["f"], Kind::Formula).await;
    let server = MockServer::start(|_, _| reply("y=f(x)"));
    let mut engine = server.server("m");
    engine.parameters.top_p = Some(0.5);
    engine.parameters.extra.insert("top_k".into(), Value::Null);
    run(&workspace, &request(engine, parse("navi", Some(LayoutMode::Boxes)))).await;
    let sent = &server.received()[0];
    assert_eq!(prompt(sent), FORMULA);
    assert_eq!(&sent.body["top_p"], &json!(0.5));
    assert_eq!(sent.body.get("top_k"), None);
    assert_eq!(workspace.result("f", "navi").await.prediction.unwrap(), "y=f(x)");

    let again = workspace.try_call(&server.request("", parse("navi", None)), None, &Job::default()).await.unwrap();
    assert!(again.sent.ends_with(FORMULA));
    run(&workspace, &server.request("m", parse("plain", None))).await;
    for (name, mode) in [("navi", LayoutMode::Polygons), ("plain", LayoutMode::Boxes)] {
        let refused =
            workspace.plan_calls(&server.request("m", parse(name, Some(mode))), &Job::default()).await.unwrap_err();
        assert!(refused.to_string().contains("never mixes"), "{refused}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_that_gives_no_layout_stores_nothing() {
    let (_folder, workspace) = with_images(&["p"], Kind::Page).await;
    let server = MockServer::start(|_, _| reply("A nice page."));
    let done = run(&workspace, &server.request("m", parse("navi", Some(LayoutMode::Boxes)))).await;
    assert_eq!((done.stored, prompt(&server.received()[0])), (0, "\nAnalyze the image layout."));
    assert!(done.failures[0].reason.en.contains("no layout line"));
}
