//! Privacy: a marker is put in each private place, and every kind of output is searched for it.

mod earlier_text;
mod hidden_runs;
mod patches;
mod records;
mod reports;
mod shares;
mod splits_and_statements;

use std::io::Read;

use errata_core::Job;
use errata_core::edits::{Replacement, RunChange};
use errata_core::export::{ExportRequest, Pairs};
use errata_core::import::SourceFormat;
use errata_core::report::ReportRequest;
use errata_core::team::{PatchReport, PatchRequest, ShareRequest};
use errata_core::versions::FreezeRequest;
use parquet::file::reader::SerializedFileReader;
use serde_json::{Value, json};

use crate::support::exports::*;
use crate::support::*;

const MARKER: &str = "MARKER-7781";

/// The files under a folder that have a text in their name or content. Parquet and zip files are unpacked first.
fn files_containing(folder: &Folder, name: &str, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (path, mut bytes) in folder.files(name) {
        let file = std::fs::File::open(folder.path(name).join(&path)).unwrap();
        match path.extension().and_then(|ending| ending.to_str()) {
            Some("parquet") => {
                let rows = SerializedFileReader::new(file).unwrap().into_iter();
                bytes.extend(rows.flat_map(|row| row.unwrap().to_string().into_bytes()));
            }
            Some("zip") => {
                let mut zip = zip::ZipArchive::new(file).unwrap();
                (0..zip.len()).for_each(|index| _ = zip.by_index(index).unwrap().read_to_end(&mut bytes).unwrap());
            }
            _ => {}
        }
        let path = path.display().to_string();
        if path.contains(text) || String::from_utf8_lossy(&bytes).contains(text) {
            found.push(path);
        }
    }
    found
}

async fn freeze(workspace: &TestWorkspace) {
    let keys = Vec::from_iter(workspace.validation_report().await.findings.into_iter().map(|finding| finding.key));
    if !keys.is_empty() {
        workspace.waive("a", &keys, Some("known")).await.unwrap();
    }
    workspace.freeze("a", &FreezeRequest { name: "1".into(), ..Default::default() }, &Job::default()).await.unwrap();
}

async fn report(workspace: &TestWorkspace, folder: &Folder, name: &str, request: ReportRequest) {
    workspace.report("a", &ReportRequest { folder: folder.text_path(name), ..request }, &Job::default()).await.unwrap();
}

async fn share(
    workspace: &TestWorkspace,
    folder: &Folder,
    name: &str,
    filter: &str,
    with_images: bool,
) -> errata_core::Result<()> {
    let request = ShareRequest {
        folder: folder.text_path(name),
        names: vec!["one".into()],
        filter: Some(filter.into()),
        with_images: Some(with_images),
        ..Default::default()
    };
    workspace.cut_shares("a", &request, &Job::default()).await.map(drop)
}

/// Writes every format, with pairs and cut regions too, and a report, all under `out/`.
async fn write_everything(workspace: &TestWorkspace, folder: &Folder, has_pages: bool) {
    for (number, choice) in formats_of_the_set().filter(|it| has_pages || !it.needs_pages).enumerate() {
        let request = |kind: &str| ExportRequest {
            folder: folder.text_path(&format!("out/{kind}{number}")),
            format: choice.format,
            ..Default::default()
        };
        write(workspace, request("plain")).await.unwrap();
        if choice.takes_pairs {
            write(workspace, ExportRequest { pairs: Some(Pairs::default()), ..request("pairs") }).await.unwrap();
            write(workspace, ExportRequest { regions: true, ..request("regions") }).await.unwrap();
        }
    }
    report(workspace, folder, "out/report", ReportRequest { with_texts: true, ..Default::default() }).await;
}

async fn hide(workspace: &TestWorkspace, run: &str) {
    let change = RunChange { run: run.into(), hidden: Some(true), ..Default::default() };
    workspace.change_run("a", &change, &Job::default()).await.unwrap();
}

async fn redact(workspace: &TestWorkspace) {
    let request = Replacement { find: MARKER.into(), replace: "[redacted]".into(), ..Default::default() };
    assert!(workspace.replace("a", &request, &Job::default()).await.unwrap().edits > 0);
}

fn with_a_page(block: Value, page: Value) -> Folder {
    let folder = Folder::new();
    let mut page = page;
    let mut first = json!({"category_type": "text_block", "poly": [0, 0, 30, 0, 30, 9, 0, 9], "anno_id": 1, "order": 1, "text": "one"});
    let mut second = first.clone();
    block.as_object().unwrap().iter().for_each(|(key, value)| first[key] = value.clone());
    second["anno_id"] = json!(2);
    second["order"] = json!(2);
    second["text"] = json!("two");
    page["layout_dets"] = json!([first, second]);
    page["page_info"] = json!({"image_path": folder.text_path("set/images/p.png")});
    folder.write("set/pages.json", json!([page]).to_string());
    folder.write("set/runs/r/p.md", "a reading");
    save(&folder, "set/images/p.png", &noise(0));
    folder
}

/// Three samples, with a run called by the marker that lacks a prediction.
fn with_a_marked_run() -> Folder {
    let folder = Folder::with_set(3);
    folder.rows(
        &format!("set/runs/{MARKER}/predictions.jsonl"),
        &[json!({"image": "images/s0.png", "prediction": MARKER})],
    );
    folder
}

async fn patch(workspace: &TestWorkspace, folder: &Folder) -> PatchReport {
    let request = PatchRequest { path: folder.text_path("out/work.patch"), ..Default::default() };
    workspace.write_patch(&request, &Job::default()).await.unwrap()
}

/// The sample `s0`, and one whose id and label are the marker.
async fn with_a_marked_sample() -> (Folder, TestWorkspace) {
    let folder = Folder::with_set(2);
    folder.change_rows("set/manifest.jsonl", |rows| rows[1]["id"] = json!(MARKER));
    folder.change_rows("set/test.jsonl", |rows| rows[1] = test_row("images/s1.png", MARKER));
    let workspace = folder.open("set").await;
    (folder, workspace)
}
