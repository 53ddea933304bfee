//! Text that runs read and labels leave out on purpose: tabs, line numbers, sidebars, page headers.

use super::counts::Counts;
use super::panel::Panel;
use super::text::Text;
use crate::align::Change;

/// Text that this share of the labels leave out is as likely left out on purpose as by mistake.
const AS_LIKELY_MEANT: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Top,
    Bottom,
    BetweenLines,
    BesideLine,
}

impl Place {
    /// Where a witness read more than the judged text has, unless it is a slip or in the middle of a line.
    pub fn of(judged: &Text, read: &Text, Change { left, right }: &Change) -> Option<Self> {
        let is_number =
            !right.is_empty() && left.is_empty() && read.ink[right.clone()].iter().all(char::is_ascii_digit);
        if right.len() < 2 * left.len() + 2 && !is_number {
            None
        } else if left.start == 0 {
            Some(Self::Top)
        } else if left.end == judged.len() {
            Some(Self::Bottom)
        } else if read.starts_line(right.start) && read.starts_line(right.end) {
            Some(Self::BetweenLines)
        } else {
            (left.start..=left.end).any(|at| judged.starts_line(at)).then_some(Self::BesideLine)
        }
    }
}

/// In how many samples most runs read more than the label, by place.
#[derive(Debug, Default)]
pub struct Surplus {
    places: Counts<Place>,
    samples: usize,
}

impl Surplus {
    pub fn observe(panel: &Panel) -> Self {
        let mut readers = Counts::default();
        for witness in &panel.witnesses {
            let places: Counts<Place> =
                witness.changes.iter().filter_map(|change| Place::of(panel.judged, witness.text, change)).collect();
            places.iter().for_each(|(place, _)| readers.add(place, 1));
        }
        let agreed = readers.iter().filter(|&(_, count)| count * 3 > panel.witnesses.len() * 2);
        Self { places: agreed.map(|(place, _)| place).collect(), samples: usize::from(!panel.witnesses.is_empty()) }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.places.absorb(&other.places);
        self.samples += other.samples;
    }

    /// The most that a doubt can weigh which adds text at this place. However sure it is that the text is in the
    /// image, what many labels leave out is left out by convention.
    pub fn ceiling(&self, place: Place) -> f64 {
        let share = self.places.others(place) / (self.samples as f64 + 10.0);
        5.0 * (AS_LIKELY_MEANT / share).ln()
    }
}
