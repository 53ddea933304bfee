//! Each file format, read and written.

mod as_found;
mod detection;
mod documents;
mod encodings;
pub mod hugging_face;
mod labelling_tools;
mod layout_xml;
mod paddle;
mod parsers;
mod round_trips;
mod survey;
mod tables;
mod trainers;
mod workbooks;
