//! Giving corrections back: a copy of the source, a patch for it, and the errata list.

use std::path::PathBuf;
use std::process::Command;

use errata_core::edits::RunChange;
use errata_core::export::{ExportFormat, ExportReport, ExportRequest};
use errata_core::import::{ImportRequest, SourceFormat};
use errata_core::{Job, Result};
use serde_json::json;

use crate::support::exports::{self, skipped, write};
use crate::support::found::{labels, set_of};
use crate::support::{Folder, TestWorkspace, has_notice};

fn request(folder: &Folder, name: &str, format: ExportFormat) -> ExportRequest {
    ExportRequest { folder: folder.text_path(name), format, ..ExportRequest::default() }
}

async fn copy(workspace: &TestWorkspace, folder: &Folder, name: &str) -> Result<ExportReport> {
    write(workspace, request(folder, name, ExportFormat::SourceCopy)).await
}

/// Writes the patch, and has git apply it to the source.
async fn apply_patch(workspace: &TestWorkspace, folder: &Folder) {
    write(workspace, request(folder, "patch", ExportFormat::Patch)).await.unwrap();
    let mut git = Command::new("git");
    git.args(["-c", "core.autocrlf=false", "apply"]).arg(folder.path("patch/corrections.patch"));
    let outcome = git.current_dir(folder.path("set")).output().unwrap();
    assert!(outcome.status.success(), "{outcome:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_bytes_of_a_corrected_label_change() {
    let cases = [
        ("a.txt", "\u{feff}same\r\n", "new\r\n", "\u{feff}new\r\n"),
        (
            "gt.csv",
            "Title\r\nimage;label;note\r\n\r\nb.png;same;same\r\na.png;same;same",
            "x;\"y\"",
            "Title\r\nimage;label;note\r\n\r\nb.png;same;same\r\na.png;\"x;\"\"y\"\"\";same",
        ),
        (
            "gt.csv",
            "image,label\n\"b.png\",\"one\ntwo\"\n\"a.png\",\"old\"\n",
            "new",
            "image,label\n\"b.png\",\"one\ntwo\"\n\"a.png\",\"new\"\n",
        ),
        ("gt.csv", "image,note,label\nb.png,x,one\na.png\n", "new", "image,note,label\nb.png,x,one\na.png,,new\n"),
        ("rec_gt.txt", "b.png\told\na.png\told\n", " \"new", "b.png\told\na.png\t \"new\n"),
        ("gt.txt", "a.png, \"1,0\"\nb.png, \"x\"\n", "2\"", "a.png, \"2\\\"\"\nb.png, \"x\"\n"),
        ("gt.json", r#"{"b.png":"\u4e2d","a.png":"\u4e2d"}"#, "文", r#"{"b.png":"\u4e2d","a.png":"\u6587"}"#),
        (
            "gt.json",
            r#"{"rows": [{"img":"b.png","text":7.50}, {"img":"a.png","text":7.50}]}"#,
            "7",
            r#"{"rows": [{"img":"b.png","text":7.50}, {"img":"a.png","text":"7"}]}"#,
        ),
        (
            "gt.jsonl",
            "{\"image\": \"b.png\", \"gt\": \"x\"}\n{\"image\": \"a.png\" }\n",
            "新",
            "{\"image\": \"b.png\", \"gt\": \"x\"}\n{\"image\": \"a.png\", \"gt\": \"新\" }\n",
        ),
        (
            "metadata.jsonl",
            r#"{"file_name":"a.png","id":"a","pred":"a","text":"a","n":1e3}"#,
            "b",
            r#"{"file_name":"a.png","id":"a","pred":"a","text":"b","n":1e3}"#,
        ),
        (
            "metadata.jsonl",
            r#"{"file_name":"a.png","ground_truth":"{\"gt_parse\": {\"text_sequence\": \"a\"}}"}"#,
            "b",
            r#"{"file_name":"a.png","ground_truth":"{\"gt_parse\": {\"text_sequence\": \"b\"}}"}"#,
        ),
    ];
    for (file, before, label, after) in cases {
        let folder = set_of(&["a.png", "b.png"], &[(file, before), ("README.md", "About")]);
        let workspace = folder.open("set").await;
        copy(&workspace, &folder, "unedited").await.unwrap();
        assert_eq!(folder.files("unedited"), folder.files("set"), "{before}");

        workspace.set(json!({"sample": "a", "label": label})).await;
        let report = copy(&workspace, &folder, "out").await.unwrap();
        assert_eq!(
            (folder.read(&format!("out/{file}")), report.written),
            (after.to_owned(), 1),
            "{:?}",
            skipped(&report)
        );
        assert_eq!(folder.open("out").await.label("a").await.unwrap(), label);
        apply_patch(&workspace, &folder).await;
        assert_eq!(folder.files("set"), folder.files("out"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_regions_text_is_corrected_where_its_format_has_it() {
    let page_xml = "<PcGts><Page imageFilename='a.png'><TextRegion id='r'><Coords points='1,1 9,1 9,9'/>\
        <TextLine><Word><TextEquiv><Unicode>one</Unicode></TextEquiv></Word><Word><TextEquiv><Unicode>@</Unicode></TextEquiv></Word>\
        <TextEquiv><Unicode>one @</Unicode></TextEquiv></TextLine><TextEquiv><Unicode>one @</Unicode></TextEquiv></TextRegion></Page></PcGts>";
    let alto = "<alto><Page><TextBlock ID='r'><TextLine><String CONTENT='one'/><SP/><String CONTENT='@'/></TextLine></TextBlock></Page></alto>";
    let points = "[[1,1],[9,1],[9,9],[1,9]]";
    let paddle = format!(
        "a.png\t[{{\"transcription\": \"one two\", \"points\": {points}}}, {{\"transcription\": \"one @\", \"points\": {points}}}]\n"
    );
    let labelme = format!(
        r#"{{"imagePath": "a.png", "shapes": [{{"label": "text", "description": "one @", "points": {points}}}]}}"#
    );
    let pages = r#"[{"layout_dets": [{"category_type": "title", "order": 1, "text": "one @"}], "page_info": {"image_path": "a.png"}}]"#;
    let icdar = "1,1,9,1,9,9,1,9,one two\r\n\r\n1,1,9,1,9,9,1,9,one @";
    for (file, template) in [
        ("a.xml", page_xml),
        ("a.xml", alto),
        ("Label.txt", &paddle),
        ("a.json", &labelme),
        ("p.json", pages),
        ("gt_a.txt", icdar),
    ] {
        let folder = set_of(&["a.png"], &[(file, &template.replace('@', "two"))]);
        let workspace = folder.open("set").await;
        let last =
            json!(workspace.sample("a").await.unwrap())["regions"].as_array().unwrap().last().unwrap()["id"].clone();
        workspace.set(json!({"sample": "a", "region": last, "content": "one t&o"})).await;
        let report = copy(&workspace, &folder, "out").await.unwrap();
        let written = if file == "a.xml" { "t&amp;o" } else { "t&o" };
        assert_eq!(folder.read(&format!("out/{file}")), template.replace('@', written), "{:?}", skipped(&report));
        assert!(report.notices.is_empty(), "{:?}", report.notices);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_copy_of_a_label_in_a_benchmark_is_corrected() {
    let folder = Folder::with_set(2);
    write(&folder.open("set").await, exports::request(&folder, "v5", SourceFormat::V5)).await.unwrap();
    let workspace = folder.open("v5").await;
    workspace.set(json!({"sample": "s1", "label": "new"})).await;
    write(&workspace, ExportRequest { changed: true, ..request(&folder, "out", ExportFormat::SourceCopy) })
        .await
        .unwrap();
    let changed = ["annotations/s1.txt", "manifest.jsonl", "test.json", "test.jsonl"].map(PathBuf::from);
    assert_eq!(Vec::from_iter(folder.files("out").into_keys()), changed);
    assert!(folder.read("out/test.json").contains("\"new\""));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_encoding_stays_and_a_label_that_it_cannot_hold_is_reported() {
    let folder = set_of(&["a.png", "b.png", "c.png"], &[]);
    folder.write("set/gt/a.gt.txt", b"\xd6\xd0");
    folder.write("set/gt/b.gt.txt", b"\xff\xfex\0\n\0");
    let (workspace, _) =
        folder.import_new(ImportRequest { encoding: Some("gbk".into()), ..folder.request("set") }).await;
    for (sample, label) in [("a", "한"), ("b", "中\n"), ("c", "文")] {
        workspace.set(json!({"sample": sample, "label": label})).await;
    }
    let report = copy(&workspace, &folder, "out").await.unwrap();
    assert_eq!(skipped(&report), ["a: The source's encoding lacks one of its characters"]);
    apply_patch(&workspace, &folder).await;
    for files in [folder.files("out/gt"), folder.files("set/gt")] {
        assert_eq!(Vec::from_iter(files.into_values()), [&b"\xd6\xd0"[..], b"\xff\xfe\x2d\x4e\n\0", b"\xce\xc4"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn excluded_samples_and_hidden_runs_stay_behind() {
    let rows = [("a", "one"), ("b", "two"), ("c", "three")]
        .map(|(id, text)| json!({"image": format!("{id}.png"), "gt": text}));
    for (file, text) in
        [("gt.json", format!("{:#}", json!(rows))), ("gt.csv", "image,gt\na.png,one\nb.png,two\nc.png,three".into())]
    {
        let folder =
            set_of(&["a.png", "b.png", "c.png"], &[(file, &text), ("ocr/secret/a.txt", "0ne"), (".env", "KEY=1")]);
        let workspace = folder.open("set").await;
        let hide = RunChange { run: "secret".into(), hidden: Some(true), ..Default::default() };
        workspace.change_run("a", &hide, &Job::default()).await.unwrap();
        for sample in ["b", "c"] {
            workspace.set(json!({"sample": sample, "status": "rejected"})).await;
        }
        copy(&workspace, &folder, "out").await.unwrap();
        assert_eq!(Vec::from_iter(folder.files("out").into_keys()), ["a.png", file].map(PathBuf::from));
        assert_eq!(labels(&folder.open("out").await).await, ["one"]);
        let report = write(&workspace, request(&folder, "patch", ExportFormat::Patch)).await.unwrap();
        assert!(has_notice(&report.notices, "excluded samples", "b.png"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_row_of_an_image_that_is_listed_twice_is_corrected_or_left_out() {
    let rows = [("a", "old"), ("b", "x"), ("c", "first"), ("a", "old"), ("b", "y"), ("c", "last")];
    let corrected = [("a", "new"), ("c", "first"), ("a", "new"), ("c", "new")];
    for (file, header, row) in [
        ("gt.csv", "image,gt\n", "ID.png,TEXT\n"),
        ("rec_gt.txt", "", "ID.png\tTEXT\n"),
        ("metadata.jsonl", "", "{\"file_name\": \"ID.png\", \"text\": \"TEXT\"}\n"),
    ] {
        let written = |rows: &[(&str, &str)]| {
            rows.iter().fold(header.to_owned(), |all, (id, text)| all + &row.replace("ID", id).replace("TEXT", text))
        };
        let folder = set_of(&["a.png", "b.png", "c.png"], &[(file, &written(&rows))]);
        let workspace = folder.open("set").await;
        workspace.set(json!({"sample": "b", "status": "rejected"})).await;
        for sample in ["a", "c"] {
            workspace.set(json!({"sample": sample, "label": "new"})).await;
        }
        copy(&workspace, &folder, "out").await.unwrap();
        assert_eq!(String::from_utf8_lossy(&folder.files("out")[&PathBuf::from(file)]), written(&corrected));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_label_that_the_source_has_changed_since_is_not_written_over() {
    let folder = set_of(&["a.png", "b.png"], &[("a.txt", "one"), ("b.txt", "two")]);
    let workspace = folder.open("set").await;
    let nothing = write(&workspace, request(&folder, "patch", ExportFormat::Patch)).await.unwrap_err();
    assert!(nothing.to_string().contains("no label differs"), "{nothing}");
    workspace.set(json!({"sample": "a", "label": "ours"})).await;
    ["a", "b"].iter().for_each(|name| folder.write(&format!("set/{name}.txt"), format!("their {name}")));
    let report = copy(&workspace, &folder, "out").await.unwrap();
    assert!(skipped(&report).len() == 1 && skipped(&report)[0].contains("Refresh from the source"), "{report:?}");
    assert_eq!([folder.read("out/a.txt"), folder.read("out/b.txt")], ["their a", "their b"]);

    assert!(copy(&workspace, &folder, "out").await.is_err(), "a copy has no list by which to know it again");
    let over_the_source = ExportRequest { overwrite: true, ..request(&folder, "set", ExportFormat::SourceCopy) };
    assert!(workspace.export(&over_the_source, &Job::default()).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_errata_list_shows_each_change_as_text_with_its_crop() {
    let folder = set_of(&["a.png", "b.png"], &[("a.txt", "They sold their salves <b> in May."), ("b.txt", "Right")]);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "a", "label": "They sold their slaves <b> in June."})).await;
    let report = write(&workspace, request(&folder, "out", ExportFormat::Errata)).await.unwrap();
    assert_eq!((report.written, report.changes), (1, 2));
    let [html, markdown] = ["html", "md"].map(|ending| folder.read(&format!("out/errata.{ending}")));
    assert!(html.contains("&lt;b&gt; in <del>May</del><ins>June</ins>.") && !html.contains("Right"), "{html}");
    assert!(markdown.contains(r"\<b\> in <del>May") && markdown.contains("(crops/2.jpg)"), "{markdown}");
    assert!(image::open(folder.path("out/crops/2.jpg")).is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_label_goes_back_again_after_its_first_correction_was_taken() {
    let folder = set_of(&["a.png"], &[("a.txt", "0ne")]);
    let workspace = folder.open("set").await;
    for (round, label) in ["one", "One", "0ne"].into_iter().enumerate() {
        workspace.set(json!({"sample": "a", "label": label})).await;
        copy(&workspace, &folder, &format!("out{round}")).await.unwrap();
        assert_eq!(folder.read(&format!("out{round}/a.txt")), label);
        folder.write("set/a.txt", label);
    }
    workspace.set(json!({"sample": "a", "label": null})).await;
    assert!(skipped(&copy(&workspace, &folder, "removed").await.unwrap())[0].contains("was removed"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_copy_is_never_mixed_with_the_files_of_an_earlier_one() {
    let folder = set_of(&["a.png", "b.png"], &[("a.txt", "one"), ("b.txt", "two")]);
    let workspace = folder.open("set").await;
    copy(&workspace, &folder, "out").await.unwrap();
    let again = ExportRequest { overwrite: true, ..request(&folder, "out", ExportFormat::SourceCopy) };
    workspace.export(&again, &Job::default()).await.unwrap();
    workspace.set(json!({"sample": "b", "status": "rejected"})).await;
    let refusal = workspace.export(&again, &Job::default()).await.unwrap_err();
    assert!(refusal.to_string().contains("would stay beside it"), "{refusal}");
}
