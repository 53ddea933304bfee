//! The rules for what may leave a workspace in an export, a report, a share or a patch.

mod earlier_texts;
mod private_set;
mod public_names;
mod scrubber;

pub(crate) use earlier_texts::EarlierTexts;
pub(crate) use public_names::{has_folders, public_id, public_judge, without_folders};
pub(crate) use scrubber::{Listed, Scrubber};
