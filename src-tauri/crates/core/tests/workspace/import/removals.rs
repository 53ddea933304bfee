//! Importing again from a source that no longer has a sample, a value or a run.

use errata_core::import::{ImportRequest, SourceFormat, preview};
use errata_core::{Job, Status};
use serde_json::json;

use super::small_sets::*;
use crate::support::*;

const THREE: [(&str, &str); 3] = [("a", "one"), ("b", "two"), ("c", "three")];

#[tokio::test(flavor = "multi_thread")]
async fn a_dropped_sample_leaves_and_comes_back_with_its_predictions() {
    let (folder, workspace) = with_manifest(&THREE).await;
    add_run(&folder, &workspace, &[prediction_row("three.png", "3")]).await.unwrap();
    write_list(&folder, "manifest.jsonl", &THREE[..2]);
    let previewed = preview(Some(&workspace), &folder.request("d"), &Job::default()).await.unwrap();
    let report = workspace.reimport(&folder, "d").await;
    assert_eq!(json!(previewed), json!(report));
    assert_eq!(report.removed_samples, 1);
    assert!(has_notice(&report.notices, "removed", "c"));
    assert_eq!(workspace.ids("").await.len(), 2);
    assert_eq!(workspace.reimport(&folder, "d").await.changes, 0);

    write_list(&folder, "manifest.jsonl", &THREE);
    assert_eq!(workspace.reimport(&folder, "d").await.new_samples, 0);
    assert_eq!(prediction(&workspace, "c").await.unwrap(), "3");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dropped_sample_stays_if_a_person_worked_on_it() {
    let (folder, workspace) = with_manifest(&THREE).await;
    workspace.set(json!({"sample": "c", "note": "check the comma"})).await;
    write_list(&folder, "manifest.jsonl", &THREE[..2]);
    assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "a person worked", "c"));
    assert_eq!(workspace.ids("").await, ["a", "b", "c"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_stays_until_every_source_has_dropped_it() {
    let folder = Folder::new();
    write_list(&folder, "train.jsonl", &THREE);
    let workspace = folder.open("d/train.jsonl").await;
    write_list(&folder, "held.jsonl", &THREE[1..]);
    workspace.reimport(&folder, "d/held.jsonl").await;
    write_list(&folder, "train.jsonl", &THREE[..2]);
    assert_eq!(workspace.reimport(&folder, "d/train.jsonl").await.removed_samples, 0);
    write_list(&folder, "held.jsonl", &THREE[1..2]);
    assert_eq!(workspace.reimport(&folder, "d/held.jsonl").await.removed_samples, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn one_split_of_a_source_corrects_its_labels_and_drops_nothing() {
    let folder = Folder::new();
    for (split, label) in [("train", "one"), ("test", "two")] {
        write_image_of(&folder, &format!("d/{split}/{label}.png"), label);
        folder
            .rows(&format!("d/{split}/metadata.jsonl"), &[json!({"file_name": format!("{label}.png"), "text": label})]);
    }
    let workspace = folder.open("d").await;
    folder.change_rows("d/test/metadata.jsonl", |rows| rows[0]["text"] = "Two".into());
    workspace.reimport(&folder, "d/test").await;
    assert_eq!([workspace.label("one").await.unwrap(), workspace.label("two").await.unwrap()], ["one", "Two"]);
    assert_eq!(workspace.sample("two").await.unwrap().attributes["split"], "test");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_skipped_line_is_not_a_dropped_one() {
    let (folder, workspace) = with_manifest(&THREE).await;
    folder.write("d/manifest.jsonl", folder.read("d/manifest.jsonl").replace("\"b\"", "b"));
    assert_eq!(import(&workspace, ImportRequest { skip_invalid: true, ..folder.request("d") }).await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_next_batch_under_the_same_name_drops_nothing() {
    let (folder, workspace) = with_manifest(&THREE[..2]).await;
    write_list(&folder, "manifest.jsonl", &THREE[2..]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.ids("").await, ["a", "b", "c"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn importing_the_next_batch_again_drops_only_from_that_batch() {
    let (folder, workspace) = with_manifest(&THREE[..1]).await;
    for batch in [&THREE[1..], &THREE[1..], &THREE[1..2]] {
        write_list(&folder, "manifest.jsonl", batch);
        workspace.reimport(&folder, "d").await;
    }
    assert_eq!(workspace.ids("").await, ["a", "b"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_that_was_added_to_a_list_can_be_dropped_from_it() {
    let (folder, workspace) = with_manifest(&THREE[..2]).await;
    for list in [&THREE[..], &THREE[..2]] {
        write_list(&folder, "manifest.jsonl", list);
        workspace.reimport(&folder, "d").await;
    }
    assert_eq!(workspace.ids("").await, ["a", "b"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn adding_a_runs_next_part_again_keeps_the_earlier_part() {
    let (folder, workspace) = with_plain(&THREE).await;
    for record in [prediction_row("a.png", "1"), prediction_row("b.png", "2"), prediction_row("b.png", "two")] {
        add_run(&folder, &workspace, &[record]).await.unwrap();
    }
    assert_eq!(
        [prediction(&workspace, "a").await, prediction(&workspace, "b").await],
        [Some("1".into()), Some("two".into())]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_source_that_has_moved_is_still_followed() {
    let (folder, workspace) = with_plain(&THREE).await;
    folder.remove("d");
    write_plain_set(&folder, "moved", &THREE[..2]);
    folder.write("moved/a.txt", "One");
    assert_eq!(workspace.reimport(&folder, "moved").await.removed_samples, 1);
    assert_eq!(workspace.label("a").await.unwrap(), "One");
}

async fn with_values() -> (Folder, TestWorkspace) {
    let folder = Folder::new();
    write_list(&folder, "manifest.jsonl", &THREE[..1]);
    folder.change_rows("d/manifest.jsonl", |rows| rows[0]["review_status"] = "rejected".into());
    folder.write("d/tags.tsv", "id\tlicence\na\tcc-by\n");
    let workspace = folder.open("d").await;
    folder.rows("d/manifest.jsonl", &[json!({"id": "a", "image": "one.png"})]);
    folder.write("d/tags.tsv", "id\tlicence\na\t\n");
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn withdrawn_values_are_cleared() {
    let (folder, workspace) = with_values().await;
    assert_eq!(workspace.reimport(&folder, "d").await.withdrawn, 1);
    let sample = workspace.sample("a").await.unwrap();
    assert_eq!(sample.label, None);
    assert_eq!(sample.status, Status::Unreviewed);
    assert_eq!(sample.attributes.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_withdrawn_label_stays_if_a_person_approved_it() {
    let (folder, workspace) = with_values().await;
    workspace.set(json!({"sample": "a", "status": "approved"})).await;
    assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "was kept", "a"));
    assert_eq!(workspace.label("a").await.unwrap(), "one");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_withdraws_only_its_own_values() {
    let (folder, workspace) = with_plain(&THREE).await;
    for (file, table) in [("x.csv", "id,x\na,1\nb,1\n"), ("y.csv", "id,y\na,2\nb,2\n"), ("x.csv", "id,x\na,\nb,1\n")] {
        folder.write(&format!("d/{file}"), table);
        import(&workspace, ImportRequest { format: Some(SourceFormat::Table), ..folder.request(&format!("d/{file}")) })
            .await;
    }
    assert_eq!(json!(workspace.sample("a").await.unwrap().attributes), json!({"y": "2"}));
    assert_eq!(workspace.ids("").await.len(), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_row_that_a_table_of_attributes_drops_takes_its_values_along() {
    let (folder, workspace) = with_plain(&THREE).await;
    for table in ["id,x\na,1\nb,1\n", "id,x\nb,1\n"] {
        folder.write("x.csv", table);
        import(&workspace, ImportRequest { format: Some(SourceFormat::Table), ..folder.request("x.csv") }).await;
    }
    assert!(workspace.sample("a").await.unwrap().attributes.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_under_the_same_name_keeps_the_runs_other_predictions() {
    let (folder, workspace) = with_plain(&THREE).await;
    add_run(&folder, &workspace, &[prediction_row("a.png", "?"), prediction_row("b.png", "2")]).await.unwrap();
    let report =
        add_run(&folder, &workspace, &[prediction_row("a.png", "1"), prediction_row("c.png", "3")]).await.unwrap();
    assert!(has_notice(&report.notices, "keep their earlier prediction", "b"), "{report:?}");
    let found =
        [prediction(&workspace, "a").await, prediction(&workspace, "b").await, prediction(&workspace, "c").await];
    assert_eq!(found, [Some("1".into()), Some("2".into()), Some("3".into())]);
}

#[tokio::test(flavor = "multi_thread")]
async fn shorter_files_in_a_runs_folder_lose_no_prediction_or_verdict() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let before = workspace.figures().await;
    for file in ["set/runs/a/predictions.jsonl", "set/runs/a/judge.jsonl"] {
        folder.change_rows(file, |rows| rows.truncate(1));
    }
    let report = workspace.reimport(&folder, "set").await;
    assert!(has_notice(&report.notices, "keep their earlier prediction", "s2"), "{report:?}");
    assert_eq!(report.changes, 0);
    assert_eq!(workspace.figures().await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_record_that_has_a_renamed_images_old_name_is_not_withdrawn() {
    let (folder, workspace) = with_plain(&THREE).await;
    folder.rows("d/runs/m/predictions.jsonl", &[prediction_row("a.png", "1"), prediction_row("b.png", "2")]);
    workspace.reimport(&folder, "d").await;
    ["png", "txt"].iter().for_each(|end| folder.rename(&format!("d/a.{end}"), &format!("d/z.{end}")));
    workspace.reimport(&folder, "d").await;
    assert_eq!(prediction(&workspace, "a").await.unwrap(), "1");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_the_folder_has_dropped_leaves_unless_someone_reviewed_it() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "run": "a", "note": "too kind"})).await;
    folder.remove("set/runs");
    workspace.reimport(&folder, "set").await;
    assert_eq!(Vec::from_iter(workspace.overview().await.unwrap().runs.into_iter().map(|run| run.name)), ["a"]);
}
