//! Messages, ERNIEKit, tesstrain and PubTabNet.

use errata_core::Kind;
use errata_core::export::{ExportRequest, Pairs};
use errata_core::import::{ImportRequest, SourceFormat};
use serde_json::{Value, json};

use crate::formats::hugging_face::{export, request, skipped_for};
use crate::support::{Folder, TestWorkspace, has_notice, label};

/// Samples s0, s1, … of these kinds and labels.
async fn labelled(folder: &Folder, labels: &[(&str, &str)]) -> TestWorkspace {
    let row = |(n, (kind, label))| {
        folder.image(&format!("set/s{n}.png"), n);
        json!({"image": format!("s{n}.png"), "kind": kind, "label": label})
    };
    folder.rows("set/manifest.jsonl", &labels.iter().copied().enumerate().map(row).collect::<Vec<_>>());
    folder.open("set").await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_text_with_a_media_tag_is_not_given_to_the_trainers() {
    let folder = Folder::new();
    let workspace =
        labelled(&folder, &["<img>", "<image>", "a <video> b", "<audio>"].map(|label| ("code", label))).await;
    workspace.set(json!({"sample": "s0", "attributes": {"label": "x"}})).await;
    let report = export(&workspace, request(&folder, SourceFormat::Messages)).await;
    assert_eq!(skipped_for(&report, "the place of a file"), ["s1", "s2", "s3"]);
    let row = folder.read_rows("out/messages_train.jsonl").remove(0);
    assert_eq!(row["messages"][1], json!({"role": "assistant", "content": "<img>"}));
    assert!(row["messages"][0]["content"].as_str().unwrap().starts_with("<image>"));
    assert!(row.get("label").is_none());
    assert_eq!(folder.files("out/images").len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_preference_row_serves_both_trainers() {
    let folder = Folder::with_set(3);
    folder.change_rows("set/runs/b/predictions.jsonl", |rows| rows[0]["prediction"] = "<video>".into());
    let pairs = Some(Pairs { run: Some("b".into()) });
    let workspace = folder.open("set").await;
    let report = export(&workspace, ExportRequest { pairs, ..request(&folder, SourceFormat::Messages) }).await;
    assert_eq!(skipped_for(&report, "<video>"), ["s0"]);

    let info: Value = serde_json::from_str(&folder.read("out/dataset_info.json")).unwrap();
    let info = &info["set_train"];
    let row = folder.read_rows(&format!("out/{}", info["file_name"].as_str().unwrap())).remove(0);
    assert_eq!(
        [&row["messages"][1]["content"], &row["rejected_response"]],
        [&json!(label(2)), &json!("def f2(): 返回")]
    );
    let column = |name: &str| &row[info["columns"][name].as_str().unwrap()];
    assert_eq!(info["ranking"], true);
    assert_eq!(column("messages"), &json!([{"role": "user", "content": "<image>OCR:"}]));
    assert_eq!([column("chosen"), &column("rejected")["content"]], [&row["messages"][1], &row["rejected_response"]]);
}

#[tokio::test(flavor = "multi_thread")]
async fn conversations_are_read_and_keep_their_system_message() {
    let folder = Folder::new();
    folder.image("data/pictures/a.png", 0);
    folder.image("data/pictures/b.png", 1);
    let turn = |from, value| json!({"from": from, "value": value});
    let rows = json!([
        {"conversations": [turn("system", "Be exact."), turn("human", "Read.<image>"), turn("gpt", " a\t")], "images": ["pictures/a.png"]},
        {"conversations": [turn("human", "<image>")], "chosen": turn("gpt", "b"), "rejected": turn("gpt", "6"), "images": ["/far/pictures/b.png"]},
    ]);
    folder.write("data/ocr.json", format!("{rows:#}"));
    let workspace = folder.open("data").await;
    assert_eq!([workspace.label("a").await.unwrap(), workspace.label("b").await.unwrap()], [" a\t", "b"]);
    assert_eq!(workspace.result("b", "rejected").await.prediction.unwrap(), "6");

    assert_eq!(export(&workspace, request(&folder, SourceFormat::Messages)).await.written, 2);
    let messages = folder.read_rows("out/messages_train.jsonl")[0]["messages"].take();
    assert_eq!([&messages[0]["content"], &messages[1]["content"]], ["Be exact.", "Read.<image>"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conversation_with_several_images_is_refused() {
    let folder = Folder::new();
    let turn = |from, value| json!({"from": from, "value": value});
    folder.rows("two/ocr.jsonl", &[json!({"conversations": [turn("gpt", "a")], "images": ["a.png", "b.png"]})]);
    assert!(folder.import_error("two").await.contains("ocr.jsonl:1: the row has several images"));
}

#[tokio::test(flavor = "multi_thread")]
async fn erniekit_targets_follow_the_kind_and_labels_come_back() {
    let merged = r#"<table><tr><th colspan="2">A &amp; B</th></tr><tr><td>$x^2$, $5 or $6</td><td></td></tr></table>"#;
    let cases = [
        ("code", "\tx = $a$\n", "OCR:", "\tx = $a$\n"),
        ("table", merged, "Table Recognition:", r"<fcel>A & B<lcel><nl><fcel>\(x^2\), $5 or $6<ecel><nl>"),
        ("table", "<fcel>$5<fcel>US$<nl>", "Table Recognition:", "<fcel>$5<fcel>US$<nl>"),
        ("table", "| a | 1:2 |\n|---|---|\n| b | c |", "Table Recognition:", "<fcel>a<fcel>1:2<nl><fcel>b<fcel>c<nl>"),
        ("formula", "$$\nx_1\n$$", "Formula Recognition:", r"\[x_1\]"),
        ("formula", r"a \\[2pt] b", "Formula Recognition:", r"\[a \\[2pt] b\]"),
        ("formula", r"\[y\]", "Formula Recognition:", r"\[y\]"),
        (
            "chart",
            "<table><tr><td></td><td>甲</td></tr><tr><td>a|b</td><td>3</td></tr></table>",
            "Chart Recognition:",
            "  | 甲\na\\|b | 3",
        ),
    ];
    let unfit = [("chart", merged), ("table", "no table"), ("table", "<table><tr><td>&lt;nl&gt;</td></tr></table>")];
    let labels: Vec<_> = cases.iter().map(|case| (case.0, case.1)).chain(unfit).collect();
    let folder = Folder::new();
    let report = export(&labelled(&folder, &labels).await, request(&folder, SourceFormat::Erniekit)).await;
    assert_eq!(
        ["merged cells", "not one table", "cannot hold <nl>"].map(|why| skipped_for(&report, why)),
        [["s8"], ["s9"], ["s10"]]
    );
    assert!(has_notice(&report.notices, "written as OTSL", "s1"));

    let rows = folder.read_rows("out/erniekit_train.jsonl");
    let back = folder.open("out").await;
    for (n, (_, label, prompt, target)) in cases.into_iter().enumerate() {
        assert_eq!(rows[n]["text_info"], json!([{"text": prompt, "tag": "mask"}, {"text": target, "tag": "no_mask"}]));
        assert_eq!(back.label(&format!("s{n}")).await.unwrap(), label);
    }
}

fn ernie_row(image: &str, prompt: &str, target: &str) -> Value {
    json!({
        "image_info": [{"image_url": image, "matched_text_index": 0}],
        "text_info": [{"text": prompt, "tag": "mask"}, {"text": target, "tag": "no_mask"}],
    })
}

#[tokio::test(flavor = "multi_thread")]
async fn erniekit_rows_are_read_by_their_prompts() {
    let folder = Folder::new();
    let mut corrected = ernie_row("https://example.com/f.png", "Formula Recognition:", r"\[x\]");
    corrected["source_label"] = "$$y$$".into();
    let table = ernie_row("./t.png", "Table Recognition:", "<fcel>a<lcel><nl><ucel><xcel><nl>");
    folder.rows("in/rows.jsonl", &[table, corrected, ernie_row("c.png", "Chart Recognition:", " | a\nb | <1")]);
    let report = folder.import("in.errata", &folder.request("in/rows.jsonl")).await.unwrap();
    assert!(has_notice(&report.notices, "not fetched", "f.png"));
    let workspace = TestWorkspace::open(&folder.path("in.errata")).await;
    let expected = [
        ("t", Kind::Table, r#"<table><tr><td rowspan="2" colspan="2">a</td></tr><tr></tr></table>"#),
        ("f", Kind::Formula, "x"),
        ("c", Kind::Chart, "<table><tr><td></td><td>a</td></tr><tr><td>b</td><td>&lt;1</td></tr></table>"),
    ];
    for (id, kind, label) in expected {
        let sample = workspace.sample(id).await.unwrap();
        assert_eq!((sample.kind, sample.label.unwrap()), (kind, label.into()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_erniekit_row_is_named() {
    let folder = Folder::new();
    let good = ernie_row("a.png", "OCR:", "a").to_string();
    for (line, cause) in
        [(good.replace("}]}", "},]}"), "trailing comma"), (good.replace("no_mask", "mask"), "by turns")]
    {
        folder.write("bad.jsonl", format!("{good}\n{line}\n"));
        let message = folder.import_error("bad.jsonl").await;
        assert!(message.contains("bad.jsonl:2"), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn tesstrain_is_given_only_lines_and_files_that_it_can_use() {
    let folder = Folder::new();
    let files =
        [("my line.jpg", "总数 = 0"), ("b.png", "  indented"), ("c.png", "a\nb"), ("d.png", "a\tb"), ("e.png", "")];
    for (shade, (image, label)) in files.into_iter().enumerate() {
        folder.image(&format!("set/{image}"), shade);
        folder.write(&format!("set/{image}.txt"), label);
    }
    let report = export(&folder.open("set").await, request(&folder, SourceFormat::Tesstrain)).await;
    assert_eq!(
        ["trim", "line break", "a tab", "empty"].map(|why| skipped_for(&report, why)),
        [["b"], ["c"], ["d"], ["e"]]
    );
    assert_eq!(folder.read("out/set-ground-truth/my_line.gt.txt"), "总数 = 0");
    assert!(std::fs::read(folder.path("out/set-ground-truth/my_line.png")).unwrap().starts_with(b"\x89PNG"));
}

#[tokio::test(flavor = "multi_thread")]
async fn tesstrain_pairs_are_found_under_each_ending() {
    let folder = Folder::new();
    ["a.bin.png", "b.nrm.png", "c.tif"].iter().for_each(|name| folder.image(&format!("lines/{name}"), 0));
    for (name, text) in [("a.gt.txt", "a\n"), ("b.GT.TXT", "\u{feff}b\r\n"), ("c.gt.txt", "c"), ("d.gt.txt", "d")] {
        folder.write(&format!("lines/{name}"), text);
    }
    let request = ImportRequest { format: Some(SourceFormat::Tesstrain), ..folder.request("lines") };
    assert!(has_notice(&folder.import("lines.errata", &request).await.unwrap().notices, "match no image", "d.gt.txt"));
    let workspace = TestWorkspace::open(&folder.path("lines.errata")).await;
    for id in ["a", "b", "c"] {
        assert_eq!(workspace.label(id).await.unwrap(), id);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn tables_are_put_together_as_they_are_published() {
    let folder = Folder::new();
    folder.image("tables/val/a.png", 0);
    let structure = json!({"tokens": ["<tr>", "<td", " colspan=\"2\"", ">", "</td>", "<td>", "</td>", "</tr>"]});
    let cells = json!([{"tokens": ["<b>", "<", "1", "&", "</b>"], "bbox": [0, 0, 2, 2]}, {"tokens": ["x", "<", "i"]}]);
    let row = json!({"filename": "a.png", "split": "val", "html": {"cells": cells, "structure": structure}});
    folder.rows("tables/all.jsonl", std::slice::from_ref(&row));
    folder.rows("tables/gt.txt", &[json!({"filename": "b.png", "html": row["html"], "gt": "<table>b</table>"})]);
    folder.write("tables/gt.json", json!({"c.png": {"html": "<table>c</table>", "type": "simple"}}).to_string());
    let workspace = folder.open("tables").await;
    let html = r#"<html><body><table><tr><td colspan="2"><b><1&</b></td><td>x&lt;i</td></tr></table></body></html>"#;
    for (id, label) in [("a", html), ("b", "<table>b</table>"), ("c", "<table>c</table>")] {
        let sample = workspace.sample(id).await.unwrap();
        assert_eq!((sample.kind, sample.label.unwrap()), (Kind::Table, label.into()));
    }
    assert!(workspace.picture("a", false).await.is_ok());
    assert_eq!(workspace.ids("attribute.split:validation").await, ["a"]);

    folder.rows(
        "bad/gt.txt",
        &[json!({"filename": "a.png", "html": {"cells": [{"tokens": []}], "structure": structure}})],
    );
    assert!(folder.import_error("bad/gt.txt").await.contains("gt.txt:1: the table has 2 `td` elements but 1 cells"));
}
