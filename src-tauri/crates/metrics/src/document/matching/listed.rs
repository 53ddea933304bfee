//! The lists that are matched. They leave out items with an empty norm, which shifts the evaluator's indices.

use super::Context;
use super::norm::Norm;
use crate::document::quirks::Quirk;

pub struct Listed<'a, T> {
    pub index: usize,
    pub own: &'a T,
    /// The item that gives its order, attributes, position and type. Under `Quirk::IndicesShift` this can be another
    /// item.
    pub metadata: &'a T,
}

pub fn list<'a, T>(all: &[&'a T], norm: impl Fn(&T) -> &Norm, context: &Context) -> Vec<Listed<'a, T>> {
    let shifts = context.keeps(Quirk::IndicesShift);
    let kept = all.iter().filter(|own| norm(own).length > 0).enumerate();
    kept.map(|(index, &own)| Listed { index, own, metadata: if shifts { all[index] } else { own } }).collect()
}
