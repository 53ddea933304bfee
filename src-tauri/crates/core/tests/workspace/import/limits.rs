//! Input past a limit of docs/limits.md, which is refused with that limit's name.

use std::sync::Arc;

use errata_core::import::{ImportRequest, SourceFormat};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use crate::support::*;

async fn refusal(file: &str, format: SourceFormat, content: impl AsRef<[u8]>) -> String {
    let folder = Folder::new();
    folder.image("a.png", 0);
    folder.write(file, content);
    let request = ImportRequest { format: Some(format), ..folder.request(file) };
    let error = folder.import("w.errata", &request).await.unwrap_err().to_string();
    assert!(error.contains(file), "{error}");
    assert!(!folder.path("w.errata").exists(), "{error}");
    error
}

#[tokio::test(flavor = "multi_thread")]
async fn text_files_past_a_limit_are_refused() {
    use SourceFormat::{Labelme, PaddleLabel, PageXml, Table, V5};
    let record = |value: &str| format!(r#"{{"image": "a.png", "label": {value}}}"#);
    let numbers = format!("[{}0]", "0,".repeat(2_000_000));
    let long_line = "x".repeat(33 << 20);
    let cases = [
        ("line.jsonl", V5, long_line.clone(), "limit of 32 MB"),
        ("line.csv", Table, long_line, "limit of 32 MB"),
        ("label.jsonl", V5, record(&format!("\"{}\"", "字".repeat(1_000_001))), "limit of 1000000 characters"),
        ("deep.jsonl", V5, record(&("[".repeat(127) + &"]".repeat(127))), "127 deep"),
        ("values.json", V5, format!("[{}]", record(&numbers)), "2000000 values"),
        ("values.json", Labelme, record(&numbers), "2000000 values"),
        ("values.json", Table, format!(r#"{{"a.png": {numbers}}}"#), "2000000 values"),
        ("Label.txt", PaddleLabel, format!("a.png\t[{}]", record(&numbers)), "2000000 values"),
        ("wide.csv", Table, format!("image,label{}\na.png,x", ",c".repeat(5000)), "1000 columns"),
        ("name.csv", Table, format!("image,{}\na.png,x", "n".repeat(10_001)), "10000 characters"),
        ("name.jsonl", Table, record(&format!(r#"{{"{}": 1}}"#, "n".repeat(10_000))), "10000 characters"),
        ("deep.xml", PageXml, "<a>".repeat(9999) + &"</a>".repeat(9999), "64 deep"),
        ("tags.xml", PageXml, "<a>".repeat(2_000_001), "2000000 tags"),
    ];
    for (file, format, content, limit) in cases {
        let error = refusal(file, format, content).await;
        assert!(error.contains(limit), "{error}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn commas_in_a_text_are_no_values() {
    let folder = Folder::new();
    folder.image("a.png", 0);
    let commas = format!("\"{}", ",".repeat(999_000));
    folder.rows("set.jsonl", &[serde_json::json!({"image": "a.png", "label": "x", "kept": [commas, commas, commas]})]);
    assert_eq!(folder.import("w.errata", &folder.request("set.jsonl")).await.unwrap().samples, 1);
}

/// Parquet stores a repeated value once, so neither file is large.
#[tokio::test(flavor = "multi_thread")]
async fn parquet_that_unpacks_past_the_limit_is_refused() {
    for (rows, text_bytes) in [(400_000, 1), (9_000, 10_000)] {
        let schema = parse_message_type("message m { required binary image (UTF8); required binary note (UTF8); }");
        let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema.unwrap()), Arc::default()).unwrap();
        let mut group = file.next_row_group().unwrap();
        for value in ["a.png", &"x".repeat(text_bytes)] {
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<ByteArrayType>().write_batch(&vec![ByteArray::from(value); rows], None, None).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
        let error = refusal("t.parquet", SourceFormat::Parquet, file.into_inner().unwrap()).await;
        assert!(error.contains("200 times its size"), "{error}");
    }
}
