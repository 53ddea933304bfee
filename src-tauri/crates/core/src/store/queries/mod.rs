//! The named queries that features read the workspace with, grouped by subject.

pub(crate) mod listing;
