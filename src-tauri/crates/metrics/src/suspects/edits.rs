//! Where the runs read other ink: every difference is proposed, and weighed against all of them.

use std::cmp::Reverse;
use std::ops::Range;

use super::FAINTEST;
use super::language::Context;
use super::misreading::{Channel, is_passage, passage_information, support};
use super::panel::{Panel, Standing};
use super::text::information;
use super::witness::{Witness, size};
use crate::align::{self, Change};

/// Characters on either side that are compared along with an edit, as each run may place it a little differently.
const MARGIN: usize = 1;
/// A run that needs a wider stretch than this to find its place again has nothing to say on a slip.
const WIDEST_WINDOW: usize = 20;

pub struct Edit {
    /// The witness whose reading is proposed.
    pub source: usize,
    pub change: Change,
    /// Log odds that the edit is right.
    pub weight: f64,
}

/// The edits worth a look, in order and apart from each other.
pub fn find(panel: &Panel, language: &Context, standing: Standing) -> Vec<Edit> {
    let channel = |witness: &Witness| Channel::new(&panel.trust.habits(witness.run).ink, panel.judged, witness);
    let mut channels: Vec<Channel> = panel.witnesses.iter().map(channel).collect();
    let floor = if standing == Standing::Label { FAINTEST } else { -4.0 };
    let mut edits = Vec::new();
    for (source, change) in proposals(panel) {
        let written = &panel.judged.ink[change.left.clone()];
        let proposed = &panel.witnesses[source].text.ink[change.right.clone()];
        let evidence = evidence(panel, &mut channels, &change, proposed);
        if standing == Standing::Label && evidence <= 0.0 {
            continue;
        }
        let fluency = if is_passage(&change) { 0.0 } else { language.favours(&change.left, proposed) };
        let content = if is_passage(&change) { passage_information } else { information };
        let weight = match standing {
            Standing::Draft => evidence + 1.0 * fluency + content(written) - content(proposed),
            Standing::Label => {
                let is_swap = written.len() == 2 && written.iter().eq(proposed.iter().rev());
                let slip =
                    -8.0 - if is_swap { 2.5 } else { content(proposed) } + if is_passage(&change) { 0.0 } else { 0.0 };
                slip + 0.7 * fluency + panel.trust.kinship.discount(0.8 * evidence, written, proposed)
            }
        };
        if weight > floor {
            edits.push(Edit { source, change, weight });
        }
    }
    best_apart(edits)
}

/// The runs that read `proposed` in place of `span`. They may slip within a long passage.
pub fn voters(panel: &Panel, span: &Range<usize>, proposed: &[char]) -> Vec<usize> {
    let enough = if span.len().max(proposed.len()) > 3 { 0.6 } else { 1.0 };
    let agrees = |witness: &&Witness| {
        let (written, edited, read) = versions(panel, witness, span, proposed);
        support(written, &edited, read) >= enough
    };
    panel.witnesses.iter().filter(agrees).map(|witness| witness.run).collect()
}

fn evidence(panel: &Panel, channels: &mut [Channel], change: &Change, proposed: &[char]) -> f64 {
    let mut total = 0.0;
    for ((witness, channel), voice) in panel.witnesses.iter().zip(channels).zip(&panel.voices) {
        let (written, edited, read) = versions(panel, witness, &change.left, proposed);
        if is_passage(change) {
            total += voice
                * channel.favours_passage([written, &edited, read], &panel.judged.ink[change.left.clone()], proposed);
        } else if written.len().max(read.len()) <= WIDEST_WINDOW {
            let favours = channel.favours(written, &edited, read);
            total += voice * favours * if favours < 0.0 { 1.0 } else { 1.0 };
        }
    }
    total
}

/// The stretch around an edit: as it is written, as it would be, and as the witness read it.
fn versions<'a>(
    panel: &'a Panel,
    witness: &'a Witness,
    span: &Range<usize>,
    proposed: &[char],
) -> (&'a [char], Vec<char>, &'a [char]) {
    let (window, ink) = (witness.around(span, MARGIN), &panel.judged.ink);
    let edited = [&ink[window.left.start..span.start], proposed, &ink[span.end..window.left.end]].concat();
    (&ink[window.left], edited, &witness.text.ink[window.right])
}

/// Each distinct difference once, with a witness that has it.
fn proposals(panel: &Panel) -> Vec<(usize, Change)> {
    let mut all: Vec<(usize, Change)> = Vec::new();
    for (source, witness) in panel.witnesses.iter().enumerate() {
        all.extend(variants(&witness.changes).into_iter().map(|change| (source, change)));
    }
    let key = |(source, change): &(usize, Change)| {
        (change.left.start, change.left.end, &panel.witnesses[*source].text.ink[change.right.clone()])
    };
    all.sort_by_key(key);
    all.dedup_by(|one, other| key(one) == key(other) && one.0 == other.0);

    let mut backed = Vec::new();
    for same in all.chunk_by(|one, other| key(one) == key(other)) {
        let span = &same[0].1.left;
        let (mut backing, mut opposition) = (0.0, 0.0);
        for (index, (witness, voice)) in panel.witnesses.iter().zip(&panel.voices).enumerate() {
            let next = witness.changes.partition_point(|change| change.left.end < span.start);
            if same.iter().any(|(source, _)| *source == index) {
                backing += voice;
            } else if witness.changes.get(next).is_none_or(|change| change.left.start > span.end) {
                opposition += voice;
            }
        }
        if opposition <= 2.0 * backing + 0.5 {
            backed.push((Reverse(((backing - opposition) * 100.0) as i64), same[0].clone()));
        }
    }
    // Runs that read nonsense would otherwise set how long this takes.
    backed.sort_by_key(|(lead, _)| *lead);
    backed.into_iter().take(200 + panel.judged.len() / 4).map(|(_, proposal)| proposal).collect()
}

/// A witness's changes, and the same joined and taken apart: it may have a slip of its own beside the label's.
fn variants(changes: &[Change]) -> Vec<Change> {
    let mut found = changes.to_vec();
    found.extend(align::absorb_accidents(changes.to_vec(), size).into_iter().filter(is_passage));
    for pair in changes.windows(2).filter(|pair| pair[1].left.start - pair[0].left.end <= 2) {
        found
            .push(Change { left: pair[0].left.start..pair[1].left.end, right: pair[0].right.start..pair[1].right.end });
    }
    for Change { left, right } in changes.iter().filter(|change| (2..=3).contains(&size(change))) {
        let (ours, theirs) = (left.len().min(1), right.len().min(1));
        let mut lengths = vec![(ours, theirs)];
        lengths.extend((left.len() != right.len()).then(|| if left.len() > right.len() { (1, 0) } else { (0, 1) }));
        for (ours, theirs) in lengths {
            found.push(Change { left: left.start..left.start + ours, right: right.start..right.start + theirs });
            found.push(Change { left: left.end - ours..left.end, right: right.end - theirs..right.end });
        }
    }
    found
}

/// Edits that touch are rival accounts of one place, so only the likeliest stays.
fn best_apart(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    let mut kept: Vec<Edit> = Vec::new();
    for edit in edits {
        let next = kept.partition_point(|other| other.change.left.end + MARGIN < edit.change.left.start);
        if kept.get(next).is_none_or(|other| other.change.left.start > edit.change.left.end + MARGIN) {
            kept.insert(next, edit);
        }
    }
    kept
}
