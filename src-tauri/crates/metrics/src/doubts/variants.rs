//! Finds a letter, dash or quote in one form where the set's other labels, between such characters, have another.

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::counts::{Counts, Map};
use super::text::Class;
use super::{Doubt, DoubtKind};

/// How often a person types another form than the set's usual one.
const SLIP_RATE: f64 = 0.01;
/// The fraction of the other labels' forms that one must make up to be the usual one.
const USUAL_FRACTION: f64 = 0.8;
/// However usual the other form is, the image may well show this one.
const MOST_WEIGHT: f64 = 1.0;

/// What stands beside a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Neighbour {
    LineEnd,
    Space,
    Letter,
    Digit,
    Ideograph,
    Sign,
}

impl Neighbour {
    fn of(character: Option<char>) -> Self {
        match character {
            None | Some('\n' | '\r') => Self::LineEnd,
            Some(c) if c.is_whitespace() => Self::Space,
            Some(c) if Class::of(c) == Class::Ideograph => Self::Ideograph,
            Some(c) if c.is_alphabetic() => Self::Letter,
            Some(c) if c.is_numeric() => Self::Digit,
            Some(_) => Self::Sign,
        }
    }
}

/// A character with its two neighbours.
type Use = (char, [Neighbour; 2]);

/// How the labels use the characters that have several forms.
#[derive(Debug, Default)]
pub struct Variants {
    uses: Counts<Use>,
    /// By plain form, the forms that the labels have.
    forms: Map<char, Vec<char>>,
}

impl Variants {
    pub fn learn(labels: &[&str]) -> Self {
        let uses: Counts<Use> = labels.iter().flat_map(|label| uses(label)).map(|(_, used)| used).collect();
        let mut characters = Vec::from_iter(uses.iter().map(|((character, _), _)| character));
        characters.sort_unstable();
        characters.dedup();
        let mut forms: Map<char, Vec<char>> = Map::default();
        for character in characters {
            forms.entry(plain_form(character)).or_default().push(character);
        }
        Self { uses, forms }
    }

    pub fn find(&self, label: &str) -> Vec<Doubt> {
        let candidates = Vec::from_iter(uses(label).filter_map(|(at, used)| {
            let forms = self.forms.get(&plain_form(used.0))?;
            forms.iter().any(|&form| form != used.0).then_some((at, used, forms))
        }));
        let own: Counts<Use> = candidates.iter().map(|&(_, used, _)| used).collect();
        let finding = |&(at, (written, neighbours), forms): &(usize, Use, &Vec<char>)| {
            let elsewhere = |form: char| (self.uses.get((form, neighbours)) - own.get((form, neighbours))).max(0.0);
            let all: f64 = forms.iter().map(|&form| elsewhere(form)).sum();
            let usual = *forms.iter().find(|&&form| form != written && elsewhere(form) > USUAL_FRACTION * all)?;
            // A form that one label uses throughout is more likely how its image is printed.
            let rivals = elsewhere(written) + own.get((written, neighbours)) / 2.0;
            let weight = (SLIP_RATE * elsewhere(usual) / rivals).ln().min(MOST_WEIGHT);
            Some(Doubt::new(DoubtKind::Variant, at..at + written.len_utf8(), usual.into(), weight))
        };
        candidates.iter().filter_map(finding).collect()
    }
}

/// The visible characters of a label that can have other forms, each with its byte offset.
fn uses(label: &str) -> impl Iterator<Item = (usize, Use)> {
    let can_vary = |&(_, c): &(usize, char)| !c.is_whitespace() && !c.is_numeric() && Class::of(c) != Class::Ideograph;
    label.char_indices().filter(can_vary).map(|(at, character)| {
        let beside = [label[..at].chars().next_back(), label[at + character.len_utf8()..].chars().next()];
        (at, (character, beside.map(Neighbour::of)))
    })
}

/// The character that stands for all forms of this one: `-` for a dash, `s` for `ſ`, `,` for `，`.
fn plain_form(character: char) -> char {
    match character {
        _ if character.is_ascii() => character,
        '‘' | '’' | '‚' | '‛' | 'ʼ' => '\'',
        '“' | '”' | '„' | '‟' => '"',
        _ => match character.general_category() {
            GeneralCategory::DashPunctuation => '-',
            // Raised letters and symbols mean something else than their plain forms.
            GeneralCategory::ModifierLetter | GeneralCategory::OtherLetter | GeneralCategory::MathSymbol => character,
            _ => String::from_iter([character].into_iter().nfkc()).parse().unwrap_or(character),
        },
    }
}
