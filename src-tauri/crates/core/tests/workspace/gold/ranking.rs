//! The gold set, the judges' ranking on it, and its export.

use errata_core::audit::AuditDraw;
use errata_core::gold::{GoldExportRequest, GoldSource};

use super::*;

const RATING: &str = "rating_0_10";

/// `exact` agrees with people, `kind` is up to 2 marks above them, and `few` has rated half of the samples.
async fn rated(folder: &Folder) -> TestWorkspace {
    let workspace = unjudged(folder, &["m"]).await;
    let row = |n: usize| {
        let people = [truth(n).max(1) - 1, truth(n), (truth(n) + 1).min(10)];
        let people = if truth(n).is_multiple_of(10) { [truth(n); 3] } else { people };
        let judges =
            json!({"kind": (truth(n) + 2).min(10), "exact": truth(n), "few": n.is_multiple_of(2).then(|| truth(n))});
        json!({"llm_scores": judges, "human_scores": people})
    };
    add_rows(folder, &workspace, row).await;
    workspace
}

#[tokio::test(flavor = "multi_thread")]
async fn judges_are_ranked_by_their_agreement_with_the_mean_of_people() {
    let folder = Folder::new();
    let workspace = rated(&folder).await;
    let ranking = rankings(&workspace).await.remove(0);
    let ranks = Vec::from_iter(ranking.judges.iter().map(|row| (&*row.judge.model, row.rank, row.primary)));
    assert_eq!(
        ranks,
        [("exact", Some(1), false), ("kind", Some(2), true), ("rules", Some(3), false), ("few", None, false)]
    );

    // The values are those of NumPy, scikit-learn and SciPy.
    let figures = |it: &errata_core::gold::ScoreAgreement| {
        [it.bias, it.mean_error, it.kappa, it.rank_correlation].map(|figure| figure.unwrap().estimate)
    };
    assert_eq!(figures(&ranking.judges[1].agreement), [17.0, 17.0, 0.8445, 0.9907]);
    assert!(ranking.judges[1].kappa_gap.unwrap().high < 0.0);
    assert_eq!(ranking.judges[1].plot.iter().map(|point| point.count).sum::<usize>(), SAMPLES);
    let people = ranking.people.unwrap();
    assert_eq!((people.people, figures(&people.agreement)), (3, [0.0, 8.0, 0.9438, 0.945]));

    workspace.set(json!({"sample": "s0", "label": "changed"})).await;
    workspace.set(json!({"sample": "s1", "status": "rejected"})).await;
    assert_eq!(rankings(&workspace).await[0].verdicts, SAMPLES - 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn drawn_answers_are_kept_apart_from_hand_picked_ones() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    add_rows(&folder, &workspace, |n| json!({"judge": truth(n)})).await;
    assert!(rankings(&workspace).await.is_empty());
    let mark = |id: &str, mark: u8| json!({"sample": id, "run": "m", "dimension_scores": {RATING: mark}});
    workspace.set(mark("s1", 0)).await;
    workspace.set(json!({"sample": "s2", "run": "m", "confirm": true})).await;
    let draw = AuditDraw { runs: vec!["m".into()], size: SAMPLES, seed: 0 };
    let drawn = workspace.draw_audit("a", &draw, &Job::default()).await.unwrap().swap_remove("m").unwrap();
    let answered = Vec::from_iter(drawn.iter().filter(|id| !["s1", "s2"].contains(&id.as_str())).take(12));
    for (author, given) in [("a", 5), ("b", 6)] {
        workspace.try_edit(author, &Vec::from_iter(answered.iter().map(|id| mark(id, given)))).await.unwrap();
    }
    let found = rankings(&workspace).await;
    let sizes = Vec::from_iter(found.iter().map(|ranking| (ranking.source, ranking.verdicts)));
    assert_eq!(sizes, [(GoldSource::Drawn, 12), (GoldSource::Picked, 2)]);
    assert_eq!(found[0].people.as_ref().unwrap().agreement.mean_error.unwrap().estimate, 10.0);
    assert!(found[1].judges.iter().all(|row| row.rank.is_none() && row.agreement.bias.is_none()));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_export_keeps_the_held_back_samples_out_of_the_training_rows() {
    let folder = Folder::new();
    let workspace = rated(&folder).await;
    let request = GoldExportRequest { folder: folder.text_path("gold"), ..GoldExportRequest::default() };
    for _ in 0..2 {
        assert_eq!(workspace.export_gold(&request, &Job::default()).await.unwrap().samples, SAMPLES);
    }
    let rows = folder.read_rows("gold/calibration.jsonl");
    let ids = |rows: &[Value]| Vec::from_iter(rows.iter().map(|row| row["id"].clone()));
    let (held_back, open): (Vec<_>, Vec<_>) = rows.iter().cloned().partition(|row| row["held_back"] == true);
    let training = folder.read_rows("gold/train.jsonl");
    assert_eq!([ids(&training), ids(&folder.read_rows("gold/held_back.jsonl"))], [ids(&open), ids(&held_back)]);
    assert!((6..=18).contains(&held_back.len()));
    assert_eq!((&rows[1]["score"], &rows[1]["people_scores"]), (&json!(70.0), &json!([60.0, 70.0, 80.0])));

    let [question, answer] = [0, 1].map(|turn| training[0]["messages"][turn]["content"].as_str().unwrap());
    assert!(question.contains(open[0]["prediction"].as_str().unwrap()));
    assert_eq!(serde_json::from_str::<Value>(answer).unwrap()["dimension_scores"], open[0]["dimension_scores"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_judge_that_predicts_people_poorly_counts_less_in_the_corrected_score() {
    let folder = Folder::new();
    let workspace = unjudged(&folder, &["m"]).await;
    add_rows(&folder, &workspace, |n| json!({"judge": truth(n)})).await;
    let person = |n: usize| truth(n) / 2 + n % 3;
    let mut answered = Vec::new();
    for size in [30, 10] {
        let draw = AuditDraw { runs: vec!["m".into()], size, seed: 0 };
        for id in workspace.draw_audit("a", &draw, &Job::default()).await.unwrap().swap_remove("m").unwrap() {
            let n: usize = id[1..].parse().unwrap();
            workspace.set(json!({"sample": id, "run": "m", "dimension_scores": {RATING: person(n)}})).await;
            answered.push([truth(n), person(n)].map(|mark| 10.0 * mark as f64));
        }
        // The regression estimator of the textbooks.
        let mean =
            |value: &dyn Fn([f64; 2]) -> f64| answered.iter().map(|it| value(*it)).sum::<f64>() / answered.len() as f64;
        let [x, y] = [mean(&|it| it[0]), mean(&|it| it[1])];
        let slope = mean(&|it| (it[0] - x) * (it[1] - y)) / mean(&|it| (it[0] - x).powi(2));
        let audit = workspace.audit("m", &Job::default()).await.unwrap().runs.remove(0);
        let score = audit.corrected_score.unwrap();
        assert!(slope < 0.7 && (audit.judge_weight - slope).abs() < 1e-4, "{slope} {audit:?}");
        assert!((score.estimate - (y + slope * (audit.judge_score - x))).abs() < 1e-3, "{score:?}");
        assert_eq!(score.high == score.low, answered.len() == SAMPLES);
    }
}
