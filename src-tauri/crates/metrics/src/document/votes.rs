//! Suggests corrections to a region by majority vote. A *reading* is one run's content or outline for that region.

use std::collections::BTreeMap;

use super::cell_votes::{cell_changes, has_other_cells};
use super::normalise;
use super::page::MatchKind;
use super::single::similarity;
use super::symbol_votes::{has_other_symbols, symbol_changes};
use super::table::{GridChange, Notation, change_grid, is_otsl};
use crate::canonical::{Composed, composed};
use crate::diff::diff;
use crate::geometry::{Point, iou};
use crate::medoid::medoid;
use crate::span_change::SpanChange;

/// The similarity from which two readings count as the same.
const ALIKE: f64 = 0.95;
/// The first code point of the scripts that have no spaces between words.
const FIRST_IDEOGRAPH: char = '\u{2e80}';
/// The IoU from which two outlines count as the same.
const OUTLINES_ALIKE: f64 = 0.8;
/// The IoU with the readings' outline below which the label's outline is doubted.
const OUTLINE_MISPLACED: f64 = 0.6;

/// A correction that most readings support.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion<T> {
    pub replacement: T,
    /// The indices of the readings that support it.
    pub voters: Vec<usize>,
}

/// The reading most like the others, with its mean similarity to them. None with fewer than two.
pub fn most_central<T: Copy>(readings: &[T], alike: impl Fn(T, T) -> f64) -> Option<(usize, f64)> {
    if readings.len() < 2 {
        return None;
    }
    let weights = vec![1.0; readings.len()];
    Some(medoid(&weights, false, |one, other| alike(readings[one], readings[other])))
}

fn is_majority(voters: usize, readings: usize) -> bool {
    voters >= 2 && 2 * voters > readings
}

/// Takes each reading's changes, and returns those that most readings make, each with those readings.
pub(super) fn majority_changes<Place: Ord>(changes: impl Iterator<Item = Vec<Place>>) -> BTreeMap<Place, Vec<usize>> {
    let mut votes = BTreeMap::<Place, Vec<usize>>::new();
    let mut readings = 0;
    for (reading, own) in changes.enumerate() {
        own.into_iter().for_each(|change| votes.entry(change).or_default().push(reading));
        readings += 1;
    }
    votes.retain(|_, voters| is_majority(voters.len(), readings));
    votes
}

/// The hunks from a label to a reading, each as a start and an end in the label's bytes and the text read there. Hunks
/// in one word are joined, since applying only some would give a word that no run read.
fn hunks(label: &str, reading: &str) -> Vec<(usize, usize, String)> {
    let is_of_word = |text: &str| text.chars().all(|c| c.is_alphanumeric() && c < FIRST_IDEOGRAPH || "'’-".contains(c));
    let mut hunks = Vec::<(usize, usize, String)>::new();
    let mut end = 0;
    for piece in diff(label, reading) {
        let start = end;
        end += piece.left.len();
        match hunks.last_mut() {
            _ if piece.left == piece.right => {}
            Some((from, to, read)) if [&label[*from..end], read, &piece.right].into_iter().all(is_of_word) => {
                read.extend([&label[*to..start], &piece.right]);
                *to = end;
            }
            _ => hunks.push((start, end, piece.right)),
        }
    }
    hunks
}

/// The changes of wording that most readings make. Only letters that replace letters count, since parsers also agree in
/// dropping whole lines, and each writes markup in its own way.
fn word_changes(written: &str, readings: &[&str]) -> Vec<Suggestion<SpanChange>> {
    let source = Composed::new(written);
    let label = source.text();
    let is_plain = |text: &str| !text.contains(['$', '\\', '<', '\n', '{', '}']);
    let counts = |(start, end, read): &(usize, usize, String)| {
        let written = &label[*start..*end];
        let in_formula = label[..*start].matches('$').count() % 2 == 1;
        let [ours, theirs] = [written, read].map(normalise::text);
        ours != theirs
            && ours.chars().count().abs_diff(theirs.chars().count()) <= 2
            && is_plain(written)
            && is_plain(read)
            && !in_formula
    };
    let changes = |reading: &&str| hunks(label, &composed(reading)).into_iter().filter(counts).collect();
    let suggestion = |((start, end, read), voters): ((usize, usize, String), _)| {
        let (span, read) = source.replacement(start..end, &read);
        Suggestion { replacement: SpanChange::new(span, source.in_source_form(read)).widened_to_word(written), voters }
    };
    majority_changes(readings.iter().map(changes)).into_iter().map(suggestion).collect()
}

/// The changes to a region's content that most readings ask for, in its order. Each is of one word, cell or symbol.
pub fn suggest_changes(kind: MatchKind, label: &str, readings: &[&str]) -> Vec<Suggestion<SpanChange>> {
    match kind {
        MatchKind::Text => word_changes(label, readings),
        MatchKind::Table => cell_changes(label, readings),
        MatchKind::Formula => symbol_changes(label, readings),
    }
}

/// The table or formula that most readings agree on, in the label's notation, if it has other rows, columns or symbols
/// than the label.
pub fn other_structure(kind: MatchKind, label: &str, readings: &[&str]) -> Option<Suggestion<String>> {
    if kind == MatchKind::Text {
        return None;
    }
    let (central, _) = most_central(readings, |a, b| similarity(kind, a, b))?;
    let read = readings[central];
    let agrees = |reading: &str| {
        let alike = similarity(kind, read, reading);
        alike >= ALIKE && alike > similarity(kind, label, reading)
    };
    let (differs, replacement) = match kind {
        MatchKind::Formula => {
            (has_other_symbols(label, read), label.replacen(normalise::undelimit(label), normalise::undelimit(read), 1))
        }
        _ if is_otsl(label) => {
            (has_other_cells(label, read), change_grid(read, &GridChange::Convert { to: Notation::Otsl }).ok()?)
        }
        _ => (has_other_cells(label, read), read.trim().to_owned()),
    };
    let voters: Vec<usize> = (0..readings.len()).filter(|&index| differs && agrees(readings[index])).collect();
    is_majority(voters.len(), readings.len()).then_some(Suggestion { replacement, voters })
}

/// The outline that most readings agree on, if the label's outline is far from it.
pub fn suggest_outline(label: &[Point], readings: &[&[Point]]) -> Option<Suggestion<Vec<Point>>> {
    let central = readings[most_central(readings, iou)?.0];
    let voters: Vec<usize> =
        (0..readings.len()).filter(|&index| iou(central, readings[index]) >= OUTLINES_ALIKE).collect();
    let overlap = iou(central, label);
    let suggestion = Suggestion { replacement: central.to_vec(), voters };
    (is_majority(suggestion.voters.len(), readings.len()) && overlap < OUTLINE_MISPLACED).then_some(suggestion)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The label after each suggested change, taken alone.
    fn replacements(kind: MatchKind, label: &str, readings: &[&str]) -> Vec<String> {
        suggest_changes(kind, label, readings).iter().map(|found| found.replacement.applied_to(label)).collect()
    }

    fn replacement(kind: MatchKind, label: &str, readings: &[&str]) -> Option<String> {
        let mut all = replacements(kind, label, readings);
        assert!(all.len() <= 1, "{all:?}");
        all.pop()
    }

    #[test]
    fn only_what_most_readings_share_is_changed() {
        let readings = ["# The tide rose twlce.", "The tide rose twice", "Thc tide rose twice."];
        assert_eq!(replacement(MatchKind::Text, "The tile rose twice.", &readings).unwrap(), "The tide rose twice.");
        assert_eq!(replacement(MatchKind::Text, "The tide rose twice.", &readings), None);

        let row = |a, b| format!("<table><tr><td>{a}</td><td>{b}</td></tr></table>");
        let voted =
            replacement(MatchKind::Table, &row("<b>x</b>", "17"), &[&row("x", "11"), &row("y", "11"), &row("z", "11")]);
        assert_eq!(voted.unwrap(), row("<b>x</b>", "11"));
    }

    #[test]
    fn a_word_is_changed_whole_or_not_at_all() {
        for (written, read) in [("isn't", "wasnt"), ("shouldn't", "cannot"), ("unremarkably", "remarkable")] {
            let [label, reading] = [written, read].map(|word| format!("The tide {word} rise."));
            assert_eq!(replacement(MatchKind::Text, &label, &[&reading, &reading]), Some(reading.clone()));
        }
    }

    fn table(rows: &[&[&str]]) -> String {
        let row = |cells: &&[&str]| format!("<tr><td>{}</td></tr>", cells.join("</td><td>"));
        format!("<table>{}</table>", rows.iter().map(row).collect::<String>())
    }

    #[test]
    fn text_that_the_readings_put_in_other_cells_is_neither_dropped_nor_doubled() {
        let label = table(&[&["Quay 4", "north side"], &["Quay 7", "south side"]]);
        let readings = [
            table(&[&["Quay", "4", "north side"], &["Quay", "7", "south side"]]),
            table(&[&["Quay 4", "north"], &["", "side"], &["Quay 7", "south side"]]),
            table(&[&["Quay 4 north side"], &["Quay 7 south side"]]),
            table(&[&["Quay 4 north side", ""], &["Quay 7", "south side"]]),
            table(&[&["Quay 4 Quay 7", "north side"], &["", "south side"]]),
        ];
        for read in readings {
            assert_eq!(replacements(MatchKind::Table, &label, &[&read, &read]), [""; 0], "{read}");
        }
    }

    #[test]
    fn other_rows_or_columns_are_reported_and_not_as_changes_to_cells() {
        let (label, read) = (table(&[&["a", "b"]]), table(&[&["a", "b"], &["c", "d"]]));
        assert_eq!(replacement(MatchKind::Table, &label, &[&read, &read]), None);
        assert_eq!(other_structure(MatchKind::Table, &label, &[&read, &read]).unwrap().voters, [0, 1]);
    }

    #[test]
    fn each_cell_is_a_change_of_its_own_and_its_notation_is_none() {
        let row = |a, b, c| format!("<table border='1'>\n<tr><th>{a}</th> <td>{b}</td><td>{c}</td></tr></table>");
        let (label, read) = (row("tide", "3.1 ± 0.2", "17"), row("time", r"3.1$\pm$0.2", "11"));
        let expected = [row("time", "3.1 ± 0.2", "17"), row("tide", "3.1 ± 0.2", "11")];
        assert_eq!(replacements(MatchKind::Table, &label, &[&read, &read]), expected);

        let read = row("tide", r"$3.1 \pm 0.2$", "<b>17</b>");
        assert_eq!(replacement(MatchKind::Table, &label, &[&read, &read]), None);
        assert_eq!(other_structure(MatchKind::Table, &label, &[&read, &read]), None);
    }

    #[test]
    fn each_symbol_is_a_change_of_its_own_in_the_labels_notation() {
        let cases: [(&str, &str, &[&str]); 5] = [
            (r"{\bf x} ± y_1 - z", r"\mathbf{x}\pm y_{7}+z", &[r"{\bf x} ± y_7 - z", r"{\bf x} ± y_1 + z"]),
            (r"2ax", r"2\alpha x", &[r"2\alpha x"]),
            (r"\sin\nu + 1", r"\sin v+1", &[r"\sin v + 1"]),
            (r"x^{2}+y", r"x^{21}+y", &[r"x^{21}+y"]),
            (r"\left( a,, b \right)", r"(a, b)", &[r"\left( a, b \right)"]),
        ];
        for (label, read, expected) in cases {
            assert_eq!(replacements(MatchKind::Formula, label, &[read, read]), expected);
        }
    }

    #[test]
    fn notation_alone_is_no_other_formula() {
        for (label, read) in [(r"a ± b ≤ c", r"a \pm b \leq c"), (r"{\bf v} = \rm d x", r"\boldsymbol{v}=dx")] {
            assert_eq!(replacement(MatchKind::Formula, label, &[read, read]), None);
            assert_eq!(other_structure(MatchKind::Formula, label, &[read, read]), None);
        }
    }

    #[test]
    fn a_cell_is_offered_with_the_markup_that_was_read_in_it() {
        let (label, read) = (table(&[&["depth", "12 m"]]), table(&[&["depth", "13<br>m &amp; more"]]));
        assert_eq!(replacement(MatchKind::Table, &label, &[&read, &read]), Some(read.clone()));
    }

    #[test]
    fn a_formula_is_doubted_for_its_symbols_and_not_for_its_spelling() {
        let readings = [r"\[\frac{a}{b}+c\]", r"\[\dfrac a b + c\]"];
        assert_eq!(replacement(MatchKind::Formula, r"$$\frac{a}{b}-c$$", &readings).unwrap(), r"$$\frac{a}{b}+c$$");
        assert_eq!(replacement(MatchKind::Formula, r"$$ \frac {a} {b} + c $$", &readings), None);
    }

    #[test]
    fn an_outline_is_doubted_when_the_readings_agree_on_another() {
        let from = |top: f64| [[0.0, top], [9.0, top], [9.0, top + 10.0], [0.0, top + 10.0]];
        assert_eq!(suggest_outline(&from(6.0), &[&from(0.0), &from(0.5)]).unwrap().voters, [0, 1]);
        assert_eq!(suggest_outline(&from(1.0), &[&from(0.0), &from(0.5)]), None);
    }
}
