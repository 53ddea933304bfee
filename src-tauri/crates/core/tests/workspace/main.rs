//! Core through its public functions, on files in a temporary folder.

mod bindings;
mod browsing;
mod checking;
mod curating;
mod editing;
mod exporting;
mod importing;
mod live_scores;
mod runs;
mod storing;
mod support;
mod versions;
