//! Shares, their archives, and the team's progress and agreement.

use std::io::Write;

use errata_api::{Session, UserSettings};
use errata_core::Job;
use errata_core::images::ImageState;
use errata_core::review::Queue;
use errata_core::team::ShareRequest;
use errata_core::versions::FreezeRequest;
use serde_json::json;

use crate::support::*;

pub fn for_two(folder: &Folder) -> ShareRequest {
    let names = vec!["one".into(), "二".into()];
    ShareRequest { folder: folder.text_path("out"), names, overlap: Some(0.2), ..Default::default() }
}

fn session(folder: &Folder) -> Session {
    Session::new(UserSettings { config: folder.path("config"), data: folder.path("data"), user: "one".into() })
}

/// A set of 10 with a draw for an audit and one for a spot check, and its two shares.
async fn two_shares() -> (Folder, TestWorkspace, [TestWorkspace; 2]) {
    let folder = Folder::with_set(10);
    let job = Job::default();
    let whole = folder.open("set").await;
    whole.set(json!({"sample": "s3", "label": "before the cut"})).await;
    let draw = serde_json::from_value(json!({"runs": ["a"], "size": 9, "seed": 1})).unwrap();
    whole.draw_audit("a", &draw, &Job::default()).await.unwrap();
    whole
        .draw_spot_check("a", serde_json::from_value(json!({"size": 9, "seed": 1})).unwrap(), &Job::default())
        .await
        .unwrap();
    let report = whole.cut_shares("a", &for_two(&folder), &job).await.unwrap();
    assert_eq!((report.samples, report.overlap), (10, 2));
    assert!(whole.cut_shares("a", &for_two(&folder), &job).await.unwrap_err().to_string().contains("already"));

    let one = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    let two = TestWorkspace::open(&folder.path("out/set-二.errata")).await;
    (folder, whole, [one, two])
}

#[tokio::test(flavor = "multi_thread")]
async fn shares_cover_the_set_and_overlap_as_asked() {
    let (_folder, _whole, [one, two]) = two_shares().await;
    let first = one.ids("").await;
    let second = two.ids("").await;
    assert_eq!(first.len(), 6);
    assert_eq!(second.len(), 6);
    assert_eq!(first.iter().filter(|id| second.contains(id)).count(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_has_its_samples_whole_and_its_part_of_the_draws() {
    let (_folder, whole, [one, _two]) = two_shares().await;
    let first = one.ids("").await;
    for id in &first {
        assert_eq!(json!(one.sample(id).await.unwrap()), json!(whole.sample(id).await.unwrap()));
    }
    for queue in [Queue::Audit, Queue::SpotCheck] {
        let waiting = one.queue(queue).await;
        assert!(waiting.len() >= 5);
        assert!(waiting.iter().all(|id| first.contains(id)));
    }
    assert!(one.audits(&Job::default()).await.is_ok());
    assert!(one.spot_check(&Job::default()).await.is_ok());
    assert!(one.next_blind(&[], &Default::default(), &Job::default()).await.is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_cannot_be_frozen() {
    let (_folder, _whole, [one, _two]) = two_shares().await;
    let job = Job::default();
    let freeze = FreezeRequest { name: "1".into(), ..Default::default() };
    assert!(one.freeze("a", &freeze, &job).await.unwrap_err().to_string().contains("only part"));
    assert!(one.validation_report().await.blockers.partial_copy);
    assert!(one.overview().await.unwrap().partial_copy);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_work_in_shares_comes_back_and_a_share_can_become_whole() {
    let (folder, whole, [one, two]) = two_shares().await;
    let job = Job::default();
    let first = one.ids("").await;
    let second = two.ids("").await;
    let freeze = FreezeRequest { name: "1".into(), ..Default::default() };
    let approve = |ids: &[String]| ids.iter().map(|id| json!({"sample": id, "status": "approved"})).collect::<Vec<_>>();
    one.try_edit("One", &approve(&first)).await.unwrap();
    let own: Vec<String> = second.iter().filter(|id| !first.contains(id)).cloned().collect();
    two.try_edit("another name", &approve(&own[..3])).await.unwrap();
    two.patch(&folder, "two.patch", None).await;
    assert_eq!(folder.read("two.patch").matches("\"batch\"").count(), 1);
    assert!(has_notice(&one.merge_from(&folder, "two.patch").await.unwrap().notices, "this copy lacks", &own[0]));
    whole.merge_from(&folder, "out/set-one.errata").await.unwrap();
    assert_eq!(whole.ids("status:approved").await.len(), 9);
    let team = whole.team(&Job::default()).await.unwrap().annotators;
    let done: Vec<_> = team.iter().filter(|it| it.assigned > 0).map(|it| (it.assigned_done, it.assigned)).collect();
    assert_eq!(done, [(6, 6), (3, 6)]);

    assert_eq!(one.merge_from(&folder, "set.errata").await.unwrap().new_samples, 4);
    assert_eq!(one.state().await, whole.state().await);
    assert!(!one.validation_report().await.blockers.partial_copy);
    assert!(!one.freeze("a", &freeze, &job).await.is_err_and(|error| error.to_string().contains("only part")));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_archive_opens_anywhere_with_its_images_and_keeps_the_work_done() {
    let folder = Folder::with_set(4);
    let elsewhere = Folder::new();
    let request =
        ShareRequest { with_images: Some(true), filter: Some("difficulty:simple".into()), ..for_two(&folder) };
    folder.open("set").await.cut_shares("a", &request, &Job::default()).await.unwrap();
    elsewhere.write("share.zip", std::fs::read(folder.path("out/set-one.zip")).unwrap());
    drop(folder);

    let session = session(&elsewhere);
    session.open(&elsewhere.path("share.zip")).await.unwrap();
    let workspace = TestWorkspace(session.workspace().unwrap());
    let [id] = &workspace.ids("").await[..] else { panic!("two samples are simple") };
    assert_eq!(workspace.sample(id).await.unwrap().image.state, ImageState::Ok);
    workspace.set(json!({"sample": id, "label": "mine"})).await;
    session.close().await;
    session.open(&elsewhere.path("share.zip")).await.unwrap();
    let workspace = TestWorkspace(session.workspace().unwrap());
    assert_eq!(workspace.label(id).await.unwrap(), "mine");
    assert_eq!(workspace.merge_from(&elsewhere, "share.zip").await.unwrap().edits, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn no_name_in_an_archive_leads_out_of_its_folder() {
    let folder = Folder::new();
    for name in ["../escaped.txt", "a/../../escaped.txt", r"..\escaped.txt"] {
        let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for name in ["share.errata", name] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(b"text").unwrap();
        }
        folder.write("in/share.zip", archive.finish().unwrap().into_inner());
        let before = folder.files("");
        assert!(
            session(&folder).open(&folder.path("in/share.zip")).await.unwrap_err().to_string().contains("leads out")
        );
        assert!(folder.files("") == before, "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn agreement_counts_only_work_done_apart_and_outlasts_settling() {
    let folder = Folder::with_set(5);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let relabel = |id: &str, label: &str| json!({"sample": id, "label": label});
    let approve = |id: &str| json!({"sample": id, "status": "approved"});
    let mark = |id: &str, mark: u8, tags: &[&str]| json!({"sample": id, "run": "a", "dimension_scores": {SYMBOLS: mark}, "error_tags": tags});
    let tag = ours.overview().await.unwrap().scheme.tags[1].id.clone();
    let lines = [relabel("s0", "abcd"), approve("s1"), mark("s2", 2, &[&tag]), mark("s3", 8, &[]), approve("s4")];
    ours.try_edit("one", &lines).await.unwrap();
    let lines =
        [relabel("s0", "abcx"), approve("s1"), mark("s2", 4, &[&tag]), mark("s3", 8, &[]), relabel("s4", "undone")];
    theirs.try_edit("two", &lines[..4]).await.unwrap();
    theirs.try_edit("two", &lines[4..]).await.unwrap();
    theirs.undo("two", &Job::default()).await.unwrap();
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    ours.try_edit("one", &[relabel("s0", "abcx"), mark("s2", 4, &[])]).await.unwrap();
    ours.try_edit("two", &[relabel("s4", "after seeing it")]).await.unwrap();

    let team = ours.team(&Job::default()).await.unwrap();
    let [pair] = &team.pairs[..] else { panic!("two people make one pair") };
    assert_eq!(pair.samples, 2);
    assert_eq!(pair.identical, 1);
    assert_eq!(pair.mean_ned, 0.125);
    assert_eq!(&pair.differing[..], &["s0".to_owned()][..]);
    // Marks 2, 4 and 8, 8: the observed disagreement is 2 and the expected one 18.
    let symbols = team.marks.iter().find(|it| it.id == SYMBOLS).unwrap();
    assert!((symbols.alpha.unwrap() - 8.0 / 9.0).abs() < 1e-12);
    assert_eq!(symbols.units, 2);
    assert_eq!(team.overlap, 4);
    assert_eq!(team.marks[0].alpha, None);
    assert_eq!(team.all_tags.alpha, Some(1.0));
    let work: Vec<_> = team.annotators.iter().map(|it| (&*it.name, it.reviewed, it.labels, it.verdicts)).collect();
    assert_eq!(work, [("one", 2, 1, 2), ("two", 1, 2, 2)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_small_share_merges_a_set_too_large_for_one_transaction() {
    let folder = Folder::new();
    (0..1100).for_each(|number| folder.image(&format!("set/s{number}.png"), number));
    let whole = folder.open("set").await;
    let request = ShareRequest { filter: Some("id:s1,s700".into()), ..for_two(&folder) };
    whole.cut_shares("a", &request, &Job::default()).await.unwrap();
    whole.set(json!({"sample": "s999", "label": "after the cut"})).await;
    let share = TestWorkspace::open(&folder.path("out/set-one.errata")).await;
    share.merge_from(&folder, "set.errata").await.unwrap();
    assert_eq!(share.ids("").await, whole.ids("").await);
    assert_eq!(share.figures().await, whole.figures().await);
    assert_eq!(share.label("s999").await.unwrap(), "after the cut");
    assert_eq!(share.merge_from(&folder, "set.errata").await.unwrap().edits, 0);
    let freeze = FreezeRequest { name: "1".into(), ..Default::default() };
    assert_eq!(share.freeze("a", &freeze, &Job::default()).await.unwrap_err().code, errata_core::ErrorCode::Blocked);
}

#[tokio::test(flavor = "multi_thread")]
async fn shares_and_patches_need_a_place_to_be_written() {
    let folder = Folder::with_set(4);
    let workspace = folder.open("set").await;
    let shares = ShareRequest { folder: " ".into(), ..for_two(&folder) };
    assert!(
        workspace
            .preview_shares(&shares, &Job::default())
            .await
            .unwrap_err()
            .to_string()
            .contains("no folder is named")
    );
    let patch = errata_core::team::PatchRequest::default();
    assert!(workspace.write_patch(&patch, &Job::default()).await.unwrap_err().to_string().contains("no file is named"));
}
