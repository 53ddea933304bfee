//! What a user interface calls: a session with its open workspace, the operations on it, and a person's settings.
//!
//! The rules are in `errata_core`. This crate names each of them as an [`Operation`] that takes and returns JSON, and
//! keeps the state that lasts between two calls: what everyone shares in the [`Session`], and what belongs to one
//! person in their [`Caller`]. It knows nothing of Tauri, HTTP or of the command line.

#![warn(clippy::disallowed_methods)]

mod bindings;
mod blinding;
mod browsing;
mod caller;
mod demo;
mod errors;
mod examining;
mod jobs;
mod model_jobs;
mod open_workspace;
mod operations;
mod presence;
mod pushing;
mod queue;
mod reading;
mod session;
mod settings;

pub use bindings::typescript;
pub use caller::{Caller, Identity, Role};
pub use demo::Demo;
pub use operations::{HostAccess, Operation, OperationKind, ReadKind};
pub use pushing::Pushed;
pub use session::Session;
pub use settings::{Access, DEFAULT_PORT, SIGN_IN_LASTS, UserSettings, new_token, sign_in_url, token_hash};
