//! Turns a hunk into a replacement of the label's bytes, with the spaces that go with it.

use std::ops::Range;

use errata_metrics::align::Change;
use errata_metrics::doubts::text::{Gap, Text};
use errata_metrics::doubts::{LONGEST_WORD, is_in_word, narrowed};

use super::look::Look;

/// The bytes to replace and their replacement. A change inside a short word is widened to all of it.
pub(super) fn replacement(text: &Text, look: &Look, Change { left, right }: &Change) -> (Range<usize>, String) {
    let read_box = look.read_box;
    let space_at = |at: usize| {
        let glyph = look.glyphs.get(at).filter(|_| at > 0);
        if glyph.is_some_and(|&glyph| read_box.is_spaced_before(glyph)) { " " } else { "" }
    };
    let (before, after) = (text.gap(left.start), text.gap(left.end));
    let whole = if right.is_empty() {
        remaining_gap(text, left, !space_at(right.start).is_empty()).to_owned()
    } else {
        let read = read_box.text_of(look.glyphs[right.start]..look.glyphs[right.end - 1] + 1);
        let [opening, closing] = [space_at(right.start), space_at(right.end)];
        match () {
            _ if !left.is_empty() => [before, &read, after].concat(),
            _ if left.start == look.label.start => [before, &read, closing].concat(),
            _ if left.end == look.label.end || before.contains('\n') => [opening, &read, before].concat(),
            _ if before == "  " => [" ", &read, " "].concat(),
            _ if before.is_empty() => [opening, &read, closing].concat(),
            _ if closing.is_empty() && !opening.is_empty() => [before, &read].concat(),
            _ => [opening, &read, before].concat(),
        }
    };
    let (span, alternative) = narrowed(text.source, with_gaps(text, left), &whole);
    widened(text.source, span, alternative)
}

/// The replacement that deletes a range of visible characters.
pub(super) fn deletion(text: &Text, range: &Range<usize>) -> (Range<usize>, String) {
    narrowed(text.source, with_gaps(text, range), remaining_gap(text, range, true))
}

fn with_gaps(text: &Text, range: &Range<usize>) -> Range<usize> {
    text.gap_bytes(range.start).start..text.gap_bytes(range.end).end
}

/// Which of the gaps on the two sides of deleted characters stays.
fn remaining_gap<'a>(text: &Text<'a>, range: &Range<usize>, is_spaced: bool) -> &'a str {
    let [before, after] = [range.start, range.end].map(|at| text.gaps[at]);
    let keeps_first = match () {
        // The gap after a whole line has the indentation of the line that stays.
        _ if after.breaks_line() || range.end == text.len() => range.start == 0 && range.end < text.len(),
        _ if before.breaks_line() || range.start == 0 => true,
        _ => (before == Gap::Space) == is_spaced,
    };
    let gap = text.gap(if keeps_first { range.start } else { range.end });
    match text.gap(range.end).rsplit_once('\n') {
        Some((_, indent)) if range.start == 0 && range.end < text.len() => indent,
        _ => gap,
    }
}

/// Widens a replacement to whole words, which are easier to check than letters.
pub(super) fn widened(source: &str, span: Range<usize>, alternative: String) -> (Range<usize>, String) {
    let sides = [&source[span.clone()], &alternative];
    let is_spacing = sides.iter().all(|side| side.trim_matches(' ').is_empty());
    let opens_in_word = is_spacing || sides.iter().any(|side| side.starts_with(is_in_word));
    let ends_in_word = is_spacing || sides.iter().any(|side| side.ends_with(is_in_word));
    let start = if opens_in_word { source[..span.start].trim_end_matches(is_in_word).len() } else { span.start };
    let end =
        if ends_in_word { source.len() - source[span.end..].trim_start_matches(is_in_word).len() } else { span.end };
    if (end - start) - span.len() > LONGEST_WORD {
        return (span, alternative);
    }
    (start..end, [&source[start..span.start], &alternative, &source[span.end..end]].concat())
}
