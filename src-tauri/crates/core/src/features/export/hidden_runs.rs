//! Keeping hidden and removed runs out of the texts that a version was frozen with.

use indexmap::IndexSet;

use super::Selection;
use crate::model::privacy::without_folders;
use crate::model::{Judge, RULES_MODEL, Run};

/// The parts of the message on a prompt group whose runs have different judges. A version stores only the message, so
/// the finding is known by these words.
const BEFORE_GROUP: &str = "the runs of ";
const BEFORE_JUDGES: &str = " have different judges (";
const AFTER_JUDGES: &str = "), ";

/// A finding's message as it holds for the runs that may leave. None if nothing is left of it.
pub(super) fn message_without(message: &str, selection: &Selection) -> Option<String> {
    if let Some((group, rest)) = message.strip_prefix(BEFORE_GROUP).and_then(|rest| rest.split_once(BEFORE_JUDGES)) {
        let (_, ending) = rest.rsplit_once(AFTER_JUDGES)?;
        let runs = selection.shown_runs().filter(|run| run.prompt_group == group && !run.diagnostic);
        let judges: IndexSet<String> = runs.filter_map(Run::primary_judge).map(Judge::key).collect();
        if judges.len() < 2 {
            return None;
        }
        let listed = Vec::from_iter(judges).join(", ");
        return Some(format!("{BEFORE_GROUP}{group}{BEFORE_JUDGES}{listed}{AFTER_JUDGES}{ending}"));
    }
    // A finding on one run starts with its name.
    let is_about =
        |run: &Run| [" has ", " came "].iter().any(|verb| message.starts_with(&format!("{}{verb}", run.name)));
    if selection.hidden_runs().any(is_about) { None } else { Some(message.to_owned()) }
}

/// A person's note or reason, without the names of the hidden runs and of the judges that only they have.
pub(super) fn text_without(text: &str, selection: &Selection) -> String {
    let shown: Vec<&str> = selection.shown_runs().flat_map(names_of).collect();
    let mut hidden: Vec<&str> = selection.hidden_runs().flat_map(names_of).collect();
    hidden.retain(|name| !name.is_empty() && !shown.contains(name));
    // One name may be the start of another.
    hidden.sort_by_key(|name| std::cmp::Reverse(name.len()));
    hidden.into_iter().fold(text.to_owned(), |text, name| without_word(&text, name))
}

/// The run's name and its judges' models.
fn names_of(run: &Run) -> impl Iterator<Item = &str> {
    let models = run.judges.values().map(|judge| &judge.model).filter(|model| *model != RULES_MODEL);
    models.chain([&run.name]).map(|name| without_folders(name))
}

/// Replaces `word` wherever it is no part of a longer name.
fn without_word(text: &str, word: &str) -> String {
    let continues_a_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let mut public = String::new();
    let mut copied = 0;
    for (start, _) in text.match_indices(word) {
        let end = start + word.len();
        if !text[..start].ends_with(continues_a_name) && !text[end..].starts_with(continues_a_name) {
            public.push_str(&text[copied..start]);
            public.push_str("[removed]");
            copied = end;
        }
    }
    public + &text[copied..]
}
