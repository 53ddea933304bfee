//! Spaces and line breaks between characters that the runs read alike.

use super::counts::{Counts, smoothed};
use super::panel::{Panel, Standing};
use super::splice::indent_read;
use super::text::{Class, Gap, Text};
use super::witness::Witness;
use super::{Doubt, DoubtKind, FAINTEST};

/// Log odds that a label has the wrong gap at a given place, before anything is read.
const LABEL_SLIP: f64 = -8.0;
/// A wide gap in the image looks like a space to every run, so they agree by accident more than they do on ink.
const INDEPENDENCE: f64 = 0.6;
const CONVENTION_SHARE: f64 = 0.7;

/// The characters on either side of a gap: signs as they are, the rest by class.
type Setting = Option<[char; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    /// None counts every setting.
    setting: Setting,
    shown: Gap,
    read: Gap,
}

pub fn observe(judged: &Text, witness: &Witness) -> Counts<Event> {
    let event = |at| Some(Event { setting: setting(judged, at), shown: judged.gaps[at], read: witness.gap_at(at)? });
    let mut counts: Counts<Event> = (1..judged.len()).filter_map(event).collect();
    for (event, count) in counts.iter().collect::<Vec<_>>() {
        counts.add(Event { setting: None, ..event }, count);
    }
    counts
}

/// The share of gaps that a run reads as they are.
pub fn accuracy(counts: &Counts<Event>) -> f64 {
    let count = |shown, read| counts.get(Event { setting: None, shown, read });
    let all = Gap::ALL.iter().flat_map(|&shown| Gap::ALL.map(|read| count(shown, read))).sum();
    smoothed(Gap::ALL.iter().map(|&gap| count(gap, gap)).sum(), all, 0.9, 10.0)
}

/// Looks at the gaps before the ink that is `open`.
pub fn find(panel: &Panel, standing: Standing, open: impl Fn(usize) -> bool) -> Vec<Doubt> {
    let judged = panel.judged;
    let mut doubts = Vec::new();
    for at in 1..judged.len() {
        let written = judged.gaps[at];
        let differs = |witness: &Witness| witness.gap_at(at).is_some_and(|read| read != written);
        if !open(at) || !panel.witnesses.iter().any(differs) || !judged.gap(at).trim().is_empty() {
            continue;
        }
        let readers = |gap: Gap| panel.witnesses.iter().filter(move |witness| witness.gap_at(at) == Some(gap));
        let rivals = Gap::ALL.into_iter().filter(|&gap| gap != written && readers(gap).next().is_some());
        let weighed = rivals.map(|gap| (weigh(panel, at, gap, standing), gap));
        let Some((weight, gap)) = weighed.max_by(|one, other| one.0.total_cmp(&other.0)) else { continue };
        if weight > FAINTEST {
            let read = |witness: &Witness| indent_read(judged, witness, witness.partners[at]?);
            let own = || judged.indent(at).to_owned();
            let indent = &if written.breaks_line() || !gap.breaks_line() {
                own()
            } else {
                readers(gap).find_map(read).unwrap_or_else(own)
            };
            let alternative = match gap {
                Gap::Tight => String::new(),
                Gap::Space => " ".into(),
                Gap::LineBreak => [judged.line_end(), indent].concat(),
                Gap::BlankLine => [judged.line_end(), judged.line_end(), indent].concat(),
            };
            let voters = readers(gap).map(|witness| witness.run).collect();
            doubts.push(Doubt::new(DoubtKind::Text, judged.gap_bytes(at), alternative, weight).backed(voters, panel));
        }
    }
    doubts
}

fn weigh(panel: &Panel, at: usize, proposed: Gap, standing: Standing) -> f64 {
    let (setting, written) = (setting(panel.judged, at), panel.judged.gaps[at]);
    let (mut evidence, mut usage) = (0.0, [0.0; 2]);
    for (witness, voice) in panel.witnesses.iter().zip(&panel.voices) {
        let counts = &panel.trust.habits(witness.run).gaps;
        let chances =
            |setting, shown| Gap::ALL.iter().map(|&read| counts.get(Event { setting, shown, read })).sum::<f64>();
        usage = [usage[0] + chances(setting, written), usage[1] + chances(setting, proposed)];
        let Some(read) = witness.gap_at(at) else { continue };
        let likelihood = |shown: Gap| {
            let narrow = |prior, setting| {
                let own = f64::from(shown == written);
                let count = (counts.get(Event { setting, shown, read }) - own).max(0.0);
                smoothed(count, (chances(setting, shown) - own).max(count), prior, 5.0)
            };
            [None, setting].into_iter().fold(assumed(shown, read), narrow).max(1e-3)
        };
        evidence += voice * (likelihood(proposed) / likelihood(written)).ln();
    }
    let [written_usage, proposed_usage] = usage.map(|count| count / panel.witnesses.len() as f64);
    let convention = ((proposed_usage + 1.0) / written_usage.max(1.0)).ln();
    match standing {
        Standing::Draft => evidence + convention,
        Standing::Label if evidence <= 0.0 => f64::NEG_INFINITY,
        Standing::Label => LABEL_SLIP + INDEPENDENCE * evidence + CONVENTION_SHARE * convention,
    }
}

/// What is expected of a run that nothing is known about. Many leave out blank lines.
fn assumed(shown: Gap, read: Gap) -> f64 {
    match (shown, read) {
        (Gap::BlankLine, Gap::BlankLine | Gap::LineBreak) => 0.48,
        _ if shown == read => 0.94,
        _ => 0.02,
    }
}

fn setting(text: &Text, at: usize) -> Setting {
    Some([text.ink[at - 1], text.ink[at]].map(|c| match Class::of(c) {
        Class::Letter => 'a',
        Class::Digit => '0',
        Class::Ideograph => '字',
        Class::Sign | Class::Other => c,
    }))
}
