//! Puts errors into good labels on purpose, to train or measure a model that checks labels.

mod formula;
mod layout;
mod table;
mod text;

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::render::{Class, ContentKind, Element, Label, Rendering};

/// How often a damage is tried. It may fall where it changes nothing, or break the markup when it should not.
const ATTEMPTS: usize = 8;

/// A kind of error. Each is named as the `document` scheme's tag for it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Damage {
    RegionDropped,
    RegionShifted,
    RegionsOverlap,
    RegionsMerged,
    RegionSplit,
    WrongReadingOrder,
    WrongClass,
    CharactersMisread,
    TextOmitted,
    WrongRowOrColumn,
    WrongSpan,
    WrongCellText,
    BrokenMarkup,
    FormulaStructureLost,
    WrongFormulaSymbol,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Damaged {
    pub damage: Damage,
    pub label: Label,
    pub rendering: Rendering,
    /// What is wrong, as a checker should say it.
    pub reason: String,
}

/// What a label's content or blocks became, and what is then wrong.
type Change<T> = Option<(T, String)>;

impl Damage {
    pub fn of(element: Element) -> &'static [Self] {
        use Damage::*;
        match element {
            Element::Layout => &[
                RegionDropped,
                RegionShifted,
                RegionsOverlap,
                RegionsMerged,
                RegionSplit,
                WrongReadingOrder,
                WrongClass,
            ],
            Element::Text => &[CharactersMisread, TextOmitted, WrongClass],
            Element::Table => &[WrongRowOrColumn, WrongSpan, WrongCellText],
            Element::Formula => &[BrokenMarkup, FormulaStructureLost, WrongFormulaSymbol, WrongClass],
        }
    }

    /// Damages a label. The result always looks different from `clean`, the label's own rendering. A wrong class is
    /// taken from `classes`. None if the label has nothing that this damage could change.
    pub fn apply(self, label: &Label, clean: &Rendering, classes: &[Class], rng: &mut ChaCha8Rng) -> Option<Damaged> {
        (0..ATTEMPTS).find_map(|_| {
            let (label, reason) = self.attempt(label, classes, rng)?;
            let rendering = label.draw().ok()?;
            let shows_this_alone = rendering.image != clean.image
                && rendering.is_broken == (self == Self::BrokenMarkup || clean.is_broken)
                && rendering.missing.is_subset(&clean.missing);
            shows_this_alone.then_some(Damaged { damage: self, label, rendering, reason })
        })
    }

    fn attempt(self, label: &Label, classes: &[Class], rng: &mut ChaCha8Rng) -> Change<Label> {
        if !Self::of(label.element()).contains(&self) {
            return None;
        }
        let (class, markup, aspect) = match label {
            Label::Layout { page, blocks } => {
                let (blocks, reason) = layout::change(self, *page, blocks, classes, rng)?;
                return Some((Label::Layout { page: *page, blocks }, reason));
            }
            Label::Content { class, markup, aspect } => (class.clone(), markup, *aspect),
        };
        let (markup, reason) = match self {
            Self::CharactersMisread => text::misread(markup, rng),
            Self::TextOmitted => text::omitted(markup, rng),
            Self::WrongRowOrColumn => table::wrong_row_or_column(markup, rng),
            Self::WrongSpan => table::wrong_span(markup, rng),
            Self::WrongCellText => table::wrong_cell_text(markup, rng),
            Self::BrokenMarkup => formula::broken(markup, rng),
            Self::FormulaStructureLost => formula::structure_lost(markup, rng),
            Self::WrongFormulaSymbol => formula::wrong_symbol(markup, rng),
            _ => {
                let kinds = [ContentKind::Prose, ContentKind::Heading, ContentKind::Code, ContentKind::Formula];
                let (class, reason) = mistaken(&class, &kinds, classes, rng)?;
                return Some((Label::Content { class, markup: markup.clone(), aspect }, format!("It is {reason}.")));
            }
        }?;
        Some((Label::Content { class, markup, aspect }, reason))
    }
}

/// Picks a wrong class that is drawn differently, since a picture cannot tell a caption from a footnote.
fn mistaken(right: &Class, kinds: &[ContentKind], classes: &[Class], rng: &mut ChaCha8Rng) -> Change<Class> {
    let first_of = |kind: &ContentKind| classes.iter().find(|class| class.kind == *kind);
    let others: Vec<&Class> =
        kinds.iter().filter_map(first_of).filter(|it| it.kind != right.kind && it.id != right.id).collect();
    let wrong = *others.choose(rng)?;
    Some((wrong.clone(), format!("labelled {}, but should be {}", wrong.name, right.name)))
}

/// Quotes a text on one line, cut short if it is long.
fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let end = if line.chars().count() > LONGEST { "…" } else { "" };
    format!("“{}{end}”", line.chars().take(LONGEST).collect::<String>())
}

fn spliced(text: &str, range: std::ops::Range<usize>, with: &str) -> String {
    [&text[..range.start], with, &text[range.end..]].concat()
}
