//! What an export does to the folder that it is given, and to no other.

use errata_core::Job;
use errata_core::export::{ExportFormat, ExportRequest, Pairs};
use errata_core::import::SourceFormat::{Imagefolder, Messages, V5};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::exports::*;
use crate::support::*;

fn formats() -> impl Iterator<Item = ExportFormat> {
    formats_of_the_set().filter(|choice| !choice.needs_pages).map(|choice| choice.format)
}

#[tokio::test(flavor = "multi_thread")]
async fn exporting_again_leaves_nothing_of_the_last_time() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s1", "label": "one line", "attributes": {"split": "val"}})).await;
    for (turn, format) in formats().enumerate() {
        let fresh = format!("fresh{turn}");
        for (name, filter) in [("out", ""), ("out", "id:s1"), (&fresh, "id:s1")] {
            let asked = ExportRequest {
                format,
                overwrite: true,
                filter: filter.parse().unwrap(),
                ..request(&folder, name, V5)
            };
            write(&workspace, asked).await.unwrap();
        }
        let entries = |name: &str| walkdir::WalkDir::new(folder.path(name)).into_iter().count();
        assert!(folder.files("out") == folder.files(&fresh), "{format:?}");
        assert_eq!(entries("out"), entries(&fresh), "{format:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn no_name_leads_out_of_the_folder() {
    let folder = Folder::new();
    let ids = ["../../up", &folder.text_path("absolute"), r"..\..\back", "..", "con", "export", "test", "A", "a"];
    let listed = ids.iter().enumerate().map(|(number, id)| {
        folder.image(&format!("set/{number}.png"), number);
        json!({"id": id, "image": format!("{number}.png"), "label": "x"})
    });
    folder.rows("set/manifest.jsonl", &listed.collect::<Vec<_>>());
    folder.rows("set/runs/a/predictions.jsonl", &[json!({"image": "0.png", "prediction": "y"})]);
    folder.rows("set/runs/b/predictions.jsonl", &[json!({"image": "0.png", "prediction": "z"})]);
    folder.write("set/runs/b/run.json", json!({"name": "../../../run"}).to_string());
    let workspace = folder.open("set").await;
    folder.write("a/b/mine.txt", "mine");
    let hash = hex::encode(Sha256::digest("mine"));
    let claimed = json!({"files": {"../mine.txt": hash, folder.text_path("a/b/mine.txt"): hash}});
    folder.write("a/b/out/export.json", claimed.to_string());
    let outside = || {
        let mut files = folder.files("");
        files.retain(|path, _| !path.starts_with("a/b/out") && !path.to_string_lossy().starts_with("set.errata"));
        files
    };

    let before = outside();
    for format in formats() {
        let report = write(&workspace, ExportRequest { format, overwrite: true, ..request(&folder, "a/b/out", V5) })
            .await
            .unwrap();
        let listed: usize = report.files.iter().map(|group| group.count).sum();
        assert_eq!((report.written, folder.files("a/b/out").len()), (ids.len(), listed + 1), "{format:?}");
    }
    let paired =
        ExportRequest { pairs: Some(Pairs::default()), overwrite: true, ..request(&folder, "a/b/out", Messages) };
    assert_eq!(write(&workspace, paired).await.unwrap().written, 2);
    assert!(outside() == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_format_writes_into_a_folder_of_source_images() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    folder.image("data/train/shots/t.png", 9);
    workspace.reimport(&folder, "data/train/shots").await;
    let before = folder.files("data");
    // The filter leaves out the image that lies there.
    let into_data = |format| ExportRequest {
        overwrite: true,
        filter: "id:s0".parse().unwrap(),
        ..request(&folder, "data", format)
    };
    for refused in [
        workspace.preview_export(&into_data(Imagefolder), &Job::default()).await,
        write(&workspace, into_data(Imagefolder)).await,
    ] {
        assert!(refused.unwrap_err().to_string().contains("never writes"));
    }
    assert!(folder.files("data") == before);
    write(&workspace, into_data(V5)).await.unwrap();
    assert!(folder.path("data/train/shots/t.png").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_earlier_export_that_has_been_imported_is_a_source_too() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;

    write(&workspace, request(&folder, "out", Imagefolder)).await.unwrap();
    let other = folder.open("out/train").await;
    let again = ExportRequest { overwrite: true, ..request(&folder, "out", Messages) };
    assert!(write(&other, again).await.unwrap_err().to_string().contains("never writes"));
}
