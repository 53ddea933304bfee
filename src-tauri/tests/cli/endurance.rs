//! Commands that are killed or run out of disk space. `ERRATA_FUZZ=N` runs N times as many rounds.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::shell::Shell;

const IMAGE: &[u8] = include_bytes!("../../icons/16x16.png");
const FIRST_FORMAT: &[u8] = include_bytes!("../../crates/core/tests/fixtures/format-1.errata");
/// More samples than are written in one transaction.
const SAMPLES: usize = 450;

/// A command to interrupt.
struct Case {
    /// The workspace that is copied to `work/w.errata` before the command runs.
    start: Option<&'static str>,
    command: &'static [&'static str],
}

/// Seeded random numbers from 0 to 1, one for each round.
fn fractions(name: &str) -> impl Iterator<Item = f64> {
    let number_from_env =
        |name, default| std::env::var(name).map_or(default, |written| written.parse::<u64>().unwrap());
    let seed = number_from_env("ERRATA_SEED", 0);
    (0..2 * number_from_env("ERRATA_FUZZ", 1)).map(move |round| {
        let mut hasher = DefaultHasher::new();
        (name, seed, round).hash(&mut hasher);
        hasher.finish() as f64 / u64::MAX as f64
    })
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files =
        Vec::from_iter(entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }));
    files.sort();
    files
}

impl Shell {
    /// Writes `set/` and edits to every sample of it. Then it makes three workspaces: `first.errata` with the first
    /// sample, `all.errata` with all, and `edited.errata` with the edits too.
    fn with_set() -> Self {
        let shell = Self::new();
        let lines = |row: &dyn Fn(usize) -> Value| String::from_iter((0..SAMPLES).map(|n| format!("{}\n", row(n))));
        (0..SAMPLES).for_each(|n| shell.write(&format!("set/s{n}.png"), [IMAGE, &n.to_be_bytes()].concat()));
        let manifest = lines(&|n| json!({"image": format!("s{n}.png"), "label": format!("label {n}")}));
        shell.write("set/manifest.jsonl", &manifest);
        shell.write("set/first.jsonl", manifest.lines().next().unwrap());
        shell.write(
            "set/runs/a/predictions.jsonl",
            lines(&|n| json!({"image": format!("s{n}.png"), "prediction": "label"})),
        );
        shell.write(
            "edits.jsonl",
            lines(&|n| json!({"sample": format!("s{n}"), "label": format!("corrected label {n}")})),
        );
        shell.write("old.errata", FIRST_FORMAT);
        shell.json(&["import", "first.errata", "set/first.jsonl"]);
        shell.json(&["import", "all.errata", "set"]);
        shell.json(&["backup", "all.errata", "edited.errata"]);
        shell.json(&["edit", "edited.errata", "edits.jsonl"]);
        shell
    }

    fn reset(&self, case: &Case) {
        let _ = std::fs::remove_dir_all(self.path("work"));
        std::fs::create_dir(self.path("work")).unwrap();
        if let Some(start) = case.start {
            std::fs::copy(self.path(start), self.path("work/w.errata")).unwrap();
        }
    }

    /// The scores of each workspace in `work/`, which depend on every label, and the sizes of the exported files.
    fn state(&self) -> Value {
        let scores = |file| self.path(file).exists().then(|| self.json(&["score", file]));
        let exported = files_under(&self.path("work/out")).into_iter().map(|file| file.metadata().unwrap().len());
        json!([scores("work/w.errata"), scores("work/copy.errata"), Vec::from_iter(exported)])
    }

    /// Asserts that an interrupted command did all of its work or none, and that it can then be run again.
    fn assert_all_or_none(&self, case: &Case, succeeded: bool, [before, after]: &[Value; 2]) {
        let found = self.state();
        assert!(found == *after || (found == *before && !succeeded), "{:?} left {found}", case.command);
        if found != *after {
            self.json(case.command);
            assert_eq!(self.state(), *after, "{:?}", case.command);
        }
        self.json(&["backup", "work/w.errata", "work/checked.errata"]);
        let staged =
            files_under(&self.path("work")).into_iter().filter(|file| file.to_string_lossy().contains("-draft-"));
        assert_eq!(staged.map(|file| file.metadata().unwrap().len()).sum::<u64>(), 0, "{:?}", case.command);
    }

    /// Runs a command whose writes fail, as on a full disk, once any one file is longer than `bytes`.
    fn run_with_file_size_limit(&self, arguments: &[&str], bytes: f64) -> std::process::Output {
        let limit = format!("trap '' XFSZ; ulimit -f {:.0}; exec \"$@\"", bytes / 512.0);
        let mut command = Command::new("sh");
        command.args(["-c", &limit, "sh", env!("CARGO_BIN_EXE_errata")]).args(arguments).current_dir(self.path(""));
        command.env("XDG_CONFIG_HOME", self.path("")).output().unwrap()
    }
}

#[test]
fn a_command_that_is_killed_or_runs_out_of_room_does_all_or_nothing() {
    let shell = Shell::with_set();
    for case in [
        Case { start: None, command: &["import", "work/w.errata", "set"] },
        Case { start: Some("first.errata"), command: &["import", "work/w.errata", "set"] },
        Case { start: Some("all.errata"), command: &["edit", "work/w.errata", "edits.jsonl"] },
        Case { start: Some("all.errata"), command: &["merge", "work/w.errata", "edited.errata"] },
        Case { start: Some("all.errata"), command: &["export", "work/w.errata", "work/out"] },
        Case { start: Some("all.errata"), command: &["backup", "work/w.errata", "work/copy.errata"] },
        Case { start: Some("old.errata"), command: &["list", "work/w.errata"] },
    ] {
        shell.reset(&case);
        let before = shell.state();
        shell.reset(&case);
        let started = Instant::now();
        shell.json(case.command);
        let duration = started.elapsed();
        let states = [before, shell.state()];
        let size = shell.path("work/w.errata").metadata().unwrap().len() as f64;

        for fraction in fractions(case.command[0]) {
            shell.reset(&case);
            let mut child = shell.command(case.command).stdout(Stdio::null()).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(fraction));
            child.kill().unwrap();
            shell.assert_all_or_none(&case, child.wait().unwrap().success(), &states);

            shell.reset(&case);
            let output = shell.run_with_file_size_limit(case.command, size * fraction);
            assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
            assert!(
                output.status.success() || shell.state() == states[0],
                "{:?} failed, and took effect",
                case.command
            );
            shell.assert_all_or_none(&case, output.status.success(), &states);
        }
    }
}

#[test]
fn a_migration_says_where_its_backup_is() {
    let shell = Shell::new();
    shell.write("old.errata", FIRST_FORMAT);
    let warnings = || String::from_utf8(shell.run(&["score", "old.errata", "--json"], "").stderr).unwrap();
    assert!(warnings().trim_end().ends_with("old.format-1.errata"));
    assert_eq!(warnings(), "");
}

#[test]
fn a_workspace_is_read_where_nothing_can_be_written_beside_it() {
    let shell = Shell::with_demo();
    let output = shell.run_with_file_size_limit(&["score", "w.errata"], 0.0);
    assert_eq!(String::from_utf8_lossy(&output.stdout), shell.text(&["score", "w.errata"], ""), "{output:?}");
}

#[test]
fn the_allocator_leaves_room_under_a_cap_on_address_space() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_errata"));
    let log = command.arg("--version").env("MIMALLOC_VERBOSE", "1").output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&log).contains("reserved 65536 KiB"));
}
