//! Ratings from a table, and judges against people.

mod ranking;
mod ratings;
mod trials;

use errata_core::gold::GoldRanking;
use errata_core::import::{RatingsMapping, RatingsReport, RatingsRequest};
use errata_core::{Job, Judge, Result};
use serde_json::{Value, json};

use crate::support::*;

const SAMPLES: usize = 40;

/// A set of the general scheme, with samples s0, s1, … and these runs, none of which has a judge.
async fn unjudged(folder: &Folder, runs: &[&str]) -> TestWorkspace {
    let row = |n: usize| {
        folder.image(&format!("set/s{n}.png"), n);
        let mut row = json!({"image": format!("s{n}.png"), "label": format!("line {n}")});
        runs.iter().for_each(|run| row[format!("{run}_prediction")] = json!(format!("line {n} by {run}")));
        row
    };
    folder.rows("set/labels.jsonl", &Vec::from_iter((0..SAMPLES).map(row)));
    let workspace = folder.open("set").await;
    for (known, name) in workspace.overview().await.unwrap().runs.into_iter().zip(runs) {
        let change =
            errata_core::edits::RunChange { run: known.name, name: Some((*name).into()), ..Default::default() };
        workspace.change_run("importer", &change, &Job::default()).await.unwrap();
    }
    workspace
}

/// People's mark for a sample, from 0 to 10.
fn truth(n: usize) -> usize {
    n * 7 % 11
}

async fn add_with(
    folder: &Folder,
    workspace: &TestWorkspace,
    file: &str,
    mapping: RatingsMapping,
) -> Result<RatingsReport> {
    let request = RatingsRequest { path: folder.text_path(file), mapping, ..RatingsRequest::default() };
    workspace.add_ratings("a", &request, &Job::default()).await
}

async fn add_rows(folder: &Folder, workspace: &TestWorkspace, row: impl Fn(usize) -> Value) -> RatingsReport {
    let with_id = |n: usize| {
        let mut row = row(n);
        row["id"] = json!(format!("s{n}"));
        row
    };
    folder.rows("ratings.jsonl", &Vec::from_iter((0..SAMPLES).map(with_id)));
    add_with(folder, workspace, "ratings.jsonl", RatingsMapping::default()).await.unwrap()
}

async fn rankings(workspace: &TestWorkspace) -> Vec<GoldRanking> {
    workspace.rank_judges(&Job::default()).await.unwrap()
}

async fn primary(workspace: &TestWorkspace) -> Option<Judge> {
    let judges = workspace.overview().await.unwrap().runs.remove(0).judges;
    judges.into_iter().find(|judge| judge.primary).map(|judge| judge.judge)
}
