//! Several people and no server: shares and patches go out, merges bring the work together. docs/team.md is the manual.

mod abridging;
mod agreement;
mod archive;
mod assignment;
mod merge;
mod other_copy;
mod patch;
mod patch_file;
mod progress;
mod same_set;
mod share_contents;
mod shares;
mod survey;

pub use agreement::{Alpha, PairAgreement};
pub use archive::{is_archive, unpack};
pub use merge::{Contribution, MergeReport};
pub use patch::{PatchReport, PatchRequest};
pub use progress::{Annotator, Team};
pub use shares::{Share, ShareRequest, SharesReport};
