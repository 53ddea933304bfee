//! Helpers that write small sets. Each image is made from its label, so equal labels have equal images.

use errata_core::Job;
use errata_core::import::{AddRunRequest, ImportReport, ImportRequest};
use serde_json::{Value, json};

use crate::support::*;

/// Writes an image whose bytes depend on `text` alone.
pub fn write_image_of(folder: &Folder, file: &str, text: &str) {
    folder.image(file, text.bytes().fold(0, |shade, byte| (shade * 31 + usize::from(byte)) % 65_521));
}

/// Writes a plain folder with these names and labels, in place of whatever was there.
pub fn write_plain_set(folder: &Folder, name: &str, samples: &[(&str, &str)]) {
    _ = std::fs::remove_dir_all(folder.path(name));
    for (stem, label) in samples {
        write_image_of(folder, &format!("{name}/{stem}.png"), label);
        folder.write(&format!("{name}/{stem}.txt"), label);
    }
}

/// Writes a list of these ids and labels into `d/`. Each image is named after its label.
pub fn write_list(folder: &Folder, file: &str, samples: &[(&str, &str)]) {
    samples.iter().for_each(|(_, label)| write_image_of(folder, &format!("d/{label}.png"), label));
    let row = |(id, label): &(&str, &str)| json!({"id": id, "image": format!("{label}.png"), "label": label});
    folder.rows(&format!("d/{file}"), &Vec::from_iter(samples.iter().map(row)));
}

pub async fn with_plain(samples: &[(&str, &str)]) -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    write_plain_set(&folder, "d", samples);
    let workspace = folder.open("d").await;
    (folder, workspace)
}

pub async fn with_manifest(samples: &[(&str, &str)]) -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    write_list(&folder, "manifest.jsonl", samples);
    let workspace = folder.open("d").await;
    (folder, workspace)
}

pub async fn import(workspace: &TestWorkspace, request: ImportRequest) -> ImportReport {
    workspace.import("importer", &request, &Job::default()).await.unwrap()
}

/// Writes the rows to `p.jsonl`, and adds that as the run `m`.
pub async fn add_run(folder: &Folder, workspace: &TestWorkspace, rows: &[Value]) -> errata_core::Result<ImportReport> {
    folder.rows("p.jsonl", rows);
    let request = AddRunRequest { name: "m".into(), predictions: folder.text_path("p.jsonl"), ..Default::default() };
    workspace.add_run("importer", &request, &Job::default()).await
}

pub fn prediction_row(image: &str, prediction: &str) -> Value {
    json!({"image": image, "prediction": prediction})
}

pub async fn prediction(workspace: &TestWorkspace, id: &str) -> Option<String> {
    workspace.sample(id).await.unwrap().runs.get("m")?.prediction.clone()
}

pub async fn proposals(workspace: &TestWorkspace, id: &str) -> Vec<String> {
    workspace.sample(id).await.unwrap().proposals.into_values().collect()
}
