//! The random draw of verdicts, blind marking, and the agreement and corrected score that follow.

mod after_the_draw;
mod blind_marking;
mod draws;

use errata_core::Job;
use errata_core::audit::{AuditDraw, BlindAnswer, RunAudit};
use errata_core::review::Queue;
use errata_metrics::interval::Estimate;
use serde_json::{Value, json};

use crate::support::*;

const JUDGED: [u8; 6] = [10, 9, 8, 9, 10, 9];

async fn draw(workspace: &TestWorkspace, run: &str, size: usize, seed: u32) -> Vec<String> {
    workspace
        .draw_audit("a", &AuditDraw { runs: vec![run.into()], size, seed }, &Job::default())
        .await
        .unwrap()
        .swap_remove(run)
        .unwrap()
}

async fn audit(workspace: &TestWorkspace, run: &str) -> RunAudit {
    workspace.audit(run, &Job::default()).await.unwrap().runs.into_iter().find(|audit| audit.run == run).unwrap()
}

fn number(id: &str) -> usize {
    id[1..].parse().unwrap()
}

async fn answer(workspace: &TestWorkspace, run: &str, ids: &[String], fields: impl Fn(usize) -> Value) {
    let line = |id: &String| {
        let mut line = fields(number(id));
        line["sample"] = json!(id);
        line["run"] = json!(run);
        line
    };
    workspace.try_edit("a", &ids.iter().map(line).collect::<Vec<_>>()).await.unwrap();
}

/// An answer with the same marks that the judge gave run `a`.
fn agree(_: usize) -> Value {
    json!({"dimension_scores": marks(JUDGED), "error_tags": []})
}

fn disagree(_: usize) -> Value {
    json!({"dimension_scores": marks([5; 6]), "error_tags": []})
}

/// Run `a` has 24 of its 90 verdicts drawn and answered. The person disagrees on every third, and those are returned.
async fn audited(folder: &Folder) -> (TestWorkspace, Vec<String>) {
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 24, 1).await;
    let disputed = Vec::from_iter(drawn.iter().skip(2).step_by(3).cloned());
    answer(&workspace, "a", &drawn, agree).await;
    answer(&workspace, "a", &disputed, disagree).await;
    (workspace, disputed)
}

async fn edit_each(workspace: &TestWorkspace, ids: &[String], field: &str, value: Value) {
    workspace.try_edit("a", &Vec::from_iter(ids.iter().map(|id| json!({"sample": id, field: value})))).await.unwrap();
}

async fn advice(workspace: &TestWorkspace) -> String {
    audit(workspace, "a").await.advice.unwrap().en
}

/// Both runs have 12 verdicts drawn. Those of `a` are answered, and those of `b` are returned.
async fn with_only_a_answered() -> (Folder, TestWorkspace, Vec<String>) {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let ours = draw(&workspace, "a", 12, 0).await;
    let theirs = draw(&workspace, "b", 12, 0).await;
    answer(&workspace, "a", &ours, |n| json!({"dimension_scores": marks([10, 7, 8, 9, 10, 9]), "error_tags": if n == number(&ours[0]) { json!(["repeated_output"]) } else { json!([]) }})).await;
    (folder, workspace, theirs)
}

/// Imports new verdicts for run `a` on the samples that `is_again` picks.
async fn judge_again(folder: &Folder, workspace: &TestWorkspace, is_again: impl Fn(&str) -> bool) {
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        for (_, row) in rows.iter_mut().enumerate().filter(|(n, _)| is_again(&format!("s{n}"))) {
            row["dimension_scores"] = marks([5; 6]);
        }
    });
    workspace.reimport(folder, "set").await;
}
