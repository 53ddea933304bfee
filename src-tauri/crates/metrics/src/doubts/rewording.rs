//! Gives strong doubts the alternative that all runs together support.
//!
//! An edit comes from one run, with that run's own slips and spacing, and may mend only part of a wrong word. So the
//! edits are made on a copy of the label, and the places they touched are voted on until they settle.

use std::ops::Range;

use super::edits::{self, Edit};
use super::panel::{Ballot, Panel, Standing};
use super::scales::Scales;
use super::splice::{apply, narrowed, splice};
use super::text::{Gap, Text};
use super::witness::{Witness, size};
use super::{Doubt, FAINTEST, indentation, spacing};
use crate::align::{Change, absorb_accidents};

const ROUNDS: usize = 4;
/// Characters beside a changed place that are open to the vote too.
const REACH: usize = 1;

pub struct Wording {
    /// Ink of the label, and what it should be.
    pub ink: Range<usize>,
    pub proposed: Vec<char>,
    /// The same in bytes.
    pub span: Range<usize>,
    pub alternative: String,
    pub weight: f64,
}

impl Wording {
    pub fn as_read(panel: &Panel, edit: &Edit) -> Self {
        let witness = &panel.witnesses[edit.source];
        let (span, alternative) = splice(panel.judged, witness, &edit.change);
        let proposed = witness.text.ink[edit.change.right.clone()].to_vec();
        Self { ink: edit.change.left.clone(), proposed, span, alternative, weight: edit.weight }
    }
}

pub fn reword(
    panel: &Panel,
    scales: &mut Scales,
    predictions: &[Option<&str>],
    ballots: &[&Ballot],
    edits: &[Edit],
) -> Vec<Wording> {
    if edits.is_empty() {
        return Vec::new();
    }
    let label = panel.judged;
    let settled = settle(panel, predictions, ballots, edits::made(panel, edits));
    let settled = Text::new(&settled, &panel.trust.comparison);
    let wording = |change: Change| {
        let weight = scales.weigh(&settled, &change).map_or(FAINTEST, |weighed| weighed.weight);
        let Change { left, right } = change;
        let with_gaps = |text: &Text, ink: &Range<usize>| text.gap_bytes(ink.start).start..text.gap_bytes(ink.end).end;
        let (span, alternative) =
            narrowed(label.source, with_gaps(label, &left), &settled.source[with_gaps(&settled, &right)]);
        Wording { ink: left, proposed: settled.ink[right].to_vec(), span, alternative, weight }
    };
    let mut wordings: Vec<Wording> = differences(label, &settled).into_iter().map(wording).collect();
    // An edit hands its weight to the likeliest wording at its place, and not to what merely came along with it.
    for edit in edits {
        let span = &edit.change.left;
        let from = wordings.partition_point(|wording| wording.ink.end + REACH < span.start);
        let near = wordings[from..].iter_mut().take_while(|wording| wording.ink.start <= span.end + REACH);
        if let Some(heir) = near.max_by(|one, other| one.weight.total_cmp(&other.weight)) {
            heir.weight = heir.weight.max(edit.weight);
        }
    }
    wordings.retain(|wording| wording.weight > FAINTEST);
    wordings
}

fn settle(first: &Panel, predictions: &[Option<&str>], ballots: &[&Ballot], mut text: String) -> String {
    let trust = first.trust;
    for _ in 0..=ROUNDS {
        let draft = Text::new(&text, &trust.comparison);
        let panel = Panel::new(trust, &draft, ballots);
        let open: Vec<Range<usize>> =
            differences(first.judged, &draft).into_iter().map(|change| change.right).collect();
        let is_open = |ink: &Range<usize>, reach: usize| {
            open.get(open.partition_point(|place| place.end + reach < ink.start))
                .is_some_and(|place| place.start <= ink.end + reach)
        };
        let mut won =
            edits::find(&panel, &mut Scales::new(&panel, predictions, Standing::Draft), |ink| is_open(ink, REACH));
        won.retain(|edit| edit.weight > 0.0);
        let mended = |doubts: Vec<Doubt>| {
            let won =
                doubts.into_iter().filter(|doubt| doubt.weight > 0.0 && is_open(&draft.ink_within(&doubt.span), 0));
            Some(apply(&text, won.map(|doubt| (doubt.span, doubt.alternative)))).filter(|mended| *mended != text)
        };
        let layout = || {
            mended(spacing::find(&panel, Standing::Draft, |at| is_open(&(at..at), 0)))
                .or_else(|| mended(indentation::find(&panel, Standing::Draft)))
        };
        match if won.is_empty() { layout() } else { Some(edits::made(&panel, &won)) } {
            Some(next) => text = next,
            None => break,
        }
    }
    text
}

/// As a person would point them out: one for a word, however many of its letters happen to stay.
fn differences(label: &Text, draft: &Text) -> Vec<Change> {
    let mut joined: Vec<Change> = Vec::new();
    for change in absorb_accidents(Witness::new(0, label, draft).changes, size) {
        match joined.last_mut() {
            Some(last)
                if label
                    .spelling(last.left.end..change.left.start)
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric())
                    && label.gaps[last.left.end..=change.left.start].iter().all(|&gap| gap == Gap::Tight) =>
            {
                (last.left.end, last.right.end) = (change.left.end, change.right.end);
            }
            _ => joined.push(change),
        }
    }
    joined
}
