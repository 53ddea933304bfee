//! Edits, approvals, conflicts and undo.

mod approvals;
mod conflicts;
mod edit_lines;
mod labels_from_runs;
mod own_schemes;
mod replace;
mod scheme_changes;
pub mod undo;
