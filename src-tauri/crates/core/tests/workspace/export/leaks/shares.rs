//! What a share holds.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_share_names_no_folder_of_its_sender() {
    let folder = Folder::with_set(2);
    let elsewhere = Folder::new();
    let inner = folder.text_path("raw/scan.png");
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["scanned_from"] = json!(inner));
    let workspace = folder.open("set").await;
    let sender = folder.path("set").parent().unwrap().file_name().unwrap().to_str().unwrap().to_owned();
    for place in [&folder, &elsewhere] {
        share(&workspace, place, "out", "", false).await.unwrap();
        assert_eq!(files_containing(place, "out", &sender), [""; 0]);
    }
    let near = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    assert!(near.picture("s0", false).await.is_ok());
    let far = TestWorkspace::open(&elsewhere.path("out/set-one.errata")).await;
    assert_eq!(far.relink(&folder.path("set"), &Job::default()).await.unwrap().found, 2);
    assert!(far.picture("s0", false).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_has_no_text_parameter_or_stored_credential_and_merges_both_ways() {
    let folder = Folder::with_set(2);
    let parameters = json!({"user": MARKER, "temperature": 0.5});
    for file in ["set/runs/a/predictions.jsonl", "set/runs/a/judge.jsonl"] {
        folder.change_rows(file, |rows| rows[0]["request_parameters"] = parameters.clone());
    }
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["stand_in"] = json!(MARKER));
    folder.open("set").await.close().await;
    // An import no longer stores a credential, so these are written as the first release had them.
    let stored = r#"DROP TRIGGER edit_is_never_changed;
        UPDATE edit SET value = replace(value, 'stand_in', 'api_key');
        INSERT INTO edit SELECT NULL, batch, (SELECT max(number) + 1 FROM edit AS other WHERE other.batch = edit.batch),
            sample, '', '', 'attribute:hf_token', '', '"MARKER-7781"' FROM edit WHERE sample = 's1' AND field = 'image';
        CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;"#;
    run_sql(&folder, "set.errata", stored).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;
    freeze(&workspace).await;
    share(&workspace, &folder, "out", "", false).await.unwrap();
    share(&workspace, &folder, "out", "", true).await.unwrap();
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    let one = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    assert_eq!(json!(one.result("s0", "a").await.request_parameters), json!({"temperature": 0.5}));
    one.set(json!({"sample": "s0", "label": "theirs"})).await;
    let merged = workspace.merge_from(&folder, "out/set-one.errata").await.unwrap();
    assert_eq!((merged.edits, merged.conflicts), (1, 0));
    assert_eq!(json!(workspace.result("s0", "a").await.request_parameters), parameters);
    one.merge_from(&folder, "set.errata").await.unwrap();
    for (copy, name) in [(&workspace, "ours"), (&one, "theirs")] {
        write(copy, ExportRequest { version: Some("1".into()), ..request(&folder, name, SourceFormat::V5) })
            .await
            .unwrap();
    }
    assert_eq!(folder.read("ours/runs/a/predictions.jsonl"), folder.read("theirs/runs/a/predictions.jsonl"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_holds_nothing_of_other_samples() {
    let (folder, workspace) = with_a_marked_sample().await;
    freeze(&workspace).await;
    workspace
        .draw_audit(
            "a",
            &serde_json::from_value(json!({"runs": ["a"], "size": 2, "seed": 1})).unwrap(),
            &Job::default(),
        )
        .await
        .unwrap();
    workspace
        .draw_spot_check("a", serde_json::from_value(json!({"size": 2, "seed": 1})).unwrap(), &Job::default())
        .await
        .unwrap();
    let both = Replacement { find: format!("{MARKER}|def"), replace: "x".into(), regex: true, ..Default::default() };
    workspace.replace("a", &both, &Job::default()).await.unwrap();
    folder.rename("set/images/s1.png", &format!("moved/{MARKER}.png"));
    workspace.relink(&folder.path("moved"), &Job::default()).await.unwrap();
    for with_images in [false, true] {
        share(&workspace, &folder, "out", "id:s0", with_images).await.unwrap();
    }
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_keeps_the_reason_for_a_change_to_its_own_samples() {
    let (folder, workspace) = with_a_marked_sample().await;
    redact(&workspace).await;
    share(&workspace, &folder, "out", &format!("id:{MARKER}"), false).await.unwrap();
    assert_eq!(files_containing(&folder, "out", "→ `[redacted]`"), ["set-one.errata"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_that_fails_changes_nothing() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let before = workspace.revision().await.unwrap();
    // The folder can be made, but SQLite opens no file whose path is this long.
    let deep = format!("out/{}", vec!["d".repeat(200); 4].join("/"));
    assert!(share(&workspace, &folder, &deep, "", false).await.is_err());
    assert_eq!(workspace.revision().await.unwrap(), before);
    assert!(!folder.path("out").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_of_ids_that_are_paths_is_refused_until_they_are_allowed() {
    let folder = Folder::with_set(1);
    folder.open("set").await.close().await;
    // An import no longer stores such an id, so it is written as the first release had it.
    let stored = "DROP TRIGGER edit_is_never_changed;
        UPDATE edit SET sample = '/home/ann/s0.png' WHERE sample = 's0';
        UPDATE sample SET id = '/home/ann/s0.png';
        CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;";
    run_sql(&folder, "set.errata", stored).await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("set.errata")).await;

    let refused = share(&workspace, &folder, "out", "", false).await.unwrap_err();
    assert_eq!(refused.code, errata_core::ErrorCode::PathIds);
    assert!(!folder.path("out").exists());
    let names = vec!["one".into()];
    let allowed =
        ShareRequest { folder: folder.text_path("out"), names, with_path_ids: Some(true), ..Default::default() };
    assert_eq!(workspace.cut_shares("a", &allowed, &Job::default()).await.unwrap().samples, 1);
}
