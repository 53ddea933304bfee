//! What a label said before it was changed. People remove secrets and names, and other fields may still quote those.

use crate::base::error::Result;
use crate::model::Sample;
use crate::model::log::{Field, Log};

/// A comment that shares this many bytes with a removed text quotes it. Little is lost with a comment.
const QUOTED_BYTES: usize = 6;
/// The same for a sample's own field, which must not be lost over a common word.
const COPIED_BYTES: usize = 12;

/// Empty for a label that was never changed, and where the history is asked for.
#[derive(Default)]
pub(crate) struct EarlierTexts {
    earlier: Vec<String>,
    /// The label, and the content of each region.
    current: String,
}

impl EarlierTexts {
    pub fn of(log: &Log, sample: &Sample) -> Result<Self> {
        let mut earlier = Vec::new();
        for (slot, trail) in log.trails().filter(|(slot, _)| matches!(slot.field, Field::Label | Field::Content)) {
            let is_deleted = sample.regions.get(&slot.region).is_some_and(|region| !region.exists());
            for edit in trail.0.iter().filter(|_| trail.0.len() > 1 || is_deleted) {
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

    /// For a note or a judge's reason.
    pub fn are_quoted_in(&self, comment: &str) -> bool {
        self.share_with(comment, QUOTED_BYTES)
    }

    /// For a field. A list of words or lines holds a copy in pieces, so there a short piece counts too.
    pub fn are_copied_in(&self, text: &str, is_in_a_list: bool) -> bool {
        self.share_with(text, COPIED_BYTES) || is_in_a_list && text.len() > 1 && self.is_removed(text.trim())
    }

    /// For a prompt, which may well share a phrase with a label that a model wrote.
    pub fn are_whole_in(&self, prompt: &str) -> bool {
        self.earlier.iter().any(|text| text.len() >= COPIED_BYTES && prompt.contains(text))
    }

    fn share_with(&self, text: &str, bytes: usize) -> bool {
        let piece =
            |(start, _)| (start + bytes <= text.len()).then(|| &text[start..text.ceil_char_boundary(start + bytes)]);
        !self.earlier.is_empty()
            && (self.earlier.iter().any(|earlier| earlier == text.trim())
                || text.char_indices().map_while(piece).any(|piece| self.is_removed(piece)))
    }

    fn is_removed(&self, piece: &str) -> bool {
        self.earlier.iter().any(|text| text.contains(piece))
            && !self.current.contains(piece)
            && piece.contains(char::is_alphanumeric)
    }
}
