//! The typesetter's reading of single symbols and commands.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use ratex_parser::ParseNode;

/// Empty if it cannot be read. Readings are kept, since the parser compiles patterns anew for every length in a macro.
pub fn parsed(latex: &str) -> Vec<ParseNode> {
    static READINGS: RwLock<BTreeMap<String, Vec<ParseNode>>> = RwLock::new(BTreeMap::new());
    if let Some(nodes) = READINGS.read().unwrap_or_else(PoisonError::into_inner).get(latex) {
        return nodes.clone();
    }
    let nodes = ratex_parser::parse(latex).unwrap_or_default();
    if !nodes.is_empty() {
        READINGS.write().unwrap_or_else(PoisonError::into_inner).insert(latex.into(), nodes.clone());
    }
    nodes
}
