//! Hugging Face's imagefolder and Parquet.

use std::sync::Arc;

use errata_core::export::{ExportReport, ExportRequest, Pairs};
use errata_core::import::SourceFormat;
use errata_core::{Job, Kind};
use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::file::writer::SerializedFileWriter;
use serde_json::{Value, json};

use crate::support::{Folder, TestWorkspace, has_notice, label};

pub fn request(folder: &Folder, format: SourceFormat) -> ExportRequest {
    ExportRequest { folder: folder.text_path("out"), format: format.into(), ..ExportRequest::default() }
}

pub async fn export(workspace: &TestWorkspace, request: ExportRequest) -> ExportReport {
    workspace.export(&request, &Job::default()).await.unwrap()
}

pub fn skipped_for(report: &ExportReport, words: &str) -> Vec<String> {
    let reasons = report.left_out.iter().filter(|left_out| left_out.reason.en.contains(words));
    reasons.flat_map(|left_out| &left_out.rows).map(|row| row.id.clone()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_imagefolder_gives_its_splits_and_says_which_column_it_read() {
    let folder = Folder::new();
    let images = ["hub/train/a.png", "hub/val/images/b.png", "hub/test/c.png", "hub/test/unlisted.png"];
    images.iter().enumerate().for_each(|(shade, image)| folder.image(image, shade));
    folder.rows("hub/train/metadata.jsonl", &[json!({"file_name": "a.png", "label": 3, "text": " a\t\r\n"})]);
    folder.rows("hub/val/metadata.jsonl", &[json!({"file_name": "images\\b.png", "words": ["one two", "三"]})]);
    folder.rows("hub/test/metadata.jsonl", &[json!({"file_name": "c.png", "reading": "c"})]);
    let report = folder.import("hub.errata", &folder.request("hub")).await.unwrap();
    assert_eq!(report.format, SourceFormat::Imagefolder);
    assert_eq!(report.samples, 3);
    assert_eq!(report.labelled, 2);
    assert!(has_notice(&report.notices, "from `text`, not from `label`", "metadata.jsonl:1"));
    assert!(has_notice(&report.notices, "the list in `words`", "val"));
    assert!(has_notice(&report.notices, "no file names", "unlisted.png"));
    assert!(has_notice(&report.notices, "no column of labels", "reading"));

    let workspace = TestWorkspace::open(&folder.path("hub.errata")).await;
    assert_eq!([workspace.label("a").await.unwrap(), workspace.label("b").await.unwrap()], [" a\t\r\n", "one two\n三"]);
    assert_eq!(workspace.ids("attribute.split:validation").await, ["b"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn metadata_csv_is_read_as_spreadsheets_save_it() {
    let spellings = [
        "file_name,text\na.png,\" 007, \"\"x\"\"\ny\"\n",
        "\u{feff}Receipts;\r\n\r\nFile Name;Text\r\n;\r\na.png;\" 007, \"\"x\"\"\ny\"\r\n",
    ];
    for csv in spellings {
        let folder = Folder::new();
        folder.image("hub/a.png", 0);
        folder.write("hub/metadata.csv", csv);
        assert_eq!(folder.open("hub").await.label("a").await.unwrap(), " 007, \"x\"\ny", "{csv}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_column_of_an_imagefolder_has_one_type_in_every_split() {
    let folder = Folder::new();
    folder.image("hub/test_1.png", 0);
    folder.image("hub/b.png", 1);
    let rows = [
        json!({"file_name": "test_1.png", "text": "a", "split": "train", "checked": true, "score": 1, "only": [1]}),
        json!({"file_name": "b.png", "text": "2024-05-01", "split": "test", "checked": false, "score": "high"}),
    ];
    folder.rows("hub/metadata.jsonl", &rows);
    let workspace = folder.open("hub").await;
    workspace.set(json!({"sample": "b", "attributes": {"scan_file_name": "x"}})).await;
    let report = export(&workspace, request(&folder, SourceFormat::Imagefolder)).await;
    assert!(has_notice(&report.notices, "looks like a date", "b"));

    let [train, test] =
        ["train", "test"].map(|split| folder.read_rows(&format!("out/{split}/metadata.jsonl")).remove(0));
    let types = |row: &Value| -> Vec<_> {
        row.as_object().unwrap().iter().map(|(key, value)| (key.clone(), std::mem::discriminant(value))).collect()
    };
    assert_eq!(types(&train), types(&test));
    assert_eq!([&train["file_name"], &train["checked"]], [&json!("images/test_1.png"), &json!(true)]);
    assert_eq!(train["other_fields"], r#"{"score":1,"only":[1]}"#);
    assert_eq!(train["attributes"], json!({"scan_file_name_": ""}));

    let back = folder.open("out").await;
    assert_eq!(back.ids("attribute.scan_file_name:x attribute.split:test").await, ["b"]);
    assert_eq!(back.ids("attribute.split:train").await, ["test_1"]);
    back.export_to(&folder, "v5").await.unwrap();
    assert!(folder.read("v5/manifest.jsonl").contains(r#""only":[1]"#));
}

#[tokio::test(flavor = "multi_thread")]
async fn pairs_come_back_as_a_label_and_a_run() {
    for format in [SourceFormat::Imagefolder, SourceFormat::Parquet, SourceFormat::Messages] {
        let folder = Folder::with_set(3);
        let pairs = Some(Pairs { run: Some("b".into()) });
        let report = export(&folder.open("set").await, ExportRequest { pairs, ..request(&folder, format) }).await;
        assert_eq!(report.written, 2);
        let back = folder.open("out").await;
        assert_eq!(back.label("s2").await, Some(label(2)));
        assert_eq!(back.result("s2", "rejected").await.prediction.unwrap(), "def f2(): 返回");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn parquet_is_written_in_row_groups_with_its_features() {
    let folder = Folder::with_set(101);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s100", "kind": "code", "attributes": {"theme": "dark"}})).await;
    export(&workspace, request(&folder, SourceFormat::Parquet)).await;
    let file = SerializedFileReader::try_from(folder.path("out/data/train-00000.parquet").as_path()).unwrap();
    assert_eq!(file.metadata().row_groups().iter().map(|group| group.num_rows()).collect::<Vec<_>>(), [100, 1]);
    let metadata_entry = file.metadata().file_metadata().key_value_metadata().unwrap()[0].value.clone().unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&metadata_entry).unwrap()["info"]["features"]["image"],
        json!({"_type": "Image"})
    );

    let back = folder.open("out").await;
    assert_eq!(back.ids("attribute.theme:dark").await, ["s100"]);
    assert_eq!(back.sample("s100").await.unwrap().kind, Kind::Code);
    assert_eq!(
        back.picture("s100", false).await.unwrap().bytes,
        std::fs::read(folder.path("set/images/s100.png")).unwrap()
    );
}

/// One row: an image with no path in `scan`, and the number of a class in `label`.
fn parquet_with_a_class_label(image: Vec<u8>, compression: Compression) -> Vec<u8> {
    let schema = "message m { required group scan { required binary bytes; } required int64 label; }";
    let features = json!({"scan": {"_type": "Image"}, "label": {"_type": "ClassLabel", "names": ["甲", "乙"]}});
    let metadata_entry = KeyValue::new("huggingface".into(), json!({"info": {"features": features}}).to_string());
    let properties =
        WriterProperties::builder().set_compression(compression).set_key_value_metadata(Some(vec![metadata_entry]));
    let schema = Arc::new(parquet::schema::parser::parse_message_type(schema).unwrap());
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build())).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<ByteArrayType>().write_batch(&[ByteArray::from(image)], None, None).unwrap();
    column.close().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<Int64Type>().write_batch(&[1], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    file.into_inner().unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn parquet_is_read_in_each_compression() {
    let folder = Folder::new();
    folder.image("a.png", 0);
    let image = std::fs::read(folder.path("a.png")).unwrap();
    let compressions =
        [Compression::SNAPPY, Compression::ZSTD(Default::default()), Compression::GZIP(Default::default())];
    for (shard, compression) in compressions.into_iter().enumerate() {
        folder.write(&format!("hub/data/dev-{shard}.parquet"), parquet_with_a_class_label(image.clone(), compression));
    }
    let workspace = folder.open("hub").await;
    assert_eq!(workspace.ids("attribute.split:validation").await, ["dev-0-1", "dev-1-1", "dev-2-1"]);
    assert_eq!(workspace.label("dev-1-1").await.unwrap(), "乙");
}

#[tokio::test(flavor = "multi_thread")]
async fn unreadable_parquet_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.image("a.png", 0);
    let image = std::fs::read(folder.path("a.png")).unwrap();
    let whole = parquet_with_a_class_label(image, Compression::SNAPPY);
    let mut damaged = whole.clone();
    damaged[4..40].fill(0xff);
    let pointer = b"version https://git-lfs.github.com/spec/v1\n";
    for (bytes, cause) in
        [(&whole[..60], "not a readable"), (&damaged[..], "not a readable"), (&pointer[..], "Git LFS")]
    {
        folder.write("bad.parquet", bytes);
        let message = folder.import_error("bad.parquet").await;
        assert!(message.contains("bad.parquet"), "{message}");
        assert!(message.contains(cause), "{message}");
    }
}
