//! Finding quotations of what a label said before it was changed.
//!
//! People remove secrets and names from labels, and a note or another field may still quote them.

use crate::base::error::Result;
use crate::model::Sample;
use crate::model::log::{Field, Log};

/// A comment that has this many bytes in a row from a removed text quotes it. It is low, since a comment is a small loss.
const QUOTED_BYTES: usize = 6;
/// The same for a sample's own field. It is higher, since a field must not be lost over a common word.
const COPIED_BYTES: usize = 12;

/// The earlier texts of one sample's label and regions. Empty if they never changed, or if the history may leave.
#[derive(Default)]
pub(crate) struct EarlierTexts {
    earlier: Vec<String>,
    /// The label, and the content of each region.
    current: String,
}

impl EarlierTexts {
    pub fn of(log: &Log, sample: &Sample) -> Result<Self> {
        let mut earlier = Vec::new();
        for (slot, history) in log.histories().filter(|(slot, _)| matches!(slot.field, Field::Label | Field::Content)) {
            let is_deleted = sample.regions.get(&slot.region).is_some_and(|region| !region.exists());
            if history.0.len() < 2 && !is_deleted {
                continue;
            }
            for edit in history.0 {
                earlier.extend(edit.read::<Option<String>>()?.map(|text| text.trim().to_owned()));
            }
        }
        if earlier.is_empty() {
            return Ok(Self::default());
        }
        let contents = sample.regions.values().filter(|region| region.exists()).flat_map(|region| &region.content);
        let current = Vec::from_iter(sample.label.iter().chain(contents).map(String::as_str)).join("\n");
        earlier.retain(|text| !current.contains(text));
        earlier.dedup();
        Ok(Self { earlier, current })
    }

    /// Whether a note or a judge's reason quotes removed text.
    pub fn are_quoted_in(&self, comment: &str) -> bool {
        self.overlaps(comment, QUOTED_BYTES)
    }

    /// Whether a field holds removed text. A list of words or lines holds a copy in pieces, so there a short piece counts.
    pub fn are_copied_in(&self, text: &str, is_in_a_list: bool) -> bool {
        self.overlaps(text, COPIED_BYTES) || (is_in_a_list && text.len() > 1 && self.is_removed(text.trim()))
    }

    /// Whether a prompt holds a whole earlier text. A phrase is not enough, since a model may have copied it into the label.
    pub fn are_whole_in(&self, prompt: &str) -> bool {
        self.earlier.iter().any(|text| text.len() >= COPIED_BYTES && prompt.contains(text))
    }

    /// Whether the text is an earlier one, or has this many bytes in a row that were removed.
    fn overlaps(&self, text: &str, bytes: usize) -> bool {
        if self.earlier.is_empty() {
            return false;
        }
        if self.earlier.iter().any(|earlier| earlier == text.trim()) {
            return true;
        }
        let starts = text.char_indices().map(|(start, _)| start).take_while(|start| start + bytes <= text.len());
        starts.map(|start| &text[start..text.ceil_char_boundary(start + bytes)]).any(|piece| self.is_removed(piece))
    }

    fn is_removed(&self, piece: &str) -> bool {
        self.earlier.iter().any(|text| text.contains(piece))
            && !self.current.contains(piece)
            && piece.contains(char::is_alphanumeric)
    }
}
