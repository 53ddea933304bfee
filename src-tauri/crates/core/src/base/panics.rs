//! Calling a library that may panic on a damaged file.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of `read`, or else the message that it panicked with.
pub(crate) fn catching_panics<T>(read: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(read))
        .map_err(|panic| panic.downcast_ref::<String>().map_or("its data is damaged", String::as_str).to_owned())
}
