//! Every shape that is stored in a workspace, declared in one place.
//!
//! The names of the fields and variants here are keys and values in stored JSON, so renaming one changes the workspace
//! format. What a released Errata stored must open in every later one, and the log is never rewritten. So:
//!
//! - To extend a value of the log, add a field with `#[serde(default)]`, or add a variant. Never rename or remove one.
//! - For a change that an older Errata would misread, or a change to a table, add a migration in `core/migrations`.
//!   That raises the workspace's format number. Never edit a migration that has been released.
//! - For a change in `derived.rs`, raise `DERIVATION`. Workspaces then rebuild those rows from the log.
//!
//! Four stored forms are defined by the code that makes them: a scheme's TOML (`model/scheme`), a version's digest
//! (`store/version_digest.rs`), a finding's key (`features/validation`), and the marker of a number that does not fit
//! in 64 bits (`files/text/numbers.rs`). The same rules apply to them. For a change to what examining a sample
//! finds or stores, raise `EXAMINATION` in `store/unexamined.rs`.
//!
//! `tests.rs` pins the stored forms to literal values. Only declarations, small constructors and the stored hashes
//! belong here. Behaviour stays with the rest of the model and with the features.

mod attributes;
mod batch;
mod derived;
mod draws;
mod field;
mod hashes;
mod local;
mod run;
mod sample;
mod self_check;
mod source;
#[cfg(test)]
mod tests;
mod verdict;
mod version;

pub(crate) use attributes::*;
pub use batch::*;
pub use derived::*;
pub(crate) use draws::*;
pub(crate) use field::*;
pub(crate) use hashes::*;
pub use local::*;
pub use run::*;
pub use sample::*;
pub use self_check::*;
pub use source::*;
pub use verdict::*;
pub use version::*;
