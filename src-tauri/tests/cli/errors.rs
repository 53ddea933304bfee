//! Exit codes, and the flags and commands that messages name.

use crate::shell::Shell;

#[test]
fn bad_input_exits_1_and_wrong_usage_2_with_the_cause() {
    let shell = Shell::with_demo();
    let cases: [(&[&str], i32, &str); 14] = [
        (&["score", "absent.errata"], 1, "absent.errata"),
        (&["show", "w.errata", "s999"], 1, "s999"),
        (&["list", "w.errata", "--filter", "catgory:P01"], 1, "catgory"),
        (&["export", "w.errata", "."], 1, "--overwrite"),
        (&["score", "w.errata", "--attribute", "them"], 1, "theme"),
        (&["audit", "w.errata", "ocrad"], 1, "--draw 45"),
        (&["audit", "w.errata", "ocrad", "--draw", "46"], 1, "45 verdicts"),
        (&["compare", "w.errata", "ocrad", "nobody"], 1, "tesseract"),
        (&["judge", "w.errata", "ocrad", "--model", "m"], 2, "--url"),
        (&["predict", "w.errata", "x", "--command", "a {image}", "--top-k", "1"], 2, "--command"),
        (&["predict", "w.errata", "x", "--dry-run", "--param", "stop=[a]"], 2, "no JSON"),
        (&["scroe"], 2, "scroe"),
        (&["list", "w.errata", "--queue", "best"], 2, "stale"),
        (&["add-run", "w.errata", "x"], 2, "--predictions"),
    ];
    for (arguments, code, cause) in cases {
        let output = shell.run(arguments, "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{arguments:?}: {message}");
        assert!(message.contains(cause), "{arguments:?}: {message}");
        assert!(output.stdout.is_empty(), "{arguments:?}: {message}");
    }
    assert!(!shell.path("absent.errata").exists());
}

#[cfg(unix)]
#[test]
fn a_job_exits_1_while_any_sample_is_left_over() {
    let shell = Shell::with_demo();
    let predict =
        |command| shell.run(&["predict", "w.errata", "new", "--filter", "id:s001,s002", "--command", command], "");
    let partly = predict("sh -c 'case $0 in *1.png) echo read;; *) exit 3;; esac' {image}");
    assert_eq!(partly.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&partly.stderr).contains("s002"));
    assert!(String::from_utf8_lossy(&predict("sh -c 'echo later' {image}").stdout).starts_with("Stored 1 of 1"));
    assert_eq!(shell.json(&["judge", "w.errata", "new", "--model", "rules"])[0]["judges"][0]["key"], "rules");
    assert_eq!(shell.json(&["show", "w.errata", "s001"])["runs"]["new"]["prediction"], "read");
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_says_so_when_there_is_no_display() {
    let output = Shell::with_demo().run(&["w.errata"], "");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no display"));
}

#[test]
fn the_window_is_not_opened_on_a_sample_that_is_not_there() {
    assert!(error_of(&Shell::with_demo(), &["w.errata", "--sample", "s999"]).contains("s999"));
}

/// The standard error of a command that must fail.
fn error_of(shell: &Shell, arguments: &[&str]) -> String {
    let output = shell.run(arguments, "");
    assert_eq!(output.status.code(), Some(1), "{arguments:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_error_of_core_names_the_flag_or_command_that_helps() {
    let shell = Shell::with_demo();
    shell.write("texts.csv", b"image,label\na.png,\xd6\xd0\n");
    let cases: [(&[&str], &str); 4] = [
        (&["show", "w.errata", "s999"], "`errata list`"),
        (&["import", "new.errata", "texts.csv"], "--encoding gbk"),
        (&["waive", "w.errata", "none", "--reason", "known"], "--train"),
        (
            &["judge", "w.errata", "ocrad", "--model", "m", "--prompt-version", "v1", "--dry-run"],
            "`--prompt FILE --prompt-version v1`",
        ),
    ];
    for (arguments, next_step) in cases {
        let message = error_of(&shell, arguments);
        assert!(message.contains(next_step), "{message}");
    }
}

#[test]
fn a_notice_names_its_flag_in_json_too() {
    let shell = Shell::new();
    shell.write("set/1.png", include_bytes!("../../icons/16x16.png"));
    shell.write("set/kraken/1.txt", "one");
    let notices = shell.json(&["import", "w.errata", "set"])["notices"].to_string();
    assert!(notices.contains("--role PATH=labels"), "{notices}");
}

#[test]
fn a_read_only_workspace_of_an_earlier_format_names_the_command_that_copies_it() {
    let shell = Shell::new();
    shell.write("old.errata", include_bytes!("../../crates/core/tests/fixtures/format-1.errata"));
    let mut permissions = shell.path("old.errata").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(shell.path("old.errata"), permissions).unwrap();
    let message = error_of(&shell, &["score", "old.errata"]);
    assert!(message.contains("`errata backup`"), "{message}");
}
