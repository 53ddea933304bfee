//! Each file format, read and written.

mod as_found;
mod detection;
pub mod hugging_face;
mod labelling_tools;
mod layout_xml;
mod paddle;
mod round_trips;
mod tables;
mod trainers;
