//! Files that are not in UTF-8.

use errata_core::import::ImportRequest;

use crate::support::found::{labels, set_of};
use crate::support::has_notice;

/// 小说 in GBK, which is valid UTF-8 too, and 中文, which is not.
const NOVEL: &[u8] = b"\xd0\xa1\xcb\xb5";
const CHINESE: &[u8] = b"\xd6\xd0\xce\xc4";

#[tokio::test(flavor = "multi_thread")]
async fn labels_are_read_in_the_encoding_that_is_named_and_never_in_another() {
    let folder = set_of(&["a.png", "b.png", "c.png"], &[("c.txt", "\u{feff}有标记")]);
    folder.write("set/a.txt", NOVEL);
    folder.write("set/b.txt", CHINESE);
    let in_encoding = |name: &str| ImportRequest { encoding: Some(name.into()), ..folder.request("set") };
    assert!(folder.import_error("set").await.contains("GBK"));
    let (workspace, _) = folder.import_new(in_encoding("GB2312")).await;
    assert_eq!(labels(&workspace).await, ["小说", "中文", "有标记"]);
    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0, "the encoding is remembered");

    folder.write("set/c.txt", "plain");
    let (workspace, _) = folder.import_new(ImportRequest { skip_invalid: true, ..folder.request("set") }).await;
    assert_eq!(labels(&workspace).await, ["(none)", "(none)", "plain"]);
    folder.write("set/b.txt", b"\xd6");
    let torn = folder.import("w.errata", &in_encoding("gbk")).await.unwrap_err();
    assert!(torn.to_string().contains("b.txt:1: the text is not in GBK"), "{torn}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_beside_the_labels_never_stops_them() {
    let folder = set_of(&["a.png"], &[("a.txt", "one")]);
    folder.write("set/tags.tsv", [b"id\ttopic\na\t", CHINESE].concat());
    folder.write("set/notes.csv", [b"image,topic\na.png,", CHINESE].concat());
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["one"]);
    assert!(
        ["tags.tsv", "notes.csv"].iter().all(|file| has_notice(&report.notices, "could not be read", file)),
        "{report:?}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn xml_is_read_in_the_encoding_that_it_declares() {
    for (declared, written, expected) in
        [("GBK", CHINESE, "中文"), ("ISO-8859-1", b"f\xfcr", "für"), ("ISO-8859-1", "für".as_bytes(), "für")]
    {
        let folder = set_of(&["a.png"], &[]);
        let start =
            format!("<?xml version='1.0' encoding='{declared}'?><alto><Page><TextBlock><TextLine><String CONTENT='");
        folder.write("set/a.xml", [start.as_bytes(), written, b"'/></TextLine></TextBlock></Page></alto>"].concat());
        assert_eq!(labels(&folder.open("set").await).await, [expected]);
    }
}
