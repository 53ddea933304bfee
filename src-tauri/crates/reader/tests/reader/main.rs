//! Tests of the reader on readings that are made from text, so that they need no models.

mod evidence;
mod places;
mod stored;
mod transcript;
