//! Doubts that the image raises in a workspace.

use errata_core::inference::{Backend, CallRequest, PredictTask, Task};
use errata_core::review::Queue;
use serde_json::json;

use super::*;

const SHOWN: &str = "rgb bgr grrb\nbrg gbbr rgbg\ngrb rbgb brgr";

async fn with_a_dropped_line() -> (Folder, TestWorkspace) {
    let right = "bgr rgbg gbr\nrbr gbgr";
    let (folder, workspace) =
        set_of(&[("right", right, Some(right)), ("wrong", SHOWN, Some("rgb bgr grrb\ngrb rbgb brgr"))]).await;
    assert_eq!(workspace.queue(Queue::Suspects).await, [""; 0]);
    read(&folder, &workspace, "").await;
    (folder, workspace)
}

#[tokio::test(flavor = "multi_thread")]
async fn with_no_runs_the_image_raises_a_doubt_that_can_be_dismissed() {
    let (_folder, workspace) = with_a_dropped_line().await;
    assert_eq!(workspace.queue(Queue::Suspects).await, ["wrong"]);
    let doubt = workspace.doubts("wrong", None, &Job::default()).await.unwrap().remove(0);
    assert_eq!(doubt.alternative.split_whitespace().collect::<String>(), "brggbbrrgbg");
    assert!(doubt.reason.en.starts_with("the image has a line"), "{}", doubt.reason);
    assert!((80.0..100.0).contains(&doubt.outline.unwrap().0[0][1]));
    assert!(workspace.doubts("wrong", Some(SHOWN), &Job::default()).await.unwrap().is_empty());

    workspace.set(json!({"sample": "wrong", "dismiss": doubt.key})).await;
    assert_eq!(workspace.queue(Queue::Suspects).await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_readers_own_run_needs_no_models_for_read_images_and_has_no_vote() {
    let (folder, workspace) = with_a_dropped_line().await;
    let doubts = async || json!(workspace.doubts("wrong", None, &Job::default()).await.unwrap());
    let before = doubts().await;
    let request = predicting(&folder, "nowhere");
    let calls = workspace.prepare_calls(&request, &Job::default()).await.unwrap();
    assert_eq!(calls.run("a", &Job::default()).await.stored, 2);
    let prediction = workspace.result("wrong", "own").await.prediction.unwrap();
    assert_eq!(prediction.replace(' ', ""), SHOWN.replace(' ', ""));
    assert_eq!(doubts().await, before);
}

#[tokio::test(flavor = "multi_thread")]
async fn other_models_make_the_readers_predictions_stale() {
    let (folder, workspace) = set_of(&[("one", "rgb", None)]).await;
    let request = predicting(&folder, "models");
    let predict = async || {
        let calls = workspace.prepare_calls(&request, &Job::default()).await.unwrap();
        calls.run("a", &Job::default()).await.stored
    };
    assert_eq!([predict().await, predict().await], [1, 0]);

    folder.write("models/tiny_rec/inference.yml", super::tiny_models::CONFIG.replace("- g", "- v"));
    assert_eq!([predict().await, predict().await], [1, 0]);
    assert_eq!(workspace.result("one", "own").await.prediction.unwrap(), "rvb");
}

fn predicting(folder: &Folder, models: &str) -> CallRequest {
    CallRequest {
        task: Task::Predict(PredictTask { run: "own".into(), ..Default::default() }),
        engine: Backend::Reader { models: folder.path(models) },
        filter: Filter::default(),
        again: false,
        pace: Default::default(),
    }
}
