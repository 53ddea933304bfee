//! A run's records under file names that have since passed to other images.

use serde_json::{Value, json};

use super::small_sets::*;
use crate::support::*;

fn labelled(image: &str, label: &str) -> Value {
    json!({"image": image, "prediction": label.to_uppercase(), "label": label})
}

/// The samples 1 and 2 have swapped their files' names, and 3 has kept its own.
async fn with_swapped_names() -> (Folder, TestWorkspace) {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two"), ("3", "three")]).await;
    write_plain_set(&folder, "d", &[("1", "two"), ("2", "one"), ("3", "three")]);
    workspace.reimport(&folder, "d").await;
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_runs_records_with_the_earlier_images_labels_are_left_out() {
    let (folder, workspace) = with_swapped_names().await;
    workspace.set(json!({"sample": "1", "label": "corrected since"})).await;
    let records = [labelled("1.png", "one"), labelled("2.png", "two"), labelled("3.png", "three")];
    for _ in 0..2 {
        let report = add_run(&folder, &workspace, &records).await.unwrap();
        assert!(has_notice(&report.notices, "had this name before", "m: 2.png"), "{report:?}");
        assert_eq!(prediction(&workspace, "1").await, None);
        assert_eq!(prediction(&workspace, "2").await, None);
        assert_eq!(prediction(&workspace, "3").await.unwrap(), "THREE");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_record_with_no_label_is_left_out_where_the_others_show_old_names() {
    let (folder, workspace) = with_swapped_names().await;
    let records = [labelled("1.png", "one"), prediction_row("2.png", "TWO"), prediction_row("3.png", "THREE")];
    add_run(&folder, &workspace, &records).await.unwrap();
    assert_eq!(prediction(&workspace, "1").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn records_under_the_new_names_count() {
    let (folder, workspace) = with_swapped_names().await;
    add_run(&folder, &workspace, &[labelled("1.png", "two"), labelled("2.png", "one")]).await.unwrap();
    assert_eq!(prediction(&workspace, "1").await.unwrap(), "ONE");
    assert_eq!(prediction(&workspace, "2").await.unwrap(), "TWO");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_run_that_comes_with_the_renamed_images_is_checked_too() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two")]).await;
    write_plain_set(&folder, "d", &[("1", "two"), ("2", "one")]);
    folder.rows("d/runs/m/predictions.jsonl", &[labelled("1.png", "one"), labelled("2.png", "two")]);
    assert!(has_notice(&workspace.reimport(&folder, "d").await.notices, "had this name before", "m: 1.png"));
    assert_eq!(prediction(&workspace, "2").await, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_image_may_have_the_label_of_the_names_earlier_image() {
    let (folder, workspace) = with_plain(&[("1", "one")]).await;
    write_plain_set(&folder, "d", &[("1", "one"), ("2", "one")]);
    write_image_of(&folder, "d/1.png", "another picture");
    folder.rows("d/runs/m/predictions.jsonl", &[labelled("1.png", "one")]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(prediction(&workspace, "1.png").await.unwrap(), "ONE");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_of_only_old_records_is_refused_with_that_cause() {
    let (folder, workspace) = with_plain(&[("1", "one"), ("2", "two"), ("3", "three")]).await;
    let records = [prediction_row("1.png", "One"), prediction_row("2.png", "Two"), prediction_row("3.png", "Three")];
    add_run(&folder, &workspace, &records).await.unwrap();
    write_plain_set(&folder, "d", &[("1", "two"), ("2", "three")]);
    workspace.reimport(&folder, "d").await;
    let error = add_run(&folder, &workspace, &records).await.unwrap_err().to_string();
    assert!(error.contains("had that name before, and was left out (2, such as m: 1.png)"), "{error}");
    assert_eq!(prediction(&workspace, "2").await.unwrap(), "Two");
}
