//! Changes to different parts of the scheme, each of which is merged, undone and reverted by itself.

use errata_core::Job;
use errata_core::edits::{Choice, NewCategory, NewTag, Settlement};
use errata_core::versions::{DiffRequest, RevertRequest};
use serde_json::{Value, json};

use crate::support::*;

async fn add_tag(workspace: &TestWorkspace, author: &str, id: &str, severe: bool) {
    workspace.add_tag(author, &NewTag { id: id.into(), name: String::new(), severe }, &Job::default()).await.unwrap();
}

async fn set_comparison(workspace: &TestWorkspace, author: &str, rules: Value) {
    workspace.set_comparison(author, &serde_json::from_value(rules).unwrap(), &Job::default()).await.unwrap();
}

async fn import_category(folder: &Folder, workspace: &TestWorkspace, category: &str) {
    folder.image(&format!("{category}/{category}.png"), 500 + category.len());
    let row = json!({"image": format!("{category}.png"), "label": "x", "category": category});
    folder.rows(&format!("{category}/manifest.jsonl"), &[row]);
    workspace.reimport(folder, category).await;
}

/// Those of these tags, categories and comparison rules that the scheme has.
async fn present<'a>(workspace: &TestWorkspace, wanted: &[&'a str]) -> Vec<&'a str> {
    let scheme = workspace.overview().await.unwrap().scheme;
    let ids = Vec::from_iter(scheme.tags.iter().map(|tag| &*tag.id).chain(scheme.categories.iter().map(|it| &*it.id)));
    wanted.iter().copied().filter(|id| ids.contains(id) || json!(scheme.comparison)[id] == true).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn additions_in_two_copies_merge_alike_in_both() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    add_tag(&ours, "one", "blurred", true).await;
    set_comparison(&ours, "one", json!({"case": true})).await;
    import_category(&folder, &ours, "maps").await;
    add_tag(&theirs, "two", "mirrored", true).await;
    set_comparison(&theirs, "two", json!({"spacing": true})).await;
    let maps = NewCategory { id: "maps".into(), name: "Road maps".into(), weight: 2.0 };
    theirs.add_category("two", &maps, &Job::default()).await.unwrap();
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    theirs.merge_from(&folder, "ours.errata").await.unwrap();

    let all = ["blurred", "mirrored", "case", "spacing", "maps"];
    assert_eq!(present(&ours, &all).await, all.to_vec());
    assert_eq!(ours.overview().await.unwrap().conflicts.len(), 0);
    assert_eq!(ours.scheme_toml().await.unwrap(), theirs.scheme_toml().await.unwrap());
}

/// `one` and `two` have each added a tag of their name, and the tag `disputed`, which is severe only for `one`.
async fn in_conflict(folder: &Folder) -> TestWorkspace {
    let [ours, theirs] = copies(folder, ["ours", "theirs"]).await;
    for (workspace, author, severe) in [(&ours, "one", true), (&theirs, "two", false)] {
        add_tag(workspace, author, author, false).await;
        add_tag(workspace, author, "disputed", severe).await;
    }
    ours.merge_from(folder, "theirs.errata").await.unwrap();
    ours
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_leaves_a_conflict_in_the_scheme_open() {
    let folder = Folder::with_set(1);
    let ours = in_conflict(&folder).await;
    assert_eq!(ours.reimport(&folder, "set").await.changes, 0);
    import_category(&folder, &ours, "maps").await;
    assert_eq!(present(&ours, &["maps"]).await, vec!["maps"]);
    assert_eq!(ours.overview().await.unwrap().conflicts.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn settling_one_part_keeps_both_sides_other_additions() {
    let folder = Folder::with_set(1);
    let ours = in_conflict(&folder).await;
    let take = Choice::Author("two".into());
    let settlement = Settlement { sample: None, run: None, region: None, field: None, seen: None, take };
    ours.settle("lead", &settlement, &Job::default()).await.unwrap();
    assert_eq!(present(&ours, &["one", "two"]).await, ["one", "two"]);
    let tags = ours.overview().await.unwrap().scheme.tags;
    assert!(!tags.iter().find(|tag| tag.id == "disputed").unwrap().severe);
}

#[tokio::test(flavor = "multi_thread")]
async fn undoing_one_change_keeps_the_others_wherever_they_were_made() {
    let folder = Folder::with_set(1);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    add_tag(&ours, "one", "mine", false).await;
    import_category(&folder, &ours, "maps").await;
    set_comparison(&ours, "two", json!({"case": true})).await;
    add_tag(&theirs, "one", "merged", false).await;
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    let all = ["mine", "maps", "case", "merged"];

    ours.undo_by("one").await.unwrap();
    assert_eq!(present(&ours, &all).await, all[1..]);
    ours.undo_by("importer").await.unwrap();
    assert_eq!(present(&ours, &all).await, all[2..]);
    for author in ["one", "importer"] {
        ours.redo(author, &Job::default()).await.unwrap();
    }
    assert_eq!(present(&ours, &all).await, all);
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_keeps_a_category_that_someone_has_given_a_sample() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    import_category(&folder, &workspace, "maps").await;
    workspace.set(json!({"sample": "s0", "category": "maps"})).await;
    workspace.undo_by("importer").await.unwrap();
    assert_eq!(present(&workspace, &["maps"]).await, ["maps"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn reverting_the_comparison_rules_keeps_what_else_was_added() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    set_comparison(&workspace, "one", json!({"case": true})).await;
    import_category(&folder, &workspace, "maps").await;
    add_tag(&workspace, "two", "blurred", false).await;
    let changes = workspace
        .diff(&DiffRequest { from: "original".into(), to: "current".into() }, &Job::default())
        .await
        .unwrap()
        .settings;
    let listed = Vec::from_iter(changes.iter().map(|change| (&*change.authors[0], change.revertible)));
    assert_eq!(listed, [("two", true), ("one", true), ("importer", false)]);

    workspace
        .revert("one", &RevertRequest { edit: changes[1].edit.clone(), to: "original".into() }, &Job::default())
        .await
        .unwrap();
    assert_eq!(present(&workspace, &["case", "maps", "blurred"]).await, ["maps", "blurred"]);
}
