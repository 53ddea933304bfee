//! The keys that `--json` prints, which scripts depend on.

use serde_json::Value;

use crate::shell::{DEMO, Shell};

/// An object's keys, in order and joined by spaces.
fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

const RUN_KEYS: &str = "run_name judge_key second_opinion rank rank_change tied score partial coverage note change stale_verdicts \
    overridden_verdicts text usage category_scores difficulty_scores attribute_scores top_error_tags total_manifest_records \
    unstable_slices";
const SAMPLE_KEYS: &str = "id image kind label regions category difficulty model_made proposals self_check attributes \
    status note runs history conflicts";

fn with_demo_pages() -> Shell {
    let shell = Shell::new();
    shell.json(&["import", "w.errata", &format!("{DEMO}-pages")]);
    shell
}

#[test]
fn a_judged_run_has_the_keys_of_the_benchmarks_summary() {
    let scores = Shell::with_demo().json(&["score", "w.errata", "--intervals"]);
    assert_eq!(keys(&scores), "boards shape_warning conflicts conflict_warning");
    assert_eq!(keys(&scores["boards"][0]), "prompt_group judge metric pages samples runs");
    let judged = "scored_records missing_records final_score_v5 raw_score_v5 category_weighted_score_v5 \
        global_sample_mean_score_v5 reliability_penalty_v5 severe_rate_pct direct_usable_rate_pct \
        completion_rate_pct safety_score_pct avg_ned weakest_category weakest_difficulty \
        simple_direct_usable_count simple_direct_usable_rate_pct simple_penalty_v5 \
        medium_severe_rate_pct medium_risk_penalty_v5 hard_severe_rate_pct hard_risk_penalty_v5 \
        difficulty_risk_penalty_v5 missing_record_rate_pct code_rewrite_rate_pct \
        hallucination_or_explanation_rate_pct";
    assert_eq!(keys(&scores["boards"][0]["runs"][0]), format!("{RUN_KEYS} {judged} interval"));
}

#[test]
fn a_key_that_the_scheme_names_too_is_written_once() {
    let shell = Shell::with_demo();
    let text = shell.text(&["score", "w.errata", "--json"], "");
    // The indentation tells a run's own key from that of a slice.
    let count = |key: &str| text.lines().filter(|line| line.starts_with(&format!("          \"{key}\":"))).count();
    assert!(count("run_name") > 0);
    assert_eq!(count("severe_rate_pct"), count("run_name"));
}

#[test]
fn a_run_on_pages_has_the_page_figures() {
    let scores = with_demo_pages().json(&["score", "w.errata", "--breakdown"]);
    assert_eq!(keys(&scores), "boards shape_warning conflicts conflict_warning breakdown");
    let figures = "overall text_edit formula_cdm formula_edit table_teds table_teds_s table_edit read_order_edit \
        layout_iou content missing_pages";
    assert_eq!(keys(&scores["boards"][0]["runs"][0]), format!("{RUN_KEYS} {figures}"));
}

#[test]
fn runs_on_pages_have_intervals_and_are_compared_part_by_part() {
    let shell = with_demo_pages();
    let scores = shell.json(&["score", "w.errata", "--intervals"]);
    let [first, second] = [0, 1].map(|place| &scores["boards"][0]["runs"][place]);
    let [low, score, high] =
        [&first["interval"]["low"], &first["score"], &first["interval"]["high"]].map(|it| it.as_f64().unwrap());
    assert!(low < score && score < high, "{first}");

    let [better, worse] = [first, second].map(|run| run["run_name"].as_str().unwrap());
    let compared = shell.json(&["compare", "w.errata", better, worse]);
    let gap = |figure: &str| first[figure].as_f64().unwrap() - second[figure].as_f64().unwrap();
    assert!((compared["gap"]["estimate"].as_f64().unwrap() - gap("score")).abs() < 1e-3);
    assert!(compared["parts"].as_array().unwrap().len() >= 4);
    for part in compared["parts"].as_array().unwrap() {
        let expected = gap(part["part"].as_str().unwrap());
        assert!((part["gap"]["estimate"].as_f64().unwrap() - expected).abs() < 1e-3, "{part}");
    }
    let worst_first = compared["samples"][0].as_array().unwrap().iter().map(|page| -page["gap"].as_f64().unwrap());
    assert!(worst_first.len() > 0 && worst_first.is_sorted());
}

#[test]
fn a_sample_has_doubts_only_on_request() {
    let shell = Shell::with_demo();
    assert_eq!(keys(&shell.json(&["show", "w.errata", "s001"])), SAMPLE_KEYS);
    let with_doubts = shell.json(&["show", "w.errata", "s001", "--doubts"]);
    assert_eq!(keys(&with_doubts), format!("{SAMPLE_KEYS} doubts doubtful_verdicts"));
}

#[test]
fn a_page_has_its_results() {
    let shell = with_demo_pages();
    let first = shell.json(&["list", "w.errata"])[0]["id"].take();
    let page = shell.json(&["show", "w.errata", first.as_str().unwrap()]);
    assert_eq!(keys(&page), format!("{SAMPLE_KEYS} page_results"));
}

#[test]
fn the_built_in_judge_prints_its_run_whatever_the_unicode_form_of_the_name() {
    let shell = Shell::with_demo();
    shell.json(&["run", "w.errata", "ocrad", "--rename", "caf\u{e9}"]);
    let runs = shell.json(&["judge", "w.errata", "cafe\u{301}", "--model", "rules"]);
    assert_eq!(runs[0]["name"], "caf\u{e9}");
}
