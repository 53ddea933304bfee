//! Core's source keeps to its layers, as docs/architecture.md describes them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The layers and then the features, lowest first. Each may use only those before it.
const ORDER: &[&str] = &[
    "base",
    "files",
    "model",
    "formats",
    "store",
    "features/images",
    "features/places",
    "features/reading",
    "features/pages",
    "features/scores",
    "features/doubts",
    "features/edits",
    "features/audit",
    "features/spot_check",
    "features/validation",
    "features/versions",
    "features/output",
    "features/import",
    "features/training",
    "features/export",
    "features/inference",
    "features/gold",
    "features/team",
    "features/report",
    "features/review",
];

/// One file of core.
struct Source {
    /// Relative to `src`, with `/` between its parts.
    path: String,
    /// The text without comment lines.
    code: String,
}

impl Source {
    fn new(path: &str, text: &str) -> Self {
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        Self { path: path.to_owned(), code: lines.join("\n") }
    }

    /// The file's module, such as `store/roots` for `store/roots/mod.rs`.
    fn module(&self) -> &str {
        self.path.trim_end_matches(".rs").trim_end_matches("/mod")
    }

    /// Every path that starts at `crate::` or `super::`, as a module path from the crate's root.
    fn named_modules(&self) -> Vec<String> {
        let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
        let (code, tests) = self.code.split_once("mod tests {").unwrap_or((&self.code, ""));
        let tests_module = format!("{}/tests", self.module());
        let mut named = Vec::new();
        for (text, module) in [(code, self.module()), (tests, tests_module.as_str())] {
            for path in text.split(|letter| !is_in_path(letter)) {
                if path.starts_with("crate::") || path.starts_with("super::") {
                    named.push(resolve(module, path));
                }
            }
        }
        named
    }

    /// The methods that this file adds to `Workspace`. Calling one needs no import, but is a dependency all the same.
    fn workspace_methods(&self) -> Vec<&str> {
        let blocks = self.code.split("\nimpl Workspace {").skip(1);
        let lines = blocks.flat_map(|block| block.lines().take_while(|line| *line != "}"));
        let declarations = lines.filter(|line| line.starts_with("    pub"));
        declarations.filter_map(|line| line.split_once("fn ")?.1.split(['(', '<']).next()).collect()
    }

    fn calls_on_workspace(&self, method: &str) -> bool {
        let is_call_on = |text: &str, receiver: &str| {
            text.match_indices(&format!(".{method}(")).any(|(at, _)| text[..at].trim_end().ends_with(receiver))
        };
        let mut own_blocks = self.code.split("\nimpl Workspace {").skip(1).filter_map(|rest| rest.split("\n}").next());
        is_call_on(&self.code, "workspace") || own_blocks.any(|block| is_call_on(block, "self"))
    }
}

/// A path as it is written in `module`, from the crate's root.
fn resolve(module: &str, path: &str) -> String {
    let mut parts: Vec<&str> = module.split('/').collect();
    for part in path.split("::") {
        match part {
            "crate" => parts.clear(),
            "super" => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The place of a module in `ORDER`. None for a name that is reached through the crate's root, which hides its layer.
fn rank(module: &str) -> Option<usize> {
    ORDER.iter().position(|part| format!("{module}/").starts_with(&format!("{part}/")))
}

fn read_folder(folder: &Path, prefix: &str) -> Vec<Source> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            sources.extend(read_folder(&entry.path(), &format!("{path}/")));
        } else if path.ends_with(".rs") && !["lib.rs", "features/mod.rs"].contains(&path.as_str()) {
            sources.push(Source::new(&path, &fs::read_to_string(entry.path()).unwrap()));
        }
    }
    sources
}

fn core() -> Vec<Source> {
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), "")
}

/// Each use of something in a higher layer or a later feature.
fn upward_uses(sources: &[Source]) -> BTreeSet<String> {
    let methods: Vec<(&Source, Vec<&str>)> = sources.iter().map(|file| (file, file.workspace_methods())).collect();
    let mut found = BTreeSet::new();
    for source in sources {
        let Some(own) = rank(source.module()) else {
            found.insert(format!("{} has no place in ORDER", source.path));
            continue;
        };
        let is_above = |module: &str| rank(module).is_none_or(|other| other > own);
        for module in source.named_modules().iter().filter(|module| is_above(module)) {
            found.insert(format!("{} imports {module}", source.path));
        }
        for (owner, names) in methods.iter().filter(|(owner, _)| is_above(owner.module())) {
            for method in names.iter().filter(|method| source.calls_on_workspace(method)) {
                found.insert(format!("{} calls {method} of {}", source.path, owner.path));
            }
        }
    }
    found
}

/// The files outside `store` that name the database library or hold a statement.
fn sql_outside_the_store(sources: &[Source]) -> BTreeSet<String> {
    let signs = ["sqlx", "SELECT ", "INSERT ", "UPDATE ", "DELETE ", "PRAGMA ", " WHERE "];
    let outside = sources.iter().filter(|source| !source.path.starts_with("store/"));
    let with_sql = outside.filter(|source| signs.iter().any(|sign| source.code.contains(sign)));
    with_sql.map(|source| format!("{} has SQL", source.path)).collect()
}

fn assert_none(found: BTreeSet<String>) {
    assert!(found.is_empty(), "\n{}", Vec::from_iter(found).join("\n"));
}

#[test]
fn each_part_uses_only_those_below_it() {
    assert_none(upward_uses(&core()));
}

#[test]
fn all_sql_is_in_the_store() {
    assert_none(sql_outside_the_store(&core()));
}

#[test]
fn the_model_reads_no_file() {
    let signs = ["std::fs", "live_files", "files::text::read", "tokio"];
    let model = core().into_iter().filter(|source| source.path.starts_with("model/"));
    let with_io = model.filter(|source| signs.iter().any(|sign| source.code.contains(sign)));
    assert_none(with_io.map(|source| format!("{} does I/O", source.path)).collect());
}

#[test]
fn an_upward_use_is_found_however_it_is_written() {
    let export = "\nimpl Workspace {\n    pub async fn export(&self) {}\n}";
    for code in [
        "use crate::features::export::Target;",
        "use super::super::export::Target;",
        "use crate::features::{export, pages};",
        "fn f(task: crate::Task) {}",
        "fn f() { workspace\n    .export() }",
        "\nimpl Workspace {\n    fn f(&self) { self.export() }\n}",
    ] {
        let sources = [Source::new("features/export/mod.rs", export), Source::new("features/scores/board.rs", code)];
        assert_eq!(upward_uses(&sources).len(), 1, "{code}");
    }
}

#[test]
fn a_downward_use_is_allowed() {
    let source = Source::new("features/scores/board.rs", "use super::Tallies;\nuse crate::store::Workspace;");
    assert_none(upward_uses(&[source]));
}

#[test]
fn a_statement_is_found_only_outside_the_store() {
    let sources = ["store/read.rs", "features/team/merge.rs"].map(|path| Source::new(path, r#""SELECT 1""#));
    assert_eq!(Vec::from_iter(sql_outside_the_store(&sources)), ["features/team/merge.rs has SQL"]);
}
