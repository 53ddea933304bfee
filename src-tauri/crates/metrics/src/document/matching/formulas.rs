//! Matches the formulas again by several strategies, and keeps the best result.

use rustc_hash::FxHashSet;

use super::Context;
use super::alignment::{Choice, align, edit_ratio, precedes};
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
/// The most boundaries between rows for which every regrouping is tried. Each one doubles the combinations, up to 128.
const MOST_BOUNDARIES: usize = 7;

/// The best matching so far, with the rank that another must beat.
struct BestMatching<'a> {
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

/// Returns one record for each row. `first` holds the formula records of the page's quick match.
pub fn rematch(rows: &[&Entry], first: Vec<Record>, candidates: &[Prediction], context: &Context) -> Vec<Record> {
    if rows.is_empty() || context.elements.is_empty() {
        return list(rows, |row| &row.norm, context).iter().map(record).collect();
    }
    let mut best = BestMatching { rows, context, rewritten: 0, rank: [f64::MAX; 6], records: Vec::new() };
    let mut pool = pool(candidates, context);
    best.try_records(first, pool.len());
    best.try_pool(&pool);
    for prediction in &mut pool {
        let rewritten = logic_rewrite(&prediction.whole.raw);
        if rewritten != prediction.whole.raw {
            *prediction = prediction.rewritten(rewritten.into_owned());
            best.rewritten += 1;
        }
    }
    if best.rewritten > 0 {
        best.try_pool(&pool);
    }
    best.records
}

fn pool(candidates: &[Prediction], context: &Context) -> Vec<Prediction> {
    let element = |prediction: &Prediction| &context.elements[prediction.whole.source];
    let mut pool: Vec<_> =
        candidates.iter().filter(|formula| element(formula).category == Category::Formula).cloned().collect();
    pool.extend(predictions(&context.elements, &[Category::FormulaRescue], &context.limits));
    let mut seen = FxHashSet::default();
    pool.retain(|formula| seen.insert((element(formula).start, element(formula).end, &element(formula).content)));
    pool.sort_by_key(|formula| (formula.whole.start, formula.whole.inline, element(formula).end));
    for Prediction { whole, rows } in &mut pool {
        rows.iter_mut().chain([whole]).for_each(|piece| piece.typed_formula = true);
    }
    pool
}

impl BestMatching<'_> {
    fn try_pool(&mut self, pool: &[Prediction]) {
        let mut inline_last: Vec<&Piece> = pool.iter().map(|prediction| &prediction.whole).collect();
        inline_last.sort_by_key(|piece| piece.inline);
        self.try_records(quick_match(self.rows, &inline_last, self.context).records, pool.len());

        let wholes: Vec<Measured> = pool.iter().map(|prediction| self.measure(prediction.whole.clone())).collect();
        self.try_assignment(&Vec::from_iter(&wholes));
        self.try_alignments(pool.iter().map(|prediction| &prediction.whole));
        if pool.iter().any(|prediction| !prediction.rows.is_empty()) {
            self.try_regroupings(pool, &wholes);
            self.try_alignments(pool.iter().flat_map(Prediction::pieces));
        }
    }

    fn measure(&self, piece: Piece) -> Measured {
        Measured { edits: self.rows.iter().map(|row| row.norm.edits(&piece.norm.text)).collect(), piece }
    }

    fn try_regroupings(&mut self, pool: &[Prediction], wholes: &[Measured]) {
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
            let mut pieces = Vec::new();
            let mut later = total;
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
            self.try_assignment(&pieces);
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

    fn try_assignment(&mut self, pieces: &[&Measured]) {
        let entries = list(self.rows, |row| &row.norm, self.context);
        let places: Vec<usize> = (0..self.rows.len()).filter(|&row| self.rows[row].norm.length > 0).collect();
        let pieces = list(pieces, |measured| &measured.piece.norm, self.context);
        let (rows, columns) = (entries.len(), pieces.len());
        let edits = |row: usize, column: usize| pieces[column].own.edits[places[row]];
        let length = |row: usize, column: usize| entries[row].own.norm.length.max(pieces[column].own.piece.norm.length);
        let ned = |row: usize, column: usize| ratio(edits(row, column), length(row, column));
        // Padding the matrix changes only how ties fall, so it is skipped where this matching loses anyway.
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
            let metadata = &pieces[column].metadata.piece;
            let pieces = vec![&pieces[column].own.piece];
            choices[row] = Some(Choice { pieces, metadata, edits: edits(row, column), length: length(row, column) });
        }
        self.try_choices(entries.iter().map(record), &choices);
    }

    fn try_alignments<'p>(&mut self, pieces: impl Iterator<Item = &'p Piece>) {
        let pieces: Vec<&Piece> = pieces.filter(|piece| piece.norm.length > 0).collect();
        for gaps in [false, true] {
            if let Some(choices) = align(self.rows, &pieces, gaps, &self.context.limits) {
                self.try_choices(self.rows.iter().map(|row| Record::of(row)), &choices);
            }
        }
    }

    fn try_choices(&mut self, unpaired: impl Iterator<Item = Record>, choices: &[Option<Choice>]) {
        let cost = |choice: &Option<Choice>| choice.as_ref().map_or(1.0, |choice| ratio(choice.edits, choice.length));
        let paired = || choices.iter().flatten();
        let distances = paired().map(|choice| (choice.edits, choice.length)).collect();
        let used = paired().flat_map(|choice| &choice.pieces).map(|piece| piece.source).collect();
        if self.update_if_better(choices.iter().map(cost).collect(), distances, used) {
            let pair = |(record, choice): (Record, &Option<Choice>)| Record {
                pred: choice.as_ref().map(|choice| Paired::new(&choice.pieces, choice.metadata, " ")),
                cost: cost(choice),
                ..record
            };
            self.records = unpaired.zip(choices).map(pair).collect();
        }
    }

    /// Tries the records of a quick match. As in the evaluator, their indices are taken as positions in the pool, even
    /// where they are positions among the page's text.
    fn try_records(&mut self, records: Vec<Record>, pool_size: usize) {
        let is_plain = |record: &Record| record.members == 1 && record.pred.iter().all(|pred| pred.typed_formula);
        if records.len() != self.rows.len() || !records.iter().all(is_plain) {
            return;
        }
        let paired = || records.iter().filter_map(|record| Some((record, record.pred.as_ref()?)));
        let distances = paired().map(|(record, pred)| distance(&record.norm_gt, &pred.norm)).collect();
        let used = paired().flat_map(|(_, pred)| &pred.indices).copied().filter(|&at| at < pool_size).collect();
        if self.update_if_better(records.iter().map(|record| record.cost).collect(), distances, used) {
            self.records = records;
        }
    }

    /// Ranks a matching, and keeps the rank if it is the best so far. `costs` has an entry for each row, and
    /// `distances` one for each paired row.
    fn update_if_better(&mut self, costs: Vec<f64>, distances: Vec<(usize, usize)>, used: FxHashSet<usize>) -> bool {
        let cost: f64 = costs.iter().sum();
        let rank = [
            cost,
            edit_ratio(distances.iter().map(|pair| pair.0).sum(), distances.iter().map(|pair| pair.1).sum()),
            -(used.len() as f64),
            cost / costs.len().max(1) as f64,
            -(self.rewritten as f64),
            (costs.len() - distances.len()) as f64,
        ];
        let is_better = precedes(&rank, &self.rank);
        if is_better {
            self.rank = rank;
        }
        is_better
    }
}

fn record(row: &Listed<Entry>) -> Record {
    Record::new(&[row.own], &[row.metadata])
}
