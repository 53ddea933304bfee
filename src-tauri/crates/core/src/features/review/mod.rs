//! Review: what the review screens read. That is queues, table rows, one sample in full, and the workspace's overview.

mod attribute_cache;
mod conflicts;
mod dealing;
mod doubt_sheet;
mod examining;
mod history;
mod list;
mod open_queue;
mod overview;
mod progress;
mod queue_member;
mod ranks_in_doubt;
mod sample_details;
mod sample_view;

pub use crate::store::Subject;
pub use attribute_cache::AttributeCache;
pub use conflicts::Conflict;
pub use dealing::Deal;
pub use doubt_sheet::{DoubtSheet, ListedDoubt, SheetRow};
pub use examining::Until;
pub use history::Change;
pub use list::{Bookmark, FirstPage, Listed};
pub use open_queue::{OpenQueue, QueueEntry, QueueEvent, QueuePage};
pub use overview::{Attribute, Counts, Overview, RunInfo, RunJudge};
pub use progress::{DayOfWork, WorkRequest};
pub use sample_details::{OptionalDetails, SampleDetails};
pub use sample_view::SampleView;

pub use crate::model::query::{Query, Queue, SortBy};
pub use crate::model::{OverrideView, RunResult, VerdictView};
pub use crate::store::queries::listing::Row;
