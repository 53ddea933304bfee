//! Scores for each value of an attribute.

use errata_core::Job;
use errata_core::scores::ScoreRequest;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn scores_by_attribute_count_a_sample_under_each_of_its_values() {
    let folder = Folder::with_set(3);
    folder.write("set/tags.tsv", "id\ttheme\ns0\tdark|wide\ns1\tdark\n");
    let request = ScoreRequest { attribute: Some("theme".into()), ..ScoreRequest::default() };
    let scores = folder.open("set").await.scores(&request, &Job::default()).await.unwrap();
    let counts: Vec<_> =
        scores.boards[0].runs[0].attribute_scores.iter().map(|(value, slice)| (value.as_str(), slice.count)).collect();
    assert_eq!(counts, [("", 1), ("dark", 2), ("wide", 1)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_attribute_that_no_sample_has_is_refused_with_those_that_there_are() {
    let folder = Folder::with_set(2);
    folder.write("set/tags.tsv", "id\ttheme\ns0\tdark\ns1\tlight\n");
    let request = ScoreRequest { attribute: Some("them".into()), ..ScoreRequest::default() };
    let error = folder.open("set").await.scores(&request, &Job::default()).await.unwrap_err();
    assert_eq!(error.to_string(), "no sample has the attribute `them`. The attributes are [theme].");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_attribute_that_only_rejected_samples_have_is_not_refused() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    workspace.set(serde_json::json!({"sample": "s0", "attributes": {"theme": "dark"}, "status": "rejected"})).await;
    let request = ScoreRequest { attribute: Some("theme".into()), ..ScoreRequest::default() };
    let scores = workspace.scores(&request, &Job::default()).await.unwrap();
    assert_eq!(Vec::from_iter(scores.boards[0].runs[0].attribute_scores.keys()), [""]);
}
