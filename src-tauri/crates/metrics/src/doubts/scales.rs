//! Weighs one edit of the ink: what the runs read there, how usual the result is, and how often labels slip.

use std::ops::Range;

use super::language::Context;
use super::misreading::{Channel, passage_information, support};
use super::panel::{Panel, Standing};
use super::surplus::Place;
use super::text::{Text, distance, information};
use super::witness::{Witness, is_passage};
use crate::align::Change;

/// Characters on either side that are compared along with an edit, as each run may place it a little differently.
pub const MARGIN: usize = 1;
/// A run that needs a wider stretch than this to find its place again has nothing to say on a slip.
const WIDEST_WINDOW: usize = 20;

/// Log odds that a label is wrong at a given character, before anything is read.
const LABEL_SLIP: f64 = -8.0;
/// The character model is small, and surer of itself than it should be.
const FLUENCY_SHARE: f64 = 0.7;
/// Even unrelated runs find the same places hard.
const INDEPENDENCE: f64 = 0.8;

pub struct Scales<'a> {
    panel: &'a Panel<'a>,
    standing: Standing,
    language: Context<'a>,
    channels: Vec<Channel<'a>>,
}

pub struct Weighed {
    /// Log odds that the edit is right.
    pub weight: f64,
    /// How much of what the runs read it explains. Unlike the weight, this keeps growing with its length.
    pub merit: f64,
}

impl<'a> Scales<'a> {
    pub fn new(panel: &'a Panel<'a>, predictions: &[Option<&str>], standing: Standing) -> Self {
        let channel = |witness: &Witness| Channel::new(&panel.trust.habits(witness.run).ink, panel.judged, witness);
        let language = panel.trust.language.with(predictions, &panel.judged.ink);
        Self { panel, standing, language, channels: panel.witnesses.iter().map(channel).collect() }
    }

    /// The change leads from the judged text to `source`. None if a label is not even disputed there.
    pub fn weigh(&mut self, source: &Text, change: &Change) -> Option<Weighed> {
        let Panel { trust, judged, .. } = self.panel;
        let (written, proposed) = (&judged.ink[change.left.clone()], &source.ink[change.right.clone()]);
        let (evidence, explained) = self.evidence(change, proposed);
        if self.standing == Standing::Label && evidence <= 0.0 {
            return None;
        }
        let fluency = if is_passage(change) { 0.0 } else { self.language.favours(&change.left, proposed) };
        let content = if is_passage(change) { passage_information } else { information };
        let weight = match self.standing {
            Standing::Draft => evidence + fluency + content(written) - content(proposed),
            Standing::Label => {
                // Two characters that changed places leave nothing to guess.
                let is_swap = written.len() == 2 && written.iter().eq(proposed.iter().rev());
                let prior = LABEL_SLIP - if is_swap { 0.0 } else { content(proposed) };
                let weight = prior
                    + FLUENCY_SHARE * fluency
                    + trust.kinship.discount(INDEPENDENCE * evidence, written, proposed);
                Place::of(judged, source, change).map_or(weight, |place| weight.min(trust.surplus.ceiling(place)))
            }
        };
        Some(Weighed { weight, merit: explained + fluency + information(written) - information(proposed) })
    }

    /// The log likelihood ratio summed over the voices, and the same with a passage counted character by character.
    fn evidence(&mut self, change: &Change, proposed: &[char]) -> (f64, f64) {
        let (panel, mut evidence, mut explained) = (self.panel, 0.0, 0.0);
        let out = &panel.judged.ink[change.left.clone()];
        let edits = if is_passage(change) { distance(out, proposed) } else { 0 };
        for ((witness, channel), voice) in panel.witnesses.iter().zip(&mut self.channels).zip(&panel.voices) {
            let (written, edited, read) = versions(panel, witness, &change.left, proposed);
            if is_passage(change) {
                let support = support(written, &edited, read, edits);
                evidence += voice * channel.favours_passage(support, out, proposed);
                explained += voice * support * edits as f64 * channel.cost_of_a_slip();
            } else if written.len().max(read.len()) <= WIDEST_WINDOW {
                let favours = voice * channel.favours(written, &edited, read);
                (evidence, explained) = (evidence + favours, explained + favours);
            }
        }
        (evidence, explained)
    }
}

/// The runs that read `proposed` in place of `span`. They may slip within a long passage.
pub fn voters(panel: &Panel, span: &Range<usize>, proposed: &[char]) -> Vec<usize> {
    let enough = if span.len().max(proposed.len()) > 3 { 0.6 } else { 1.0 };
    let edits = distance(&panel.judged.ink[span.clone()], proposed);
    let agrees = |witness: &&Witness| {
        let (written, edited, read) = versions(panel, witness, span, proposed);
        support(written, &edited, read, edits) >= enough
    };
    panel.witnesses.iter().filter(agrees).map(|witness| witness.run).collect()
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
