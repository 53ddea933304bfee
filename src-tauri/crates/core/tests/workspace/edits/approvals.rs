//! Approvals, which hold only for the label and the image that the approver saw.

use errata_core::edits::{Gesture, Replacement};
use errata_core::import::ProposeRequest;
use errata_core::{Job, Status};
use serde_json::json;

use crate::support::*;

async fn approve(workspace: &TestWorkspace) {
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
}

/// Whether s0 is approved. It asserts that the sample's view and the lists agree.
async fn is_approved(workspace: &TestWorkspace) -> bool {
    let is_listed = workspace.ids("status:approved").await.contains(&"s0".to_owned());
    assert_eq!(
        workspace.sample("s0").await.unwrap().status,
        if is_listed { Status::Approved } else { Status::Unreviewed }
    );
    is_listed
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_lapses_whichever_way_the_label_or_the_image_changes() {
    for way in ["colleague", "import", "replace", "proposal", "image", "undo"] {
        let folder = Folder::with_set(1);
        let job = Job::default();
        let workspace = folder.open("set").await;
        if way == "undo" {
            workspace.try_edit("b", &[json!({"sample": "s0", "label": "other"})]).await.unwrap();
        }
        approve(&workspace).await;
        assert!(is_approved(&workspace).await);
        match way {
            "colleague" => _ = workspace.try_edit("b", &[json!({"sample": "s0", "label": "other"})]).await.unwrap(),
            "import" => {
                workspace.relabel_in_the_file(&folder, "other").await;
                // An import may leave an approved label in use, and then so is its approval.
                assert_ne!(is_approved(&workspace).await, workspace.label("s0").await != Some(label(0)));
                continue;
            }
            "replace" => {
                let request = Replacement { find: "def".into(), replace: "fn".into(), ..Default::default() };
                workspace.replace("a", &request, &job).await.unwrap();
            }
            "proposal" => {
                folder.rows("p.jsonl", &[json!({"sample": "s0", "label": "other"})]);
                let request = ProposeRequest { path: folder.text_path("p.jsonl"), ..Default::default() };
                workspace.propose("a", &request, &job).await.unwrap();
                workspace.set(json!({"sample": "s0", "accept": "p.jsonl"})).await;
            }
            "image" => {
                folder.image("set/images/s0.png", 99);
                workspace.accept_images("a", &["s0".into()], &job).await.unwrap();
            }
            _ => _ = workspace.undo_by("b").await.unwrap(),
        }
        assert!(!is_approved(&workspace).await, "{way}");
        approve(&workspace).await;
        assert!(is_approved(&workspace).await, "{way}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_holds_again_once_the_change_is_undone() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    approve(&workspace).await;
    workspace.try_edit("b", &[json!({"sample": "s0", "label": "other"})]).await.unwrap();
    workspace.undo_by("b").await.unwrap();
    assert!(is_approved(&workspace).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_holds_through_the_approvers_own_typing() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    approve(&workspace).await;
    workspace.set(json!({"sample": "s0", "label": "one"})).await;
    workspace.save_content("a", ("s0", None), "two", Some("one"), Gesture::default()).await.unwrap();
    assert!(is_approved(&workspace).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_that_was_merged_is_not_renewed_by_someone_of_the_same_name() {
    let folder = Folder::with_set(1);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    approve(&theirs).await;
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    ours.set(json!({"sample": "s0", "label": "other"})).await;
    assert!(!is_approved(&ours).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_label_changed_in_another_copy_is_approved_in_neither() {
    let folder = Folder::with_set(1);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    theirs.set(json!({"sample": "s0", "label": "half typed"})).await;
    approve(&ours).await;
    ours.patch(&folder, "p", None).await;
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    theirs.merge_from(&folder, "p").await.unwrap();
    assert!(!is_approved(&ours).await);
    assert!(!is_approved(&theirs).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_files_approval_is_for_the_files_label() {
    let folder = Folder::with_set(1);
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["review_status"] = "approved".into());
    let workspace = folder.open("set").await;
    assert!(is_approved(&workspace).await);
    workspace.set(json!({"sample": "s0", "label": "other"})).await;
    assert!(!is_approved(&workspace).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_does_not_approve_a_correction_that_it_lacks() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "label": "half typed"})).await;
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["review_status"] = "approved".into());
    workspace.reimport(&folder, "set").await;
    assert!(!is_approved(&workspace).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pages_approval_lapses_when_a_region_changes() {
    let folder = Folder::new();
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../data/demo-pages");
    let format = Some(errata_core::import::SourceFormat::Omnidocbench);
    let request = errata_core::import::ImportRequest { path: data.into(), format, ..Default::default() };
    folder.import("pages.errata", &request).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("pages.errata")).await;
    let page = workspace.ids("").await.remove(0);
    let region = workspace.sample(&page).await.unwrap().regions.remove(0).id;
    for (key, value) in [("content", json!("other")), ("outline", json!([[1, 1], [9, 9]])), ("deleted", json!(true))] {
        workspace.set(json!({"sample": page, "status": "approved"})).await;
        assert_eq!(workspace.sample(&page).await.unwrap().status, Status::Approved);
        workspace.try_edit("b", &[json!({"sample": page, "region": region, key: value})]).await.unwrap();
        assert_eq!(workspace.sample(&page).await.unwrap().status, Status::Unreviewed, "{key}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_of_format_3_lapses_at_the_next_change() {
    let folder = Folder::new();
    folder.write("old.errata", include_bytes!("../../fixtures/format-3.errata"));
    let workspace = TestWorkspace::open(&folder.path("old.errata")).await;
    let approved = workspace.ids("status:approved").await.remove(0);
    workspace.try_edit("newcomer", &[json!({"sample": approved, "label": "other"})]).await.unwrap();
    assert_eq!(workspace.sample(&approved).await.unwrap().status, Status::Unreviewed);
}

/// Each adds a batch of one edit to `s3`, as earlier formats did.
const OLD_WORK: [(&str, &str); 2] = [
    (
        "approved.errata",
        r#"INSERT INTO batch SELECT 100, '0000000000004a', 'edit', 'one', '2099', 'g', '', value, 100 FROM local WHERE key = 'heads';
           INSERT INTO edit VALUES (NULL, 100, 0, 's3', '', '', 'status', '', '"approved"');
           UPDATE local SET value = '["0000000000004a"]' WHERE key = 'heads'"#,
    ),
    (
        "changed.errata",
        r#"INSERT INTO batch SELECT 100, '0000000000004b', 'edit', 'two', '2098', 'h', '', value, 100 FROM local WHERE key = 'heads';
           INSERT INTO edit SELECT NULL, 100, 0, 's3', '', '', 'label', id || ':' || number, '"other"'
           FROM edit JOIN batch ON batch.seq = edit.batch WHERE sample = 's3' AND field = 'label' ORDER BY edit.seq DESC LIMIT 1;
           UPDATE local SET value = '["0000000000004b"]' WHERE key = 'heads'"#,
    ),
];

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_and_a_change_that_two_copies_made_before_format_4_do_not_combine() {
    for ours in 0..2 {
        let folder = Folder::new();
        for (file, work) in OLD_WORK {
            folder.write(file, include_bytes!("../../fixtures/format-2.errata"));
            run_sql(&folder, file, work).await.unwrap();
        }
        let workspace = TestWorkspace::open(&folder.path(OLD_WORK[ours].0)).await;
        workspace.merge_from(&folder, OLD_WORK[1 - ours].0).await.unwrap();
        let sample = workspace.sample("s3").await.unwrap();
        assert_eq!((sample.label.as_deref(), sample.status), (Some("other"), Status::Unreviewed));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approval_lapses_though_its_merge_was_interrupted() {
    let folder = Folder::new();
    for (file, work) in OLD_WORK {
        folder.write(file, include_bytes!("../../fixtures/format-2.errata"));
        run_sql(&folder, file, work).await.unwrap();
    }
    let workspace = TestWorkspace::open(&folder.path("approved.errata")).await;
    run_sql(&folder, "approved.errata", crate::edits::undo::REFUSE_ADDITIONS).await.unwrap();
    workspace.merge_from(&folder, "changed.errata").await.unwrap_err();
    run_sql(&folder, "approved.errata", "DROP TRIGGER crash").await.unwrap();
    let sample = TestWorkspace::open(workspace.path()).await.sample("s3").await.unwrap();
    assert_eq!((sample.label.as_deref(), sample.status), (Some("other"), Status::Unreviewed));
}
