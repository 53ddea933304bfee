//! Fair ranks: no run gains by leaving answers out, or by marks that were given for another prediction.

use errata_core::import::{AddRunRequest, ImportReport};
use errata_core::scores::{CompareRequest, RunScore, ScoreRequest};
use errata_core::{Job, Result};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::*;

const PENALISED_TAGS: [&str; 4] =
    ["code_added_removed_or_rewritten", "hallucinated_text", "explanatory_text", "extra_wrapper_text"];

fn image(n: usize) -> String {
    format!("images/s{n}.png")
}

fn prediction(n: usize, text: &str) -> Value {
    json!({"image": image(n), "prediction": text})
}

/// A set that has only the run `a`.
async fn set_of(samples: usize) -> (Folder, TestWorkspace) {
    let folder = Folder::with_set(samples);
    folder.remove("set/runs/b");
    let workspace = folder.open("set").await;
    (folder, workspace)
}

async fn add(
    workspace: &TestWorkspace,
    folder: &Folder,
    name: &str,
    predictions: &[Value],
    verdicts: &[Value],
) -> Result<ImportReport> {
    folder.rows("predictions.jsonl", predictions);
    folder.rows("judge.jsonl", verdicts);
    let judge = (!verdicts.is_empty()).then(|| folder.text_path("judge.jsonl"));
    let request = AddRunRequest {
        name: name.into(),
        predictions: folder.text_path("predictions.jsonl"),
        judge,
        ..Default::default()
    };
    workspace.add_run("a", &request, &Job::default()).await
}

/// A run that reads these samples rightly, and has full marks for them.
async fn add_perfect(workspace: &TestWorkspace, folder: &Folder, name: &str, samples: std::ops::Range<usize>) {
    let predictions = Vec::from_iter(samples.clone().map(|n| prediction(n, &label(n))));
    add(workspace, folder, name, &predictions, &Vec::from_iter(samples.map(|n| verdict_row(&image(n), [10; 6]))))
        .await
        .unwrap();
}

async fn on_board(workspace: &TestWorkspace, request: ScoreRequest, name: &str) -> RunScore {
    let runs =
        workspace.scores(&request, &Job::default()).await.unwrap().boards.into_iter().flat_map(|board| board.runs);
    runs.into_iter().find(|run| run.run_name == name).unwrap()
}

fn missing(run: &RunScore) -> i64 {
    run.judged.as_ref().unwrap().missing_records
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_under_nine_tenths_is_unranked_and_scored_on_its_own_samples() {
    let (folder, workspace) = set_of(20).await;
    add_perfect(&workspace, &folder, "few", 1..3).await;
    add_perfect(&workspace, &folder, "under", 0..17).await;
    add_perfect(&workspace, &folder, "enough", 0..18).await;
    for (text_only, best) in [(false, 100.0), (true, 0.0)] {
        let request = ScoreRequest { text_only, ..ScoreRequest::default() };
        let runs = workspace.scores(&request, &Job::default()).await.unwrap().boards.remove(0).runs;
        let partial = runs[2..].iter().map(|run| (&*run.run_name, run.partial, run.rank, run.score));
        assert_eq!(Vec::from_iter(partial), [("few", true, None, best), ("under", true, None, best)]);
        for run in &runs[..2] {
            assert!(run.rank.is_some());
            assert!(!run.partial);
        }
        assert_eq!(
            Vec::from_iter(workspace.intervals(&request, &Job::default()).await.unwrap()[0].keys()),
            ["a", "enough"]
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn leaving_out_verdicts_never_raises_a_ranked_score() {
    let (folder, workspace) = set_of(30).await;
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let predictions = Vec::from_iter((0..30).map(|n| prediction(n, &label(n))));
    for round in 0..8 {
        let left_out: Vec<usize> = (0..rng.random_range(1..=3)).map(|_| rng.random_range(0..30)).collect();
        let verdict = |n: usize| {
            let is_bad = left_out.contains(&n);
            let mut row = verdict_row(&image(n), [if is_bad { round % 4 } else { rng.random_range(8..=10) }; 6]);
            let count = if is_bad { 4 - usize::from(round / 2) } else { 0 };
            row["error_tags"] = json!(Vec::from_iter(PENALISED_TAGS.choose_multiple(&mut rng, count)));
            row
        };
        let all = Vec::from_iter((0..30).map(verdict));
        let best = Vec::from_iter((0..30).filter(|n| !left_out.contains(n)).map(|n| all[n].clone()));
        let names = [format!("all{round}"), format!("best{round}")];
        add(&workspace, &folder, &names[0], &predictions, &all).await.unwrap();
        add(&workspace, &folder, &names[1], &predictions, &best).await.unwrap();

        let whole = workspace.run(&names[0]).await;
        let picked = workspace.run(&names[1]).await;
        assert!(picked.score <= whole.score, "{whole:?} {picked:?}");
        assert!(picked.rank >= whole.rank, "{whole:?} {picked:?}");
        let slices = whole.category_scores.values().zip(picked.category_scores.values());
        assert!(slices.into_iter().all(|(whole, picked)| picked.board_score <= whole.board_score));
        let compared = workspace
            .compare(&CompareRequest { runs: names, ..CompareRequest::default() }, &Job::default())
            .await
            .unwrap();
        assert_eq!(compared.scores.map(|it| it.estimate), [whole.score, picked.score]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_benchmarks_final_score_stays_beside_the_one_that_ranks() {
    let (folder, workspace) = set_of(18).await;
    add_perfect(&workspace, &folder, "nearly", 1..18).await;
    let whole = workspace.run("a").await;
    let nearly = workspace.run("nearly").await;
    assert_eq!((whole.score, &whole.note), (whole.judged.unwrap().final_score_v5, &None));
    // One of six simple samples is unusable, and one of 18 is severe and missing. It is half of a category that weighs 0.15.
    let official = 100.0 - 20.0 / 6.0 - 32.0 / 18.0;
    assert!((nearly.judged.unwrap().final_score_v5 - official).abs() < 1e-4);
    assert!((nearly.score - (official - 7.5 - 6.0 / 18.0)).abs() < 1e-4);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unlabelled_sample_that_nobody_judged_makes_no_run_partial() {
    let (folder, workspace) = set_of(2).await;
    folder.image("more/extra.png", 99);
    workspace.reimport(&folder, "more").await;
    let run = workspace.run("a").await;
    assert_eq!(run.rank, Some(1));
    assert_eq!(run.coverage.expected, 2);
    assert_eq!(run.score, run.judged.unwrap().final_score_v5);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_partial_run_stays_unranked_as_first_imported() {
    let folder = Folder::with_set(4);
    let workspace = folder.open("set").await;
    let run = on_board(&workspace, ScoreRequest { original: true, ..ScoreRequest::default() }, "b").await;
    assert_eq!((run.partial, run.rank), (true, None));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_built_in_judge_marks_a_missing_prediction_as_an_empty_one() {
    let (folder, workspace) = set_of(10).await;
    let read = Vec::from_iter((0..10).map(|n| prediction(n, &if n == 0 { String::new() } else { label(n) })));
    for (name, predictions) in [("blank", &read[..]), ("silent", &read[1..]), ("few", &read[8..])] {
        add(&workspace, &folder, name, predictions, &[]).await.unwrap();
        workspace.judge_by_rules("a", name, &Job::default()).await.unwrap();
    }
    let blank = workspace.run("blank").await;
    let silent = workspace.run("silent").await;
    let few = workspace.run("few").await;
    assert_eq!(&silent.judged, &blank.judged);
    assert_eq!(silent.score, blank.score);
    assert_eq!(silent.rank, blank.rank);
    assert!(few.partial);
    assert_eq!(few.coverage.answered, 2);
    assert_eq!(few.score, 100.0);
    assert_eq!(missing(&few), 0);
    assert_eq!(
        workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap(),
        workspace.recomputed_scores(false, &Job::default()).await.unwrap()
    );

    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read_rows("out/runs/silent/judge.jsonl").len(), 10);
}

#[tokio::test(flavor = "multi_thread")]
async fn marks_for_another_prediction_are_missing_and_are_not_exported() {
    let (folder, workspace) = set_of(3).await;
    workspace.set(json!({"sample": "s1", "run": "a", "dimension_scores": marks([10; 6])})).await;
    add(&workspace, &folder, "a", &[prediction(0, "other"), prediction(1, "other")], &[]).await.unwrap();
    assert_eq!(missing(&workspace.run("a").await), 2);
    assert_eq!(workspace.ids("is:missing").await, ["s0", "s1"]);
    assert_eq!(workspace.result("s1", "a").await.score, None);

    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read_rows("out/runs/a/judge.jsonl").len(), 1);
    assert_eq!(missing(&folder.open("out").await.run("a").await), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_override_for_another_prediction_gives_way_to_a_new_verdict() {
    let (folder, workspace) = set_of(1).await;
    workspace.set(json!({"sample": "s0", "run": "a", "dimension_scores": {SYMBOLS: 10}})).await;
    add(&workspace, &folder, "a", &[prediction(0, "other")], &[verdict_row(&image(0), [1; 6])]).await.unwrap();
    let result = workspace.result("s0", "a").await;
    assert_eq!((result.dimension_scores.unwrap()[SYMBOLS], result.stale), (1, false));
    assert!(result.r#override.dimension_scores.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn marks_count_again_once_confirmed_or_once_their_prediction_is_back() {
    let (folder, workspace) = set_of(2).await;
    let before = workspace.run("a").await.score;
    add(&workspace, &folder, "a", &[prediction(0, "other"), prediction(1, "other")], &[]).await.unwrap();
    workspace.set(json!({"sample": "s0", "run": "a", "confirm": true})).await;
    add(&workspace, &folder, "a", &[prediction(1, &label(1))], &[]).await.unwrap();
    let after = workspace.run("a").await;
    assert_eq!(after.score, before);
    assert_eq!(missing(&after), 0);
    assert_eq!(after.stale_verdicts, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_of_marks_on_another_scale_is_refused_and_a_stray_mark_is_not() {
    let (folder, workspace) = set_of(4).await;
    let predictions = Vec::from_iter((0..4).map(|n| prediction(n, "read")));
    let marked = |marks: [f64; 4]| {
        let row = |n: usize| json!({"image": image(n), "dimension_scores": Value::from_iter(DIMENSIONS.map(|id| (id, marks[n])))});
        Vec::from_iter((0..4).map(row))
    };
    for (marks, cause) in
        [([16.0, 85.0, 9.0, 40.0], "85"), ([0.0, 0.0, 0.0, 30.0], "30"), ([0.9, 1.0, 0.5, 0.0], "fractions")]
    {
        let error = add(&workspace, &folder, "m", &predictions, &marked(marks)).await.unwrap_err().to_string();
        assert!(error.contains("judge.jsonl"), "{error}");
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(workspace.overview().await.unwrap().runs.len(), 1);
    add(&workspace, &folder, "m", &predictions, &marked([11.0, 0.5, 9.0, 7.0])).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_whose_every_prediction_is_new_is_exported_with_no_verdicts_and_stays_unranked() {
    let (folder, workspace) = set_of(1).await;
    add(&workspace, &folder, "a", &[prediction(0, "other")], &[]).await.unwrap();
    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read("out/runs/a/judge.jsonl"), "");
    for run in [workspace.run("a").await, folder.open("out").await.run("a").await] {
        assert_eq!(run.rank, None);
        assert_eq!(run.score, 0.0);
        assert_eq!(missing(&run), 1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_partial_run_goes_head_to_head_on_its_own_samples() {
    let (folder, workspace) = set_of(20).await;
    add_perfect(&workspace, &folder, "few", 0..5).await;
    let compared = workspace
        .compare(&CompareRequest { runs: ["few".into(), "a".into()], ..Default::default() }, &Job::default())
        .await
        .unwrap();
    assert_eq!((compared.partial, compared.ahead, compared.winner), ([true, false], [5, 0], Some("few".into())));
}
