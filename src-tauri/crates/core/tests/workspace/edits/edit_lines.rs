//! Edit lines and saves from the editor, with the staleness and history that follow.

use errata_core::edits::Gesture;
use errata_core::review::Queue;
use errata_core::{ErrorCode, Job};
use serde_json::json;

use crate::support::*;

const VISIT: Gesture = Gesture { id: Some("visit"), reason: "" };

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_line_is_named_and_no_line_is_kept() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let refused = [
        (json!({"sample": "s9", "label": "x"}), "s9"),
        (json!({"sample": "s2", "lable": "x"}), "lable"),
        (json!({"sample": "s2", "status": "done"}), "done"),
        (json!({"sample": "s2", "category": "P99"}), "P99"),
        (json!({"sample": "s2", "run": "z", "confirm": true}), "`z`"),
        (json!({"sample": "s2", "run": "a", "label": "x"}), "`label`"),
        (json!({"sample": "s2", "run": "a", "error_tags": ["typo"]}), "typo"),
        (json!({"sample": "s2", "run": "a", "dimension_scores": {SYMBOLS: 11}}), SYMBOLS),
        (json!({"sample": "s2", "run": "a", "dimension_scores": {SYMBOLS: 7.5}}), "7.5"),
    ];
    for (line, cause) in refused {
        let error =
            workspace.try_edit("a", &[json!({"sample": "s0", "label": "lost"}), line]).await.unwrap_err().to_string();
        assert!(error.starts_with("edits:2"), "{error}");
        assert!(error.contains(cause), "{error}");
        assert_eq!(workspace.label("s0").await, Some(label(0)));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn marks_are_stale_until_confirmed_or_the_text_changes_back() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let steps = [
        (json!({"sample": "s0", "label": "other"}), true),
        (json!({"sample": "s0", "run": "a", "dimension_scores": {SYMBOLS: 3}}), true),
        (json!({"sample": "s0", "run": "a", "confirm": true}), false),
        (json!({"sample": "s0", "run": "a", "dimension_scores": marks([5; 6]), "confirm": null}), false),
        (json!({"sample": "s0", "label": label(0)}), true),
        (json!({"sample": "s0", "run": "a", "dimension_scores": null}), false),
    ];
    for (line, stale) in steps {
        workspace.set(line.clone()).await;
        assert_eq!(workspace.result("s0", "a").await.stale, stale, "{line}");
        assert_eq!(workspace.run("a").await.stale_verdicts, i64::from(stale), "{line}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_override_replaces_a_mark_of_the_verdict_and_severity_follows() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": "a", "note": "only a note"})).await;
    assert!(!workspace.result("s0", "a").await.reviewed);
    workspace.set(json!({"sample": "s0", "run": "a", "dimension_scores": {SYMBOLS: 2}})).await;
    let result = workspace.result("s0", "a").await;
    assert_eq!((result.dimension_scores.unwrap()[SYMBOLS], result.verdict.unwrap().dimension_scores[SYMBOLS]), (2, 9));
    assert!(result.reviewed);
    assert!(result.severe[0].en.contains("Symbol"));
}

#[tokio::test(flavor = "multi_thread")]
async fn tags_can_be_given_where_the_verdict_is_missing() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": "b", "error_tags": ["truncated_output"]})).await;
    assert_eq!(workspace.ids("tag:truncated_output is:missing").await, ["s0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_visit_to_the_editor_is_one_undo_and_one_line_of_history() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let job = Job::default();
    for (text, seen) in [("a", &*label(0)), ("ab", "a"), ("abc", "ab")] {
        workspace.save_content("a", ("s0", None), text, Some(seen), VISIT).await.unwrap();
    }
    assert_eq!(workspace.sample("s0").await.unwrap().history.len(), 2);
    workspace.undo("a", &job).await.unwrap();
    assert_eq!(workspace.label("s0").await, Some(label(0)));
    assert_eq!(workspace.undo("a", &job).await.unwrap_err().code, ErrorCode::NotFound);
    workspace.redo("a", &job).await.unwrap();
    assert_eq!(workspace.label("s0").await.as_deref(), Some("abc"));
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_refuses_whole_when_someone_has_replaced_a_part() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace
        .try_edit("a", &[json!({"sample": "s0", "label": "a"}), json!({"sample": "s1", "label": "a"})])
        .await
        .unwrap();
    workspace.try_edit("b", &[json!({"sample": "s1", "label": "b"})]).await.unwrap();
    let error = workspace.undo("a", &Job::default()).await.unwrap_err().to_string();
    assert!(error.contains("s1"), "{error}");
    assert!(error.contains("`b`"), "{error}");
    assert_eq!(workspace.label("s0").await.as_deref(), Some("a"));

    workspace.undo("b", &Job::default()).await.unwrap();
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(workspace.label("s0").await, Some(label(0)));
    assert_eq!(workspace.label("s1").await, Some(label(1)));
}

#[tokio::test(flavor = "multi_thread")]
async fn typing_over_a_label_that_changed_meanwhile_keeps_both() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    workspace.try_edit("b", &[json!({"sample": "s0", "label": "theirs"})]).await.unwrap();
    workspace.save_content("a", ("s0", None), "mine", Some(&label(0)), VISIT).await.unwrap();
    let mut options: Vec<_> = workspace.sample("s0").await.unwrap().conflicts[0]
        .options
        .iter()
        .map(|option| option.after.to_string())
        .collect();
    options.sort();
    assert_eq!(workspace.sample("s0").await.unwrap().conflicts.remove(0).ancestor.unwrap().after, label(0));
    assert_eq!(options, ["\"mine\"", "\"theirs\""]);
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(workspace.label("s0").await.as_deref(), Some("theirs"));
    assert_eq!(workspace.queue(Queue::Conflicts).await.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_of_many_chunks_is_all_or_none() {
    let folder = Folder::with_set(450);
    let workspace = folder.open("set").await;
    let before = workspace.figures().await;
    let mut lines: Vec<_> = (0..450).map(|n| json!({"sample": format!("s{n}"), "label": "x"})).collect();
    lines.push(json!({"sample": "s450", "label": "x"}));
    assert!(workspace.try_edit("a", &lines).await.is_err());
    assert_eq!(workspace.label("s0").await, Some(label(0)));

    workspace.try_edit("a", &lines[..450]).await.unwrap();
    assert_eq!(workspace.run("a").await.stale_verdicts, 450);
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(workspace.figures().await, before);
}
