//! The files of a run: its predictions and its judges' verdicts. They may lie beside a set in any format.

pub(crate) mod files;
pub(crate) mod layout_lines;
pub(crate) mod lines;
pub(crate) mod mark_scale;
pub(crate) mod parsers;
pub(crate) mod records;
pub(crate) mod tables;
