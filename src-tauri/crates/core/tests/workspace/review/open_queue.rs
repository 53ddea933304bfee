//! An open queue, which keeps its samples and their order while they are edited.

use errata_api::{Caller, UserSettings};
use errata_core::review::{OpenQueue, Query, Queue, QueueEvent};
use errata_core::{ErrorCode, Job};
use futures_util::FutureExt;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::*;

async fn open(workspace: &TestWorkspace, queue: Queue, filter: &str) -> OpenQueue {
    workspace
        .open_queue(&Query { queue, filter: filter.parse().unwrap(), ..Query::default() }, &Job::default())
        .await
        .unwrap()
}

/// Each entry as its id, then `-` if it has left and `+` if it is done.
async fn marks(workspace: &TestWorkspace, queue: &mut OpenQueue) -> Vec<String> {
    let entries = queue.page(workspace, 0, usize::MAX, &Job::default()).await.unwrap().entries;
    let sign = |holds, sign| if holds { sign } else { "" };
    entries.iter().map(|entry| [&entry.id, sign(entry.left, "-"), sign(entry.done, "+")].concat()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn an_open_queue_keeps_its_samples_and_follows_their_edits() {
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    let mut queue = open(&workspace, Queue::All, "difficulty:simple,medium").await;
    workspace.set(json!({"sample": "s1", "status": "approved"})).await;
    let page = queue.page(&workspace, 2, 1, &Job::default()).await.unwrap();
    assert_eq!(page.entries[0].id, "s3");
    assert_eq!(page.entries.len(), 1);
    assert_eq!(page.total, 4);
    assert_eq!(page.done, 1);
    assert!(!page.outdated);

    workspace.set(json!({"sample": "s2", "difficulty": "simple"})).await;
    assert!(queue.page(&workspace, 0, 0, &Job::default()).await.unwrap().outdated);
    workspace.undo("a", &Job::default()).await.unwrap();
    assert!(!queue.page(&workspace, 0, 0, &Job::default()).await.unwrap().outdated);

    workspace.set(json!({"sample": "s4", "difficulty": "hard", "status": "rework"})).await;
    assert_eq!(marks(&workspace, &mut queue).await, ["s0", "s1+", "s3", "s4-+"]);
    for (id, position) in [("s3", Some(2)), ("s2", None)] {
        assert_eq!(queue.position_of(&workspace, id, &Job::default()).await.unwrap(), position);
    }
    for (from, next) in [(None, 0), (Some(0), 2), (Some(2), 0)] {
        assert_eq!(queue.next_open(&workspace, from, &Default::default(), &Job::default()).await.unwrap(), Some(next));
    }
    workspace.set(json!({"sample": "s0", "status": "rejected"})).await;
    assert_eq!(queue.next_open(&workspace, Some(2), &Default::default(), &Job::default()).await.unwrap(), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stale_sample_is_done_once_it_is_fresh_and_a_suspect_once_decided_or_cleared() {
    let folder = Folder::with_set(3);
    let copied = |n: usize| json!({"image": format!("images/s{n}.png"), "prediction": label(n)});
    for run in ["b", "c"] {
        folder.rows(&format!("set/runs/{run}/predictions.jsonl"), &[0, 1, 2].map(copied));
    }
    let workspace = folder.open("set").await;
    for n in 0..3 {
        workspace.set(json!({"sample": format!("s{n}"), "label": label(n).replace("return", "retum")})).await;
    }
    workspace.set(json!({"sample": "s0", "status": "rework"})).await;
    let mut stale = open(&workspace, Queue::Stale, "").await;
    let mut suspects = open(&workspace, Queue::Suspects, "").await;
    assert_eq!(marks(&workspace, &mut suspects).await, ["s0", "s1", "s2"]);

    workspace.set(json!({"sample": "s1", "status": "approved"})).await;
    workspace.set(json!({"sample": "s2", "label": label(2)})).await;
    assert_eq!(marks(&workspace, &mut stale).await, ["s0", "s1", "s2-+"]);
    suspects.note("s2", QueueEvent::Cleared);
    assert_eq!(marks(&workspace, &mut suspects).await, ["s0", "s1+", "s2-+"]);
    suspects.note("s0", QueueEvent::Decided);
    suspects.note("s2", QueueEvent::Doubted);
    assert_eq!(marks(&workspace, &mut suspects).await, ["s0+", "s1+", "s2"]);
    let page = suspects.page(&workspace, 0, 3, &Job::default()).await.unwrap();
    assert_eq!(page.done, 2);
    assert!(page.entries.iter().all(|entry| entry.reason.is_some()));
}

#[tokio::test(flavor = "multi_thread")]
async fn after_any_edits_an_open_queue_agrees_with_listing_afresh() {
    const FILTER: &str = "status:unreviewed,approved category:P01,P02,P03,P04";
    let folder = Folder::with_set(12);
    let workspace = folder.open("set").await;
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(8);
    let mut queue = open(&workspace, Queue::All, FILTER).await;
    let first = workspace.ids(FILTER).await;
    for round in 0..20 {
        for _ in 0..random.random_range(1..4) {
            let status = ["unreviewed", "approved", "rework"][random.random_range(0..3)];
            let sample = random.random_range(0..12);
            let category = random.random_range(1..7);
            workspace
                .set(json!({"sample": format!("s{sample}"), "status": status, "category": format!("P0{category}")}))
                .await;
        }
        if round % 7 == 0 {
            // A change to the scheme may touch any sample.
            let tag = serde_json::from_value(json!({"id": format!("t{round}"), "name": "t", "severe": false})).unwrap();
            workspace.add_tag("a", &tag, &Job::default()).await.unwrap();
        }
        let now = workspace.ids(FILTER).await;
        let waiting = workspace.ids("status:unreviewed").await;
        let page = queue.page(&workspace, 0, 12, &Job::default()).await.unwrap();
        let followed: Vec<_> = page.entries.iter().map(|entry| (&entry.id, entry.left, entry.done)).collect();
        let afresh: Vec<_> = first.iter().map(|id| (id, !now.contains(id), !waiting.contains(id))).collect();
        assert_eq!(followed, afresh);
        assert_eq!((page.done, page.outdated), (afresh.iter().filter(|entry| entry.2).count(), now != first));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_windows_list_of_attributes_follows_edits() {
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    let caller = Caller::with_new_session(UserSettings {
        config: folder.path("config"),
        data: folder.path("data"),
        user: "a".into(),
    });
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    let ask = async |operation, request| {
        serde_json::from_str::<Value>(caller.call(operation, request).await.unwrap().get()).unwrap()
    };
    assert_eq!(ask("attributes", json!(null)).await, json!([]));
    workspace.set(json!({"sample": "s1", "attributes": {"theme": "dark"}})).await;
    for label in ["one", "two"] {
        workspace.set(json!({"sample": "s2", "label": label})).await;
        assert_eq!(ask("attributes", json!(null)).await, json!([{"name": "theme", "values": ["dark"]}]));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_page_of_a_list_comes_with_its_total() {
    let folder = Folder::with_set(5);
    folder.open("set").await;
    let caller = Caller::with_new_session(UserSettings {
        config: folder.path("config"),
        data: folder.path("data"),
        user: "a".into(),
    });
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    let ask = async |operation, request| {
        serde_json::from_str::<Value>(caller.call(operation, request).await.unwrap().get()).unwrap()
    };
    let top = ask("first_page", json!({"descending": true, "limit": 1})).await;
    assert_eq!(top, json!({"listed": [{"id": "s4", "status": "unreviewed", "reason": null}], "total": 5}));
}

#[tokio::test(flavor = "multi_thread")]
async fn opening_a_queue_closes_the_one_before() {
    let folder = Folder::with_set(5);
    folder.open("set").await;
    let caller = Caller::with_new_session(UserSettings {
        config: folder.path("config"),
        data: folder.path("data"),
        user: "a".into(),
    });
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    let ask = async |operation, request| {
        serde_json::from_str::<Value>(caller.call(operation, request).await.unwrap().get()).unwrap()
    };
    let opened = ask("open_queue", json!({"query": {}, "sample": "s3", "page_size": 2})).await;
    assert_eq!((&opened["position"], &opened["page"]["entries"][0]["id"]), (&json!(3), &json!("s2")));
    ask("open_queue", json!({"query": {}, "sample": null, "page_size": 2})).await;
    let closed = caller.call("queue_page", json!({"queue": opened["queue"], "start": 0, "count": 1})).await;
    assert_eq!(closed.unwrap_err().code, ErrorCode::NotFound);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_abandoned_read_is_cancelled_and_lets_the_workspace_close() {
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    let caller = Caller::with_new_session(UserSettings {
        config: folder.path("config"),
        data: folder.path("data"),
        user: "a".into(),
    });
    caller.session.open(&folder.path("set.errata")).await.unwrap();
    let ask = async |operation, request| {
        serde_json::from_str::<Value>(caller.call(operation, request).await.unwrap().get()).unwrap()
    };
    // So small a read may end without ever waiting, and then there is nothing to abandon.
    let mut reads = (0..1000).map(|_| Box::pin(caller.call_with_ticket("intervals", json!({}), Some(7))));
    let waiting = reads.find_map(|mut read| read.as_mut().now_or_never().is_none().then_some(read)).unwrap();
    ask("abandon", json!({"ticket": 7})).await;
    assert_eq!(waiting.await.unwrap_err().code, ErrorCode::Cancelled);
    assert!(caller.call_with_ticket("intervals", json!({}), Some(8)).await.is_ok());

    workspace.close().await;
    caller.session.close().await;
    assert!(!folder.path("set.errata-wal").exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_sample_leaves_an_open_queue() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    folder.image("more/new.png", 9);
    workspace.reimport(&folder, "more").await;
    let mut queue = open(&workspace, Queue::All, "").await;
    workspace.undo_by("importer").await.unwrap();
    assert_eq!(marks(&workspace, &mut queue).await, ["s0", "new-"]);
}
