//! Helpers for the tests that work on several copies of a workspace.

use errata_core::import::AddRunRequest;
use errata_core::review::Queue;
use errata_core::scores::ScoreRequest;
use errata_core::team::{MergeReport, PatchRequest};
use errata_core::{Job, Result};
use serde_json::{Value, json};

use super::{Folder, TestWorkspace};

/// Copies of the workspace of `set/`. Each is `<name>.errata`, beside the set.
pub async fn copies<const N: usize>(folder: &Folder, names: [&str; N]) -> [TestWorkspace; N] {
    folder.open("set").await.close().await;
    let mut workspaces = Vec::new();
    for name in names {
        workspaces.push(copy_of(folder, "set", name).await);
    }
    workspaces.try_into().ok().unwrap()
}

pub async fn copy_of(folder: &Folder, closed: &str, name: &str) -> TestWorkspace {
    let file = folder.path(&format!("{name}.errata"));
    std::fs::copy(folder.path(&format!("{closed}.errata")), &file).unwrap();
    TestWorkspace::open(&file).await
}

impl TestWorkspace {
    /// Merges in a workspace, share or patch that is in `folder`.
    pub async fn merge_from(&self, folder: &Folder, name: &str) -> Result<MergeReport> {
        self.merge(&folder.path(name), &Job::default()).await
    }

    /// Writes a patch, and returns its number of edits.
    pub async fn patch(&self, folder: &Folder, name: &str, since: Option<&str>) -> usize {
        let since = since.map(|since| folder.text_path(since));
        let request = PatchRequest { path: folder.text_path(name), since, ..Default::default() };
        self.write_patch(&request, &Job::default()).await.unwrap().edits
    }

    pub async fn add_run_from_rows(&self, folder: &Folder, name: &str, predictions: &[Value]) {
        folder.rows("run.jsonl", predictions);
        let request =
            AddRunRequest { name: name.into(), predictions: folder.text_path("run.jsonl"), ..Default::default() };
        self.add_run("importer", &request, &Job::default()).await.unwrap();
    }

    /// Everything that a person can see of the workspace, for comparing two copies.
    pub async fn state(&self) -> Value {
        let mut samples = Vec::new();
        for id in self.ids("").await {
            // The place of an image differs between copies, so only its version is compared.
            let mut sample = json!(self.sample(&id).await.unwrap());
            sample["image"] = sample["image"]["version"].take();
            samples.push(sample);
        }
        let original = json!(
            self.scores(&ScoreRequest { original: true, ..Default::default() }, &Job::default())
                .await
                .unwrap()
                .to_summary()
        );
        let runs = self.overview().await.unwrap().runs;
        let team = self.team(&Job::default()).await.unwrap();
        json!([samples, self.figures().await, original, self.queue(Queue::Conflicts).await, runs, team])
    }
}
