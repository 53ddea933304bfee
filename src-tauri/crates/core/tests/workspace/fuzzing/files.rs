//! Fuzzing of every imported format, and of schemes, patches and archives. Each round changes one file of a good set.

use std::path::PathBuf;

use errata_core::Job;
use errata_core::export::ExportFormat;
use errata_core::import::{ImportRequest, SourceFormat, preview};
use errata_core::team::{PatchRequest, ShareRequest};
use serde_json::json;

use super::{assert_not_a_storage_error, fuzz};
use crate::support::exports::{request, write};
use crate::support::*;

const PAGE_XML: &str = r#"<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Page imageFilename="a.png" imageWidth="200" imageHeight="100"><ReadingOrder><OrderedGroup>
<RegionRefIndexed index="1" regionRef="t"/><RegionRefIndexed index="0" regionRef="r"/></OrderedGroup></ReadingOrder>
<TextRegion id="r" type="heading" orientation="90" custom="structure {type:heading;}"><Coords points="1,1 90,1 90,20"/>
<TextLine><Word><TextEquiv index="0"><Unicode>字 &amp; a</Unicode></TextEquiv></Word></TextLine></TextRegion>
<TableRegion id="t"><Coords points="1,30 90,30 90,90 1,90"/><TableCell row="0" col="0" rowSpan="1" colSpan="2">
<TextEquiv><Unicode>x</Unicode></TextEquiv></TableCell><TableCell row="1" col="1"/></TableRegion></Page></PcGts>"#;
const ALTO: &str = r#"<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>
<MeasurementUnit>mm10</MeasurementUnit><sourceImageInformation><fileName>a.png</fileName></sourceImageInformation>
</Description><Tags><OtherTag ID="h" LABEL="title"/></Tags><Layout><Page WIDTH="400" HEIGHT="200"><PrintSpace>
<TextBlock ID="b" TAGREFS="h" HPOS="4" VPOS="4" WIDTH="90" HEIGHT="40" ROTATION="180"><Shape><Polygon POINTS="4 4 94 4 94 44"/></Shape>
<TextLine><String CONTENT="a"/><SP/><String CONTENT="字"/><HYP CONTENT="-"/></TextLine></TextBlock></PrintSpace></Page></Layout></alto>"#;

/// `pages/` has one page, and a run in each of a parser's forms.
fn write_pages(folder: &Folder) {
    let block = |order: u32, class: &str, key: &str, content: &str| {
        let [top, bottom] = [order * 20, order * 20 + 15];
        json!({"anno_id": order, "order": order, "category_type": class, "poly": [5, top, 150, top, 150, bottom, 5, bottom], key: content, "ignore": false, "attribute": {"text_rotate": "normal"}})
    };
    let blocks = [
        block(1, "text_block", "text", "一 two"),
        block(2, "equation_isolated", "latex", "$$x^2$$"),
        block(3, "table", "html", "<table><tr><td>1</td></tr></table>"),
    ];
    let relation = json!({"source_anno_id": 1, "target_anno_id": 2, "relation_type": "truncated"});
    let info =
        json!({"image_path": "a.png", "width": 200, "height": 100, "page_no": 1, "page_attribute": {"language": "en"}});
    let page = json!([{"layout_dets": blocks, "page_info": info, "extra": {"relation": [relation]}}]);
    let span = json!({"type": "text", "bbox": [5, 20, 150, 35], "angle": 0, "lines": [{"spans": [{"content": "一"}]}]});
    folder.scan("pages/images/a.png", 0);
    folder.write("pages/pages.json", page.to_string());
    folder.write("pages/runs/r/a.md", "一 too\n\n$$x^3$$\n");
    folder.write("pages/runs/r/a.txt", "<box:20 200 750 350><label:text><up>\n");
    folder.write("pages/runs/m/a.md", "一\n");
    folder.write(
        "pages/runs/m/a_middle.json",
        json!({"pdf_info": [{"page_size": [200, 100], "para_blocks": [span]}]}).to_string(),
    );
}

/// A good source in each format, some in several spellings.
async fn sources(folder: &Folder) -> Vec<ImportRequest> {
    let mut sources = Vec::new();
    let mut add = |path: &str, format| sources.push(ImportRequest { format: Some(format), ..folder.request(path) });
    write_pages(folder);
    folder.write("set/tags.tsv", "id\ttheme\ns0\t\"dark\"\ns1\t浅色\n");
    add("set", SourceFormat::V5);
    add("pages", SourceFormat::Omnidocbench);
    let set = folder.open("set").await;
    let pages = folder.open("pages").await;
    set.set(json!({"sample": "s0", "label": "one line"})).await;
    set.set(json!({"sample": "s1", "run": "a", "dimension_scores": {SYMBOLS: 3}, "note": "n"})).await;
    for choice in ExportFormat::choices() {
        let ExportFormat::Source(format) = choice.format else { continue };
        let has_regions = choice.needs_pages || format == SourceFormat::LabelStudio;
        let name = format!("{}-export", format.name());
        write(if has_regions { &pages } else { &set }, request(folder, &name, format)).await.unwrap();
        folder.remove(&format!("{name}/export.json"));
        add(&name, format);
    }
    let tokens = |tokens: &[&str]| json!({"tokens": tokens, "bbox": [1, 2, 30, 40]});
    let structure = tokens(&["<tr>", "<td", " colspan=\"2\"", ">", "</td>", "</tr>"]);
    let table =
        json!({"filename": "a.png", "html": {"structure": structure, "cells": [tokens(&["<b>", "字", "</b>"])]}});
    for (file, format, content) in [
        ("a.xml", SourceFormat::PageXml, PAGE_XML),
        ("a.xml", SourceFormat::Alto, ALTO),
        ("a.txt", SourceFormat::Images, "a label\r\n"),
        ("t.jsonl", SourceFormat::Pubtabnet, &table.to_string()),
        ("t.csv", SourceFormat::Table, "Title;\r\nimage;label;split\r\na.png;\"字 \"\"x\"\"\ny\";train\r\n"),
        ("t.json", SourceFormat::Table, r#"{"a.png": {"label": "字", "meta": {"n": 1}}}"#),
    ] {
        let name = format!("{}-{file}", format.name());
        folder.scan(&format!("{name}/a.png"), 1);
        folder.write(&format!("{name}/{file}"), content);
        add(&if format == SourceFormat::Table { format!("{name}/{file}") } else { name }, format);
    }
    sources
}

#[tokio::test(flavor = "multi_thread")]
async fn imports() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let mut places: Vec<(ImportRequest, PathBuf)> = Vec::new();
    let mut seeds = Vec::new();
    for source in sources(&folder).await {
        assert!(preview(None, &source, &job).await.unwrap().samples > 0, "{}", source.path);
        let files = walkdir::WalkDir::new(&source.path).sort_by_file_name().into_iter().flatten();
        for file in files.map(walkdir::DirEntry::into_path).filter(|file| file.is_file()) {
            if file.extension().is_none_or(|ending| ending != "png" && ending != "jpg") {
                seeds.push(std::fs::read(&file).unwrap());
                places.push((source.clone(), file));
            }
        }
    }
    let mut round = 0;
    fuzz("imports", 150, &seeds, async |seed, input| {
        let (source, file) = &places[seed];
        places.iter().zip(&seeds).for_each(|((_, file), good)| std::fs::write(file, good).unwrap());
        std::fs::write(file, input).unwrap();
        round += 1;
        let format = source.format.filter(|format| round % 3 > 0 || *format == SourceFormat::Table);
        let source = ImportRequest { format, skip_invalid: round % 2 == 0, ..source.clone() };
        match preview(None, &source, &job).await {
            Ok(_) if round % 7 == 0 => import_and_export(&source).await,
            Ok(_) => {}
            Err(error) => assert_not_a_storage_error(error),
        }
    })
    .await;
}

async fn import_and_export(source: &ImportRequest) {
    let folder = Folder::new();
    if let Err(error) = folder.import("w.errata", source).await {
        return assert_not_a_storage_error(error);
    }
    let workspace = TestWorkspace::open(&folder.path("w.errata")).await;
    for id in workspace.ids("").await.iter().take(3) {
        workspace.sample(id).await.unwrap();
    }
    workspace.figures().await;
    let has_export = ExportFormat::choices().iter().any(|choice| Some(choice.format) == source.format.map(Into::into));
    let format = match source.format {
        Some(format) if has_export => format,
        _ => SourceFormat::V5,
    };
    if let Err(error) = write(&workspace, request(&folder, "out", format)).await {
        assert_not_a_storage_error(error);
    }
    workspace.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn schemes() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let good = workspace.scheme_toml().await.unwrap();
    fuzz("schemes", 20, &[good], async |_, input| {
        folder.write("scheme.toml", input);
        match workspace.set_scheme("a", &folder.text_path("scheme.toml"), &Job::default()).await {
            Ok(()) => drop(workspace.figures().await),
            Err(error) => assert_not_a_storage_error(error),
        }
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn patches_and_archives() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "label": "字", "status": "approved"})).await;
    let patch = PatchRequest { path: folder.text_path("p.jsonl"), ..PatchRequest::default() };
    workspace.write_patch(&patch, &job).await.unwrap();
    let shares: ShareRequest =
        serde_json::from_value(json!({"folder": folder.path("shares"), "names": ["b"], "with_images": true})).unwrap();
    let files = [patch.path, workspace.cut_shares("a", &shares, &job).await.unwrap().shares.remove(0).path];
    fuzz("merges", 40, &files.each_ref().map(|file| std::fs::read(file).unwrap()), async |seed, input| {
        std::fs::write(&files[seed], input).unwrap();
        let _ = workspace.merge(files[seed].as_ref(), &job).await;
    })
    .await;
    assert_eq!(workspace.label("s1").await.unwrap(), "字");
}
