//! Labelling pages by the vote of the runs.

use errata_core::doubts::{ConsensusRequest, VoteMethod};
use errata_core::export::ExportRequest;
use errata_core::import::{ImportRequest, SourceFormat};
use errata_core::inference::LayoutMode;
use errata_core::{Job, Kind};
use serde_json::{Value, json};

use crate::inference::two_stages::{parse, run, with_images};
use crate::support::mock_server::{MockServer, reply};
use crate::support::*;

/// A box, a label and what is read there.
type Found = (&'static str, &'static str, &'static str);

const HEADING: Found = ("0 0 1000 100", "title", "Tides");
const PROSE: Found = ("0 200 1000 400", "text", "The tide rose twice a day");
const FORMULA: Found = ("0 500 500 600", "equation", "y=f(x)");
const CODE: Found = ("0 700 500 900", "code", "```c\nint x;\n```");

async fn parsed(workspace: &TestWorkspace, name: &str, found: &[Found]) {
    let lines: Vec<_> = found.iter().map(|(place, label, _)| format!("<box:{place}><label:{label}><up>")).collect();
    let replies: Vec<String> = [lines.join("\n")].into_iter().chain(found.iter().map(|it| it.2.into())).collect();
    let server = MockServer::start(move |number, _| reply(replies[number].clone()));
    let mut asked = server.request(name, parse(name, Some(LayoutMode::Boxes)));
    asked.filter = "id:p".parse().unwrap();
    assert_eq!(run(workspace, &asked).await.stored, 1);
}

fn vote(method: VoteMethod, threshold: f64) -> ConsensusRequest {
    ConsensusRequest { method, threshold, filter: Default::default() }
}

async fn exported(workspace: &TestWorkspace, folder: &Folder, name: &str) -> Value {
    let format = SourceFormat::Omnidocbench.into();
    let request = ExportRequest { folder: folder.text_path(name), format, ..ExportRequest::default() };
    assert_eq!(workspace.export(&request, &Job::default()).await.unwrap().skipped, 1);
    serde_json::from_str(&folder.read(&format!("{name}/OmniDocBench.json"))).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn unlabelled_pages_get_a_voted_label_that_no_single_run_had() {
    let (folder, workspace) = with_images(&["p", "q"], Kind::Page).await;
    let job = Job::default();
    parsed(&workspace, "a", &[HEADING, (PROSE.0, "text", "The tlde rose twice a day"), FORMULA]).await;
    parsed(&workspace, "b", &[(HEADING.0, "text", "Tides"), PROSE, FORMULA, CODE, ("900 900 990 990", "text", "x")])
        .await;
    parsed(&workspace, "c", &[HEADING, FORMULA, ("0 200 1000 450", "text", "The tide rose twice a dav"), CODE]).await;
    assert_eq!(workspace.ids("is:unlabelled").await, ["p", "q"]);
    assert_eq!(workspace.result("p", "a").await.score, None);
    let preview = workspace.preview_consensus(&vote(VoteMethod::Spans, 0.9), &Job::default()).await.unwrap();
    assert_eq!(preview.unlabelled, 2);
    assert_eq!(preview.passing, 0);
    assert_eq!(preview.confidences.len(), 1);

    workspace.label_by_consensus("a", &vote(VoteMethod::Spans, 0.3), &job).await.unwrap();
    assert_eq!(workspace.ids("is:model_made").await, ["p"]);
    let pages = exported(&workspace, &folder, "out").await;
    let blocks = pages[0]["layout_dets"].as_array().unwrap();
    let read =
        blocks.iter().map(|it| json!([it["order"], it["category_type"], it.get("text").unwrap_or(&it["latex"])]));
    let expected = json!([
        [1, "title", "Tides"],
        [2, "text_block", PROSE.2],
        [3, "equation_isolated", "$$y=f (x)$$"],
        [4, "code_txt", "int x;"]
    ]);
    assert_eq!(Value::from_iter(read), expected);
    assert_eq!(blocks[1]["poly"], json!([0.0, 80.0, 799.0, 80.0, 799.0, 160.0, 0.0, 160.0]));
    assert_eq!(folder.open("out").await.ids("is:model_made").await, ["p"]);

    workspace.undo("a", &job).await.unwrap();
    assert_eq!(workspace.ids("is:unlabelled").await, ["p", "q"]);
    workspace.label_by_consensus("a", &vote(VoteMethod::Whole, 0.3), &job).await.unwrap();
    workspace.set(json!({"sample": "p", "status": "approved"})).await;
    assert_eq!(exported(&workspace, &folder, "approved").await[0]["page_info"].get("label_source"), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn on_a_tie_a_region_stays_unless_another_is_in_its_place() {
    let (_folder, workspace) = with_images(&["p"], Kind::Page).await;
    parsed(&workspace, "a", &[HEADING, PROSE]).await;
    let pieces = [("0 200 1000 280", "text", "The tide"), ("0 320 1000 400", "text", "rose")];
    parsed(&workspace, "b", &[HEADING, pieces[0], pieces[1], ("0 500 200 700", "seal", "公章")]).await;
    let regions = workspace.draft("p", &Job::default()).await.unwrap().unwrap().regions;
    assert_eq!(Vec::from_iter(regions.iter().map(|it| &*it.class)), ["title", "text_block", "seal"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn importing_images_as_pages_takes_no_label_away() {
    let (folder, workspace) = with_images(&["p"], Kind::Text).await;
    let as_pages = ImportRequest { kind: Some(Kind::Page), ..folder.request("set") };
    workspace.set(json!({"sample": "p", "label": "typed"})).await;
    let refused = workspace.import("a", &as_pages, &Job::default()).await.unwrap_err();
    assert!(refused.to_string().contains("has a label"), "{refused}");

    workspace.set(json!({"sample": "p", "label": null})).await;
    assert_eq!(workspace.import("a", &as_pages, &Job::default()).await.unwrap().labelled, 0);
    assert_eq!(workspace.sample("p").await.unwrap().kind, Kind::Page);
    assert_eq!(workspace.label("p").await, None);

    folder.write("set/p.txt", "one text");
    assert!(folder.import("other.errata", &as_pages).await.unwrap_err().to_string().contains("by its regions"));
}
