//! The named queries that features read the workspace with, grouped by subject.
//!
//! Many statements fix their query plan: `CROSS JOIN` sets the order of the tables, and a `+` before a column keeps
//! SQLite from using that column's index. A batch is named by its `seq` where the argument is a number, and by its id
//! where it is a text.

pub(crate) mod batches;
pub(crate) mod edits;
mod filter_sql;
pub(crate) mod images;
pub(crate) mod listing;
pub(crate) mod progress;
pub(crate) mod results;
pub(crate) mod samples;
pub(crate) mod since_draw;
pub(crate) mod tallies;
pub(crate) mod undo;
