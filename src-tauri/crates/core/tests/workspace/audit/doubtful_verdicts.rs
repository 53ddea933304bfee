//! Verdicts that the texts, the other runs or the other judges put in doubt.

use errata_core::Job;
use errata_core::audit::AuditDraw;
use errata_core::review::{Query, Queue};
use serde_json::json;

use crate::support::*;

const CODE: &str =
    "def total(items):\n    result = 0\n    for item in items:\n        result += item.price\n    return result";

/// Sample n has the nth prediction from run `a`, with its marks and tags. Run `b` reads every label rightly.
async fn judged(cases: &[(&str, [u8; 6], &[&str])]) -> (Folder, TestWorkspace) {
    let size = cases.len().max(18);
    let folder = Folder::with_set(size);
    let image = |n: usize| format!("images/s{n}.png");
    let case = |n: usize| cases.get(n).copied().unwrap_or((CODE, [10; 6], &[]));
    let write = |name: &str, row: &dyn Fn(usize) -> serde_json::Value| {
        folder.rows(name, &(0..size).map(row).collect::<Vec<_>>())
    };
    write("set/test.jsonl", &|n| test_row(&image(n), CODE));
    write("set/runs/a/predictions.jsonl", &|n| json!({"image": image(n), "prediction": case(n).0}));
    write("set/runs/a/judge.jsonl", &|n| {
        let mut row = verdict_row(&image(n), case(n).1);
        row["error_tags"] = json!(case(n).2);
        row
    });
    write("set/runs/b/predictions.jsonl", &|n| json!({"image": image(n), "prediction": CODE}));
    write("set/runs/b/judge.jsonl", &|n| verdict_row(&image(n), [10; 6]));
    let workspace = folder.open("set").await;
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_doubt_is_named_and_sound_verdicts_are_left_alone() {
    let flat = CODE.replace("    ", "");
    let explained = format!("Here is the text in the image:\n{CODE}");
    let slip = CODE.replace("price", "prize");
    let looping = format!("{CODE}{}", "\n    return result".repeat(30));
    let cases: [(_, &str); 10] = [
        ((CODE, [9, 5, 9, 9, 9, 9], &[][..]), "an exact match, yet only 75"),
        ((CODE, [9, 5, 9, 9, 9, 9], &[]), "b has the same text, marked 100"),
        (("import os", [9; 6], &[]), "of the text differs"),
        ((&flat, [10, 10, 8, 8, 10, 10], &[]), "caps “Indentation and alignment” at 4, yet it has 8"),
        ((&explained, [10, 10, 10, 10, 10, 8], &["explanatory_text"]), "it explains, which caps"),
        ((&looping, [9, 9, 9, 9, 9, 1], &[]), "it repeats itself, yet it is not tagged so"),
        (("", [2; 6], &[]), "it is empty or a refusal"),
        ((&slip, [10, 7, 10, 10, 10, 10], &["empty_or_too_short"]), "tagged “Empty or too short”"),
        ((&slip, [10, 7, 10, 10, 10, 10], &["needs_human_review"]), "asked for a person"),
        ((&flat, [10, 10, 3, 8, 10, 10], &["bad_line_break_or_indent"]), ""),
    ];
    let (_folder, workspace) = judged(&cases.map(|(case, _)| case)).await;
    for (number, (_, expected)) in cases.iter().enumerate() {
        let doubts = workspace.doubtful_verdicts(&format!("s{number}")).await.unwrap();
        let reasons: String = doubts.iter().flat_map(|doubt| &doubt.reasons).map(|reason| &*reason.en).collect();
        assert!(reasons.contains(expected), "s{number}: {reasons}");
        assert_eq!(reasons.is_empty(), expected.is_empty(), "s{number}: {reasons}");
        assert!(doubts.iter().all(|doubt| doubt.run == "a"));
    }
    assert_eq!(workspace.queue(Queue::Verdicts).await.len(), 9);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_queue_leads_with_what_moves_the_score_most_and_drops_what_is_reviewed_or_stale() {
    let fine = (CODE, [10; 6], &[][..]);
    let low = (CODE, [9, 5, 9, 9, 9, 9], &[][..]);
    // s3 is simple, where being unusable costs most. s2 is in a heavier category than s1.
    let (_folder, workspace) = judged(&[fine, low, low, low]).await;
    assert_eq!(workspace.queue(Queue::Verdicts).await, ["s3", "s2", "s1"]);
    assert!(
        workspace
            .listed(Query { queue: Queue::Verdicts, filter: "run:b".parse().unwrap(), ..Query::default() })
            .await
            .is_empty()
    );

    let before = workspace.run("a").await.score;
    let promised = workspace.doubtful_verdicts("s3").await.unwrap()[0].points;
    workspace.set(json!({"sample": "s3", "run": "a", "dimension_scores": marks([10; 6])})).await;
    assert!((workspace.run("a").await.score - before - promised).abs() < 2e-4);
    workspace.set(json!({"sample": "s1", "label": "other"})).await;
    assert_eq!(workspace.queue(Queue::Verdicts).await, ["s2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_queue_opens_with_its_most_urgent_and_lists_the_rest_when_it_is_reached() {
    let marked = |n: u8| (CODE, [n % 8, n % 7, n % 5, 9, 9, 9], &[][..]);
    let (_folder, workspace) = judged(&Vec::from_iter((0..150).map(marked))).await;
    workspace.set(json!({"sample": "s0", "status": "rejected"})).await;
    let (query, job) = (Query { queue: Queue::Verdicts, ..Query::default() }, Job::default());
    let all = workspace.queue(Queue::Verdicts).await;
    let mut queue = workspace.open_queue(&query, &job).await.unwrap();
    let first = queue.page(&workspace, 0, 64, &job).await.unwrap();
    assert_eq!(first.total, 149);
    assert!(first.entries.iter().map(|entry| &entry.id).eq(&all[..64]));
    assert_eq!(queue.position_of(&workspace, "s0", &job).await.unwrap(), None);
    assert_eq!(queue.position_of(&workspace, &all[148], &job).await.unwrap(), Some(148));

    let mut queue = workspace.open_queue(&query, &job).await.unwrap();
    for id in [&all[0], &all[148]] {
        workspace.set(json!({"sample": id, "run": "a", "dimension_scores": marks([10; 6])})).await;
    }
    let whole = queue.page(&workspace, 0, 200, &job).await.unwrap();
    assert_eq!((whole.total, whole.entries.len(), &whole.entries[0].id), (148, 148, &all[0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_blind_list_of_the_queue_leaves_out_what_waits_for_blind_marks() {
    let (_folder, workspace) = judged(&[(CODE, [9, 5, 9, 9, 9, 9], &[][..]); 18]).await;
    let draw = AuditDraw { runs: vec!["a".into()], size: 10, seed: 1 };
    let drawn = workspace.draw_audit("a", &draw, &Job::default()).await.unwrap().swap_remove("a").unwrap();
    let mut others = workspace.queue(Queue::Verdicts).await;
    others.retain(|id| !drawn.contains(id));
    assert_eq!(others.len(), 18 - drawn.len());
    let mut query = Query { queue: Queue::Verdicts, ..Query::default() };
    workspace.blind_query(&mut query, &Job::default()).await.unwrap();
    assert_eq!(workspace.listed(query).await, others);
}
