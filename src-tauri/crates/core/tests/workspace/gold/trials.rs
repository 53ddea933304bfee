//! Trying a judge on the gold set, and adopting it.

use errata_core::gold::{GoldSource, JudgeChangeRequest};
use errata_core::inference::{CallProgress, JudgePurpose, JudgeTask, Task};

use super::*;
use crate::support::mock_server::{MockServer, error_reply, reply};

/// People have rated the first 30 samples.
const GOLD: usize = 30;

/// The primary judge is wrong on every third sample.
async fn with_gold(folder: &Folder) -> TestWorkspace {
    let workspace = unjudged(folder, &["m"]).await;
    let old = |n: usize| if n.is_multiple_of(3) { (truth(n) + 5) % 11 } else { truth(n) };
    add_rows(folder, &workspace, |n| json!({"judge": old(n), "human": (n < GOLD).then(|| truth(n))})).await;
    workspace
}

/// A judge that is wrong on every tenth sample, and fails on `failing`.
fn server(failing: Option<usize>) -> MockServer {
    MockServer::start(move |_, asked| {
        let n: usize = asked.content().as_str().unwrap().split(' ').nth(1).unwrap().parse().unwrap();
        let mark = if n % 10 == 1 { (truth(n) + 5) % 11 } else { truth(n) };
        let verdict = json!({"dimension_scores": {"rating_0_10": mark}, "brief_reason": format!("about {n}")});
        if failing == Some(n) { error_reply(400, "refused") } else { reply(verdict.to_string()) }
    })
}

async fn ask(workspace: &TestWorkspace, server: &MockServer, purpose: JudgePurpose) -> CallProgress {
    let prompt = Some("__REFERENCE__ against __PREDICTION__".into());
    let task = JudgeTask {
        run: "m".into(),
        prompt,
        prompt_version: Some("v2".into()),
        purpose: Some(purpose),
        ..Default::default()
    };
    let mut request = server.request("new", Task::Judge(task));
    request.pace.attempts = 1;
    workspace.prepare_calls(&request, &Job::default()).await.unwrap().run("a", &Job::default()).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_trial_asks_about_the_gold_set_alone_and_names_no_sample_that_is_held_back() {
    let folder = Folder::new();
    let workspace = with_gold(&folder).await;
    let before = workspace.run("m").await.score;
    assert_eq!(ask(&workspace, &server(None), JudgePurpose::Gold).await.stored, GOLD);
    assert_eq!(workspace.run("m").await.score, before);

    let judge = workspace.judge_named("new").await.unwrap();
    let request = JudgeChangeRequest { source: GoldSource::Imported, judge, against: None };
    let change = workspace.judge_change(&request, &Job::default()).await.unwrap();
    let [open, held_back] = [&change.open, &change.held_back];
    // Both are wrong on s21.
    assert_eq!(
        [open.verdicts + held_back.verdicts, open.fixed + held_back.fixed, open.broken + held_back.broken],
        [GOLD, 9, 2]
    );
    assert!(held_back.fixed > 0);
    assert_eq!([change.fixed.len(), change.broken.len()], [open.fixed, open.broken]);
    assert_eq!(change.fixed[0].reasons[1], format!("about {}", &change.fixed[0].sample[1..]));
    assert_eq!(change.tokens, [None, Some(12.0 * GOLD as f64)]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_judge_is_adopted_only_once_it_has_marked_every_prediction() {
    let folder = Folder::new();
    let workspace = with_gold(&folder).await;
    let old = primary(&workspace).await;
    ask(&workspace, &server(None), JudgePurpose::Gold).await;
    let new = workspace.judge_named("new@v2").await.unwrap();
    assert_eq!(workspace.adopt_judge("a", &new, &Job::default()).await.unwrap().unjudged, SAMPLES - GOLD);
    assert_eq!(ask(&workspace, &server(Some(35)), JudgePurpose::Adopt).await.stored, SAMPLES - GOLD - 1);
    assert_eq!(primary(&workspace).await, old);

    assert_eq!(ask(&workspace, &server(None), JudgePurpose::Adopt).await.stored, 1);
    assert_eq!((primary(&workspace).await, workspace.run("m").await.partial), (Some(new), false));
    workspace.undo_by("a").await.unwrap();
    assert_eq!(primary(&workspace).await, old);

    let rules = workspace.judge_named("rules").await.unwrap();
    assert_eq!(workspace.adopt_judge("a", &rules, &Job::default()).await.unwrap().unjudged, 0);
    assert_eq!(primary(&workspace).await, Some(rules));
}
