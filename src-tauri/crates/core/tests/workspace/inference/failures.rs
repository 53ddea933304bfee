//! What a job does when a server refuses, limits the rate, or gives half an answer.

use errata_core::Job;
use errata_core::inference::*;
use serde_json::{Value, json};

use crate::support::mock_server::{MockServer, ReceivedRequest, error_reply, reply, request};
use crate::support::*;

fn predict() -> Task {
    Task::Predict(PredictTask { run: "new".into(), ..PredictTask::default() })
}

async fn run_on(samples: usize, request: &CallRequest) -> (Folder, TestWorkspace, CallProgress) {
    let folder = Folder::with_set(samples);
    let workspace = folder.open("set").await;
    let done = workspace.prepare_calls(request, &Job::default()).await.unwrap().run("job", &Job::default()).await;
    (folder, workspace, done)
}

fn reject_max_tokens(_: usize, received: &ReceivedRequest) -> (u16, Value) {
    if received.body.get("max_tokens").is_some() {
        error_reply(400, "Unsupported parameter: 'max_tokens'")
    } else {
        reply("x")
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reply_that_the_server_broke_off_is_not_stored() {
    let aborted = json!({"choices": [{"message": {"content": "half of the ans"}, "finish_reason": "abort"}]});
    let server = MockServer::start(move |_, _| (200, aborted.clone()));
    let (_, _, done) = run_on(1, &server.request("m", predict())).await;
    assert_eq!(done.stored, 0);
    assert!(done.failures[0].reason.en.contains("`abort`"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_default_is_left_out_from_then_on_and_is_named() {
    let server = MockServer::start(reject_max_tokens);
    let (_folder, workspace, done) = run_on(3, &server.request("m", predict())).await;
    assert_eq!((done.stored, server.received().len()), (3, 4));
    assert!(matches!(&done.notes[..], [note] if note.en.contains("`max_tokens`")), "{:?}", done.notes);
    assert_eq!(json!(workspace.result("s2", "new").await.request_parameters), json!({"temperature": 0.0}));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refused_parameter_that_the_person_gave_stops_the_job() {
    let server = MockServer::start(reject_max_tokens);
    let parameters = Parameters { max_tokens: Some(100), ..Parameters::default() };
    let (_, _, done) = run_on(3, &request(Server { parameters, ..server.server("m") }, predict())).await;
    assert_eq!((done.state, server.received().len()), (CallState::Stopped, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_default_stays_where_leaving_it_out_did_not_help() {
    let server =
        MockServer::start(|number, _| if number < 2 { error_reply(400, "bad temperature chart") } else { reply("x") });
    let (_, _, done) = run_on(2, &server.request("m", predict())).await;
    assert_eq!((done.stored, done.notes.len()), (1, 0));
    assert_eq!(server.received()[2].body["temperature"], 0.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_request_is_sent_once() {
    for status in [400, 413, 422] {
        let server = MockServer::start(move |_, _| error_reply(status, "the image is too large"));
        let (_, _, done) = run_on(2, &server.request("m", predict())).await;
        assert_eq!((done.failures.len(), server.received().len()), (2, 2), "{status}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dozen_failures_in_a_row_stop_the_job() {
    let server = MockServer::start(|_, _| error_reply(400, "unknown variant `image_url`"));
    let (_, _, done) = run_on(30, &server.request("m", predict())).await;
    assert_eq!((done.state, server.received().len()), (CallState::Stopped, 12));
    assert!(done.error.unwrap().to_string().contains("image_url"));
}

#[tokio::test(flavor = "multi_thread")]
async fn failing_samples_at_the_front_do_not_keep_a_job_from_the_rest() {
    let always_fails =
        |received: &ReceivedRequest| (0..15).any(|n| received.content().as_str().unwrap().contains(&format!("f{n}(")));
    let verdict = json!({"dimension_scores": marks([9; 6])}).to_string();
    let server = MockServer::start(
        move |_, received| if always_fails(received) { error_reply(413, "") } else { reply(&*verdict) },
    );
    let judge = Task::Judge(JudgeTask { run: "a".into(), ..JudgeTask::default() });
    let (_, _, done) = run_on(40, &server.request("other", judge)).await;
    assert_eq!((done.state, done.stored), (CallState::Finished, 25));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_rate_limit_is_waited_out_whatever_the_attempts() {
    let limited = json!({"error": {"message": "Please try again in 1ms.", "code": "insufficient_quota"}});
    let server = MockServer::start(move |number, _| if number < 20 { (429, limited.clone()) } else { reply("x") });
    let (_, _, done) = run_on(2, &server.request("m", predict())).await;
    assert_eq!((done.stored, done.retries), (2, 20));
}

#[tokio::test(flavor = "multi_thread")]
async fn samples_whose_prompt_filled_the_context_are_listed() {
    let server = MockServer::start(|number, _| {
        let (status, mut body) = reply("x");
        body["usage"]["prompt_tokens"] = json!(if number == 1 { 4096 } else { 700 });
        (status, body)
    });
    let (_, _, done) = run_on(3, &server.request("m", predict())).await;
    assert_eq!(done.cut_prompts, ["s1"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn further_headers_are_sent_and_one_can_carry_the_key() {
    let server = MockServer::start(|_, received| reply(&*received.headers["api-key"]));
    // Cargo sets both variables for every test.
    let key = KeySource::Environment { variable: "CARGO_PKG_NAME".into() };
    let headers = ["api-key: {key}", "X-Title: v{env:CARGO_PKG_VERSION}"].map(String::from).into();
    let (_folder, workspace, _) = run_on(1, &request(Server { key, headers, ..server.server("m") }, predict())).await;
    let received = &server.received()[0];
    assert_eq!(received.headers["api-key"], env!("CARGO_PKG_NAME"));
    assert_eq!(received.headers["x-title"], concat!("v", env!("CARGO_PKG_VERSION")));
    assert_eq!(received.authorization, None);
    assert_eq!(workspace.result("s0", "new").await.prediction.unwrap(), "[key]");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_header_that_spells_out_a_key_is_refused_without_repeating_it() {
    let folder = Folder::with_set(1);
    let headers = vec!["Authorization: Bearer sk-secret".into()];
    let server = Server { url: "http://127.0.0.1:9".into(), model: "m".into(), headers, ..Server::default() };
    let refused = folder
        .open("set")
        .await
        .prepare_calls(&request(server, predict()), &Job::default())
        .await
        .err()
        .unwrap()
        .to_string();
    assert!(refused.contains("{key}"), "{refused}");
    assert!(!refused.contains("sk-secret"), "{refused}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_number_that_can_give_no_answer_is_refused_before_any_request() {
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let server = MockServer::start(|_, _| reply("x"));
    let with = |parameters| request(Server { parameters, ..server.server("m") }, predict());
    let image = ImageOptions { max_pixels: Some(0), ..ImageOptions::default() };
    let cases = [
        (with(Parameters { max_tokens: Some(0), ..Parameters::default() }), "`max_tokens` is 0"),
        (with(Parameters { top_k: Some(-2), ..Parameters::default() }), "`top_k` is -2"),
        (
            server.request("m", Task::Predict(PredictTask { run: "new".into(), image, ..PredictTask::default() })),
            "`max_pixels` is 0",
        ),
    ];
    for (request, cause) in cases {
        let error = workspace.prepare_calls(&request, &Job::default()).await.err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(server.received().is_empty());
}
