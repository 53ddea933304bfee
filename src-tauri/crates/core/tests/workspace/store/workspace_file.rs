//! The workspace file: what is refused, what can be moved, and that each earlier format opens.

use errata_core::images::ImageState;
use errata_core::scores::ScoreRequest;
use errata_core::{Job, Workspace};
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_not_ours_to_read_is_refused_untouched() {
    let folder = Folder::with_set(1);
    folder.open("set").await.close().await;
    run_sql(&folder, "set.errata", "PRAGMA user_version = 999").await.unwrap();
    run_sql(&folder, "other.errata", "CREATE TABLE theirs (x)").await.unwrap();
    folder.write("text.errata", "just text");
    folder.write("empty.errata", "");
    let before = folder.files("");
    for (file, cause) in
        [("set", "newer"), ("other", "not an Errata"), ("text", "not an Errata"), ("empty", "not an Errata")]
    {
        let file = format!("{file}.errata");
        assert!(Workspace::open(&folder.path(&file)).await.err().unwrap().to_string().contains(cause), "{file}");
        assert!(folder.import(&file, &folder.request("set")).await.is_err());
    }
    assert!(folder.files("") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_closed_workspace_is_one_file_that_moves_with_its_images_or_alone() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "label": "kept"})).await;
    workspace.close().await;
    assert!(!folder.path("set.errata-wal").exists());
    folder.write("alone/copy.errata", std::fs::read(folder.path("set.errata")).unwrap());
    let copy = TestWorkspace::open(&folder.path("alone/copy.errata")).await.sample("s0").await.unwrap();
    folder.rename("set", "both/set");
    folder.rename("set.errata", "both/set.errata");
    for sample in [copy, TestWorkspace::open(&folder.path("both/set.errata")).await.sample("s0").await.unwrap()] {
        assert_eq!((sample.label.as_deref(), sample.image.state), (Some("kept"), ImageState::Ok));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_log_cannot_be_rewritten_and_the_rest_is_rebuilt_from_it() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "label": "changed", "status": "approved"})).await;
    let before = workspace.figures().await;
    workspace.close().await;
    for sql in [
        "DELETE FROM edit",
        "UPDATE edit SET value = 'null'",
        "DELETE FROM batch",
        "UPDATE batch SET author = 'x'",
        "UPDATE batch SET published = NULL",
    ] {
        assert!(run_sql(&folder, "set.errata", sql).await.is_err(), "{sql}");
    }
    run_sql(&folder, "set.errata", "DELETE FROM tally; DELETE FROM local WHERE key = 'derivation'").await.unwrap();
    assert_eq!(TestWorkspace::open(&folder.path("set.errata")).await.figures().await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_import_leaves_nothing() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let before = folder.files("");
    job.cancel();
    assert!(errata_core::import::import(&folder.path("w.errata"), "a", &folder.request("set"), &job).await.is_err());
    assert!(folder.files("") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_workspace_of_each_format_opens_whole() {
    assert_opens_whole(include_bytes!("../../fixtures/format-1.errata"), include_str!("../../fixtures/format-1.json"))
        .await;
    assert_opens_whole(include_bytes!("../../fixtures/format-2.errata"), include_str!("../../fixtures/format-2.json"))
        .await;
    assert_opens_whole(include_bytes!("../../fixtures/format-3.errata"), include_str!("../../fixtures/format-3.json"))
        .await;
    let printed = include_str!("../../fixtures/format-4.json");
    assert_opens_whole(include_bytes!("../../fixtures/format-4.errata"), printed).await;
    // The same work, with the reading of one image.
    assert_opens_whole(include_bytes!("../../fixtures/format-5.errata"), printed).await;
    // And with its labels examined.
    assert_opens_whole(include_bytes!("../../fixtures/format-6.errata"), printed).await;
    assert_opens_whole(include_bytes!("../../fixtures/format-7.errata"), printed).await;
    let newest = include_bytes!("../../fixtures/format-8.errata");
    assert_opens_whole(newest, printed).await;

    let folder = Folder::new();
    folder.write("newest.errata", newest);
    let opened = TestWorkspace::open(&folder.path("newest.errata")).await;
    assert!(opened.migration_notice().is_none(), "a new format needs a fixture");
    assert!(opened.places("s0", None, None).await.unwrap().is_read);
}

/// `bytes` is a workspace that an earlier Errata wrote, and `printed` is the JSON that the same Errata printed for it.
async fn assert_opens_whole(bytes: &[u8], printed: &str) {
    fn is_superset(now: &Value, then: &Value) -> bool {
        match (now, then) {
            (Value::Object(now), Value::Object(then)) => {
                then.iter().all(|(key, then)| now.get(key).is_some_and(|now| is_superset(now, then)))
            }
            (Value::Array(now), Value::Array(then)) => {
                now.len() == then.len() && now.iter().zip(then).all(|(now, then)| is_superset(now, then))
            }
            _ => now == then,
        }
    }
    let folder = Folder::new();
    folder.write("old.errata", bytes);
    let workspace = TestWorkspace::open(&folder.path("old.errata")).await;
    let mut samples = Vec::new();
    for id in workspace.ids("").await {
        samples.push(workspace.sample(&id).await.unwrap());
    }
    let scores = async |version: Option<&str>| {
        let request = ScoreRequest { version: version.map(Into::into), ..Default::default() };
        json!(workspace.scores(&request, &Job::default()).await.unwrap().to_summary())
    };
    let now = json!({"samples": samples, "scores": scores(None).await, "frozen": scores(Some("1.0")).await});
    let then: Value = serde_json::from_str(printed).unwrap();
    for part in ["samples", "scores", "frozen"] {
        assert!(is_superset(&now[part], &then[part]), "{part}: {}", now[part]);
    }
    workspace.undo("second", &Job::default()).await.unwrap();
    assert_eq!(workspace.label("s2").await.unwrap(), label(2));
}

#[tokio::test(flavor = "multi_thread")]
async fn values_of_any_length_and_names_of_any_characters_are_read_back_whole() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let name = "[\"名\\, 1]";
    // Around 16 KB, from where a value is read apart from the others.
    for length in (16_372..16_380).chain([0, 300_000]) {
        let label = format!("{}配\"]", "x".repeat(length));
        workspace.set(json!({"sample": "s0", "label": label, "attributes": {name: "[1,"}})).await;
        let sample = workspace.sample("s0").await.unwrap();
        assert_eq!((sample.label, &*sample.attributes[name]), (Some(label), "[1,"));
    }
    assert_eq!(workspace.label("s1").await, Some(label(1)));
}
