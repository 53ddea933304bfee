//! Doubts that come from how the set's other labels spell.

use errata_metrics::comparison::{Comparison, ComparisonRules};
use errata_metrics::doubts::{SampleTexts, Trust};

const USUAL: &str = "Die Fähre iſt im Hafen, das Waſſer ſteht ſtill und man geht’s an⸗";

/// What is written and what is offered, for each doubt about a label in a set of sixty usual ones.
fn doubts_under(rules: ComparisonRules, label: &str, runs: &[&str]) -> Vec<[String; 2]> {
    let others = Vec::from_iter((0..60).map(|number| format!("{number} {USUAL}")));
    let texts = SampleTexts { label: Some(label), predictions: runs.iter().copied().map(Some).collect() };
    let all = others.iter().map(|other| SampleTexts { label: Some(other), predictions: vec![None; runs.len()] });
    let trust = Trust::learn(&Vec::from_iter(all.chain([texts.clone()])), &Comparison::new(rules).unwrap());
    trust.examine(&texts).into_iter().map(|doubt| [label[doubt.span].to_owned(), doubt.alternative]).collect()
}

fn doubts(label: &str) -> Vec<[String; 2]> {
    doubts_under(ComparisonRules::default(), label, &[])
}

#[test]
fn a_form_that_the_set_does_not_use_there_is_doubted() {
    assert_eq!(doubts("das Rost"), [["s", "ſ"]]);
    assert_eq!(doubts("wie war's"), [["'", "’"]]);
    assert_eq!(doubts("ein Boot am Ha-"), [["-", "⸗"]]);
}

#[test]
fn the_same_form_in_another_place_is_left_alone() {
    assert!(doubts("das Haus - das Boot").is_empty());
    assert!(doubts(USUAL).is_empty());
}

#[test]
fn a_word_that_is_one_slip_from_a_common_one_is_doubted() {
    for (slip, word) in [("Haefn", "Hafen"), ("Hafcn", "Hafen"), ("Haffen", "Hafen"), ("Fahre", "Fähre")] {
        assert_eq!(doubts(&format!("am {slip} dort")), [[slip, word]]);
    }
}

#[test]
fn a_lost_character_is_taken_from_the_common_word() {
    assert_eq!(doubts("mit der F\u{fffd}hre"), [["F\u{fffd}hre", "Fähre"]]);
}

#[test]
fn another_ending_or_case_or_a_broken_word_is_no_slip() {
    assert!(doubts("die Fähren im hafen, das Hafcn⸗\namt").is_empty());
}

#[test]
fn a_rare_word_that_is_spelt_like_others_is_left_alone() {
    assert!(doubts("der Hahen, ein Hahn, die nahen").is_empty());
}

#[test]
fn runs_that_read_the_same_and_the_rules_clear_such_a_doubt() {
    let label = "wie war's am Hafcn";
    assert!(doubts_under(ComparisonRules::default(), label, &[label; 3]).is_empty());
    let rules = ComparisonRules { punctuation: true, ..Default::default() };
    assert_eq!(doubts_under(rules, label, &[]), [["Hafcn", "Hafen"]]);
}
