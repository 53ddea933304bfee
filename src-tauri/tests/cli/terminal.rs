//! Escape sequences, closed pipes and completions.

use std::process::Command;

use serde_json::json;

use crate::shell::Shell;

#[test]
fn a_label_cannot_drive_the_terminal() {
    let shell = Shell::with_demo();
    shell.text(&["edit", "w.errata"], &json!({"sample": "s001", "label": "\u{1b}[2J"}).to_string());
    let shown = shell.text(&["show", "w.errata", "s001"], "");
    assert!(shown.contains("[2J"));
    assert!(!shown.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let shell = Shell::with_demo();
    let mut child = shell.command(&["score", "w.errata", "--json"]).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn shells_complete_commands_and_their_flags() {
    let shell = Shell::new();
    shell.write("errata.bash", shell.text(&["completions", "bash"], ""));
    let offered = |typed: &str| {
        let ask = format!(
            r#"source errata.bash; COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _errata errata "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD-1]}}"; echo "${{COMPREPLY[@]}}""#
        );
        String::from_utf8(Command::new("bash").args(["-c", &ask]).current_dir(shell.path("")).output().unwrap().stdout)
            .unwrap()
    };
    assert_eq!(offered("errata imp"), "import\n");
    assert_eq!(offered("errata score w.errata --or"), "--original\n");
    assert_eq!(offered("errata synth charts --js"), "--json\n");
    assert!(!shell.text(&["completions", "zsh"], "").contains("$line[2]"), "zsh finds each command in the first word");
}
