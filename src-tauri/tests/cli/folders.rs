//! The folders that a user has chosen, which outlast a command and belong to that user alone.

use crate::{DEMO, Shell};

#[test]
fn another_user_has_to_allow_the_folder_once() {
    let (ours, theirs) = (Shell::with_demo(), Shell(tempfile::tempdir().unwrap()));
    std::fs::copy(ours.0.path().join("w.errata"), theirs.0.path().join("w.errata")).unwrap();
    let state = |shell: &Shell| shell.json(&["show", "w.errata", "s001"])["image"]["state"].clone();
    assert_eq!([state(&ours), state(&theirs)], ["ok", "not_chosen"]);
    theirs.json(&["relink", "w.errata", DEMO]);
    assert_eq!(state(&theirs), "ok");
}

#[test]
fn a_refused_import_names_the_flag_that_allows_its_images() {
    let shell = Shell(tempfile::tempdir().unwrap());
    let images = std::fs::read_to_string(format!("{DEMO}/manifest.jsonl")).unwrap();
    let first: serde_json::Value = serde_json::from_str(images.lines().next().unwrap()).unwrap();
    let row = serde_json::json!({"image": format!("{DEMO}/{}", first["image"].as_str().unwrap()), "label": "x"});
    std::fs::write(shell.0.path().join("rows.jsonl"), row.to_string()).unwrap();
    let refusal = shell.run(&["import", "w.errata", "rows.jsonl"], "");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("--images DIR"));
    assert_eq!(shell.json(&["import", "w.errata", "rows.jsonl", "--images", DEMO])["format"], "v5");
}
