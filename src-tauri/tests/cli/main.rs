//! The command line as a script uses it, on the demo benchmark and with no display.

#[cfg(unix)]
mod endurance;
mod folders;
#[cfg(target_os = "linux")]
mod network;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../data/demo");

struct Shell(tempfile::TempDir);

impl Shell {
    fn with_demo() -> Self {
        let shell = Self(tempfile::tempdir().unwrap());
        shell.json(&["import", "w.errata", DEMO]);
        shell
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_errata"));
        command.args(arguments).current_dir(&self.0).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
            .env("XDG_CONFIG_HOME", self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &[&str], input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    fn text(&self, arguments: &[&str], input: &str) -> String {
        let output = self.run(arguments, input);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat(), "")).unwrap()
    }
}

#[test]
fn a_tables_columns_become_runs_by_flags() {
    let shell = Shell::with_demo();
    std::fs::write(shell.0.path().join("t.csv"), "s001;x;y\ns002;x;y\n").unwrap();
    let flags = "import w.errata t.csv --format CSV --no-header --prediction-column 2=one --prediction-column 3=two";
    let report = shell.json(&flags.split(' ').collect::<Vec<_>>());
    assert_eq!((&report["format"], &report["new_samples"]), (&json!("table"), &json!(0)));
    let runs = &shell.json(&["show", "w.errata", "s002"])["runs"];
    assert_eq!([&runs["one"]["prediction"], &runs["two"]["prediction"]], ["x", "y"]);
}

#[test]
fn correcting_a_label_moves_the_scores_and_reaches_the_export() {
    let shell = Shell::with_demo();
    let score = |arguments: &[&str]| {
        let runs = shell.json(arguments)["boards"][0]["runs"].as_array().unwrap().clone();
        runs.iter().find(|run| run["run_name"] == "tesseract").unwrap()["final_score_v5"].as_f64().unwrap()
    };
    let (before, label) = (
        score(&["score", "w.errata"]),
        shell.json(&["show", "w.errata", "s001"])["label"].as_str().unwrap().replace("se1f", "self"),
    );
    shell.text(&["edit", "w.errata", "--author", "甲"], &json!({"sample": "s001", "label": label}).to_string());
    let after = score(&["score", "w.errata"]);
    assert!(after > before && score(&["score", "w.errata", "--original"]) == before);
    assert_eq!(shell.json(&["show", "w.errata", "s001"])["history"][0]["author"], "甲");

    shell.json(&["export", "w.errata", "out", "--format", "v5"]);
    shell.json(&["import", "again.errata", "out"]);
    assert_eq!(score(&["score", "again.errata"]), after);
    for (command, expected) in [("undo", before), ("redo", after)] {
        shell.json(&[command, "w.errata", "--author", "甲"]);
        assert_eq!(score(&["score", "w.errata"]), expected);
    }
    assert_eq!(
        shell.json(&["list", "w.errata", "--limit", "1"]),
        json!([{"id": "s001", "reason": "", "status": "unreviewed"}])
    );
}

#[test]
fn the_demos_verdicts_are_what_the_built_in_judge_gives() {
    let shell = Shell::with_demo();
    shell.json(&["export", "w.errata", "out"]);
    for run in shell.json(&["run", "w.errata"]).as_array().unwrap() {
        let file = format!("runs/{}/judge.jsonl", run["name"].as_str().unwrap());
        let [kept, fresh] =
            [DEMO.as_ref(), &*shell.0.path().join("out")].map(|folder| std::fs::read(folder.join(&file)).unwrap());
        assert!(kept == fresh, "{file} is out of date; data/README.md says how to make it again");
    }
}

#[test]
fn a_dry_run_says_when_the_export_would_be_refused() {
    let shell = Shell::with_demo();
    shell.text(&["export", "w.errata", "out", "--filter", "id:s001"], "");
    let is_refused = |flags: &[&str]| {
        shell.text(&[&["export", "w.errata", "--dry-run"], flags].concat(), "").contains("refused without --overwrite")
    };
    let cases: [&[&str]; 4] = [&["out", "--filter", "id:s001"], &["out"], &["."], &[".", "--overwrite"]];
    assert_eq!(cases.map(is_refused), [false, true, true, false]);
}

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
        assert!(
            output.status.code() == Some(code) && message.contains(cause) && output.stdout.is_empty(),
            "{arguments:?}: {message}"
        );
    }
    assert!(!shell.0.path().join("absent.errata").exists());
}

#[cfg(unix)]
#[test]
fn a_job_exits_1_while_any_sample_is_left_over() {
    let shell = Shell::with_demo();
    let predict =
        |command| shell.run(&["predict", "w.errata", "new", "--filter", "id:s001,s002", "--command", command], "");
    let partly = predict("sh -c 'case $0 in *1.png) echo read;; *) exit 3;; esac' {image}");
    assert!(partly.status.code() == Some(1) && String::from_utf8_lossy(&partly.stderr).contains("s002"));
    assert!(String::from_utf8_lossy(&predict("sh -c 'echo later' {image}").stdout).starts_with("Stored 1 of 1"));
    assert_eq!(shell.json(&["judge", "w.errata", "new", "--model", "rules"])[0]["judges"][0]["key"], "rules");
    assert_eq!(shell.json(&["show", "w.errata", "s001"])["runs"]["new"]["prediction"], "read");
}

#[test]
fn an_audit_is_drawn_answered_and_reported() {
    let shell = Shell::with_demo();
    let drawn = shell.json(&["audit", "w.errata", "rapidocr", "--draw", "12", "--seed", "3"])["drawn"].clone();
    let answer = |id: &Value| {
        let judged = &shell.json(&["show", "w.errata", id.as_str().unwrap()])["runs"]["rapidocr"]["dimension_scores"];
        format!("{}\n", json!({"sample": id, "run": "rapidocr", "dimension_scores": judged}))
    };
    shell.text(&["edit", "w.errata"], &drawn.as_array().unwrap().iter().map(answer).collect::<String>());
    let audit = shell.json(&["audit", "w.errata", "rapidocr"]);
    assert_eq!(audit["corrected_score"]["estimate"], audit["judge_score"]);
    assert!(shell.text(&["audit", "w.errata", "rapidocr"], "").contains("12 answered, 0 waiting"));
    assert!(shell.text(&["audit", "w.errata", "rapidocr"], "").contains("as on the audited runs, which puts it at"));

    shell.json(&["report", "w.errata", "out"]);
    let summary: Value =
        serde_json::from_slice(&std::fs::read(shell.0.path().join("out/runs/rapidocr/summary.json")).unwrap()).unwrap();
    let scored = shell.json(&["score", "w.errata", "--intervals"])["boards"][0]["runs"].as_array().unwrap().clone();
    assert_eq!(summary["corrected_score"], audit["corrected_score"]);
    assert_eq!(summary["interval"], scored.iter().find(|run| run["run_name"] == "rapidocr").unwrap()["interval"]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_window_says_so_when_there_is_no_display() {
    let output = Shell::with_demo().run(&["w.errata"], "");
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("no display"));
}

#[test]
fn a_label_cannot_drive_the_terminal() {
    let shell = Shell::with_demo();
    shell.text(&["edit", "w.errata"], &json!({"sample": "s001", "label": "\u{1b}[2J"}).to_string());
    let shown = shell.text(&["show", "w.errata", "s001"], "");
    assert!(shown.contains("[2J") && !shown.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let shell = Shell::with_demo();
    let mut child = shell.command(&["score", "w.errata", "--json"]).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_metric_answers_every_line_in_order_and_a_bad_one_gets_the_worst_score() {
    let shell = Shell(tempfile::tempdir().unwrap());
    let answers = |metric: &str, lines: Vec<String>| -> Vec<Value> {
        let text = shell.text(&["metric", metric], &lines.join("\r\n"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let pair = |gt: &str, pred: &str| json!({"gt": gt, "pred": pred}).to_string();
    let distances = answers("ned", (0..=200).map(|kept| pair(&"字".repeat(200), &"字".repeat(kept))).collect());
    assert_eq!(distances, Vec::from_iter((0..=200).map(|kept| json!({"ned": f64::from(200 - kept) / 200.0}))));

    let (table, wide) = ("<table><tr><td>a</td></tr></table>", "<table><tr><td colspan=1000000>a</td></tr></table>");
    let tables = answers("teds", vec!["{".into(), pair(table, wide), pair(table, table)]);
    assert_eq!(tables[2], json!({"teds": 1.0, "teds_s": 1.0}));
    assert!(tables[..2].iter().all(|answer| answer["teds"] == 0.0 && answer["error"].is_string()));
    assert_eq!(answers("cdm", vec![pair(r"\frac12", r"\frac{1}{2}")]), [json!({"cdm": 1.0})]);
    assert_eq!(answers("otsl", vec![json!({"otsl": "<fcel>a<nl>"}).to_string()]), [json!({"html": table})]);
}

#[test]
fn the_demo_pages_leave_as_they_came() {
    let (shell, source) = (Shell(tempfile::tempdir().unwrap()), format!("{DEMO}-pages/pages.json"));
    shell.json(&["import", "w.errata", &source]);
    assert!(shell.text(&["score", "w.errata", "--breakdown"], "").contains("CDM (approx.)"));
    shell.json(&["export", "w.errata", "out", "--format", "omnidocbench"]);
    let read = |file: std::path::PathBuf| serde_json::from_slice::<Value>(&std::fs::read(file).unwrap()).unwrap();
    assert_eq!(read(shell.0.path().join("out/pages.json")), read(source.into()));
}

#[test]
fn shells_complete_commands_and_their_flags() {
    let shell = Shell(tempfile::tempdir().unwrap());
    std::fs::write(shell.0.path().join("errata.bash"), shell.text(&["completions", "bash"], "")).unwrap();
    let offered = |typed: &str| {
        let ask = format!(
            r#"source errata.bash; COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _errata errata "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"; echo "${{COMPREPLY[@]}}""#
        );
        String::from_utf8(Command::new("bash").args(["-c", &ask]).current_dir(&shell.0).output().unwrap().stdout)
            .unwrap()
    };
    assert_eq!(offered("errata imp"), "import\n");
    assert_eq!(offered("errata score w.errata --or"), "--original\n");
    assert_eq!(offered("errata synth charts --js"), "--json\n");
    assert!(!shell.text(&["completions", "zsh"], "").contains("$line[2]"), "zsh finds each command in the first word");
}
