//! Compares layout: line breaks, indentation and columns, on the lines that were read.

use super::order::AlignedPrediction;
use super::visible::VisibleChars;

/// Counts of the label's lines, by what happened to their layout.
#[derive(Default)]
pub struct Layout {
    /// Lines of the label that were read, at least in part.
    pub lines: usize,
    /// Lines that were joined to the line before.
    pub joined: usize,
    /// Lines that were split into several.
    pub split: usize,
    /// Lines with a blank line before them on one side only.
    pub blank_lines: usize,
    /// Lines with spaces added or dropped beside a symbol.
    pub respaced: usize,
    /// Lines with a wide gap, as between columns.
    pub with_columns: usize,
    pub columns_lost: usize,
    pub indentation: Indentation,
}

/// Counts of lines, by what happened to their indentation. Indentation that all lines have in common is left out.
#[derive(Clone, Copy, Default)]
pub struct Indentation {
    pub indented: usize,
    /// Indented in the label, and not at all in the prediction.
    pub lost: usize,
    /// At another depth of nesting, the lost ones included.
    pub misnested: usize,
    /// Indented by another width, whatever the depth of nesting.
    pub resized: usize,
}

impl Layout {
    pub fn compare(label: &VisibleChars, aligned: &AlignedPrediction) -> Self {
        let prediction = &aligned.visible;
        let counterparts = aligned.counterparts(label);
        let mut layout = Self::default();
        let mut started = vec![false; prediction.lines.len()];
        let (mut wanted, mut read) = (Vec::new(), Vec::new());
        for line in label.by_line(0..label.len()) {
            let pairs: Vec<_> = line.clone().filter_map(|at| Some((at, counterparts[at]?))).collect();
            // A character or two can agree by chance.
            if pairs.len() * 3 < line.len() {
                continue;
            }
            let ours = label.lines[label.places[line.start].line];
            let first = prediction.places[pairs[0].1].line;
            let theirs = prediction.lines[first];
            let joined = started[first];
            layout.lines += 1;
            layout.joined += usize::from(joined);
            layout.split += usize::from(pairs.iter().any(|pair| prediction.places[pair.1].line != first));
            layout.blank_lines += usize::from(!joined && layout.lines > 1 && ours.after_blank != theirs.after_blank);
            pairs.iter().for_each(|pair| started[prediction.places[pair.1].line] = true);
            wanted.push(ours.indent);
            read.push((!joined).then_some(theirs.indent));

            let mut columns = false;
            let mut lost = false;
            let mut respaced = false;
            for (&(our_previous, their_previous), &(our_at, their_at)) in pairs.iter().zip(&pairs[1..]) {
                if (our_at, their_at) != (our_previous + 1, their_previous + 1) {
                    continue;
                }
                let (ours, theirs) = (label.places[our_at], prediction.places[their_at]);
                let is_column = ours.gap >= 2 && !label.is_comment(&(our_at..line.end));
                // Spaces around Chinese are a matter of taste, and those within words count as misreadings.
                let beside = &label.chars[our_previous..=our_at];
                let by_symbol = beside.iter().all(char::is_ascii) && beside.iter().any(char::is_ascii_punctuation);
                columns |= is_column;
                lost |= is_column && (theirs.gap < 2 || theirs.starts_line);
                respaced |= by_symbol && !theirs.starts_line && (ours.gap == 0) != (theirs.gap == 0);
            }
            layout.with_columns += usize::from(columns);
            layout.columns_lost += usize::from(lost);
            layout.respaced += usize::from(respaced);
        }
        let margin = read.iter().flatten().min().copied().unwrap_or(0);
        layout.indentation = Indentation::compare(wanted, read.iter().map(|indent| indent.unwrap_or(margin)).collect());
        layout
    }
}

impl Indentation {
    /// Compares the lines' indentation. That of the first line is outer white space, which either side may have gained
    /// or lost.
    fn compare(wanted: Vec<usize>, read: Vec<usize>) -> Self {
        let (Some(&ours), Some(&theirs)) = (wanted.first(), read.first()) else { return Self::default() };
        let opening_with = |indents: &[usize], first: usize| [&[first], &indents[1..]].concat();
        let as_given = Self::between(&wanted, &read);
        let trimmed = Self::between(&wanted, &opening_with(&read, ours));
        let padded = Self::between(&opening_with(&wanted, theirs), &read);
        // Excuse the first line only if that explains every difference. Otherwise it would invent nesting that neither
        // side has.
        [trimmed, padded].into_iter().find(|other| other.resized == 0).unwrap_or(as_given)
    }

    fn between(wanted: &[usize], read: &[usize]) -> Self {
        let mut found = Self::default();
        for ((our_width, our_depth), (their_width, their_depth)) in nesting(wanted).zip(nesting(read)) {
            found.indented += usize::from(our_width > 0);
            found.lost += usize::from(our_width > 0 && their_width == 0);
            found.misnested += usize::from(our_depth != their_depth);
            found.resized += usize::from(our_width != their_width);
        }
        // A wrong line also shifts the depth of right ones below it, which are not to blame.
        found.misnested = found.misnested.min(found.resized);
        found
    }
}

/// The width of each indentation beyond the margin, and how many narrower ones are open above it.
fn nesting(indents: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    let margin = indents.iter().min().copied().unwrap_or(0);
    let mut open = vec![0];
    indents.iter().map(move |indent| {
        let width = indent - margin;
        open.truncate(open.partition_point(|&outer| outer < width));
        open.push(width);
        (width, open.len() - 1)
    })
}
