//! What edits, rejections and new verdicts do to a draw that has been made.

use super::*;

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_lapses_with_its_label_and_a_rejected_sample_leaves_the_draw() {
    let folder = Folder::with_set(30);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 9, 0).await;
    answer(&workspace, "a", &drawn, agree).await;
    workspace.set(json!({"sample": drawn[0], "label": "new"})).await;
    workspace.set(json!({"sample": drawn[1], "status": "rejected"})).await;
    assert_eq!(workspace.queue(Queue::Audit).await, drawn[..1].to_vec());
    assert_eq!(audit(&workspace, "a").await.answered, 7);
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_after_a_skipped_verdict_wait_for_it() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 24, 1).await;
    answer(&workspace, "a", &drawn[..10], agree).await;
    let before = audit(&workspace, "a").await.corrected_score.unwrap();
    answer(&workspace, "a", &drawn[11..], disagree).await;
    assert_eq!(audit(&workspace, "a").await.corrected_score, Some(before));
    assert!(advice(&workspace).await.contains(&format!("leaves out 13 so far. Mark `{}`", drawn[10])));
}

#[tokio::test(flavor = "multi_thread")]
async fn there_is_no_score_until_a_lapsed_answer_is_given_again() {
    let folder = Folder::with_set(90);
    let (workspace, disputed) = audited(&folder).await;
    let late = &disputed[5..];
    edit_each(&workspace, late, "label", json!("tidied")).await;
    answer(&workspace, "a", late, |_| json!({"confirm": true})).await;
    let lapsed = audit(&workspace, "a").await;
    assert_eq!((lapsed.lapsed, lapsed.corrected_score), (3, None));
    answer(&workspace, "a", late, disagree).await;
    assert!(audit(&workspace, "a").await.corrected_score.is_some());
}

#[tokio::test(flavor = "multi_thread")]
async fn clearing_an_answer_makes_it_lapse_but_undoing_it_does_not() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 12, 1).await;
    answer(&workspace, "a", &drawn[..11], agree).await;
    answer(&workspace, "a", &drawn[11..], agree).await;
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(audit(&workspace, "a").await.lapsed, 0);
    answer(&workspace, "a", &drawn[10..11], |_| json!({"dimension_scores": null})).await;
    assert_eq!(audit(&workspace, "a").await.lapsed, 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn rejecting_the_disputed_samples_does_not_hide_the_undrawn_ones_like_them() {
    let folder = Folder::with_set(90);
    let (workspace, disputed) = audited(&folder).await;
    let before = audit(&workspace, "a").await.corrected_score.unwrap();
    edit_each(&workspace, &disputed, "status", json!("rejected")).await;
    let after = audit(&workspace, "a").await;
    let corrected = after.corrected_score.unwrap();
    assert!(corrected.low < before.estimate, "{before:?} {corrected:?}");
    assert!(corrected.high >= after.judge_score, "{before:?} {corrected:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn judging_only_the_disputed_again_does_not_hide_the_undrawn_ones_like_them() {
    let folder = Folder::with_set(90);
    let (workspace, disputed) = audited(&folder).await;
    let before = audit(&workspace, "a").await.corrected_score.unwrap();
    judge_again(&folder, &workspace, |id| disputed.iter().any(|it| it == id)).await;
    let after = audit(&workspace, "a").await.corrected_score.unwrap();
    assert!(after.low < before.estimate, "{before:?} {after:?}");
    assert!(after.estimate > before.estimate, "{before:?} {after:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_measure_a_run_that_is_judged_anew() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    answer(&workspace, "a", &draw(&workspace, "a", 24, 1).await, disagree).await;
    judge_again(&folder, &workspace, |_| true).await;
    let audit = audit(&workspace, "a").await;
    let corrected = audit.corrected_score.unwrap();
    assert_eq!(corrected.estimate, audit.judge_score, "{corrected:?}");
    assert!(corrected.low > audit.judge_score - 10.0, "{corrected:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_verdict_that_was_missing_at_the_draw_is_a_later_one() {
    let folder = Folder::with_set(30);
    let workspace = folder.open("set").await;
    folder.change_rows("set/runs/a/predictions.jsonl", |rows| {
        rows[..10].iter_mut().for_each(|row| row["prediction"] = json!("another"));
    });
    workspace.reimport(&folder, "set").await;
    answer(&workspace, "a", &draw(&workspace, "a", 12, 1).await, agree).await;
    judge_again(&folder, &workspace, |id| number(id) < 10).await;
    let audit = audit(&workspace, "a").await;
    assert_eq!((audit.later_verdicts, audit.corrected_score), (10, None));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_disagreement_stays_in_the_agreement_when_its_label_is_edited_or_its_sample_rejected() {
    let folder = Folder::with_set(90);
    let (workspace, disputed) = audited(&folder).await;
    let before = json!(audit(&workspace, "a").await.agreement);
    edit_each(&workspace, &disputed[..4], "status", json!("rejected")).await;
    edit_each(&workspace, &disputed[4..], "label", json!("tidied")).await;
    answer(&workspace, "a", &disputed[4..], agree).await;
    assert_eq!(json!(audit(&workspace, "a").await.agreement), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn rejecting_hard_samples_before_their_answer_does_not_hide_the_undrawn_ones_like_them() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let is_hard = |n: usize| n % 5 < 2;
    let honest = |n: usize| if is_hard(n) { disagree(n) } else { agree(n) };
    let (hard, easy): (Vec<_>, Vec<_>) =
        draw(&workspace, "a", 36, 1).await.into_iter().partition(|id| is_hard(number(id)));
    edit_each(&workspace, &hard, "status", json!("rejected")).await;
    answer(&workspace, "a", &easy, agree).await;
    let unanswered = audit(&workspace, "a").await.corrected_score.unwrap();
    assert!(advice(&workspace).await.contains(&format!("before their answer ({}), such as `{}`", hard.len(), hard[0])));

    answer(&workspace, "a", &hard, disagree).await;
    let answered = audit(&workspace, "a").await;
    assert!(answered.advice.is_none());
    assert_eq!(answered.agreement.overall.count, 36);
    let answered = answered.corrected_score.unwrap();
    assert!(answered.low > unanswered.low, "{answered:?} {unanswered:?}");

    answer(&workspace, "a", &workspace.ids("").await, honest).await;
    let truth = workspace.run("a").await.score;
    for Estimate { low, high, .. } in [unanswered, answered] {
        assert!((low..=high).contains(&truth), "{truth} is not in {low} to {high}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_drawn_verdict_that_goes_missing_before_its_answer_widens_the_interval_and_the_favour() {
    let mut widths = Vec::new();
    for goes_missing in [false, true] {
        let folder = Folder::with_set(90);
        let workspace = folder.open("set").await;
        answer(&workspace, "b", &draw(&workspace, "b", 12, 1).await, disagree).await;
        let drawn = draw(&workspace, "a", 24, 1).await;
        if goes_missing {
            folder.change_rows("set/runs/a/predictions.jsonl", |rows| {
                drawn[..4].iter().for_each(|id| rows[number(id)]["prediction"] = json!("another"));
            });
            workspace.reimport(&folder, "set").await;
        }
        answer(&workspace, "a", &workspace.queue(Queue::Audit).await, agree).await;
        let audit = audit(&workspace, "a").await;
        assert_eq!(audit.advice.is_some(), goes_missing);
        widths.push([audit.corrected_score, audit.favour].map(|it| it.unwrap().high - it.unwrap().low));
    }
    assert!(widths[1][0] > widths[0][0] + 10.0, "{widths:?}");
    assert!(widths[1][1] > widths[0][1] + 10.0, "{widths:?}");
}
