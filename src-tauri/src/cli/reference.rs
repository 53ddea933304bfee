//! Generates the command reference, docs/commands.md, from clap's description of the commands, and tests it for drift.

use std::collections::HashSet;

use clap::{Arg, Command, CommandFactory};

use super::arguments::Arguments;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/commands.md");

const INTRODUCTION: &str = "\
<!-- Generated from the program's help. To refresh it: UPDATE_DOCS=1 cargo test --bin errata reference -->

# Commands

Every command and flag, as `errata COMMAND --help` gives them. `errata [WS]`, with no command, opens the window.
Every command takes `--json`, which prints [JSON](json.md) instead of a table.
[The command line](command-line.md) has the exit codes, edit lines and filters.
";

/// The pages of the manual that explain each command, as Markdown links.
const MANUAL_PAGES: &[(&str, &str)] = &[
    ("demo", "[the tour](tour.md)"),
    (
        "import",
        "[files](formats.md), [importing again](importing-again.md), [other tools' files](exchange.md#importing) and \
         [tables of your own](exchange.md#tables-of-your-own)",
    ),
    ("serve", "[reviewing from a browser](serving.md)"),
    ("invite", "[people](serving.md#people)"),
    ("survey", "[the plan of an import](formats.md#the-plan)"),
    ("refresh", "[importing again](importing-again.md)"),
    ("add-run", "[the files of a run](formats.md#runs) and [parsers' output](parsers.md)"),
    ("propose", "[proposals](curating.md#proposals)"),
    ("score", "[scores](scoring.md) and [page scores](page-scores.md)"),
    ("compare", "[intervals](scoring.md#intervals)"),
    ("list", "[filters](command-line.md#filters)"),
    ("edit", "[edit lines](command-line.md#edit-lines)"),
    ("replace", "[find and replace](curating.md#find-and-replace)"),
    ("settle", "[conflicts](team.md#conflicts)"),
    ("undo", "[undo](undo.md)"),
    ("redo", "[undo](undo.md)"),
    ("run", "[boards](scoring.md#boards) and [removing a run](undo.md#removing-a-run)"),
    ("scheme", "[schemes](schemes.md)"),
    (
        "export",
        "[the v5 export](formats.md#export), [giving corrections back](giving-back.md) and [exports for other tools](exchange.md#exporting)",
    ),
    ("backup", "[backups](safety.md#backups)"),
    ("restore", "[restoring](safety.md#restoring)"),
    ("predict", "[calling models](models.md) and [two-stage parsing](data-engine.md#two-stage-parsing)"),
    ("judge", "[judges](models.md#judges) and [the built-in judge](built-in-judge.md)"),
    ("describe", "[attributes](models.md#attributes)"),
    ("self-check", "[the self-check](data-engine.md#self-check-by-rendering)"),
    ("key", "[keys](models.md#keys)"),
    ("audit", "[auditing the judge](auditing.md)"),
    ("judges", "[agreement](auditing.md#agreement)"),
    ("add-ratings", "[ratings from a table](judges.md#ratings-from-a-table)"),
    ("gold", "[judges against people](judges.md)"),
    ("read", "[the reader](reader.md)"),
    ("draft", "[drafts](reader.md#drafts)"),
    ("fetch-models", "[the reader's models](reader.md#the-models)"),
    ("doubts", "[the sheet of doubts](doubts.md)"),
    ("characters", "[the sheet of doubts](doubts.md#characters)"),
    ("consensus", "[correcting labels](curating.md)"),
    ("agreement", "[correcting labels](curating.md)"),
    ("confusions", "[confusions](curating.md#confusions)"),
    ("spot-check", "[the spot check](curating.md#spot-check)"),
    ("check", "[the check before a release](releases.md#check)"),
    ("waive", "[the check before a release](releases.md#check)"),
    ("relink", "[the folders of images](folders.md#images)"),
    ("accept-image", "[the check before a release](releases.md#check)"),
    ("freeze", "[freezing](releases.md#freeze)"),
    ("versions", "[releasing a version](releases.md)"),
    ("diff", "[changes](releases.md#changes)"),
    ("revert", "[changes](releases.md#changes)"),
    ("report", "[reports](releases.md#reports)"),
    ("share", "[shares](team.md#shares)"),
    ("patch", "[patches](team.md#patches)"),
    ("merge", "[merging](team.md#merging)"),
    ("team", "[progress and agreement](team.md#progress-and-agreement)"),
    ("metric", "[scoring from a script](page-scores.md#from-a-script) and [rewards](data-engine.md#rewards)"),
    ("synth capture", "[camera captures](data-engine.md#camera-captures)"),
    ("synth compare", "[camera captures](data-engine.md#camera-captures)"),
    ("synth charts", "[charts](data-engine.md#charts)"),
    ("synth pairs", "[damaged pairs](data-engine.md#pictures-of-labels-and-damaged-pairs)"),
    ("synth render", "[pictures of labels](data-engine.md#pictures-of-labels-and-damaged-pairs)"),
    ("completions", "[installing](install.md#with-cargo)"),
];

/// A command that can be run, with its full name, such as `synth charts`.
struct Entry {
    name: String,
    command: Command,
}

/// Every command, in the order of the help.
fn entries() -> Vec<Entry> {
    let mut root = Arguments::command();
    root.build();
    let mut entries = Vec::new();
    collect_entries(&root, "", &mut entries);
    entries
}

fn collect_entries(parent: &Command, prefix: &str, entries: &mut Vec<Entry>) {
    for command in parent.get_subcommands().filter(|command| command.get_name() != "help") {
        let name = format!("{prefix}{}", command.get_name());
        if command.has_subcommands() {
            collect_entries(command, &format!("{name} "), entries);
        } else {
            entries.push(Entry { name, command: command.clone() });
        }
    }
}

impl Entry {
    /// The command's own arguments: without `--help`, and without `--json`, which the introduction covers.
    fn arguments(&self) -> impl Iterator<Item = &Arg> {
        self.command.get_arguments().filter(|argument| !argument.is_global_set() && argument.get_id() != "help")
    }

    fn about(&self) -> String {
        escape(&self.command.get_about().map(ToString::to_string).unwrap_or_default())
    }

    fn usage(&self) -> String {
        let mut words = vec![format!("errata {}", self.name)];
        let shown = self.arguments().filter(|argument| argument.is_positional() || argument.is_required_set());
        words.extend(shown.map(Arg::to_string));
        if self.arguments().any(|argument| !argument.is_positional() && !argument.is_required_set()) {
            words.push("[OPTIONS]".into());
        }
        words.join(" ")
    }

    fn section(&self) -> String {
        let mut text = format!("\n## {}\n\n```\n{}\n```\n\n{}.", self.name, self.usage(), self.about());
        if let Some((_, links)) = MANUAL_PAGES.iter().find(|(name, _)| *name == self.name) {
            text += &format!(" See {links}.");
        }
        text += "\n";

        // The help's headings, in the order in which they first appear. None stands for the arguments under no heading.
        let mut headings = Vec::new();
        for heading in self.arguments().map(Arg::get_help_heading) {
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        }
        for heading in headings {
            if let Some(heading) = heading {
                text += &format!("\n{}:\n", escape(heading));
            }
            text += "\n| Argument | Meaning |\n|---|---|\n";
            text.extend(self.arguments().filter(|argument| argument.get_help_heading() == heading).map(argument_row));
        }
        text
    }
}

fn argument_row(argument: &Arg) -> String {
    let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    if argument.get_action().takes_values() {
        let values: Vec<String> = argument.get_possible_values().iter().map(|value| value.get_name().into()).collect();
        if !values.is_empty() {
            help += &format!(" [possible values: {}]", values.join(", "));
        }
        if let Some(default) = argument.get_default_values().first()
            && !argument.is_hide_default_value_set()
        {
            help += &format!(" [default: {}]", default.to_string_lossy());
        }
    }
    format!("| `{}` | {} |\n", argument.to_string().replace('|', "\\|"), escape(&help))
}

/// Escapes the characters of a help text that Markdown would take for markup. Backticks stay, and mark code.
fn escape(text: &str) -> String {
    text.replace('|', "\\|").replace('<', "\\<").replace('*', "\\*").replace("__", "\\_\\_")
}

fn reference() -> String {
    let entries = entries();
    let mut text = format!("{INTRODUCTION}\n| Command | Does |\n|---|---|\n");
    for entry in &entries {
        text += &format!("| [`{}`](#{}) | {} |\n", entry.name, entry.name.replace(' ', "-"), entry.about());
    }
    text.extend(entries.iter().map(Entry::section));
    text
}

#[test]
fn the_reference_is_up_to_date() {
    let generated = reference();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(FILE, &generated).unwrap();
    }
    let written = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(written == generated, "docs/commands.md is out of date; its first line says how to refresh it");
}

#[test]
fn every_command_and_argument_has_a_help_text() {
    for entry in entries() {
        assert_ne!(entry.about(), "", "{}", entry.name);
        for argument in entry.arguments() {
            assert!(argument.get_help().is_some(), "{} {argument}", entry.name);
        }
    }
}

#[test]
fn the_manual_pages_are_listed_for_commands_that_exist() {
    let names: HashSet<String> = entries().into_iter().map(|entry| entry.name).collect();
    for (name, _) in MANUAL_PAGES {
        assert!(names.contains(*name), "there is no command `{name}`");
    }
}
