//! A table's normal form, TEDS and OTSL.

use std::collections::HashMap;

use errata_metrics::api::{self, TedsScores};
use errata_metrics::document::table::{Teds, is_otsl, normalise, normalise_cell, otsl_to_html, teds};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::{BROKEN_PIECES, random_pieces, seeded, table};

fn score(gt: &str, pred: &str) -> Teds {
    teds(&normalise(gt), &normalise(pred))
}

fn wrapped(rows: &str) -> String {
    format!(r#"<html><body><table border="1" >{rows}</table></body></html>"#)
}

#[test]
fn a_cell_s_symbols_and_delimiters_have_one_form() {
    assert_eq!(normalise_cell(" $$ \\( 4\\times  ７ \\) $$"), "4× 7");
    assert_eq!(normalise_cell("$−$"), "—");
    assert_eq!(normalise_cell("$q>2$"), "$q>2$");
}

#[test]
fn the_normal_form_drops_styling_and_closes_what_is_open() {
    let html = "See <table id=t>\n<thead><tr><TH rowspan=2 class=k colspan='3'>CO<sub>2</sub> <i>in</i></thead>\n<tr><td>R&amp;D";
    let rows = r#"<tr><td colspan="3" rowspan="2">CO2<i>in</i></td></tr><tr><td>R&D</td></tr>"#;
    assert_eq!(normalise(html), wrapped(rows));
    assert_eq!(normalise("<tr><td>1</td></tr>"), "");
}

#[test]
fn the_teds_metric_normalises_both_tables_and_fails_without_one() {
    let styled = r#"<table class="wide"><thead><tr><th>a</th></tr></thead></table>"#;
    assert_eq!(api::teds(styled, &table("a")), Ok(TedsScores { teds: 1.0, teds_s: 1.0 }));
    assert_eq!(api::teds(styled, &table("b")), Ok(TedsScores { teds: 0.5, teds_s: 1.0 }));
    assert!(api::teds(styled, "no table").unwrap_err().en.starts_with("Prediction"));
}

#[test]
fn text_counts_towards_teds_and_not_towards_teds_s() {
    let scores = score(&table("pear,fig;4,9"), &table("peer,fig;4,9"));
    assert_eq!(scores, Teds { teds: 1.0 - 0.25 / 6.0, teds_s: 1.0, flaw: None });
    assert_eq!(score(&table("pear,fig;4,9"), &table("pear,fig")).teds_s, 0.5);
    assert_eq!(score(&table("/>"), &table("")).teds, 0.5);
}

#[test]
fn what_cannot_be_scored_gets_zero_and_a_cause() {
    let large = |offset: usize| table(&(0..5000).map(|n| (n + offset).to_string()).collect::<Vec<_>>().join(";"));
    for (gt, pred, cause) in [
        (table("1"), String::new(), "no table"),
        (table("1"), "<table><td colspan=two>".to_owned(), "whole number"),
        (table("1"), "<table><td colspan=1000000>".to_owned(), "span"),
        (table("1"), table(&"<em>".repeat(10_000)), "nested"),
        (large(0), large(1), "too many cells"),
    ] {
        let scores = score(&gt, &pred);
        assert_eq!([scores.teds, scores.teds_s], [0.0; 2]);
        assert!(scores.flaw.unwrap().en.contains(cause), "{cause}");
    }
}

#[test]
fn a_looping_prediction_gets_its_true_score() {
    let looping = table(&format!("h,k;1,2{}", ";3,4".repeat(30_000)));
    let scores = score(&table("h,k;1,2;3,4"), &looping);
    assert_eq!(scores.flaw, None);
    assert!((scores.teds - 9.0 / 90_006.0).abs() < 1e-12);
    assert_eq!(score(&table("1"), &format!("<table><tr>{}", "<td>".repeat(50_000))).flaw, None);
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Node(&'static str, &'static str, Vec<Node>);

fn random_forest(rng: &mut ChaCha8Rng, depth: usize) -> Vec<Node> {
    let node = |_| match rng.random_range(0..if depth == 0 { 3 } else { 6 }) {
        text @ 0..3 => Node("td", ["aa", "ab", "cc"][text], Vec::new()),
        tag => Node(["x", "y"][tag % 2], "", random_forest(rng, depth - 1)),
    };
    let count = 1 + depth.min(2);
    let mut forest: Vec<Node> = (0..count).map(node).collect();
    forest.truncate(rng.random_range(1..=count));
    forest
}

fn html(forest: &[Node]) -> String {
    forest.iter().map(|Node(tag, text, children)| format!("<{tag}>{text}{}</{tag}>", html(children))).collect()
}

fn size(forest: &[Node]) -> f64 {
    forest.iter().map(|node| 1.0 + size(&node.2)).sum()
}

/// The textbook recurrence on the rightmost roots.
fn by_definition(ours: &[Node], theirs: &[Node], known: &mut HashMap<[Vec<Node>; 2], f64>) -> f64 {
    let (Some((a, our_rest)), Some((b, their_rest))) = (ours.split_last(), theirs.split_last()) else {
        return size(ours) + size(theirs);
    };
    let key = [ours.to_vec(), theirs.to_vec()];
    if let Some(&distance) = known.get(&key) {
        return distance;
    }
    let renaming =
        if a.0 == b.0 { a.1.chars().zip(b.1.chars()).filter(|(x, y)| x != y).count() as f64 / 2.0 } else { 1.0 };
    let distance = (renaming + by_definition(&a.2, &b.2, known) + by_definition(our_rest, their_rest, known))
        .min(1.0 + by_definition(&[our_rest, &a.2].concat(), theirs, known))
        .min(1.0 + by_definition(ours, &[their_rest, &b.2].concat(), known));
    known.insert(key, distance);
    distance
}

#[test]
fn the_distance_is_that_of_the_definition() {
    let mut rng = seeded();
    for _ in 0..300 {
        let [ours, theirs] = [(); 2].map(|()| random_forest(&mut rng, 3));
        let expected = 1.0 - by_definition(&ours, &theirs, &mut HashMap::new()) / size(&ours).max(size(&theirs));
        let [ours, theirs] = [ours, theirs].map(|forest| wrapped(&html(&forest)));
        assert!((teds(&ours, &theirs).teds - expected).abs() < 1e-12, "{ours} {theirs}");
    }
}

#[test]
fn any_markup_equals_itself_or_has_a_flaw() {
    let mut rng = seeded();
    for _ in 0..3000 {
        let markup = format!("<table>{}", random_pieces(&mut rng, BROKEN_PIECES, 14));
        for scores in [score(&markup, &markup), teds(&markup, &markup)] {
            assert_eq!(scores.teds, if scores.flaw.is_some() { 0.0 } else { 1.0 }, "{markup:?}");
        }
    }
}

#[test]
fn otsl_becomes_html_within_its_limit() {
    let otsl = "<fcel>R&D<lcel><nl><ucel><xcel><nl><fcel> 7 <nl>";
    let html =
        r#"<table><tr><td rowspan="2" colspan="2">R&amp;D</td></tr><tr></tr><tr><td>7</td><td></td></tr></table>"#;
    assert_eq!(otsl_to_html(otsl).unwrap(), html);
    assert!(is_otsl(otsl));
    assert!(!is_otsl(html));
    assert!(!is_otsl(&table("<nl>")));
    assert!(otsl_to_html(&("<ecel>".repeat(1000) + &"<nl><ecel>".repeat(1000))).is_err());
}
