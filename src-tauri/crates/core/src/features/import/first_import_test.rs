//! Tests that the first import, which has a faster writer of its own, leaves the rows that any other import would.

use std::path::Path;

use serde_json::json;

use super::{ImportRequest, SourceFormat, make_or_extend};
use crate::base::job::Job;
use crate::store::{CHUNK, Workspace, dump_tables};

/// A set with a run, and with more samples than two chunks hold.
fn write_large_set(folder: &Path) {
    std::fs::create_dir_all(folder.join("runs/a")).unwrap();
    for (file, field, times) in [("manifest.jsonl", "label", 1), ("runs/a/predictions.jsonl", "prediction", 7)] {
        let row = |n| json!({"image": format!("{n}.png"), "category": format!("P0{}", 1 + n % 3), field: n * times});
        std::fs::write(folder.join(file), json!(Vec::from_iter((0..2 * CHUNK + 1).map(row))).to_string()).unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_import_leaves_the_rows_that_any_other_would() {
    let folder = tempfile::tempdir().unwrap();
    let large = folder.path().join("large");
    write_large_set(&large);
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../data");
    let sets = [(large, None), (data.join("demo"), None), (data.join("demo-pages"), Some(SourceFormat::Omnidocbench))];
    for (number, (set, format)) in sets.into_iter().enumerate() {
        let request = ImportRequest { path: set.display().to_string(), format, ..ImportRequest::default() };
        let created = folder.path().join(format!("created{number}.errata"));
        make_or_extend(&created, None, "a", &request, &Job::default()).await.unwrap();
        let extended = Workspace::create(&folder.path().join(format!("extended{number}.errata"))).await.unwrap();
        extended.import("a", &request, &Job::default()).await.unwrap();

        let created = dump_tables(Workspace::open(&created).await.unwrap()).await;
        assert!(created.iter().all(|rows| !rows.is_empty()));
        assert_eq!(created, dump_tables(extended).await, "{}", set.display());
    }
}
