//! Suggests corrections to a region by majority vote. A *reading* is one run's content or outline for that region.

use std::collections::BTreeMap;

use super::cell_votes::with_cells_changed;
use super::normalise;
use super::page::MatchKind;
use super::single::similarity;
use super::table::{GridChange, Notation, change_grid, is_otsl};
use crate::canonical::{Composed, composed};
use crate::diff::diff;
use crate::geometry::{Point, iou};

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
    /// How much more like the readings the label would be.
    pub gain: f64,
}

/// The reading most like the others, with its mean similarity to them. None with fewer than two.
pub fn most_central<T: Copy>(readings: &[T], alike: impl Fn(T, T) -> f64) -> Option<(usize, f64)> {
    if readings.len() < 2 {
        return None;
    }
    let mut sums = vec![0.0; readings.len()];
    for second in 0..readings.len() {
        for first in 0..second {
            let both = alike(readings[first], readings[second]);
            sums[first] += both;
            sums[second] += both;
        }
    }
    let best = sums.into_iter().enumerate().rev().max_by(|(_, a), (_, b)| a.total_cmp(b));
    best.map(|(index, sum)| (index, sum / (readings.len() - 1) as f64))
}

fn is_majority(voters: usize, readings: usize) -> bool {
    voters >= 2 && 2 * voters > readings
}

/// Takes each reading's changes. Returns those that most readings make, sorted, and the readings that make any of them.
pub(super) fn majority_changes<Place: Ord>(changes: impl Iterator<Item = Vec<Place>>) -> (Vec<Place>, Vec<usize>) {
    let mut votes = BTreeMap::<Place, Vec<usize>>::new();
    let mut readings = 0;
    for (reading, own) in changes.enumerate() {
        own.into_iter().for_each(|change| votes.entry(change).or_default().push(reading));
        readings += 1;
    }
    votes.retain(|_, voters| is_majority(voters.len(), readings));
    let voters = (0..readings).filter(|reading| votes.values().any(|voters| voters.contains(reading))).collect();
    (votes.into_keys().collect(), voters)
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

/// The label with the changes of wording that most readings make, and those readings. Only letters that replace letters
/// count, since parsers also agree in dropping whole lines, and each writes markup in its own way.
fn with_words_changed(written: &str, readings: &[&str]) -> Option<(String, Vec<usize>)> {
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
    let (changes, voters) = majority_changes(readings.iter().map(changes));
    let mut text = written.to_owned();
    for (start, end, read) in changes.iter().rev() {
        let (span, read) = source.replacement(*start..*end, read);
        text.replace_range(span, &source.in_source_form(read));
    }
    (!changes.is_empty()).then_some((text, voters))
}

/// The label replaced by the most central reading, if most readings agree with that one, and those readings.
fn with_whole_replaced(kind: MatchKind, label: &str, readings: &[&str]) -> Option<(String, Vec<usize>)> {
    let (central, _) = most_central(readings, |a, b| similarity(kind, a, b))?;
    let agrees = |reading: &str| {
        let alike = similarity(kind, readings[central], reading);
        alike >= ALIKE && alike > similarity(kind, label, reading)
    };
    let voters: Vec<usize> = (0..readings.len()).filter(|&index| agrees(readings[index])).collect();
    let read = readings[central];
    let replacement = match kind {
        MatchKind::Formula => label.replacen(normalise::undelimit(label), normalise::undelimit(read), 1),
        MatchKind::Table if is_otsl(label) => change_grid(read, &GridChange::Convert { to: Notation::Otsl }).ok()?,
        _ => read.trim().to_owned(),
    };
    is_majority(voters.len(), readings.len()).then_some((replacement, voters))
}

/// The smallest change to a region's content that most readings ask for, if it makes the label more like them.
pub fn suggest_content(kind: MatchKind, label: &str, readings: &[&str]) -> Option<Suggestion<String>> {
    let (replacement, voters) = match kind {
        MatchKind::Text => with_words_changed(label, readings),
        MatchKind::Table => with_cells_changed(label, readings).or_else(|| with_whole_replaced(kind, label, readings)),
        MatchKind::Formula => with_whole_replaced(kind, label, readings),
    }?;
    let gains =
        readings.iter().map(|reading| similarity(kind, &replacement, reading) - similarity(kind, label, reading));
    let gain = gains.sum::<f64>() / readings.len() as f64;
    (gain > 0.0).then_some(Suggestion { replacement, voters, gain })
}

/// The outline that most readings agree on, if the label's outline is far from it.
pub fn suggest_outline(label: &[Point], readings: &[&[Point]]) -> Option<Suggestion<Vec<Point>>> {
    let central = readings[most_central(readings, iou)?.0];
    let voters: Vec<usize> =
        (0..readings.len()).filter(|&index| iou(central, readings[index]) >= OUTLINES_ALIKE).collect();
    let overlap = iou(central, label);
    let suggestion = Suggestion { replacement: central.to_vec(), voters, gain: OUTLINE_MISPLACED - overlap };
    (is_majority(suggestion.voters.len(), readings.len()) && overlap < OUTLINE_MISPLACED).then_some(suggestion)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replacement(kind: MatchKind, label: &str, readings: &[&str]) -> Option<String> {
        suggest_content(kind, label, readings).map(|suggestion| suggestion.replacement)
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
            assert_eq!(replacement(MatchKind::Table, &label, &[&read, &read]), Some(read.clone()));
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
