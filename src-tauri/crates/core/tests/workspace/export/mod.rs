//! Exports: what they hold, where they are written and what they may replace.

mod folders;
mod leaks;
mod overwrite;
mod private_and_model_made;
mod release_summary;
mod rows;
mod upstream;
mod v5;
