//! What a guest is not told while a blind audit waits for answers.

use std::collections::{BTreeMap, BTreeSet};

use errata_api::{Caller, Operation, Role};
use errata_core::ErrorCode;
use serde_json::{Value, json};

use crate::support::{DemoSession, between, call, error_code, request_type};

#[tokio::test(flavor = "multi_thread")]
async fn a_guest_is_told_nothing_of_the_runs_on_a_sample_until_its_blind_marks_are_all_given() {
    let demo = DemoSession::open().await;
    let overview = call(&demo.owner, "overview", Value::Null).await;
    let runs =
        Vec::from_iter(overview["runs"].as_array().unwrap().iter().take(2).map(|run| run["name"].as_str().unwrap()));
    let marks = overview["scheme"]["dimensions"].as_array().unwrap().iter().map(|it| (it["id"].as_str().unwrap(), 5));
    let marks = BTreeMap::from_iter(marks);
    call(&demo.owner, "draw_audit", json!({"runs": runs, "size": 2, "seed": 1})).await;
    let [bob, eve] = ["bob", "eve"].map(|name| demo.guest(name));
    assert_eq!(error_code(&bob, "list", json!({"queue": "audit"})).await, ErrorCode::Forbidden);

    let sample = call(&bob, "next_blind", Value::Null).await["sample"].take();
    call(&bob, "set_whereabouts", json!({"work": "audit", "sample": sample})).await;
    call(&eve, "set_whereabouts", json!({"work": "audit"})).await;
    let other = call(&eve, "next_blind", Value::Null).await["sample"].take();
    assert_ne!(other, sample);
    // She stays on her own when he leaves his.
    bob.leave();
    assert_eq!(call(&eve, "next_blind", json!([other])).await["sample"], other);
    let mut revealed = Value::Null;
    for _ in &runs {
        let item = call(&bob, "next_blind", Value::Null).await;
        let view = call(&bob, "sample", json!({"id": sample})).await;
        let sent =
            json!([revealed, item, view, call(&bob, "doubtful_verdicts", json!({"id": sample})).await]).to_string();
        assert!(item["sample"] == sample && runs.iter().all(|run| !sent.contains(run)), "{sent}");
        assert_eq!(call(&bob, "rows", json!({"ids": [sample], "run": runs[0]})).await[0]["score"], Value::Null);
        let answer = json!({"key": item["key"], "sample": sample, "dimension_scores": marks, "error_tags": []});
        revealed = call(&bob, "answer_blind", answer).await;
    }
    assert_eq!(revealed.as_array().unwrap().len(), runs.len());
    assert!(call(&bob, "sample", json!({"id": sample})).await["runs"][runs[0]].is_object());
}

#[tokio::test(flavor = "multi_thread")]
async fn no_list_that_depends_on_marks_gives_a_guest_a_sample_that_waits_for_blind_ones() {
    let demo = DemoSession::open().await;
    let run = call(&demo.owner, "overview", Value::Null).await["runs"][0]["name"].take();
    call(&demo.owner, "draw_audit", json!({"runs": [run], "size": 30, "seed": 1})).await;
    let ids =
        async |caller: &Caller, query: &Value| call(caller, "ids", query.clone()).await.as_array().unwrap().clone();
    let waiting = ids(&demo.owner, &json!({"queue": "audit"})).await;
    let bob = demo.guest("bob");
    for query in
        [json!({"sort": "score"}), json!({"filter": {"score_max": 90}}), json!({"filter": {"flags": ["severe"]}})]
    {
        let (withheld, others): (Vec<_>, Vec<_>) =
            ids(&demo.owner, &query).await.into_iter().partition(|id| waiting.contains(id));
        assert!(!withheld.is_empty(), "{query}");
        assert_eq!(ids(&bob, &query).await, others, "{query}");
        let opened = call(&bob, "open_queue", json!({"query": query, "page_size": 100})).await;
        assert_eq!(opened["page"]["total"], others.len(), "{query}");
    }
    assert_eq!(ids(&bob, &json!({})).await, ids(&demo.owner, &json!({})).await);
}

/// A request with this filter for each operation that takes one from a guest. `group_id` is that of a group of doubts.
fn requests_with(filter: &Value, group_id: &Value) -> BTreeMap<&'static str, Value> {
    let query = json!({"filter": filter});
    let replacement =
        json!({"filter": filter, "find": "def", "replace": "x", "regex": false, "ignore_case": false, "except": []});
    BTreeMap::from([
        ("list", query.clone()),
        ("ids", query.clone()),
        ("first_page", query.clone()),
        ("open_queue", json!({"query": query, "page_size": 100})),
        ("preview_replace", replacement.clone()),
        ("replace", replacement),
        ("doubt_sheet", json!({"filter": filter, "limit": 100})),
        ("doubt_group", json!({"filter": filter, "group_id": group_id})),
        ("characters", filter.clone()),
        ("samples_with_character", json!({"filter": filter, "character": "e"})),
        ("self_check_counts", filter.clone()),
    ])
}

#[test]
fn each_operation_that_takes_a_filter_from_a_guest_is_tried_below() {
    let typescript = errata_api::typescript();
    let mentions_filter = |request: &str| {
        let mut types = vec![request];
        let mut seen = BTreeSet::new();
        while let Some(written) = types.pop() {
            let names = written.split(|c: char| !c.is_alphanumeric()).filter(|name| seen.insert(*name));
            types.extend(names.filter_map(|name| between(&typescript, &format!("export type {name} = "), "\nexport ")));
        }
        seen.contains("Filter")
    };
    let taking = Operation::all()
        .filter(|it| it.role != Role::Owner && mentions_filter(request_type(&typescript, it.name)))
        .map(|it| it.name);
    // A bookmark is only stored, and `open_queue` runs its query. A consensus is for samples with no label, which in
    // the demo have no marks to give away.
    let untried = ["set_bookmark", "preview_consensus", "label_by_consensus"];
    let tried = requests_with(&Value::Null, &Value::Null).into_keys().chain(untried);
    assert_eq!(BTreeSet::from_iter(taking), tried.collect());
}

#[tokio::test(flavor = "multi_thread")]
async fn to_a_guest_a_filter_on_marks_selects_no_sample_that_waits_for_blind_ones() {
    let demo = DemoSession::open().await;
    let run = call(&demo.owner, "overview", Value::Null).await["runs"][0]["name"].take();
    call(&demo.owner, "draw_audit", json!({"runs": [run], "size": 45, "seed": 1})).await;
    let waiting = call(&demo.owner, "ids", json!({"queue": "audit"})).await;
    // A group of doubts needs three labels with the same fault.
    for (at, label) in ["a â€” b", "c â€” d", "e â€” f"].into_iter().enumerate() {
        call(&demo.owner, "edit", json!({"edits": [{"sample": waiting[at], "label": label}]})).await;
    }
    let sheet = call(&demo.owner, "doubt_sheet", json!({"filter": {}, "limit": 100})).await;
    let group_id =
        sheet["rows"].as_array().unwrap().iter().map(|row| &row["group_id"]).find(|id| id.is_string()).unwrap();
    let bob = demo.guest_as("bob", Role::Curator);
    let answer = async |caller: &Caller, operation: &str, request: &Value| {
        let mut answer = call(caller, operation, request.clone()).await;
        // Each opened queue has a number of its own.
        if operation == "open_queue" { answer["page"].take() } else { answer }
    };

    let of_none = requests_with(&json!({"ids": ["none"]}), group_id);
    for (operation, request) in requests_with(&json!({"ids": waiting, "score_max": 100}), group_id) {
        let nothing = answer(&bob, operation, &of_none[operation]).await;
        assert_eq!(answer(&bob, operation, &request).await, nothing, "{operation}");
        assert_ne!(answer(&demo.owner, operation, &request).await, nothing, "{operation}");
    }
}
