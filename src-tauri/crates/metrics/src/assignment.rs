//! Minimum-cost assignment.

/// Pairs of a row and a column, by row. Ties fall as in SciPy's `linear_sum_assignment`.
pub fn assign(_rows: usize, _columns: usize, _cost: impl Fn(usize, usize) -> f64) -> Vec<(usize, usize)> {
    todo!()
}
