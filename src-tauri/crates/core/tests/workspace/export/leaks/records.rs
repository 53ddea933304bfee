//! Credentials and folders in the records of samples and runs.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn of_a_runs_records_only_documented_fields_and_numbers_leave() {
    let folder = Folder::with_set(1);
    let private = json!({
        "argv": ["run.py", MARKER], "operator": MARKER, "attempts": [{"server": MARKER}], "by_host": {format!("{MARKER}:80"): 1},
        "usage": {"total_tokens": 7, "account": MARKER}, "seconds": 1.5, "finish_reason": "stop",
    });
    for file in ["predictions", "judge"] {
        folder.change_rows(&format!("set/runs/a/{file}.jsonl"), |rows| {
            private.as_object().unwrap().iter().for_each(|(key, value)| rows[0][key] = value.clone())
        });
    }
    write_everything(&folder.open("set").await, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
    let line = &folder.read_rows("out/plain0/runs/a/predictions.jsonl")[0];
    assert_eq!(
        json!([line["usage"], line["seconds"], line["finish_reason"]]),
        json!([{"total_tokens": 7}, 1.5, "stop"])
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn credentials_signatures_and_the_users_folders_are_cut_from_own_fields() {
    let folder = Folder::with_set(1);
    let path = folder.text_path(&format!("{MARKER}/a.png"));
    let signed = format!("https://b.example/a.png?sig={MARKER}");
    folder.change_rows("set/manifest.jsonl", |rows| {
        rows[0]["made_by"] = json!([{"hf_token": MARKER, "from": path, "url": signed}]);
    });
    folder.change_rows("set/test.jsonl", |rows| {
        rows[0]["messages"][0]["content"] =
            json!([{"type": "image", "image": format!("/elsewhere/{MARKER}.png")}, {"type": "text", "text": "OCR"}]);
    });
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "attributes": {"api_key": MARKER, "file": path, "url": signed}})).await;
    write_everything(&workspace, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
    let made_by = &folder.read_rows("out/plain0/manifest.jsonl")[0]["made_by"];
    assert_eq!(*made_by, json!([{"from": "a.png", "url": "https://b.example/a.png"}]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pages_record_has_no_credential_or_folder() {
    let folder = with_a_page(json!({"tool": {"password": MARKER}}), json!({"api_key": MARKER}));
    write_everything(&folder.open("set").await, &folder, true).await;
    assert_eq!(
        [files_containing(&folder, "out", MARKER), files_containing(&folder, "out", &folder.text_path(""))].concat(),
        [""; 0]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn other_own_fields_pass_unchanged() {
    let folder = Folder::with_set(1);
    let own = json!({
        "route": "/api/v1/users", "pattern": "/^a+$/", "host": "github", "contains_password": true, "is_secret": "no", "shown": "http://localhost:3000/v1?page=2",
        "file": r"C:\Windows\notepad.exe", "nested": {"server": "nginx", "token": "word"},
    });
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["own"] = own.clone());
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s0", "label": "another"})).await;
    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read_rows("out/manifest.jsonl")[0]["own"], own);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_id_that_is_an_images_path_loses_its_folders() {
    let folder = Folder::with_set(2);
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["id"] = json!(format!("/home/{MARKER}/s0.png")));
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": format!("/home/{MARKER}/s0.png"), "category": "P05"})).await;
    write_everything(&workspace, &folder, false).await;
    assert_eq!(files_containing(&folder, "out", MARKER), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_keeps_credentials_out_of_the_workspace_and_says_so() {
    let folder = Folder::with_set(1);
    folder.change_rows("set/manifest.jsonl", |rows| rows[0]["tools"] = json!([{"hf_token": MARKER}]));
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| rows[0]["argv"] = json!(format!("a --api-key {MARKER}")));
    let notices = folder.import("w.errata", &folder.request("set")).await.unwrap().notices;
    assert!(has_notice(&notices, "credential", "hf_token"));
    assert!(!files_containing(&folder, "", MARKER).contains(&"w.errata".into()));
}
