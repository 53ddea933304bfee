use errata_core::import::AddRunRequest;
use errata_core::review::Queue;
use errata_core::scores::ScoreRequest;
use errata_core::team::{MergeReport, PatchRequest};
use errata_core::versions::FreezeRequest;
use errata_core::{Job, Result};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::*;

/// Each is `<name>.errata`, beside the set.
pub async fn copies<const N: usize>(folder: &Folder, names: [&str; N]) -> [TestWorkspace; N] {
    folder.open("set").await.close().await;
    let mut workspaces = Vec::new();
    for name in names {
        workspaces.push(copy_of(folder, "set", name).await);
    }
    workspaces.try_into().ok().unwrap()
}

async fn copy_of(folder: &Folder, closed: &str, name: &str) -> TestWorkspace {
    let file = folder.path(&format!("{name}.errata"));
    std::fs::copy(folder.path(&format!("{closed}.errata")), &file).unwrap();
    TestWorkspace::open(&file).await
}

impl TestWorkspace {
    pub async fn import_new(&self, folder: &Folder, name: &str) -> Result<MergeReport> {
        self.merge(&folder.path(name), &Job::default()).await
    }

    pub async fn patch(&self, folder: &Folder, name: &str, since: Option<&str>) -> usize {
        let since = since.map(|since| folder.text_path(since));
        let request = PatchRequest { path: folder.text_path(name), since, ..Default::default() };
        self.write_patch(&request, &Job::default()).await.unwrap().edits
    }

    async fn add(&self, folder: &Folder, name: &str, predictions: &[Value]) {
        folder.rows("run.jsonl", predictions);
        let request =
            AddRunRequest { name: name.into(), predictions: folder.text_path("run.jsonl"), ..Default::default() };
        self.add_run("importer", &request, &Job::default()).await.unwrap();
    }

    /// All that a person can see of it, in its order.
    pub async fn state(&self) -> Value {
        let mut samples = Vec::new();
        for id in self.ids("").await {
            // Where an image lies is each copy's own affair.
            let mut sample = json!(self.sample(&id).await.unwrap());
            sample["image"] = sample["image"]["version"].take();
            samples.push(sample);
        }
        let original =
            json!(self.scores(&ScoreRequest { original: true, ..Default::default() }).await.unwrap().to_summary());
        let (runs, team) = (self.overview().await.unwrap().runs, self.team().await.unwrap());
        json!([samples, self.figures().await, original, self.queue(Queue::Conflicts).await, runs, team])
    }
}

async fn work_at_random(folder: &Folder, workspace: &TestWorkspace, name: &str, random: &mut ChaCha8Rng) {
    let (number, choice) = (random.random_range(2..6), random.random_range(0..3));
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
            return workspace.add(folder, ["c", "d", "e"][choice], &[prediction]).await;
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
        let (folder, mut random) = (Folder::with_set(6), ChaCha8Rng::seed_from_u64(seed));
        let names = ["one", "two", "three"];
        let (workspaces, mut files) = (copies(&folder, names).await, Vec::new());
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
            workspaces[round].import_new(&folder, &format!("{from}.errata")).await.unwrap();
        }
        let mut states = Vec::new();
        let fresh = copy_of(&folder, "set", "fresh").await;
        for workspace in [&fresh].into_iter().chain(&workspaces) {
            files.shuffle(&mut random);
            for file in &files {
                workspace.import_new(&folder, file).await.unwrap();
            }
            states.push(workspace.state().await);
            files.extend(names.iter().filter(|_| states.len() == 1).map(|name| format!("{name}.errata")));
        }
        assert_eq!(fresh.import_new(&folder, "two.errata").await.unwrap().edits, 0);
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
    theirs.add(&folder, "c", &[json!({"image": "images/s2.png", "prediction": "x"})]).await;
    theirs.close().await;
    folder.rename("away.errata", "away/copy.errata");
    let (before, state) = (folder.files("away"), ours.state().await);

    let preview = ours.preview_merge(&folder.path("away/copy.errata"), &Job::default()).await.unwrap();
    assert_eq!(ours.state().await, state);
    let report = ours.import_new(&folder, "away/copy.errata").await.unwrap();
    assert_eq!(json!(preview), json!(report));
    assert_eq!((report.samples, report.conflicts, report.new_runs), (3, 1, vec!["c".to_owned()]));
    assert_eq!(ours.queue(Queue::Conflicts).await, ["s0"]);
    assert!(folder.files("away") == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn separate_imports_of_one_set_merge_and_another_set_is_refused() {
    let folder = Folder::with_set(4);
    let ours = folder.open("set").await;
    folder.import("again.errata", &folder.request("set")).await.unwrap();
    let again = TestWorkspace::open(&folder.path("again.errata")).await;
    again.set(json!({"sample": "s2", "label": "corrected"})).await;
    again.patch(&folder, "again.patch", None).await;
    assert!(ours.import_new(&folder, "again.patch").await.unwrap_err().to_string().contains("no copy of this one"));
    assert_eq!(ours.import_new(&folder, "again.errata").await.unwrap().conflicts, 0);
    assert_eq!((ours.ids("").await.len(), ours.figures().await), (4, again.figures().await));
    again.import_new(&folder, "set.errata").await.unwrap();
    assert_eq!(ours.state().await, again.state().await);

    folder.image("other/s0.png", 900);
    folder.open("other").await.close().await;
    let state = ours.state().await;
    for (file, cause) in [("other.errata", "shares no images"), ("set/test.jsonl", "neither"), ("set", "folder")] {
        assert!(ours.import_new(&folder, file).await.unwrap_err().to_string().contains(cause), "{file}");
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
    assert!(ours.import_new(&folder, "other.errata").await.unwrap_err().to_string().contains("only 1 of 3 images"));
    assert_eq!(ours.import_new(&folder, "part.errata").await.unwrap().conflicts, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_patch_survives_git_and_mail_or_is_refused_whole() {
    let folder = Folder::with_set(3);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let label = "\tif (p == null)\r\n  总数\u{2028} \n";
    theirs.set(json!({"sample": "s0", "label": label})).await;
    theirs.set(json!({"sample": "s1", "note": "blurred", "status": "rework"})).await;
    assert_eq!(theirs.patch(&folder, "p", None).await, 3);
    let (patch, state) = (folder.read("p"), ours.state().await);
    let lines: Vec<&str> = patch.split_inclusive('\n').collect();
    assert_eq!(lines.len(), 6);

    for spoilt in
        [patch.replace("blurred", "sharp"), lines[..3].concat(), lines[..5].concat(), patch[..patch.len() - 9].into()]
    {
        folder.write("spoilt", spoilt);
        assert!(ours.import_new(&folder, "spoilt").await.unwrap_err().to_string().contains("changed or cut short"));
        assert_eq!(ours.state().await, state);
    }
    folder.write("mailed", format!("\u{feff}{}{patch}", patch.replace('\n', "\r\n\r\n")));
    assert_eq!(ours.import_new(&folder, "mailed").await.unwrap().edits, 3);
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
    assert!(has_notice(&ours.import_new(&folder, "p").await.unwrap().notices, "relink", "new.png"));
    assert!(ours.import_new(&folder, "theirs.errata").await.unwrap().notices.is_empty());
    assert_eq!(ours.sample("new").await.unwrap().image.width, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_merge_leaves_nothing_and_can_be_run_again() {
    let (folder, job) = (Folder::with_set(3), Job::default());
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    theirs.set(json!({"sample": "s0", "label": "new"})).await;
    job.cancel();
    assert!(ours.merge(&folder.path("theirs.errata"), &job).await.is_err());
    assert_eq!(ours.label("s0").await.unwrap(), label(0));
    assert_eq!(ours.import_new(&folder, "theirs.errata").await.unwrap().edits, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn versions_and_runs_that_got_one_name_are_both_kept() {
    let (folder, job) = (Folder::with_set(3), Job::default());
    folder.remove("set/runs/b");
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let rename = serde_json::from_value(json!({"run": "a", "name": "c"})).unwrap();
    ours.change_run("one", &rename, &job).await.unwrap();
    theirs.set(json!({"sample": "s0", "status": "rejected"})).await;
    for workspace in [&theirs, &ours] {
        let keys: Vec<String> = workspace.checked().await.findings.into_iter().map(|finding| finding.key).collect();
        workspace.waive("a", &keys, Some("known")).await.unwrap();
        workspace.freeze("a", &FreezeRequest { name: "1".into(), ..Default::default() }, &job).await.unwrap();
    }
    theirs.add(&folder, "c", &[json!({"image": "images/s2.png", "prediction": "x"})]).await;

    let report = ours.import_new(&folder, "theirs.errata").await.unwrap();
    assert!(has_notice(&report.notices, "Both copies froze", "1") && has_notice(&report.notices, "Two runs", "c"));
    let versions: Vec<_> = ours.versions().await.unwrap().into_iter().map(|it| (it.name, it.samples)).collect();
    assert_eq!(versions, [("1-2".to_owned(), 2), ("1".to_owned(), 3)]);
    let names: Vec<String> = ours.overview().await.unwrap().runs.into_iter().map(|run| run.name).collect();
    assert_eq!(names, ["c", "c-2"]);
    ours.set(json!({"sample": "s1", "label": "work goes on"})).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn work_that_was_undone_is_no_conflict() {
    let folder = Folder::with_set(3);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    let lines = |label: &str| [json!({"sample": "s0", "label": label, "status": "approved"})];
    ours.try_edit("one", &lines("ours")).await.unwrap();
    ours.undo("one", &Job::default()).await.unwrap();
    theirs.try_edit("two", &lines("theirs")).await.unwrap();
    assert_eq!(ours.import_new(&folder, "theirs.errata").await.unwrap().conflicts, 0);
    assert_eq!(
        (ours.label("s0").await.unwrap(), ours.ids("status:approved").await),
        ("theirs".into(), vec!["s0".to_owned()])
    );

    // Taking back what the other has built on is a change like any other.
    theirs.import_new(&folder, "ours.errata").await.unwrap();
    ours.try_edit("one", &lines("built on theirs")).await.unwrap();
    theirs.undo("two", &Job::default()).await.unwrap();
    assert_eq!(ours.import_new(&folder, "theirs.errata").await.unwrap().conflicts, 1);
}
