//! Calls to models, against a mock server.

mod failures;
mod jobs;
mod self_check;
pub mod two_stages;
