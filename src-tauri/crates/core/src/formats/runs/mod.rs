//! The files of a run: its predictions and its judges' verdicts. They may lie beside a set in any format.

pub(crate) mod files;
pub(crate) mod lines;
pub(crate) mod mark_scale;
pub(crate) mod parser_output;
pub(crate) mod records;
