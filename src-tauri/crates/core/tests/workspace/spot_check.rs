//! The spot check, which estimates from a random draw how many labels are wrong.

use errata_core::Job;
use errata_core::review::Queue;
use errata_core::spot_check::{DrawRequest, SpotCheck};
use serde_json::{Value, json};

use crate::support::*;

async fn draw(workspace: &TestWorkspace, size: usize, seed: Option<u32>) -> Vec<String> {
    workspace.draw_spot_check("a", DrawRequest { size, seed }, &Job::default()).await.unwrap();
    workspace.queue(Queue::SpotCheck).await
}

async fn check(workspace: &TestWorkspace) -> SpotCheck {
    workspace.spot_check(&Job::default()).await.unwrap().unwrap()
}

/// Gives each sample these fields, as one gesture.
async fn edit(workspace: &TestWorkspace, ids: &[String], fields: Value) {
    let line = |id: &String| {
        let mut line = fields.clone();
        line["sample"] = json!(id);
        line
    };
    workspace.try_edit("a", &Vec::from_iter(ids.iter().map(line))).await.unwrap();
}

fn approve() -> Value {
    json!({"status": "approved"})
}

fn correct() -> Value {
    json!({"label": "corrected", "status": "approved"})
}

/// 20 of 100 labels are checked, and 4 of those corrected. It returns the samples that were not drawn.
async fn finished(folder: &Folder) -> (TestWorkspace, Vec<String>) {
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, 20, Some(1)).await;
    edit(&workspace, &drawn[..4], correct()).await;
    edit(&workspace, &drawn[4..], approve()).await;
    let others = workspace.ids("").await.into_iter().filter(|id| !drawn.contains(id)).collect();
    (workspace, others)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_given_seed_repeats_and_otherwise_each_draw_has_its_own() {
    let folder = Folder::with_set(60);
    let workspace = folder.open("set").await;
    assert_eq!(draw(&workspace, 20, Some(1)).await, draw(&workspace, 20, Some(1)).await);
    assert_ne!(draw(&workspace, 20, None).await, draw(&workspace, 20, None).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_what_was_decided_since_the_draw_counts() {
    let folder = Folder::with_set(24);
    let workspace = folder.open("set").await;
    edit(&workspace, &workspace.ids("").await, approve()).await;
    let ids = draw(&workspace, 5, Some(1)).await;
    assert!(check(&workspace).await.rate.is_none());
    edit(&workspace, &ids[..1], json!({"label": "corrected"})).await;
    edit(&workspace, &ids[..3], approve()).await;
    edit(&workspace, &ids[3..4], json!({"status": "rework"})).await;
    let check = check(&workspace).await;
    assert_eq!(check.checked, 4);
    assert_eq!(check.rate.unwrap().estimate, 0.5);
    assert_eq!(check.still_wrong.unwrap().estimate, 11.0);
    assert_eq!(workspace.queue(Queue::SpotCheck).await, ids[4..]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_draw_takes_only_unchecked_labels_even_with_the_old_seed() {
    let folder = Folder::with_set(100);
    let (workspace, others) = finished(&folder).await;
    assert!(workspace.draw_spot_check("a", DrawRequest { size: 81, seed: None }, &Job::default()).await.is_err());
    assert!(draw(&workspace, 20, Some(1)).await.iter().all(|id| others.contains(id)));
    assert_eq!(check(&workspace).await.population, 80);
}

#[tokio::test(flavor = "multi_thread")]
async fn labels_that_an_earlier_check_sent_back_are_still_wrong() {
    let folder = Folder::with_set(10);
    let workspace = folder.open("set").await;
    edit(&workspace, &draw(&workspace, 3, None).await, json!({"status": "rework"})).await;
    edit(&workspace, &draw(&workspace, 7, None).await, approve()).await;
    assert_eq!(json!(check(&workspace).await.still_wrong), json!({"estimate": 3.0, "low": 3.0, "high": 3.0}));
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_count_only_in_the_order_drawn() {
    let folder = Folder::with_set(100);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, 20, Some(1)).await;
    edit(&workspace, &drawn[15..], correct()).await;
    let early = check(&workspace).await;
    assert!(early.rate.is_none());
    assert!(early.advice.unwrap().en.contains(&format!("Check `{}` next", drawn[0])));
    edit(&workspace, &drawn[..15], approve()).await;
    assert_eq!(check(&workspace).await.rate.unwrap().estimate, 0.25);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_label_changed_outside_the_check_widens_the_count() {
    let folder = Folder::with_set(100);
    let (workspace, others) = finished(&folder).await;
    let before = check(&workspace).await.still_wrong.unwrap();
    edit(&workspace, &others[..1], correct()).await;
    edit(&workspace, &others[1..2], json!({"status": "rejected"})).await;
    edit(&workspace, &others[2..], approve()).await;
    let after = check(&workspace).await.still_wrong.unwrap();
    assert_eq!([after.low, after.high], [before.low - 2.0, before.high + 2.0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn many_changes_outside_the_check_leave_only_the_rate_until_they_are_undone() {
    let folder = Folder::with_set(100);
    let (workspace, others) = finished(&folder).await;
    let before = check(&workspace).await;
    edit(&workspace, &others[..30], correct()).await;
    let after = check(&workspace).await;
    assert_eq!((after.rate, after.still_wrong), (before.rate, None));
    assert!(after.advice.unwrap().en.contains("Draw a new spot check"));
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(check(&workspace).await.still_wrong, before.still_wrong);
}

#[tokio::test(flavor = "multi_thread")]
async fn samples_added_since_the_draw_are_changes_until_that_is_undone() {
    let folder = Folder::with_set(100);
    let (workspace, _) = finished(&folder).await;
    // More samples than a spot check reads one by one.
    for number in 100..2110 {
        folder.image(&format!("more/{number}.png"), number);
        folder.write(&format!("more/{number}.txt"), "new");
    }
    workspace.reimport(&folder, "more").await;
    let after = check(&workspace).await;
    assert_eq!((after.changed, after.still_wrong), (2010, None));
    workspace.undo("importer", &Job::default()).await.unwrap();
    assert_eq!(check(&workspace).await.changed, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn tidying_every_label_does_not_make_them_all_wrong() {
    let folder = Folder::with_set(100);
    let (workspace, _) = finished(&folder).await;
    let before = check(&workspace).await;
    edit(&workspace, &workspace.ids("").await, json!({"label": "tidied"})).await;
    let after = check(&workspace).await;
    assert_eq!((after.rate, after.still_wrong), (before.rate, None));
}

async fn relabel_in_the_file(folder: &Folder, workspace: &TestWorkspace, id: &str) {
    let row: usize = id[1..].parse().unwrap();
    folder.change_rows("set/test.jsonl", |rows| rows[row]["messages"][1]["content"] = "imported".into());
    workspace.reimport(folder, "set").await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_approved_label_that_an_import_changes_was_right_and_counts_as_changed() {
    let folder = Folder::with_set(100);
    let (workspace, _) = finished(&folder).await;
    let before = check(&workspace).await;
    let approved = &before.drawn[10..11];
    relabel_in_the_file(&folder, &workspace, &approved[0]).await;
    assert_eq!(workspace.label(&approved[0]).await.unwrap(), "imported");
    // What is then done with the new label says nothing of the one that was drawn.
    for decision in [json!({"note": "seen"}), approve(), correct()] {
        edit(&workspace, approved, decision).await;
        let after = check(&workspace).await;
        assert_eq!(&after.wrong, &before.wrong);
        assert_eq!(after.rate, before.rate);
        assert_eq!(after.changed, 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn approving_the_label_that_an_import_brought_does_not_approve_the_drawn_one() {
    let folder = Folder::with_set(10);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, 4, Some(1)).await;
    relabel_in_the_file(&folder, &workspace, &drawn[0]).await;
    edit(&workspace, &drawn, approve()).await;
    assert_eq!(check(&workspace).await.wrong, drawn[..1]);
}

/// Stores the current draw again as earlier releases wrote one, under a new id.
const REPEAT_AS_BEFORE: &str = "
    INSERT INTO batch (id, kind, author, time, gesture, reason, follows, published)
    SELECT 'old', kind, author, time, 'old', '', json_array(id), published + 1 FROM batch ORDER BY published DESC LIMIT 1;
    INSERT INTO edit (batch, number, sample, region, run, field, replaces, value)
    SELECT last_insert_rowid(), 0, '', '', '', field, batch.id || ':' || number,
           json_set(json_remove(value, '$.sent_back_before'), '$.id', 'old')
    FROM edit JOIN batch ON batch.seq = edit.batch WHERE field = 'spot_check'";

#[tokio::test(flavor = "multi_thread")]
async fn a_draw_of_an_earlier_release_gives_an_estimate_unless_it_repeats_checked_labels() {
    for was_checked in [false, true] {
        let folder = Folder::with_set(30);
        let workspace = folder.open("set").await;
        let drawn = draw(&workspace, 10, Some(0)).await;
        if was_checked {
            edit(&workspace, &drawn, correct()).await;
        }
        run_sql(&folder, "set.errata", REPEAT_AS_BEFORE).await.unwrap();
        edit(&workspace, &drawn, approve()).await;
        let check = check(&workspace).await;
        assert_eq!(check.checked, 10);
        assert_eq!(check.rate.is_none(), was_checked);
        assert_eq!(check.advice.is_some(), was_checked);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_gives_no_estimate_from_its_part_of_the_draw() {
    let folder = Folder::with_set(20);
    let whole = folder.open("set").await;
    draw(&whole, 12, Some(1)).await;
    whole.cut_shares("a", &crate::team::shares::for_two(&folder), &Job::default()).await.unwrap();
    let share = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    edit(&share, &share.queue(Queue::SpotCheck).await, approve()).await;
    let check = check(&share).await;
    assert!(check.checked > 0);
    assert!(check.rate.is_none());
    assert!(check.still_wrong.is_none());
}
