//! CDM against the reference's vectors.

mod vectors;

use std::collections::BTreeMap;

use errata_metrics::document::cdm::{Symbol, Typeset, cdm, cleaned_prediction, explain, match_symbols, page_cdm};
use errata_metrics::document::normalise::{undelimit, untag};
use serde_json::Value;

fn text<'a>(case: &'a Value, key: &str) -> &'a str {
    case[key].as_str().unwrap()
}

fn reference_picture(case: &Value, side: &str) -> Typeset {
    let symbol = |entry: &Value| Symbol {
        token: entry[0].as_str().unwrap().into(),
        glyph: String::new(),
        bounds: [1, 2, 3, 4].map(|place| entry[place].as_f64().unwrap()),
        matched: false,
    };
    Typeset {
        size: [0, 1].map(|axis| case[format!("{side}_size")][axis].as_f64().unwrap_or(0.0)),
        symbols: case[format!("{side}_boxes")].as_array().into_iter().flatten().map(symbol).collect(),
        ..Typeset::default()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn assert_close(gaps: &[f64]) {
    let share = gaps.iter().filter(|&&gap| gap <= 0.05).count() as f64 / gaps.len() as f64;
    let exact = gaps.iter().filter(|&&gap| gap < 1e-9).count();
    println!("{exact} of {} exact, {share:.3} within 0.05, mean gap {:.4}", gaps.len(), mean(gaps));
    assert!(share >= 0.85 && mean(gaps) <= 0.05);
}

fn gap(name: &str, ours: f64, theirs: f64) -> f64 {
    if ours != theirs {
        println!("{name}: {ours} for {theirs}");
    }
    (ours - theirs).abs()
}

#[test]
#[ignore = "needs the reference's vectors"]
fn the_reference_boxes_give_the_reference_scores() {
    for case in vectors::golden("cdm.jsonl") {
        let score = match_symbols(&mut reference_picture(&case, "gt"), &mut reference_picture(&case, "pred"));
        assert_eq!(score, case["cdm"].as_f64().unwrap(), "{}", case["id"]);
    }
}

#[test]
#[ignore = "needs the reference's vectors"]
fn symbols_are_the_reference_tokens_near_the_reference_places() {
    let mut misses = Vec::new();
    for case in vectors::golden("cdm.jsonl") {
        for side in ["gt", "pred"] {
            let (ours, theirs) = (explain(text(&case, side), "").gt, reference_picture(&case, side));
            if theirs.symbols.is_empty() {
                continue;
            }
            let tokens = |picture: &Typeset| Vec::from_iter(picture.symbols.iter().map(|symbol| symbol.token.clone()));
            assert_eq!(tokens(&ours), tokens(&theirs), "{}", case["id"]);
            for (a, b) in ours.symbols.iter().zip(&theirs.symbols) {
                let off =
                    |axis: usize| (a.bounds[axis] + a.bounds[axis + 2] - b.bounds[axis] - b.bounds[axis + 2]) / 2.0;
                misses.push(off(0).hypot(off(1)));
            }
        }
    }
    println!("centres are {:.1} px off on average", mean(&misses));
    assert!(mean(&misses) < 5.0);
}

#[test]
#[ignore = "needs the reference's vectors"]
fn native_typesetting_scores_close_to_the_reference() {
    let gap =
        |case: &Value| gap(text(case, "id"), cdm(text(case, "gt"), text(case, "pred")), case["cdm"].as_f64().unwrap());
    assert_close(&vectors::golden("cdm.jsonl").iter().map(gap).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs the reference's vectors"]
fn cleaned_predictions_are_exact() {
    let cases: Vec<_> =
        vectors::golden("normalise.jsonl").into_iter().filter(|c| c["kind"] == "cdm_variants").collect();
    assert!(!cases.is_empty());
    for case in cases {
        let form = untag(undelimit(text(&case, "input")));
        assert_eq!(case["output"][0], form);
        assert_eq!(case["output"][1], cleaned_prediction(&form, &form).unwrap_or_default());
    }
}

#[test]
#[ignore = "needs the reference's vectors"]
fn page_averages_are_within_a_point() {
    for file in ["end2end/matches.jsonl", "variant/matches.jsonl"] {
        let (mut pages, mut gaps) = (BTreeMap::<_, Vec<f64>>::new(), Vec::new());
        for record in vectors::golden(file).iter().filter(|record| record["kind"] == "display_formula") {
            let (ours, theirs) =
                (page_cdm(text(record, "gt"), text(record, "pred")).0, record["CDM"].as_f64().unwrap());
            gaps.push(gap(text(record, "pred"), ours, theirs));
            pages.entry(record["page"].to_string()).or_default().push(ours - theirs);
        }
        assert_close(&gaps);
        let differences: Vec<_> = pages.values().map(|differences| 100.0 * mean(differences)).collect();
        println!("{file}: pages differ by {differences:.2?} points");
        assert!(differences.iter().all(|difference| difference.abs() < 1.0));
    }
}

#[test]
#[ignore = "needs the reference's vectors"]
fn real_formulas_are_read() {
    let pairs = vectors::json("formula-ratings/all_formulas.json");
    let (mut flawed, mut gaps) = (0, Vec::new());
    for pair in pairs.as_array().unwrap() {
        let compared = explain(text(pair, "gt_formula"), text(pair, "extracted_formula"));
        for side in [&compared.gt, &compared.pred] {
            assert!(!side.symbols.is_empty(), "{}", pair["gt_id"]);
            assert!(!side.marked.is_empty());
            if let Some(flaw) = &side.flaw {
                println!("{}: {}", pair["gt_id"], flaw.en);
                flawed += 1;
            }
        }
        gaps.push((compared.cdm - pair["metrics"]["cdm_score"].as_f64().unwrap()).abs());
    }
    println!("{flawed} of {} flawed; mean gap to the study's own CDM {:.4}", 2 * gaps.len(), mean(&gaps));
    assert!(flawed * 10 < 2 * gaps.len());
}
