//! Aligns formula rows with sequences of predictions, in order, by dynamic programming.

use super::limits::{Limit, Limits, MOST_ALIGNMENT_STEPS};
use super::norm::{Scan, ratio};
use super::prediction::Piece;
use super::truth::Entry;

pub const TOLERANCE: f64 = 1e-12;

/// What one row is paired with.
pub struct Choice<'a> {
    pub pieces: Vec<&'a Piece>,
    /// The piece that gives its position.
    pub metadata: &'a Piece,
    pub edits: usize,
    pub length: usize,
}

/// A node in the tree of all sequences that start at one prediction. The tree is listed in lexicographic order.
#[derive(Clone, Copy)]
struct Member {
    depth: usize,
    place: usize,
}

#[derive(Clone, Copy, Default)]
struct State {
    cost: f64,
    edits: usize,
    length: usize,
    inline: usize,
    /// The rows and predictions that were done before the last move, and the sequence that it paired.
    from: (usize, usize),
    sequence: Option<usize>,
}

impl State {
    fn beats(&self, other: &State) -> bool {
        let rank = |state: &State| [state.cost, edit_ratio(state.edits, state.length), state.inline as f64];
        precedes(&rank(self), &rank(other))
    }
}

/// Edits over length. With nothing paired it is the largest float, so that any pairing ranks better.
pub fn edit_ratio(edits: usize, length: usize) -> f64 {
    if length == 0 { f64::MAX } else { ratio(edits, length) }
}

/// Whether one rank comes before another lexicographically. Values within the tolerance count as equal.
pub fn precedes(ours: &[f64], theirs: &[f64]) -> bool {
    ours.iter().zip(theirs).find(|(a, b)| (*a - *b).abs() > TOLERANCE).is_some_and(|(a, b)| a < b)
}

/// The best choice for each row. None if `gaps` is set but would change nothing, or if the work is past the limit.
pub fn align<'a>(
    rows: &[&Entry],
    pieces: &[&'a Piece],
    gaps: bool,
    limits: &Limits,
) -> Option<Vec<Option<Choice<'a>>>> {
    let surplus = rows.len().abs_diff(pieces.len());
    let most = if rows.len() > 1 && surplus >= 2 { 12 } else { 10 };
    let omissions = match surplus {
        _ if !gaps => 0,
        3.. => 2,
        _ => usize::from(surplus > 0 || pieces.len() >= 4),
    };
    if gaps && (omissions == 0 || pieces.windows(3).all(|three| three[0].source != three[2].source)) {
        return None;
    }
    let words: usize = rows.iter().map(|row| row.norm.words() + 1).sum();
    let mut trees = vec![Vec::new(); pieces.len()];
    let mut steps = 0;
    for (start, tree) in trees.iter_mut().enumerate() {
        grow(&mut vec![start], pieces, most, omissions, tree);
        steps += words * tree.iter().map(|member| pieces[member.place].norm.length + 16).sum::<usize>();
        if limits.passed(Limit::Formulas, steps > MOST_ALIGNMENT_STEPS) {
            return None;
        }
    }
    let states = search(rows, pieces, &trees);
    let mut choices: Vec<_> = rows.iter().map(|_| None).collect();
    let mut state = states[rows.len()][pieces.len()]?;
    while state.from != START {
        let (row, start) = state.from;
        let before = states[row][start]?;
        if let Some(sequence) = state.sequence {
            let mut members = Vec::new();
            for member in &trees[start][..=sequence] {
                members.truncate(member.depth);
                members.push(pieces[member.place]);
            }
            let edits = state.edits - before.edits;
            let length = state.length - before.length;
            choices[row] = Some(Choice { pieces: members, metadata: pieces[start], edits, length });
        }
        state = before;
    }
    Some(choices)
}

const START: (usize, usize) = (usize::MAX, usize::MAX);

fn grow(sequence: &mut Vec<usize>, pieces: &[&Piece], most: usize, omissions: usize, tree: &mut Vec<Member>) {
    let (first, last) = (sequence[0], sequence[sequence.len() - 1]);
    tree.push(Member { depth: sequence.len() - 1, place: last });
    if sequence.len() == most {
        return;
    }
    let gap_free = first + sequence.len();
    for next in last + 1..pieces.len().min(gap_free + omissions + 1) {
        sequence.push(next);
        let is_one_element = sequence.iter().all(|&at| pieces[at].source == pieces[first].source);
        if is_one_element || (next == gap_free && sequence.iter().all(|&at| !pieces[at].inline)) {
            grow(sequence, pieces, most, omissions, tree);
        }
        sequence.pop();
    }
}

/// The best state for each number of rows and of predictions done.
fn search(rows: &[&Entry], pieces: &[&Piece], trees: &[Vec<Member>]) -> Vec<Vec<Option<State>>> {
    let mut states = vec![vec![None; pieces.len() + 1]; rows.len() + 1];
    states[0][0] = Some(State { from: START, ..State::default() });
    let mut scans: Vec<Scan> = Vec::new();
    for from in (0..=rows.len()).flat_map(|row| (0..=pieces.len()).map(move |start| (row, start))) {
        let (row, start) = from;
        let Some(here) = states[row][start] else { continue };
        let mut offer = |row: usize, done: usize, state: State| {
            let held = states.get_mut(row).and_then(|states| states.get_mut(done));
            if let Some(held) = held.filter(|held| held.is_none_or(|held| state.beats(&held))) {
                *held = Some(state);
            }
        };
        let skipped = State { cost: here.cost + 1.0, from, sequence: None, ..here };
        offer(row, start + 1, skipped);
        offer(row + 1, start, skipped);
        let (Some(entry), Some(tree)) = (rows.get(row), trees.get(start)) else { continue };
        for (sequence, member) in tree.iter().enumerate() {
            let text = &pieces[member.place].norm.text;
            scans.truncate(member.depth);
            // Quirk::JoiningSpacesCharged
            let scan = scans.last().map_or_else(|| entry.norm.scan().then(text), |scan| scan.joined(text));
            let paired = State {
                cost: here.cost + scan.ned(),
                edits: here.edits + scan.edits,
                length: here.length + scan.longer(),
                inline: here.inline + usize::from(pieces[start].inline),
                from,
                sequence: Some(sequence),
            };
            offer(row + 1, member.place + 1, paired);
            scans.push(scan);
        }
    }
    states
}
