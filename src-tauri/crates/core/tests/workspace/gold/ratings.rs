//! Reading ratings from a table.

use errata_core::import::{RaterKind, RatingColumn};

use super::*;

fn table(header: &str, row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}", String::from_iter((0..SAMPLES).map(|n| format!("s{n},{}\n", row(n)))))
}

fn raters(report: &RatingsReport) -> Vec<(&str, bool, usize)> {
    report.raters.iter().map(|rater| (&*rater.judge.model, rater.judge.is_person(), rater.ratings)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_runs_score_is_its_mean_rating_on_any_scale_without_rounding() {
    for (values, expected) in
        [(["0.94", "0.5"], 72.0), (["4", "5"], 87.5), (["87", "44"], 65.5), (["PASS", "fail"], 50.0)]
    {
        let folder = Folder::new();
        let workspace = unjudged(&folder, &["m"]).await;
        folder.write("gpt.csv", table("ID,Score,Reason", |n| format!("{},why {n}", values[n % 2])));
        let report = add_with(&folder, &workspace, "gpt.csv", RatingsMapping::default()).await.unwrap();
        assert_eq!((raters(&report), report.changed, report.has_new_scheme), (vec![("gpt", false, 40)], 40, true));
        assert_eq!(workspace.run("m").await.score, expected);
        assert!(json!(workspace.result("s3", "m").await).to_string().contains("why 3"));

        workspace.export_to(&folder, "out").await.unwrap();
        assert_eq!(folder.open("out").await.run("m").await.score, expected);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn wide_long_and_nested_tables_give_the_same_ratings() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    let kind = |n: usize| (truth(n) + 2).min(10);
    let nested = |n| json!({"llm_scores": [{"model": "x", "score": truth(n)}, {"model": "y", "score": kind(n)}], "bleu_score": 0.5});
    let report = add_rows(&folder, &workspace, nested).await;
    assert_eq!(raters(&report), [("x", false, 40), ("y", false, 40)]);

    folder.write("wide.csv", table("id,x_score,y_score", |n| format!("{},{}", truth(n), kind(n))));
    folder.write("long.csv", table("id,judge,rating", |n| format!("x,{}\ns{n},y,{}", truth(n), kind(n))));
    for file in ["wide.csv", "long.csv"] {
        let again = add_with(&folder, &workspace, file, RatingsMapping::default()).await.unwrap();
        assert_eq!((raters(&again), again.changed), (raters(&report), 0), "{file}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn peoples_ratings_give_no_run_a_judge_and_undo_takes_all_back() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    let before = workspace.figures().await;
    folder.write("r.csv", table("id,annotator,评分", |n| format!("7,{0}\ns{n},8,{0}", truth(n))));
    let report = add_with(&folder, &workspace, "r.csv", RatingsMapping::default()).await.unwrap();
    assert_eq!((raters(&report), primary(&workspace).await), (vec![("7", true, 40), ("8", true, 40)], None));
    assert_eq!(workspace.figures().await["boards"][0], before["boards"][0]);
    workspace.undo_by("a").await.unwrap();
    assert_eq!((workspace.figures().await, workspace.overview().await.unwrap().scheme.dimensions.len()), (before, 6));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_scheme_that_has_verdicts_keeps_its_dimensions() {
    let folder = Folder::with_set(SAMPLES);
    let workspace = folder.open("set").await;
    let before = workspace.run("a").await.score;
    let report = add_rows(&folder, &workspace, |n| json!({"run": "a", "human": truth(n)})).await;
    assert_eq!((report.has_new_scheme, workspace.run("a").await.score), (false, before));
    assert_eq!(rankings(&workspace).await[0].verdicts, SAMPLES);
}

#[tokio::test(flavor = "multi_thread")]
async fn importing_a_rating_again_does_not_make_it_fresh_for_a_corrected_label() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    workspace.set(json!({"sample": "s1", "label": "corrected first"})).await;
    let row = |n| json!({"judge": truth(n), "label": format!("line {n}")});
    add_rows(&folder, &workspace, row).await;
    workspace.set(json!({"sample": "s2", "label": "corrected later"})).await;
    assert_eq!(add_rows(&folder, &workspace, |n| json!({"judge": truth(n)})).await.changed, 0);
    assert_eq!(workspace.queue(errata_core::review::Queue::Stale).await, ["s1", "s2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_table_that_could_be_misread_is_refused_and_changes_nothing() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m", "other"]).await;
    let before = workspace.figures().await;
    let slip = |n| format!("m,{}", if n == 9 { 88 } else { truth(n) });
    let two_scales = |n| format!("m,x,{}\ns{n},m,y,0.{}", truth(n), n % 10);
    for (text, cause) in [
        (table("id,score", |n| truth(n).to_string()), "whose predictions"),
        (table("id,run,score", |n| format!("m,{}", n % 7 + 1)), "do not show one scale"),
        (table("id,run,prediction,score", |_| "m,another text,9".into()), "no rating here"),
        (table("id,run,judge,score", two_scales), "do not show one scale"),
        (table("id,run,score", slip), "88 is not on the scale 0-10"),
        (table("id,run,score", |n| format!("m,9\ns{n},m,8")), "twice"),
        (table("id,run,alice", |_| "m,9".into()), "no column is known"),
        ("id,run,score\nunknown,m,9\n".into(), "no rating here"),
    ] {
        folder.write("r.csv", text);
        let error = add_with(&folder, &workspace, "r.csv", RatingsMapping::default()).await.unwrap_err();
        assert!(error.message.en.contains(cause), "{error}");
    }
    assert_eq!(workspace.figures().await, before);

    folder.write("r.csv", table("id,run,alice", |n| format!("other,{}", n % 4 + 1)));
    let column = RatingColumn { column: "Alice".into(), kind: Some(RaterKind::Judge), name: None };
    let mapping = RatingsMapping { columns: vec![column], scale: Some("1-4".into()), ..RatingsMapping::default() };
    add_with(&folder, &workspace, "r.csv", mapping).await.unwrap();
    assert_eq!(workspace.run("other").await.score, 50.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_file_replaces_no_rating_unless_that_is_allowed() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    add_rows(&folder, &workspace, |_| json!({"human_score": 8})).await;
    folder.write("second.csv", table("id,Human_score", |_| "9".into()));
    let refusal = add_with(&folder, &workspace, "second.csv", RatingsMapping::default()).await.unwrap_err();
    assert!(refusal.message.en.contains("replace 40 earlier ratings"), "{refusal}");
    let request = RatingsRequest { path: folder.text_path("second.csv"), overwrite: true, ..RatingsRequest::default() };
    let report = workspace.add_ratings("a", &request, &Job::default()).await.unwrap();
    assert_eq!((raters(&report), report.changed), (vec![("human", true, 40)], 40));
}

#[tokio::test(flavor = "multi_thread")]
async fn people_judges_and_runs_are_told_apart_as_the_table_names_them() {
    let two_rows = |first: &'static str, second: &'static str| move |n| format!("{first},9\ns{n},{second},8");
    let [judge, person] = [("x", false, 40), ("human", true, 40)];
    for (text, expected) in [
        (table("id,judge,score", two_rows("x", "human")), vec![judge, person]),
        (table("id,rater,rater_type,score", two_rows("x,llm", "7,human")), vec![judge, ("7", true, 40)]),
        (table("id,human,human_mean,human_std", |_| "9,9,0.5".into()), vec![person]),
        (table("id,annotator_id,human_score", |_| "12,9".into()), vec![("12", true, 40)]),
        (table("样本ID,评分人,分数", |_| "甲,9".into()), vec![("甲", true, 40)]),
        (table("id,m_score", |_| "9/10".into()), vec![("r", false, 40)]),
    ] {
        let folder = Folder::new();
        let workspace = unjudged(&folder, &["m"]).await;
        folder.write("r.csv", &text);
        let report = add_with(&folder, &workspace, "r.csv", RatingsMapping::default()).await.unwrap();
        assert_eq!(raters(&report), expected, "{text}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_column_is_the_primary_judge_even_if_its_first_cell_is_empty() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    folder.write("r.csv", table("id,x_score,y_score", |n| if n == 0 { ",9" } else { "8,9" }.into()));
    add_with(&folder, &workspace, "r.csv", RatingsMapping::default()).await.unwrap();
    assert_eq!(primary(&workspace).await.unwrap().model, "x");
}
