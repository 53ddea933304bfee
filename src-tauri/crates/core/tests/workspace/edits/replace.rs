//! Find and replace across labels.

use errata_core::Job;
use errata_core::edits::Replacement;

use crate::support::*;

fn regex(find: &str, replace: &str) -> Replacement {
    Replacement { find: find.into(), replace: replace.into(), regex: true, ..Replacement::default() }
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_changes_only_the_matches_and_is_undone_in_one_step() {
    let folder = Folder::with_set(4);
    let job = Job::default();
    let workspace = folder.open("set").await;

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
}

#[tokio::test(flavor = "multi_thread")]
async fn replacing_keeps_to_the_filter_and_passes_over_the_exceptions() {
    let folder = Folder::with_set(4);
    let job = Job::default();
    let workspace = folder.open("set").await;
    let request = Replacement {
        filter: "difficulty:simple".parse().unwrap(),
        except: vec!["s0".into()],
        ..regex("配置", "设置")
    };
    let preview = workspace.preview_replace(&request, &Job::default()).await.unwrap();
    assert_eq!(preview.matches, 1);
    assert_eq!(preview.shown[1].line, 2);
    assert_eq!(preview.shown[1].before, "\treturn  ");
    assert_eq!(workspace.replace("a", &request, &job).await.unwrap().samples, ["s3"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_wrong_pattern_a_missing_group_and_too_long_a_result_are_refused() {
    let folder = Folder::with_set(4);
    let job = Job::default();
    let workspace = folder.open("set").await;
    for (request, cause) in
        [(regex("(", ""), "unclosed"), (regex("f", "$2"), "`2`"), (regex(".", &"x".repeat(100_000)), "limit")]
    {
        assert!(workspace.replace("a", &request, &job).await.unwrap_err().to_string().contains(cause), "{cause}");
    }
}
