//! Exports: what they hold, where they are written and what they may replace.

mod folders;
mod leaks;
mod overwrite;
mod private_and_model_made;
mod rows;
mod v5;
