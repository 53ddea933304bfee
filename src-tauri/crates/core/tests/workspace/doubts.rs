use errata_core::doubts::{ConsensusRequest, VoteMethod};
use errata_core::edits::Replacement;
use errata_core::import::ProposeRequest;
use errata_core::review::{Query, Queue};
use errata_core::{ComparisonRules, Job};
use serde_json::json;

use crate::support::*;

const WORDS: [&str; 8] = ["cache", "route", "token", "batch", "layer", "frame", "queue", "shard"];

fn truth(n: usize) -> String {
    let word = |step: usize| WORDS[(n + step) % WORDS.len()];
    format!(
        "# 🚀 {}\ndef {}_{n}(self, {}):\n    return self.{}[{}]",
        word(5).repeat(n % 3 + 1),
        word(0),
        word(2),
        word(3),
        n * 37
    )
}

/// Eight samples, and three runs that each misread one place of their own in each.
fn with_readers(label: impl Fn(usize) -> Option<String>) -> Folder {
    let folder = Folder::new();
    for n in 0..WORDS.len() {
        folder.image(&format!("set/s{n}.png"), n);
        label(n).into_iter().for_each(|label| folder.write(&format!("set/s{n}.txt"), label));
    }
    for (run, (right, wrong)) in [("a", ("def", "det")), ("b", ("return", "retum")), ("c", ("):", ");"))] {
        let row = |n| json!({"image": format!("s{n}.png"), "prediction": truth(n).replace(right, wrong)});
        folder.rows(&format!("set/runs/{run}/predictions.jsonl"), &Vec::from_iter((0..WORDS.len()).map(row)));
    }
    folder
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_word_heads_the_queue_until_it_is_accepted_or_dismissed() {
    let wrong = truth(5).replace("self.", "se1f.");
    let folder = with_readers(|n| Some(if n == 5 { wrong.clone() } else { truth(n) }));
    let workspace = folder.open("set").await;
    let top =
        workspace.list(&Query { queue: Queue::Suspects, limit: Some(1), ..Query::default() }).await.unwrap().remove(0);
    assert!(top.id == "s5" && top.reason.as_ref().unwrap().en.starts_with("3 of 3 runs read `self"), "{top:?}");

    let doubt = workspace.doubts("s5", None).await.unwrap().remove(0);
    let mut units: Vec<u16> = wrong.encode_utf16().collect();
    units.splice(doubt.from..doubt.to, doubt.alternative.encode_utf16());
    assert_eq!(String::from_utf16(&units).unwrap(), truth(5));
    assert!(workspace.doubts("s5", Some(&truth(5))).await.unwrap().iter().all(|doubt| !doubt.strong));

    workspace.set(json!({"sample": "s5", "dismiss": doubt.key, "label": wrong.replace("def ", "def  ")})).await;
    assert!(workspace.doubts("s5", None).await.unwrap().iter().all(|other| other.alternative != doubt.alternative));
    workspace.set(json!({"sample": "s5", "label": truth(5).replace("self,", "seIf,"), "status": "approved"})).await;
    assert!(!workspace.queue(Queue::Suspects).await.contains(&"s5".into()));
}

#[tokio::test(flavor = "multi_thread")]
async fn swapped_labels_name_each_other() {
    let folder = with_readers(|n| Some(truth(n)));
    let prose = "The quick release went out on a wet Tuesday,\nand nobody noticed.";
    folder.write("set/s0.txt", prose);
    folder.write("set/s1.txt", truth(0));
    for run in ["a", "b", "c"] {
        folder.change_rows(&format!("set/runs/{run}/predictions.jsonl"), |rows| rows[1]["prediction"] = prose.into());
    }
    let workspace = folder.open("set").await;
    let listed = workspace.list(&Query { queue: Queue::Suspects, ..Query::default() }).await.unwrap();
    assert!(
        listed[..2].iter().any(|row| row.id == "s0" && row.reason.as_ref().unwrap().en.contains("label of s1")),
        "{listed:?}"
    );
    assert_eq!(workspace.doubts("s0", None).await.unwrap()[0].alternative, truth(0));
}

#[tokio::test(flavor = "multi_thread")]
async fn comparison_rules_reach_unjudged_metrics_and_no_official_figure() {
    let folder = Folder::with_set(3);
    let shouted = |n| json!({"image": format!("images/s{n}.png"), "prediction": label(n).to_uppercase().replace(' ', "") + "[a note]"});
    folder.rows("set/runs/c/predictions.jsonl", &Vec::from_iter((0..3).map(shouted)));
    let workspace = folder.open("set").await;
    let (official, _) = (workspace.run("b").await.judged, workspace.export_to(&folder, "before").await.unwrap());
    assert!(workspace.run("c").await.score > 0.3);

    let rules =
        ComparisonRules { case: true, spacing: true, ignore: vec!["[a *]".into()], ..ComparisonRules::default() };
    workspace.set_comparison("a", &rules, &Job::default()).await.unwrap();
    let text = workspace.run("c").await.text;
    assert_eq!(
        [text.ned, text.cer, text.wer, text.exact, workspace.result("s0", "c").await.ned.unwrap()],
        [0.0, 0.0, 0.0, 1.0, 0.0]
    );
    assert!(workspace.text_diffs("a b", &["AB".into()]).await.unwrap()[0].iter().all(|piece| piece.ignored));
    workspace.export_to(&folder, "after").await.unwrap();
    assert!(workspace.run("b").await.judged == official && folder.files("before/runs") == folder.files("after/runs"));
}

#[tokio::test(flavor = "multi_thread")]
async fn voted_labels_are_model_made_until_approved_in_exports_too() {
    let folder = with_readers(|n| (n == 0).then(|| "a person's".into()));
    for run in ["a", "b"] {
        folder.change_rows(&format!("set/runs/{run}/predictions.jsonl"), |rows| drop(rows.pop()));
    }
    let workspace = folder.open("set").await;
    let request = ConsensusRequest { method: VoteMethod::Spans, threshold: 0.0, filter: Default::default() };
    let preview = workspace.preview_consensus(&request).await.unwrap();
    assert_eq!((preview.unlabelled, preview.passing), (7, 6));
    workspace.label_by_consensus("a", &request, &Job::default()).await.unwrap();
    assert_eq!(
        (workspace.label("s0").await.unwrap(), workspace.label("s3").await.unwrap()),
        ("a person's".into(), truth(3))
    );
    assert_eq!(workspace.queue(Queue::Unlabelled).await, ["s7"]);

    workspace.set(json!({"sample": "s1", "status": "approved"})).await;
    workspace.export_to(&folder, "out").await.unwrap();
    assert_eq!(folder.read_rows("out/test.jsonl")[2]["label_source"], "model");
    for workspace in [&workspace, &folder.open("out").await] {
        assert_eq!(workspace.ids("is:model_made").await, ["s2", "s3", "s4", "s5", "s6"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn agreement_and_confusions_describe_the_runs() {
    let folder = with_readers(|n| Some(truth(n)));
    let workspace = folder.open("set").await;
    let agreement = workspace.agreement().await.unwrap();
    assert!(agreement.matrix[0][0] == Some(1.0) && agreement.matrix[0][2] > agreement.matrix[0][1]);
    assert_eq!((agreement.contenders[0].vote, agreement.contenders[0].ned), (Some(VoteMethod::Spans), 0.0));
    let commonest: Vec<_> = workspace
        .confusions()
        .await
        .unwrap()
        .iter()
        .map(|run| &run.confusions[0])
        .map(|top| json!([top.label, top.read, top.samples.len()]))
        .collect();
    assert_eq!(commonest, [json!(["f", "t", 8]), json!(["rn", "m", 8]), json!([":", ";", 8])]);
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_changes_only_the_matches_within_the_filter_as_one_gesture() {
    let (folder, job) = (Folder::with_set(4), Job::default());
    let workspace = folder.open("set").await;
    let regex = |find: &str, replace: &str| Replacement {
        find: find.into(),
        replace: replace.into(),
        regex: true,
        ..Replacement::default()
    };
    let cases = [
        (
            Replacement { regex: false, ignore_case: true, ..regex("F0(", "$1\\n(") },
            "def $1\\n():\r\n\treturn  配置[0] \n",
        ),
        (regex(r"f(\d)", "$1st$$"), "def 0st$():\r\n\treturn  配置[0] \n"),
        (regex(r"[: ]$", r"\t"), "def f0()\t\r\n\treturn  配置[0]\t\n"),
    ];
    for (request, expected) in cases {
        workspace.replace("a", &request, &job).await.unwrap();
        assert_eq!(workspace.label("s0").await.unwrap(), expected);
        workspace.undo("a", &job).await.unwrap();
        assert_eq!(workspace.ids("is:stale").await, [""; 0]);
    }
    let request = Replacement {
        filter: "difficulty:simple".parse().unwrap(),
        except: vec!["s0".into()],
        ..regex("配置", "设置")
    };
    let preview = workspace.preview_replace(&request).await.unwrap();
    assert_eq!((preview.matches, preview.shown[1].line, &*preview.shown[1].before), (1, 2, "\treturn  "));
    assert_eq!(workspace.replace("a", &request, &job).await.unwrap().samples, ["s3"]);
    for (request, cause) in
        [(regex("(", ""), "unclosed"), (regex("f", "$2"), "`2`"), (regex(".", &"x".repeat(100_000)), "limit")]
    {
        assert!(workspace.replace("a", &request, &job).await.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn proposals_change_nothing_until_accepted_and_do_not_come_back() {
    let folder = Folder::with_set(3);
    let workspace = folder.open("set").await;
    folder.rows(
        "revised.jsonl",
        &[
            json!({"id": "s0", "label": "zero"}),
            test_row("images/s1.png", "one"),
            json!({"sample": "s2", "text": label(2)}),
        ],
    );
    folder.write("texts/s0.txt", "null\nvoid");
    folder.write("texts/s2.txt", label(2).replace("\r\n", "\n").trim_end_matches('\n'));
    let propose = async |path: &str| {
        workspace
            .propose("a", &ProposeRequest { path: folder.text_path(path), ..Default::default() }, &Job::default())
            .await
            .unwrap()
            .proposed
    };
    assert_eq!([propose("revised.jsonl").await, propose("texts").await, propose("set").await], [2, 1, 0]);
    assert_eq!((workspace.queue(Queue::Proposals).await.len(), workspace.label("s0").await), (2, Some(label(0))));

    assert_eq!(workspace.sample("s0").await.unwrap().proposals["texts"], "null\r\nvoid\r\n");
    workspace.set(json!({"sample": "s0", "accept": "revised.jsonl", "reject": "texts"})).await;
    workspace.set(json!({"sample": "s1", "reject": "revised.jsonl"})).await;
    assert_eq!((propose("revised.jsonl").await, workspace.queue(Queue::Proposals).await.len()), (0, 0));
    assert_eq!((workspace.label("s0").await.unwrap(), workspace.label("s1").await.unwrap()), ("zero".into(), label(1)));
}

#[tokio::test(flavor = "multi_thread")]
async fn only_a_persons_approval_takes_a_sample_off_the_queue() {
    let folder = with_readers(|n| Some(truth(n)));
    folder.rows(
        "set/manifest.jsonl",
        &[json!({"image": "s0.png", "label": truth(0).replace("self.", "se1f."), "review_status": "approved"})],
    );
    let workspace = folder.open("set").await;
    assert_eq!(workspace.queue(Queue::Suspects).await, ["s0"]);
    workspace.set(json!({"sample": "s0", "status": "approved"})).await;
    assert!(workspace.queue(Queue::Suspects).await.is_empty());
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(workspace.queue(Queue::Suspects).await, ["s0"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_queue_follows_edits_undos_and_other_programs() {
    let folder = with_readers(|n| Some(truth(n)));
    let workspace = folder.open("set").await;
    let suspects = async || json!(workspace.list(&Query { queue: Queue::Suspects, ..Query::default() }).await.unwrap());
    let before = suspects().await;
    let other = TestWorkspace::open(&folder.path("set.errata")).await;
    other.set(json!({"sample": "s5", "label": truth(5).replace("self.", "se1f.")})).await;
    assert_eq!(suspects().await[0]["id"], "s5");
    assert_ne!(suspects().await, before);
    workspace.undo("a", &Job::default()).await.unwrap();
    assert_eq!(suspects().await, before);
}
