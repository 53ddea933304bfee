//! What every other layer needs: errors, messages, jobs, limits, hashes and JSON.

pub(crate) mod error;
pub(crate) mod hash;
pub(crate) mod http;
pub(crate) mod job;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod message;
pub(crate) mod panics;
pub(crate) mod parallel;
pub(crate) mod template;
