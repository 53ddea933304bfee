//! Turns an edit of visible characters into a replacement of bytes, with the spacing and indentation that go with it.

use std::ops::Range;

use super::aligned_run::AlignedRun;
use super::indentation::{indent_like, lines, width_converter};
use super::text::{Class, Gap, Text, has_signs, width};
use super::verbatim::Transcripts;
use super::{Doubt, DoubtKind};
use crate::align::Change;

/// The most that a doubt is widened by to cover a whole word. In a longer word, the letters that differ are easier to
/// check.
pub const LONGEST_WORD: usize = 16;

/// The bytes of the base to replace, and their replacement, that make one change as this run read it.
pub fn splice(base: &Text, aligned: &AlignedRun, change: &Change) -> (Range<usize>, String) {
    let ours = &change.left;
    let theirs = &change.right;
    let source = aligned.text;
    let (before, after) = (base.gap(ours.start), base.gap(ours.end));
    let (at_start, at_end) = (ours.start == 0, ours.end == base.len());
    let read_gap = |at: usize| gap_as_read(base, aligned, change, at);
    let passage = || passage(base, aligned, change);
    let (opening, closing) = (source.gaps[theirs.start], source.gaps[theirs.end]);
    let replacement = if theirs.is_empty() {
        let mismatch = |gap: &str| (Gap::of(gap) as u8).abs_diff(opening as u8);
        // Where both are line breaks, the second has the indentation of the line that stays.
        let keeps_first = !at_end && (mismatch(before) < mismatch(after) || at_start && !Gap::of(after).breaks_line());
        match after.rsplit_once('\n') {
            Some((_, indent)) if at_start && !at_end => indent.into(),
            Some((_, indent)) if keeps_first && Gap::of(before).breaks_line() => {
                [before.trim_end_matches([' ', '\t']), indent].concat()
            }
            _ => if keeps_first || at_start && !at_end { before } else { after }.into(),
        }
    } else if ours.is_empty() {
        let gap = Gap::of(before);
        let mismatch = |other: Gap| (gap.min(Gap::LineBreak) as u8).abs_diff(other.min(Gap::LineBreak) as u8);
        // Punctuation that the rules ignore lies in the gap. Insert the passage among it, so that it is not doubled.
        let has_signs = |gap: &&str| has_signs(gap) && !gap.contains('\n');
        let head = Some(source.gap(theirs.start)).filter(has_signs).and_then(|head| before.strip_prefix(head));
        let tail = Some(source.gap(theirs.end)).filter(has_signs).and_then(|tail| before.strip_suffix(tail));
        if let Some(cut) = head.map(|rest| before.len() - rest.len()).or(tail.map(str::len)) {
            let or_read = |own: &str, at| if own.is_empty() { read_gap(at) } else { own.to_owned() };
            [or_read(&before[..cut], theirs.start), passage(), or_read(&before[cut..], theirs.end)].concat()
        } else if before == "  " && !at_start && !at_end {
            format!(" {} ", passage())
        } else if at_start && closing.breaks_line() {
            [indent_for(base, aligned, change, theirs.start), passage(), base.line_end().into(), before.into()].concat()
        } else if at_start || !at_end && mismatch(opening) < mismatch(closing) {
            [before, &passage(), &if at_end { String::new() } else { read_gap(theirs.end) }].concat()
        } else if at_end && !opening.breaks_line() && gap == Gap::Space {
            [before, &passage()].concat()
        } else if at_end && opening.breaks_line() && !before.ends_with('\n') {
            read_gap(theirs.start) + &passage()
        } else {
            [&read_gap(theirs.start), &passage(), before].concat()
        }
    } else if ours.len() == theirs.len() && ours.len() <= 3 {
        let letter = |(at, read): (usize, usize)| [base.gap(at), source.spelling(read..read + 1)];
        ours.clone().zip(theirs.clone()).flat_map(letter).chain([after]).collect()
    } else {
        between_gaps(base, aligned, change, [false; 2])
    };
    in_place_of(base, ours, &replacement)
}

/// Like [`splice`], for whole words exactly as the run writes them. `changed` is the range of the base that is in
/// doubt.
pub fn splice_verbatim(
    base: &Text,
    aligned: &AlignedRun,
    words: &Change,
    changed: &Range<usize>,
) -> (Range<usize>, String) {
    let (ours, theirs) = (&words.left, &words.right);
    let has_sign_at = |at: usize| theirs.len() < ours.len() && has_signs(aligned.text.gap(at));
    if theirs.is_empty() && has_sign_at(theirs.start) {
        return in_place_of(base, ours, &gap_as_read(base, aligned, words, theirs.start));
    }
    if ours.is_empty() || theirs.is_empty() {
        return splice(base, aligned, words);
    }
    // Where letters go from an end of the words, a sign that was read there takes their place.
    let uses_read_gap =
        [changed.start == ours.start && has_sign_at(theirs.start), changed.end == ours.end && has_sign_at(theirs.end)];
    in_place_of(base, ours, &between_gaps(base, aligned, words, uses_read_gap))
}

/// Replaces a range of visible characters and the gaps on both sides of it.
fn in_place_of(base: &Text, range: &Range<usize>, replacement: &str) -> (Range<usize>, String) {
    narrowed(base.source, base.gap_bytes(range.start).start..base.gap_bytes(range.end).end, replacement)
}

/// What the run read for a change, with the gaps inside it.
fn passage(base: &Text, aligned: &AlignedRun, change: &Change) -> String {
    let gap = |at| if at == change.right.start { String::new() } else { gap_as_read(base, aligned, change, at) };
    change.right.clone().map(|at| gap(at) + aligned.text.spelling(at..at + 1)).collect()
}

/// The passage with the base's gap on each side. The run's gap is used instead where `uses_read_gap` says so, or where
/// only one of the two breaks the line.
fn between_gaps(base: &Text, aligned: &AlignedRun, change: &Change, uses_read_gap: [bool; 2]) -> String {
    let gap = |ours: usize, theirs: usize, uses_read_gap: bool| {
        let is_inside = (1..base.len()).contains(&ours);
        if uses_read_gap || is_inside && base.gaps[ours].breaks_line() != aligned.text.gaps[theirs].breaks_line() {
            gap_as_read(base, aligned, change, theirs)
        } else {
            base.gap(ours).to_owned()
        }
    };
    let (ours, theirs) = (&change.left, &change.right);
    [
        gap(ours.start, theirs.start, uses_read_gap[0]),
        passage(base, aligned, change),
        gap(ours.end, theirs.end, uses_read_gap[1]),
    ]
    .concat()
}

/// The run's gap before `at`, with the base's line ends and indentation.
fn gap_as_read(base: &Text, aligned: &AlignedRun, change: &Change, at: usize) -> String {
    match aligned.text.gap(at).rsplit_once('\n') {
        Some((breaks, rest)) if at < aligned.text.len() => {
            base.with_own_line_ends(&format!("{breaks}\n")) + &indent_for(base, aligned, change, at) + rest.trim_start()
        }
        _ => base.with_own_line_ends(aligned.text.gap(at)),
    }
}

/// The indentation of the run's line at `at`, converted to the base's width. None if the run has no indentation
/// anywhere.
pub fn indent_read(base: &Text, aligned: &AlignedRun, at: usize) -> Option<String> {
    let is_indented = aligned.text.source.lines().any(|line| line.starts_with([' ', '\t']));
    is_indented.then(|| indent_like(base, width_converter(&lines(base), aligned)(width(aligned.text.indent(at)))))
}

fn indent_for(base: &Text, aligned: &AlignedRun, change: &Change, at: usize) -> String {
    if let Some(indent) = indent_read(base, aligned, at) {
        return indent;
    }
    // With nothing to go by, a line belongs to the deeper of its neighbours more often than not.
    let neighbours = [change.left.start.checked_sub(1), Some(change.left.end).filter(|&next| next < base.len())];
    neighbours.into_iter().flatten().map(|at| base.indent(at)).max_by_key(|indent| width(indent)).unwrap_or("").into()
}

/// Leaves out what the span and its replacement have in common at either end.
pub fn narrowed(source: &str, span: Range<usize>, replacement: &str) -> (Range<usize>, String) {
    fn shared(ours: impl Iterator<Item = char>, theirs: impl Iterator<Item = char>) -> usize {
        ours.zip(theirs).take_while(|(ours, theirs)| ours == theirs).map(|(c, _)| c.len_utf8()).sum()
    }
    let written = &source[span.clone()];
    let tail = shared(written.chars().rev(), replacement.chars().rev());
    let written = &written[..written.len() - tail];
    let replacement = &replacement[..replacement.len() - tail];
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
    let mut text = String::new();
    let mut done = 0;
    for (span, replacement) in replacements {
        text.extend([&source[done..span.start], &replacement]);
        done = span.end;
    }
    text + &source[done..]
}
