//! The random draw and its strata.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn a_draw_is_stratified_and_follows_from_its_seed() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let first = draw(&workspace, "a", 30, 7).await;
    let counts = [0, 1, 2].map(|difficulty| first.iter().filter(|id| number(id) % 3 == difficulty).count());
    // At stake are 25 × the categories' weight, 12 / 3, and the penalty: 33.75, 15.5 and 22.75 points.
    assert_eq!(counts, [14, 6, 10]);
    workspace.undo("a", &Job::default()).await.unwrap();
    assert!(workspace.queue(Queue::Audit).await.is_empty());
    assert_eq!(draw(&workspace, "a", 30, 7).await, first);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_further_draw_is_added_to_the_first_until_no_verdict_is_left() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let first = draw(&workspace, "a", 30, 7).await;
    let more = draw(&workspace, "a", 60, 8).await;
    assert!(more.iter().all(|id| !first.contains(id)));
    assert_eq!(TestWorkspace::open(workspace.path()).await.queue(Queue::Audit).await, [first, more].concat());
    let refused = workspace
        .draw_audit("a", &AuditDraw { runs: vec!["b".into(), "a".into()], size: 1, seed: 0 }, &Job::default())
        .await;
    assert!(refused.unwrap_err().to_string().contains("the 0 verdicts of `a`"));
    assert!(audit(&workspace, "b").await.drawn.is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn those_reviewed_before_the_draw_wait_for_their_turn() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 30, 1).await;
    workspace.undo("a", &Job::default()).await.unwrap();
    answer(&workspace, "a", &drawn[20..], |_| json!({"dimension_scores": marks([1; 6])})).await;
    draw(&workspace, "a", 30, 1).await;
    answer(&workspace, "a", &drawn[..10], agree).await;
    let early = audit(&workspace, "a").await;
    assert_eq!((early.answered, early.corrected_score.unwrap().estimate), (20, early.judge_score));
    answer(&workspace, "a", &drawn[10..20], agree).await;
    assert_eq!(audit(&workspace, "a").await.agreement.overall.count, 30);
}

#[tokio::test(flavor = "multi_thread")]
async fn samples_that_come_after_the_draw_are_a_stratum_of_their_own() {
    let later = Vec::from_iter((60..90).map(|n| format!("s{n}")));
    for is_imported in [true, false] {
        let folder = Folder::with_set(90);
        let whole = folder.files("set");
        if is_imported {
            for file in ["manifest", "test", "runs/a/predictions", "runs/a/judge"] {
                folder.change_rows(&format!("set/{file}.jsonl"), |rows| rows.truncate(60));
            }
            later.iter().for_each(|id| folder.remove(&format!("set/images/{id}.png")));
        }
        let workspace = folder.open("set").await;
        if !is_imported {
            edit_each(&workspace, &later, "status", json!("rejected")).await;
        }
        answer(&workspace, "a", &draw(&workspace, "a", 30, 1).await, agree).await;
        if is_imported {
            whole.iter().for_each(|(name, bytes)| folder.write(&format!("set/{}", name.display()), bytes));
            workspace.reimport(&folder, "set").await;
        } else {
            edit_each(&workspace, &later, "status", json!("unreviewed")).await;
        }
        let waiting = audit(&workspace, "a").await;
        assert_eq!((waiting.later_verdicts, waiting.corrected_score), (30, None));
        assert!(advice(&workspace).await.contains("Draw at least 6 more"));

        let more = draw(&workspace, "a", 6, 2).await;
        assert!(more.iter().all(|id| later.contains(id)));
        answer(&workspace, "a", &more, disagree).await;
        let corrected = audit(&workspace, "a").await.corrected_score.unwrap();
        answer(&workspace, "a", &later, disagree).await;
        let truth = workspace.run("a").await.score;
        assert!((corrected.estimate - truth).abs() < 3.0, "{corrected:?} {truth}");
        assert!(corrected.high < waiting.judge_score, "{corrected:?} {truth}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sample_stays_in_the_stratum_that_it_was_drawn_from() {
    let folder = Folder::with_set(90);
    let (workspace, disputed) = audited(&folder).await;
    let before = json!(audit(&workspace, "a").await.strata);
    edit_each(&workspace, &disputed, "difficulty", json!("hard")).await;
    assert_eq!(json!(audit(&workspace, "a").await.strata), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_missing_prediction_that_the_built_in_judge_marks_is_not_drawn() {
    let folder = Folder::with_set(12);
    folder.remove("set/runs/b/judge.jsonl");
    let workspace = folder.open("set").await;
    workspace.judge_by_rules("a", "b", &Job::default()).await.unwrap();
    answer(&workspace, "b", &draw(&workspace, "b", 11, 0).await, disagree).await;
    let corrected = audit(&workspace, "b").await.corrected_score.unwrap();
    let score = workspace.run("b").await.score;
    assert!((corrected.estimate - score).abs() < 2e-4, "{corrected:?} {score}");
    assert_eq!(corrected.low, corrected.high, "{corrected:?} {score}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_difficulty_stays_a_stratum_when_it_loses_its_penalty() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let honest = |n: usize| if n.is_multiple_of(3) { disagree(n) } else { agree(n) };
    answer(&workspace, "a", &draw(&workspace, "a", 30, 7).await, honest).await;
    let before = json!(audit(&workspace, "a").await.strata);
    workspace.set_scheme("a", "general", &Job::default()).await.unwrap();
    let after = audit(&workspace, "a").await;
    assert_eq!(json!(after.strata), before);

    // Each stratum is marked alike throughout, so the estimate is exact.
    answer(&workspace, "a", &workspace.ids("").await, honest).await;
    let corrected = after.corrected_score.unwrap();
    let truth = workspace.run("a").await.score;
    assert!((corrected.estimate - truth).abs() < 0.01, "{corrected:?} {truth}");
}
