//! Importing a v5 folder or a plain folder, in the many ways that one can be saved.

use errata_core::images::ImageState;
use errata_core::import::{ImportRequest, SourceFormat, preview};
use errata_core::review::Queue;
use errata_core::{ErrorCode, Job, Status};
use serde_json::{Value, json};

use crate::support::*;

const FILES: [&str; 4] =
    ["set/manifest.jsonl", "set/test.jsonl", "set/runs/b/predictions.jsonl", "set/runs/b/judge.jsonl"];

fn each_file(folder: &Folder, change: fn(String) -> Vec<u8>) {
    FILES.iter().for_each(|file| folder.write(file, change(folder.read(file))));
}

fn each_row(folder: &Folder, file: &str, change: impl Fn(&mut Value)) {
    folder.change_rows(file, |rows| rows.iter_mut().for_each(change));
}

fn number_of(row: &Value) -> usize {
    row["id"].as_str().unwrap()[1..].parse().unwrap()
}

type Form = (&'static str, fn(&Folder));

const FORMS: [Form; 13] = [
    ("an array under a .jsonl name", |folder| folder.write(FILES[3], json!(folder.read_rows(FILES[3])).to_string())),
    ("a byte-order mark", |folder| each_file(folder, |text| format!("\u{feff}{text}").into())),
    ("UTF-16", |folder| {
        each_file(folder, |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect())
    }),
    ("CRLF and blank lines", |folder| each_file(folder, |text| text.replace('\n', "\r\n \r\n").into())),
    ("CR", |folder| each_file(folder, |text| text.replace('\n', "\r").into())),
    ("test.json", |folder| {
        folder.write("set/Test.JSON", serde_json::to_string_pretty(&folder.read_rows("set/test.jsonl")).unwrap());
        folder.remove("set/test.jsonl");
    }),
    ("inline labels and short names", |folder| {
        folder.remove("set/test.jsonl");
        each_row(folder, FILES[0], |row| {
            let category = row["primary_category"].as_str().unwrap();
            let difficulty = row["difficulty_level"].as_str().unwrap();
            *row = json!({"id": row["id"], "Image": row["image"], "ground_truth": label(number_of(row)), "category": category.to_lowercase(), "difficulty": difficulty.to_uppercase()});
        });
    }),
    ("annotation files", |folder| {
        folder.remove("set/test.jsonl");
        each_row(folder, FILES[0], |row| {
            folder.write(&format!("set/annotations/{}.txt", number_of(row)), label(number_of(row)));
            row["annotation"] = format!("annotations\\{}.txt", number_of(row)).into();
        });
    }),
    ("the set in its own folder", |folder| {
        folder.rename("set/images", "set/测试集/images");
        folder.rename(FILES[0], "set/测试集/manifest.jsonl");
        each_row(folder, FILES[1], |row| {
            row["images"][0] = format!("./测试集/{}", row["images"][0].as_str().unwrap()).into()
        });
    }),
    ("paths from another machine", |folder| {
        each_row(folder, FILES[1], |row| {
            row["images"][0] = format!("/mnt/old/{}", row["images"][0].as_str().unwrap()).into()
        });
        each_row(folder, FILES[3], |row| {
            row["image"] = format!(r"D:\old\{}", row["image"].as_str().unwrap().replace('/', "\\")).into()
        });
    }),
    ("upstream run names", |folder| {
        folder.rename(FILES[2], "set/evaluations/b_predictions.jsonl");
        folder.rename(FILES[3], "set/b_judge.jsonl");
        folder.write("set/evaluations/b_errors.jsonl", "not data");
    }),
    ("marks as text, as floats and at the top level", |folder| {
        each_row(folder, FILES[3], |row| {
            let marks = row.as_object_mut().unwrap().remove("dimension_scores").unwrap();
            DIMENSIONS.iter().for_each(|id| row[id] = json!(marks[id].as_f64().unwrap()));
            row[SYMBOLS] = marks[SYMBOLS].to_string().into();
        });
    }),
    ("a resumed run with a torn last line", |folder| {
        let first = verdict_row("images/s2.png", [0; 6]);
        let rest = folder.read(FILES[3]);
        folder.write(FILES[3], [format!("{first}\n{rest}").as_bytes(), &"{\"image\": \"测".as_bytes()[..13]].concat());
    }),
];

#[tokio::test(flavor = "multi_thread")]
async fn a_set_reads_the_same_however_it_was_saved() {
    let clean = Folder::with_set(9);
    let expected = clean.open("set").await.figures().await;
    for (name, change) in FORMS {
        let folder = Folder::with_set(9);
        change(&folder);
        let workspace = folder.open("set").await;
        assert_eq!(workspace.figures().await, expected, "{name}");
        let sample = workspace.sample("s4").await.unwrap();
        assert_eq!((sample.label, sample.image.state), (Some(label(4)), ImageState::Ok), "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_broken_line_is_named_and_makes_no_workspace() {
    let cases: [(&str, &[u8], &str); 8] = [
        (FILES[1], b"{\"images\": [", "cut short"),
        (FILES[1], b"{\"images\": [\"a.png\"], \"messages\": 3}", "`messages`"),
        (FILES[0], b"{\"id\": \"x\"}", "`image`"),
        (FILES[3], b"{\"ned\": NaN}", "`NaN"),
        (FILES[0], b"{\"image\": \"../notes.key\"}", "notes.key"),
        (FILES[0], b"{\"image\": \"a.png\", \"label\": \"\xb2\xe2\"}", "UTF-8"),
        (FILES[2], b"{\"image\": \"images/s", "cut short"),
        (
            FILES[3],
            b"{\"image\": \"images/s2.png\", \"dimension_scores\": {\"symbol_accuracy_0_10\": \"high\"}}",
            SYMBOLS,
        ),
    ];
    for (file, line, cause) in cases {
        let folder = Folder::with_set(3);
        folder.write(file, [b"\n", line, b"\n", folder.read(file).as_bytes()].concat());
        let before = folder.files("");
        let error = folder.import("w.errata", &folder.request("set")).await.unwrap_err();
        let place = format!("{}:2", file.rsplit('/').next().unwrap());
        assert_eq!(error.code, ErrorCode::BrokenLines, "{error}");
        assert!(error.to_string().contains(&place), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
        assert!(folder.files("") == before);

        let report =
            folder.import("w.errata", &ImportRequest { skip_invalid: true, ..folder.request("set") }).await.unwrap();
        assert_eq!(report.samples, 3, "{report:?}");
        assert!(has_notice(&report.notices, "skipped", &place), "{report:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_label_past_the_limit_is_refused() {
    let folder = Folder::with_set(1);
    folder.rows(FILES[1], &[test_row("images/s0.png", &"x".repeat(1_000_001))]);
    let error = folder.import("w.errata", &folder.request("set")).await.unwrap_err().to_string();
    assert!(error.contains("test.jsonl:1"), "{error}");
    assert!(error.contains("1000000"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_finds_what_the_import_does_and_writes_nothing() {
    let folder = Folder::with_set(4);
    folder.remove("set/images/s0.png");
    folder.write("set/images/s1.png", "not an image");
    folder.change_rows(FILES[2], |rows| rows.push(json!({"image": "images/other.png", "prediction": ""})));
    let before = folder.files("");
    let previewed = preview(None, &folder.request("set"), &Job::default()).await.unwrap();
    assert!(folder.files("") == before);
    for (words, example) in [("missing", "s0.png"), ("broken", "s1.png"), ("match no", "other.png")] {
        assert!(has_notice(&previewed.notices, words, example), "{words}");
    }
    assert_eq!(json!(previewed), json!(folder.import("w.errata", &folder.request("set")).await.unwrap()));

    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    for (id, state) in [("s0", ImageState::Missing), ("s1", ImageState::Broken)] {
        workspace.set(json!({"sample": id, "label": "still editable"})).await;
        let sample = workspace.sample(id).await.unwrap();
        assert_eq!((sample.image.state, sample.label.as_deref()), (state, Some("still editable")));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn importing_again_adds_what_is_new_and_keeps_every_edit() {
    let folder = Folder::with_set(4);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "label": "mine", "category": "P05"})).await;
    workspace.set(json!({"sample": "s1", "label": "mine too"})).await;
    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0);
    assert!(workspace.result("s0", "a").await.stale);

    folder.image("set/images/new.png", 99);
    folder.change_rows(FILES[1], |rows| {
        rows[1] = test_row("images/s1.png", "theirs");
        rows[2] = test_row("images/s2.png", "newer");
        rows.push(test_row("images/new.png", ""));
    });
    let previewed = preview(Some(&workspace), &folder.request("set"), &Job::default()).await.unwrap();
    let report = workspace.reimport(&folder, "set").await;
    assert_eq!(json!(previewed), json!(report));
    assert_eq!(report.new_samples, 1);
    assert!(has_notice(&report.notices, "disagree", "s1"));
    for (id, expected) in [("s0", "mine"), ("s1", "mine too"), ("s2", "newer"), ("new", "")] {
        assert_eq!(workspace.label(id).await.as_deref(), Some(expected));
    }
    assert_eq!(workspace.queue(Queue::Conflicts).await, ["s1"]);
    assert_eq!(workspace.queue(Queue::Stale).await, ["s0", "s1", "s2"]);

    let theirs = workspace.sample("s1").await.unwrap().conflicts[0].options[1].edit.clone();
    workspace.restore("a", "s1", &theirs).await.unwrap();
    assert_eq!(workspace.label("s1").await.as_deref(), Some("theirs"));
    assert_eq!(workspace.queue(Queue::Conflicts).await.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_moved_set_is_found_again() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    folder.rename("set", "moved");
    assert_eq!(workspace.sample("s0").await.unwrap().image.state, ImageState::Missing);
    assert_eq!(workspace.reimport(&folder, "moved").await.new_samples, 0);
    assert_eq!(workspace.sample("s0").await.unwrap().image.state, ImageState::Ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_set_with_the_same_names_stays_apart() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    folder.image("other/images/s0.png", 50);
    workspace.reimport(&folder, "other").await;
    assert_eq!(workspace.ids("").await, ["s0", "s1", "images/s0.png"]);
    assert_eq!(workspace.reimport(&folder, "other").await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_plain_folder_finds_its_labels() {
    let folder = Folder::new();
    for (shade, name) in ["10.png", "2.JPG", "images/x/3.bmp", "4.tif", "5.webp", ".thumbs/6.png"].iter().enumerate() {
        folder.image(&format!("plain/{name}"), shade);
    }
    for (name, text) in [
        ("plain/10.TXT", "ten\r\n"),
        ("plain/2.gt.txt", ""),
        ("plain/labels/x/3.txt", "three"),
        ("plain/7.txt", "?"),
        ("apart/5.txt", "five"),
    ] {
        folder.write(name, text);
    }
    let report = folder.import("w.errata", &folder.request("plain")).await.unwrap();
    assert_eq!(report.format, SourceFormat::Images);
    assert_eq!(report.scheme, "general");
    assert!(has_notice(&report.notices, "no image", "7.txt"));
    folder
        .import("w.errata", &ImportRequest { labels: Some(folder.text_path("apart")), ..folder.request("plain") })
        .await
        .unwrap();

    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    assert_eq!(workspace.ids("").await, ["2", "4", "5", "10", "3"]);
    for (id, expected) in
        [("10", Some("ten\r\n")), ("2", Some("")), ("3", Some("three")), ("4", None), ("5", Some("five"))]
    {
        assert_eq!(workspace.label(id).await.as_deref(), expected, "{id}");
        let bytes = workspace.picture(id, false).await.unwrap().bytes;
        assert_eq!(image::load_from_memory(&bytes).unwrap().width(), 4);
    }
    assert!(workspace.picture("../plain/10.png", false).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn attributes_are_read_from_a_table_however_it_was_saved() {
    let tables = [
        "id\ttheme\tnote\ttheme\ns0\tdark\t=1\tdim",
        "id\ttheme\tnote\ns0\tdark|dim\t'=1\n",
        "Visual tags\r\n\r\nID;theme;note;\r\n;;;\r\ns0; dark | dim ;=1;\r\n",
        "theme,id,note\n\"dark|dim\",s0,=1",
    ];
    for table in tables {
        let folder = Folder::with_set(2);
        folder.write("set/tags.tsv", table);
        let attributes = folder.open("set").await.sample("s0").await.unwrap().attributes;
        assert_eq!(json!(attributes), json!({"note": "=1", "theme": "dark|dim"}), "{table}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stray_quote_does_not_swallow_the_rows_after_it() {
    let folder = Folder::with_set(2);
    folder.write("set/tags.tsv", "id\tsize\ns0\t\"5 inch\ns1\tsmall\n");
    let error = folder.import("w.errata", &folder.request("set")).await.unwrap_err().to_string();
    assert!(error.contains("tags.tsv:2"), "{error}");
    assert!(error.contains("quote"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_manifests_own_categories_and_statuses_are_imported() {
    let folder = Folder::with_set(9);
    folder.change_rows(FILES[0], |rows| {
        rows[0]["primary_category"] = "P10".into();
        rows[1]["review_status"] = "Approved".into();
    });
    let workspace = folder.open("set").await;
    let scheme = workspace.overview().await.unwrap().scheme;
    assert_eq!(scheme.id, "dev-ocr-v5");
    assert_eq!(scheme.categories[9].id, "P10");
    assert_eq!(scheme.categories[9].weight, 0.0);
    assert_eq!(workspace.sample("s1").await.unwrap().status, Status::Approved);
    let warning = workspace.scores(&Default::default(), &Job::default()).await.unwrap().shape_warning.unwrap();
    assert!(warning.en.contains("P01"), "{warning}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_single_file_brings_no_runs() {
    let folder = Folder::with_set(2);
    let report = folder.import("w.errata", &folder.request("set/test.jsonl")).await.unwrap();
    assert_eq!((report.labelled, report.runs.len()), (2, 0));
    let error = folder.import("w.errata", &folder.request(FILES[3].replace("/b/", "/a/").as_str())).await.unwrap_err();
    assert!(error.to_string().contains("as a run"), "{error}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unknown_status_is_named() {
    let folder = Folder::with_set(1);
    folder.change_rows(FILES[0], |rows| rows[0]["review_status"] = "驳回".into());
    assert!(has_notice(
        &folder.import("w.errata", &folder.request("set")).await.unwrap().notices,
        "unreviewed",
        "驳回"
    ));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_label_that_looks_like_utf_16_is_refused() {
    let folder = Folder::new();
    folder.image("plain/1.png", 0);
    folder.write("plain/1.txt", b"x\0=\0");
    assert!(folder.import("p.errata", &folder.request("plain")).await.unwrap_err().to_string().contains("UTF-16"));
}
