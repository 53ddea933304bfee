//! The order in which CPython lists a set of small integers. The evaluator's ties depend on it.

/// The numbers that are not `taken`, as `list(set(range(n)) - taken)` gives them.
pub fn untaken(taken: &[bool]) -> Vec<usize> {
    let left: Vec<usize> = (0..taken.len()).filter(|&number| !taken[number]).collect();
    // To remove a few, CPython copies the set, whose table is large enough to keep it ascending.
    if taken.len() / 4 > taken.len() - left.len() {
        return left;
    }
    let mut table = vec![None; 8];
    for (count, number) in (1usize..).zip(left) {
        insert(&mut table, number);
        if count * 5 >= (table.len() - 1) * 3 {
            let larger = vec![None; (count * 4 + 1).next_power_of_two()];
            std::mem::replace(&mut table, larger).into_iter().flatten().for_each(|number| insert(&mut table, number));
        }
    }
    table.into_iter().flatten().collect()
}

fn insert(table: &mut [Option<usize>], number: usize) {
    let mask = table.len() - 1;
    let mut slot = number & mask;
    let mut perturbation = number;
    loop {
        let last = if slot + 9 <= mask { slot + 9 } else { slot };
        if let Some(free) = table[slot..=last].iter_mut().find(|entry| entry.is_none()) {
            *free = Some(number);
            return;
        }
        perturbation >>= 5;
        slot = (slot * 5 + 1 + perturbation) & mask;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_come_in_the_order_of_their_slots() {
        let of = |count, left: &[usize]| super::untaken(&Vec::from_iter((0..count).map(|n| !left.contains(&n))));
        assert_eq!(of(12, &[3, 9]), [9, 3]);
        assert_eq!(of(40, &[1, 9, 17, 33, 34]), [1, 34, 33, 9, 17]);
    }
}
