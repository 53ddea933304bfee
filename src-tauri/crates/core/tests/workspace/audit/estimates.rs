//! The random draw of verdicts, blind marking, and the agreement and corrected score that follow.

use errata_core::Job;
use errata_core::audit::{AuditDraw, BlindAnswer, RunAudit};
use errata_core::review::Queue;
use errata_metrics::interval::Estimate;
use serde_json::{Value, json};

use crate::support::*;

const JUDGED: [u8; 6] = [10, 9, 8, 9, 10, 9];

async fn draw(workspace: &TestWorkspace, run: &str, size: usize, seed: u32) -> Vec<String> {
    workspace
        .draw_audit("a", &AuditDraw { runs: vec![run.into()], size, seed }, &Job::default())
        .await
        .unwrap()
        .swap_remove(run)
        .unwrap()
}

async fn audit(workspace: &TestWorkspace, run: &str) -> RunAudit {
    workspace.audit(run, &Job::default()).await.unwrap().runs.into_iter().find(|audit| audit.run == run).unwrap()
}

fn number(id: &str) -> usize {
    id[1..].parse().unwrap()
}

async fn answer(workspace: &TestWorkspace, run: &str, ids: &[String], fields: impl Fn(usize) -> Value) {
    let line = |id: &String| {
        let mut line = fields(number(id));
        line["sample"] = json!(id);
        line["run"] = json!(run);
        line
    };
    workspace.try_edit("a", &ids.iter().map(line).collect::<Vec<_>>()).await.unwrap();
}

/// An answer with the same marks that the judge gave run `a`.
fn agree(_: usize) -> Value {
    json!({"dimension_scores": marks(JUDGED), "error_tags": []})
}

fn disagree(_: usize) -> Value {
    json!({"dimension_scores": marks([5; 6]), "error_tags": []})
}

/// Run `a` has 24 of its 90 verdicts drawn and answered. The person disagrees on every third, and those are returned.
async fn audited(folder: &Folder) -> (TestWorkspace, Vec<String>) {
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 24, 1).await;
    let disputed = Vec::from_iter(drawn.iter().skip(2).step_by(3).cloned());
    answer(&workspace, "a", &drawn, agree).await;
    answer(&workspace, "a", &disputed, disagree).await;
    (workspace, disputed)
}

async fn edit_each(workspace: &TestWorkspace, ids: &[String], field: &str, value: Value) {
    workspace.try_edit("a", &Vec::from_iter(ids.iter().map(|id| json!({"sample": id, field: value})))).await.unwrap();
}

async fn advice(workspace: &TestWorkspace) -> String {
    audit(workspace, "a").await.advice.unwrap().en
}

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
async fn marking_every_verdict_gives_exactly_the_score_on_the_board() {
    let folder = Folder::with_set(45);
    let workspace = folder.open("set").await;
    // It stands in for a missing verdict, so it cannot be drawn.
    workspace.set(json!({"sample": "s0", "run": "b", "dimension_scores": marks([9; 6])})).await;
    // The second takes the reliability penalty past its cap.
    for (run, verdicts, tagged) in [("b", 43, 9), ("a", 45, 1)] {
        let drawn = draw(&workspace, run, verdicts, 0).await;
        let tags = |n| if n % tagged == 0 { json!(["hallucinated_text"]) } else { json!([]) };
        answer(
            &workspace,
            run,
            &drawn,
            |n| json!({"dimension_scores": marks([9, 6 + (n % 5) as u8, 9, 9, 9, 8]), "error_tags": tags(n)}),
        )
        .await;
        let corrected = audit(&workspace, run).await.corrected_score.unwrap();
        let score = workspace.run(run).await.score;
        assert!((corrected.estimate - score).abs() < 2e-4, "{corrected:?} {score}");
        assert_eq!(corrected.low, corrected.high, "{corrected:?} {score}");
    }
    assert_eq!(workspace.run("a").await.judged.unwrap().reliability_penalty_v5, 15.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn hand_picked_overrides_never_feed_the_estimate() {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let judged = workspace.run("a").await.score;
    let drawn = draw(&workspace, "a", 24, 1).await;
    answer(&workspace, "a", &drawn, |_| json!({"note": "no answer"})).await;
    assert_eq!(audit(&workspace, "a").await.waiting, 24);
    assert_eq!(audit(&workspace, "a").await.corrected_score, None);
    answer(&workspace, "a", &drawn, agree).await;
    let agreed = audit(&workspace, "a").await.corrected_score.unwrap();
    assert_eq!(agreed.estimate, judged, "{agreed:?}");
    assert!(agreed.low < judged - 1.0, "{agreed:?}");
    assert!(agreed.high > judged + 1.0, "{agreed:?}");

    let others: Vec<String> = workspace.ids("").await.into_iter().filter(|id| !drawn.contains(id)).collect();
    answer(&workspace, "a", &others, |_| json!({"dimension_scores": marks([1; 6])})).await;
    assert_eq!(audit(&workspace, "a").await.corrected_score, Some(agreed));
    assert_eq!(audit(&workspace, "a").await.judge_score, judged);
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

/// Both runs have 12 verdicts drawn. Those of `a` are answered, and those of `b` are returned.
async fn with_only_a_answered() -> (Folder, TestWorkspace, Vec<String>) {
    let folder = Folder::with_set(90);
    let workspace = folder.open("set").await;
    let ours = draw(&workspace, "a", 12, 0).await;
    let theirs = draw(&workspace, "b", 12, 0).await;
    answer(&workspace, "a", &ours, |n| json!({"dimension_scores": marks([10, 7, 8, 9, 10, 9]), "error_tags": if n == number(&ours[0]) { json!(["repeated_output"]) } else { json!([]) }})).await;
    (folder, workspace, theirs)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_with_no_answers_is_ranked_as_if_the_judge_were_as_biased_on_it() {
    let (_folder, workspace, _) = with_only_a_answered().await;
    // Until `b` is audited too, it is taken to be as overrated as `a`.
    let rank = workspace.audit("a", &Job::default()).await.unwrap().ranks.remove(0);
    let judged = audit(&workspace, "b").await.judge_score;
    assert!(rank.more[1] >= 6);
    assert!(rank.gap > audit(&workspace, "a").await.corrected_score.unwrap().estimate - judged);
    let assumed = rank.assumed.unwrap();
    let own = audit(&workspace, "a").await;
    let corrected = own.corrected_score.unwrap().estimate;
    let moved = (judged + corrected - own.judge_score).max(0.0);
    assert_eq!(assumed.run, "b", "{assumed:?} {moved}");
    assert!((assumed.score - moved).abs() < 1e-3, "{assumed:?} {moved}");
    assert!((corrected - assumed.score - rank.gap).abs() < 1e-3);
}

#[tokio::test(flavor = "multi_thread")]
async fn answers_on_two_runs_give_the_agreement_the_favour_and_a_settled_rank() {
    let (_folder, workspace, theirs) = with_only_a_answered().await;
    answer(&workspace, "b", &theirs, |n| json!({"dimension_scores": marks([6, (n % 11) as u8, 5, 7, 9, 4])})).await;

    let board = workspace.audit("b", &Job::default()).await.unwrap();
    let own = audit(&workspace, "a").await;
    let symbols = &own.agreement.dimensions[SYMBOLS];
    let severe = &own.agreement.overall.severe;
    assert_eq!(symbols.bias, Some(2.0));
    assert_eq!(symbols.confusion.count(7, 9), 12);
    assert_eq!(board.agreement.dimensions[SYMBOLS].bias, Some(1.0));
    assert_eq!(severe.only_reference, 1);
    assert_eq!(severe.recall, Some(0.0));
    assert_eq!(severe.precision, None);
    assert_eq!(own.agreement.tags.keys().collect::<Vec<_>>(), ["repeated_output"]);
    // 24 × (0.9^1.35 − 0.7^1.35)
    assert_eq!((own.agreement.overall.bias, own.favour.unwrap().estimate), (Some(5.9896), 5.9896));
    assert!(own.favour.unwrap().excludes_zero());
    assert_eq!((&board.ranks[0].runs, board.ranks[0].more), (&["a".to_owned(), "b".to_owned()], [0, 0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn marking_blind_shows_neither_run_nor_marks_until_the_answer() {
    let folder = Folder::with_set(6);
    let workspace = folder.open("set").await;
    draw(&workspace, "a", 2, 0).await;
    let item = workspace.next_blind(&Job::default()).await.unwrap().unwrap();
    let keys: Vec<String> = json!(item).as_object().unwrap().keys().cloned().collect();
    assert_eq!(keys, ["key", "sample", "image", "label", "prediction", "waiting"]);

    let dimension_scores = DIMENSIONS.map(str::to_owned).into_iter().zip(JUDGED).collect();
    let given = BlindAnswer { key: item.key, sample: item.sample, dimension_scores, error_tags: Vec::new() };
    let partial = BlindAnswer { dimension_scores: [(SYMBOLS.to_owned(), 1)].into(), ..given.clone() };
    assert!(workspace.answer_blind("a", &partial).await.unwrap_err().to_string().contains("has no mark"));
    let revealed = workspace.answer_blind("a", &given).await.unwrap();
    assert_eq!(revealed.run, "a");
    assert!(revealed.result.reviewed);
    assert_eq!(workspace.next_blind(&Job::default()).await.unwrap().unwrap().waiting, 1);

    workspace.set(json!({"sample": given.sample, "label": "other"})).await;
    assert!(workspace.answer_blind("a", &given).await.unwrap_err().to_string().contains("changed meanwhile"));
}

#[tokio::test(flavor = "multi_thread")]
async fn tags_left_to_the_judge_are_no_agreement() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 6, 0).await;
    answer(&workspace, "a", &drawn[..3], |_| json!({"dimension_scores": marks(JUDGED)})).await;
    answer(
        &workspace,
        "a",
        &drawn[3..5],
        |_| json!({"dimension_scores": marks(JUDGED), "error_tags": ["repeated_output"]}),
    )
    .await;
    answer(&workspace, "a", &drawn[5..], agree).await;
    let agreement = audit(&workspace, "a").await.agreement;
    let tag = &agreement.tags["repeated_output"];
    let severe = &agreement.overall.severe;
    assert_eq!([tag.only_reference, tag.neither, severe.only_reference, severe.neither], [2, 1, 2, 1]);
    assert_eq!((agreement.overall.count, agreement.dimensions[SYMBOLS].confusion.count(9, 9)), (6, 6));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_answer_shows_in_the_window_once_its_image_is_finished() {
    let folder = Folder::with_set(9);
    let workspace = folder.open("set").await;
    let shown = async || workspace.audits(&Job::default()).await.unwrap().remove(0);
    let seen = draw(&workspace, "a", 1, 0).await;
    answer(&workspace, "a", &seen, agree).await;
    // Other seeds put one image at different places in the two draws.
    draw(&workspace, "a", 8, 1).await;
    draw(&workspace, "b", 7, 2).await;
    assert_eq!(shown().await.agreement.overall.count, 1);

    let mut answered = 1;
    while let Some(item) = workspace.next_blind(&Job::default()).await.unwrap() {
        let before = json!(shown().await);
        let dimension_scores = DIMENSIONS.map(|id| (id.to_owned(), 5)).into();
        let given = BlindAnswer { key: item.key, sample: item.sample, dimension_scores, error_tags: Vec::new() };
        workspace.answer_blind("a", &given).await.unwrap();
        answered += 1;
        match workspace.next_blind(&Job::default()).await.unwrap().filter(|next| next.sample == given.sample) {
            Some(_) => assert_eq!(json!(shown().await), before),
            None => assert_eq!(shown().await.runs.iter().map(|run| run.answered).sum::<usize>(), answered),
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_whole_set_of_marks_is_an_answer() {
    let folder = Folder::with_set(30);
    let workspace = folder.open("set").await;
    let drawn = draw(&workspace, "a", 12, 0).await;
    for fields in [json!({"confirm": true}), json!({"error_tags": []}), json!({"dimension_scores": {SYMBOLS: 3}})] {
        answer(&workspace, "a", &drawn, |_| fields.clone()).await;
        let audit = audit(&workspace, "a").await;
        assert_eq!((audit.answered, audit.corrected_score), (0, None), "{fields}");
    }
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

/// Imports new verdicts for run `a` on the samples that `is_again` picks.
async fn judge_again(folder: &Folder, workspace: &TestWorkspace, is_again: impl Fn(&str) -> bool) {
    folder.change_rows("set/runs/a/judge.jsonl", |rows| {
        for (_, row) in rows.iter_mut().enumerate().filter(|(n, _)| is_again(&format!("s{n}"))) {
            row["dimension_scores"] = marks([5; 6]);
        }
    });
    workspace.reimport(folder, "set").await;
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
