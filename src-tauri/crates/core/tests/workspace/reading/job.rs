//! The job that reads the images, the models that it needs, and the places that follow.

use errata_core::ErrorCode;
use errata_core::team::ShareRequest;
use serde_json::json;

use super::tiny_models::{CELL, MARGIN};
use super::*;

const TWO: Samples = &[("a", "rgb bgr\nggrb rb", Some("rgb bgr ggrb rb")), ("b", "bbgr grg", Some("bbgr grg"))];

fn counts(report: &ReadReport) -> [usize; 3] {
    [report.read, report.already_read, report.failed]
}

#[tokio::test(flavor = "multi_thread")]
async fn each_word_gets_its_place_once_the_image_is_read() {
    let (folder, workspace) = set_of(TWO).await;
    let estimated = workspace.places("a", None, None).await.unwrap();
    assert!(!estimated.is_read);
    assert_eq!(Vec::from_iter(estimated.places.iter().map(|place| place.exact)), [false; 4]);

    read(&folder, &workspace, "").await;
    let places = workspace.places("a", None, None).await.unwrap().places;
    let cell_of = |outline: [[f64; 2]; 4]| {
        [0, 1].map(|axis| ((outline[0][axis] + outline[2][axis]) / 2.0 - f64::from(MARGIN)) as u32 / CELL[axis])
    };
    let found = Vec::from_iter(places.iter().map(|place| (place.from, place.exact, cell_of(place.outline.0))));
    assert_eq!(found, [(0, true, [1, 0]), (4, true, [5, 0]), (8, true, [1, 1]), (13, true, [5, 1])]);
}

#[tokio::test(flavor = "multi_thread")]
async fn reading_resumes_and_a_second_time_does_nothing() {
    let (folder, workspace) = set_of(TWO).await;
    assert_eq!(counts(&read(&folder, &workspace, "id:b").await), [1, 0, 0]);
    assert_eq!(counts(&read(&folder, &workspace, "").await), [1, 1, 0]);
    let revision = workspace.readings_revision().await.unwrap();
    assert_eq!(counts(&read(&folder, &workspace, "").await), [0, 2, 0]);
    assert_eq!(workspace.readings_revision().await.unwrap(), revision);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reading_is_outside_the_log_and_follows_the_image() {
    let (folder, workspace) = set_of(TWO).await;
    let revision = workspace.revision().await.unwrap();
    read(&folder, &workspace, "").await;
    assert_eq!(workspace.revision().await.unwrap(), revision);

    folder.write("set/b.png", picture_of("rrgg bb"));
    workspace.reimport(&folder, "set").await;
    assert!(!workspace.places("b", None, None).await.unwrap().is_read);
    assert_eq!(json!(workspace.read_counts().await.unwrap()), json!({"images": 2, "read": 1}));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_image_that_is_missing_or_changed_is_named_and_the_rest_are_read() {
    let (folder, workspace) = set_of(&[TWO[0], TWO[1], ("c", "rgrg", None)]).await;
    folder.remove("set/a.png");
    folder.write("set/b.png", picture_of("rr"));
    let report = read(&folder, &workspace, "").await;
    assert_eq!(counts(&report), [1, 0, 2]);
    assert!(has_notice(&report.notices, "missing", "a"));
    assert!(has_notice(&report.notices, "changed", "b"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cancelled_job_reads_nothing_more() {
    let (folder, workspace) = set_of(TWO).await;
    let job = Job::default();
    job.cancel();
    let reader = Reader::load(&folder.path("models")).unwrap();
    assert_eq!(workspace.read_images(&reader, &Filter::default(), &job).await.unwrap_err().code, ErrorCode::Cancelled);
    assert_eq!(workspace.read_counts().await.unwrap().read, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_share_has_the_readings_of_its_own_images_only() {
    let (folder, workspace) = set_of(TWO).await;
    read(&folder, &workspace, "").await;
    let filter = Some("id:a".into());
    let request =
        ShareRequest { folder: folder.text_path("out"), names: vec!["one".into()], filter, ..Default::default() };
    let shares = workspace.cut_shares("a", &request, &Job::default()).await.unwrap().shares;
    let share = TestWorkspace::open(shares[0].path.as_ref()).await;
    assert!(share.places("a", None, None).await.unwrap().is_read);
    assert_eq!(share.readings_revision().await.unwrap(), 1);
}

#[test]
fn models_that_are_missing_damaged_or_ambiguous_are_refused_with_the_cause() {
    type Damage = fn(&Folder);
    let refusal = |damage: Damage| {
        let folder = Folder::new();
        write_models(&folder, "models");
        damage(&folder);
        let error = Reader::load(&folder.path("models")).err().unwrap();
        assert_eq!(error.code, ErrorCode::NoModels);
        error.to_string()
    };
    let cases: [(Damage, &str); 7] = [
        (|folder| folder.remove("models/tiny_det/inference.onnx"), "are not there"),
        (|folder| folder.write("models/tiny_det/inference.onnx", "<html>"), "tiny_det"),
        (|folder| folder.write("models/tiny_rec/inference.onnx", tiny_models::detector()), "another kind"),
        (|folder| folder.remove("models/tiny_rec/inference.yml"), "no dictionary"),
        (
            |folder| folder.write("models/tiny_rec/inference.yml", tiny_models::CONFIG.to_owned() + "  - x\n"),
            "4 entries",
        ),
        // It claims to know a digit, and reads none.
        (|folder| folder.write("models/tiny_rec/inference.yml", tiny_models::CONFIG.replace("- r", "- 2")), "no text"),
        (|folder| folder.write("models/other_rec.onnx", ""), "several models"),
    ];
    for (damage, cause) in cases {
        let message = refusal(damage);
        assert!(message.contains(cause), "{message}");
    }
}
