//! Reading samples: queues, table rows, one sample in full, and the workspace at a glance.

mod filter;
mod history;
mod list;
mod overview;
mod sample_view;

pub use filter::{Filter, Flag, SearchIn};
pub(crate) use history::shown_value;
pub use history::{Change, Conflict};
pub use list::{Listed, Place, Query, Queue, Row, SortBy};
pub use overview::{Attribute, Counts, Overview, RunInfo, RunJudge};
pub use sample_view::{OverrideView, RunResult, SampleView, VerdictView};
