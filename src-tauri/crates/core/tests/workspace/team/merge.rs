//! Merging copies and patches.

use errata_core::Job;
use errata_core::review::Queue;
use errata_core::team::PatchRequest;
use errata_core::versions::FreezeRequest;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::support::*;

async fn work_at_random(folder: &Folder, workspace: &TestWorkspace, name: &str, random: &mut ChaCha8Rng) {
    let number = random.random_range(2..6);
    let choice = random.random_range(0..3);
    let sample = format!("s{number}");
    let line = match random.random_range(0..10) {
        0 | 1 => json!({"sample": sample, "label": format!("text {choice}\r\n")}),
        2 => json!({"sample": sample, "status": (["approved", "rework", "rejected"][choice])}),
        3 | 4 => json!({"sample": sample, "run": "a", "dimension_scores": {SYMBOLS: choice}}),
        5 => return drop(workspace.undo(name, &Job::default()).await),
        8 => return drop(workspace.undo("importer", &Job::default()).await),
        9 => return drop(workspace.redo("importer", &Job::default()).await),
        6 => {
            let prediction = json!({"image": format!("images/s{number}.png"), "prediction": format!("read {choice}")});
            return workspace.add_run_from_rows(folder, ["c", "d", "e"][choice], &[prediction]).await;
        }
        _ => {
            let more = format!("more{choice}");
            folder.image(&format!("{more}/n{choice}.png"), 100 + choice);
            folder.write(&format!("{more}/n{choice}.txt"), "new");
            return drop(workspace.reimport(folder, &more).await);
        }
    };
    workspace.try_edit(name, &[line]).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn any_order_of_merges_ends_in_the_same_state() {
    for seed in 0..4 {
        let folder = Folder::with_set(6);
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let names = ["one", "two", "three"];
        let workspaces = copies(&folder, names).await;
        let mut files = Vec::new();
        for round in 0..3 {
            for (workspace, name) in workspaces.iter().zip(names) {
                for _ in 0..4 {
                    work_at_random(&folder, workspace, name, &mut random).await;
                }
                let earlier = (round > 0).then(|| format!("{name}-{}.patch", round - 1));
                files.push(format!("{name}-{round}.patch"));
                workspace.patch(&folder, files.last().unwrap(), earlier.as_deref()).await;
            }
            let from = names[random.random_range(0..3)];
            workspaces[round].merge_from(&folder, &format!("{from}.errata")).await.unwrap();
        }
        let mut states = Vec::new();
        let fresh = copy_of(&folder, "set", "fresh").await;
        for workspace in [&fresh].into_iter().chain(&workspaces) {
            files.shuffle(&mut random);
            for file in &files {
                workspace.merge_from(&folder, file).await.unwrap();
            }
            states.push(workspace.state().await);
            if states.len() == 1 {
                files.extend(names.iter().map(|name| format!("{name}.errata")));
            }
        }
        assert_eq!(fresh.merge_from(&folder, "two.errata").await.unwrap().edits, 0);
        fresh.close().await;
        run_sql(&folder, "fresh.errata", "DELETE FROM local WHERE key = 'derivation'").await.unwrap();
        states.push(TestWorkspace::open(&folder.path("fresh.errata")).await.state().await);
        states.iter().for_each(|state| assert_eq!(state, &states[0], "seed {seed}"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_says_what_the_merge_does_and_neither_touches_the_other_file() {
    let folder = Folder::with_set(4);
    let [ours, theirs] = copies(&folder, ["ours", "away"]).await;
    ours.try_edit("one", &[json!({"sample": "s0", "label": "ours"}), json!({"sample": "s1", "label": "alike"})])
        .await
        .unwrap();
    theirs
        .try_edit("two", &[json!({"sample": "s0", "label": "theirs"}), json!({"sample": "s1", "label": "alike"})])
        .await
        .unwrap();
    theirs.add_run_from_rows(&folder, "c", &[json!({"image": "images/s2.png", "prediction": "x"})]).await;
    theirs.close().await;
    folder.rename("away.errata", "away/copy.errata");
    let before = folder.files("away");
    let state = ours.state().await;

    let preview = ours.preview_merge(&folder.path("away/copy.errata"), &Job::default()).await.unwrap();
    assert_eq!(ours.state().await, state);
    let report = ours.merge_from(&folder, "away/copy.errata").await.unwrap();
    assert_eq!(json!(preview), json!(report));
    assert_eq!(report.samples, 3);
    assert_eq!(report.conflicts, 1);
    assert_eq!(report.new_runs, ["c"]);
    assert_eq!(ours.queue(Queue::Conflicts).await, ["s0"]);
    assert!(folder.files("away") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn separate_imports_of_one_set_merge() {
    let folder = Folder::with_set(4);
    let ours = folder.open("set").await;
    folder.import("again.errata", &folder.request("set")).await.unwrap();
    let again = TestWorkspace::open(&folder.path("again.errata")).await;
    again.set(json!({"sample": "s2", "label": "corrected"})).await;
    again.patch(&folder, "again.patch", None).await;
    assert!(ours.merge_from(&folder, "again.patch").await.unwrap_err().to_string().contains("no copy of this one"));
    assert_eq!(ours.merge_from(&folder, "again.errata").await.unwrap().conflicts, 0);
    assert_eq!(ours.ids("").await.len(), 4);
    assert_eq!(ours.figures().await, again.figures().await);
    again.merge_from(&folder, "set.errata").await.unwrap();
    assert_eq!(ours.state().await, again.state().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_set_and_what_is_no_workspace_or_patch_are_refused() {
    let folder = Folder::with_set(4);
    let ours = folder.open("set").await;
    folder.image("other/s0.png", 900);
    folder.open("other").await.close().await;
    let state = ours.state().await;
    for (file, cause) in [("other.errata", "shares no images"), ("set/test.jsonl", "neither"), ("set", "folder")] {
        assert!(ours.merge_from(&folder, file).await.unwrap_err().to_string().contains(cause), "{file}");
    }
    assert_eq!(ours.state().await, state);
}

#[tokio::test(flavor = "multi_thread")]
async fn sets_that_share_only_blank_pages_are_refused_and_a_part_of_the_same_set_is_not() {
    let folder = Folder::new();
    let sets: [(&str, &[usize]); 3] =
        [("ours", &[0, 0, 0, 1, 2]), ("other", &[0, 0, 0, 3, 4]), ("part", &[0, 0, 0, 1])];
    for (set, shades) in sets {
        shades.iter().enumerate().for_each(|(n, &shade)| folder.image(&format!("{set}/{n}.png"), shade));
        folder.open(set).await.close().await;
    }
    let ours = TestWorkspace::open(&folder.path("ours.errata")).await;
    assert!(ours.merge_from(&folder, "other.errata").await.unwrap_err().to_string().contains("only 1 of 3 images"));
    assert_eq!(ours.merge_from(&folder, "part.errata").await.unwrap().conflicts, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_survives_git_and_mail_or_is_refused_whole() {
    let folder = Folder::with_set(3);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let label = "\tif (p == null)\r\n  总数\u{2028} \n";
    theirs.set(json!({"sample": "s0", "label": label})).await;
    theirs.set(json!({"sample": "s1", "note": "blurred", "status": "rework"})).await;
    assert_eq!(theirs.patch(&folder, "p", None).await, 3);
    let patch = folder.read("p");
    let state = ours.state().await;
    let lines: Vec<&str> = patch.split_inclusive('\n').collect();
    assert_eq!(lines.len(), 6);

    for spoilt in
        [patch.replace("blurred", "sharp"), lines[..3].concat(), lines[..5].concat(), patch[..patch.len() - 9].into()]
    {
        folder.write("spoilt", spoilt);
        assert!(ours.merge_from(&folder, "spoilt").await.unwrap_err().to_string().contains("changed or cut short"));
        assert_eq!(ours.state().await, state);
    }
    folder.write("mailed", format!("\u{feff}{}{patch}", patch.replace('\n', "\r\n\r\n")));
    assert_eq!(ours.merge_from(&folder, "mailed").await.unwrap().edits, 3);
    assert_eq!(ours.label("s0").await.unwrap(), label);

    let over_the_workspace = PatchRequest { path: folder.text_path("set.errata"), ..Default::default() };
    assert!(theirs.write_patch(&over_the_workspace, &Job::default()).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn new_samples_find_their_images_where_the_other_copy_does() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    folder.image("more/new.png", 77);
    theirs.reimport(&folder, "more").await;
    theirs.patch(&folder, "p", None).await;
    assert!(has_notice(&ours.merge_from(&folder, "p").await.unwrap().notices, "relink", "new.png"));
    assert!(ours.merge_from(&folder, "theirs.errata").await.unwrap().notices.is_empty());
    assert_eq!(ours.sample("new").await.unwrap().image.width, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_merge_leaves_nothing_and_can_be_run_again() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    theirs.set(json!({"sample": "s0", "label": "new"})).await;
    job.cancel();
    assert!(ours.merge(&folder.path("theirs.errata"), &job).await.is_err());
    assert_eq!(ours.label("s0").await.unwrap(), label(0));
    assert_eq!(ours.merge_from(&folder, "theirs.errata").await.unwrap().edits, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn versions_and_runs_that_got_one_name_are_both_kept() {
    let folder = Folder::with_set(3);
    let job = Job::default();
    folder.remove("set/runs/b");
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let rename = serde_json::from_value(json!({"run": "a", "name": "c"})).unwrap();
    ours.change_run("one", &rename, &job).await.unwrap();
    theirs.set(json!({"sample": "s0", "status": "rejected"})).await;
    for workspace in [&theirs, &ours] {
        let keys: Vec<String> =
            workspace.validation_report().await.findings.into_iter().map(|finding| finding.key).collect();
        workspace.waive("a", &keys, Some("known")).await.unwrap();
        workspace.freeze("a", &FreezeRequest { name: "1".into(), ..Default::default() }, &job).await.unwrap();
    }
    theirs.add_run_from_rows(&folder, "c", &[json!({"image": "images/s2.png", "prediction": "x"})]).await;

    let report = ours.merge_from(&folder, "theirs.errata").await.unwrap();
    assert!(has_notice(&report.notices, "Both copies froze", "1"));
    assert!(has_notice(&report.notices, "Two runs", "c"));
    let versions: Vec<_> = ours.versions().await.unwrap().into_iter().map(|it| (it.name, it.samples)).collect();
    assert_eq!(versions, [("1-2".to_owned(), 2), ("1".to_owned(), 3)]);
    let names: Vec<String> = ours.overview().await.unwrap().runs.into_iter().map(|run| run.name).collect();
    assert_eq!(names, ["c", "c-2"]);
    ours.set(json!({"sample": "s1", "label": "work goes on"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn runs_added_under_one_name_in_two_unicode_forms_merge_as_one() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.add_run_from_rows(&folder, "caf\u{e9}", &[json!({"image": "images/s0.png", "prediction": "x"})]).await;
    theirs.add_run_from_rows(&folder, "cafe\u{301}", &[json!({"image": "images/s1.png", "prediction": "y"})]).await;

    let report = ours.merge_from(&folder, "theirs.errata").await.unwrap();
    assert_eq!(json!(report.notices), json!([]));
    let runs = ours.overview().await.unwrap().runs;
    assert_eq!(runs.len(), 3);
    assert_eq!(ours.prediction_of("s0", &runs[2].name).await, "x");
    assert_eq!(ours.prediction_of("s1", &runs[2].name).await, "y");
}

#[tokio::test(flavor = "multi_thread")]
async fn two_runs_that_got_one_name_in_two_unicode_forms_are_told_apart_by_a_number() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    for (workspace, run, name) in [(&ours, "a", "caf\u{e9}"), (&theirs, "b", "cafe\u{301}")] {
        let rename = serde_json::from_value(json!({"run": run, "name": name})).unwrap();
        workspace.change_run("one", &rename, &Job::default()).await.unwrap();
    }

    let report = ours.merge_from(&folder, "theirs.errata").await.unwrap();
    assert!(has_notice(&report.notices, "Two runs", "caf"));
    let names: Vec<String> = ours.overview().await.unwrap().runs.into_iter().map(|run| run.name).collect();
    assert_eq!(names, ["caf\u{e9}", "cafe\u{301}-2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn work_that_was_undone_is_no_conflict() {
    let folder = Folder::with_set(3);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let lines = |label: &str| [json!({"sample": "s0", "label": label, "status": "approved"})];
    ours.try_edit("one", &lines("ours")).await.unwrap();
    ours.undo("one", &Job::default()).await.unwrap();
    theirs.try_edit("two", &lines("theirs")).await.unwrap();
    assert_eq!(ours.merge_from(&folder, "theirs.errata").await.unwrap().conflicts, 0);
    assert_eq!(ours.label("s0").await.unwrap(), "theirs");
    assert_eq!(ours.ids("status:approved").await, ["s0"]);

    // Taking back what the other has built on is a change like any other.
    theirs.merge_from(&folder, "ours.errata").await.unwrap();
    ours.try_edit("one", &lines("built on theirs")).await.unwrap();
    theirs.undo("two", &Job::default()).await.unwrap();
    assert_eq!(ours.merge_from(&folder, "theirs.errata").await.unwrap().conflicts, 1);
}
