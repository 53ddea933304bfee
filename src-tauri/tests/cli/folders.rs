//! The folders that a user has allowed, which are remembered between commands and for that user alone.

use crate::shell::{DEMO, Shell};

#[test]
fn another_user_has_to_allow_the_folder_once() {
    let ours = Shell::with_demo();
    let theirs = Shell::new();
    std::fs::copy(ours.path("w.errata"), theirs.path("w.errata")).unwrap();
    let state = |shell: &Shell| shell.json(&["show", "w.errata", "s001"])["image"]["state"].clone();
    assert_eq!([state(&ours), state(&theirs)], ["ok", "not_chosen"]);
    theirs.json(&["relink", "w.errata", DEMO]);
    assert_eq!(state(&theirs), "ok");
}

#[test]
fn a_refused_import_names_the_flag_that_allows_its_images() {
    let shell = Shell::new();
    let images = std::fs::read_to_string(format!("{DEMO}/manifest.jsonl")).unwrap();
    let first: serde_json::Value = serde_json::from_str(images.lines().next().unwrap()).unwrap();
    let row = serde_json::json!({"image": format!("{DEMO}/{}", first["image"].as_str().unwrap()), "label": "x"});
    std::fs::write(shell.path("rows.jsonl"), row.to_string()).unwrap();
    let refusal = shell.run(&["import", "w.errata", "rows.jsonl"], "");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("--images DIR"));
    assert_eq!(shell.json(&["import", "w.errata", "rows.jsonl", "--images", DEMO])["format"], "v5");
}
