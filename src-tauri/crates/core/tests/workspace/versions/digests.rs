//! The digest of a frozen version, which shows whether its content has changed.

use errata_core::export::ExportRequest;
use errata_core::scores::ScoreRequest;
use errata_core::versions::{DiffRequest, FreezeRequest, RevertRequest};
use errata_core::{ErrorCode, Job, Result};
use serde_json::json;

use crate::support::*;

const CHANGE_A_LETTER: &str = "DROP TRIGGER edit_is_never_changed;
                               UPDATE edit SET value = replace(value, 'f1(', 'f7(') WHERE field = 'label'";

async fn freeze(workspace: &TestWorkspace, name: &str) -> Result<()> {
    workspace
        .freeze("a", &FreezeRequest { name: name.into(), ..FreezeRequest::default() }, &Job::default())
        .await
        .map(drop)
}

async fn waive_and_freeze(workspace: &TestWorkspace) {
    let keys: Vec<String> =
        workspace.validation_report().await.findings.into_iter().map(|finding| finding.key).collect();
    workspace.waive("a", &keys, Some("known")).await.unwrap();
    freeze(workspace, "1").await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_letter_fails_all_that_reads_the_version() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    waive_and_freeze(&workspace).await;
    workspace.set(json!({"sample": "s1", "note": "later"})).await;
    let diff = async |from: &str, to: &str| {
        workspace.diff(&DiffRequest { from: from.into(), to: to.into() }, &Job::default()).await
    };
    let edit = diff("1", "current").await.unwrap().samples[0].changes[0].edit.clone();
    run_sql(&folder, "set.errata", CHANGE_A_LETTER).await.unwrap();
    let release = ExportRequest { folder: folder.text_path("out"), version: Some("1".into()), ..Default::default() };
    for refused in [
        workspace.validate(&Default::default(), &Job::default()).await.unwrap_err(),
        workspace.export(&release, &Job::default()).await.unwrap_err(),
        workspace
            .scores(&ScoreRequest { version: Some("1".into()), ..Default::default() }, &Job::default())
            .await
            .unwrap_err(),
        freeze(&workspace, "2").await.unwrap_err(),
        diff("1", "current").await.unwrap_err(),
        diff("original", "1").await.unwrap_err(),
        workspace.revert("a", &RevertRequest { edit, to: "1".into() }, &Job::default()).await.unwrap_err(),
    ] {
        assert_eq!(refused.code, ErrorCode::Damaged);
        assert!(refused.to_string().contains("version `1` is not what was frozen"), "{refused}");
    }
    assert!(!folder.path("out").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_version_keeps_its_digest_in_a_copy_that_got_it_by_patch() {
    let folder = Folder::with_set(3);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    theirs.set(json!({"sample": "s0", "note": "meanwhile"})).await;
    ours.set(json!({"sample": "s2", "note": "a \"quoted\" 备注\u{7f}\n"})).await;
    waive_and_freeze(&ours).await;
    ours.patch(&folder, "ours.patch", None).await;
    theirs.merge_from(&folder, "ours.patch").await.unwrap();
    assert_eq!(theirs.versions().await.unwrap().len(), 1);
    theirs.validate(&Default::default(), &Job::default()).await.unwrap();
}
