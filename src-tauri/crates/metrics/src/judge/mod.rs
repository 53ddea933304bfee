//! The built-in judge: marks a prediction from its alignment with the label.
//!
//! A prediction is freed of its `framing` and reduced to its `ink`, whose lines `order` puts back in the label's
//! order. What then differs is the evidence on `content`, and the white space around what agrees is the evidence on
//! `layout`. The `rubric` turns evidence into marks and findings, and `reason` into words. All of it is in whole
//! numbers, so every platform gives the same verdict.

mod caps;
mod content;
mod framing;
mod grams;
mod ink;
mod layout;
mod order;
mod reason;
mod rubric;

use serde::{Deserialize, Serialize};

pub use self::caps::Cap;
use self::content::Content;
use self::framing::Framing;
use self::ink::Ink;
use self::layout::Layout;

/// What the judge can mark. A scheme says which of its dimensions takes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Coverage,
    Symbols,
    Indentation,
    Structure,
    Order,
    Noise,
}

/// What the judge can notice. A scheme says which of its tags each one raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    MuchMissing,
    SymbolMisread,
    WordMisread,
    NumberMisread,
    LinesOrIndentation,
    StructureLost,
    OutOfOrder,
    StrayText,
    Explanation,
    Wrapper,
    Invention,
    Repetition,
    CutShort,
    NearlyEmpty,
    Refusal,
    LinesChanged,
    CommentsChanged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    marks: [u8; 6],
    pub findings: Vec<Finding>,
    /// The rubric's caps that the texts call for, whoever marks them.
    pub caps: Vec<Cap>,
    pub reason_en: String,
    pub reason_zh: String,
}

impl Assessment {
    /// From 0 to 10.
    pub fn mark(&self, aspect: Aspect) -> u8 {
        self.marks[aspect as usize]
    }
}

/// Everything that was noticed about one prediction.
struct Evidence {
    framing: Framing,
    moved_lines: usize,
    content: Content,
    layout: Layout,
}

/// Marks a prediction against its label. The findings come in the order in which [`Finding`] lists them.
pub fn assess(label: &str, prediction: &str) -> Assessment {
    let [label, prediction] =
        [label, prediction].map(|text| crate::canonical::composed(text).replace("\r\n", "\n").replace('\r', "\n"));
    let label_ink = Ink::of(&label);
    let (framing, transcription) = framing::strip(&label, &label_ink, &prediction);
    let reading = order::restore(&label_ink, Ink::of(&transcription));
    let evidence = Evidence {
        framing,
        moved_lines: reading.moved_lines,
        content: Content::compare(&label_ink, &reading),
        layout: Layout::compare(&label_ink, &reading),
    };
    let (reason_en, reason_zh) = reason::explain(&evidence);
    Assessment { marks: evidence.marks(), findings: evidence.findings(), caps: evidence.caps(), reason_en, reason_zh }
}
