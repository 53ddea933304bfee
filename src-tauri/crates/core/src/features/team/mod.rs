//! Teamwork without a server: shares and patches are sent to people, and merging brings their work together.
//!
//! docs/team.md is the manual.

mod agreement;
mod archive;
mod assignment;
mod merge;
mod merge_summary;
mod other_copy;
mod patch;
mod progress;
mod redaction;
mod same_image;
mod same_set;
mod share_contents;
mod shares;

pub use agreement::{Alpha, PairAgreement};
pub use archive::{is_archive, unpack};
pub use merge::{Contribution, MergeReport};
pub use patch::{PatchReport, PatchRequest};
pub use progress::{Annotator, Team};
pub use shares::{Share, ShareRequest, SharesReport};
