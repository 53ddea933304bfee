//! Minimum-cost bipartite matching (the assignment problem), by Crouse's shortest augmenting path algorithm.

/// The cheapest one-to-one pairing, as (row, column) sorted by row. Ties are broken as in SciPy's
/// `linear_sum_assignment`. `cost` is called once for each pair, and a cost that is not finite counts as very high.
pub fn assign(rows: usize, columns: usize, cost: impl Fn(usize, usize) -> f64) -> Vec<(usize, usize)> {
    let transposed = rows > columns;
    let oriented = |short, long| if transposed { (long, short) } else { (short, long) };
    let (height, width) = oriented(rows, columns);
    let mut costs = Vec::with_capacity(height * width);
    for short in 0..height {
        costs.extend((0..width).map(|long| {
            let (row, column) = oriented(short, long);
            let cost = cost(row, column);
            if cost.is_finite() { cost } else { 1e30 }
        }));
    }
    let partners = solve(&costs, height, width);
    let mut pairs: Vec<_> = partners.into_iter().enumerate().map(|(short, long)| oriented(short, long)).collect();
    pairs.sort_unstable();
    pairs
}

/// The column of each row, where there are no more rows than columns. The order of the scan and of the
/// floating-point operations decides ties, so neither may change.
fn solve(costs: &[f64], rows: usize, columns: usize) -> Vec<usize> {
    let (mut row_duals, mut column_duals) = (vec![0.0; rows], vec![0.0; columns]);
    let mut column_of = vec![0; rows];
    let mut row_of: Vec<Option<usize>> = vec![None; columns];
    let mut came_from = vec![0; columns];
    let mut distances = vec![0.0; columns];
    let mut unvisited = Vec::new();
    let mut visited = Vec::new();
    for start in 0..rows {
        distances.fill(f64::INFINITY);
        unvisited.clear();
        unvisited.extend((0..columns).rev());
        visited.clear();
        let mut row = start;
        let mut reached = 0.0;
        let mut column = loop {
            let row_costs = &costs[row * columns..][..columns];
            let mut nearest = 0;
            let mut lowest = f64::INFINITY;
            for (place, &column) in unvisited.iter().enumerate() {
                let through_row = reached + row_costs[column] - row_duals[row] - column_duals[column];
                if through_row < distances[column] {
                    (came_from[column], distances[column]) = (row, through_row);
                }
                if distances[column] < lowest || (distances[column] == lowest && row_of[column].is_none()) {
                    (nearest, lowest) = (place, distances[column]);
                }
            }
            reached = lowest;
            let column = unvisited.swap_remove(nearest);
            let Some(owner) = row_of[column] else { break column };
            visited.push((owner, column));
            row = owner;
        };
        row_duals[start] += reached;
        for &(row, column) in &visited {
            row_duals[row] += reached - distances[column];
            column_duals[column] -= reached - distances[column];
        }
        loop {
            let row = came_from[column];
            row_of[column] = Some(row);
            std::mem::swap(&mut column_of[row], &mut column);
            if row == start {
                break;
            }
        }
    }
    column_of
}
