//! Pairs the ground truth's tables with the predicted ones, by the edit distance of their normal forms.

use super::Context;
use super::norm::Norm;
use super::record::{Paired, Record};
use super::truth::Entry;
use crate::assignment::assign;
use crate::document::markdown::Category;
use crate::document::quirks::Quirk;
use crate::document::table;

pub fn match_tables(tables: &[&Entry], context: &Context) -> Vec<Record> {
    let mut records: Vec<Record> = tables.iter().map(|table| Record::of(table)).collect();
    if tables.is_empty() {
        return records;
    }
    let elements = &context.elements;
    let sources: Vec<usize> = (0..elements.len()).filter(|&at| elements[at].category == Category::HtmlTable).collect();
    let norms: Vec<Norm> = sources.iter().map(|&at| Norm::new(table::normalise(&elements[at].content))).collect();
    let has_choice = tables.len() * norms.len() > 1;
    let cost = |gt: usize, pred: usize| if has_choice { tables[gt].norm.ned(&norms[pred]) } else { 0.0 };
    for (gt, pred) in assign(tables.len(), norms.len(), cost) {
        let source = sources[pred];
        let is_placed = pred > 0 || !context.keeps(Quirk::FirstTableUnplaced);
        records[gt].pred = Some(Paired {
            raw: elements[source].content.clone(),
            norm: norms[pred].text.clone(),
            indices: vec![pred],
            sources: vec![source],
            position: is_placed.then_some((elements[source].start, source)),
            typed_formula: false,
        });
    }
    records
}
