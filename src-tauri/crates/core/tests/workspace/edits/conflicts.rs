//! Settling a conflict between two values of one field.

use errata_core::edits::{Choice, Gesture, Settlement};
use errata_core::review::{Conflict, Queue};
use errata_core::scores::ScoreRequest;
use errata_core::{Applied, Job, Result};
use serde_json::json;

use crate::support::*;

const ANCESTOR: &str = "def f(se1f):\r\n\treturn O ";

fn taking(sample: &str, take: Choice) -> Settlement {
    Settlement { sample: Some(sample.into()), run: None, region: None, field: None, seen: None, take }
}

async fn settle(workspace: &TestWorkspace, settlement: Settlement) -> Result<Applied> {
    workspace.settle("lead", &settlement, &Job::default()).await
}

async fn conflict(workspace: &TestWorkspace, sample: &str) -> Conflict {
    workspace.sample(sample).await.unwrap().conflicts.remove(0)
}

/// A person's label against the source file's, both changed from what was imported.
async fn against_the_file(folder: &Folder, workspace: &TestWorkspace, mine: &str, theirs: &str) {
    let offer = |label: &str| {
        folder.change_rows("set/test.jsonl", |rows| rows[0]["messages"][1]["content"] = label.into());
    };
    offer(ANCESTOR);
    workspace.reimport(folder, "set").await;
    workspace.try_edit("a", &[json!({"sample": "s0", "label": mine})]).await.unwrap();
    offer(theirs);
    workspace.reimport(folder, "set").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn changes_in_different_places_merge_and_undo_gives_the_same_conflict_back() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    against_the_file(&folder, &workspace, &ANCESTOR.replace("se1f", "self"), &ANCESTOR.replace('O', "0")).await;
    let both = "def f(self):\r\n\treturn 0 ";
    for _ in 0..2 {
        let Conflict { ancestor, merged, .. } = conflict(&workspace, "s0").await;
        assert_eq!((ancestor.unwrap().after, merged.as_deref()), (json!(ANCESTOR), Some(both)));
        let scores = workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap();
        assert_eq!(scores.conflicts, 1);
        assert!(scores.conflict_warning.is_some());
        assert_eq!(workspace.validation_report().await.blockers.conflicts, 1);

        settle(&workspace, taking("s0", Choice::Merge)).await.unwrap();
        assert_eq!(workspace.label("s0").await.as_deref(), Some(both));
        assert_eq!(workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap().conflict_warning, None);
        workspace.undo("lead", &Job::default()).await.unwrap();
    }
    settle(&workspace, taking("s0", Choice::Ancestor)).await.unwrap();
    assert_eq!(workspace.label("s0").await.as_deref(), Some(ANCESTOR));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_choice_that_a_conflict_does_not_offer_settles_nothing() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    against_the_file(&folder, &workspace, &ANCESTOR.replace("se1f", "self"), &ANCESTOR.replace("se1f", "seIf")).await;
    for take in [Choice::Merge, Choice::Side(0), Choice::Side(3), Choice::Author("nobody".into())] {
        assert!(settle(&workspace, taking("s0", take.clone())).await.is_err());
        assert_eq!(workspace.settle_all("lead", &taking("s0", take), &Job::default()).await.unwrap().edits, 0);
    }
    let seen = Some(conflict(&workspace, "s0").await.options.into_iter().map(|side| side.edit).collect());
    let typed_over = workspace.label("s0").await;
    workspace.save_content("a", ("s0", None), "typed", typed_over.as_deref(), Gesture::default()).await.unwrap();
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
    assert!(settle(&workspace, Settlement { seen, ..taking("s0", Choice::Side(1)) }).await.is_err());
    assert_eq!(workspace.queue(Queue::Conflicts).await, ["s0"]);

    settle(&workspace, taking("s0", Choice::Author("a".into()))).await.unwrap();
    assert_eq!(workspace.label("s0").await.as_deref(), Some("typed"));
    assert_eq!(workspace.queue(Queue::Conflicts).await.len(), 0);
}
