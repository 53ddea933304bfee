//! Imports of sets and runs, the first time and again.

mod files;
mod identity;
mod labels;
mod limits;
mod old_names;
mod proposals;
mod removals;
mod returned_pages;
mod runs;
mod small_sets;
mod sources;
