//! What a patch holds.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_has_no_stored_credential_and_its_version_holds_in_the_receiver() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    // A patch leaves out the first import, so these records come with a second one.
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["stand_in"] = json!(MARKER));
    let parameters = json!({"stand_in": MARKER, "user": "one", "temperature": 0.5});
    let prediction = json!({"image": "images/s0.png", "prediction": "x", "request_parameters": parameters});
    folder.rows("set/runs/c/predictions.jsonl", &[prediction]);
    ours.reimport(&folder, "set").await;
    ours.close().await;
    // An import no longer stores a credential, so these are written as the first release had them.
    let stored = "DROP TRIGGER edit_is_never_changed;
        UPDATE edit SET value = replace(value, 'stand_in', 'api_key');
        CREATE TRIGGER edit_is_never_changed BEFORE UPDATE ON edit BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;";
    run_sql(&folder, "ours.errata", stored).await.unwrap();
    let ours = TestWorkspace::open(&folder.path("ours.errata")).await;
    freeze(&ours).await;

    assert!(has_notice(&patch(&ours, &folder).await.notices, "credential", "api_key"));
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    assert_eq!(theirs.merge(&folder.path("out/work.patch"), &Job::default()).await.unwrap().conflicts, 0);
    assert_eq!(json!(theirs.result("s0", "c").await.request_parameters), json!({"user": "one", "temperature": 0.5}));
    let release = ExportRequest { version: Some("1".into()), ..request(&folder, "release", SourceFormat::V5) };
    assert_eq!(write(&theirs, release).await.unwrap().samples, 2);

    assert_eq!(ours.merge(&folder.path("theirs.errata"), &Job::default()).await.unwrap().edits, 0);
    assert_eq!(json!(ours.result("s0", "c").await.request_parameters)["api_key"], MARKER);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_cuts_a_credential_from_a_regions_record_and_not_from_its_text() {
    let shown_key = "sk-abcdefghij0123456789";
    let folder = with_a_page(json!({}), json!({}));
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let mut pages: Value = serde_json::from_str(&folder.read("set/pages.json")).unwrap();
    pages[0]["layout_dets"][0]["tool"] = json!({"password": MARKER});
    pages[0]["layout_dets"][0]["text"] = json!(shown_key);
    folder.write("set/pages.json", pages.to_string());
    ours.reimport(&folder, "set").await;

    let notices = patch(&ours, &folder).await.notices;
    assert_eq!(Vec::from_iter(notices.iter().flat_map(|notice| &notice.examples)), ["password"]);
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
    theirs.merge(&folder.path("out/work.patch"), &Job::default()).await.unwrap();
    assert_eq!(theirs.contents_of("p").await, [format!("text_block: {shown_key}"), "text_block: two".into()]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_withholds_an_attribute_that_is_a_credential() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.set(json!({"sample": "s0", "attributes": {"api_key": MARKER, "theme": "dark"}})).await;
    freeze(&ours).await;

    assert!(has_notice(&patch(&ours, &folder).await.notices, "credential", "api_key"));
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);

    theirs.merge(&folder.path("out/work.patch"), &Job::default()).await.unwrap();
    let attributes = json!(theirs.sample("s0").await.unwrap().attributes);
    assert_eq!([&attributes["theme"], &attributes["api_key"]], [&json!("dark"), &Value::Null]);
    theirs.validate(&Default::default(), &Job::default()).await.unwrap();
}
