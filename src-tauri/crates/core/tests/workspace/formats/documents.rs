//! PDFs, and TIFF files with several pages.

use errata_core::Job;
use errata_core::export::{ExportRequest, SplitRatios};
use errata_core::import::{ImportRequest, SourceFormat};
use serde_json::json;

use crate::support::exports::{request, write};
use crate::support::found::{labels, pdf_of, roles_in, set_of};
use crate::support::{Folder, has_notice};

#[tokio::test(flavor = "multi_thread")]
async fn each_page_is_a_sample_that_knows_its_document_and_the_text_layer_is_a_run() {
    let folder =
        set_of(&[], &[("report.pdf", &pdf_of(&["First page", "Second", ""])), ("memo.PDF", &pdf_of(&["Memo"]))]);
    let asked = ImportRequest { dpi: Some(144), text_layer: Some(true), ..folder.request("set") };
    let (workspace, report) = folder.import_new(asked).await;
    assert_eq!(workspace.ids("").await, ["memo", "report_p1", "report_p2", "report_p3"]);
    assert_eq!((&*report.scheme, report.plan[0].count), ("document", Some(4)));
    let page = workspace.sample("report_p2").await.unwrap();
    assert_eq!((page.image.width, page.image.height), (400, 200));
    assert_eq!(["source_document", "source_page"].map(|name| &page.attributes[name]), ["report.pdf", "2"]);
    assert_eq!(workspace.prediction_of("report_p1", "text layer").await, "First page");
    assert!(has_notice(&report.notices, "no text layer", "report.pdf:3"));

    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0, "the resolution is remembered");
    let finer = ImportRequest { dpi: Some(300), ..folder.request("set") };
    let refusal = workspace.import("a", &finer, &Job::default()).await.unwrap_err();
    assert!(refusal.to_string().contains("drawn at 144 dpi"), "{refusal}");
    folder.write("set/report.pdf", pdf_of(&["First page", "Second", "", "Added"]));
    assert_eq!(workspace.reimport(&folder, "set").await.new_samples, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_page_that_is_now_drawn_with_other_pixels_is_the_same_sample() {
    let folder = set_of(&[], &[("memo.pdf", &pdf_of(&["Memo"]))]);
    let workspace = folder.open("set").await;
    let drawn = folder.files("set.images").into_keys().next().unwrap();
    folder.scan(&format!("set.images/{}", drawn.display()), 7);
    workspace.accept_images("a", &["memo".into()], &Job::default()).await.unwrap();
    workspace.set(json!({"sample": "memo", "status": "rework"})).await;
    assert_eq!(workspace.reimport(&folder, "set").await.changes, 0);
    assert_eq!(workspace.ids("").await, ["memo"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_document_stays_in_one_split() {
    let folder = Folder::new();
    let texts = [["iiii", "WWWWWWW", "   -", "Q  7"], ["MM  MM", ". . .", "gggg", "       X"]];
    for (name, pages) in ["a", "b"].iter().zip(texts) {
        folder.write(&format!("set/{name}.pdf"), pdf_of(&pages));
        (1..).zip(pages).for_each(|(number, text)| folder.write(&format!("set/gt/{name}_p{number}.txt"), text));
    }
    let workspace = folder.open("set").await;
    for seed in 0..4 {
        let shares = Some(SplitRatios { train: 1.0, validation: 1.0, test: 1.0 });
        let asked = ExportRequest { shares, seed, ..request(&folder, &format!("out{seed}"), SourceFormat::Messages) };
        let report = write(&workspace, asked).await.unwrap();
        assert!(report.written == 8 && report.splits.values().all(|rows| rows % 4 == 0), "{:?}", report.splits);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_paper_beside_labelled_scans_is_no_sample() {
    let folder = set_of(&["1.png", "2.png"], &[("1.txt", "one"), ("paper.pdf", &pdf_of(&["Abstract"]))]);
    let (_, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(roles_in(&report.plan), ["Images ./", "Labels *.txt", "Unused *.pdf"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_document_that_cannot_be_drawn_is_refused_with_its_cause() {
    let locked = format!("/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{0}>/U<{0}>>>/ID[<00><00>]/Root", "ab".repeat(32));
    for (pdf, cause) in [
        ("<html>Not found</html>".to_owned(), "damaged, or is no PDF"),
        (pdf_of(&["a"]).replace("/Root", &locked), "needs a password"),
        (pdf_of(&["a"]).replace("200 100", "14000 14000"), "200 megapixels"),
    ] {
        let folder = set_of(&[], &[("bad.pdf", &pdf), ("good.pdf", &pdf_of(&["fine"]))]);
        let refusal = folder.import_error("set").await;
        assert!(refusal.contains("bad.pdf") && refusal.contains(cause), "{refusal}");
        let (workspace, _) = folder.import_new(ImportRequest { skip_invalid: true, ..folder.request("set") }).await;
        assert_eq!(workspace.ids("").await, ["good"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tiff_is_split_into_pages_unless_it_has_one_label() {
    let folder = set_of(&["one.tif"], &[]);
    let file = std::fs::File::create(folder.path("set/two.tif")).unwrap();
    let mut pages = tiff::encoder::TiffEncoder::new(file).unwrap();
    for width in [1, 2] {
        pages.write_image::<tiff::encoder::colortype::Gray8>(width, 1, &[7, 9][..width as usize]).unwrap();
    }
    let (workspace, _) = folder.import_new(folder.request("set")).await;
    assert_eq!(workspace.ids("").await, ["one", "two_p1", "two_p2"]);
    assert_eq!(workspace.sample("two_p2").await.unwrap().image.width, 2);

    folder.write("set/two.txt", "both pages");
    let (workspace, report) = folder.import_new(folder.request("set")).await;
    assert_eq!(labels(&workspace).await, ["(none)", "both pages"]);
    assert!(has_notice(&report.notices, "several pages", "two.tif"));
}

#[tokio::test(flavor = "multi_thread")]
async fn labels_that_count_pages_from_zero_find_their_own_pages() {
    let texts = [("doc.pdf", &*pdf_of(&["One", "Two"])), ("gt/doc_p0.txt", "One"), ("gt/doc_p1.txt", "Two")];
    let folder = set_of(&[], &texts);
    assert_eq!(labels(&folder.open("set").await).await, ["One", "Two"]);
}
