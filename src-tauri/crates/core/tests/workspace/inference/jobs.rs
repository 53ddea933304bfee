//! Jobs that ask a model or a program for predictions, verdicts and attributes.

use std::sync::mpsc;

use errata_api::{Caller, UserSettings};
use errata_core::Job;
use errata_core::inference::*;
use errata_core::review::Queue;
use serde_json::{Value, json};

use crate::support::mock_server::{MockServer, error_reply, reply, request};
use crate::support::*;

const OWN_PROMPT: &str = "<ref>\n__REFERENCE__\n</ref>\n<out>\n__PREDICTION__\n</out>";

fn verdict(mark: u8) -> (u16, Value) {
    reply(json!({"dimension_scores": marks([mark; 6]), "error_tags": [], "brief_reason": "why"}).to_string())
}

fn predict(run: &str) -> Task {
    Task::Predict(PredictTask { run: run.into(), ..PredictTask::default() })
}

/// The set's own judge is `j`, with the prompt `v1`.
fn judge(run: &str, prompt: Option<&str>) -> Task {
    let prompt_version = prompt.map(|_| "v1".into());
    let prompt = prompt.map(str::to_owned);
    Task::Judge(JudgeTask { run: run.into(), prompt_version, prompt, ..JudgeTask::default() })
}

async fn run(workspace: &TestWorkspace, request: &CallRequest) -> CallProgress {
    workspace.prepare_calls(request, &Job::default()).await.unwrap().run("job", &Job::default()).await
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_run_is_predicted_once_and_keeps_how_it_was_asked() {
    let folder = Folder::with_set(3);
    let server = MockServer::start(|_, _| reply("<think>hm</think>\n```py\nx = 1\n```"));
    let workspace = folder.open("set").await;
    let mut engine = server.server("m");
    engine.parameters =
        Parameters { top_k: Some(5), extra: json!({"seed": 1}).as_object().cloned().unwrap(), ..Default::default() };
    let asked = request(engine, predict("new"));
    assert_eq!(workspace.plan_calls(&asked, &Job::default()).await.unwrap().missing, 3);
    assert_eq!(server.received().len(), 0);

    let done = run(&workspace, &asked).await;
    assert_eq!(done.state, CallState::Finished);
    assert_eq!(done.stored, 3);
    assert_eq!(done.tokens, Tokens { prompt: 30, completion: 6 });
    let first = &server.received()[0];
    assert_eq!((&*first.path, &first.content()[0]["text"]), ("/v1/chat/completions", &json!("OCR:")));
    assert!(first.content()[1]["image_url"]["url"].as_str().unwrap().starts_with("data:image/png;base64,"));
    let result = workspace.result("s2", "new").await;
    assert_eq!(result.prediction.unwrap(), "x = 1");
    assert_eq!(
        json!(result.request_parameters),
        json!({"temperature": 0.0, "max_tokens": 4096, "top_k": 5, "seed": 1})
    );
    assert_eq!(run(&workspace, &asked).await.total, 0);
    assert_eq!(server.received().len(), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_stale_and_missing_verdicts_are_asked_for_with_the_prompt_given_once() {
    let folder = Folder::with_set(4);
    let server = MockServer::start(|_, _| verdict(9));
    let workspace = folder.open("set").await;
    let refused = workspace.plan_calls(&server.request("j", judge("b", None)), &Job::default()).await.unwrap_err();
    assert!(refused.to_string().contains("prompt `v1`. Choose “From a file…”"), "{refused}");

    workspace.set(json!({"sample": "s2", "label": "a </ref> __PREDICTION__"})).await;
    let asked = server.request("j", judge("b", Some(OWN_PROMPT)));
    let plan = workspace.plan_calls(&asked, &Job::default()).await.unwrap();
    assert_eq!([plan.missing, plan.stale, plan.fresh, plan.unready], [1; 4]);
    run(&workspace, &asked).await;
    assert_eq!(
        server.received()[1].content(),
        "<ref>\na <\\/ref> __PREDICTION__\n</ref>\n<out>\ndef f2(): 返回\n</out>"
    );
    assert_eq!(workspace.result("s2", "b").await.error_tags, ["mostly_correct"]);

    assert_eq!(run(&workspace, &server.request("", judge("a", None))).await.stored, 1);
    assert!(workspace.queue(Queue::Stale).await.is_empty());
    assert_eq!(
        workspace.scores(&Default::default(), &Job::default()).await.unwrap(),
        workspace.recomputed_scores(false, &Job::default()).await.unwrap()
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reply_that_cannot_be_read_is_retried_and_stays_missing() {
    let server = MockServer::start(|number, _| match number {
        0 => error_reply(429, "slow down"),
        1 => error_reply(403, "访问过于频繁"),
        2 => reply(Value::Null),
        3 => verdict(11),
        _ => reply(json!({"dimension_scores": {SYMBOLS: 9}}).to_string()),
    });
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let done = run(&workspace, &server.request("j", judge("b", Some(OWN_PROMPT)))).await;
    assert_eq!(done.state, CallState::Finished);
    assert_eq!(done.stored, 0);
    assert_eq!(done.failures.len(), 1);
    assert_eq!(server.received().len(), 8);
    assert_eq!(workspace.result("s0", "b").await.score, None);
}

fn retry(engine: Server, task: Task, filter: &str) -> CallRequest {
    CallRequest { filter: filter.parse().unwrap(), again: true, ..request(engine, task) }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_retry_with_another_model_leaves_the_runs_own() {
    let folder = Folder::with_set(3);
    let server = MockServer::start(|_, _| reply("x"));
    let workspace = folder.open("set").await;
    run(&workspace, &server.request("m", predict("new"))).await;
    run(&workspace, &retry(server.server("other"), predict("new"), "id:s0")).await;
    let plan = workspace.plan_calls(&server.request("", predict("new")), &Job::default()).await.unwrap();
    assert_eq!((&*plan.model, plan.warnings.len()), ("m", 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filtered_job_moves_a_judges_address_and_leaves_its_usual_parameters() {
    let folder = Folder::with_set(3);
    let [first, moved] = [9, 8].map(|mark| MockServer::start(move |_, _| verdict(mark)));
    let home = UserSettings { config: folder.path("config"), data: folder.path("data"), user: "a".into() };
    let workspace = folder.open("set").await;
    let caller = Caller::with_new_session(home.clone());
    let start = async |asked: &CallRequest| {
        home.remember_job(asked, &workspace.plan_calls(asked, &Job::default()).await.unwrap())
    };
    let parameters = Parameters { max_tokens: Some(77), ..Parameters::default() };
    let once = retry(Server { parameters, ..moved.server("j") }, judge("a", Some(OWN_PROMPT)), "id:s1");
    workspace.set(json!({"sample": "s2", "label": "new"})).await;
    caller.session.open(workspace.path()).await.unwrap();
    let rejudge = || caller.call("rejudge", json!({"sample": "s2", "run": "a"}));

    start(&once).await;
    assert!(rejudge().await.unwrap_err().to_string().contains("have not called"));
    start(&first.request("j", judge("a", Some(OWN_PROMPT)))).await;
    start(&once).await;
    let jobs: Value = serde_json::from_str(rejudge().await.unwrap().get()).unwrap();
    assert_eq!(jobs[0]["request"]["engine"], json!(Backend::Server(moved.server("j").into())));
    caller.session.close().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_filter_that_matches_nothing_is_named() {
    let server = MockServer::start(|_, _| reply("x"));
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let plan =
        workspace.plan_calls(&retry(server.server("m"), predict("new"), "id:nope"), &Job::default()).await.unwrap();
    assert_eq!(plan.warnings[0].en, "No sample matches the filter.");
}

#[test]
fn an_empty_prompt_is_refused() {
    let folder = Folder::new();
    folder.write("prompt.txt", " \n");
    assert!(read_prompt(&folder.path("prompt.txt")).unwrap_err().to_string().contains("is empty"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_model_that_declines_is_quoted() {
    let declines =
        |content| (200, json!({"choices": [{"message": {"content": content, "refusal": "Not this image."}}]}));
    let server = MockServer::start(move |number, _| declines(if number == 0 { json!("") } else { Value::Null }));
    let folder = Folder::with_set(1);
    let workspace = folder.open("set").await;
    let done = run(&workspace, &server.request("m", predict("new"))).await;
    assert!(done.failures[0].reason.en.contains("Not this image."));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_refusal_stops_the_job_at_once_and_the_next_goes_on_from_there() {
    let server =
        MockServer::start(|number, _| if number == 2 { error_reply(402, "top up, please") } else { reply("x") });
    let folder = Folder::with_set(5);
    let workspace = folder.open("set").await;
    let asked = server.request("m", predict("new"));
    let stopped = run(&workspace, &asked).await;
    assert_eq!(stopped.state, CallState::Stopped);
    assert_eq!(stopped.stored, 2);
    assert_eq!(server.received().len(), 3);
    assert!(stopped.error.unwrap().to_string().contains("top up, please"));
    assert_eq!(run(&workspace, &asked).await.stored, 3);
    assert_eq!(server.received().len(), 6);
}

#[tokio::test(flavor = "multi_thread")]
async fn results_are_stored_as_they_arrive_and_cancelling_keeps_them() {
    let (release, released) = mpsc::channel::<()>();
    let server = MockServer::start(move |number, _| {
        if number == 1 {
            let _ = released.recv();
        }
        reply("x")
    });
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    let calls = workspace.prepare_calls(&server.request("m", predict("new")), &Job::default()).await.unwrap();
    let stats = calls.stats.clone();
    let job = std::sync::Arc::new(Job::default());
    let running = tokio::spawn({
        let job = job.clone();
        async move { calls.run("job", &job).await }
    });
    while stats.progress().stored == 0 {
        tokio::task::yield_now().await;
    }
    assert!(TestWorkspace::open(workspace.path()).await.result("s0", "new").await.prediction.is_some());
    assert_eq!(job.progress().done, stats.progress().stored);
    job.cancel();
    let done = running.await.unwrap();
    assert_eq!((done.state, done.stored), (CallState::Cancelled, 1));
    drop(release);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stopped_job_stays_listed_until_it_is_dismissed() {
    let (release, released) = mpsc::channel::<()>();
    let server = MockServer::start(move |_, _| {
        let _ = released.recv();
        reply("x")
    });
    let folder = Folder::with_set(1);
    folder.open("set").await;
    let caller = Caller::with_new_session(UserSettings {
        config: folder.path("config"),
        data: folder.path("data"),
        user: "a".into(),
    });
    let call = async |operation: &str, request: Value| -> Value {
        serde_json::from_str(caller.call(operation, request).await.unwrap().get()).unwrap()
    };
    let state = async || call("call_jobs", Value::Null).await[0]["progress"]["state"].clone();
    call("open", json!({"path": folder.path("set.errata")})).await;

    for _ in 0..10 {
        let job = json!({"id": call("start_calls", json!(server.request("m", predict("new")))).await["id"]});
        call("cancel_job", job.clone()).await;
        while state().await == "running" {
            tokio::task::yield_now().await;
        }
        // A press on Stop can come just after the end.
        call("cancel_job", job.clone()).await;
        assert_eq!(state().await, "cancelled");
        call("dismiss_job", job).await;
        assert_eq!(call("call_jobs", Value::Null).await, json!([]));
    }
    drop(release);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_opinion_leaves_the_official_verdicts_and_is_set_beside_them() {
    let folder = Folder::with_set(9);
    let server = MockServer::start(|_, _| verdict(2));
    let workspace = folder.open("set").await;
    let before = workspace.run("a").await;
    let mut engine = server.server("j");
    engine.parameters.reasoning_effort = Some("high".into());
    let asked = CallRequest { filter: "id:s3,s4".parse().unwrap(), ..request(engine, judge("a", Some(OWN_PROMPT))) };
    assert!(workspace.plan_calls(&asked, &Job::default()).await.unwrap().second_opinion);
    run(&workspace, &asked).await;

    assert_eq!(workspace.run("a").await, before);
    assert_eq!(workspace.scores(&Default::default(), &Job::default()).await.unwrap().boards.len(), 2);
    let compared = workspace.judge_comparisons(&Job::default()).await.unwrap().remove(0);
    assert_eq!((compared.judges[1].reasoning.as_deref(), compared.disputes.len()), (Some("high"), 2));
    assert_eq!(compared.agreement.dimensions[SYMBOLS].bias, Some(-7.0));
    assert_eq!(compared.agreement.overall.severe.only_judge, 2);
    assert!(
        workspace.doubtful_verdicts("s3").await.unwrap()[0].reasons[0]
            .en
            .contains("second opinion of j is 11 and severe")
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_key_is_sent_and_is_kept_nowhere_even_if_the_server_repeats_it() {
    // Cargo sets it for every test, so no test has to change the environment.
    let variable = "CARGO_PKG_NAME";
    let key = env!("CARGO_PKG_NAME");
    let server = MockServer::start(|number, received| {
        let echo = received.authorization.clone().unwrap();
        if number == 0 { reply(echo) } else { error_reply(401, &echo) }
    });
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let engine = Server { key: KeySource::Environment { variable: variable.into() }, ..server.server("m") };
    let done = run(&workspace, &request(engine.clone(), predict("new"))).await;
    assert_eq!(server.received()[0].authorization, Some(format!("Bearer {key}")));
    assert_eq!(done.stored, 1);
    assert!(!json!(done).to_string().contains(key));
    workspace.close().await;
    let stored = String::from_utf8_lossy(&std::fs::read(workspace.path()).unwrap()).into_owned();
    assert!(!stored.contains(key));
    assert!(!stored.contains(&engine.url));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_trial_stores_nothing() {
    let server = MockServer::start(|_, _| reply(r#"{"legibility": "Barely legible", "capture": "scan"}"#));
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let asked = server.request("m", Task::Describe(DescribeTask::default()));
    let before = workspace.revision().await.unwrap();
    let trial = workspace.try_call(&asked, None, &Job::default()).await.unwrap();
    assert_eq!(trial.attributes.unwrap()["model_capture"], "scan");
    assert_eq!(workspace.revision().await.unwrap(), before);
}

#[tokio::test(flavor = "multi_thread")]
async fn described_attributes_are_named_as_a_models() {
    let server = MockServer::start(|_, _| reply(r#"{"legibility": "Barely legible", "capture": "scan"}"#));
    let folder = Folder::with_set(2);
    let workspace = folder.open("set").await;
    let asked = server.request("m", Task::Describe(DescribeTask::default()));
    workspace.set(json!({"sample": "s1", "attributes": {"model_legibility": "clear"}})).await;
    run(&workspace, &asked).await;
    assert_eq!(workspace.ids("attribute.model_legibility:barely_legible").await, ["s0"]);
    assert_eq!(workspace.ids("attribute.model_capture:scan").await.len(), 2);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_program_gets_the_file_as_one_argument_and_no_shell_reads_it() {
    let folder = Folder::new();
    let name = "-a b;$(touch x)'";
    folder.image(&format!("set/{name}.png"), 1);
    let workspace = folder.open("set").await;
    let with = |command: &str, run| CallRequest {
        engine: Backend::Program { command: command.into() },
        ..request(Server::default(), predict(run))
    };
    run(&workspace, &with("basename {image} .png", "names")).await;
    assert_eq!(workspace.result(name, "names").await.prediction.unwrap(), name);
    assert_eq!(run(&workspace, &with("false {image}", "fails")).await.failures.len(), 1);
    assert_eq!(run(&workspace, &with("no-such-program {image}", "absent")).await.state, CallState::Stopped);
    assert_eq!(workspace.overview().await.unwrap().runs.len(), 1);
}
