//! Suggests corrections to a formula symbol by symbol, where most runs read another than the label has.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::cdm::plain_token;
use super::normalise::{latex_to_text, undelimit};
use super::page::MatchKind;
use super::single::similarity;
use super::votes::{Suggestion, majority_changes};
use crate::align::{Change, align, changes};
use crate::span_change::SpanChange;

/// The most symbols in one change. A longer difference is seldom a slip.
const LONGEST_CHANGE: usize = 2;

/// A command, an environment's border or a character.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"\\begin\s*\{array\}\s*\{[^}]*\}|\\(?:begin|end|tag\*?)\s*\{[^}]*\}|\\(?:left|right)\s*\.|\\[a-zA-Z]+|\\?\S",
    )
    .expect("a valid pattern")
});
/// The tokens that only group, space, size or choose a typeface.
static NOTATION: LazyLock<Regex> = LazyLock::new(|| {
    let commands = "math[a-z]+|text(?:bf|it|rm|sf|tt|normal)?|bf|it|rm|cal|sf|tt|bm|pmb|boldsymbol|operatorname|mbox|left|right|middle|[bB]igg?[lmr]?|q?quad|(?:no)?limits|(?:display|text|script)style|notag|nonumber";
    Regex::new(&format!(r"^(?:[{{}}~&\\]|\\[,:;!\\]|\\(?:begin|end|tag|left|right)\W.*|\\(?:{commands}))$"))
        .expect("a valid pattern")
});

struct Symbol {
    /// Bytes of the formula.
    span: Range<usize>,
    /// The same for every spelling of it.
    name: String,
}

fn symbols(formula: &str) -> Vec<Symbol> {
    let body = undelimit(formula);
    let offset = formula.find(body).unwrap_or(0);
    let symbol = |token: regex::Match| {
        let plain = plain_token(token.as_str());
        let text = latex_to_text(&plain);
        let name = match &*plain {
            r"\dfrac" | r"\tfrac" | r"\cfrac" => r"\frac".into(),
            "−" => "-".into(),
            _ if text.chars().count() == 1 && !text.is_ascii() => text,
            _ => plain,
        };
        Symbol { span: offset + token.start()..offset + token.end(), name }
    };
    TOKEN.find_iter(body).filter(|token| !NOTATION.is_match(token.as_str())).map(symbol).collect()
}

fn names(symbols: &[Symbol]) -> Vec<&str> {
    symbols.iter().map(|symbol| &*symbol.name).collect()
}

pub fn has_other_symbols(label: &str, reading: &str) -> bool {
    names(&symbols(label)) != names(&symbols(reading))
}

/// The short differences between two rows of symbols. Several symbols that replace as many are a difference each.
fn slips(ours: &[Symbol], theirs: &[Symbol]) -> Vec<Change> {
    let split = |change: Change| match change.left.len() == change.right.len() {
        true => {
            change.left.zip(change.right).map(|(at, read)| Change { left: at..at + 1, right: read..read + 1 }).collect()
        }
        false => vec![change],
    };
    let is_short = |change: &Change| change.left.len().max(change.right.len()) <= LONGEST_CHANGE;
    changes(&align(&names(ours), &names(theirs))).into_iter().filter(is_short).flat_map(split).collect()
}

/// The ways to write `read` in place of some of the label's symbols. An added symbol may belong inside a brace or outside it.
fn spellings(label: &str, ours: &[Symbol], replaced: Range<usize>, read: &str) -> Vec<SpanChange> {
    static ENDS_IN_A_COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[a-zA-Z]+$").expect("a valid pattern"));
    let end_of = |index: usize| ours[index].span.end;
    let spans = match replaced.is_empty() {
        false => Vec::from_iter(std::iter::once(ours[replaced.start].span.start..end_of(replaced.end - 1))),
        true => {
            let places =
                [replaced.start.checked_sub(1).map(end_of), ours.get(replaced.start).map(|next| next.span.start)];
            places.into_iter().flatten().map(|at| at..at).collect()
        }
    };
    // A letter straight after a command would become part of its name.
    let gap = |before: &str, after: &str| {
        if ENDS_IN_A_COMMAND.is_match(before) && after.starts_with(|c: char| c.is_ascii_alphabetic()) {
            " "
        } else {
            ""
        }
    };
    let spelling = |span: Range<usize>| {
        let (before, after) = (&label[..span.start], &label[span.end..]);
        let alternative = [gap(before, &[read, after].concat()), read, gap(read, after)].concat();
        SpanChange::new(span, alternative)
    };
    spans.into_iter().map(spelling).collect()
}

/// The changes of single symbols that most readings make, and that bring the typeset label nearer to theirs.
pub fn symbol_changes(label: &str, readings: &[&str]) -> Vec<Suggestion<SpanChange>> {
    let ours = symbols(label);
    let theirs = Vec::from_iter(readings.iter().map(|reading| symbols(reading)));
    let all_slips = Vec::from_iter(theirs.iter().map(|read| slips(&ours, read)));
    let asked = theirs.iter().zip(&all_slips).map(|(read, slips)| {
        slips.iter().map(|slip| (slip.left.start, slip.left.end, names(&read[slip.right.clone()]))).collect()
    });
    let suggestion = |((start, end, _), voters): ((usize, usize, Vec<&str>), Vec<usize>)| {
        let (reading, read) = (readings[voters[0]], &theirs[voters[0]]);
        let read = &read[all_slips[voters[0]].iter().find(|slip| slip.left == (start..end))?.right.clone()];
        let read = read.first().zip(read.last()).map_or("", |(first, last)| &reading[first.span.start..last.span.end]);
        let likeness = |formula: &str| similarity(MatchKind::Formula, formula, reading);
        let keeps_structure = |change: &SpanChange| {
            ![&label[change.span()], read]
                .iter()
                .any(|text| text.contains(['{', '}', '^', '_']) || text.contains("frac"))
        };
        let candidates = spellings(label, &ours, start..end, read).into_iter().filter(keeps_structure);
        let scored = candidates.map(|change| (likeness(&change.applied_to(label)), change));
        let (best, replacement) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        (best > likeness(label)).then_some(Suggestion { replacement, voters })
    };
    majority_changes(asked).into_iter().filter_map(suggestion).collect()
}
