//! CDM against the reference's vectors. The counts and gaps are those that docs/page-scores.md states.

mod vectors;

use errata_metrics::api;
use errata_metrics::document::cdm::{Symbol, Typeset, cleaned_prediction, explain, match_symbols, page_cdm};
use errata_metrics::document::normalise::{undelimit, untag};
use serde_json::Value;
use vectors::mean;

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
    assert!(mean(&misses) < 3.1);
}

#[test]
#[ignore = "needs the reference's vectors"]
fn all_67_pairs_have_the_reference_scores() {
    let cases = vectors::golden("cdm.jsonl");
    assert_eq!(cases.len(), 67);
    for case in cases {
        let ours = api::cdm(text(&case, "gt"), text(&case, "pred")).map_or(0.0, |score| score.cdm);
        assert_eq!(ours, case["cdm"].as_f64().unwrap(), "{}", case["id"]);
    }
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
fn all_but_two_of_the_demo_runs_46_formulas_have_the_reference_scores() {
    let mut records = ["end2end/matches.jsonl", "variant/matches.jsonl"].map(vectors::golden).concat();
    records.retain(|record| record["kind"] == "display_formula");
    assert_eq!(records.len(), 46);
    let mut gaps = Vec::new();
    for record in &records {
        let (ours, _) = page_cdm(text(record, "gt"), text(record, "pred"));
        let theirs = record["CDM"].as_f64().unwrap();
        if ours != theirs {
            gaps.push(format!("{:.3}", (ours - theirs).abs()));
        }
    }
    assert_eq!(gaps, ["0.026", "0.014"]);
}

#[test]
#[ignore = "needs the reference's vectors"]
fn the_formulas_of_a_rating_study_are_read_and_score_near_its_cdm() {
    let pairs = vectors::json("formula-ratings/all_formulas.json");
    let mut flawed = 0;
    let mut gaps = Vec::new();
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
    assert_eq!(gaps.len(), 250);
    assert!(flawed <= 34);
    assert!(mean(&gaps) < 0.025);
}
