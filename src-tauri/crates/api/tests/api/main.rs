//! The API through its operations, on the demo.

mod bindings;
