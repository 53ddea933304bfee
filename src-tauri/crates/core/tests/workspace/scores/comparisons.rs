//! Two runs head to head, with the interval of their gap.

use errata_core::scores::{CompareRequest, ScoreRequest};
use errata_core::{Job, TextMetric};
use serde_json::json;

use crate::support::*;

fn between(first: &str, second: &str, scores: ScoreRequest) -> CompareRequest {
    CompareRequest { runs: [first.into(), second.into()], judge: None, scores }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_samples_parts_add_up_to_the_gap_on_every_kind_of_board() {
    let folder = Folder::with_set(36);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s5", "status": "rejected"})).await;
    let by_text = |metric, common| ScoreRequest { text_only: true, metric: Some(metric), common, ..Default::default() };
    let original = ScoreRequest { original: true, ..Default::default() };
    for request in [ScoreRequest::default(), original, by_text(TextMetric::Cer, false), by_text(TextMetric::Ned, true)]
    {
        let board = workspace.scores(&request, &Job::default()).await.unwrap().boards.remove(0);
        let compared = workspace.compare(&between("b", "a", request.clone()), &Job::default()).await.unwrap();
        let [a, b] = [0, 1].map(|place| board.runs[place].score);
        let parts: f64 = compared.samples.iter().flatten().map(|sample| sample.gap).sum();
        assert!((compared.gap.estimate - (b - a)).abs() < 1e-9, "{parts} {a} {b}");
        assert!((parts - (b - a)).abs() < 2e-4, "{parts} {a} {b}");
        assert_eq!((compared.winner.as_deref(), compared.ahead), (Some("a"), [0, board.samples as usize]));
        let intervals = workspace.intervals(&request, &Job::default()).await.unwrap().remove(0);
        assert_eq!((intervals["b"], intervals["b"].estimate), (compared.scores[0], b));
    }
    assert!(workspace.compare(&between("a", "a", Default::default()), &Job::default()).await.is_err());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_paired_comparison_finds_a_small_steady_gap_between_runs_whose_intervals_overlap() {
    let folder = Folder::with_set(180);
    for (run, order) in [("a", 10), ("b", 9)] {
        let verdict = |n: usize| {
            verdict_row(&format!("images/s{n}.png"), [9, if n.is_multiple_of(2) { 10 } else { 3 }, 9, 9, order, 9])
        };
        folder.rows(&format!("set/runs/{run}/judge.jsonl"), &(0..180).map(verdict).collect::<Vec<_>>());
    }
    let workspace = folder.open("set").await;
    workspace.set_scheme("a", "general", &Default::default()).await.unwrap();
    let compared = workspace.compare(&between("a", "b", Default::default()), &Job::default()).await.unwrap();
    // Half the samples are 24 × (1 − 0.3^1.35) = 19.276 lower, so the standard error is 9.638 / √180 = 0.718.
    let [a, b] = compared.scores;
    assert!(((a.high - a.low) / (2.0 * 1.96 * 0.718) - 1.0).abs() < 0.06, "{a:?} {b:?}");
    assert!(a.low < b.high, "{a:?} {b:?}");
    assert!(compared.gap.high - compared.gap.low < 1e-3);
    assert_eq!(compared.winner.as_deref(), Some("a"));
}
