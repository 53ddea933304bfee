//! Marking blind, and the agreement and ranks that the answers give.

use super::*;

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
    let item = workspace.next_blind(&[], &Default::default(), &Job::default()).await.unwrap().unwrap();
    let keys: Vec<String> = json!(item).as_object().unwrap().keys().cloned().collect();
    assert_eq!(keys, ["key", "sample", "image", "kind", "label", "prediction", "waiting"]);

    let dimension_scores = DIMENSIONS.map(str::to_owned).into_iter().zip(JUDGED).collect();
    let given = BlindAnswer { key: item.key, sample: item.sample, dimension_scores, error_tags: Vec::new() };
    let partial = BlindAnswer { dimension_scores: [(SYMBOLS.to_owned(), 1)].into(), ..given.clone() };
    assert!(workspace.answer_blind("a", &partial).await.unwrap_err().to_string().contains("has no mark"));
    let revealed = workspace.answer_blind("a", &given).await.unwrap().remove(0);
    assert_eq!(revealed.run, "a");
    assert!(revealed.result.reviewed);
    assert_eq!(workspace.next_blind(&[], &Default::default(), &Job::default()).await.unwrap().unwrap().waiting, 1);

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
    while let Some(item) = workspace.next_blind(&[], &Default::default(), &Job::default()).await.unwrap() {
        let before = json!(shown().await);
        let dimension_scores = DIMENSIONS.map(|id| (id.to_owned(), 5)).into();
        let given = BlindAnswer { key: item.key, sample: item.sample, dimension_scores, error_tags: Vec::new() };
        workspace.answer_blind("a", &given).await.unwrap();
        answered += 1;
        match workspace
            .next_blind(&[], &Default::default(), &Job::default())
            .await
            .unwrap()
            .filter(|next| next.sample == given.sample)
        {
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
