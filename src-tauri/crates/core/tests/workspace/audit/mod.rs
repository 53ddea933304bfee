//! The audit of a judge.

mod doubtful_verdicts;
mod estimates;
