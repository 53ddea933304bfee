//! Labels in a workbook.

use errata_core::export::{ExportFormat, ExportRequest};
use errata_core::import::{ImportRequest, TableMapping};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};
use serde_json::json;

use crate::support::exports::write;
use crate::support::found::{labels, set_of};
use crate::support::{Folder, has_notice};

/// A set whose workbook has a cover sheet, and on the next a title, a header in its second column,
/// and then a row for each of three images.
fn with_workbook(fill: impl FnOnce(&mut Worksheet)) -> Folder {
    let folder = set_of(&["1.png", "2.png", "3.png"], &[]);
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write_column(0, 0, ["Receipts", "Do not share"]).unwrap();
    let sheet = workbook.add_worksheet().set_name("标注").unwrap();
    sheet.write(0, 0, "Checked in May").unwrap().write_row(2, 1, ["图片", "文本"]).unwrap();
    fill(sheet.write_column(3, 1, ["1.png", "2.png", "3.png"]).unwrap());
    workbook
        .add_worksheet()
        .set_name("Old")
        .unwrap()
        .write_row_matrix(0, 0, [["image", "text"], ["1.png", "old"]])
        .unwrap();
    workbook.save(folder.path("set/labels.xlsx")).unwrap();
    folder
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sheet_is_read_and_gets_its_corrections_back() {
    let folder = with_workbook(|sheet| _ = sheet.write(3, 2, " secret\nline").unwrap().write(4, 2, 12).unwrap());
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, [" secret\nline", "12", "(none)"]);
    assert!(has_notice(&report.notices, "Only the sheet `标注`", "Old"));
    let table = TableMapping { rows_at: Some("old".into()), ..TableMapping::default() };
    let (other, _) = folder.import_new(ImportRequest { table, ..folder.request("set/labels.xlsx") }).await;
    assert_eq!(labels(&other).await, ["old"]);

    let corrected = ["=1 < 2 & _x000D_\r\n", "12", "007"];
    workspace.set(json!({"sample": "1", "label": corrected[0]})).await;
    workspace.set(json!({"sample": "3", "label": corrected[2]})).await;
    let request =
        ExportRequest { folder: folder.text_path("out"), format: ExportFormat::SourceCopy, ..Default::default() };
    write(&workspace, request).await.unwrap();
    assert_eq!(labels(&folder.open("out").await).await, corrected);
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path("out/labels.xlsx")).unwrap()).unwrap();
    let strings = std::io::read_to_string(archive.by_name("xl/sharedStrings.xml").unwrap()).unwrap();
    assert!(strings.contains("old") && !strings.contains("secret"), "{strings}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cell_that_the_spreadsheet_has_converted_is_no_label() {
    let folder = with_workbook(|sheet| {
        let format = |code| Format::new().set_num_format(code);
        sheet.write_with_format(3, 2, ExcelDateTime::from_ymd(2024, 1, 2).unwrap(), &format("m-d")).unwrap();
        sheet.write_with_format(4, 2, 7, &format("000")).unwrap().write(5, 2, 1.101e17).unwrap();
    });
    assert!(folder.import_error("set").await.contains("labels.xlsx:4: the cell under `文本` is stored as a date"));
    let (workspace, _) = folder.import_new(ImportRequest { skip_invalid: true, ..folder.request("set") }).await;
    assert_eq!(labels(&workspace).await, ["(none)"; 3]);

    folder.write("set/labels.xlsx", "PK no workbook");
    assert!(folder.import_error("set/labels.xlsx").await.contains("not a readable workbook"));
}
