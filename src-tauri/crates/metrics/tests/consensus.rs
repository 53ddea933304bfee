//! Consensus labels, voted from several runs.

mod samples;

use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::distance::Distance;
use errata_metrics::doubts::{Trust, Vote};
use samples::{Sample, runaway, samples};

fn learned_without_labels(samples: &[Sample]) -> Trust {
    Trust::learn(&samples.iter().map(|sample| sample.labelled(None)).collect::<Vec<_>>(), &Comparison::default())
}

#[test]
fn the_whole_vote_picks_the_highest_mean_similarity() {
    let vote = Trust::default().vote_whole(&[Some("abxy"), None, Some("abcd"), Some("abcy"), Some("zbcd")]).unwrap();
    assert_eq!(vote, Vote { text: "abcd".into(), confidence: (0.5 + 0.75 + 0.75) / 3.0 });
}

#[test]
fn the_whole_vote_compares_folded_texts_and_keeps_the_spelling() {
    let comparison = Comparison::new(ComparisonRules { case: true, ..Default::default() }).unwrap();
    let vote = Trust::learn(&[], &comparison).vote_whole(&[Some("Low Tide"), Some("LOW TIDE\n")]);
    assert_eq!(vote, Some(Vote { text: "Low Tide".into(), confidence: 1.0 }));
}

#[test]
fn a_vote_needs_two_predictions_and_confidence_needs_two_that_count() {
    for vote in [Trust::vote_whole, Trust::vote_by_spans] {
        assert_eq!(vote(&Trust::default(), &[Some("tide"), None]), None);
        for other in [String::new(), runaway("tide")] {
            assert_eq!(
                vote(&Trust::default(), &[Some(&other), Some("tide")]),
                Some(Vote { text: "tide".into(), confidence: 0.0 })
            );
        }
    }
}

#[test]
fn spans_make_a_text_that_no_run_read() {
    let predictions =
        ["if tide > 3:\n    m0or(boat)", "if tlde > 3:\nmoor(boat)", "if tide > 3:\nmoor (baat)"].map(Some);
    assert_eq!(Trust::default().vote_by_spans(&predictions).unwrap().text, "if tide > 3:\n    moor(boat)");
}

#[test]
fn spans_beat_every_run_without_any_label() {
    let all = samples(20, 0.04);
    let trust = learned_without_labels(&all);
    let error = |read: &dyn Fn(&Sample) -> String| {
        all.iter().map(|sample| Distance::in_chars(&sample.text, &read(sample)).ned()).sum::<f64>()
    };
    let voted = error(&|sample| trust.vote_by_spans(&sample.labelled(None).predictions).unwrap().text);
    assert!((0..4).all(|run| voted * 4.0 < error(&|sample| sample.predictions[run].clone())));
}

#[test]
fn confidence_falls_as_the_runs_disagree() {
    let trust = learned_without_labels(&samples(10, 0.02));
    let confidence = |noise| trust.vote_by_spans(&samples(1, noise)[0].labelled(None).predictions).unwrap().confidence;
    assert!([0.0, 0.1, 0.4].map(confidence).is_sorted_by(|one, other| one > other));
}

#[test]
fn empty_and_runaway_predictions_sway_no_vote() {
    let all = samples(5, 0.02);
    let trust = learned_without_labels(&all);
    let endless = runaway(&all[0].text);
    let predictions = all[0].labelled(None).predictions;
    let with_failures = [&predictions[..], &[Some(""), Some(&endless), Some(&endless)]].concat();
    assert_eq!(trust.vote_whole(&with_failures), trust.vote_whole(&predictions));
    let [before, after] =
        [predictions, with_failures].map(|predictions| trust.vote_by_spans(&predictions).unwrap().text);
    assert_eq!(before, after);
}
