//! The default values that the command line's flags and the window's forms share.

use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Defaults {
    /// How many verdicts to draw for an audit.
    pub audit_size: usize,
    /// The least confidence at which the runs' vote becomes a label.
    pub consensus_threshold: f64,
    /// How many camera captures to make of each sample.
    pub capture_copies: u32,
    /// How many synthetic charts to draw.
    pub chart_count: u32,
    /// The percentage of training pairs that are left undamaged.
    pub clean_pairs_percent: usize,
}

pub const DEFAULTS: Defaults = Defaults {
    audit_size: 60,
    consensus_threshold: 0.98,
    capture_copies: 1,
    chart_count: 100,
    clean_pairs_percent: 25,
};
