//! Reading samples: queues, table rows, one sample in full, and the workspace at a glance.

mod conflicts;
mod filter;
mod filter_syntax;
mod history;
mod list;
mod open_queue;
mod overview;
mod sample_view;
mod sql;
mod typed_ids;

pub use conflicts::Conflict;
pub use filter::{Filter, FilterTerm, Flag, SearchIn};
pub use history::Change;
pub(crate) use history::{counting_value, shown_value, title};
pub(crate) use list::filtered_ids;
pub use list::{FirstPage, Listed, Place, Query, Queue, Row, SortBy};
pub use open_queue::{OpenQueue, QueueEntry, QueuePage, Sighting};
pub use overview::{Attribute, Counts, Overview, RunInfo, RunJudge};
pub use sample_view::{OverrideView, RunResult, SampleView, VerdictView};
pub(crate) use sql::{passing, push_among_touched};
