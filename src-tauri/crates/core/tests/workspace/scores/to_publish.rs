//! The forms of CER and WER, partial runs, usage, and the labels' effect on the ranks.

use errata_core::Job;
use errata_core::scores::{CompareRequest, RankChange, ScoreRequest};
use serde_json::{Value, json};

use crate::support::*;

/// A set with these labels, and for each run its records' fields. A run may end early.
async fn with_runs(folder: &Folder, labels: &[&str], runs: &[(&str, Vec<Value>)]) -> TestWorkspace {
    let image = |n: usize| format!("s{n}.png");
    (0..labels.len()).for_each(|n| folder.image(&format!("set/{}", image(n)), n));
    folder.rows("set/test.jsonl", &Vec::from_iter(labels.iter().enumerate().map(|(n, it)| test_row(&image(n), it))));
    for (run, records) in runs {
        let mut records = records.clone();
        records.iter_mut().enumerate().for_each(|(n, record)| record["image"] = image(n).into());
        folder.rows(&format!("set/runs/{run}/predictions.jsonl"), &records);
    }
    folder.open("set").await
}

fn predicting(texts: &[&str]) -> Vec<Value> {
    texts.iter().map(|text| json!({"prediction": text})).collect()
}

/// The values are those of jiwer 4.0.0. Its samples' rates were capped and averaged by hand.
#[tokio::test(flavor = "multi_thread")]
async fn pooled_and_mean_rates_equal_jiwers() {
    let labels = ["the quick brown fox", "a", "jumps over the lazy dog today", "नमस्ते दुनिया"];
    let run = predicting(&["the quick brwn fox", "a b c d", "jumps over lazy dog to day", "नमस्त दुनीया"]);
    let folder = Folder::new();
    let text = with_runs(&folder, &labels, &[("m", run)]).await.run("m").await.text;
    assert_eq!([text.cer, text.wer, text.cer_mean, text.wer_mean], [0.2258, 0.6923, 1.5947, 1.1875]);
    let capped = [text.cer_capped, text.wer_capped, text.cer_mean_capped, text.wer_mean_capped];
    assert_eq!(capped, [0.1452, 0.5385, 0.3447, 0.6875]);
}

/// The values are those of dinglehopper 0.11.0.
#[tokio::test(flavor = "multi_thread")]
async fn rates_in_graphemes_equal_dinglehoppers() {
    for (label, prediction, expected) in [
        ("Schlyñ lorem ipsum.", "Schlym̃ lorem ipsum.", 0.0526),
        ("uͤber die Bruͤcke", "uber die Brücke", 0.1333),
        ("น้ำดี", "นำดี", 0.5),
        ("x̣́y q̈", "xy q", 0.5),
    ] {
        let folder = Folder::new();
        let workspace = with_runs(&folder, &[label], &[("m", predicting(&[prediction]))]).await;
        assert_ne!(workspace.run("m").await.text.cer, expected, "{label}");
        workspace.set_graphemes("a", true, &Job::default()).await.unwrap();
        assert_eq!(workspace.run("m").await.text.cer, expected, "{label}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_partial_run_is_compared_on_the_samples_that_both_have() {
    let runs = [("whole", predicting(&["abcd", "abcx", "", ""])), ("half", predicting(&["abxx", "abxx"]))];
    let folder = Folder::new();
    let workspace = with_runs(&folder, &["abcd"; 4], &runs).await;
    let found = workspace.partial_runs(&ScoreRequest::default(), &Job::default()).await.unwrap();
    assert_eq!(json!(found), json!([{"board": 0, "runs": ["half", "whole"], "samples": 2, "scores": [0.5, 0.125]}]));
    let request = CompareRequest { runs: found[0].runs.clone(), ..CompareRequest::default() };
    let compared = workspace.compare(&request, &Job::default()).await.unwrap();
    assert_eq!((compared.gap.estimate, compared.ahead), (0.375, [0, 2]));
}

#[tokio::test(flavor = "multi_thread")]
async fn usage_is_the_mean_over_the_records_that_state_it() {
    let records = vec![
        json!({"prediction": "a", "usage": {"prompt_tokens": 100, "completion_tokens": 20, "cost": 0.002}, "latency_ms": 500}),
        json!({"prediction": "a", "total_tokens": 80, "seconds": 1.5}),
        json!({"prediction": "a"}),
    ];
    let folder = Folder::new();
    let workspace = with_runs(&folder, &["a"; 3], &[("m", records), ("bare", predicting(&["a"; 3]))]).await;
    assert_eq!(
        json!(workspace.run("m").await.usage),
        json!({"tokens": 100.0, "seconds": 1.0, "cost_per_thousand": 2.0})
    );
    assert_eq!(workspace.run("bare").await.usage.tokens, None);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_ranks_that_doubts_could_change_are_those_that_correcting_changes() {
    let labels = [
        "the total is 1000 euros",
        "second line of it",
        "third line here",
        "a fourth one",
        "a fifth",
        "a sixth",
        "the last",
    ];
    let run = |first: &str, slip: usize| {
        let mut texts = labels.map(str::to_owned);
        texts[0] = first.into();
        texts.iter_mut().skip(slip).take(1).for_each(|text| text.push('.'));
        predicting(&texts.each_ref().map(String::as_str))
    };
    let right = "the total is 4567 euros";
    let others = ["a", "b", "c", "d", "e", "f"].into_iter().zip(1..).map(|(name, slip)| (name, run(right, slip)));
    let runs = Vec::from_iter(others.chain([("copy", run(labels[0], 9))]));
    let folder = Folder::new();
    let workspace = with_runs(&folder, &labels, &runs).await;
    let moved = |change: Option<RankChange>| change.map(|RankChange { from, to }| [from, to]);
    let in_doubt = workspace.ranks_in_doubt(&ScoreRequest::default(), &Job::default()).await.unwrap();
    assert_eq!((in_doubt.doubts, moved(in_doubt.boards[0].get("copy").cloned())), (1, Some([1, 7])));
    assert_eq!(moved(workspace.run("copy").await.rank_change), None);
    workspace.set(json!({"sample": "s0", "label": right})).await;
    assert_eq!(moved(workspace.run("copy").await.rank_change), Some([1, 7]));
}
