//! Several people in one workspace: their conflicts, the work that each is dealt, and what is pushed to them.

use std::collections::BTreeMap;

use errata_api::Caller;
use serde_json::{Value, json};

use crate::support::{DemoSession, call, set_label};

async fn revision(caller: &Caller) -> Value {
    call(caller, "pulse", Value::Null).await["revision"].take()
}

/// Each conflict's field, with its number of sides.
async fn conflicts(caller: &Caller, sample: &str) -> BTreeMap<String, usize> {
    let view = call(caller, "sample", json!({"id": sample})).await;
    let sides =
        |conflict: &Value| (conflict["field"].as_str().unwrap().into(), conflict["options"].as_array().unwrap().len());
    view["conflicts"].as_array().unwrap().iter().map(sides).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn two_edits_of_one_field_from_the_same_value_are_a_conflict() {
    let demo = DemoSession::open().await;
    let [bob, eve] = ["bob", "eve"].map(|name| demo.guest(name));
    let seen = revision(&bob).await;
    for (caller, mark, status, text) in [(&bob, 1, "rework", "one"), (&eve, 2, "rejected", "two")] {
        let marks = json!({"sample": "s001", "run": "tesseract", "dimension_scores": {"symbol_accuracy_0_10": mark}});
        let edits = json!([marks, {"sample": "s001", "status": status}, {"sample": "s002", "label": text}]);
        call(caller, "edit", json!({"edits": edits, "seen": seen})).await;
        call(caller, "save_field", json!({"edit": {"sample": "s003", "note": text}, "seen": "", "gesture": text}))
            .await;
    }
    let expected = |fields: &[&str]| BTreeMap::from_iter(fields.iter().map(|field| (field.to_string(), 2)));
    assert_eq!(conflicts(&bob, "s001").await, expected(&["mark:symbol_accuracy_0_10", "status"]));
    assert_eq!(conflicts(&bob, "s002").await, expected(&["label"]));
    assert_eq!(conflicts(&bob, "s003").await, expected(&["note"]));
    assert!(call(&bob, "sample", json!({"id": "s002"})).await["conflicts"][0]["ancestor"].is_object());

    // An edit by someone who has seen both settles it, and one's own unseen edit is none.
    let seen = revision(&bob).await;
    for label in ["three", "four"] {
        call(&bob, "edit", json!({"edits": [{"sample": "s002", "label": label}], "seen": seen})).await;
    }
    assert_eq!(conflicts(&bob, "s002").await, expected(&[]));
    let approval = json!({"edits": [{"sample": "s002", "status": "approved"}], "seen": seen});
    assert!(eve.call("edit", approval).await.unwrap_err().to_string().starts_with("bob has just changed"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_queue_deals_each_sample_to_one_person_or_in_the_overlap_to_two() {
    for overlap in [0.0, 1.0] {
        let demo = DemoSession::open().await;
        call(&demo.owner, "set_overlap", json!(overlap)).await;
        let mut people = Vec::new();
        for name in ["bob", "eve"] {
            let caller = demo.guest(name);
            let opened = call(&caller, "open_queue", json!({"query": {}, "page_size": 100})).await;
            call(&caller, "set_whereabouts", json!({"work": "all"})).await;
            people.push((caller, opened, Value::Null, 0));
        }
        let total = people[0].1["page"]["total"].as_u64().unwrap();
        for _ in 0..2 * total {
            for (caller, opened, position, visits) in &mut people {
                *position = call(caller, "next_open", json!({"queue": opened["queue"], "position": position})).await;
                let sample = position.as_u64().map(|at| &opened["page"]["entries"][at as usize]["id"]);
                call(caller, "set_whereabouts", json!({"work": "all", "sample": sample})).await;
                if let Some(sample) = sample {
                    call(caller, "edit", json!({"edits": [{"sample": sample, "status": "approved"}]})).await;
                    *visits += 1;
                }
            }
        }
        let visits = [people[0].3, people[1].3];
        assert_eq!(visits[0] + visits[1], if overlap == 0.0 { total } else { 2 * total }, "{visits:?}");
        assert!(visits[0].abs_diff(visits[1]) <= 2, "{visits:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_sheet_of_doubts_gives_two_people_different_rows() {
    let demo = DemoSession::open().await;
    let people = ["bob", "eve"].map(|name| demo.guest(name));
    let rows = async |caller: &Caller| {
        let sheet = call(caller, "doubt_sheet", json!({"filter": {}, "limit": 1000})).await;
        Vec::from_iter(sheet["rows"].as_array().unwrap().iter().map(|row| row["doubts"][0].to_string()))
    };
    call(&demo.owner, "list", json!({"queue": "suspects"})).await;
    let all = rows(&people[0]).await;
    for caller in &people {
        call(caller, "set_whereabouts", json!({"work": "doubts"})).await;
    }
    let [bobs, eves] = [rows(&people[0]).await, rows(&people[1]).await];
    assert!(bobs.len() + eves.len() == all.len() && bobs.iter().all(|row| !eves.contains(row)));
    people[1].leave();
    assert_eq!(rows(&people[0]).await, all);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_sheet_of_samples_passes_over_screens_that_are_done_or_that_someone_is_on() {
    let demo = DemoSession::open().await;
    let [bob, eve] = ["bob", "eve"].map(|name| demo.guest(name));
    let query = json!({"filter": {"ids": Vec::from_iter((1..=8).map(|n| format!("s00{n}")))}});
    let queue = call(&bob, "open_queue", json!({"query": query, "page_size": 8})).await["queue"].take();
    call(&bob, "set_whereabouts", json!({"work": "all"})).await;
    call(&eve, "set_whereabouts", json!({"work": "all", "sample": "s004"})).await;
    let approve = async |ids: [&str; 2]| {
        call(&bob, "edit", json!({"edits": ids.map(|id| json!({"sample": id, "status": "approved"}))})).await
    };
    let next =
        async |after: usize| call(&bob, "next_free_screen", json!({"queue": queue, "after": after, "size": 2})).await;
    assert_eq!(next(0).await, 4);
    approve(["s001", "s002"]).await;
    approve(["s005", "s006"]).await;
    assert_eq!(next(1).await, 6);
    assert_eq!(next(6).await, 2, "only her screen is left");
    approve(["s003", "s004"]).await;
    assert_eq!(next(6).await, Value::Null);
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_pushed_names_the_samples_that_changed_and_who_is_where() {
    let demo = DemoSession::open().await;
    let session = &demo.owner.session;
    let first = session.next_pushed(None).await.unwrap().unwrap();
    assert!(session.next_pushed(Some(&first)).await.unwrap().is_none());
    let bob = demo.guest("bob");
    set_label(&bob, "s002", "new").await;
    call(&bob, "set_whereabouts", json!({"sample": "s003"})).await;
    let second = session.next_pushed(Some(&first)).await.unwrap().unwrap();
    let present = json!([{"name": "bob", "sample": "s003", "work": null}]);
    assert_eq!([&json!(second)["edited"], &json!(second)["present"]], [&json!(["s002"]), &present]);

    drop(bob);
    call(&demo.owner, "set_graphemes", json!(true)).await;
    let third = json!(session.next_pushed(Some(&second)).await.unwrap());
    assert_eq!([&third["edited"], &third["present"]], [&Value::Null, &json!([])]);
}
