//! What it costs a label to go on from one box to another, by where they lie.

use crate::layout::{Layout, ReadBox};

/// The cost of going to a box anywhere on the page.
pub(super) const JUMP: i32 = 24;
const NEXT: f32 = 2.0;
/// Added for a box below that lies well to one side, as the first cell of a table's next row does.
const ASIDE: f32 = 6.0;
/// Added for each box of the same row that is passed over, and for each height beyond the next line.
const PASSED_OVER: f32 = 3.0;
/// In heights: how far down a step may go, and the usual distance between two lines.
const REACH: f32 = 6.0;
const LINE: f32 = 1.4;
const MOST_STEPS: usize = 8;

/// For each box, the few boxes that are cheaper to go to than a jump, with their costs.
pub(super) struct Steps(pub Vec<Vec<(usize, i32)>>);

impl Steps {
    pub fn of(layout: &Layout) -> Self {
        let steps_from = |from: &ReadBox| {
            let [start, end] = [from.left()[1], from.right()[1]];
            let nearby = layout.between(start.min(end) - from.height, start.max(end) + REACH * from.height);
            let (mut in_row, others): (Vec<usize>, Vec<usize>) =
                nearby.partition(|&to| from.is_followed_by(&layout.boxes[to]));
            in_row.sort_by(|&one, &other| layout.boxes[one].left()[0].total_cmp(&layout.boxes[other].left()[0]));
            let along = in_row.into_iter().enumerate().map(|(passed, to)| (to, NEXT + PASSED_OVER * passed as f32));
            let down = others.into_iter().filter_map(|to| Some((to, cost_of_going_down(from, &layout.boxes[to])?)));
            let mut steps: Vec<(usize, i32)> = along.chain(down).map(|(to, cost)| (to, cost as i32)).collect();
            steps.retain(|(_, cost)| *cost < JUMP);
            steps.sort_by_key(|&(to, cost)| (cost, layout.boxes[to].left()[0] as i32));
            steps.truncate(MOST_STEPS);
            steps
        };
        Self(layout.boxes.iter().map(steps_from).collect())
    }
}

fn cost_of_going_down(from: &ReadBox, to: &ReadBox) -> Option<f32> {
    let height = from.height.max(to.height);
    let heights_down = (to.left()[1] - from.left()[1]) / height;
    let heights_aside = (to.left()[0] - from.right()[0]).max(from.left()[0] - to.right()[0]) / height;
    let aside = if heights_aside > 4.0 { ASIDE } else { 0.0 };
    (heights_down > 0.4).then_some(NEXT + aside + PASSED_OVER * (heights_down - LINE).max(0.0))
}
