//! A cache of RaTeX's parse trees for single symbols and commands.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use ratex_parser::ParseNode;

/// The parse tree of a snippet, or nothing if it cannot be parsed. Trees are cached, since the parser compiles its
/// patterns again for every length in a macro.
pub fn parsed(latex: &str) -> Vec<ParseNode> {
    static CACHE: RwLock<BTreeMap<String, Vec<ParseNode>>> = RwLock::new(BTreeMap::new());
    if let Some(nodes) = CACHE.read().unwrap_or_else(PoisonError::into_inner).get(latex) {
        return nodes.clone();
    }
    let nodes = ratex_parser::parse(latex).unwrap_or_default();
    if !nodes.is_empty() {
        CACHE.write().unwrap_or_else(PoisonError::into_inner).insert(latex.into(), nodes.clone());
    }
    nodes
}
