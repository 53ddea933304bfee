//! What a release's summary says of runs that were hidden or removed after the freeze.

use errata_core::Job;
use errata_core::edits::RunChange;
use errata_core::export::ExportRequest;
use errata_core::versions::FreezeRequest;
use serde_json::{Value, json};

use crate::support::*;

async fn released_summary(workspace: &TestWorkspace, folder: &Folder, name: &str) -> Value {
    let request = ExportRequest { folder: folder.text_path(name), version: Some("1".into()), ..Default::default() };
    workspace.export(&request, &Job::default()).await.unwrap();
    serde_json::from_str(&folder.read(&format!("{name}/audit/freeze_summary.json"))).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn mixed_judges_are_stated_only_for_the_runs_that_leave() {
    let folder = Folder::with_set(2);
    let job = Job::default();
    folder.remove("set/runs/b");
    for (run, judge) in [("second", "judge-two"), ("third", "judge-three")] {
        for file in ["predictions.jsonl", "judge.jsonl"] {
            let rows = folder.read(&format!("set/runs/a/{file}")).replace("\"j\"", &json!(judge).to_string());
            folder.write(&format!("set/runs/{run}/{file}"), rows);
        }
    }
    let workspace = folder.open("set").await;
    let keys = Vec::from_iter(workspace.validation_report().await.findings.into_iter().map(|finding| finding.key));
    workspace.waive("a", &keys, Some("third needs judge-three, not judge-two")).await.unwrap();
    let note = Some("two-thirds done, with third".into());
    workspace.freeze("a", &FreezeRequest { name: "1".into(), note, ..Default::default() }, &job).await.unwrap();
    let mixed_judges = |summary: &Value| {
        let findings = summary["waived_findings_and_warnings"].as_array().unwrap();
        findings.iter().find(|finding| finding["kind"] == "mixed_judges").cloned()
    };
    let message = |judges: &str| {
        format!("the runs of short_prompt have different judges ({judges}), so they cannot be ranked together")
    };
    let summary = released_summary(&workspace, &folder, "all").await;
    assert_eq!(mixed_judges(&summary).unwrap()["message"], message("j@v1, judge-two@v1, judge-three@v1"));

    let hide = RunChange { run: "third".into(), hidden: Some(true), ..Default::default() };
    workspace.change_run("a", &hide, &job).await.unwrap();
    let summary = released_summary(&workspace, &folder, "hidden").await;
    let finding = mixed_judges(&summary).unwrap();
    assert_eq!(finding["message"], message("j@v1, judge-two@v1"));
    assert_eq!(finding["waiver"]["reason"], "[removed] needs [removed], not judge-two");
    assert_eq!(summary["note"], "two-thirds done, with [removed]");

    workspace.remove_run("a", "second", &job).await.unwrap();
    assert_eq!(mixed_judges(&released_summary(&workspace, &folder, "removed").await), None);
}
