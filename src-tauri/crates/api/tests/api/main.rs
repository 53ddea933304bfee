//! The API through its operations, on the demo. The tests that need other sets are among core's.

mod bindings;
mod blinding;
mod callers;
mod declarations;
mod jobs;
mod roles;
mod support;
mod together;
