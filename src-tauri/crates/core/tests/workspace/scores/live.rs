//! A property test of the live scores. After each random edit, undo and redo they must equal a recomputation from the
//! log, and the benchmark's formula as it is worked out here from each sample.

use errata_core::scores::ScoreRequest;
use errata_core::{Job, Status};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use crate::support::*;

const SAMPLES: usize = 12;
const CATEGORY_WEIGHTS: [f64; 9] = [0.15, 0.08, 0.15, 0.12, 0.10, 0.08, 0.12, 0.08, 0.12];
const DIMENSION_WEIGHTS: [f64; 6] = [0.18, 0.24, 0.16, 0.16, 0.10, 0.16];
const TAGS: [&str; 4] =
    ["hallucinated_text", "code_added_removed_or_rewritten", "explanatory_text", "wrong_code_symbol"];

fn random_line(rng: &mut ChaCha8Rng) -> Value {
    let number = rng.random_range(0..SAMPLES);
    let sample = format!("s{number}");
    let run = ["a", "b", "c"].choose(rng).unwrap();
    let dimension = *DIMENSIONS.choose(rng).unwrap();
    match rng.random_range(0..10) {
        0 | 1 => {
            json!({"sample": sample, "label": ([label(number), "f".into(), String::new(), label(99)].choose(rng))})
        }
        2 => {
            json!({"sample": sample, "category": format!("P0{}", rng.random_range(1..=9)), "difficulty": DIFFICULTIES.choose(rng)})
        }
        3 => json!({"sample": sample, "status": (["unreviewed", "approved", "rejected"].choose(rng))}),
        4 | 5 => json!({"sample": sample, "run": run, "dimension_scores": {dimension: rng.random_range(0..=10)}}),
        6 => {
            json!({"sample": sample, "run": run, "dimension_scores": marks(std::array::from_fn(|_| rng.random_range(0..=10)))})
        }
        7 => {
            json!({"sample": sample, "run": run, "error_tags": TAGS.iter().filter(|_| rng.random_bool(0.4)).collect::<Vec<_>>()})
        }
        8 => json!({"sample": sample, "run": run, "confirm": true}),
        _ => json!({"sample": sample, "run": run, "dimension_scores": null, "error_tags": null}),
    }
}

struct Graded {
    category: String,
    difficulty: String,
    score: Option<f64>,
    severe: bool,
    usable: bool,
    tags: Vec<String>,
}

async fn graded(workspace: &TestWorkspace) -> [Vec<Graded>; 3] {
    let mut runs = [Vec::new(), Vec::new(), Vec::new()];
    for id in workspace.ids("").await {
        let sample = workspace.sample(&id).await.unwrap();
        for (graded, result) in runs.iter_mut().zip(sample.runs.values()).filter(|_| sample.status != Status::Rejected)
        {
            let marks = result
                .dimension_scores
                .as_ref()
                .filter(|marks| marks.len() == 6)
                .map(|marks| DIMENSIONS.map(|id| f64::from(marks[id])));
            let [label, prediction] =
                [&sample.label, &result.prediction].map(|text| text.iter().flat_map(|text| text.chars()).count());
            let tags = if marks.is_some() { result.error_tags.clone() } else { Vec::new() };
            let severe_tags = [TAGS[0], TAGS[1], "repeated_output", "empty_or_too_short", "refusal_or_unrecognized"];
            let is_severe = |[coverage, symbol, _, structure, _, noise]: [f64; 6]| {
                let runaway = noise <= 4.0 && label > 0 && prediction > 3 * label;
                noise <= 1.0
                    || coverage.min(symbol).min(structure) <= 2.0
                    || runaway
                    || tags.iter().any(|tag| severe_tags.contains(&&**tag))
            };
            graded.push(Graded {
                category: sample.category.clone().unwrap(),
                difficulty: sample.difficulty.clone().unwrap(),
                score: marks.map(|marks| {
                    marks
                        .iter()
                        .zip(DIMENSION_WEIGHTS)
                        .map(|(mark, weight)| 100.0 * weight * (mark / 10.0).powf(1.35))
                        .sum()
                }),
                severe: marks.is_none_or(is_severe),
                usable: marks
                    .is_some_and(|marks| marks[0] >= 8.0 && marks[1] >= 8.0 && marks[3] >= 7.0 && marks[5] > 6.0),
                tags,
            });
        }
    }
    runs
}

/// The raw score and the final one.
fn by_the_formula(samples: &[Graded]) -> [f64; 2] {
    let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len().max(1) as f64;
    let rate = |difficulty: &str, count: &dyn Fn(&Graded) -> usize| {
        mean(
            samples
                .iter()
                .filter(|sample| sample.difficulty.starts_with(difficulty))
                .map(|sample| count(sample) as f64)
                .collect(),
        )
    };
    let category = |number| {
        mean(
            samples
                .iter()
                .filter(|sample| sample.category == format!("P0{number}"))
                .filter_map(|sample| sample.score)
                .collect(),
        )
    };
    let weighted: f64 = CATEGORY_WEIGHTS.iter().zip(1..).map(|(weight, number)| weight * category(number)).sum();
    let severe = |sample: &Graded| usize::from(sample.severe);
    let raw = weighted
        - 20.0 * (1.0 - rate("simple", &|sample| sample.usable.into()))
        - 5.0 * rate("medium", &severe)
        - 10.0 * rate("hard", &severe);
    let tagged =
        |tags: &[&str]| rate("", &|sample| sample.tags.iter().filter(|tag| tags.contains(&tag.as_str())).count());
    let reliability = 12.0 * rate("", &severe)
        + 20.0 * rate("", &|sample| sample.score.is_none().into())
        + 8.0 * tagged(&[TAGS[1]])
        + 6.0 * tagged(&[TAGS[0], TAGS[2], "extra_wrapper_text"]);
    [raw, (raw - reliability.min(15.0)).clamp(0.0, 100.0)]
}

async fn three_runs() -> (Folder, TestWorkspace) {
    let folder = Folder::with_set(SAMPLES);
    folder.write("set/runs/c/predictions.jsonl", folder.read("set/runs/b/predictions.jsonl"));
    let workspace = folder.open("set").await;
    for run in ["a", "c"] {
        workspace.judge_by_rules("importer", run, &Job::default()).await.unwrap();
    }
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn live_scores_equal_a_full_recomputation() {
    for seed in 0..4 {
        let (folder, workspace) = three_runs().await;
        let job = Job::default();
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let imported = workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap();
        let mut applied = 0;
        for step in 0..60 {
            let author = ["a", "b"].choose(&mut rng).unwrap();
            let outcome = match rng.random_range(0..10) {
                0 | 1 => workspace.undo(author, &job).await.map(drop),
                2 => workspace.redo(author, &job).await.map(drop),
                _ => workspace
                    .try_edit(author, &Vec::from_iter((0..rng.random_range(1..4)).map(|_| random_line(&mut rng))))
                    .await
                    .map(drop),
            };
            applied += usize::from(outcome.is_ok());
            assert_eq!(
                workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap(),
                workspace.recomputed_scores(false, &Job::default()).await.unwrap(),
                "seed {seed}, step {step}"
            );
            for (name, samples) in ["a", "b", "c"].iter().zip(graded(&workspace).await) {
                let boards = workspace.scores(&ScoreRequest::default(), &Job::default()).await.unwrap().boards;
                let is_official = |run: &&errata_core::scores::RunScore| {
                    run.run_name == *name && (run.judge_key.as_deref() == Some("rules")) == (*name == "c")
                };
                let live =
                    boards.iter().flat_map(|board| &board.runs).find(is_official).unwrap().judged.clone().unwrap();
                let gaps = by_the_formula(&samples)
                    .into_iter()
                    .zip([live.raw_score_v5, live.final_score_v5])
                    .map(|(a, b)| (a - b).abs());
                assert!(gaps.fold(0.0, f64::max) < 1.5e-4, "seed {seed}, step {step}, run {name}");
            }
        }
        assert!(applied > 30, "too few steps did anything: {applied}");
        assert_eq!(
            workspace
                .scores(&ScoreRequest { original: true, ..ScoreRequest::default() }, &Job::default())
                .await
                .unwrap(),
            imported
        );

        workspace.export_to(&folder, "out").await.unwrap();
        assert_eq!(folder.open("out").await.figures().await, workspace.figures().await, "seed {seed}, exported");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn undo_and_redo_retrace_every_step() {
    let (_folder, workspace) = three_runs().await;
    let job = Job::default();
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    let mut states = vec![workspace.figures().await];
    while states.len() < 40 {
        if workspace
            .try_edit("a", &[random_line(&mut rng), random_line(&mut rng)])
            .await
            .is_ok_and(|applied| applied.edits > 0)
        {
            states.push(workspace.figures().await);
        }
    }
    for state in states.iter().rev().skip(1) {
        workspace.undo("a", &job).await.unwrap();
        assert_eq!(workspace.figures().await, *state);
    }
    for state in &states[1..] {
        workspace.redo("a", &job).await.unwrap();
        assert_eq!(workspace.figures().await, *state);
    }
}
