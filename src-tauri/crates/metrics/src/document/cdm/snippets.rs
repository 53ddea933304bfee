//! The typesetter's reading of single symbols and commands.

use std::cell::RefCell;
use std::collections::HashMap;

use ratex_parser::ParseNode;

/// Empty if it cannot be read. Readings are kept, since the parser compiles patterns anew for every length in a macro.
pub fn parsed(latex: &str) -> Vec<ParseNode> {
    thread_local! {
        static READINGS: RefCell<HashMap<String, Vec<ParseNode>>> = RefCell::default();
    }
    READINGS.with_borrow_mut(|readings| {
        readings.get(latex).cloned().unwrap_or_else(|| {
            let nodes = ratex_parser::parse(latex).unwrap_or_default();
            if !nodes.is_empty() {
                readings.insert(latex.into(), nodes.clone());
            }
            nodes
        })
    })
}
