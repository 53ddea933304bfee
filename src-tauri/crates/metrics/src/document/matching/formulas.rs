//! Matching the formulas again, in several ways, of which the best counts.

use rustc_hash::FxHashSet;

use super::Context;
use super::alignment::{Choice, align, precedes, share};
use super::limits::{LARGEST_PADDED, Limit};
use super::listed::{Listed, list};
use super::norm::ratio;
use super::prediction::{Piece, Prediction, predictions};
use super::quick::quick_match;
use super::record::{Paired, Record, distance};
use super::rows::{array_of, logic_rewrite};
use super::truth::Entry;
use crate::assignment::assign;
use crate::document::markdown::Category;

const MOST_REGROUPED_ROWS: usize = 8;
/// Each boundary doubles the combinations, of which at most 128 are tried.
const MOST_BOUNDARIES: usize = 7;

/// The best way so far.
struct Contest<'a> {
    rows: &'a [&'a Entry],
    context: &'a Context,
    /// How many predictions the logic rewrite changed in the pool that is being tried.
    rewritten: usize,
    rank: [f64; 6],
    records: Vec<Record>,
}

/// A piece with its edit distance to each row.
struct Measured {
    piece: Piece,
    edits: Vec<usize>,
}

/// One record for each row. `first` are the formula records of the page's quick match.
pub fn rematch(rows: &[&Entry], first: Vec<Record>, mix: &[Prediction], context: &Context) -> Vec<Record> {
    if rows.is_empty() || context.elements.is_empty() {
        return list(rows, |row| &row.norm, context).iter().map(record).collect();
    }
    let mut contest = Contest { rows, context, rewritten: 0, rank: [f64::MAX; 6], records: Vec::new() };
    let mut pool = pool(mix, context);
    contest.enter_records(first, pool.len());
    contest.enter_pool(&pool);
    for prediction in &mut pool {
        let rewritten = logic_rewrite(&prediction.whole.raw);
        if rewritten != prediction.whole.raw {
            *prediction = prediction.rewritten(rewritten.into_owned());
            contest.rewritten += 1;
        }
    }
    if contest.rewritten > 0 {
        contest.enter_pool(&pool);
    }
    contest.records
}

fn pool(mix: &[Prediction], context: &Context) -> Vec<Prediction> {
    let element = |prediction: &Prediction| &context.elements[prediction.whole.source];
    let mut pool: Vec<_> =
        mix.iter().filter(|formula| element(formula).category == Category::Formula).cloned().collect();
    pool.extend(predictions(&context.elements, &[Category::FormulaRescue], &context.limits));
    let mut seen = FxHashSet::default();
    pool.retain(|formula| seen.insert((element(formula).start, element(formula).end, &element(formula).content)));
    pool.sort_by_key(|formula| (formula.whole.start, formula.whole.inline, element(formula).end));
    for Prediction { whole, rows } in &mut pool {
        rows.iter_mut().chain([whole]).for_each(|piece| piece.typed_formula = true);
    }
    pool
}

impl Contest<'_> {
    fn enter_pool(&mut self, pool: &[Prediction]) {
        let mut inline_last: Vec<&Piece> = pool.iter().map(|prediction| &prediction.whole).collect();
        inline_last.sort_by_key(|piece| piece.inline);
        self.enter_records(quick_match(self.rows, &inline_last, self.context).records, pool.len());

        let wholes: Vec<Measured> = pool.iter().map(|prediction| self.measure(prediction.whole.clone())).collect();
        self.enter_assignment(&Vec::from_iter(&wholes));
        self.enter_alignments(pool.iter().map(|prediction| &prediction.whole));
        if pool.iter().any(|prediction| !prediction.rows.is_empty()) {
            self.enter_regroupings(pool, &wholes);
            self.enter_alignments(pool.iter().flat_map(Prediction::pieces));
        }
    }

    fn measure(&self, piece: Piece) -> Measured {
        Measured { edits: self.rows.iter().map(|row| row.norm.edits(&piece.norm.text)).collect(), piece }
    }

    fn enter_regroupings(&mut self, pool: &[Prediction], wholes: &[Measured]) {
        let boundaries = |prediction: &Prediction| match prediction.rows.len() {
            rows @ 2..=MOST_REGROUPED_ROWS => rows - 1,
            _ => 0,
        };
        let total: usize = pool.iter().map(boundaries).sum();
        if !(1..=MOST_BOUNDARIES).contains(&total) {
            return;
        }
        // For each prediction, the part that reaches from each row over each number of further rows.
        let parts: Vec<Vec<Vec<Measured>>> =
            pool.iter().map(|p| if boundaries(p) > 0 { self.parts(&p.rows) } else { Vec::new() }).collect();
        for combination in 0..1usize << total {
            let (mut pieces, mut later) = (Vec::new(), total);
            for (parts, whole) in parts.iter().zip(wholes) {
                pieces.extend(parts.is_empty().then_some(whole));
                later -= parts.len().saturating_sub(1);
                let mut first = 0;
                for last in
                    (0..parts.len()).filter(|&row| row + 1 == parts.len() || combination >> (later + row) & 1 == 1)
                {
                    pieces.push(&parts[first][last - first]);
                    first = last + 1;
                }
            }
            self.enter_assignment(&pieces);
        }
    }

    fn parts(&self, rows: &[Piece]) -> Vec<Vec<Measured>> {
        let part = |rows: &[Piece]| match rows {
            [row] => self.measure(row.clone()),
            _ => {
                let raw = format!(r"\[{}\]", array_of(rows.iter().map(|row| row.raw.as_str())));
                self.measure(rows[0].with_formula(raw, rows[0].start))
            }
        };
        (0..rows.len()).map(|first| (first..rows.len()).map(|last| part(&rows[first..=last])).collect()).collect()
    }

    fn enter_assignment(&mut self, pieces: &[&Measured]) {
        let entries = list(self.rows, |row| &row.norm, self.context);
        let places: Vec<usize> = (0..self.rows.len()).filter(|&row| self.rows[row].norm.length > 0).collect();
        let pieces = list(pieces, |measured| &measured.piece.norm, self.context);
        let (rows, columns) = (entries.len(), pieces.len());
        let edits = |row: usize, column: usize| pieces[column].own.edits[places[row]];
        let length = |row: usize, column: usize| entries[row].own.norm.length.max(pieces[column].own.piece.norm.length);
        let ned = |row: usize, column: usize| ratio(edits(row, column), length(row, column));
        // Padding changes only the ties, so it is not paid for where the sum loses anyway.
        let mut pairs = assign(rows, columns, ned);
        let sum = pairs.iter().map(|&(row, column)| ned(row, column)).sum::<f64>() + (rows - pairs.len()) as f64;
        if sum > self.rank[0] + 1e-9 {
            return;
        }
        if !self.context.limits.passed(Limit::Formulas, rows + columns > LARGEST_PADDED) {
            pairs = assign(rows + columns, rows + columns, |row, column| match (row < rows, column < columns) {
                (true, true) => ned(row, column),
                (false, false) => 0.0,
                _ => 1.0,
            });
        }
        let mut choices: Vec<_> = entries.iter().map(|_| None).collect();
        for (row, column) in pairs.into_iter().filter(|&(row, column)| row < rows && column < columns) {
            let (label, pieces) = (&pieces[column].label.piece, vec![&pieces[column].own.piece]);
            choices[row] = Some(Choice { pieces, label, edits: edits(row, column), length: length(row, column) });
        }
        self.enter_choices(entries.iter().map(record), &choices);
    }

    fn enter_alignments<'p>(&mut self, pieces: impl Iterator<Item = &'p Piece>) {
        let pieces: Vec<&Piece> = pieces.filter(|piece| piece.norm.length > 0).collect();
        for gaps in [false, true] {
            if let Some(choices) = align(self.rows, &pieces, gaps, &self.context.limits) {
                self.enter_choices(self.rows.iter().map(|row| Record::of(row)), &choices);
            }
        }
    }

    fn enter_choices(&mut self, unpaired: impl Iterator<Item = Record>, choices: &[Option<Choice>]) {
        let cost = |choice: &Option<Choice>| choice.as_ref().map_or(1.0, |choice| ratio(choice.edits, choice.length));
        let paired = || choices.iter().flatten();
        let distances = paired().map(|choice| (choice.edits, choice.length)).collect();
        let used = paired().flat_map(|choice| &choice.pieces).map(|piece| piece.source).collect();
        if self.takes_lead(choices.iter().map(cost).collect(), distances, used) {
            let pair = |(record, choice): (Record, &Option<Choice>)| Record {
                pred: choice.as_ref().map(|choice| Paired::new(&choice.pieces, choice.label, " ")),
                cost: cost(choice),
                ..record
            };
            self.records = unpaired.zip(choices).map(pair).collect();
        }
    }

    /// The evaluator takes their indices for places in the pool, even where they are places among the page's text.
    fn enter_records(&mut self, records: Vec<Record>, pool_size: usize) {
        let is_plain = |record: &Record| record.members == 1 && record.pred.iter().all(|pred| pred.typed_formula);
        if records.len() != self.rows.len() || !records.iter().all(is_plain) {
            return;
        }
        let paired = || records.iter().filter_map(|record| Some((record, record.pred.as_ref()?)));
        let distances = paired().map(|(record, pred)| distance(&record.norm_gt, &pred.norm)).collect();
        let used = paired().flat_map(|(_, pred)| &pred.indices).copied().filter(|&at| at < pool_size).collect();
        if self.takes_lead(records.iter().map(|record| record.cost).collect(), distances, used) {
            self.records = records;
        }
    }

    /// There is a cost for each row, and a distance for each row that is paired.
    fn takes_lead(&mut self, costs: Vec<f64>, distances: Vec<(usize, usize)>, used: FxHashSet<usize>) -> bool {
        let cost: f64 = costs.iter().sum();
        let rank = [
            cost,
            share(distances.iter().map(|pair| pair.0).sum(), distances.iter().map(|pair| pair.1).sum()),
            -(used.len() as f64),
            cost / costs.len().max(1) as f64,
            -(self.rewritten as f64),
            (costs.len() - distances.len()) as f64,
        ];
        let leads = precedes(&rank, &self.rank);
        if leads {
            self.rank = rank;
        }
        leads
    }
}

fn record(row: &Listed<Entry>) -> Record {
    Record::new(&[row.own], &[row.label])
}
