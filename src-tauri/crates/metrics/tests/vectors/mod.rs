//! Loads the reference evaluator's test vectors. They are other people's material, so they are not in the repository,
//! and are read from the folder that `ERRATA_CASES` names.

#![allow(dead_code, reason = "each test binary uses some of these")]

pub mod pages;

use std::path::PathBuf;

use serde_json::Value;

pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("ERRATA_CASES").expect("ERRATA_CASES names the folder of cases")).join(name)
}

pub fn json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(path(name)).unwrap()).unwrap()
}

/// The lines of a file in `pages/golden`. There must be some, or a loop over them would assert nothing.
pub fn golden(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path("pages/golden").join(name)).unwrap();
    assert!(!text.is_empty(), "{name} is empty");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}
