//! The rules that say which differences a comparison of texts ignores.

use errata_core::{ComparisonRules, Job};
use serde_json::json;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn comparison_rules_reach_unjudged_metrics_and_no_official_figure() {
    let folder = Folder::with_set(3);
    let shouted = |n| json!({"image": format!("images/s{n}.png"), "prediction": label(n).to_uppercase().replace(' ', "") + "[a note]"});
    folder.rows("set/runs/c/predictions.jsonl", &Vec::from_iter((0..3).map(shouted)));
    let workspace = folder.open("set").await;
    let official = workspace.run("b").await.judged;
    workspace.export_to(&folder, "before").await.unwrap();
    assert!(workspace.run("c").await.score > 0.3);

    let rules =
        ComparisonRules { case: true, spacing: true, ignore: vec!["[a *]".into()], ..ComparisonRules::default() };
    workspace.set_comparison("a", &rules, &Job::default()).await.unwrap();
    let text = workspace.run("c").await.text;
    assert_eq!(
        [text.ned, text.cer, text.wer, text.exact, workspace.result("s0", "c").await.ned.unwrap()],
        [0.0, 0.0, 0.0, 1.0, 0.0]
    );
    assert!(workspace.text_diffs("a b", &["AB".into()], false).await.unwrap()[0].iter().all(|piece| piece.ignored));
    workspace.export_to(&folder, "after").await.unwrap();
    assert_eq!(workspace.run("b").await.judged, official);
    assert!(folder.files("before/runs") == folder.files("after/runs"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_empty_pattern_is_not_stored() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let rules = ComparisonRules { ignore: vec![String::new(), "[*]".into()], ..ComparisonRules::default() };
    workspace.set_comparison("a", &rules, &Job::default()).await.unwrap();
    assert_eq!(workspace.overview().await.unwrap().scheme.comparison.ignore, ["[*]"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_of_the_rules_is_said_in_words() {
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let rules = ComparisonRules { case: true, ignore: vec!["[*]".into()], ..Default::default() };
    workspace.set_comparison("a", &rules, &Job::default()).await.unwrap();
    let request = errata_core::versions::DiffRequest { from: "original".into(), to: "current".into() };
    let settings = workspace.diff(&request, &Job::default()).await.unwrap().settings;
    let said = Vec::from_iter(settings.iter().flat_map(|change| &change.in_words).map(|words| &words.en));
    assert_eq!(said, ["Comparisons now ignore case", "Comparisons now ignore “[*]”"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_last_line_end_is_no_difference_and_one_inside_is() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let diffs = workspace.text_diffs("one\ntwo\n", &["one\ntwo".into(), "onetwo\n".into()], false).await.unwrap();
    let hunks = diffs.iter().map(|pieces| pieces.iter().filter(|it| it.left != it.right && !it.ignored).count());
    assert_eq!(Vec::from_iter(hunks), [0, 1]);
}
