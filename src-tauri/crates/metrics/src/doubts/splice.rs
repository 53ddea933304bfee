//! Turns an edit of the ink into bytes to replace, with the spacing and indentation that should go with it.

use std::ops::Range;

use super::attesting::Transcripts;
use super::indentation::{indent_like, lines, measure};
use super::text::{Class, Gap, Text, has_signs, width};
use super::witness::Witness;
use super::{Doubt, DoubtKind};
use crate::align::Change;

/// Longer words are easier to check by the letters that differ.
pub const LONGEST_WORD: usize = 16;

/// The bytes of `judged` to replace, and with what, so that it has the witness's reading of a change.
pub fn splice(judged: &Text, witness: &Witness, change: &Change) -> (Range<usize>, String) {
    let (ours, theirs, source) = (&change.left, &change.right, witness.text);
    let (before, after) = (judged.gap(ours.start), judged.gap(ours.end));
    let (at_start, at_end) = (ours.start == 0, ours.end == judged.len());
    let borrowed = |at: usize| borrowed_gap(judged, witness, change, at);
    let passage = || passage(judged, witness, change);
    let (opening, closing) = (source.gaps[theirs.start], source.gaps[theirs.end]);
    let replacement = if theirs.is_empty() {
        let misfit = |gap: &str| (Gap::of(gap) as u8).abs_diff(opening as u8);
        // Where both are line breaks, the second has the indentation of the line that stays.
        let keeps_first = !at_end && (misfit(before) < misfit(after) || at_start && !Gap::of(after).breaks_line());
        match after.rsplit_once('\n') {
            Some((_, indent)) if at_start && !at_end => indent.into(),
            Some((_, indent)) if keeps_first && Gap::of(before).breaks_line() => {
                [before.trim_end_matches([' ', '\t']), indent].concat()
            }
            _ => if keeps_first || at_start && !at_end { before } else { after }.into(),
        }
    } else if ours.is_empty() {
        let gap = Gap::of(before);
        let misfit = |other: Gap| (gap.min(Gap::LineBreak) as u8).abs_diff(other.min(Gap::LineBreak) as u8);
        // Signs that the comparison lets pass lie in the gap, and the passage goes between them, not beside a copy.
        let has_signs = |gap: &&str| has_signs(gap) && !gap.contains('\n');
        let head = Some(source.gap(theirs.start)).filter(has_signs).and_then(|head| before.strip_prefix(head));
        let tail = Some(source.gap(theirs.end)).filter(has_signs).and_then(|tail| before.strip_suffix(tail));
        if let Some(cut) = head.map(|rest| before.len() - rest.len()).or(tail.map(str::len)) {
            let or_borrowed = |own: &str, at| if own.is_empty() { borrowed(at) } else { own.to_owned() };
            [or_borrowed(&before[..cut], theirs.start), passage(), or_borrowed(&before[cut..], theirs.end)].concat()
        } else if before == "  " && !at_start && !at_end {
            format!(" {} ", passage())
        } else if at_start && closing.breaks_line() {
            [indent_for(judged, witness, change, theirs.start), passage(), judged.line_end().into(), before.into()]
                .concat()
        } else if at_start || !at_end && misfit(opening) < misfit(closing) {
            [before, &passage(), &if at_end { String::new() } else { borrowed(theirs.end) }].concat()
        } else if at_end && !opening.breaks_line() && gap == Gap::Space {
            [before, &passage()].concat()
        } else if at_end && opening.breaks_line() && !before.ends_with('\n') {
            borrowed(theirs.start) + &passage()
        } else {
            [&borrowed(theirs.start), &passage(), before].concat()
        }
    } else if ours.len() == theirs.len() && ours.len() <= 3 {
        let letter = |(at, read): (usize, usize)| [judged.gap(at), source.spelling(read..read + 1)];
        ours.clone().zip(theirs.clone()).flat_map(letter).chain([after]).collect()
    } else {
        between_gaps(judged, witness, change, [false; 2])
    };
    in_place_of(judged, ours, &replacement)
}

/// The same for whole words, exactly as the witness writes them. `changed` is the judged ink that is in doubt.
pub fn splice_verbatim(
    judged: &Text,
    witness: &Witness,
    words: &Change,
    changed: &Range<usize>,
) -> (Range<usize>, String) {
    let (ours, theirs) = (&words.left, &words.right);
    let is_signed = |at: usize| theirs.len() < ours.len() && has_signs(witness.text.gap(at));
    if theirs.is_empty() && is_signed(theirs.start) {
        return in_place_of(judged, ours, &borrowed_gap(judged, witness, words, theirs.start));
    }
    if ours.is_empty() || theirs.is_empty() {
        return splice(judged, witness, words);
    }
    // Where letters go from an end of the words, a sign that was read there takes their place.
    let borrows =
        [changed.start == ours.start && is_signed(theirs.start), changed.end == ours.end && is_signed(theirs.end)];
    in_place_of(judged, ours, &between_gaps(judged, witness, words, borrows))
}

/// Replaces some ink and the gaps on both sides of it.
fn in_place_of(judged: &Text, ink: &Range<usize>, replacement: &str) -> (Range<usize>, String) {
    narrowed(judged.source, judged.gap_bytes(ink.start).start..judged.gap_bytes(ink.end).end, replacement)
}

/// What the witness read for a change, with the gaps inside it.
fn passage(judged: &Text, witness: &Witness, change: &Change) -> String {
    let gap = |at| if at == change.right.start { String::new() } else { borrowed_gap(judged, witness, change, at) };
    change.right.clone().map(|at| gap(at) + witness.text.spelling(at..at + 1)).collect()
}

/// The passage between the judged text's gaps. A gap is the witness's where `borrows` says so, or only one breaks the line.
fn between_gaps(judged: &Text, witness: &Witness, change: &Change, borrows: [bool; 2]) -> String {
    let gap = |ours: usize, theirs: usize, borrows: bool| {
        let is_inside = (1..judged.len()).contains(&ours);
        if borrows || is_inside && judged.gaps[ours].breaks_line() != witness.text.gaps[theirs].breaks_line() {
            borrowed_gap(judged, witness, change, theirs)
        } else {
            judged.gap(ours).to_owned()
        }
    };
    let (ours, theirs) = (&change.left, &change.right);
    [gap(ours.start, theirs.start, borrows[0]), passage(judged, witness, change), gap(ours.end, theirs.end, borrows[1])]
        .concat()
}

/// The witness's gap before `at`, with the judged text's line ends and indentation.
fn borrowed_gap(judged: &Text, witness: &Witness, change: &Change, at: usize) -> String {
    match witness.text.gap(at).rsplit_once('\n') {
        Some((breaks, rest)) if at < witness.text.len() => {
            judged.with_own_line_ends(&format!("{breaks}\n"))
                + &indent_for(judged, witness, change, at)
                + rest.trim_start()
        }
        _ => judged.with_own_line_ends(witness.text.gap(at)),
    }
}

/// The indentation of the witness's line at `at` in the judged text's measure, if it shows any indentation at all.
pub fn indent_read(judged: &Text, witness: &Witness, at: usize) -> Option<String> {
    let is_indented = witness.text.source.lines().any(|line| line.starts_with([' ', '\t']));
    is_indented.then(|| indent_like(judged, measure(&lines(judged), witness)(width(witness.text.indent(at)))))
}

fn indent_for(judged: &Text, witness: &Witness, change: &Change, at: usize) -> String {
    if let Some(indent) = indent_read(judged, witness, at) {
        return indent;
    }
    // With nothing to go by, a line belongs to the deeper of its neighbours more often than not.
    let neighbours = [change.left.start.checked_sub(1), Some(change.left.end).filter(|&next| next < judged.len())];
    neighbours.into_iter().flatten().map(|at| judged.indent(at)).max_by_key(|indent| width(indent)).unwrap_or("").into()
}

/// Leaves out what the span and its replacement have in common at either end.
pub fn narrowed(source: &str, span: Range<usize>, replacement: &str) -> (Range<usize>, String) {
    fn shared(ours: impl Iterator<Item = char>, theirs: impl Iterator<Item = char>) -> usize {
        ours.zip(theirs).take_while(|(ours, theirs)| ours == theirs).map(|(c, _)| c.len_utf8()).sum()
    }
    let written = &source[span.clone()];
    let tail = shared(written.chars().rev(), replacement.chars().rev());
    let (written, replacement) = (&written[..written.len() - tail], &replacement[..replacement.len() - tail]);
    let head = shared(written.chars(), replacement.chars());
    (span.start + head..span.end - tail, replacement[head..].into())
}

pub fn is_in_word(c: char) -> bool {
    c == '_' || c.is_alphanumeric() && Class::of(c) != Class::Ideograph
}

/// Widens doubts inside a short word to all of it, unless that would reach a neighbour or give a word that no run read.
/// They must be in order.
pub fn widen_to_words(doubts: &mut [Doubt], label: &str, transcripts: &Transcripts) {
    for index in 0..doubts.len() {
        let floor = doubts[..index].last().map_or(0, |before| before.span.end);
        let ceiling = doubts.get(index + 1).map_or(label.len(), |next| next.span.start);
        let Doubt { kind, span, alternative, .. } = &mut doubts[index];
        let written = &label[span.clone()];
        // A space that comes or goes is best seen between its words.
        let is_spacing = [written, alternative].iter().all(|text| text.chars().all(|c| c == ' '));
        let reaches = |edge: fn(&str) -> Option<char>| {
            is_spacing || [written, alternative].into_iter().filter_map(edge).any(is_in_word)
        };
        let start = if reaches(|text| text.chars().next()) {
            label[..span.start].trim_end_matches(is_in_word).len()
        } else {
            span.start
        };
        let end = if reaches(|text| text.chars().next_back()) {
            label.len() - label[span.end..].trim_start_matches(is_in_word).len()
        } else {
            span.end
        };
        let is_short = (end - start) - span.len() <= LONGEST_WORD;
        if matches!(kind, DoubtKind::Text | DoubtKind::LookAlike) && is_short && floor <= start && end <= ceiling {
            let word = [&label[start..span.start], alternative, &label[span.end..end]].concat();
            if *kind == DoubtKind::LookAlike || transcripts.contain(&word) {
                (*span, *alternative) = (start..end, word);
            }
        }
    }
}

/// The text with these replacements, which are in order and do not overlap.
pub fn apply(source: &str, replacements: impl IntoIterator<Item = (Range<usize>, String)>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (span, replacement) in replacements {
        text.extend([&source[done..span.start], &replacement]);
        done = span.end;
    }
    text + &source[done..]
}
