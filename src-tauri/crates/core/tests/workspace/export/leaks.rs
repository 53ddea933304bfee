//! Privacy: a marker is put in each private place, and every kind of output is searched for it.

use std::io::Read;

use errata_core::Job;
use errata_core::edits::{Replacement, RunChange};
use errata_core::export::{ExportFormat, ExportRequest, Pairs};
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
    for (number, choice) in ExportFormat::choices().into_iter().filter(|it| has_pages || !it.needs_pages).enumerate() {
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

#[tokio::test(flavor = "multi_thread")]
async fn a_hidden_run_is_in_no_export_report_or_share() {
    let folder = with_a_marked_run();
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": MARKER, "error_tags": ["wrong_code_symbol"]})).await;
    hide(&workspace, MARKER).await;
    write_everything(&workspace, &folder, false).await;
    write(&workspace, ExportRequest { with_history: true, ..request(&folder, "out/history", SourceFormat::V5) })
        .await
        .unwrap();
    share(&workspace, &folder, "out/shares", "", true).await.unwrap();
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_hidden_after_a_freeze_is_not_in_the_release_or_its_report() {
    let folder = with_a_marked_run();
    let workspace = folder.open("set").await;
    freeze(&workspace).await;
    hide(&workspace, MARKER).await;
    let release = ExportRequest { version: Some("1".into()), ..request(&folder, "out/release", SourceFormat::V5) };
    assert!(has_notice(&write(&workspace, release).await.unwrap().notices, "Hidden runs", MARKER));
    report(&workspace, &folder, "out/report", ReportRequest { version: Some("1".into()), ..Default::default() }).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_removed_after_a_freeze_is_not_in_the_release_or_its_report() {
    let folder = with_a_marked_run();
    let workspace = folder.open("set").await;
    freeze(&workspace).await;
    workspace.remove_run("a", MARKER, &Job::default()).await.unwrap();
    let release = ExportRequest { version: Some("1".into()), ..request(&folder, "out/release", SourceFormat::V5) };
    assert!(has_notice(&write(&workspace, release).await.unwrap().notices, "removed after the freeze", MARKER));
    report(&workspace, &folder, "out/report", ReportRequest { version: Some("1".into()), ..Default::default() }).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_names_no_folder_of_its_sender() {
    let folder = Folder::with_set(2);
    let elsewhere = Folder::new();
    let inner = folder.text_path("raw/scan.png");
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["scanned_from"] = json!(inner));
    let workspace = folder.open("set").await;
    let sender = folder.path("set").parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned();
    for place in [&folder, &elsewhere] {
        share(&workspace, place, "out", "", false).await.unwrap();
        assert_eq!(files_containing(place, "out", &sender), [""; 0]);
    }
    let near = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    assert!(near.picture("s0", false).await.is_ok());
    let far = TestWorkspace::open(&elsewhere.path("out/set-one.errata")).await;
    assert_eq!(far.relink(&folder.path("set"), &Job::default()).await.unwrap().found, 2);
    assert!(far.picture("s0", false).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_has_no_text_parameter_or_stored_credential_and_merges_both_ways() {
    let folder = Folder::with_set(2);
    let parameters = json!({"user": MARKER, "temperature": 0.5});
    for file in ["set/runs/a/predictions.jsonl", "set/runs/a/judge.jsonl"] {
        folder.change_rows(file, |rows| rows[0]["request_parameters"] = parameters.clone());
    }
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["stand_in"] = json!(MARKER));
    folder.open("set").await.close().await;
    // An import no longer stores a credential, so these are written as the first release had them.
    let stored = r#"DROP TRIGGER edit_is_never_changed;
        UPDATE edit SET value = replace(value, 'stand_in', 'api_key');
        INSERT INTO edit SELECT NULL, batch, (SELECT max(number) + 1 FROM edit AS other WHERE other.batch = edit.batch),
            sample, '', '', 'attribute:hf_token', '', '"MARKER-7781"' FROM edit WHERE sample = 's1' AND field = 'image';
        CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;"#;
    run_sql(&folder, "set.errata", stored).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
    freeze(&workspace).await;
    share(&workspace, &folder, "out", "", false).await.unwrap();
    share(&workspace, &folder, "out", "", true).await.unwrap();
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    let one = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    assert_eq!(json!(one.result("s0", "a").await.request_parameters), json!({"temperature": 0.5}));
    one.set(json!({"sample": "s0", "label": "theirs"})).await;
    let merged = workspace.merge_from(&folder, "out/set-one.errata").await.unwrap();
    assert_eq!((merged.edits, merged.conflicts), (1, 0));
    assert_eq!(json!(workspace.result("s0", "a").await.request_parameters), parameters);
    one.merge_from(&folder, "set.errata").await.unwrap();
    for (copy, name) in [(&workspace, "ours"), (&one, "theirs")] {
        write(copy, ExportRequest { version: Some("1".into()), ..request(&folder, name, SourceFormat::V5) })
            .await
            .unwrap();
    }
    assert_eq!(folder.read("ours/runs/a/predictions.jsonl"), folder.read("theirs/runs/a/predictions.jsonl"));
}

async fn patch(workspace: &TestWorkspace, folder: &Folder) -> PatchReport {
    let request = PatchRequest { path: folder.text_path("out/work.patch"), ..Default::default() };
    workspace.write_patch(&request, &Job::default()).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_has_no_stored_credential_and_its_version_holds_in_the_receiver() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    // A patch leaves out the first import, so these records come with a second one.
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["stand_in"] = json!(MARKER));
    let parameters = json!({"stand_in": MARKER, "user": "one", "temperature": 0.5});
    let prediction = json!({"image": "images/s0.png", "prediction": "x", "request_parameters": parameters});
    folder.rows("set/runs/c/predictions.jsonl", &[prediction]);
    ours.reimport(&folder, "set").await;
    ours.close().await;
    // An import no longer stores a credential, so these are written as the first release had them.
    let stored = "DROP TRIGGER edit_is_never_changed;
        UPDATE edit SET value = replace(value, 'stand_in', 'api_key');
        CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;";
    run_sql(&folder, "ours.errata", stored).await.unwrap();
    let ours = TestWorkspace::open(&folder.path("ours.errata")).await;
    freeze(&ours).await;

    assert!(has_notice(&patch(&ours, &folder).await.notices, "credential", "api_key"));
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    assert_eq!(theirs.merge(&folder.path("out/work.patch"), &Job::default()).await.unwrap().conflicts, 0);
    assert_eq!(json!(theirs.result("s0", "c").await.request_parameters), json!({"user": "one", "temperature": 0.5}));
    let release = ExportRequest { version: Some("1".into()), ..request(&folder, "release", SourceFormat::V5) };
    assert_eq!(write(&theirs, release).await.unwrap().samples, 2);

    assert_eq!(ours.merge(&folder.path("theirs.errata"), &Job::default()).await.unwrap().edits, 0);
    assert_eq!(json!(ours.result("s0", "c").await.request_parameters)["api_key"], MARKER);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_cuts_a_credential_from_a_regions_record_and_not_from_its_text() {
    let shown_key = "sk-abcdefghij0123456789";
    let folder = with_a_page(json!({}), json!({}));
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let mut pages: Value = serde_json::from_str(&folder.read("set/pages.json")).unwrap();
    pages[0]["layout_dets"][0]["tool"] = json!({"password": MARKER});
    pages[0]["layout_dets"][0]["text"] = json!(shown_key);
    folder.write("set/pages.json", pages.to_string());
    ours.reimport(&folder, "set").await;

    let notices = patch(&ours, &folder).await.notices;
    assert_eq!(Vec::from_iter(notices.iter().flat_map(|notice| &notice.examples)), ["password"]);
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
    theirs.merge(&folder.path("out/work.patch"), &Job::default()).await.unwrap();
    assert_eq!(theirs.contents_of("p").await, [format!("text_block: {shown_key}"), "text_block: two".into()]);
}

#[tokio::test(flavor = "multi_thread")]
async fn removed_text_leaves_only_with_the_history() {
    let folder = Folder::with_set(3);
    let label = format!("token = {MARKER}");
    folder.change_rows("set/test.jsonl", |rows| rows[0] = test_row("images/s0.png", &label));
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[0]["raw_text"] = json!(label);
        rows[0]["words"] = json!(["token", "=", MARKER]);
        rows[0]["review_note"] = json!(format!("is {MARKER} real?"));
    });
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| rows[0]["label"] = json!(label));
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows[0]["brief_reason"] = json!(format!("misses {MARKER}")));
    let workspace = folder.open("set").await;
    redact(&workspace).await;
    write_everything(&workspace, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    write(&workspace, ExportRequest { with_history: true, ..request(&folder, "all", SourceFormat::V5) }).await.unwrap();
    assert_eq!(folder.read_rows("all/changes.jsonl")[0]["before"], label);
    assert_eq!(files_containing(&folder, "all", MARKER), ["changes.jsonl", "manifest.jsonl", "runs/a/judge.jsonl"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_regions_removed_text_is_not_in_its_spans_or_the_changes() {
    let block = json!({"text": format!("by {MARKER}"), "line_with_spans": [{"text": MARKER}], "merge_list": [{"text": MARKER}]});
    let folder = with_a_page(block, json!({"markdown": format!("by {MARKER}\n\ntwo")}));
    let workspace = folder.open("set").await;
    redact(&workspace).await;
    workspace.set(json!({"sample": "p", "region": "2", "content": MARKER})).await;
    workspace.set(json!({"sample": "p", "region": "2", "deleted": true})).await;
    write_everything(&workspace, &folder, true).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn of_a_runs_records_only_documented_fields_and_numbers_leave() {
    let folder = Folder::with_set(1);
    let private = json!({
        "argv": ["run.py", MARKER], "operator": MARKER, "attempts": [{"server": MARKER}], "by_host": {format!("{MARKER}:80"): 1},
        "usage": {"total_tokens": 7, "account": MARKER}, "seconds": 1.5, "finish_reason": "stop",
    });
    for file in ["predictions", "judge"] {
        folder.change_rows(&format!("set/runs/a/{file}.jsonl"), |rows| {
            private.as_object().unwrap().iter().for_each(|(key, value)| rows[0][key] = value.clone())
        });
    }
    write_everything(&folder.open("set").await, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
    let line = &folder.read_rows("out/plain0/runs/a/predictions.jsonl")[0];
    assert_eq!(
        json!([line["usage"], line["seconds"], line["finish_reason"]]),
        json!([{"total_tokens": 7}, 1.5, "stop"])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn credentials_signatures_and_the_users_folders_are_cut_from_own_fields() {
    let folder = Folder::with_set(1);
    let path = folder.text_path(&format!("{MARKER}/a.png"));
    let signed = format!("https://b.example/a.png?sig={MARKER}");
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[0]["made_by"] = json!([{"hf_token": MARKER, "from": path, "url": signed}]);
    });
    folder.change_rows("set/test.jsonl", |rows| {
        rows[0]["messages"][0]["content"] =
            json!([{"type": "image", "image": format!("/elsewhere/{MARKER}.png")}, {"type": "text", "text": "OCR"}]);
    });
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "attributes": {"api_key": MARKER, "file": path, "url": signed}})).await;
    write_everything(&workspace, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
    let made_by = &folder.read_rows("out/plain0/manifest.jsonl")[0]["made_by"];
    assert_eq!(*made_by, json!([{"from": "a.png", "url": "https://b.example/a.png"}]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pages_record_has_no_credential_or_folder() {
    let folder = with_a_page(json!({"tool": {"password": MARKER}}), json!({"api_key": MARKER}));
    write_everything(&folder.open("set").await, &folder, true).await;
    assert_eq!(
        [files_containing(&folder, "out", MARKER), files_containing(&folder, "out", &folder.text_path(""))].concat(),
        [""; 0]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn other_own_fields_pass_unchanged() {
    let folder = Folder::with_set(1);
    let own = json!({
        "route": "/api/v1/users", "pattern": "/^a+$/", "host": "github", "contains_password": true, "is_secret": "no", "shown": "http://localhost:3000/v1?page=2",
        "file": r"C:\Windows\notepad.exe", "nested": {"server": "nginx", "token": "word"},
    });
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["own"] = own.clone());
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "label": "another"})).await;
    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read_rows("out/manifest.jsonl")[0]["own"], own);
}

#[tokio::test(flavor = "multi_thread")]
async fn training_formats_skip_rework_and_unknown_splits_with_the_reason() {
    let folder = Folder::with_set(4);
    folder.change_rows("set/manifest.jsonl", |rows| rows[3]["split"] = json!("holdout"));
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "label": "one line"})).await;
    workspace.set(json!({"sample": "s1", "status": "rework"})).await;
    workspace.set(json!({"sample": "s2", "attributes": {"split": "holdout"}})).await;
    use SourceFormat::*;
    for format in [Imagefolder, Parquet, Messages, Erniekit, PaddleRec, Tesstrain] {
        let reasons = skipped(&write(&workspace, request(&folder, format.name(), format)).await.unwrap());
        let expected = ["s1: The label was sent back", "s2: Its split is none of", "s3: Its split is none of"];
        assert_eq!(reasons.len(), 3, "{reasons:?}");
        assert!(reasons.iter().zip(expected).all(|(it, start)| it.starts_with(start)), "{reasons:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_split_comes_back_from_an_annotation_tool() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "attributes": {"split": "holdout"}})).await;
    for format in [SourceFormat::Labelme, SourceFormat::LabelStudio] {
        write(&workspace, request(&folder, format.name(), format)).await.unwrap();
        assert_eq!(folder.open(format.name()).await.ids("attribute.split:holdout").await, ["s1"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_release_takes_statements_by_exact_name() {
    let folder = Folder::with_set(1);
    let taken = ["CITATION.cff", "DATASHEET.md", "LICENSE", "README_zh.md", "notice.txt"];
    let others =
        ["bank_statement.pdf", "内部报价说明.docx", "notice_of_dismissal.txt", "README_internal.md", "license.key"];
    taken.iter().chain(&others).for_each(|name| folder.write(&format!("set/{name}"), format!("{MARKER} {name}")));
    let workspace = folder.open("set").await;
    freeze(&workspace).await;
    write(&workspace, ExportRequest { version: Some("1".into()), ..request(&folder, "out", SourceFormat::V5) })
        .await
        .unwrap();
    assert_eq!(files_containing(&folder, "out", MARKER), taken);
}

/// The sample `s0`, and one whose id and label are the marker.
async fn with_a_marked_sample() -> (Folder, TestWorkspace) {
    let folder = Folder::with_set(2);
    folder.change_rows("set/manifest.jsonl", |rows| rows[1]["id"] = json!(MARKER));
    folder.change_rows("set/test.jsonl", |rows| rows[1] = test_row("images/s1.png", MARKER));
    let workspace = folder.open("set").await;
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_holds_nothing_of_other_samples() {
    let (folder, workspace) = with_a_marked_sample().await;
    freeze(&workspace).await;
    workspace
        .draw_audit(
            "a",
            &serde_json::from_value(json!({"runs": ["a"], "size": 2, "seed": 1})).unwrap(),
            &Job::default(),
        )
        .await
        .unwrap();
    workspace
        .draw_spot_check("a", serde_json::from_value(json!({"size": 2, "seed": 1})).unwrap(), &Job::default())
        .await
        .unwrap();
    let both = Replacement { find: format!("{MARKER}|def"), replace: "x".into(), regex: true, ..Default::default() };
    workspace.replace("a", &both, &Job::default()).await.unwrap();
    folder.rename("set/images/s1.png", &format!("moved/{MARKER}.png"));
    workspace.relink(&folder.path("moved"), &Job::default()).await.unwrap();
    for with_images in [false, true] {
        share(&workspace, &folder, "out", "id:s0", with_images).await.unwrap();
    }
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_keeps_the_reason_for_a_change_to_its_own_samples() {
    let (folder, workspace) = with_a_marked_sample().await;
    redact(&workspace).await;
    share(&workspace, &folder, "out", &format!("id:{MARKER}"), false).await.unwrap();
    assert_eq!(files_containing(&folder, "out", "→ `[redacted]`"), ["set-one.errata"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_that_fails_changes_nothing() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let before = workspace.revision().await.unwrap();
    // The folder can be made, but SQLite opens no file whose path is this long.
    let deep = format!("out/{}", vec!["d".repeat(200); 4].join("/"));
    assert!(share(&workspace, &folder, &deep, "", false).await.is_err());
    assert_eq!(workspace.revision().await.unwrap(), before);
    assert!(!folder.path("out").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_default_report_shows_a_tenth_of_the_labels_at_most() {
    let folder = Folder::with_set(20);
    let workspace = folder.open("set").await;
    let shown =
        |name: &str| (0..20).filter(|n| !files_containing(&folder, name, &format!("配置[{n}]")).is_empty()).count();
    report(&workspace, &folder, "default", Default::default()).await;
    report(&workspace, &folder, "all", ReportRequest { with_texts: true, ..Default::default() }).await;
    assert_eq!((shown("default"), shown("all")), (2, 20));
    assert_eq!(files_containing(&folder, "default", "label_sha256"), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_private_report_has_nothing_that_a_judge_wrote_in_words() {
    let folder = Folder::with_set(2);
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        rows[0]["error_tags"] = json!([MARKER]);
        rows[0]["brief_reason"] = json!(MARKER);
        rows[0]["dimension_scores"][MARKER] = json!(1);
    });
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": "a", "dimension_scores": {SYMBOLS: 3}})).await;
    report(&workspace, &folder, "out", ReportRequest { private: Some(true), ..Default::default() }).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_report_that_fails_leaves_a_private_set_private() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    report(&workspace, &folder, "first", ReportRequest { private: Some(true), ..Default::default() }).await;
    let asked = ReportRequest { folder: folder.text_path("out"), ..Default::default() };
    let unknown_version = ReportRequest { private: Some(false), version: Some("none".into()), ..asked.clone() };
    for request in [unknown_version, ReportRequest { with_texts: true, ..asked }] {
        assert!(workspace.report("a", &request, &Job::default()).await.is_err());
    }
    assert!(workspace.is_private().await.unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_that_is_an_images_path_loses_its_folders() {
    let folder = Folder::with_set(2);
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["id"] = json!(format!("/home/{MARKER}/s0.png")));
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": format!("/home/{MARKER}/s0.png"), "category": "P05"})).await;
    write_everything(&workspace, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_keeps_credentials_out_of_the_workspace_and_says_so() {
    let folder = Folder::with_set(1);
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["tools"] = json!([{"hf_token": MARKER}]));
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| rows[0]["argv"] = json!(format!("a --api-key {MARKER}")));
    let notices = folder.import("w.errata", &folder.request("set")).await.unwrap().notices;
    assert!(has_notice(&notices, "credential", "hf_token"));
    assert!(!files_containing(&folder, "", MARKER).contains(&"w.errata".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_that_comes_back_takes_away_no_reason_that_it_left_out() {
    let folder = Folder::with_set(1);
    folder.change_rows("set/test.jsonl", |rows| rows[0] = test_row("images/s0.png", MARKER));
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows[0]["brief_reason"] = json!(MARKER));
    let workspace = folder.open("set").await;
    redact(&workspace).await;
    workspace.export_to(&folder, "out").await.unwrap();
    workspace.reimport(&folder, "out").await;
    assert!(json!(workspace.result("s0", "a").await).to_string().contains(MARKER));
}
