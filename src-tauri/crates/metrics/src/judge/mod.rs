//! The built-in judge: rules that mark a prediction from its alignment with the label.
//!
//! `framing` strips what the model said around its transcription, `visible` reduces both texts to their visible
//! characters, and `order` puts the prediction's lines back in the label's order. `content` then counts what differs,
//! and `layout` compares the white space around what agrees. From that evidence `rubric` makes the marks and findings,
//! `caps` the limits on any judge's marks, and `reason` the explanation. All arithmetic is in integers, so every
//! platform gives the same verdict.

mod caps;
mod content;
mod framing;
mod layout;
mod ngrams;
mod order;
mod reason;
mod rubric;
mod visible;

use serde::{Deserialize, Serialize};

pub use self::caps::Cap;
use self::content::Content;
use self::framing::Framing;
pub(crate) use self::framing::is_refusal;
use self::layout::Layout;
use self::visible::VisibleChars;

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
    /// The lowest of the others, for a scheme with one dimension.
    Overall,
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

/// The built-in judge's verdict on one prediction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assessment {
    marks: [u8; 6],
    pub findings: Vec<Finding>,
    /// The limits that the two texts put on the marks, whichever judge gives them.
    pub caps: Vec<Cap>,
    pub reason_en: String,
    pub reason_zh: String,
}

impl Assessment {
    /// The mark for one aspect, from 0 to 10.
    pub fn mark(&self, aspect: Aspect) -> u8 {
        self.marks.get(aspect as usize).or(self.marks.iter().min()).copied().unwrap_or_default()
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
    let label_chars = VisibleChars::of(&label);
    let (framing, transcription) = framing::strip(&label, &label_chars, &prediction);
    let aligned = order::restore(&label_chars, VisibleChars::of(&transcription));
    let evidence = Evidence {
        framing,
        moved_lines: aligned.moved_lines,
        content: Content::compare(&label_chars, &aligned),
        layout: Layout::compare(&label_chars, &aligned),
    };
    let (reason_en, reason_zh) = reason::explain(&evidence);
    Assessment { marks: evidence.marks(), findings: evidence.findings(), caps: evidence.caps(), reason_en, reason_zh }
}
