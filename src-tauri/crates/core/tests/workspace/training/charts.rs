//! Sets of synthetic charts.

use errata_core::training::{ChartKind, ChartLanguage, ChartRecipe, ChartsRequest, GeneratedSetReport, write_charts};
use errata_core::{ErrorCode, Job, Kind, Result};
use sha2::{Digest, Sha256};

use crate::support::*;

fn recipe(count: u32) -> ChartRecipe {
    ChartRecipe { kinds: vec![ChartKind::Pie, ChartKind::Line], language: ChartLanguage::Zh, count, seed: 3 }
}

async fn write(folder: &Folder, name: &str, count: u32, job: &Job) -> Result<GeneratedSetReport> {
    let request = ChartsRequest { recipe: recipe(count), folder: folder.text_path(name), overwrite: false };
    write_charts(None, &request, job).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_set_is_repeatable_and_imports_as_its_preview_says() {
    let folder = Folder::new();
    for name in ["set", "again"] {
        assert_eq!(write(&folder, name, 2, &Job::default()).await.unwrap().samples, 4);
    }
    assert!(folder.files("set/images").into_values().eq(folder.files("again/images").into_values()));
    assert_eq!(folder.read("set/metadata.jsonl"), folder.read("again/metadata.jsonl"));

    let workspace = folder.open("set").await;
    let previews = recipe(2).previews().unwrap();
    assert_eq!(previews.iter().map(|preview| preview.kind).collect::<Vec<_>>(), [ChartKind::Line, ChartKind::Pie]);
    for preview in &previews {
        for (own, twin) in [(&preview.full, &preview.masked), (&preview.masked, &preview.full)] {
            let sample = workspace.sample(&own.id).await.unwrap();
            let twin_file = std::fs::read(folder.path(&format!("set/images/{}.png", twin.id))).unwrap();
            assert_eq!((sample.kind, sample.label.as_ref()), (Kind::Chart, Some(&own.label)));
            assert_eq!(sample.attributes["source_id"], twin.id);
            assert_eq!(sample.attributes["source_sha256"], hex::encode(Sha256::digest(twin_file)));
        }
    }
    assert_eq!(previews[1].masked.label, "<fcel><fcel><nl>".repeat(previews[1].table.len()));
    assert_eq!(workspace.ids("attribute.chart_text:masked attribute.chart_kind:pie").await, ["zh-3-00002-pie-masked"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_or_cancelled_set_writes_nothing() {
    let folder = Folder::new();
    let job = Job::default();
    for count in [0, 100_001] {
        assert!(write(&folder, "set", count, &job).await.unwrap_err().to_string().contains("from 1 to 100000"));
    }
    folder.write("notes/mine.txt", "kept");
    assert_eq!(write(&folder, "notes", 1, &job).await.unwrap_err().code, ErrorCode::FolderNotEmpty);
    job.cancel();
    assert_eq!(write(&folder, "set", 1, &job).await.unwrap_err().code, ErrorCode::Cancelled);
    assert!(!folder.path("set/metadata.jsonl").exists());
    assert!(folder.files("notes").len() == 1);
}
