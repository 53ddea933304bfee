//! Folders, lists and rows as other people's scripts leave them.

use errata_core::import::{ImportRequest, SourceFormat};
use serde_json::{Value, json};

use crate::support::found::{labels, roles_in, set_of};
use crate::support::{has_notice, test_row, verdict_row};

#[tokio::test(flavor = "multi_thread")]
async fn a_repository_gives_its_labels_and_runs_and_no_chart() {
    let folder = set_of(
        &["scans/1.png", "scans/2.png", "scans/3.png", "accuracy.png"],
        &[("ground-truth/1.txt", "one"), ("ground-truth/2.txt", "two"), ("results/a/1.txt", "0ne"), ("b/2.md", "tw0")],
    );
    folder.write("set/results/a/2.txt", b"\xd6\xd0\xce");
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["one", "two", "(none)"]);
    assert_eq!([workspace.prediction_of("1", "a").await, workspace.prediction_of("2", "b").await], ["0ne", "tw0"]);
    let plan = ["Images scans/", "Labels ground-truth/", "Run b/", "Run results/a/", "Unused accuracy.png"];
    assert_eq!(roles_in(&report.plan), plan);
    assert!(has_notice(&report.notices, "skipped", "2.txt"), "{report:?}");

    workspace.set(json!({"sample": "1", "label": "One"})).await;
    workspace.reimport(&folder, "set").await;
    assert_eq!(labels(&workspace).await, ["One", "two", "(none)"]);

    folder.remove("set/results/a/2.txt");
    folder.write("set/gt_v2/1.txt", "another");
    workspace.reimport(&folder, "set").await;
    assert_eq!(labels(&workspace).await, ["One", "two", "(none)"], "two folders may be the labels, so neither is read");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_whose_name_says_nothing_is_the_labels_only_when_asked() {
    let folder = set_of(&["scans/1.png"], &[("kraken/1.txt", "a"), ("checked/1.txt", "b")]);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["(none)"]);
    assert!(has_notice(&report.notices, "labels or predictions", "checked/"), "{report:?}");

    let request = ImportRequest { labels: Some(folder.text_path("set/checked")), ..folder.request("set") };
    let (workspace, report) = folder.import_new(request).await;
    assert_eq!(labels(&workspace).await, ["b"]);
    assert_eq!((report.runs.len(), workspace.prediction_of("1", "kraken").await), (1, "a".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_binarised_line_finds_its_label() {
    let folder = set_of(&["x.bin.png"], &[("x.gt.txt", "line")]);
    assert_eq!(labels(&folder.open("set").await).await, ["line"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn files_of_boxes_are_regions() {
    let boxes = "\u{feff}2,2,40,2,40,8,2,8,100,000\r\n\r\n2,9,40,9,40,15,2,15,###\r\n";
    for (file, text, expected) in [
        ("a.txt", boxes, &["100,000", "###"][..]),
        ("gt/gt_a.txt", "2,2,40,2,40,8,2,8,Latin,EXIT\n", &["EXIT"]),
        ("gt_a.txt", r#"2, 2, 40, 8, "say \"hi\"""#, &["say \"hi\""]),
    ] {
        let folder = set_of(&["a.png"], &[(file, text)]);
        let (workspace, report) = folder.import_new(folder.request("set")).await;
        assert_eq!(report.format, SourceFormat::Icdar);
        let texts = Vec::from_iter(workspace.regions_of("a").await.into_iter().filter_map(|region| region.content));
        assert_eq!(texts, expected);
    }
    let broken = set_of(&["a.png"], &[("a.txt", "2,2,40,2,40,8,2,8,EXIT\n2,2,40,TOTAL\n")]);
    assert!(broken.import_error("set").await.contains("a.txt:2: the line is not eight coordinates"));
    let numbers = set_of(&["a.png"], &[("a.txt", "1,2,3,4,5,6,7,8,9")]);
    assert_eq!(labels(&numbers.open("set").await).await, ["1,2,3,4,5,6,7,8,9"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_label_is_all_that_follows_its_images_name() {
    for (list, expected) in [
        ("filename,words\n1.png,\"Quiet Lane\n2.png,6 inch\"\n", ["\"Quiet Lane", "6 inch\""]),
        ("filename,words\r\n1.png,Open\r\n2.png,Total 1,250.00\r\n", ["Open", "Total 1,250.00"]),
        ("1.png one, two\n2.png see 1.png again\n", ["one, two", "see 1.png again"]),
        ("1.png, \"100,000\"\n2.png, \"a \\\"b\\\" \\\\\"\n", ["100,000", "a \"b\" \\"]),
        ("filename,words\n1.png,\"a, b\"\n2.png,\"c\"\n", ["a, b", "c"]),
    ] {
        let folder = set_of(&["1.png", "2.png"], &[("list.txt", list)]);
        let request = ImportRequest { format: Some(SourceFormat::Table), ..folder.request("set/list.txt") };
        assert_eq!(labels(&folder.import_new(request).await.0).await, expected, "{list}");
    }
    let folder = set_of(&["w 1.png", "w2.png"], &[("train.txt", "w 1.png one\nw2.png two words\n")]);
    assert_eq!(labels(&folder.open("set").await).await, ["one", "two words"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_shape_of_a_training_row_gives_its_answer() {
    let with_image = |mut row: Value| {
        row["images"] = json!(["a.png"]);
        row
    };
    for row in [
        json!({"instruction": "<image>OCR:", "input": "", "output": "hello"}),
        json!({"query": "OCR:", "response": "hello"}),
        json!({"conversation": [{"human": "<image>OCR:", "assistant": "hello"}]}),
    ] {
        let folder = set_of(&["a.png"], &[]);
        folder.rows("set/train.jsonl", &[with_image(row.clone())]);
        for source in ["set", "set/train.jsonl"] {
            assert_eq!(labels(&folder.import_new(folder.request(source)).await.0).await, ["hello"], "{row} {source}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_that_is_marked_wrong_is_no_label() {
    let folder = set_of(&["a.png", "b.png"], &[]);
    let marked = |(image, answer, is_right): (&str, &str, bool)| {
        let mut row = test_row(image, answer);
        row["label"] = is_right.into();
        row
    };
    folder.rows(
        "set/kto.jsonl",
        &[("a.png", "right", true), ("a.png", "wr0ng", false), ("b.png", "bad", false)].map(marked),
    );
    for source in ["set", "set/kto.jsonl"] {
        let (workspace, _) = folder.import_new(folder.request(source)).await;
        assert_eq!(labels(&workspace).await, ["right", "(none)"], "{source}");
        assert_eq!(workspace.prediction_of("a", "rejected").await, "wr0ng");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_test_file_is_a_split_beside_a_train_file_unless_it_has_runs() {
    let folder = set_of(&["a.png", "b.png"], &[]);
    folder.rows("set/train.jsonl", &[test_row("a.png", "a")]);
    folder.rows("set/test.jsonl", &[test_row("b.png", "b")]);
    let (workspace, _) = folder.import_new(folder.request("set")).await;
    assert_eq!(
        [workspace.ids("attribute.split:train").await, workspace.ids("attribute.split:test").await],
        [["a"], ["b"]]
    );

    folder.rows(
        "set/evaluations/predictions.jsonl",
        &[json!({"image": "b.png", "prediction": "6", "model": "/models/m"})],
    );
    folder.rows("set/evaluations/judge.jsonl", &[verdict_row("b.png", [8; 6])]);
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!((report.format, labels(&workspace).await), (SourceFormat::V5, vec!["b".into()]));
    assert_eq!(workspace.prediction_of("b", "m").await, "6");
    assert!(!has_notice(&report.notices, "not read", "judge.jsonl"));
}

#[tokio::test(flavor = "multi_thread")]
async fn xml_is_read_in_the_order_that_it_states() {
    let line = |index, text| {
        format!(
            r#"<TextLine custom="readingOrder {{index:{index};}}"><TextEquiv><Unicode>{text}</Unicode></TextEquiv></TextLine>"#
        )
    };
    let region =
        |index, lines: String| format!(r#"<TextRegion custom="readingOrder {{index:{index};}}">{lines}</TextRegion>"#);
    let regions = region(1, line(0, "c")) + &region(0, line(1, "b") + &line(0, "a"));
    let page = format!(r#"<PcGts><Page imageFilename="a.png">{regions}</Page></PcGts>"#);
    let workspace_of = async |xml: &str| {
        let folder = set_of(&["a.png"], &[("a.xml", xml)]);
        folder.open("set").await.contents_of("a").await
    };
    assert_eq!(workspace_of(&page).await, ["text_block: a\nb", "text_block: c"]);

    let block = |id| format!(r#"<TextBlock ID="{id}"><TextLine><String CONTENT="{id}"/></TextLine></TextBlock>"#);
    let order =
        r#"<ReadingOrder><OrderedGroup><ElementRef REF="a b"/><ElementRef REF="c"/></OrderedGroup></ReadingOrder>"#;
    let alto = format!("<alto>{order}<Layout><Page>{}</Page></Layout></alto>", ["c", "b", "a"].map(block).concat());
    assert_eq!(workspace_of(&alto).await, ["text_block: a", "text_block: b", "text_block: c"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn x_anylabeling_gives_the_text_of_a_whole_image() {
    let whole = json!({"version": "3", "shapes": [], "imagePath": "a.png", "description": "hello"}).to_string();
    let folder = set_of(&["a.png"], &[("a.json", &whole)]);
    assert_eq!(labels(&folder.open("set").await).await, ["hello"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_side_file_in_another_encoding_does_not_block_the_labels() {
    let list = "a.png\t[{\"transcription\": \"x\", \"points\": [[1, 1], [9, 5]]}]\n";
    let folder = set_of(&["a.png"], &[("Label.txt", list)]);
    folder.write("set/fileState.txt", b"\xd6\xd0\xce\xc4/a.png\t1\n");
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(workspace.contents_of("a").await, ["text_block: x"]);
    assert!(has_notice(&report.notices, "not read", "fileState.txt"));
}
