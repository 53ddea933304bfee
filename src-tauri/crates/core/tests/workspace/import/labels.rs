//! Which imports replace a label, and which only propose one.

use errata_core::export::ExportRequest;
use errata_core::import::{ImportRequest, SourceFormat};
use errata_core::review::Queue;
use errata_core::{Job, Status};
use serde_json::json;

use super::small_sets::*;
use crate::support::*;

const TWO: [(&str, &str); 2] = [("a", "one"), ("b", "two")];

fn write_results(folder: &Folder) {
    folder.rows("d/results.jsonl", &[json!({"image": "one.png", "text": "guess", "review_status": "approved"})]);
}

async fn export(folder: &Folder, workspace: &TestWorkspace, format: SourceFormat, filter: &str) {
    let folder = folder.text_path("out");
    let filter = filter.parse().unwrap();
    let request = ExportRequest { folder, format: format.into(), filter, ..ExportRequest::default() };
    workspace.export(&request, &Job::default()).await.unwrap();
}

/// Makes the workspace's imports look as the first release recorded them.
async fn as_first_release(folder: &Folder) {
    let forget = "DROP TRIGGER batch_is_never_changed; UPDATE batch SET gesture = 'import of d' WHERE kind = 'import'";
    run_sql(folder, "d.errata", forget).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn another_source_only_proposes_and_only_once() {
    let (folder, workspace) = with_manifest(&TWO).await;
    write_results(&folder);
    assert_eq!(workspace.reimport(&folder, "d/results.jsonl").await.proposed, 1);
    let sample = workspace.sample("a").await.unwrap();
    assert_eq!((sample.label.unwrap(), sample.status), ("one".into(), Status::Unreviewed));
    assert_eq!(proposals(&workspace, "a").await, ["guess"]);
    assert_eq!(workspace.reimport(&folder, "d/results.jsonl").await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_source_replaces_labels_on_request() {
    let (folder, workspace) = with_manifest(&TWO).await;
    write_results(&folder);
    import(&workspace, ImportRequest { replace_labels: true, ..folder.request("d/results.jsonl") }).await;
    assert_eq!(workspace.label("a").await.unwrap(), "guess");
}

#[tokio::test(flavor = "multi_thread")]
async fn another_folder_of_labels_is_another_source() {
    let (folder, workspace) = with_plain(&TWO).await;
    folder.write("guesses/a.txt", "guess");
    import(&workspace, ImportRequest { labels: Some(folder.text_path("guesses")), ..folder.request("d") }).await;
    assert_eq!([workspace.label("a").await.unwrap(), workspace.label("b").await.unwrap()], ["one", "two"]);
    assert_eq!(proposals(&workspace, "a").await, ["guess"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_can_bring_a_label_that_was_once_typed_and_changed_back() {
    let (folder, workspace) = with_plain(&TWO).await;
    workspace.set(json!({"sample": "a", "label": "typed"})).await;
    workspace.set(json!({"sample": "a", "label": "one"})).await;
    folder.write("d/a.txt", "typed");
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.label("a").await.unwrap(), "typed");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_corrected_annotation_of_an_export_replaces_the_exported_label() {
    let (folder, workspace) = with_plain(&TWO).await;
    workspace.set(json!({"sample": "a", "label": "0ne"})).await;
    export(&folder, &workspace, SourceFormat::V5, "").await;
    folder.write("out/annotations/a.txt", "One\n");
    workspace.reimport(&folder, "out").await;
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.label("a").await.unwrap(), "One");
    assert_eq!(workspace.queue(Queue::Conflicts).await.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_export_brings_its_change_and_no_older_label() {
    for format in [SourceFormat::Imagefolder, SourceFormat::Messages, SourceFormat::PaddleRec, SourceFormat::Tesstrain]
    {
        let (folder, workspace) = with_plain(&TWO).await;
        export(&folder, &workspace, format, "").await;
        folder.write("d/b.txt", "newer");
        workspace.reimport(&folder, "d").await;
        for (file, text) in
            folder.files("out").into_iter().filter_map(|(file, bytes)| Some((file, String::from_utf8(bytes).ok()?)))
        {
            folder.write(&format!("out/{}", file.display()), text.replace("one", "One"));
        }
        import(&workspace, ImportRequest { format: Some(format), ..folder.request("out") }).await;
        assert_eq!(
            [workspace.label("a").await.unwrap(), workspace.label("b").await.unwrap()],
            ["One", "newer"],
            "{format:?}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filtered_export_that_comes_back_changes_nothing() {
    let (folder, workspace) = with_plain(&TWO).await;
    workspace.set(json!({"sample": "a", "status": "approved"})).await;
    export(&folder, &workspace, SourceFormat::V5, "status:approved").await;
    assert_eq!(workspace.reimport(&folder, "out").await.changes, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_brings_back_no_sample_that_has_been_dropped_since() {
    let (folder, workspace) = with_plain(&TWO).await;
    export(&folder, &workspace, SourceFormat::V5, "").await;
    write_plain_set(&folder, "d", &TWO[..1]);
    workspace.reimport(&folder, "d").await;
    workspace.reimport(&folder, "out").await;
    assert_eq!(workspace.ids("").await, ["a"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_folder_that_the_first_release_imported_is_still_followed() {
    let (folder, workspace) = with_manifest(&[("a", "one"), ("b", "two"), ("c", "three")]).await;
    as_first_release(&folder).await;
    write_list(&folder, "manifest.jsonl", &TWO);
    folder.change_rows("d/manifest.jsonl", |rows| rows[0]["label"] = "One".into());
    assert_eq!(workspace.reimport(&folder, "d").await.removed_samples, 1);
    assert_eq!(workspace.label("a").await.unwrap(), "One");
}

#[tokio::test(flavor = "multi_thread")]
async fn another_file_in_a_folder_that_the_first_release_imported_only_proposes() {
    let (folder, workspace) = with_manifest(&TWO[..1]).await;
    as_first_release(&folder).await;
    write_results(&folder);
    assert_eq!(workspace.reimport(&folder, "d/results.jsonl").await.proposed, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_that_was_undone_can_be_made_again() {
    let (folder, workspace) = with_plain(&TWO).await;
    write_plain_set(&folder, "d", &[("a", "one"), ("c", "three")]);
    folder.write("d/a.txt", "One");
    let first = workspace.reimport(&folder, "d").await;
    workspace.undo("importer", &Job::default()).await.unwrap();
    assert_eq!(workspace.ids("").await, ["a", "b"]);
    assert_eq!(json!(workspace.reimport(&folder, "d").await), json!(first));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_correction_comes_back_though_the_export_converted_its_image() {
    let folder = Folder::new();
    write_image_of(&folder, "d/a.jpg", "one");
    folder.write("d/a.txt", "0ne");
    let workspace = folder.open("d").await;
    workspace.set(json!({"sample": "a", "label": "one"})).await;
    export(&folder, &workspace, SourceFormat::Tesstrain, "").await;
    folder.write("out/d-ground-truth/a.gt.txt", "One\n");
    import(&workspace, ImportRequest { format: Some(SourceFormat::Tesstrain), ..folder.request("out") }).await;
    let sample = workspace.sample("a").await.unwrap();
    assert_eq!(sample.label.unwrap(), "One");
    assert_eq!(sample.image.path, "a.jpg");
    assert_eq!(sample.conflicts.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_workspaces_export_only_proposes() {
    let (folder, workspace) = with_plain(&TWO).await;
    folder.import("other.errata", &folder.request("d")).await.unwrap();
    export(&folder, &TestWorkspace::open(&folder.path("other.errata")).await, SourceFormat::V5, "").await;
    folder.write("out/annotations/a.txt", "theirs");
    workspace.reimport(&folder, "out").await;
    assert_eq!(workspace.label("a").await.unwrap(), "one");
    assert_eq!(proposals(&workspace, "a").await, ["theirs"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_file_in_a_folder_only_proposes() {
    let folder = Folder::new();
    write_image_of(&folder, "d/a.png", "one");
    folder.rows("d/labels.jsonl", &[test_row("a.png", "one")]);
    let workspace = folder.open("d").await;
    folder.rows("d/second.jsonl", &[test_row("a.png", "guess")]);
    workspace.reimport(&folder, "d").await;
    folder.rows("d/labels.jsonl", &[test_row("a.png", "One")]);
    workspace.reimport(&folder, "d").await;
    assert_eq!(workspace.label("a").await.unwrap(), "One");
    assert_eq!(proposals(&workspace, "a").await, ["guess"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_source_that_agrees_replaces_no_field() {
    let folder = Folder::new();
    write_image_of(&folder, "d/a.png", "one");
    for (file, credit) in [("manifest", "the archive"), ("results", "a model")] {
        folder.rows(&format!("d/{file}.jsonl"), &[json!({"image": "a.png", "label": "one", "credit": credit})]);
    }
    let workspace = folder.open("d").await;
    workspace.reimport(&folder, "d/results.jsonl").await;
    export(&folder, &workspace, SourceFormat::V5, "").await;
    assert_eq!(folder.read_rows("out/manifest.jsonl")[0]["credit"], "the archive");
}
