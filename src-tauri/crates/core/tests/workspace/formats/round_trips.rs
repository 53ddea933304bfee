//! Round trips: each format that is written and read gives a label back byte for byte, or says that it skipped the row.

use std::collections::BTreeSet;

use errata_core::Job;
use errata_core::export::{ExportRequest, Purpose};
use errata_core::import::SourceFormat::{self, *};
use serde_json::json;

use crate::support::*;

const LABELS: [(&str, &str); 15] = [
    ("plain", "x = 1"),
    ("tab", "a\tb"),
    ("crlf", "a\r\nb"),
    ("spaces", "  a  b "),
    ("newline", "a\n"),
    ("empty", ""),
    ("true", "true"),
    ("keywords", "if (p == null) return true || false;"),
    ("tag", "<image> is an element"),
    ("hashes", "###"),
    ("quotes", r#""a" 'b', c"#),
    ("backslashes", r"C:\new\table \u0074 \\"),
    ("separator", "a\u{2028}b"),
    ("chinese", "总数＝零，“好”"),
    ("decomposed", "e\u{301} 007"),
];

/// Each with the labels that it skips.
const FORMATS: [(SourceFormat, &[&str]); 9] = [
    (Imagefolder, &[]),
    (Parquet, &[]),
    (Messages, &["tag"]),
    (Erniekit, &[]),
    (PaddleRec, &["tab", "crlf"]),
    (Tesstrain, &["tab", "crlf", "spaces", "empty", "separator"]),
    (PaddleLabel, &["hashes"]),
    (LabelStudio, &[]),
    (Labelme, &[]),
];
/// These have room for an image, its text and its split alone.
const TEXT_ONLY: [SourceFormat; 3] = [PaddleRec, Tesstrain, PaddleLabel];

#[test]
fn every_format_that_is_written_is_tried() {
    let choices = crate::support::exports::formats_of_the_set().filter(|choice| choice.purpose != Purpose::Benchmark);
    let untried = choices.filter(|choice| !FORMATS.iter().any(|(format, _)| choice.format == (*format).into()));
    assert_eq!(untried.map(|choice| choice.format).collect::<Vec<_>>(), []);
}

#[tokio::test(flavor = "multi_thread")]
async fn labels_and_what_is_known_of_them_come_back() {
    let folder = Folder::new();
    let listed = LABELS.iter().enumerate().map(|(number, (id, label))| {
        folder.image(&format!("set/images/{number}.png"), number);
        json!({"id": id, "image": format!("images/{number}.png"), "label": label, "category": "P02", "difficulty": "hard", "kind": "code"})
    });
    folder.rows("set/manifest.jsonl", &listed.collect::<Vec<_>>());
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "plain", "attributes": {"theme": "深色", "split": "test"}})).await;

    let mut faults = Vec::new();
    for (format, expected) in FORMATS {
        let name = format!("{format:?}");
        let request = ExportRequest { folder: folder.text_path(&name), format: format.into(), ..Default::default() };
        let planned = workspace.preview_export(&request, &Job::default()).await.unwrap();
        assert!(!folder.path(&name).exists(), "{name}");
        let report = workspace.export(&request, &Job::default()).await.unwrap();
        assert_eq!(json!(planned), json!(report), "{name}");
        assert_eq!((report.total, report.written + report.skipped), (LABELS.len(), LABELS.len()), "{name}");
        let skipped: BTreeSet<&str> = report.left_out.iter().flat_map(|it| &it.rows).map(|row| &*row.id).collect();
        if skipped != expected.iter().copied().collect() {
            faults.push(format!("{name} skipped {skipped:?}"));
        }

        let back = folder.open(&name).await;
        assert_eq!(back.ids("").await.len(), report.written, "{name}");
        for (id, label) in LABELS.iter().filter(|(id, _)| !skipped.contains(id)) {
            let found = back.label(id).await;
            let is_of_lines = [PaddleRec, Tesstrain].contains(&format);
            let label = if is_of_lines { label.trim_end_matches('\n') } else { label };
            if found.as_deref() != Some(label) {
                faults.push(format!("{name} gave {found:?} for {label:?}"));
            }
        }
        if !TEXT_ONLY.contains(&format) {
            let known = back.ids("category:P02 difficulty:hard attribute.theme:深色 attribute.split:test").await;
            let kind = json!(back.sample("plain").await.unwrap())["kind"].clone();
            assert_eq!((known, kind), (vec!["plain".to_owned()], json!("code")), "{name}");
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
