//! Frozen versions.

mod digests;
mod freeze_and_diff;
