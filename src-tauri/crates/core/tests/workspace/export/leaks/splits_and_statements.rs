//! The samples and files that an export leaves out by name or by split.

use super::*;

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
