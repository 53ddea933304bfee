//! Core's messages name flags and commands only in their wording for the command line.

use std::path::Path;

use regex::Regex;

/// The lines of a source file whose string literals name a flag or a command, outside `on_command_line(..)`.
fn flags_in_window_wording(source: &str) -> Vec<String> {
    let literal = r#""(?:[^"\\]|\\.)*""#;
    let command_line_wording = format!(r"\.on_command_line\(\s*localised!\(\s*{literal},\s*{literal},?\s*\),?\s*\)");
    let flag_or_command = Regex::new(r#"[\s"`(（]--[a-z]{2}|`errata [a-z]"#).unwrap();

    let without_tests = source.split("#[cfg(test)]\nmod tests").next().unwrap();
    let for_window = Regex::new(&command_line_wording).unwrap().replace_all(without_tests, "");
    let code = for_window.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.filter(|line| flag_or_command.is_match(line)).map(|line| line.trim().to_owned()).collect()
}

#[test]
fn no_wording_for_the_window_names_a_flag_or_a_command() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "rs") {
            let lines = flags_in_window_wording(&std::fs::read_to_string(&path).unwrap());
            found.extend(lines.iter().map(|line| format!("{}: {line}", path.display())));
        }
    }
    assert!(found.is_empty(), "move these into `.on_command_line(localised!(..))`:\n{}", found.join("\n"));
}

#[test]
fn the_search_tells_the_two_wordings_apart() {
    for wrong in [r#"localised!("Use --overwrite", "请覆盖")"#, r#"input_error!("See `errata list`.", "请查看列表。")"#]
    {
        assert_eq!(flags_in_window_wording(wrong), [wrong]);
    }
    let right = r#"localised!("Tick it", "请勾选").on_command_line(localised!("Use --overwrite", "请用 --overwrite"))"#;
    assert_eq!(flags_in_window_wording(right), [""; 0]);
}
