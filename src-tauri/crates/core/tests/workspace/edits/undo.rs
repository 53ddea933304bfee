//! Undo and redo of edits, imports, runs and jobs, also across merged copies.

use errata_core::edits::Undoing;
use errata_core::export::ExportRequest;
use errata_core::import::AddRunRequest;
use errata_core::inference::{CallState, PredictTask, Task};
use errata_core::review::Queue;
use errata_core::scores::ScoreRequest;
use errata_core::team::ShareRequest;
use errata_core::versions::{DiffRequest, FreezeRequest, Presence};
use errata_core::{ErrorCode, Job};
use serde_json::{Value, json};

use crate::support::mock_server::{MockServer, reply};
use crate::support::*;

impl TestWorkspace {
    /// Imports the folder `more`, whose samples are n0, n1, …
    async fn import_more(&self, folder: &Folder, samples: usize) {
        for n in 0..samples {
            folder.image(&format!("more/n{n}.png"), 1000 + n);
            folder.write(&format!("more/n{n}.txt"), "new");
        }
        self.reimport(folder, "more").await;
    }

    async fn add_run_reading(&self, folder: &Folder, name: &str, samples: &[usize], text: &str) {
        let row = |n| json!({"image": format!("images/s{n}.png"), "prediction": text});
        folder.rows("run.jsonl", &Vec::from_iter(samples.iter().map(row)));
        let request =
            AddRunRequest { name: name.into(), predictions: folder.text_path("run.jsonl"), ..Default::default() };
        self.add_run("importer", &request, &Job::default()).await.unwrap();
    }

    async fn run_names(&self) -> Vec<String> {
        self.overview().await.unwrap().runs.into_iter().map(|run| run.name).collect()
    }

    async fn freeze_as(&self, name: &str) {
        let keys: Vec<String> =
            self.validation_report().await.findings.into_iter().map(|finding| finding.key).collect();
        self.waive("lead", &keys, Some("known")).await.unwrap();
        self.freeze("lead", &FreezeRequest { name: name.into(), ..Default::default() }, &Job::default()).await.unwrap();
    }

    async fn scores_of(&self, version: &str) -> Value {
        json!(
            self.scores(&ScoreRequest { version: Some(version.into()), ..Default::default() }, &Job::default())
                .await
                .unwrap()
                .to_summary()
        )
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_import_is_undone_before_an_earlier_edit_and_can_be_redone() {
    for samples in [2, 250] {
        let folder = Folder::with_set(3);
        let workspace = folder.open("set").await;
        workspace.try_edit("importer", &[json!({"sample": "s0", "label": "corrected"})]).await.unwrap();
        let before = workspace.state().await[0].take();
        let figures = workspace.figures().await;
        workspace.import_more(&folder, samples).await;
        let imported = workspace.figures().await;

        let undone = workspace.undo_by("importer").await.unwrap();
        assert_eq!(undone.what.en, format!("the import that added {samples} samples"));
        assert_eq!(workspace.state().await[0].take(), before);
        assert_eq!(workspace.figures().await, figures);
        assert_eq!(workspace.sample("n0").await.unwrap_err().code, ErrorCode::NotFound);

        workspace.redo("importer", &Job::default()).await.unwrap();
        assert_eq!(workspace.label("n0").await.as_deref(), Some("new"));
        assert_eq!(workspace.figures().await, imported);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_import_that_made_the_workspace_stays() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    assert_eq!(workspace.undo_by("importer").await.unwrap_err().code, ErrorCode::NotFound);
    assert_eq!(workspace.ids("").await.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_import_of_a_folder_is_undone_by_itself_and_can_be_made_again() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.relabel_in_the_file(&folder, "second").await;
    workspace.relabel_in_the_file(&folder, "third").await;
    workspace.undo_by("importer").await.unwrap();
    assert_eq!(workspace.label("s0").await.as_deref(), Some("second"));
    // The earlier value is the file's again, and not a person's correction.
    assert_eq!(workspace.export_to(&folder, "out").await.unwrap().changes, 0);

    workspace.reimport(&folder, "set").await;
    assert_eq!(workspace.label("s0").await.as_deref(), Some("third"));
    assert_eq!(workspace.queue(Queue::Conflicts).await.len(), 0);
    assert_eq!(workspace.redo("importer", &Job::default()).await.unwrap_err().code, ErrorCode::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn samples_come_again_when_their_folder_is_imported_after_an_undo() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    for _ in 0..2 {
        workspace.import_more(&folder, 1).await;
        assert_eq!(workspace.label("n0").await.as_deref(), Some("new"));
        workspace.undo_by("importer").await.unwrap();
        assert_eq!(workspace.ids("").await, ["s0", "s1"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_and_redo_go_through_an_edit_of_what_an_import_brought() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    workspace.relabel_in_the_file(&folder, "filed").await;
    workspace.try_edit("importer", &[json!({"sample": "s0", "label": "typed"})]).await.unwrap();
    for _ in 0..2 {
        for expected in ["filed", &label(0)] {
            workspace.undo_by("importer").await.unwrap();
            assert_eq!(workspace.label("s0").await.as_deref(), Some(expected));
        }
        for expected in ["filed", "typed"] {
            workspace.redo("importer", &Job::default()).await.unwrap();
            assert_eq!(workspace.label("s0").await.as_deref(), Some(expected));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn undoing_an_import_keeps_a_correction_that_someone_made_since() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    workspace.relabel_in_the_file(&folder, "filed").await;
    workspace.set(json!({"sample": "s0", "label": "corrected"})).await;
    workspace.undo_by("importer").await.unwrap();
    assert_eq!(workspace.label("s0").await.as_deref(), Some("corrected"));
    assert_eq!(workspace.queue(Queue::Conflicts).await.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_refuses_to_remove_a_sample_or_a_run_that_someone_has_worked_on() {
    for line in [json!({"sample": "n0", "status": "approved"}), json!({"sample": "s0", "run": "c", "note": "mine"})] {
        let folder = Folder::with_set(2);
        let workspace = folder.open("set").await;
        match line.get("run") {
            Some(_) => workspace.add_run_reading(&folder, "c", &[1], "x").await,
            None => workspace.import_more(&folder, 1).await,
        }
        workspace.try_edit("colleague", &[line]).await.unwrap();
        let state = workspace.state().await;
        assert!(workspace.undo_by("importer").await.unwrap_err().to_string().contains("`colleague`"));
        assert_eq!(workspace.state().await, state);

        workspace.undo_by("colleague").await.unwrap();
        workspace.undo_by("importer").await.unwrap();
        assert_eq!(workspace.ids("").await.len(), 2);
        assert_eq!(workspace.run_names().await.len(), 2);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_that_another_copy_worked_on_stays_though_its_import_was_undone() {
    let folder = Folder::with_set(1);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.import_more(&folder, 2).await;
    theirs.merge_from(&folder, "ours.errata").await.unwrap();
    theirs.set(json!({"sample": "n1", "note": "checked"})).await;
    ours.undo_by("importer").await.unwrap();
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    theirs.merge_from(&folder, "ours.errata").await.unwrap();
    assert_eq!(ours.ids("").await, ["s0", "n1"]);
    assert_eq!(ours.label("n1").await, Some("new".into()));
    assert_eq!(ours.state().await, theirs.state().await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_another_copy_worked_on_comes_back_though_it_was_undone() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.add_run_reading(&folder, "c", &[0, 1], "read").await;
    theirs.merge_from(&folder, "ours.errata").await.unwrap();
    theirs.set(json!({"sample": "s0", "run": "c", "note": "checked"})).await;
    ours.undo_by("importer").await.unwrap();
    ours.patch(&folder, "p", None).await;
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    theirs.merge_from(&folder, "p").await.unwrap();
    for workspace in [&ours, &theirs] {
        let first = workspace.result("s0", "c").await;
        let second = workspace.result("s1", "c").await;
        assert_eq!((&*first.note, second.prediction.as_deref()), ("checked", Some("read")));
    }
}

/// Stops a merge just after its own transaction, as a crash would.
pub const REFUSE_ADDITIONS: &str =
    "CREATE TRIGGER crash BEFORE INSERT ON batch WHEN NEW.author = 'Errata' BEGIN SELECT RAISE(ABORT, 'crash'); END";

#[tokio::test(flavor = "multi_thread")]
async fn a_run_comes_back_though_its_merge_was_interrupted() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.add_run_reading(&folder, "c", &[0, 1], "read").await;
    theirs.merge_from(&folder, "ours.errata").await.unwrap();
    theirs.set(json!({"sample": "s0", "run": "c", "note": "checked"})).await;
    ours.undo_by("importer").await.unwrap();
    run_sql(&folder, "ours.errata", REFUSE_ADDITIONS).await.unwrap();
    ours.merge_from(&folder, "theirs.errata").await.unwrap_err();
    assert_eq!(ours.run_names().await, ["a", "b"]);
    // The next try writes the additions, and stops before it has noted that.
    let refuse_noting = "DROP TRIGGER crash;
                         CREATE TRIGGER crash BEFORE DELETE ON local BEGIN SELECT RAISE(ABORT, 'crash'); END";
    run_sql(&folder, "ours.errata", refuse_noting).await.unwrap();
    ours.merge_from(&folder, "theirs.errata").await.unwrap_err();
    let revision = ours.revision().await.unwrap();
    run_sql(&folder, "ours.errata", "DROP TRIGGER crash").await.unwrap();

    let reopened = TestWorkspace::open(ours.path()).await;
    assert_eq!(reopened.result("s0", "c").await.note, "checked");
    assert_eq!(reopened.revision().await.unwrap(), revision);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_added_run_is_undone_and_can_be_added_again() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let figures = workspace.figures().await;
    workspace.add_run_reading(&folder, "c", &[0, 1], "first").await;
    assert!(workspace.undo_by("importer").await.unwrap().what.en.contains("added the run c"));
    assert_eq!(workspace.figures().await, figures);

    workspace.add_run_reading(&folder, "c", &[1], "first").await;
    let predictions = (workspace.result("s0", "c").await.prediction, workspace.result("s1", "c").await.prediction);
    assert_eq!(predictions, (None, Some("first".into())));
}

/// Predicts the run `new` one sample at a time, as `a`, and does `meanwhile` once the first answer is stored.
async fn predict_around(workspace: &TestWorkspace, meanwhile: impl Future<Output = ()>) -> CallState {
    let (go_on, waiting) = std::sync::mpsc::channel::<()>();
    let waiting = std::sync::Mutex::new(waiting);
    let asked = std::sync::atomic::AtomicBool::new(false);
    let server = MockServer::start(move |_, _| {
        if asked.swap(true, std::sync::atomic::Ordering::Relaxed) {
            let _ = waiting.lock().unwrap().recv();
        }
        reply("read")
    });
    let mut request = server.request("m", Task::Predict(PredictTask { run: "new".into(), ..Default::default() }));
    request.pace.workers = 1;
    let calls = workspace.prepare_calls(&request, &Job::default()).await.unwrap();
    let stats = calls.stats.clone();
    let between = async {
        while stats.progress().stored == 0 {
            tokio::task::yield_now().await;
        }
        meanwhile.await;
        drop(go_on);
    };
    let job = Job::default();
    tokio::join!(calls.run("a", &job), between).0.state
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_is_one_step_and_comes_after_an_edit_made_while_it_ran() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let figures = workspace.figures().await;
    predict_around(&workspace, workspace.set(json!({"sample": "s0", "label": "typed"}))).await;
    assert_eq!(workspace.undo_by("a").await.unwrap().what.en, "the change to s0 (Label)");
    let predicted = workspace.figures().await;
    assert_eq!(workspace.undo_by("a").await.unwrap().samples.len(), 3);
    assert_eq!(workspace.figures().await, figures);
    workspace.redo("a", &Job::default()).await.unwrap();
    assert_eq!(workspace.figures().await, predicted);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_stops_when_it_is_undone_or_its_run_is_removed() {
    for is_undone in [true, false] {
        let folder = Folder::with_set(3);
        let workspace = folder.open("set").await;
        let stop = async {
            match is_undone {
                true => _ = workspace.undo_by("a").await.unwrap(),
                false => workspace.remove_run("a", "new", &Job::default()).await.unwrap(),
            }
        };
        assert_ne!(predict_around(&workspace, stop).await, CallState::Finished);
        assert_eq!(workspace.run_names().await, ["a", "b"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_run_is_nowhere_until_that_is_undone() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s2", "run": "b", "error_tags": ["truncated_output"]})).await;
    workspace.set(json!({"sample": "s2", "label": "makes both runs stale"})).await;
    workspace.set(json!({"sample": "s2", "run": "a", "confirm": true})).await;
    let figures = workspace.figures().await;
    workspace.remove_run("lead", "b", &Job::default()).await.unwrap();
    assert_eq!(workspace.run_names().await, ["a"]);
    assert_eq!(workspace.validation_report().await.blockers.stale_verdicts, 0);
    assert!(workspace.sample("s2").await.unwrap().history.iter().all(|change| change.field != "tags"));

    assert_eq!(workspace.undo_by("lead").await.unwrap().what.en, "the removal of the run b");
    assert_eq!(workspace.figures().await, figures);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_run_under_a_removed_runs_name_inherits_nothing() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.remove_run("lead", "a", &Job::default()).await.unwrap();
    workspace.add_run_reading(&folder, "a", &[1], "another model").await;
    let first = workspace.result("s0", "a").await;
    let second = workspace.result("s1", "a").await;
    assert_eq!(first.prediction, None);
    assert_eq!(second.prediction, Some("another model".into()));
    assert_eq!(second.score, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_that_its_source_dropped_stays_if_another_copy_corrected_it() {
    let folder = Folder::with_set(1);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.import_more(&folder, 3).await;
    theirs.merge_from(&folder, "ours.errata").await.unwrap();
    theirs.set(json!({"sample": "n1", "label": "corrected"})).await;
    ["n1.png", "n1.txt", "n2.png", "n2.txt"].iter().for_each(|file| folder.remove(&format!("more/{file}")));
    ours.reimport(&folder, "more").await;
    assert_eq!(ours.ids("").await, ["s0", "n0"]);
    let report = ours.merge_from(&folder, "theirs.errata").await.unwrap();
    assert_eq!(ours.ids("").await, ["s0", "n0", "n1"]);
    assert_eq!((report.samples, report.new_samples), (1, 0));
    assert!(has_notice(&report.notices, "back in the set", "n1"));

    ours.undo_by("importer").await.unwrap();
    assert_eq!(ours.ids("").await, ["s0", "n0", "n1", "n2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_conflict_in_a_removed_run_no_longer_counts() {
    let folder = Folder::with_set(2);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    ours.add_run_reading(&folder, "c", &[0], "one").await;
    theirs.add_run_reading(&folder, "c", &[0], "other").await;
    assert_eq!(ours.merge_from(&folder, "theirs.errata").await.unwrap().conflicts, 1);
    ours.remove_run("lead", "c", &Job::default()).await.unwrap();
    assert_eq!(ours.validation_report().await.blockers.conflicts, 0);
    assert_eq!(ours.sample("s0").await.unwrap().conflicts.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_frozen_version_keeps_the_samples_and_scores_that_were_removed_since() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    workspace.import_more(&folder, 2).await;
    workspace.freeze_as("1").await;
    let export = async |name: &str| {
        let request = ExportRequest { folder: folder.text_path(name), version: Some("1".into()), ..Default::default() };
        workspace.export(&request, &Job::default()).await.unwrap();
        [folder.read(&format!("{name}/test.jsonl")), folder.read(&format!("{name}/runs/a/predictions.jsonl"))]
    };
    let frozen = (workspace.scores_of("1").await, export("before").await);

    workspace.undo_by("importer").await.unwrap();
    assert_eq!(workspace.scores_of("1").await, frozen.0);
    workspace.remove_run("lead", "b", &Job::default()).await.unwrap();
    assert_eq!((workspace.scores_of("1").await, export("after").await), frozen);
    let difference =
        workspace.diff(&DiffRequest { from: "1".into(), to: "current".into() }, &Job::default()).await.unwrap();
    assert_eq!(Vec::from_iter(difference.samples.iter().map(|sample| sample.presence)), [Presence::Removed; 2]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_undo_key_asks_before_it_goes_on_into_an_import() {
    let folder = Folder::with_set(1);
    let job = Job::default();
    let workspace = folder.open("set").await;
    workspace.import_more(&folder, 1).await;
    workspace.relabel_in_the_file(&folder, "filed").await;
    assert!(matches!(workspace.undo_or_ask("importer", &job).await.unwrap(), Undoing::Done(_)));
    assert!(matches!(workspace.undo_or_ask("importer", &job).await.unwrap(), Undoing::AskFirst(_)));
    assert_eq!(workspace.ids("").await, ["s0", "n0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_passes_over_merged_work_under_the_same_name() {
    for file in ["theirs.errata", "their.patch", "shares/ours-a.errata"] {
        let folder = Folder::with_set(2);
        let [ours, mut theirs] = copies(&folder, ["ours", "theirs"]).await;
        ours.set(json!({"sample": "s0", "label": "my slip"})).await;
        if file.starts_with("shares") {
            let request =
                ShareRequest { folder: folder.text_path("shares"), names: vec!["a".into()], ..Default::default() };
            ours.cut_shares("a", &request, &Job::default()).await.unwrap();
            theirs = TestWorkspace::open(&folder.path(file)).await;
            assert_eq!(theirs.undo_by("a").await.unwrap_err().code, ErrorCode::NotFound);
        }
        theirs.set(json!({"sample": "s1", "label": "their fix"})).await;
        theirs.patch(&folder, "their.patch", None).await;
        ours.merge_from(&folder, file).await.unwrap();

        assert_eq!(ours.undo_by("a").await.unwrap().what.en, "the change to s0 (Label)");
        assert_eq!(ours.undo_by("a").await.unwrap_err().code, ErrorCode::NotFound);
        assert_eq!(ours.label("s0").await, Some(label(0)));
        assert_eq!(ours.label("s1").await, Some("their fix".into()));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_leaves_a_correction_that_another_copy_made_too() {
    let folder = Folder::with_set(1);
    let [ours, theirs] = copies(&folder, ["ours", "theirs"]).await;
    for workspace in [&ours, &theirs] {
        workspace.set(json!({"sample": "s0", "label": "alike"})).await;
    }
    ours.merge_from(&folder, "theirs.errata").await.unwrap();
    ours.undo_by("a").await.unwrap();
    assert_eq!(ours.label("s0").await.as_deref(), Some("alike"));
}

#[tokio::test(flavor = "multi_thread")]
async fn work_that_format_3_merged_is_not_undone() {
    let folder = Folder::new();
    folder.write("old.errata", include_bytes!("../../fixtures/format-3.errata"));
    let workspace = TestWorkspace::open(&folder.path("old.errata")).await;
    assert_eq!(workspace.undo_by("third").await.unwrap_err().code, ErrorCode::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_from_before_is_undone_where_a_merge_of_format_3_left_no_sign() {
    let folder = Folder::new();
    folder.write("old.errata", include_bytes!("../../fixtures/format-2.errata"));
    run_sql(&folder, "old.errata", "INSERT INTO local VALUES ('merges', '1')").await.unwrap();
    let workspace = TestWorkspace::open(&folder.path("old.errata")).await;
    assert_eq!(workspace.undo_by("second").await.unwrap_err().code, ErrorCode::NotFound);
}
