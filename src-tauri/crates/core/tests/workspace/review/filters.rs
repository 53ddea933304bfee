//! Filtering, searching and sorting the list of samples.

use errata_core::review::{Query, SortBy};
use serde_json::json;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn filters_find_their_samples() {
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s3", "label": "库存不足 100% ' OR 1=1 --", "status": "rework", "attributes": {"主题": ["深色", "窄"]}})).await;
    workspace.set(json!({"sample": "s4", "run": "a", "error_tags": ["hallucinated_text"]})).await;
    let cases: [(&str, &[&str]); 18] = [
        ("category:p01,P02", &["s0", "s1"]),
        ("difficulty:Simple", &["s0", "s3"]),
        ("status:rework", &["s3"]),
        ("attribute.主题:窄", &["s3"]),
        ("库存", &["s3"]),
        ("prediction:返回", &["s0", "s2", "s3", "s4"]),
        ("label:返回", &[]),
        ("\"% ' OR\"", &["s3"]),
        ("run:b is:severe", &["s0", "s1", "s2"]),
        ("run:b is:unpredicted", &["s1"]),
        ("is:stale", &["s3"]),
        ("is:overridden,severe", &["s4"]),
        ("tag:missing_record", &["s0", "s1"]),
        ("run:b score:..42", &["s2"]),
        ("score:..42", &["s2"]),
        ("tag:hallucinated_text", &["s4"]),
        ("tag:hallucinated", &[]),
        ("is:unpredicted", &["s1"]),
    ];
    for (filter, expected) in cases {
        assert_eq!(workspace.ids(filter).await, expected, "{filter}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_list_is_sorted_by_the_score_of_the_filtered_run() {
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    let by_score = Query {
        filter: "run:b".parse().unwrap(),
        sort: SortBy::Score,
        descending: true,
        limit: Some(4),
        ..Query::default()
    };
    assert_eq!(workspace.listed(by_score).await, ["s4", "s3", "s2", "s0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_term_holds_by_itself_and_commas_join_alternatives() {
    let folder = Folder::with_set(5);
    folder.write("set/tags.tsv", "id\ttheme\ns0\tdark|wide\ns1\tdark\ns2\tlight\ns3\ta,b\n");
    let workspace = folder.open("set").await;
    workspace.set(json!({"sample": "s3", "label": "sum(1,2) then 库存", "status": "rework"})).await;
    workspace.set(json!({"sample": "s2", "run": "a", "error_tags": ["hallucinated_text", "extra_ui_text"]})).await;
    workspace.set(json!({"sample": "s4", "run": "a", "error_tags": ["hallucinated_text"]})).await;
    let cases: [(&str, &[&str]); 23] = [
        ("label:库存 prediction:返回", &["s3"]),
        ("prediction:库存 label:sum", &[]),
        ("库存 sum", &["s3"]),
        ("\"库存 sum\"", &[]),
        ("label:f0 label:f1", &[]),
        ("label:f0,f1", &["s0", "s1"]),
        ("label:\"1,2\"", &["s3"]),
        ("1,2", &["s3"]),
        ("label:,", &["s3"]),
        ("id:s0,s1 id:s1,s2", &["s1"]),
        ("category:P01 category:P02", &[]),
        ("difficulty:simple,hard difficulty:hard,medium", &["s2"]),
        ("status:rework status:unreviewed", &[]),
        ("attribute.theme:light,wide", &["s0", "s2"]),
        ("attribute.theme:wide attribute.theme:dark", &["s0"]),
        ("attribute.theme:light,", &["s2", "s4"]),
        ("attribute.theme:\"a,b\"", &["s3"]),
        ("tag:hallucinated_text tag:extra_ui_text", &["s2"]),
        ("tag:hallucinated_text,extra_ui_text", &["s2", "s4"]),
        ("run:b score:..42 score:1..", &["s2"]),
        ("run:b score:..42,45..", &["s2", "s4"]),
        ("run:a,b is:severe", &["s0", "s1", "s2", "s4"]),
        ("run:a,b prediction:返回 id:s0,s1", &["s0"]),
    ];
    for (filter, expected) in cases {
        assert_eq!(workspace.ids(filter).await, expected, "{filter}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_prediction_that_a_second_opinion_has_not_marked_is_still_a_prediction() {
    let folder = Folder::with_set(2);
    let mut opinion = verdict_row("images/s0.png", [5; 6]);
    opinion["judge_model"] = "second".into();
    folder.change_rows("set/runs/a/judge.jsonl", |rows| rows.push(opinion));
    let workspace = folder.open("set").await;
    let judges = workspace.overview().await.unwrap().runs.remove(0).judges;
    let key = &judges.iter().find(|judge| !judge.primary).unwrap().key;
    for (flag, expected) in [("missing", &["s1"][..]), ("unpredicted", &[]), ("inexact", &[])] {
        assert_eq!(workspace.ids(&format!("judge:\"{key}\" is:{flag}")).await, expected, "{flag}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_of_a_long_set_finds_each_sample_once_in_any_order() {
    let folder = Folder::new();
    let row = |n: usize| {
        folder.image(&format!("set/s{n}.png"), n);
        test_row(&format!("s{n}.png"), if [3, 999, 1000, 1002].contains(&n) { "Größe" } else { "other" })
    };
    folder.rows("set/test.jsonl", &(0..1003).map(row).collect::<Vec<_>>());
    let workspace = folder.open("set").await;
    let search = |descending, limit| Query { filter: "GRÖ".parse().unwrap(), descending, limit, ..Query::default() };
    assert_eq!(workspace.listed(search(false, None)).await, ["s3", "s999", "s1000", "s1002"]);
    assert_eq!(workspace.listed(search(false, Some(3))).await, ["s3", "s999", "s1000"]);
    assert_eq!(workspace.listed(search(true, Some(3))).await, ["s1002", "s1000", "s999"]);
}
