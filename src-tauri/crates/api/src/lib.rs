//! What a user interface calls: a session with its open workspace, the operations on it, and a person's settings.
//!
//! The rules are in `errata_core`. This crate names each of them as an operation that takes and returns JSON, and
//! keeps the state that lasts between two calls. It knows nothing of Tauri or of the command line.

#![warn(clippy::disallowed_methods)]

mod bindings;
mod calls;
mod demo;
mod errors;
mod operations;
mod reviewing;
mod session;
mod settings;
mod settings_file;
mod usual_calls;

pub use demo::Demo;
pub use operations::typescript;
pub use session::{Poll, Session, SessionState};
pub use settings::{PreferenceChange, Preferences, Recent, Theme, UserSettings};
