//! Scoring, editing and exporting a set of pages.

use errata_core::edits::{Replacement, Reshaping};
use errata_core::export::{ExportFormat, ExportRequest};
use errata_core::import::{AddRunRequest, ImportRequest, SourceFormat};
use errata_core::report::ReportRequest;
use errata_core::review::{Query, Queue, SortBy};
use errata_core::scores::ScoreRequest;
use errata_core::versions::DiffRequest;
use errata_core::{Job, Kind, PageFigures};
use serde_json::{Value, json};

use crate::support::*;

const FIRST: &str = "Rivers carry silt to the plain";
const SECOND: &str = "河流把泥沙带到了下游的平原";
const TABLE: &str = "<table><tr><td>a</td><td>b</td></tr><tr><td>1</td><td>2</td></tr></table>";
const FORMULA: &str = "$$x^{2}+y=z$$";

fn page(name: &str, language: &str) -> Value {
    let block = |(index, (class, key, content)): (usize, (&str, &str, &str))| {
        let top = index as f64 * 25.0;
        json!({"category_type": class, "poly": [0.0, top, 100.0, top, 100.0, top + 20.0, 0.0, top + 20.0], "ignore": false,
            "order": index + 1, "anno_id": index, key: content, "attribute": {"text_background": "white"}, "ours": [1.5, null]})
    };
    let blocks = [
        ("text_block", "text", FIRST),
        ("text_block", "text", SECOND),
        ("table", "html", TABLE),
        ("equation_isolated", "latex", FORMULA),
    ];
    json!({"layout_dets": Vec::from_iter(blocks.into_iter().enumerate().map(block)), "extra": {"relation": []},
        "page_info": {"page_attribute": {"language": language, "watermark": false}, "height": 100, "width": 100, "image_path": format!("{name}.png")}})
}

fn markdown(first: &str) -> String {
    [first, SECOND, TABLE, FORMULA].join("\n\n")
}

/// Pages p and q. Run `exact` has read both, and run `half` only p, with one wrong letter.
pub async fn with_pages() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    folder.write("set/pages.json", json!([page("p", "english"), page("q", "mixed")]).to_string());
    for (shade, name) in ["p", "q"].into_iter().enumerate() {
        folder.write(&format!("set/images/{name}.png"), "");
        image::RgbImage::from_pixel(100, 100, image::Rgb([shade as u8; 3]))
            .save(folder.path(&format!("set/images/{name}.png")))
            .unwrap();
        folder.write(&format!("set/runs/exact/{name}.md"), markdown(FIRST));
    }
    folder.write("set/runs/half/p.md", markdown(&FIRST.replace("silt", "salt")));
    let workspace = open_pages(&folder, "set").await;
    (folder, workspace)
}

async fn open_pages(folder: &Folder, source: &str) -> TestWorkspace {
    let file = format!("{source}.errata");
    folder
        .import(&file, &ImportRequest { format: Some(SourceFormat::Omnidocbench), ..folder.request(source) })
        .await
        .unwrap();
    TestWorkspace::open(&folder.path(&file)).await
}

async fn figures(workspace: &TestWorkspace, run: &str) -> PageFigures {
    workspace.run(run).await.pages.unwrap().figures
}

async fn export(workspace: &TestWorkspace, folder: &Folder, name: &str, format: ExportFormat) {
    let request = ExportRequest { folder: folder.text_path(name), format, ..ExportRequest::default() };
    workspace.export(&request, &Job::default()).await.unwrap();
}

async fn add_run(workspace: &TestWorkspace, folder: &Folder, name: &str) {
    let request = AddRunRequest { name: name.into(), predictions: folder.text_path(name), ..Default::default() };
    workspace.add_run("a", &request, &Job::default()).await.unwrap();
}

async fn reading_order(workspace: &TestWorkspace) -> Vec<String> {
    workspace.sample("p").await.unwrap().regions.into_iter().map(|region| region.id).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_missing_page_is_an_empty_one_and_an_edit_moves_overall() {
    let (_folder, workspace) = with_pages().await;
    assert_eq!(figures(&workspace, "exact").await.overall, Some(100.0));
    // The first paragraph has 25 letters and the second 13.
    let half = workspace.run("half").await.pages.unwrap();
    let text_edit = (1.0 / 38.0 + 1.0) / 2.0;
    assert_eq!(half.missing, 1);
    assert_eq!(half.figures.table_teds, Some(50.0));
    assert_eq!(half.figures.formula_cdm, Some(50.0));
    assert!((half.figures.overall.unwrap() - (100.0 * (1.0 - text_edit) + 100.0) / 3.0).abs() < 1e-6);

    workspace.set(json!({"sample": "p", "region": 0, "content": FIRST.replace("silt", "salt")})).await;
    assert_eq!(figures(&workspace, "half").await.score, Some(50.0));
    assert!(workspace.run("exact").await.change < Some(0.0));
    workspace.set(json!({"sample": "q", "status": "rejected"})).await;
    assert_eq!(workspace.run("half").await.score, 100.0);
    for _ in 0..2 {
        workspace.undo("a", &Job::default()).await.unwrap();
    }
    assert_eq!(workspace.run("half").await.pages, Some(half));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_breakdown_is_by_page_and_block_attribute() {
    let (_folder, workspace) = with_pages().await;
    let breakdown = workspace.page_breakdown(&ScoreRequest::default(), &Job::default()).await.unwrap();
    let teds = |value: &str| breakdown.pages.iter().find(|row| row.value == value).unwrap().runs["half"].table_teds;
    assert_eq!([teds("english"), teds("mixed"), teds("false")], [Some(100.0), Some(0.0), Some(50.0)]);
    assert_eq!((&*breakdown.blocks[0].value, breakdown.blocks[0].runs["exact"].text_edit), ("white", Some(0.0)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_on_pages_has_their_figures_and_the_breakdown() {
    let (folder, workspace) = with_pages().await;
    workspace
        .report("a", &ReportRequest { folder: folder.text_path("out"), ..Default::default() }, &Job::default())
        .await
        .unwrap();
    let board = folder.read("out/leaderboard.md");
    assert!(board.contains("| 1 | exact | 100.00 | 0.0000 |"), "{board}");
    assert!(board.contains("language: mixed"), "{board}");
    assert_eq!(folder.read_rows("out/runs/half/samples.jsonl")[1]["table_teds"], 0.0);
    assert!(folder.read("out/runs/half/report.md").contains("### 1. q"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_differs_only_where_someone_edited_and_scores_the_same() {
    let (folder, workspace) = with_pages().await;
    let read = |name: &str| serde_json::from_str::<Value>(&folder.read(&format!("{name}/pages.json"))).unwrap();
    export(&workspace, &folder, "same", SourceFormat::Omnidocbench.into()).await;
    assert_eq!(read("same").to_string(), read("set").to_string());

    workspace.set(json!({"sample": "q", "region": "2", "content": "<fcel>a<lcel><nl>"})).await;
    workspace.set(json!({"sample": "q", "region": "1", "class": "title", "outline": [0, 0, 9, 0, 9, 9]})).await;
    workspace.set(json!({"sample": "p", "attributes": {"watermark": "true"}})).await;
    export(&workspace, &folder, "edited", SourceFormat::Omnidocbench.into()).await;
    let mut expected = read("set");
    expected[0]["page_info"]["page_attribute"]["watermark"] = json!(true);
    expected[1]["layout_dets"][1]["category_type"] = json!("title");
    expected[1]["layout_dets"][1]["poly"] = json!([0.0, 0.0, 9.0, 0.0, 9.0, 9.0]);
    expected[1]["layout_dets"][2]["html"] = json!("<table><tr><td colspan=\"2\">a</td></tr></table>");
    assert_eq!(read("edited"), expected);

    workspace.set(json!({"sample": "p", "region": "3", "after": "0"})).await;
    workspace.set(json!({"sample": "p", "region": "2", "deleted": true})).await;
    workspace
        .set(
            json!({"sample": "p", "region": "new", "class": "text_block", "outline": [0, 0, 5, 5], "content": "Added"}),
        )
        .await;
    export(&workspace, &folder, "moved", SourceFormat::Omnidocbench.into()).await;
    assert_eq!(open_pages(&folder, "moved").await.figures().await, workspace.figures().await);
    let changed =
        workspace.diff(&DiffRequest { from: "original".into(), to: "current".into() }, &Job::default()).await.unwrap();
    assert!(json!(changed).to_string().contains("Added"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_corrected_file_and_a_persons_edit_of_one_page_both_hold() {
    let (folder, workspace) = with_pages().await;
    workspace.set(json!({"sample": "p", "region": "0", "content": "mine"})).await;
    let mut theirs = page("p", "english");
    theirs["layout_dets"][1]["text"] = json!("theirs");
    theirs["layout_dets"].as_array_mut().unwrap().pop();
    folder.write("set/pages.json", json!([theirs, page("q", "mixed")]).to_string());
    workspace.reimport(&folder, "set/pages.json").await;
    let contents = workspace.sample("p").await.unwrap().regions.into_iter().map(|region| region.content.unwrap());
    assert_eq!(contents.collect::<Vec<_>>(), ["mine", "theirs", TABLE]);
    assert!(workspace.queue(Queue::Conflicts).await.is_empty());
    assert_eq!(workspace.reimport(&folder, "set/pages.json").await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn splitting_merging_and_tracing_are_each_undone_at_once() {
    let (_folder, workspace) = with_pages().await;
    let split = Reshaping::Split { region: "0".into(), line: [[-5.0, 10.0], [105.0, 10.0]] };
    let parts = workspace.reshape("a", "p", &split).await.unwrap();
    assert_eq!(reading_order(&workspace).await, ["0", &parts[1], "1", "2", "3"]);
    workspace.undo("a", &Job::default()).await.unwrap();

    workspace.reshape("a", "p", &Reshaping::Merge { regions: vec!["1".into(), "0".into()] }).await.unwrap();
    let merged = workspace.sample("p").await.unwrap().regions.remove(0);
    assert_eq!(merged.content, Some(format!("{FIRST}\n{SECOND}")));
    assert!(merged.outline.contains(&[100.0, 45.0]));
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(reading_order(&workspace).await, ["0", "1", "2", "3"]);

    let trace = (0..=50).map(|x| [f64::from(x), 0.0]).chain([[50.0, 30.0], [0.0, 30.0]]).collect();
    let draw = Reshaping::Draw { outline: trace, class: "title".into(), after: None, tolerance: Some(1.0) };
    workspace.reshape("a", "p", &draw).await.unwrap();
    assert_eq!(workspace.sample("p").await.unwrap().regions[4].outline.len(), 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_edit_of_a_region_names_its_cause_and_changes_nothing() {
    let (_folder, workspace) = with_pages().await;
    let before = workspace.figures().await;
    for (mut line, cause) in [
        (json!({"region": "9", "content": "x"}), "`class` and `outline`"),
        (json!({"region": "0", "class": "paragraph"}), "no class `paragraph`"),
        (json!({"region": "0", "rotation": 45}), "0, 90, 180 or 270"),
        (json!({"region": "0", "outline": [1, 2, 3]}), "outline"),
        (json!({"label": "x"}), "region"),
    ] {
        line["sample"] = json!("p");
        let lines = [json!({"sample": "p", "region": "1", "content": "lost"}), line];
        let error = workspace.try_edit("a", &lines).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(workspace.figures().await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_reaches_regions() {
    let (_folder, workspace) = with_pages().await;
    let request = Replacement { find: "silt".into(), replace: "salt".into(), ..Default::default() };
    workspace.replace("a", &request, &Job::default()).await.unwrap();
    assert_eq!(figures(&workspace, "half").await.score, Some(50.0));
    assert_eq!(workspace.ids("salt").await.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_can_be_tagged_on_one_region() {
    let (_folder, workspace) = with_pages().await;
    let tag = workspace.overview().await.unwrap().scheme.tags[0].id.clone();
    workspace.set(json!({"sample": "p", "run": "half", "region": "2", "error_tags": [tag]})).await;
    assert_eq!(
        workspace.page_results("p", &Job::default()).await.unwrap().runs["half"].region_tags["2"],
        [tag.as_str()]
    );
    assert_eq!(workspace.ids(&format!("tag:{tag}")).await, ["p"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_that_agree_against_a_region_put_it_in_doubt() {
    let (folder, workspace) = with_pages().await;
    folder.write("third/p.md", markdown(FIRST));
    add_run(&workspace, &folder, "third").await;
    let wrong = TABLE.replace("<td>2", "<td>7");
    workspace.set(json!({"sample": "p", "region": "2", "content": wrong})).await;
    let doubt = workspace.page_results("p", &Job::default()).await.unwrap().doubts.remove(0);
    assert_eq!(doubt.region, "2");
    assert_eq!(doubt.runs.len(), 3);
    assert!(doubt.content.unwrap().contains("<td>2</td>"));
    assert_eq!(workspace.queue(Queue::Suspects).await, ["p"]);
    workspace.set(json!({"sample": "p", "dismiss": doubt.key})).await;
    assert!(workspace.page_results("p", &Job::default()).await.unwrap().doubts.iter().all(|doubt| doubt.region != "2"));
}

#[tokio::test(flavor = "multi_thread")]
async fn each_word_cell_and_symbol_of_a_page_is_a_doubt_that_changes_nothing_else() {
    let (_folder, workspace) = with_pages().await;
    let wrong = [
        ("q", "0", FIRST.replace("plain", "plainâ€”")),
        ("p", "2", TABLE.replace("<td>2", "<td>7").replace("<td>a", "<td>o")),
        ("p", "3", FORMULA.replace("+y", " - y")),
    ];
    for (sample, region, content) in &wrong {
        workspace.set(json!({"sample": sample, "region": region, "content": content})).await;
    }
    let doubts = workspace.list_doubts(&Default::default(), None, &Job::default()).await.unwrap();
    let change = |listed: &errata_core::review::ListedDoubt| {
        let change = &listed.doubt.change;
        format!("{} {} {}", listed.doubt.region, change.found, change.alternative.as_ref().unwrap())
    };
    let mut changes = Vec::from_iter(doubts.iter().map(change));
    changes.sort();
    assert_eq!(changes, ["0 â€” —", "2 7 2", "2 o a", "3 - +"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dismissal_that_format_3_stored_for_a_whole_region_still_holds() {
    use sha2::Digest;
    let (_folder, workspace) = with_pages().await;
    let wrong = TABLE.replace("<td>2", "<td>7").replace("<td>a", "<td>o");
    workspace.set(json!({"sample": "p", "region": "2", "content": wrong})).await;
    assert_eq!(workspace.page_results("p", &Job::default()).await.unwrap().doubts.len(), 2);
    let key = format!("{:x}", sha2::Sha256::digest(json!(["2", TABLE, null]).to_string()));
    workspace.set(json!({"sample": "p", "dismiss": key[..16]})).await;
    assert!(workspace.page_results("p", &Job::default()).await.unwrap().doubts.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_that_join_two_paragraphs_still_have_a_say_on_each() {
    let (folder, workspace) = with_pages().await;
    for run in ["third", "fourth", "fifth"] {
        folder.write(&format!("{run}/p.md"), [&format!("{FIRST} {SECOND}"), TABLE, FORMULA].join("\n\n"));
        add_run(&workspace, &folder, run).await;
    }
    workspace.set(json!({"sample": "p", "region": "0", "content": FIRST.replace("silt", "salt")})).await;
    let doubt = workspace.page_results("p", &Job::default()).await.unwrap().doubts.remove(0);
    assert_eq!((doubt.content.as_deref(), doubt.runs.len()), (Some(FIRST), 4));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_parsers_folder_brings_its_regions() {
    let (folder, workspace) = with_pages().await;
    let lines = json!([{"spans": [{"type": "text", "content": FIRST}]}]);
    let middle = json!({"pdf_info": [{"page_size": [50, 50], "para_blocks": [{"type": "text", "bbox": [0, 0, 50, 5], "lines": lines}]}]});
    folder.write("parser/p/vlm/p.md", markdown(FIRST));
    folder.write("parser/p/vlm/p_middle.json", middle.to_string());
    folder.write("parser/p/vlm/p.txt", "");
    add_run(&workspace, &folder, "parser").await;
    let run = workspace.page_results("p", &Job::default()).await.unwrap().runs.swap_remove("parser").unwrap();
    assert_eq!((run.figures.overall, run.regions[0].partner.as_deref()), (Some(100.0), Some("0")));
    assert!((run.regions[0].iou.unwrap() - 0.5).abs() < 1e-6);
}

#[tokio::test(flavor = "multi_thread")]
async fn layout_lines_bring_their_regions() {
    let (folder, workspace) = with_pages().await;
    export(&workspace, &folder, "lines", ExportFormat::Layout).await;
    folder.rename("lines/layouts", "layouts");
    folder.write("layouts/q.txt", folder.read("layouts/q.txt").replace('\n', "\r"));
    add_run(&workspace, &folder, "layouts").await;
    assert!(figures(&workspace, "layouts").await.layout_iou > Some(99.0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_set_of_single_tables_is_scored_by_teds_and_stays_one_through_an_export() {
    let folder = Folder::new();
    folder.image("set/t.png", 0);
    folder.write("set/t.txt", TABLE);
    folder.write("otsl/t.txt", "<fcel>a<fcel>b<nl><fcel>1<fcel>3<nl>");
    folder.import("set.errata", &ImportRequest { kind: Some(Kind::Table), ..folder.request("set") }).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
    add_run(&workspace, &folder, "otsl").await;
    // One of six nodes differs.
    let scored = figures(&workspace, "otsl").await;
    assert!((scored.score.unwrap() - 500.0 / 6.0).abs() < 1e-6, "{scored:?}");
    assert_eq!(scored.table_teds_s, Some(100.0), "{scored:?}");
    assert_eq!(workspace.rows(&["t".into()], None, None).await.unwrap()[0].kind, Kind::Table);

    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(figures(&folder.open("out").await, "otsl").await, scored);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_read_few_pages_is_unranked_and_scored_on_those() {
    let (_folder, workspace) = with_pages().await;
    let half = workspace.run("half").await;
    let own = workspace.page_results("p", &Job::default()).await.unwrap().runs["half"].figures;
    assert_eq!((half.partial, half.rank), (true, None));
    assert!((half.score - own.score.unwrap()).abs() < 1e-4);
    assert!(half.pages.unwrap().figures.score < Some(51.0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_on_which_a_run_gave_no_regions_counts_against_its_layout() {
    let (folder, workspace) = with_pages().await;
    export(&workspace, &folder, "lines", ExportFormat::Layout).await;
    folder.rename("lines/layouts/p.txt", "one/p.txt");
    add_run(&workspace, &folder, "one").await;
    assert_eq!(figures(&workspace, "one").await.layout_iou.map(f64::round), Some(50.0));
    assert_eq!(figures(&workspace, "exact").await.layout_iou, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_points_that_the_matches_lost_add_up_to_what_the_page_lost() {
    let (_folder, workspace) = with_pages().await;
    let regions = workspace.regions_of("p").await;
    workspace.set(json!({"sample": "p", "region": regions[2].id, "content": TABLE.replace('1', "7")})).await;
    workspace.set(json!({"sample": "p", "region": regions[3].id, "content": "$$x^{3}+y=z$$"})).await;
    for (page, losing) in [("p", 3), ("q", 4)] {
        let result = &workspace.page_results(page, &Job::default()).await.unwrap().runs["half"];
        assert_eq!(result.points_lost.iter().filter(|&&points| points > 0.0).count(), losing);
        let kept = 100.0 - result.points_lost.iter().sum::<f64>();
        assert!((kept - result.figures.score.unwrap()).abs() < 1e-4, "{page}: {kept}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn pages_are_listed_with_the_parts_of_their_score_and_sorted_by_them() {
    let (_folder, workspace) = with_pages().await;
    let table = workspace.regions_of("q").await[2].id.clone();
    workspace.set(json!({"sample": "q", "region": table, "content": TABLE.replace('1', "7")})).await;
    let [p, q] = &workspace.rows(&["p".into(), "q".into()], Some("exact"), None).await.unwrap()[..] else { panic!() };
    assert_eq!([p.text_edit, p.table_teds, p.formula_cdm], [0.0, 100.0, 100.0].map(Some));
    let page = workspace.page_results("p", &Job::default()).await.unwrap().runs["exact"].figures;
    assert_eq!(p.read_order_edit, page.read_order_edit);
    assert!(q.table_teds < p.table_teds);
    let by_teds = Query { sort: SortBy::TableTeds, filter: "run:exact".parse().unwrap(), ..Query::default() };
    assert_eq!(workspace.listed(by_teds).await, ["q", "p"]);
}
