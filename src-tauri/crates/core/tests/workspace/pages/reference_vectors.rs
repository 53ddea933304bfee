//! Cleaning and layout parsing against the reference's test vectors.
//!
//! The vectors are other people's material, so they are read from the folder that `ERRATA_CASES` names.

use errata_core::training::clean_block;
use errata_metrics::document::layout::read_lines;
use serde_json::{Value, json};

fn golden(name: &str) -> Vec<Value> {
    let cases = std::env::var("ERRATA_CASES").expect("ERRATA_CASES names the folder of cases");
    let text = std::fs::read_to_string(format!("{cases}/pages/golden/{name}.jsonl")).unwrap();
    assert!(!text.is_empty());
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
#[ignore = "needs the reference's vectors"]
fn blocks_are_cleaned_as_the_reference_cleans_them() {
    for case in golden("navidc_postprocess") {
        assert_eq!(clean_block(text(&case["label"]), text(&case["input"])).unwrap(), case["output"], "{case}");
    }
    for case in golden("otsl") {
        assert_eq!(clean_block("table", text(&case["otsl"])).unwrap(), case["block_content"], "{case}");
    }
}

#[test]
#[ignore = "needs the reference's vectors"]
fn layout_lines_are_read_as_the_reference_reads_them() {
    for case in golden("navidc_layout") {
        let blocks = read_lines(text(&case["input"])).0;
        let expected = case["blocks"].as_array().unwrap();
        assert_eq!(blocks.len(), expected.len(), "{case}");
        for (block, expected) in blocks.iter().zip(expected) {
            let step = if expected["bbox"].as_array().unwrap().len() == 4 { 2 } else { 1 };
            let bbox: Vec<_> = block.outline.iter().step_by(step).flatten().collect();
            assert_eq!(json!({"type": block.label, "bbox": bbox, "angle": block.rotation}), *expected);
        }
    }
}
