//! Tables and layout lines against the references' own results.

mod vectors;

use errata_metrics::api;
use errata_metrics::document::layout::{read_lines, write_lines};
use errata_metrics::document::table::{normalise, normalise_cell, otsl_to_html, teds};
use errata_metrics::geometry::corners;
use serde_json::Value;
use vectors::mean;

fn text<'a>(case: &'a Value, key: &str) -> &'a str {
    case[key].as_str().unwrap()
}

fn assert_close(ours: f64, theirs: &Value, name: &str) {
    assert!((ours - theirs.as_f64().unwrap()).abs() < 1e-9, "{name}: {ours} for {theirs}");
}

#[test]
#[ignore = "needs the reference's vectors"]
fn cells_and_tables_have_the_same_normal_forms() {
    let cases = vectors::golden("normalise.jsonl");
    for (kind, form) in [("table_cell", normalise_cell as fn(&str) -> String), ("table", normalise)] {
        let cases: Vec<_> = cases.iter().filter(|case| case["kind"] == kind).collect();
        assert!(!cases.is_empty());
        for case in cases {
            assert_eq!(form(text(case, "input")), text(case, "output"));
        }
    }
}

#[test]
#[ignore = "needs the reference's vectors"]
fn teds_is_the_same_at_each_stage() {
    let cases = vectors::golden("teds.jsonl");
    assert_eq!(cases.len(), 192);
    for case in cases {
        let id = text(&case, "id");
        assert_eq!(normalise(text(&case, "gt")), text(&case, "norm_gt"), "{id}");
        assert_eq!(normalise(text(&case, "pred")), text(&case, "norm_pred"), "{id}");
        let scores = teds(text(&case, "norm_gt"), text(&case, "norm_pred"));
        assert_close(scores.teds, &case["teds"], id);
        assert_close(scores.teds_s, &case["teds_s"], id);
        assert!(case["error"].is_null() || scores.flaw.is_some(), "{id}");
    }
}

/// The values were published for the raw HTML, with its `thead`, `tbody` and inline tags, and not for normal forms.
#[test]
#[ignore = "needs the reference's vectors"]
fn pubtabnet_s_published_values_are_those_of_the_raw_html() {
    let [published, labels, predictions] = ["published_teds.json", "src/sample_gt.json", "src/sample_pred.json"]
        .map(|name| vectors::json(&format!("formats/pubtabnet/{name}")));
    assert_eq!(published.as_object().unwrap().len(), 20);
    let mut raw_scores = Vec::new();
    let mut normalised_scores = Vec::new();
    for (name, value) in published.as_object().unwrap() {
        let (gt, pred) = (text(&labels[name], "html"), text(&predictions, name));
        let raw = teds(gt, pred).teds;
        assert_close(raw, value, name);
        raw_scores.push(raw);
        normalised_scores.push(api::teds(gt, pred).unwrap().teds);
    }
    assert_eq!(format!("{:.4}", mean(&raw_scores)), "0.8997");
    assert_eq!(format!("{:.4}", mean(&normalised_scores)), "0.9100");
}

#[test]
#[ignore = "needs the reference's vectors"]
fn otsl_gives_the_same_html() {
    let cases = vectors::golden("otsl.jsonl");
    assert_eq!(cases.len(), 75);
    for case in cases {
        assert_eq!(otsl_to_html(text(&case, "otsl")).unwrap(), text(&case, "html"), "{}", case["otsl"]);
    }
}

#[test]
#[ignore = "needs the reference's vectors"]
fn layout_lines_give_the_same_blocks() {
    for case in vectors::golden("navidc_layout.jsonl") {
        let (blocks, _) = read_lines(text(&case, "input"));
        let expected = case["blocks"].as_array().unwrap();
        assert_eq!(blocks.len(), expected.len(), "{case}");
        for (block, expected) in blocks.iter().zip(expected) {
            let numbers: Vec<f64> = serde_json::from_value(expected["bbox"].clone()).unwrap();
            let points = numbers.as_chunks::<2>().0;
            assert_eq!(block.outline, points.try_into().map_or_else(|_| points.to_vec(), corners), "{case}");
            assert_eq!(block.label, text(expected, "type"));
            assert_eq!(block.rotation.map(u64::from), expected["angle"].as_u64());
        }
        assert_eq!(read_lines(&write_lines(&blocks)), (blocks, Vec::new()));
    }
}
