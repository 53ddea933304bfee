//! Learns where labels leave text out on purpose, such as an editor's tabs, line numbers, sidebars and page headers.

use super::counts::Counts;
use super::text::Text;
use super::voters::Voters;
use crate::align::Change;

/// If this fraction of the labels leave out text at some place, an omission there is as likely intended as a mistake.
const CONVENTION_THRESHOLD: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Top,
    Bottom,
    BetweenLines,
    BesideLine,
}

impl Place {
    /// The kind of place at which a run read more than the base has. None for a slip, or for the middle of a line.
    pub fn of(base: &Text, read: &Text, Change { left, right }: &Change) -> Option<Self> {
        let is_number =
            !right.is_empty() && left.is_empty() && read.chars[right.clone()].iter().all(char::is_ascii_digit);
        if right.len() < 2 * left.len() + 2 && !is_number {
            None
        } else if left.start == 0 {
            Some(Self::Top)
        } else if left.end == base.len() {
            Some(Self::Bottom)
        } else if read.starts_line(right.start) && read.starts_line(right.end) {
            Some(Self::BetweenLines)
        } else {
            (left.start..=left.end).any(|at| base.starts_line(at)).then_some(Self::BesideLine)
        }
    }
}

/// For each kind of place, the number of samples in which most runs read more there than the label has.
#[derive(Debug, Default)]
pub struct Omissions {
    places: Counts<Place>,
    samples: usize,
}

impl Omissions {
    pub fn observe(voters: &Voters) -> Self {
        let mut readers = Counts::default();
        for aligned in &voters.runs {
            let places: Counts<Place> =
                aligned.changes.iter().filter_map(|change| Place::of(voters.base, aligned.text, change)).collect();
            places.iter().for_each(|(place, _)| readers.add(place, 1));
        }
        let agreed = readers.iter().filter(|&(_, count)| count * 3 > voters.runs.len() * 2);
        Self { places: agreed.map(|(place, _)| place).collect(), samples: usize::from(!voters.runs.is_empty()) }
    }

    pub fn add_all(&mut self, other: &Self) {
        self.places.add_all(&other.places);
        self.samples += other.samples;
    }

    /// The highest weight for a doubt that adds text at this place. Even if the text is surely in the image, what many
    /// labels leave out is left out by convention.
    pub fn ceiling(&self, place: Place) -> f64 {
        let fraction = self.places.others(place) / (self.samples as f64 + 10.0);
        5.0 * (CONVENTION_THRESHOLD / fraction).ln()
    }
}
