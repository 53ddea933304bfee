//! Escaping against formula injection: a spreadsheet must not run a user's text in a CSV or TSV cell as a formula.

fn looks_like_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Puts an apostrophe before a cell that a spreadsheet would take for a formula.
pub fn guard(cell: &str) -> String {
    if looks_like_formula(cell) { format!("'{cell}") } else { cell.to_owned() }
}

/// The inverse of `guard`.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarding_is_undone_exactly() {
        assert_eq!(guard("=1+1"), "'=1+1");
        for cell in ["=1+1", "'=1+1", "'quoted'", "-5", "plain", ""] {
            assert_eq!(unguard(&guard(cell)), cell);
        }
    }
}
