//! The built-in reader, as pure functions: no files, SQL or network.
//!
//! [`engine`] turns an image into a [`Reading`], once. Everything else needs only that reading, and so works without
//! the models: [`places`] puts a label's words on the image, [`evidence`] weighs doubts against the pixels, and
//! [`transcript`] writes the reading out as text.

mod alignment;
pub mod alphabet;
pub mod engine;
pub mod evidence;
mod from_text;
pub mod geometry;
mod gutter;
mod layout;
pub mod places;
pub mod reading;
mod stored;
pub mod transcript;

pub use self::alphabet::Alphabet;
pub use self::geometry::{Point, Quad};
pub use self::reading::Reading;
