//! Scores for each value of an attribute.

use errata_core::scores::ScoreRequest;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn scores_by_attribute_count_a_sample_under_each_of_its_values() {
    let folder = Folder::with_set(3);
    folder.write("set/tags.tsv", "id\ttheme\ns0\tdark|wide\ns1\tdark\n");
    let request = ScoreRequest { attribute: Some("theme".into()), ..ScoreRequest::default() };
    let scores = folder.open("set").await.scores(&request).await.unwrap();
    let counts: Vec<_> =
        scores.boards[0].runs[0].attribute_scores.iter().map(|(value, slice)| (value.as_str(), slice.count)).collect();
    assert_eq!(counts, [("", 1), ("dark", 2), ("wide", 1)]);
}
